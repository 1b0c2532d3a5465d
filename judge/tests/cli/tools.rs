//! The folders of other contest tools, read as they are.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::kit::{Dir, Run, needs};

const HASH: &str = "0123456789abcdef0123456789abcdef";

/// CPH's file for the script `A_Sum`, which was in `C:\cp` when that was saved.
fn cph(changes: Value) -> Dir {
    let mut file = json!({
        "name": "A. Sum", "url": "https://example.com/a", "srcPath": r"C:\cp\A_Sum",
        "interactive": false, "timeLimit": 1500, "memoryLimit": 300,
        "tests": [
            {"id": 7, "input": "1 2\r\n", "output": "\n  3\r\n"},
            {"id": 8, "input": "2 2", "output": ""},
            {"id": 9, "input": "", "output": ""},
        ],
    });
    file.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let dir = Dir::new();
    dir.file(&format!(".cph/.A_Sum_{HASH}.prob"), file.to_string());
    dir.script("A_Sum", "read a b; echo $((a + b))").script("A", "cat");
    dir
}

#[test]
fn cph_gives_its_cases_limits_and_comparison_after_the_folder_has_moved() {
    let dir = cph(json!({}));
    dir.file("input.txt", "scratch").file("output.txt", "scratch");
    assert_eq!(dir.judge("./A_Sum --json").gets("AC").cases("verdict"), ["AC", "RAN"]);
    dir.judge("./A_Sum").prints("1.5 s, 300 MB, checker trimmed");
    dir.judge("./A_Sum -t 3 --checker lines").exits(1).prints("3 s, 300 MB\n");
    assert_eq!(dir.judge("./A --json").cases("name"), ["input"]);
    dir.judge(&format!("./A -d .cph/.A_Sum_{HASH}.prob")).exits(1).prints("1.5 s");

    // CPH has saved the problem again under its new path, and the old file was touched later.
    let tests = json!([{"input": "5 5", "output": "10"}]);
    let old = format!(".cph/.A_Sum_{HASH}.prob");
    dir.file(
        ".cph/.A_Sum_00.prob",
        json!({"srcPath": dir.path("A_Sum"), "tests": tests}).to_string(),
    );
    dir.file(&old, dir.read(&old));
    assert_eq!(dir.judge("./A_Sum --json").cases("verdict"), ["AC"]);
    dir.file(&old, "{").judge(&format!("./A -d {old}")).exits(2).says("as a file of CPH");
}

#[test]
fn a_case_that_is_added_beside_cph_belongs_to_that_source_alone() {
    let dir = cph(json!({}));
    dir.file("typed", "4 4\n");
    let typed = Stdio::from(std::fs::File::open(dir.path("typed")).unwrap());
    Run::of(dir.command("add ./A_Sum --answer solution").stdin(typed))
        .exits(0)
        .never_says("warning");
    assert_eq!(dir.read("tests/A_Sum/test-1.out"), "8\n");
    assert_eq!(dir.judge("./A_Sum --json").gets("AC").cases("name"), ["1", "2", "test-1"]);
}

#[test]
fn cphs_checker_gets_two_files_and_its_interactive_problem_awaits_an_interactor() {
    needs!("python3");
    let dir = cph(json!({"customCheckerPath": r"C:\cp\tools\odd.py"}));
    dir.file(
        "tools/odd.py",
        "import sys\n_, given, got = sys.argv\nsys.exit(0 if int(open(got).read()) % 2 else 5)",
    );
    assert_eq!(dir.judge("./A_Sum --json").cases("verdict"), ["AC", "WA"]);
    dir.script("three", "[ $# = 3 ]").judge("./A_Sum --checker ./three --json").gets("AC");

    let dir = cph(json!({"interactive": true}));
    dir.judge("./A_Sum").exits(2).says("is interactive");
    dir.file("interactor.py", "print(1, 2)\nassert input() == '3'").file("1.in", "");
    dir.judge("./A_Sum --json").gets("AC");
}

#[test]
fn competitests_single_file_is_a_map_or_a_list() {
    let dir = Dir::new();
    dir.script("a", "cat");
    let case = b"\x82\xa6output\xa41  2\xa5input\xa41 2\n";
    let map = [&b"\x82\x01\x81\xa5input\xa1\xff\x00"[..], case].concat();
    let run = dir.file("a.testcases", &map).judge("./a --json").gets("AC");
    assert_eq!([run.cases("name"), run.cases("verdict")], [["0", "1"], ["AC", "RAN"]]);
    dir.file("a.testcases", [&b"\x91"[..], case].concat());
    assert_eq!(dir.judge("./a --json").gets("AC").cases("name"), ["1"]);
    for broken in [&map[..20], b"text", b"\xdd\xff\xff\xff\xff", &[0x91; 100_000]] {
        dir.file("a.testcases", broken)
            .judge("./a")
            .exits(2)
            .says("a.testcases as a file of CompetiTest");
    }
}

const ECHO: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
const PACKAGE: &str = "[package]\nname = 'round'\nversion = '0.1.0'\nedition = '2021'\n";

#[test]
fn cargo_compete_gives_the_suite_that_its_settings_name() {
    needs!("rustc");
    let dir = Dir::new();
    let manifest = "[package.metadata.cargo-compete.bin]\n\
        round-a = { alias = 'Part_A', problem = 'https://example.com/contests/r1/tasks/a' }\n\
        [[bin]]\nname = 'round-a'\npath = 'src/bin/a.rs'\n";
    let suite = "type: Batch\ntimelimit: 1s 500ms\nmatch:\n  Float: {relative_error: ~, absolute_error: 0.5}\n\
        cases:\n- {name: near, in: 1.25, out: 1.50}\n- {in: 007, out: 7, match: Exact}\n\
        extend:\n- {type: Text, path: ./more, in: /in/*.txt, out: /out/*.txt}\n- type: SystemTestCases\n";
    dir.file(
        "compete.toml",
        "test-suite = '{{ manifest_dir }}/{{ contest }}/{{ bin_alias | kebabcase }}.yml'",
    )
    .file("round/Cargo.toml", format!("{PACKAGE}{manifest}"))
    .file("round/src/bin/a.rs", ECHO)
    .file("round/r1/part-a.yml", suite)
    .file("round/r1/more/in/x.txt", "1")
    .file("round/r1/more/out/x.txt", "2");
    let judge = |arguments| {
        Run::of(
            dir.command(arguments)
                .current_dir(dir.path("round"))
                .env("XDG_CACHE_HOME", dir.path("cache")),
        )
    };
    let run = judge("a --json --no-diagnose").gets("WA").says("system cases");
    assert_eq!([run.cases("name"), run.cases("verdict")], [["near", "2", "x"], ["AC", "WA", "WA"]]);
    assert_eq!(run.json()[0]["time_limit_ms"], 1500.0);
    dir.file(
        "cache/cargo-compete/system-test-cases/example.com/contests/r1/tasks/a/in/big.txt",
        "3",
    );
    let run =
        judge("src/bin/a.rs --json --checker float:0.5").gets("AC").never_says("system cases");
    assert_eq!(run.cases("name"), ["near", "2", "x", "big"]);
}

#[test]
fn cargo_competes_checker_is_a_command_or_a_program() {
    let dir = Dir::new();
    dir.script("sol", "cat").script("check", "[ $(cat $2) -lt $(cat $3) ]");
    for command in [
        r#"[ $(cat "$ACTUAL_OUTPUT") -lt $(cat "$EXPECTED_OUTPUT") ] || exit 9"#,
        r#"./check "$INPUT" "$ACTUAL_OUTPUT" "$EXPECTED_OUTPUT""#,
    ] {
        let suite = json!({
            "type": "Batch", "match": {"Checker": {"cmd": command, "shell": "Bash"}},
            "cases": [{"in": "1", "out": "2"}, {"in": "3", "out": "2"}],
        });
        let run = dir.file("a.yml", suite.to_string()).judge("./sol -d a.yml --json");
        assert_eq!(run.cases("verdict"), ["AC", "WA"], "{run}");
    }
    dir.file("a.yml", "type: Batch\ntimelimit: soon")
        .judge("./sol -d a.yml")
        .exits(2)
        .says("timelimit: soon");
}

#[test]
fn a_cargo_project_keeps_cases_at_its_root() {
    needs!("rustc");
    let dir = Dir::new();
    dir.file("Cargo.toml", PACKAGE).case("tests/a/1", "a", "a").case("tests/b/2", "b", "b");
    for source in ["src/bin/a.rs", "src/bin/b/main.rs", "src/bin/c.rs"] {
        dir.file(source, ECHO);
    }
    assert_eq!(dir.case("tests/d/3", "d", "").judge("a --json").gets("AC").cases("name"), ["1"]);
    assert_eq!(dir.judge("b --json").gets("AC").cases("name"), ["2"]);
    dir.judge("src/bin/c.rs").exits(2).says("has no cases; put 1.in and 1.out in tests/c");
}
