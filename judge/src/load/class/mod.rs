//! Tells whether a source is a class and no program, and finds what a driver must call in it.

mod braces;
mod outline;
mod python;

use std::fs;
use std::path::Path;

use outline::{Class, Function, Outline};

use crate::model::{Element, Language, MIB, Method, Signature, Site, is_same_name};

/// `stated` is what the problem is known to call. Without it, the source is taken for LeetCode's.
pub fn signature_of(
    source: &Path,
    language: &Language,
    stated: Option<&Signature>,
) -> Option<Signature> {
    let extension = language.extensions.first()?.as_str();
    let is_known = ["cpp", "java", "py", "rs"].contains(&extension);
    let is_small = source.metadata().is_ok_and(|file| file.is_file() && file.len() <= MIB);
    let bytes = (is_small && (is_known || stated.is_some())).then(|| fs::read(source))?.ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let outline =
        if language.is_python() { python::read(text) } else { braces::read(text, extension) }?;
    let named = |name: &str| outline.classes.iter().find(|class| class.name == name);
    match stated {
        Some(stated) if stated.site == Site::TopCoder => {
            named(&stated.class).map(|_| stated.clone())
        }
        _ if !is_known => None,
        _ => {
            let class = stated.and_then(|it| named(&it.class)).or(named(Signature::USUAL_CLASS));
            let class = class.or_else(|| design_class(&outline))?;
            let is_design = class.name != Signature::USUAL_CLASS
                || class.constructor().is_some_and(|it| !it.parameters.is_empty());
            let (constructor, methods) = match is_design {
                true => design(class)?,
                false => (None, vec![entry(class, stated.and_then(|it| it.methods.first()))?]),
            };
            Some(Signature {
                site: Site::LeetCode,
                class: class.name.clone(),
                constructor,
                methods,
            })
        }
    }
}

/// The last class that nothing else in the file uses. Its helpers are used, and so is every class
/// of a program.
fn design_class(outline: &Outline) -> Option<&Class> {
    let is_unused = |class: &&Class| {
        let others = outline.classes.iter().filter(|other| other.name != class.name);
        !others.map(|it| &it.words).chain([&outline.other_words]).any(|it| it.contains(&class.name))
    };
    let mut candidates = outline.classes.iter().rev().filter(|_| outline.may_be_design);
    candidates.find(|class| is_unused(class) && design(class).is_some())
}

fn design(class: &Class) -> Option<(Option<Method>, Vec<Method>)> {
    let is_offered = |function: &&Function| {
        // A helper may take nodes of a kind of the solution's own.
        let is_helper = function.method.types().any(|it| it.is_node()) && class.calls(function);
        function.is_public && function.is_member && function.is_callable() && !is_helper
    };
    let methods = Vec::from_iter(class.methods().filter(is_offered).map(|it| it.method.clone()));
    let empty = Method { name: class.name.clone(), parameters: Vec::new(), returns: None };
    (!methods.is_empty()).then(|| (Some(class.constructor().cloned().unwrap_or(empty)), methods))
}

/// The method that the site calls is the public one that no other method calls.
fn entry(class: &Class, stated: Option<&Method>) -> Option<Method> {
    let rank = |function: &&Function| {
        let Method { name, parameters, .. } = &function.method;
        let overloads = class.methods().filter(|other| other.method.name == *name);
        (
            stated.is_none_or(|it| !is_same_name(&it.name, name)),
            !function.is_public,
            class.calls(function),
            class.mentions(function),
            overloads.into_iter().any(|other| other.method.parameters.len() < parameters.len()),
            !function.is_callable(),
            parameters.is_empty(),
        )
    };
    let mut method = class.methods().min_by_key(rank)?.method.clone();
    // Python need not say its types.
    if let Some(stated) = stated.filter(|it| it.parameters.len() == method.parameters.len()) {
        for (own, stated) in method.parameters.iter_mut().zip(&stated.parameters) {
            own.kind = if own.kind.element == Element::Any { stated.kind } else { own.kind };
        }
        if method.returns.is_some_and(|it| it.element == Element::Any) {
            method.returns = stated.returns;
        }
    }
    Some(method)
}
