//! Writes the `main` that a TopCoder class lacks. It reads the arguments from stdin and puts the
//! result in a file, both in the notation of `check::topcoder`, so the class may print freely.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::outline;
use super::template::{Values, word};
use crate::model::{Language, Scalar, Signature, Type, usage};

pub const RESULT_FILE: &str = "judge-result";

/// Whether `source` declares the signature's class, and is no program of its own.
pub fn is_class(signature: &Signature, source: &Path) -> bool {
    let text = String::from_utf8_lossy(&fs::read(source).unwrap_or_default()).into_owned();
    let words: Vec<&str> = outline::words(&text).collect();
    let has = |pair: [&str; 2]| words.windows(2).any(|window| window == pair);
    let is_program = match source.extension().is_some_and(|extension| extension == "py") {
        true => words.contains(&"stdin") || has(["input", "("]),
        false => has(["main", "("]),
    };
    !is_program && ["class", "struct"].iter().any(|keyword| has([keyword, &signature.class]))
}

/// The driver's file name and text.
pub fn generate(
    signature: &Signature,
    language: &Language,
    source: &Path,
    name_of_copy: &Path,
) -> Result<(PathBuf, String)> {
    let each = |show: &dyn Fn(&Type) -> String| {
        signature.parameters.iter().map(show).collect::<Vec<_>>().join(", ")
    };
    let mut values = Values::default();
    values
        .set("class", &signature.class)
        .set("method", &signature.method)
        .set("result_file", RESULT_FILE);
    let (name, template) = match language.extensions.first().map(String::as_str) {
        Some("cpp") => {
            values
                .set("source", word(source)?)
                .set("types", each(&cpp_type))
                .set("returns", cpp_type(&signature.returns));
            ("judge_driver.cpp", include_str!("drivers/driver.cpp.in"))
        }
        Some("java") => {
            values
                .set("arguments", each(&|kind| format!("({kind}) read({kind}.class)")))
                .set("returns", signature.returns);
            ("JudgeDriver.java", include_str!("drivers/driver.java.in"))
        }
        Some("py") => {
            let name = name_of_copy.to_string_lossy();
            values
                .set("source", serde_json::to_string(&name)?)
                .set("arguments", each(&|kind| format!("read('{kind}')")))
                .set("returns", signature.returns);
            ("judge_driver.py", include_str!("drivers/driver.py.in"))
        }
        _ => {
            let name = &language.name;
            return Err(usage!("classes can be judged in C++, Java and Python, not in {name}"));
        }
    };
    Ok((name.into(), values.fill(template)))
}

fn cpp_type(kind: &Type) -> String {
    let scalar = match kind.scalar {
        Scalar::Int => "int",
        Scalar::Long => "long long",
        Scalar::Double => "double",
        Scalar::Boolean => "bool",
        Scalar::String => "std::string",
    };
    if kind.array { format!("std::vector<{scalar}>") } else { scalar.to_owned() }
}
