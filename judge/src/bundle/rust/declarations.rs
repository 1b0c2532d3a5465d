//! The items of a crate that mean something else once it is a module.

use std::collections::BTreeSet;

use syn::visit::{self, Visit};
use syn::{Attribute, ItemExternCrate, ItemMacro, ItemMod};

use super::edit::{Span, span};
use super::outline::has_attribute;

#[derive(Default)]
pub struct Declarations<'ast> {
    /// Each with whether it is at the top of its crate.
    pub extern_crates: Vec<(&'ast ItemExternCrate, bool)>,
    pub exported_macros: Vec<(String, Span)>,
    pub local_macros: BTreeSet<String>,
    /// Such as `#[rustfmt::skip]`.
    pub tool_attributes: Vec<Span>,
    depth: usize,
}

impl<'ast> Visit<'ast> for Declarations<'ast> {
    fn visit_item_mod(&mut self, module: &'ast ItemMod) {
        self.depth += 1;
        visit::visit_item_mod(self, module);
        self.depth -= 1;
    }

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        if attribute.path().segments.len() > 1 {
            self.tool_attributes.push(span(attribute));
        }
    }

    fn visit_item_extern_crate(&mut self, item: &'ast ItemExternCrate) {
        self.extern_crates.push((item, self.depth == 0));
    }

    fn visit_item_macro(&mut self, item: &'ast ItemMacro) {
        visit::visit_item_macro(self, item);
        let Some(name) = &item.ident else { return };
        if has_attribute(&item.attrs, "macro_export") {
            self.exported_macros.push((name.to_string(), span(name)));
        } else {
            self.local_macros.insert(name.to_string());
        }
    }
}
