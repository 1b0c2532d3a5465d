//! Which files are a problem's, by their names.

use crate::kit::{Dir, needs};

#[test]
fn a_source_runs_its_own_cases_and_not_its_neighbours() {
    needs!("python3");
    for folder in ["", "tests/"] {
        let dir = Dir::new();
        for source in ["c", "c1", "C. Long", "d", "c_slow", "1001", "1002", "test"] {
            dir.file(&format!("{source}.py"), "");
        }
        for case in ["c_0", "c1_0", "C. Long_0", "1001", "1002"] {
            dir.case(&format!("{folder}{case}"), "", "");
        }
        dir.file(&format!("{folder}1002_broken.out"), "");
        for (source, case) in [
            ("c", "c_0"),
            ("c1", "c1_0"),
            ("'C. Long'", "C. Long_0"),
            ("c_slow", "c_0"),
            ("1001", "1001"),
        ] {
            let run = dir.judge(&format!("{source} --json")).gets("AC").never_says("warning");
            assert_eq!(run.cases("name"), [case], "{source}");
        }
        dir.judge("d.py").exits(2).says("d has no cases; put 1.in and 1.out in tests/d,");
        dir.judge("test.py").exits(2).says("has no cases");
        dir.case("tests/d/1", "", "").case("d_0", "", "").case("d", "", "scratch");
        assert_eq!(dir.judge("d.py --json").gets("AC").cases("name"), ["1", "d_0"]);
    }
}

#[test]
fn a_case_that_may_be_anothers_is_never_left_out_in_silence() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("sum.py", "").file("big.py", "").file("brute.py", "").case("big", "", "");
    assert_eq!(dir.judge("brute.py --json").cases("name"), ["big"]);
    dir.case("small", "", "").judge("sum.py").exits(0).says("the case big is left out");
    dir.case("sum1", "", "").case("sum2", "", "").file("sum2.py", "");
    dir.judge("sum.py").exits(0).says("the case sum2 is left out");
    dir.file("sum.js", "").judge("sum").exits(2).says("could be sum.js or sum.py");
}

#[test]
fn one_file_is_one_case_with_the_answer_that_goes_with_it() {
    let dir = Dir::new();
    dir.script("sol", "cat").case("t/1", "1", "1").case("t/2", "2", "3").file("t/3.out", "");
    dir.file("in/x.txt", "1").file("out/x.txt", "2").file("typed", "5");
    for (file, verdict) in [
        ("t/1.in", "AC"),
        ("./t/2.in", "WA"),
        ("t/2.out", "WA"),
        ("in/x.txt", "WA"),
        ("typed", "RAN"),
    ] {
        assert_eq!(
            dir.judge(&format!("./sol -d {file} --json")).cases("verdict"),
            [verdict],
            "{file}"
        );
    }
}

/// A workspace whose problem `a` is solved rightly.
fn workspace() -> Dir {
    let dir = Dir::new();
    dir.file("problems/a/Main.py", "print(input())").case("testdata/a/1", "x", "x");
    dir
}

#[test]
fn settings_are_read_in_any_spelling_and_encoding() {
    needs!("python3");
    let utf16: Vec<u8> =
        "\u{feff}time_limit = 7\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for name in ["problems/a/Problem.toml", "problems/a/problem.TOML.txt", "Judge.toml.txt"] {
        workspace().file(name, &utf16).judge("a").exits(0).prints("7 s").never_says("warning");
    }
    let dir = workspace();
    dir.file("problems/a/problem.toml", "").file("problems/a/problem.toml.txt", "time_limit = 7");
    dir.judge("a").prints("2 s").says("problem.toml.txt is not read");
}

#[test]
fn a_problems_own_checker_outranks_the_general_one_and_is_named() {
    needs!("python3");
    let dir = workspace();
    dir.file("judge.toml", "checker = 'caseless'").file("problems/a/checker.py.txt", "exit(1)");
    dir.judge("a").exits(0).prints("256 MB, checker caseless").says("checker.py.txt is not used");
    dir.file("problems/a/Checker.py", "exit(1)");
    dir.judge("a").exits(1).prints("256 MB, Checker.py");
    dir.judge("list").prints("1 solution").prints("Checker.py");
    dir.file("problems/a/problem.toml", "checker = 'float:0.001'")
        .judge("a")
        .exits(0)
        .prints("float:1e-3");
    dir.judge("a --checker lines").exits(0).prints("256 MB\n");
}

#[test]
fn a_checker_beside_a_loose_source_is_used_or_mentioned() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("a.py", "").file("gen.py", "").file("checker.py", "exit(1)").case("1", "", "");
    dir.judge("a.py --json").gets("WA");
    dir.file("main.py", "").judge("main.py --json").gets("WA");
    dir.judge("a.py --json").gets("AC").says("`--checker checker.py` uses it");
    dir.file("Testing_Tool.py", "").judge("a.py").says("`--interactor Testing_Tool.py` uses it");
    dir.file("interactor.py", "").judge("a.py").says("`--interactor interactor.py` uses it");
}

#[test]
fn a_source_that_is_called_like_a_command_does_not_hide_it() {
    let dir = Dir::new();
    dir.file("exec.py", "").script("sol", "echo ran").judge("exec ./sol").exits(0).prints("ran");
}
