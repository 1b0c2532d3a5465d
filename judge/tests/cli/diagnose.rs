//! A crash or a wrong answer explains itself.

use crate::kit::{Dir, Run, needs};

fn judge(file: &str, source: &str, flags: &str) -> Run {
    Dir::new()
        .user_settings("")
        .file(file, source)
        .case("1", "100000", "10000000000")
        .judge(&format!("{file} {flags}"))
        .exits(1)
}

fn ends_with(run: Run, finding: &str) {
    assert_eq!(run.stdout.lines().last(), Some(finding), "{run:?}");
}

const OVERFLOW: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\n printf(\"%d\", n * n); }";

#[test]
fn an_overflow_in_c_is_found_after_the_verdict() {
    needs!("gcc");
    ends_with(
        judge("main.c", OVERFLOW, "").prints("WA"),
        "main.c:3: signed integer overflow: 100000 * 100000",
    );
    assert!(
        judge("main.c", OVERFLOW, "--json")
            .gets("WA")
            .stderr
            .contains("main.c:3: signed integer overflow")
    );
}

#[test]
fn a_bad_index_in_cpp_is_traced_to_the_users_line() {
    needs!("g++");
    let source = "#include <cstdio>\n#include <vector>\nint main() { std::vector<int> v(3);\n printf(\"%d\", v[3]); }";
    // An old libc++ checks no index, and leaves it to the sanitizer.
    let run = judge("main.cpp", source, "");
    let findings = ["index out of range", "access out of bounds"];
    assert!(findings.iter().any(|it| run.stdout.contains(&format!("\nmain.cpp:4: {it}"))), "{run}");
    let source = "int main() { int *volatile p = new int; delete p;\n return *p + 1000; }";
    ends_with(judge("main.cpp", source, ""), "main.cpp:2: heap-use-after-free");
    let source = "int main() { int *volatile p = new int; delete p;\n delete p; }";
    ends_with(judge("main.cpp", source, ""), "main.cpp:2: double-free");
}

#[test]
fn an_overflow_in_rust_is_found() {
    let source = "fn main() { let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n print!(\"{}\", n.pow(2)); }";
    ends_with(judge("main.rs", source, ""), "main.rs:2: attempt to multiply with overflow");
}

#[test]
fn the_line_that_a_long_stack_trace_hides_is_named() {
    needs!("python3");
    let source = "import json\ndef read(n):\n    return read(n - 1) if n else parse()\ndef parse():\n    json.loads('[')\nread(1)";
    let finding =
        "main.py:5: json.decoder.JSONDecodeError: Expecting value: line 1 column 2 (char 1)";
    ends_with(judge("main.py", source, ""), finding);
    judge("main.py", "1 // 0", "").never_says("main.py:1");
}

#[test]
fn nothing_is_said_when_nothing_new_is_found_or_wanted() {
    needs!("gcc");
    for run in [
        judge("main.c", "#include <stdlib.h>\nint main() { return !malloc(9); }", ""),
        judge("main.rs", "fn main() { panic!(\"mine\") }", ""),
        judge("main.c", OVERFLOW, "--no-diagnose"),
        judge(
            "main.c",
            "int go(int n) { return n ? go(n - 1) : 0; }\nint main() { return go(50000000); }",
            "-m 16",
        ),
    ] {
        assert!(run.stdout.lines().last().unwrap().contains("slowest"), "{run:?}");
    }
}

#[test]
fn clang_and_its_library_lead_to_the_users_line_too() {
    needs!("clang++");
    let dir = Dir::new();
    let command = "{tool} -stdlib=libc++ {standard} {flags} -MD -MF {deps} -o {binary} {sources}";
    dir.user_settings(&format!("[languages.cpp]\ntools = ['clang++']\ncompile = '{command}'"));
    dir.case("1", "", "1");
    // The words for a bad index depend on the library's version.
    for (mistake, finding) in [
        ("v[3]", "out of"),
        ("v.at(3)", "uncaught std::out_of_range"),
        ("v[0] * v[0]", "signed integer overflow"),
    ] {
        let source = format!(
            "#include <vector>\nint main() {{ std::vector<int> v{{99999}};\n return {mistake}; }}"
        );
        let run = dir.file("a.cpp", source).judge("a.cpp").exits(1);
        let last = run.stdout.lines().last().unwrap();
        assert!(last.starts_with("a.cpp:3: ") && last.contains(finding), "{run}");
    }
}
