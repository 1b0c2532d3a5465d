//! Runs the manual's examples, so that they cannot rot.
//!
//! Each page starts in a fresh copy of the shipped problems. A block marked `file=PATH` is written
//! there. In a `console` block, each `$` line is run by a shell and must print the lines below it.
//! Measurements may differ, and `…` stands for any text.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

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

/// Returns how many commands the page has.
fn follow(page: &Path, text: &str) -> usize {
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
    for (info, text) in blocks(text) {
        if let Some((_, name)) = info.split_once(" file=") {
            dir.file(name, format!("{text}\n"));
        }
        for example in format!("\n{text}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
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

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(repository().join(folder)).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path())
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let is_page = |file: &PathBuf| file.extension().is_some_and(|it| it == "md");
    files_in("docs").filter(is_page).chain([repository().join("README.md")])
}

#[test]
fn examples_print_what_the_manual_shows() {
    needs!("gcc", "g++", "python3");
    let pages = pages().map(|page| (fs::read_to_string(&page).unwrap(), page));
    let pages = pages.filter(|(text, _)| text.contains("```console"));
    let commands: usize = std::thread::scope(|scope| {
        let runs: Vec<_> =
            pages.map(|(text, page)| scope.spawn(move || follow(&page, &text))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).sum()
    });
    assert!(commands > 20);
}

#[test]
fn the_readmes_picture_shows_what_is_printed() {
    let picture = repository().join("docs/terminal.svg");
    let source = fs::read_to_string(&picture).unwrap();
    let document = roxmltree::Document::parse(&source).unwrap();
    let lines = document.descendants().filter(|node| node.has_tag_name("text")).map(|line| {
        let parts = line.descendants().filter(|node| node.is_text());
        parts.filter_map(|part| part.text()).collect::<String>() + "\n"
    });
    assert_eq!(follow(&picture, &format!("\n```console\n{}```", lines.collect::<String>())), 2);
}

/// The text outside fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("\n```").step_by(2).collect()
}

/// As GitHub makes them from the headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn broken_links(page: &Path) -> Vec<String> {
    let leads_somewhere = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
        target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor))
    };
    let without_code: String = prose(page).split('`').step_by(2).collect();
    let links = without_code.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    links
        .filter(|link| !link.starts_with("http") && !leads_somewhere(link))
        .map(Into::into)
        .collect()
}

#[test]
fn a_link_is_broken_if_its_file_or_its_heading_is_missing() {
    let dir = Dir::new();
    dir.file("b.md", "# B\n## Run `a.out`, twice\n```sh\n# comment\n```\n").file(
        "a.md",
        "# A\n[1](#a) [2](#b) [3](b.md#run-aout-twice) [4](b.md#comment) [5](c.md) `[6](d.md)`",
    );
    assert_eq!(broken_links(&dir.path("a.md")), ["#b", "b.md#comment", "c.md"]);
}

#[test]
fn links_lead_somewhere() {
    let readmes = files_in("problems").filter(|file| file.ends_with("README.md"));
    let pages = pages().chain(readmes).chain([repository().join("editors/vscode/README.md")]);
    let broken: Vec<_> =
        pages.map(|page| (broken_links(&page), page)).filter(|it| !it.0.is_empty()).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_pages_that_sources_name_exist() {
    let extension =
        ["src", "test", "schemas", "README.md"].map(|it| format!("editors/vscode/{it}"));
    let folders = ["judge/src", "scripts"].into_iter().chain(extension.iter().map(|it| &**it));
    for file in folders.flat_map(files_in) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        let words = text.split(|c: char| !c.is_alphanumeric() && !"/.-".contains(c));
        for name in words.map(|word| word.trim_end_matches('.')) {
            let is_page = name.starts_with("docs/") && name.ends_with(".md");
            assert!(!is_page || repository().join(name).exists(), "{file:?} names {name}");
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for page in files_in("docs") {
        let name = page.strip_prefix(repository()).unwrap().display();
        assert!(readme.contains(&format!("]({name})")), "{name}");
    }
}
