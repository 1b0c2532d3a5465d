//! What the release 98f8e06 promised: its command line, and the files that it wrote or read.
//!
//! The files in `release/` were made with its binary. Add to them, and never edit them.

use std::collections::BTreeSet;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::kit::{Dir, needs};
use crate::reports::verdicts;

/// Each part of a text, with the `== heading` above it.
fn parts(text: &str) -> impl Iterator<Item = (&str, String)> {
    let mut lines = text.lines().peekable();
    std::iter::from_fn(move || {
        let heading = lines.next()?.strip_prefix("== ").unwrap();
        let body = std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("== ")));
        Some((heading, body.flat_map(|line| [line, "\n"]).collect()))
    })
}

/// Uses every setting of the release.
fn workspace() -> Dir {
    let dir = Dir::new();
    parts(include_str!("release/workspace.txt")).for_each(|(name, text)| _ = dir.file(name, text));
    dir
}

fn json(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// New fields may appear. Those in `varying` keep only their type.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, varying: &[&str], path: &str) {
    match (old, new) {
        (Value::Object(fields), Value::Object(_)) => {
            for (name, old) in fields {
                let (new, path) = (new.get(name), format!("{path}.{name}"));
                let new = new.unwrap_or_else(|| panic!("{path} is gone"));
                match varying.contains(&&**name) {
                    true => assert_eq!(
                        std::mem::discriminant(old),
                        std::mem::discriminant(new),
                        "{path}"
                    ),
                    false => assert_keeps(old, new, varying, &path),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, varying, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

/// Each way to write a line such as `-m --memory-limit = 256 1G`.
fn spellings(line: &str) -> Vec<String> {
    let (forms, values) = line.split_once('=').unwrap_or((line, ""));
    let [forms, values] = [forms, values].map(|words| words.trim().split(' '));
    forms.flat_map(|form| values.clone().map(move |value| format!("{form} {value}"))).collect()
}

#[test]
fn every_command_and_flag_is_still_accepted() {
    let dir = Dir::new();
    // Values are checked before `--help` is obeyed, so nothing needs to run.
    dir.judge("run --isolation never --help").exits(2);
    dir.judge("run --never --help").exits(2);
    let groups: Vec<_> = parts(include_str!("release/flags.txt")).collect();
    for command in BTreeSet::from_iter(groups.iter().flat_map(|(names, _)| names.split(' '))) {
        let own = groups.iter().filter(|(commands, _)| commands.split(' ').any(|it| it == command));
        let lines: Vec<&str> = own.flat_map(|(_, lines)| lines.lines()).collect();
        let flags: Vec<_> = lines.iter().map(|line| spellings(line)).collect();
        let command = command.trim_start_matches("judge");
        for round in 0..flags.iter().map(Vec::len).max().unwrap() {
            let chosen: Vec<_> = flags.iter().map(|ways| &*ways[round % ways.len()]).collect();
            let run = dir.judge(&format!("{command} {} --help", chosen.join(" "))).exits(0);
            run.prints(&format!("Usage: judge {command}"));
        }
        let help = dir.judge(&format!("help {}", if command.is_empty() { "run" } else { command }));
        let pairs = lines.iter().filter_map(|line| line.split(" =").next()?.split_once(" --"));
        pairs.fold(help, |help, (short, long)| help.prints(&format!("{short}, --{long}")));
    }
    for (arguments, text) in
        [("-V", "judge "), ("--version", "judge "), ("-h", "Usage"), ("help gen", "--seed")]
    {
        dir.judge(arguments).exits(0).prints(text);
    }
}

/// Each command with its exit code, and what it printed.
fn results() -> impl Iterator<Item = (&'static str, i32, String)> {
    parts(include_str!("release/results.txt")).map(|(heading, printed)| {
        let (code, command) = heading.split_once(' ').unwrap();
        (command, code.parse().unwrap(), printed)
    })
}

#[test]
fn its_settings_give_the_same_results_with_the_same_fields() {
    needs!("python3", "g++");
    let measured = ["cpu_ms", "wall_ms", "memory_kib", "search_ms"];
    let varying = [measured, ["fingerprint", "run", "message", "hint"]].concat();
    let dir = workspace();
    for (command, code, printed) in results() {
        // The shell says this only if the judge has not stopped it first.
        let printed = printed.replace(r#","stderr":"File size limit exceeded""#, "");
        let new = dir.judge(command).exits(code).json();
        assert_keeps(&json(&printed).into(), &new.into(), &varying, command);
    }
}

#[test]
fn its_results_are_reported_without_loss() {
    let dir = Dir::new();
    let is_result = |command: &str| !command.starts_with("list") && !command.starts_with("stress");
    for (command, code, printed) in results().filter(|(command, ..)| is_result(command)) {
        let run = dir.file("old", &printed).judge("report old --json --html r.html --junit r.xml");
        assert_keeps(&json(&printed).into(), &run.exits(code).json().into(), &[], command);
    }
}

#[test]
fn its_journal_opens_keeps_its_lines_and_is_judged_again() {
    const JOURNAL: &str = include_str!("release/journal.jsonl");
    let dir = workspace();
    let report = || verdicts(&dir.judge("report kept --json").exits(1));
    dir.file("kept", JOURNAL);
    assert_eq!(report(), ["class/all.shell AC", "class/broken.shell CE", "class/one.shell AC"]);
    dir.judge("class -d scored -t 30 --resume kept").exits(1).never_says("earlier run");
    assert!(dir.read("kept").starts_with(JOURNAL));
    assert_eq!(report(), ["class/all.shell AC", "class/broken.shell CE", "class/one.shell WA"]);
}

#[test]
fn a_spec_gives_the_same_bytes_for_a_seed() {
    let dir = Dir::new();
    for (hash, spec) in parts(include_str!("release/generated.txt")) {
        dir.file("s.spec", &spec);
        let input = |seed| {
            let size = if seed % 5 == 4 { "--max".into() } else { format!("--size {}", seed + 1) };
            dir.judge(&format!("gen s.spec --seed {seed} {size}")).exits(0).stdout
        };
        let digest = Sha256::digest((0..20).map(input).collect::<String>());
        let start = u64::from_be_bytes(digest[..8].try_into().unwrap());
        assert_eq!(format!("{start:016x}"), hash, "\n{spec}");
    }
}

#[test]
fn a_spec_accepts_and_refuses_the_same_inputs() {
    for line in json(include_str!("release/checked.jsonl")) {
        for kind in ["valid", "invalid"] {
            let (dir, inputs) = (Dir::new(), line[kind].as_array().unwrap());
            dir.file("problems/p/input.spec", line["spec"].as_str().unwrap());
            dir.file("problems/p/main.sh", "")
                .file("judge.toml", "languages.sh = { extensions = ['sh'], run = 'true' }");
            for (number, input) in inputs.iter().enumerate() {
                dir.case(&format!("testdata/p/{number}"), input.as_str().unwrap(), "");
            }
            let noun = if inputs.len() == 1 { "input" } else { "inputs" };
            dir.judge("verify p").prints(&format!("{} {noun} {kind}", inputs.len()));
        }
    }
}
