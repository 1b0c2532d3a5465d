//! Writes the `main` that a class lacks. It reads calls from stdin and puts their results in a file,
//! as `model::Calls` describes, so the class may print freely.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::outline;
use super::template::word;
use crate::model::{Element, Language, Method, OrUsage, Parameter, Signature, Site, Type, usage};

pub const RESULT_FILE: &str = "judge-result";

/// What LeetCode imports for a Java class. It stands on the first line, so that no line moves.
const JAVA_IMPORTS: &str = "import java.util.*; import java.util.concurrent.*; \
    import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.regex.*; \
    import java.util.stream.*; import java.math.*; ";

pub struct Driver {
    pub name: PathBuf,
    pub text: String,
    /// What goes in front of the copy of the source.
    pub prelude: &'static str,
}

impl Driver {
    /// For the class in `code`, which is the text of the file `source`.
    pub fn new(
        signature: &Signature,
        language: &Language,
        code: &str,
        source: &Path,
        name_of_copy: &Path,
    ) -> Result<Self> {
        let extension = language.extensions.first().map_or("", String::as_str);
        let (name, template) = match extension {
            "cpp" => ("judge_driver.cpp", include_str!("drivers/driver.cpp.j2")),
            "java" => ("JudgeDriver.java", include_str!("drivers/Driver.java.j2")),
            "py" => ("judge_driver.py", include_str!("drivers/driver.py.j2")),
            "rs" => ("judge_driver.rs", include_str!("drivers/driver.rs.j2")),
            _ => {
                let name = &language.name;
                return Err(usage!(
                    "classes can be judged in C++, Java, Python and Rust, not in {name}"
                ));
            }
        };
        signature.ensure_callable().with_context(|| source.display().to_string()).or_usage()?;
        let words = Vec::from_iter(outline::words(code));
        let declares = |name: &str| {
            let keywords = ["class", "struct", "record"];
            words.windows(2).any(|pair| keywords.contains(&pair[0]) && pair[1] == name)
        };
        let is_leetcode = signature.site == Site::LeetCode;
        let lacks = |name: &&str| is_leetcode && words.contains(name) && !declares(name);
        let types = Vec::from_iter(signature.all_methods().flat_map(Method::types));
        let uses = |element| types.iter().any(|it| it.element == element);
        let values = context! {
            is_leetcode,
            class => &signature.class,
            constructor => signature.constructor.as_ref().map(describe),
            methods => Vec::from_iter(signature.methods.iter().map(describe)),
            lacks => Serde(Vec::from_iter(["Solution", "ListNode", "TreeNode", "Pair"].into_iter().filter(lacks))),
            has_lists => uses(Element::ListNode),
            has_trees => uses(Element::TreeNode),
            source => word(source)?,
            quoted_source => serde_json::to_string(source)?,
            quoted_copy => serde_json::to_string(name_of_copy)?,
            result_file => RESULT_FILE,
        };
        let text = Environment::new().render_str(template, values)?;
        let has_prelude = is_leetcode && extension == "java" && words.first() != Some(&"package");
        Ok(Self { name: name.into(), text, prelude: if has_prelude { JAVA_IMPORTS } else { "" } })
    }
}

fn describe(method: &Method) -> Value {
    let parameter = |Parameter { kind, spelling, .. }: &Parameter| {
        context! {
            kind => kind.to_string(),
            spelling => spelling.clone().unwrap_or_default(),
            cpp_type => spelling.clone().unwrap_or_else(|| cpp_type(*kind)),
        }
    };
    context! {
        name => &method.name,
        parameters => Vec::from_iter(method.parameters.iter().map(parameter)),
        returns => method.returns.map(|kind| kind.to_string()),
        changed => method.changed(),
    }
}

fn cpp_type(kind: Type) -> String {
    match kind.element {
        _ if kind.depth > 0 => format!("std::vector<{}>", cpp_type(kind.item())),
        Element::Long => "long long".into(),
        Element::Boolean => "bool".into(),
        Element::String => "std::string".into(),
        _ if kind.is_node() => format!("{kind}*"),
        _ => kind.to_string(),
    }
}
