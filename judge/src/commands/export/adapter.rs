//! Makes a program of the jury speak the protocol of another system.
//!
//! Its own source is not edited, except for the `main` of a validator in Rust. An adapter starts it
//! with the arguments that it expects, and translates what it says.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::jury::{Claims, Stage};
use super::source::Source;
use super::text::{json, render};
use crate::model::{OrUsage, Protocol};

const PYTHON_ADAPTER: &str = include_str!("templates/adapter.py.j2");

/// One source for the `outer` protocol. `None` unless the stage is in C++ or Python.
pub fn as_one_source(stage: &Stage, outer: Protocol, claims: Claims) -> Result<Option<Source>> {
    let Source { language, name, files, main, .. } = &stage.source;
    let values = context! { outer => Serde(outer), scale => claims.scale };
    Ok(Some(match &**language {
        "cpp" | "c" => {
            let is_source = |it: &str| it.ends_with(&stage.source.extension());
            // The program may be an earlier export's adapter, whose names must stay its own.
            let is_taken = |layer: &usize| {
                files.keys().any(|name| name.starts_with(&format!("inner_{layer}_")))
            };
            let layer = (1..).take_while(is_taken).count() + 1;
            let renamed = |it: &String| {
                if is_source(it) {
                    format!("inner_{layer}_{}.h", it.replace(['/', '.'], "_"))
                } else {
                    it.clone()
                }
            };
            let sources = Vec::from_iter(files.keys().filter(|it| is_source(it)).map(renamed));
            let values = context! { stage => describe(stage, ""), sources, layer, ..values };
            let text = render(include_str!("templates/adapter.cpp.j2"), values)?;
            let mut source = Source::of_text("cpp", &format!("{name}.cpp"), text);
            source.files.extend(files.iter().map(|(name, text)| (renamed(name), text.clone())));
            source
        }
        "python" | "pypy" => {
            let files = BTreeMap::from_iter(
                files.iter().map(|(name, text)| (name, String::from_utf8_lossy(text))),
            );
            let command = format!("[sys.executable, os.path.join(home, {})]", json(main));
            let values = context! { stages => vec![describe(stage, &command)], files => json(&files), ..values };
            Source::of_text("python", &format!("{name}.py"), render(PYTHON_ADAPTER, values)?)
        }
        _ => return Ok(None),
    }))
}

/// The same, where the problem cannot do without it.
pub fn required_as_one_source(stage: &Stage, outer: Protocol, claims: Claims) -> Result<Source> {
    let Stage { role, source, .. } = stage;
    let reason = || {
        format!(
            "the {role} {} needs an adapter, which this format can have only for C++ and Python 3",
            source.name
        )
    };
    as_one_source(stage, outer, claims)?.with_context(reason).or_usage()
}

/// A program of Kattis's protocol with its own `build` and `run`, which may hold any language.
/// `score_file` is where it puts a partial score. `None` if no command builds some stage.
pub fn as_scripts(
    stages: &[Stage],
    claims: Claims,
    score_file: Option<&str>,
) -> Result<Option<Source>> {
    let (mut build, mut files, mut described) =
        ("#!/bin/sh\nset -e\n".to_owned(), BTreeMap::new(), Vec::new());
    for (number, stage @ Stage { source, .. }) in (1..).zip(stages) {
        let Some((compile, run)) = commands(source) else { return Ok(None) };
        let folder = format!("{}{number}", stage.role);
        build += &format!("(cd \"$(dirname \"$0\")/{folder}\" && {compile})\n");
        let word = |word: &String| match word.strip_prefix("./") {
            Some(file) => format!("os.path.join(home, {}, {})", json(&folder), json(&file)),
            None => json(word),
        };
        described.push(describe(
            stage,
            &format!("[{}]", Vec::from_iter(run.iter().map(word)).join(", ")),
        ));
        files.extend(
            source.files.iter().map(|(name, text)| (format!("{folder}/{name}"), text.clone())),
        );
    }
    let values = context! { outer => Serde(Protocol::Kattis), scale => claims.scale, stages => described, score_file };
    let mut source = Source::of_text("scripts", "run", render(PYTHON_ADAPTER, values)?);
    source.files.extend(files.into_iter().chain([("build".into(), build.into())]));
    Ok(Some(Source { name: stages[0].source.name.clone(), ..source }))
}

/// A validator in Rust that exits with 42 where it would have exited with 0. It needs no `build`,
/// which could not count on finding a compiler that rustup has installed.
pub fn rust_validator(source: &Source) -> Option<Source> {
    let text = String::from_utf8(source.text()).ok().filter(|_| source.language == "rust")?;
    let (before, after) = text.rsplit_once("fn main(")?;
    let text =
        format!("{before}fn validate_input({after}{}", include_str!("templates/validator.rs.in"));
    let mut source = source.clone();
    source.files.insert(source.main.clone(), text.into());
    Some(source)
}

/// The shell's command that builds it in its folder, and the words that run it there.
fn commands(source: &Source) -> Option<(String, Vec<String>)> {
    let (main, extension) = (&source.main, source.extension());
    let (quoted, own) = (shlex::try_quote(main).ok()?, format!("./{main}"));
    let (compile, run) = match &*source.language {
        "cpp" => (
            format!(
                "c++ -O2 -std=gnu++17 -o program *{extension} || c++ -O2 -std=gnu++20 -o program *{extension}"
            ),
            vec!["./program"],
        ),
        "c" => ("cc -O2 -o program *.c -lm".into(), vec!["./program"]),
        "rust" => (
            format!(
                "rustc -O --edition=2021 -o program {quoted} || rustc -O --edition=2024 -o program {quoted}"
            ),
            vec!["./program"],
        ),
        "go" => ("go build -o program *.go".into(), vec!["./program"]),
        "java" => (
            "javac -encoding UTF-8 *.java".into(),
            vec!["java", "-cp", "./", main.strip_suffix(".java")?],
        ),
        "python" | "pypy" => ("true".into(), vec!["python3", &own]),
        "python2" => ("true".into(), vec!["python2", &own]),
        "bash" => ("true".into(), vec!["bash", &own]),
        "scripts" => ("{ test ! -f build || ./build; }".into(), vec!["./run"]),
        _ => return None,
    };
    Some((compile, run.into_iter().map(Into::into).collect()))
}

fn describe(stage: &Stage, command: &str) -> Value {
    let arguments = Vec::from_iter(stage.arguments.iter().map(json));
    context! { role => stage.role, protocol => Serde(stage.protocol), command, arguments }
}
