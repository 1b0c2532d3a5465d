//! `judge bundle`: the command here, and each language in a module of its own.

mod cargo;
mod clipboard;
mod cpp;
mod crates;
mod python;
mod rust;

use std::env;

use crate::kit::{Dir, Run};

/// A folder with these files, and one case with this answer.
fn project(files: &[(&str, &str)], answer: &str) -> Dir {
    let dir = Dir::new();
    for (name, text) in files {
        dir.file(name, text);
    }
    dir.case("tests/1", "", format!("{answer}\n"));
    dir
}

/// The bundle of the first file. Both must print `answer`. Whatever is called `unwanted` must be
/// gone, which also shows that the bundler did not fall back on keeping everything.
#[track_caller]
fn bundled(files: &[(&str, &str)], answer: &str) -> String {
    let (dir, solution) = (project(files, answer), files[0].0);
    dir.judge(&format!("{solution} -d tests --json")).gets("AC");
    let bundle = dir.judge(&format!("bundle {solution} -d tests")).exits(0).says("1 AC").stdout;
    assert!(!bundle.to_lowercase().contains("unwanted"), "{bundle}");
    bundle
}

const MAIN: (&str, &str) =
    ("main.c", "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\\n\", N); }");
const HEADER: (&str, &str) = ("n.h", "#define N 7");

#[test]
fn stdout_is_the_file_alone_and_stderr_says_where_to_paste_it() {
    let dir = Dir::new();
    dir.file("problems/seven/main.c", MAIN.1).file("problems/seven/n.h", HEADER.1);
    dir.file("problems/seven/problem.toml", "url = 'https://example.org/7'");
    dir.case("testdata/seven/1", "", "7\n");
    let run = dir.judge("bundle seven").exits(0).never_says("warning");
    assert!(run.stderr.ends_with("paste the bundle (1 KiB) at https://example.org/7\n"), "{run:?}");
    project(&[("pasted.c", &run.stdout)], "7").judge("pasted.c --json").gets("AC");
}

#[test]
fn only_an_earlier_bundle_is_ever_overwritten() {
    let dir = project(&[MAIN, HEADER, ("other.c", "int main;")], "7");
    std::os::unix::fs::symlink("n.h", dir.path("link.h")).unwrap();
    for file in ["main.c", "tests/../n.h", "link.h", "other.c", "tests/1.out", "tests"] {
        dir.judge(&format!("bundle main.c -o {file}")).exits(2).says(file);
    }
    assert_eq!(
        [dir.read("main.c"), dir.read("n.h"), dir.read("other.c")],
        [MAIN.1, HEADER.1, "int main;"]
    );

    assert_eq!(dir.judge("bundle main.c -o out.c").exits(0).says("paste out.c").stdout, "");
    dir.file("n.h", "#define N (3 + 4)").judge("bundle main.c -o out.c").exits(0);
    assert!(dir.read("out.c").contains("(3 + 4)"));
    dir.judge("bundle out.c -o out.c").exits(2).says("is a source");

    let long = format!("/* {} */\n{}", "x".repeat(20_000), dir.read("out.c"));
    dir.file("out.c", long.replace('\n', "\r\n")).judge("bundle main.c -o out.c").exits(0);
    dir.file("n.h", "#define N 8");
    dir.judge("bundle main.c -o out.c").exits(1).says("out.c still holds the earlier code");
    assert!(dir.read("out.c").contains("(3 + 4)"));
}

#[test]
fn a_failing_solution_is_handed_over_only_by_force() {
    let dir = project(&[MAIN, HEADER], "8");
    let run = dir.judge("bundle main.c").exits(1).says("WA").says("again: judge main.c");
    assert_eq!(run.says("--force").stdout, "");
    dir.judge("bundle main.c -o out.c").exits(1);
    assert!(!dir.path("out.c").exists());
    dir.judge("bundle main.c --force").exits(1).prints("#define N 7");
}

#[test]
fn it_is_the_bundle_that_is_judged() {
    let dir = project(&[MAIN, ("n.h", "enum { N = __LINE__ };")], "1");
    dir.judge("main.c --json").gets("AC");
    assert_eq!(dir.judge("bundle main.c").exits(1).says("WA").says("as one file").stdout, "");

    // No bundler follows this include, and the check must not find the header either.
    let main = MAIN.1.replace("#include \"n.h\"", "#define Q(x) #x\n#include Q(n.h)");
    let dir = project(&[("main.c", &main), HEADER, ("judge.toml", "include = ['.']")], "7");
    dir.judge("main.c --json").gets("AC");
    dir.judge("bundle main.c").exits(1).says("CE").says("n.h");
}

#[test]
fn the_check_has_none_of_the_users_flags() {
    let dir = project(&[MAIN, ("n.h", "#ifdef LOCAL\n#define N 7\n#endif")], "7");
    dir.file("judge.toml", "languages.c.flags = '-O2 -DLOCAL'").judge("main.c --json").gets("AC");
    dir.judge("bundle main.c").exits(1).says("CE").says("without your `-DLOCAL`");
    dir.file("judge.toml", "debug = true").judge("bundle main.c").exits(1).says("CE");
}

#[test]
fn headers_on_any_search_path_of_the_users_are_pasted() {
    let dir = project(&[MAIN, ("lib/n.h", HEADER.1)], "7");
    for variable in ["CPATH", "C_INCLUDE_PATH"] {
        let folders = env::join_paths(["/usr/include", "lib"]).unwrap();
        let run = Run::of(dir.command("bundle main.c").env(variable, folders));
        run.exits(0).prints("#include <stdio.h>\n#define N 7");
    }
    dir.file("judge.toml", format!("languages.c.flags = '-I {:?}'", dir.path("lib")));
    dir.judge("bundle main.c").exits(0).prints("#define N 7");
}

#[test]
fn when_too_much_was_dropped_everything_is_kept() {
    let main = "#include <stdio.h>\n#include \"n.h\"\n#define GLUE(a, b) a##b\n\
                int main(void) { printf(\"%d\\n\", GLUE(sev, en)()); }";
    let header = "#pragma once\nint seven(void) { return 7; }";
    assert!(bundled(&[("main.c", main), ("n.h", header)], "7").contains("int seven"));
}

#[test]
fn a_mistake_is_shown_in_the_users_own_file() {
    let dir = project(&[MAIN, ("n.h", "\nint N = ;")], "7");
    dir.judge("bundle main.c").exits(1).says("\nn.h:2:");
    dir.file("a.rs", "mod b; fn main() { b::f() }").file("b.rs", "\n\npub fn f( {}");
    dir.judge("bundle a.rs").exits(1).says(" b.rs:3:");
    dir.file("b.rs", "#[path = \"a.rs\"] mod a;").judge("bundle a.rs").exits(1).says("circular");
}

#[test]
fn with_no_cases_it_is_only_compiled_and_says_so() {
    let dir = Dir::new();
    dir.file(MAIN.0, MAIN.1).file(HEADER.0, HEADER.1);
    dir.judge("bundle main.c").exits(0).prints("#define N 7").says("no case");
    dir.file("n.h", "").judge("bundle main.c").exits(1).says("CE");
}

#[test]
fn a_bundle_past_64_kib_gets_a_warning() {
    let header = format!("{}\n/* {} */", HEADER.1, "x".repeat(64 << 10));
    project(&[MAIN, ("n.h", &header)], "7").judge("bundle main.c").exits(0).says("64 KiB");
}

#[test]
fn executables_and_ambiguous_problems_are_refused_by_name() {
    let dir = Dir::new();
    dir.script("a.sh", "").judge("bundle a.sh").exits(2).says("a.sh as it is");
    dir.file("problems/p/a.py", "").judge("bundle p").exits(0).prints("# Made by");
    dir.file("problems/p/b.c", "").file("problems/p/c.rs", "");
    dir.judge("bundle p").exits(2).says("problems/p/c.rs, problems/p/b.c");
}
