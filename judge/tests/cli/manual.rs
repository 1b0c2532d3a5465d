//! Runs the manual's examples, so that they cannot rot.
//!
//! Each page starts in a fresh copy of the shipped problems. A block marked `file=PATH` is written
//! there. In a `console` block, each `$` line is run by a shell and must print the lines below it.
//! Measurements may differ, and `…` stands for any text.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::kit::{Dir, Run, needs, repository};

/// The info string and the text of each fenced block.
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
}

/// Puts `#` for each time, size and rate, and one space for each gap.
fn without_measurements(text: &str) -> String {
    let line = |line: &str| {
        let mut words: Vec<&str> = Vec::new();
        for word in line.split_whitespace() {
            let is_unit = ["ms", "s", "MB"].contains(&word.trim_end_matches([',', ')', ';', ':']));
            match words.last_mut() {
                Some(last) if is_unit && last.ends_with(|c: char| c.is_ascii_digit()) => {
                    *last = "#"
                }
                _ if word.contains("/s)") => words.push("#"),
                _ => words.push(word),
            }
        }
        // Which of several quick cases is the slowest is a matter of chance.
        if let Some(at) = words
            .windows(3)
            .position(|words| words[..2] == ["slowest", "#"] && words[2].starts_with('('))
        {
            words.remove(at + 2);
        }
        words.join(" ")
    };
    text.trim_end().lines().map(line).collect::<Vec<_>>().join("\n")
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|text| {
        text.char_indices()
            .map(|(at, _)| at)
            .chain([text.len()])
            .any(|at| matches(rest, &text[at..]))
    })
}

fn follow(page: &Path) -> usize {
    let dir = Dir::new();
    dir.user_settings("languages.cpp.precompile = ''");
    Run::of(
        Command::new("cp")
            .arg("-R")
            .args(["problems", "testdata"].map(|name| repository().join(name)))
            .arg(dir.path("")),
    )
    .exits(0);
    let judge = dir.command("");
    let path = format!(
        "{}:{}",
        Path::new(judge.get_program()).parent().unwrap().display(),
        env::var("PATH").unwrap()
    );
    let mut commands = 0;
    for (info, text) in blocks(&fs::read_to_string(page).unwrap()) {
        if let Some((_, name)) = info.split_once(" file=") {
            dir.file(name, format!("{text}\n"));
        }
        for example in format!("\n{text}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let line = line.replace("cargo run -p judge --", "judge");
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("exec 2>&1; {line}")])
                .current_dir(dir.path(""))
                .env("PATH", &path);
            let printed = Run::of(
                shell.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?)))),
            )
            .stdout;
            assert!(
                matches(&without_measurements(expected), &without_measurements(&printed)),
                "{}: `{line}` printed\n{printed}\nand not\n{expected}",
                page.display()
            );
            commands += 1;
        }
    }
    commands
}

fn pages() -> impl Iterator<Item = std::path::PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|page| page.unwrap().path());
    docs.chain([repository().join("README.md")])
}

#[test]
fn examples_print_what_the_manual_shows() {
    needs!("gcc", "g++", "python3");
    let commands: usize = std::thread::scope(|scope| {
        let runs: Vec<_> = pages().map(|page| scope.spawn(move || follow(&page))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).sum()
    });
    assert!(commands > 20);
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for page in pages() {
        let name = page.strip_prefix(repository()).unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("]({name})")), "{name}");
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter(|link| !link.starts_with(['#']) && !link.starts_with("http"))
        {
            let target = link.split([')', '#']).next().unwrap();
            assert!(page.with_file_name(target).exists(), "{name} links to {target}");
        }
    }
}

#[test]
fn every_help_has_an_example() {
    let dir = Dir::new();
    let help = dir.judge("--help").prints("Examples:").stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let commands: Vec<&str> = listed
        .lines()
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() >= 14);
    for command in commands {
        dir.judge(&format!("{command} --help")).exits(0).prints("Example").prints("\n  judge ");
    }
}
