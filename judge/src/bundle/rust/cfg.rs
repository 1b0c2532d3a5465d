//! Conditional compilation, as far as it is settled before the online judge's compiler is known.

use std::collections::BTreeSet;

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token};

/// A library's features are known. The solution's are left to the compiler's flags.
#[derive(Clone, Copy)]
pub struct Cfg<'a>(pub Option<&'a BTreeSet<String>>);

impl Cfg<'_> {
    /// Whether the attributes make their item a test, or switch it off for certain.
    pub fn disables(self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|attribute| {
            let path = attribute.path();
            path.is_ident("test") || path.is_ident("bench") || self.value(attribute) == Some(false)
        })
    }

    /// The value of a `#[cfg(...)]`, if `attribute` is one and it is settled.
    pub fn value(self, attribute: &Attribute) -> Option<bool> {
        let is_cfg = attribute.path().is_ident("cfg");
        self.holds(arguments(&attribute.meta).first().filter(|_| is_cfg)?)
    }

    /// Each `#[path]` among the attributes that may apply, with its condition if that is open.
    pub fn paths(self, attributes: &[Attribute]) -> Vec<(String, Option<Meta>)> {
        let mut paths = Vec::new();
        for attribute in attributes {
            paths.extend(value_of("path", &attribute.meta).map(|path| (path, None)));
            let mut inner = arguments(&attribute.meta).into_iter();
            if attribute.path().is_ident("cfg_attr")
                && let Some(condition) = inner.next()
                && let Some(path) = inner.find_map(|meta| value_of("path", &meta))
            {
                match self.holds(&condition) {
                    Some(true) => paths.push((path, None)),
                    Some(false) => {}
                    None => paths.push((path, Some(condition))),
                }
            }
        }
        paths
    }

    fn holds(self, condition: &Meta) -> Option<bool> {
        let inner = arguments(condition);
        let inner: Vec<_> = inner.iter().map(|each| self.holds(each)).collect();
        let decided_by = |value| match inner.contains(&Some(value)) {
            true => Some(value),
            false => (!inner.contains(&None)).then_some(!value),
        };
        match condition.path().get_ident()?.to_string().as_str() {
            "test" | "doc" | "doctest" => Some(false),
            "feature" => Some(self.0?.contains(&value_of("feature", condition)?)),
            "not" => inner.first()?.map(|value| !value),
            "all" => decided_by(false),
            "any" => decided_by(true),
            _ => None,
        }
    }
}

fn arguments(meta: &Meta) -> Vec<Meta> {
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let list = meta.require_list().and_then(|l| l.parse_args_with(parser));
    list.into_iter().flatten().collect()
}

fn value_of(name: &str, meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if meta.path().is_ident(name) => {
            Some(text.value())
        }
        _ => None,
    }
}
