//! Local library crates, in `judge run` and in bundles.

use super::{bundled, project};

const USES_LIB: &str = "[package]\nname = 'contest'\n[dependencies]\nlib = { path = 'lib' }";
const LIB: &str = "[package]\nname = 'lib'\nedition = '2021'";

#[test]
fn paths_into_and_inside_a_library_are_redirected() {
    let main = r#"
use lib::{self, shapes::Square};
mod own { pub fn list() -> Vec<::lib::shapes::Square> { vec![lib::unit()] } }
mod hides { mod lib { pub const N: u8 = 7; } pub const N: u8 = lib::N; }
fn main() {
    let lib: Square = own::list().remove(0);
    println!("{} {} {}", lib.0, hides::N, lib::shapes::name());
}"#;
    let lib = r#"
#![no_std]
#![deny(dead_code)]
extern crate alloc;
pub mod shapes {
    use crate as top;
    pub struct Square(pub u8);
    pub(in crate::shapes) const TEXT: &str = "crate::shapes";
    pub fn name() -> alloc::string::String { alloc::format!("{}{}", crate::shapes::TEXT, top::gen()) }
}
pub mod unwanted {}
pub(crate) fn gen() -> usize { core::mem::size_of::<crate::shapes::Square>() }
pub fn unit() -> crate::shapes::Square { shapes::Square(1) }"#;
    let files = [
        ("main.rs", main),
        ("Cargo.toml", USES_LIB),
        ("lib/Cargo.toml", LIB),
        ("lib/src/lib.rs", lib),
    ];
    bundled(&files, "1 7 crate::shapes1");
}

#[test]
fn exported_macros_work_however_they_are_reached() {
    let main = r#"
#[macro_use] extern crate lib;
use lib::{sum, short::add};
mod own { pub fn two() -> u8 { one!() + lib::one!() } }
fn main() { println!("{} {} {} {}", sum!(1, 2), own::two(), add!(5), sum::ONE); }"#;
    let lib = r#"
pub mod sum {
    pub const ONE: u8 = 1;
    #[macro_export]
    macro_rules! sum { () => { 0 }; ($x:expr $(, $r:expr)*) => { $x + $crate::sum!($($r),*) } }
}
pub mod short {
    #[macro_export(local_inner_macros)]
    macro_rules! __add { ($x:expr) => { $x + one!() } }
    pub use __add as add;
}
mod hidden { #[rustfmt::skip] #[macro_export] macro_rules! one { () => { $crate::sum::ONE } } }
mod unwanted { #[macro_export] macro_rules! unwanted { () => {} } }"#;
    let files = [
        ("main.rs", main),
        ("Cargo.toml", USES_LIB),
        ("lib/Cargo.toml", LIB),
        ("lib/src/lib.rs", lib),
    ];
    bundled(&files, "3 2 6 1");
}

#[test]
fn the_solutions_macros_do_not_reach_into_a_library() {
    let main = r#"#![allow(unused)]
macro_rules! format { () => { "mine" } }
fn main() { println!("{} {}", format!(), lib::text()); }"#;
    let files = [
        ("main.rs", main),
        ("Cargo.toml", USES_LIB),
        ("lib/Cargo.toml", LIB),
        ("lib/src/lib.rs", "pub fn text() -> String { format!(\"std\") } pub mod unwanted {}"),
    ];
    bundled(&files, "mine std");
}

#[test]
fn manifests_are_read_as_cargo_reads_them() {
    let top = r#"
[package]
name = "my-contest"
edition.workspace = true
[workspace]
package = { edition = "2021" }
dependencies = { graph = { path = "libs/graph", default-features = false } }
[dependencies]
graph = { workspace = true, features = ["fast"] }
short = { path = "libs/base", package = "base-rs" }
"#;
    let graph = r#"
[package]
name = "graph"
edition.workspace = true
[features]
default = ["slow"]
slow = []
fast = ["dep:base-rs", "base-rs/wide"]
[dependencies]
base-rs = { path = "../base", optional = true }
"#;
    let graph_lib = r#"
#[cfg(feature = "slow")] pub fn unwanted() {}
#[cfg(all(feature = "fast", any(unix, windows)))] pub use base;
pub const FAST: bool = cfg!(feature = "fast");"#;
    // With no edition stated it is 2015, where the path of a `use` starts at the top.
    let base =
        "[package]\nname = 'base-rs'\n[lib]\nname = 'base'\npath = 'b.rs'\n[features]\nwide = []";
    let base_lib = r#"
#![no_std]
#[macro_use] extern crate alloc;
use core::cmp::max;
#[cfg(feature = "wide")] pub struct Id(pub u64);
pub mod make { use Id; pub fn id() -> ::Id { Id(::max(::core::cmp::min(1, 2), vec![4][0])) } }"#;
    let main = r#"
use short::{self};
mod base {}
fn main() {
    let id: short::Id = graph::base::make::id();
    println!("{} {} {}", id.0, graph::FAST, my_contest::NAME);
}"#;
    let own =
        r#"pub const NAME: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/name"));"#;
    let files = [
        ("src/bin/a.rs", main),
        ("src/lib.rs", own),
        ("name", "mine"),
        ("Cargo.toml", top),
        ("libs/graph/Cargo.toml", graph),
        ("libs/graph/src/lib.rs", graph_lib),
        ("libs/base/Cargo.toml", base),
        ("libs/base/b.rs", base_lib),
    ];
    bundled(&files, "4 true mine");
}

#[test]
fn a_folder_in_include_is_a_crate_and_its_licence_goes_with_it() {
    let files = [
        ("main.rs", "fn main() { println!(\"{}\", my_lib::N); }"),
        ("judge.toml", "include = ['my-lib', 'other']"),
        ("my-lib/lib.rs", "// SPDX-License-Identifier: MIT\npub const N: u8 = 3;"),
        ("my-lib/LICENSE-MIT", "Copyright 2020 Example\n\nKeep */ this /* notice."),
        ("other/lib.rs", "unwanted"),
        ("other/LICENSE", "unwanted"),
    ];
    let bundle = bundled(&files, "3");
    assert!(bundle.contains("// SPDX-License-Identifier: MIT"), "{bundle}");
    assert!(bundle.contains(" * Copyright 2020 Example\n *\n * Keep"), "{bundle}");
}

#[test]
fn a_change_to_a_library_its_dependency_or_a_manifest_rebuilds() {
    let lib =
        format!("{LIB}\n[features]\nmore = []\n[dependencies]\nbase = {{ path = '../base' }}");
    let files = [
        ("main.rs", "fn main() { println!(\"{}\", lib::n()); }"),
        ("Cargo.toml", USES_LIB),
        ("lib/Cargo.toml", &lib),
        ("lib/src/lib.rs", "pub fn n() -> u8 { base::N + u8::from(cfg!(feature = \"more\")) }"),
        ("base/Cargo.toml", "[package]\nname = 'base'"),
        ("base/src/lib.rs", "mod n; pub use n::N;"),
        ("base/src/n.rs", "pub const N: u8 = 1;"),
    ];
    let dir = project(&files, "1");
    dir.judge("main.rs --json").gets("AC");
    dir.file("base/src/n.rs", "pub const N: u8 = 0;").judge("main.rs --json").gets("WA");
    dir.file("Cargo.toml", USES_LIB.replace(" }", ", features = ['more'] }"));
    dir.judge("main.rs --json").gets("AC");
    dir.file("lib/src/lib.rs", "\npub fn n() -> u8 { panic!() }");
    dir.judge("main.rs").exits(1).prints("lib/src/lib.rs:2:");
    dir.file("base/src/n.rs", "\n\npub const N: u8 = ();");
    dir.judge("main.rs").exits(1).prints("CE").prints(" base/src/n.rs:3:");
}

#[test]
fn a_crate_that_cannot_be_had_is_explained_to_the_solution_that_needs_it() {
    let manifest = format!("{USES_LIB}\nproconio = '0.5'");
    let files = [("Cargo.toml", &*manifest), ("a.rs", "use lib::f; fn main() {}")];
    let dir = project(&files, "");
    dir.judge("a.rs").exits(1).prints("cannot use `lib`").prints("lib/Cargo.toml");
    dir.file("lib/Cargo.toml", format!("{LIB}\n[dependencies]\nlib = {{ path = '.' }}"));
    dir.file("lib/src/lib.rs", "").judge("a.rs").exits(1).prints("depends on itself");
    dir.file("Cargo.toml", "[package").judge("a.rs").exits(1).prints("cannot read Cargo.toml");
    dir.file("c.rs", "fn main() {}").judge("c.rs --json").gets("AC");
}

#[test]
fn a_librarys_relative_imports_survive_a_judge_that_compiles_as_2015() {
    let files = [
        ("main.rs", "fn main() { println!(\"{}\", lib::inner::N); }"),
        ("Cargo.toml", USES_LIB),
        ("lib/Cargo.toml", LIB),
        ("lib/src/lib.rs", "pub mod inner { mod n { pub const N: u8 = 1; } pub use n::N; }"),
    ];
    project(&files, "1").judge("bundle main.rs --profile domjudge").exits(0).says("1 AC");
}
