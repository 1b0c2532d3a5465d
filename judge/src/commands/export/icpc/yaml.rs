//! Writes the format's YAML files, with each value as JSON on one line.

use anyhow::Result;
use serde_json::{Value, json};

use crate::commands::export::package::Export;

/// In their order.
pub type Keys = Vec<(&'static str, Value)>;

/// Null values are left out, and so is a file that has no others.
pub fn add_yaml(export: &mut Export<'_>, name: &str, keys: Keys) -> Result<()> {
    let lines = keys.iter().filter(|(_, value)| !value.is_null());
    let text: String = lines.map(|(key, value)| format!("{key}: {value}\n")).collect();
    if text.is_empty() { Ok(()) } else { export.add(name, text) }
}

/// With no decimal point if it is whole, as `max_score` must be.
pub fn number(value: f64) -> Value {
    if (value - value.round()).abs() < 1e-9 { json!(value.round() as i64) } else { json!(value) }
}
