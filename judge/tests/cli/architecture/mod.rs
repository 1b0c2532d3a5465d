//! The rules of docs/architecture.md that a program can check, each first on a sample that breaks it.

mod rules;
mod sources;

use std::fs;
use std::sync::LazyLock;

use walkdir::WalkDir;

use crate::kit::repository;
use rules::Breaches;
use sources::Sources;

static SOURCES: LazyLock<Sources> = LazyLock::new(|| {
    let (root, mut sources) = (repository().join("judge/src"), Sources::default());
    for path in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if name.ends_with(".rs") && !path.ends_with("tests.rs") {
            sources.add(&name, &fs::read_to_string(&path).unwrap());
        }
    }
    assert!(sources.files.len() > 100);
    sources
});

#[track_caller]
fn holds(rule: fn(&Sources) -> Breaches) {
    let breaches = Vec::from_iter(rule(&SOURCES));
    assert!(breaches.is_empty(), "\n{}", breaches.join("\n"));
}

#[track_caller]
fn finds(rule: fn(&Sources) -> Breaches, files: &[(&str, &str)], expected: &[&str]) {
    let mut sources = Sources::default();
    files.iter().for_each(|(name, text)| sources.add(name, text));
    assert_eq!(Vec::from_iter(rule(&sources)), expected);
}

#[test]
fn imports_point_down() {
    let files = [
        ("check/a.rs", "use crate::{model::A, spec::B};"),
        ("engine/a.rs", "use crate::load::A; #[cfg(test)] mod tests { use crate::cli::B; }"),
        ("load/a.rs", "fn f() { assert!(super::super::engine::g()); }"),
        ("new/a.rs", ""),
    ];
    let expected = ["check/a.rs: uses spec", "load/a.rs: uses engine", "new/a.rs: has no layer"];
    finds(rules::upward_imports, &files, &expected);
    holds(rules::upward_imports);
}

#[test]
fn the_command_line_knows_no_engine() {
    let files =
        [("cli/a.rs", "use crate::{build::A, ui::B};"), ("ui/a.rs", "use crate::build::A;")];
    finds(rules::engine_in_cli, &files, &["cli/a.rs: uses build"]);
    holds(rules::engine_in_cli);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files = [
        ("main.rs", "mod load; mod model; mod spec;"),
        ("load/mod.rs", "mod a; mod b; mod c; pub use a::A; pub use b::*; pub use c::c as other;"),
        ("load/a.rs", "use super::B; pub struct A;"),
        ("load/b.rs", "pub struct B; fn f() { dbg!(crate::load::other()); }"),
        ("load/c.rs", "use super::a; pub fn c() -> a::A {}"),
        ("model/mod.rs", "mod a; mod b; pub use a::A; pub use b::B;"),
        ("model/a.rs", "use super::B; pub struct A;"),
        ("model/b.rs", "pub struct B; #[cfg(test)] mod tests { use crate::model::A; }"),
        ("spec/mod.rs", "mod a; pub struct Spec(a::A);"),
        ("spec/a.rs", "use super::Spec; pub struct A;"),
    ];
    let expected = [
        "load/a.rs -> load/b.rs -> load/c.rs -> load/a.rs",
        "spec/a.rs -> spec/mod.rs -> spec/a.rs",
    ];
    finds(rules::circles, &files, &expected);
    holds(rules::circles);
}

#[test]
fn only_sys_names_an_operating_system_or_is_unsafe() {
    let files = [
        ("load/a.rs", "use std::{fs, os::unix::fs::symlink};"),
        ("load/b.rs", "fn f() -> bool { matches!(9, libc::SIGKILL) }"),
        ("load/c.rs", "#[cfg(not(target_os = \"linux\"))] fn f() { assert!(cfg!(windows)); }"),
        ("load/d.rs", "fn f() { unsafe {} }"),
        ("load/e.rs", "/// unsafe on unix\nfn f(libc: &[u8]) { libc.windows(2); \"std::os\"; }"),
        ("sys/a.rs", "#[cfg(unix)] fn f() { unsafe { libc::fork() }; }"),
    ];
    let expected = [
        "load/a.rs: std::os",
        "load/b.rs: libc",
        "load/c.rs: target_os",
        "load/c.rs: windows",
        "load/d.rs: unsafe",
    ];
    finds(rules::systems_outside_sys, &files, &expected);
    holds(rules::systems_outside_sys);
}

#[test]
fn nothing_below_ui_prints() {
    let files = [
        ("engine/a.rs", "fn f() { eprintln!(); }"),
        ("engine/b.rs", "use std::io; fn f() { writeln!(io::stdout()); }"),
        ("engine/c.rs", "fn f(stdout: File) { Command::new().stdout(stdout); }"),
        ("ui/a.rs", "fn f() { println!(); }"),
    ];
    let expected = ["engine/a.rs: eprintln", "engine/b.rs: std::io::stdout"];
    finds(rules::printing_below_ui, &files, &expected);
    holds(rules::printing_below_ui);
}

#[test]
fn the_model_does_no_input_or_output() {
    let files = [
        ("load/a.rs", "use std::fs;"),
        ("model/a.rs", "use std::fs::File;"),
        ("model/b.rs", "fn f(path: &std::path::Path) -> bool { path.is_dir() }"),
    ];
    finds(rules::io_in_model, &files, &["model/a.rs: std::fs", "model/b.rs: is_dir"]);
    holds(rules::io_in_model);
}

#[test]
fn type_names_are_plain_and_mean_one_thing() {
    let files = [
        ("engine/a.rs", "struct TestRig; struct Right; enum Event {} struct Slot;"),
        ("ui/a.rs", "type Event = ();"),
    ];
    let expected = ["engine/a.rs: Event", "engine/a.rs: TestRig", "ui/a.rs: Event"];
    finds(rules::unclear_type_names, &files, &expected);
    holds(rules::unclear_type_names);
}
