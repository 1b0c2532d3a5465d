//! Makes the JSON schemas of the settings, for editors. Only tests compile this.

use std::path::Path;
use std::{env, fs};

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::{PROFILES, Settings};
use crate::model::Comparison;

/// Ends the description of each key that a `problem.toml` may not have.
const WHOLE_RUN: &str = "Only in `judge.toml`.";

/// A number, or a string with a unit.
pub fn amount(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": ["number", "string"], "exclusiveMinimum": 0 })
}

pub fn checker(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [{ "enum": Comparison::NAMES }, String::json_schema(generator)] })
}

pub fn profile(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": PROFILES })
}

/// TOML has no null, and the defaults of these types only mean that a key is not set.
fn for_toml(schema: &mut Schema) {
    schema.remove("default");
    for key in ["type", "enum", "anyOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|it| !it.is_null() && it != "null" && it["type"] != "null");
        }
    }
}

#[test]
fn the_shipped_schemas_follow_the_types() {
    let options = SchemaSettings::draft07().with_transform(RecursiveTransform(for_toml));
    let mut judge = options.into_generator().into_root_schema_for::<Settings>();
    judge.remove("description");
    let mut problem = judge.clone();
    let keys = problem.get_mut("properties").and_then(Value::as_object_mut).unwrap();
    keys.retain(|_, key| !key["description"].as_str().is_some_and(|it| it.ends_with(WHOLE_RUN)));

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../editors/vscode/schemas");
    for (name, mut schema) in [("judge", judge), ("problem", problem)] {
        schema.insert("title".into(), format!("{name}.toml").into());
        let (path, text) = (
            folder.join(format!("{name}.schema.json")),
            serde_json::to_string_pretty(&schema).unwrap(),
        );
        if env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(&path, text + "\n").unwrap();
        }
        let shipped: Schema = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        assert!(
            shipped == schema,
            "the settings have changed; run `UPDATE_SCHEMAS=1 cargo test schemas`"
        );
    }
}
