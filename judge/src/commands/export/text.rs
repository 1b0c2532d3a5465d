//! Names and values, as the files of a package spell them.

use anyhow::Result;
use minijinja::{Environment, Value};

/// A name that every format and system takes.
pub fn plain_name(name: &str) -> String {
    let name = deunicode::deunicode(name);
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c), "_");
    let name = name.trim_start_matches('-');
    if name.is_empty() { "_".into() } else { name.chars().take(100).collect() }
}

/// Python, C++ and YAML all read it.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn render(template: &str, values: Value) -> Result<String> {
    Ok(Environment::new().render_str(template, values)? + "\n")
}
