//! Cargo projects, published crates and the crates that an online judge has.

use std::fs::File;
use std::process::Command;
use std::time::SystemTime;

use walkdir::WalkDir;

use super::project;
use crate::kit::{Dir, Run};

const PACKAGE: &str = "[package]\nname = 'contest'\nversion = '0.1.0'\nedition = '2021'\n";

const SEVEN_MACRO: &str = "use proc_macro::TokenStream;
#[proc_macro] pub fn seven(_: TokenStream) -> TokenStream { \"7\".parse().unwrap() }";

fn manifest(name: &str, version: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n{rest}")
}

fn printing(expression: &str) -> String {
    format!("fn main() {{ println!(\"{{}}\", {expression}); }}")
}

/// A project with a folder of its own in place of crates.io, so that no test needs the network.
struct Offline(Dir);

impl Offline {
    fn new(dependencies: &str) -> Self {
        let dir =
            project(&[("Cargo.toml", &format!("{PACKAGE}[dependencies]\n{dependencies}"))], "7");
        let sources = "[source]\ncrates-io.replace-with = 'here'\nhere.directory = 'registry'";
        dir.file("../cargo/config.toml", sources).file("../registry/README", "");
        Self(dir)
    }

    fn publish(&self, name: &str, version: &str, rest: &str, code: &str) -> &Self {
        let file = |file: &str| format!("../registry/{name}-{version}/{file}");
        self.0.file(&file("Cargo.toml"), manifest(name, version, rest));
        self.0
            .file(&file("src/lib.rs"), code)
            .file(&file(".cargo-checksum.json"), r#"{"files":{}}"#);
        self
    }

    /// As the real one does, this `proconio` passes on the macros of another crate.
    fn publish_proconio(&self) -> &Self {
        self.publish("proconio-derive", "0.2.1", "[lib]\nproc-macro = true", SEVEN_MACRO).publish(
            "proconio",
            "0.5.0",
            "[features]\nderive = []\n[dependencies]\nproconio-derive = '0.2'",
            "pub use proconio_derive::*;\n/// Unwanted manual.\npub const N: u8 = 7;",
        )
    }

    fn judge(&self, arguments: &str) -> Run {
        Run::of(self.0.command(arguments).env("CARGO_HOME", self.0.path("../cargo")))
    }
}

#[test]
fn procedural_macros_and_build_scripts_work_and_the_project_is_not_written_to() {
    let dependencies = "[dependencies]\nmacros.path = 'macros'\nmade.path = 'made'";
    let script = r#"fn main() {
        let out = std::path::PathBuf::from(std::env::var("OUT_DIR").unwrap());
        std::fs::copy("number", out.join("n.rs")).unwrap();
        println!("cargo:rerun-if-changed=number");
    }"#;
    let files = [
        ("src/bin/a.rs", &*printing("macros::seven!() + made::N")),
        ("Cargo.toml", &format!("{PACKAGE}{dependencies}")),
        ("macros/Cargo.toml", &manifest("macros", "1.0.0", "[lib]\nproc-macro = true")),
        ("macros/src/lib.rs", SEVEN_MACRO),
        ("made/Cargo.toml", &manifest("made", "1.0.0", "")),
        ("made/build.rs", script),
        ("made/number", "1"),
        ("made/src/lib.rs", r#"pub const N: u8 = include!(concat!(env!("OUT_DIR"), "/n.rs"));"#),
    ];
    let dir = project(&files, "8");
    let count = || WalkDir::new(dir.path("")).into_iter().count();
    let before = count();
    dir.judge("src/bin/a.rs -d tests --json").gets("AC");
    assert_eq!(count(), before);
    let mut elsewhere = dir.command("src/bin/a.rs -d tests --json");
    Run::of(elsewhere.env("JUDGE_CACHE_DIR", dir.path("../a:b,c=d e"))).gets("AC");
    let run = dir.judge("bundle src/bin/a.rs -d tests").exits(1);
    run.says("`macros` is a procedural macro").says("`made` has a build script");

    dir.file("made/number", "2").judge("src/bin/a.rs -d tests --json").gets("WA");
    dir.file("macros/src/lib.rs", SEVEN_MACRO.replace('7', "6"));
    make_old(&dir, "macros/src/lib.rs");
    dir.judge("src/bin/a.rs -d tests --json").gets("AC");
}

fn make_old(dir: &Dir, name: &str) {
    let file = File::options().write(true).open(dir.path(name)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

#[test]
fn a_library_that_an_older_file_replaces_is_built_again() {
    let files = [
        ("a.rs", &*printing("contest::N")),
        ("Cargo.toml", PACKAGE),
        ("src/lib.rs", "pub const N: u8 = 7;"),
    ];
    let dir = project(&files, "7");
    dir.judge("a.rs -d tests --json").gets("AC");
    make_old(dir.file("src/lib.rs", "pub const N: u8 = 8;"), "src/lib.rs");
    dir.judge("a.rs -d tests --json").gets("WA");
}

#[test]
fn an_edit_costs_one_run_of_the_compiler_and_no_edit_none() {
    let offline = Offline::new("one = '1'\ntwo = '1'");
    offline.publish("one", "1.0.0", "", "pub const N: u8 = 3;");
    offline.publish("two", "1.0.0", "", "pub const N: u8 = 4;");
    let dir = &offline.0;
    let log = dir.path("../log");
    let sysroot = Run::of(Command::new("rustc").args(["--print", "sysroot"])).stdout;
    let script = format!("echo >> {log:?}\nexec '{}/bin/rustc' \"$@\"", sysroot.trim());
    let tool = dir.script("rustc", &script).path("rustc");
    dir.file("judge.toml", format!("languages.rust = {{ tools = [{tool:?}], locate = '' }}"));
    dir.file("m.rs", "use two::N; pub const M: u8 = N;");
    let runs_after = |source: &str| {
        dir.file("../log", "").file("a.rs", format!("mod m; {}", printing(source)));
        offline.judge("a.rs -d tests --json").gets("AC");
        dir.read("../log").lines().count()
    };
    assert!(runs_after("one::N + m::M") >= 3);
    assert_eq!(runs_after("m::M + one::N"), 1);
    assert_eq!(runs_after("m::M + one::N"), 0);
}

#[test]
fn the_lock_file_and_patches_choose_the_version() {
    let offline = Offline::new("number = '1'");
    offline.publish("number", "1.0.0", "", "pub const N: u8 = 7;");
    offline.publish("number", "1.1.0", "", "pub const N: u8 = 8;");
    let dir = offline.0.file("a.rs", printing("number::N"));
    offline.judge("a.rs -d tests --json").gets("WA");
    let lock = "version = 3\n[[package]]\nname = 'number'\nversion = '1.0.0'\n\
                source = 'registry+https://github.com/rust-lang/crates.io-index'";
    dir.file("Cargo.lock", lock);
    offline.judge("a.rs -d tests --json").gets("AC");
    assert_eq!(dir.read("Cargo.lock"), lock);

    dir.file("mine/Cargo.toml", manifest("number", "1.0.0", ""));
    dir.file("mine/src/lib.rs", "pub const N: u8 = 9;");
    dir.file("Cargo.toml", dir.read("Cargo.toml") + "\n[patch.crates-io]\nnumber.path = 'mine'");
    offline.judge("a.rs -d tests --json").gets("WA");
}

#[test]
fn a_crate_is_found_under_any_name_and_behind_a_macro() {
    let offline = Offline::new("odd-package = '1'\nhidden = '1'");
    let code = "#[macro_export] macro_rules! n { () => { hidden::N } }";
    offline.publish("odd-package", "1.0.0", "[lib]\nname = 'tools'", code);
    offline.publish("hidden", "1.0.0", "", "pub const N: u8 = 7;");
    offline.0.file("a.rs", printing("tools::n!()"));
    offline.judge("a.rs -d tests --json").gets("AC");
}

#[test]
fn the_edition_is_the_one_that_the_manifest_states() {
    // In 2018 this goes over references to the elements.
    let source = printing("std::mem::size_of_val(&[0_u8].into_iter().next().unwrap()) > 1");
    let dir = project(&[("src/main.rs", &source), ("Cargo.toml", PACKAGE)], "true");
    dir.judge("src/main.rs -d tests --json").gets("WA");
    dir.file("Cargo.toml", PACKAGE.replace("2021", "2018"));
    dir.judge("src/main.rs -d tests --json").gets("AC");
    dir.judge("src/main.rs -d tests --json --profile atcoder").gets("WA");
}

#[test]
fn a_lone_file_has_the_judges_crates_and_a_bundle_leaves_them_in() {
    let offline = Offline::new("");
    offline.publish_proconio();
    let dir = &offline.0;
    std::fs::remove_file(dir.path("Cargo.toml")).unwrap();
    // AtCoder has `num` too, and fetching it here would fail.
    dir.file("a.rs", format!("use std::num; {}", printing("num::Wrapping(proconio::seven!())")));
    offline.judge("a.rs -d tests").exits(1).prints("--profile atcoder");
    offline.judge("a.rs -d tests --json --profile atcoder").gets("AC");
    let bundle = offline.judge("bundle a.rs -d tests --profile atcoder").exits(0).says("1 AC");
    assert!(bundle.stdout.starts_with(&(dir.read("a.rs") + "\n\n/* Made")), "{bundle:?}");
}

#[test]
fn a_bundle_holds_the_crates_that_the_judge_lacks() {
    let offline = Offline::new("io = { package = 'proconio', version = '0.5' }\nextra = '1'");
    let rest = "license = 'MIT'\n[dependencies]\nproconio = '0.5'";
    offline.publish_proconio().publish("extra", "1.0.0", rest, "pub use proconio::N;");
    offline.0.file("a.rs", format!("extern crate io; use io::N; {}", printing("N.max(extra::N)")));
    let run = offline.judge("bundle a.rs -d tests --profile atcoder").exits(0).says("1 AC");
    run.prints("use ::proconio::N").prints(" * extra, 1.0.0, MIT").never_says("mod proconio");
    let run = offline.judge("bundle a.rs -d tests").exits(0).says("1 AC");
    run.prints("pub mod proconio").never_says("Unwanted");

    offline.0.file("a.rs", printing("io::seven!()"));
    offline.judge("bundle a.rs -d tests").exits(1).says("`proconio-derive` is a procedural macro");
}

#[test]
fn only_the_crate_that_fails_as_a_module_is_named() {
    let offline = Offline::new("good = '1'\nold = '1'");
    offline.publish("good", "1.0.0", "", "pub const N: u8 = 7;");
    offline.publish(
        "old",
        "1.0.0",
        "",
        "pub fn f(&(a,): &(u8,)) -> u8 { let (ref b,) = &(a,); *b }",
    );
    let dir = offline.0.file("a.rs", printing("old::f(&(good::N,))"));
    dir.file("Cargo.toml", dir.read("Cargo.toml").replace("2021", "2024"));
    offline.judge("bundle a.rs -d tests").exits(0).says("needs --edition=2021");
    let run = offline.judge("bundle a.rs -d tests --profile atcoder").exits(1);
    run.says("`old` does not compile as a module").never_says("`good`");
}

#[test]
fn a_version_that_differs_from_the_judges_is_named() {
    let offline = Offline::new("proconio = '0.4'");
    offline.publish_proconio().publish("proconio", "0.4.5", "", "pub const OLD: u8 = 7;");
    offline.0.file("a.rs", printing("proconio::OLD"));
    let run = offline.judge("bundle a.rs -d tests --profile atcoder").exits(1);
    run.says("you use `proconio` 0.4.5, but the online judge has 0.5.0");
}

#[test]
fn a_registry_that_cannot_be_reached_is_not_the_solutions_fault() {
    let offline = Offline::new("absent = '1'");
    offline.0.file("../cargo/config.toml", "net.offline = true");
    offline.0.file("a.rs", printing("absent::N")).file("b.rs", printing("7"));
    offline.judge("a.rs -d tests").exits(2).says("cannot fetch `absent`");
    offline.judge("b.rs -d tests --json").gets("AC");
}

#[test]
fn a_compiler_that_is_too_old_for_a_crate_is_not_the_solutions_fault() {
    let offline = Offline::new("new = '1'");
    offline.publish("new", "1.0.0", "rust-version = '1.999'", "pub const N: u8 = 7;");
    offline.0.file("a.rs", printing("new::N"));
    offline.judge("a.rs -d tests").exits(3).says("requires rustc 1.999");
}

#[test]
fn a_batch_or_a_package_runs_no_build_script() {
    let dir = project(&[], "7");
    let script = format!("fn main() {{ std::fs::write({:?}, \"\").unwrap(); }}", dir.path("ran"));
    dir.file("Cargo.toml", PACKAGE).file("build.rs", script);
    dir.file("src/lib.rs", "pub const N: u8 = 7;");
    let source = format!("use contest::N; {}", printing("N"));
    dir.file("class/ann.rs", &source).file("class/bob.rs", &source);
    dir.judge("class -d tests").prints("CE").never_says("AC ");
    dir.file("p/problem.yaml", "name: p").file("p/submissions/accepted/a.rs", &source);
    dir.file("p/data/secret/1.in", "").file("p/data/secret/1.ans", "7\n");
    for command in ["verify p -t 1", "p/submissions/accepted/a.rs -t 1", "bundle p -t 1"] {
        dir.judge(command).exits(1);
    }
    assert!(!dir.path("ran").exists());
    dir.judge("class/ann.rs -d tests --json").gets("AC");
    assert!(dir.path("ran").exists());
}

/// This one fetches from crates.io, so it runs only in CI.
#[test]
fn atcoders_usual_crates_are_run_and_bundled() {
    if std::env::var_os("CI").is_none() {
        return crate::kit::skip("the network (set CI)");
    }
    let source = r#"
use itertools::Itertools;
use proconio::{fastout, input, marker::Usize1};

#[fastout]
fn main() {
    input! { n: usize, from: Usize1, to: Usize1 }
    let mut sets = ac_library::Dsu::new(n);
    sets.merge(from, to);
    println!("{}", sets.groups().iter().map(Vec::len).sorted().join(" "));
}"#;
    let dir = Dir::new();
    dir.file("a.rs", source).case("tests/1", "3 1 3", "1 2");
    dir.judge("bundle a.rs -d tests --profile atcoder").exits(0).says("1 AC").never_says("mod ");

    let crates = "[dependencies]\nproconio = '=0.5.0'\nac-library-rs = '=0.2.0'";
    let plain = source.replace("#[fastout]", "").replace("fastout, ", "");
    let plain = plain
        .replace("use itertools::Itertools;", "")
        .replace("sorted().join(\" \")", "max().unwrap()");
    dir.file("Cargo.toml", format!("{PACKAGE}{crates}"))
        .file("a.rs", plain)
        .case("tests/1", "3 1 3", "2");
    dir.judge("bundle a.rs -d tests")
        .exits(0)
        .says("1 AC")
        .prints("mod dsu")
        .never_says("mod maxflow");
}
