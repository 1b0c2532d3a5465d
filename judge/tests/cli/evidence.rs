//! What a report shows of a case: its texts, its stderr, and the compiler's warnings.

use serde_json::{Value, json};

use crate::kit::{Dir, Run, c_main, needs};

fn evidence(run: Run) -> Value {
    run.cases("evidence").remove(0)
}

#[test]
fn a_small_case_is_shown_whole_with_each_differing_line_marked() {
    let dir = Dir::new();
    dir.script("sol", "tail -n 3").case("1", "a\n".repeat(37) + "1.0\n2\n3\n", "1\n5\n3\n");
    let run = dir.judge("./sol --checker float:1e-6").exits(1);
    assert_eq!(run.stdout.lines().filter(|line| line.ends_with(" a")).count(), 37, "{run}");
    run.prints("answer      output\n       1  1           1.0\n       2  5       !=  2\n       3  3           3\n");

    dir.script("sol", "echo 1; echo debug; echo 5; echo 3");
    dir.judge("./sol")
        .prints("1  1           1\n       2          !=  debug\n       3  5           5\n");
    dir.script("check", "exit 1")
        .judge("./sol --checker ./check")
        .prints("answer")
        .never_says("!=");
}

#[test]
fn lines_too_long_for_two_columns_go_one_below_the_other() {
    let (dir, long) = (Dir::new(), "7 ".repeat(30));
    dir.script("sol", "cat").case("1", format!("same\n{long}1"), format!("same\n{long}2"));
    dir.judge("./sol").prints(&format!("1   same\n         2 - {long}2\n         2 + {long}1\n"));
}

#[test]
fn the_wrong_test_of_many_is_named_by_shape_by_a_spec_or_by_the_checker() {
    let dir = Dir::new();
    let tests: String = (1..=500).map(|test| format!("2\n{test}\n{test}\n")).collect();
    dir.script("sol", "seq 500 | sed s/^77$/0/").case(
        "1",
        format!("500\n{tests}"),
        String::from_iter((1..=500).map(|n| format!("{n}\n"))),
    );
    let run = dir
        .judge("./sol")
        .prints("test: 77 of 500, at line 230 of the input\n            2\n            77\n");
    assert!(run.stdout.lines().count() <= 24, "{run}");
    dir.script("check", "echo 'wrong answer bad (test case 9)' >&2; exit 1");
    assert_eq!(evidence(dir.judge("./sol --checker ./check --json"))["test"]["number"], 9);

    dir.script("sol", "echo 1; echo 0; echo 3").case("1", "1\n5\n2\n6\n7\n1\n8\n0\n", "1\n2\n3\n");
    assert_eq!(evidence(dir.judge("./sol --json"))["test"], Value::Null);
    dir.file(
        "input.spec",
        "repeat 1..9:\n    n in 1..9\n    repeat n:\n        a in 1..9\n\"0\"\n",
    );
    let test = json!({"number": 2, "of": 3, "line": 3, "input": "2\n6\n7"});
    assert_eq!(evidence(dir.judge("./sol --json"))["test"], test);
}

#[test]
fn all_of_stderr_is_shown_on_request_for_passes_too() {
    let dir = Dir::new();
    dir.script("sol", "read n; seq -f \"$n-%g\" 900 >&2; echo a").case("1", "a", "a");
    dir.case("2", "b", "b").case("3", "c", "c");
    dir.judge("./sol -v").never_says("a-1").prints("b-1\n").never_says("b-500");
    dir.judge("./sol --stderr").prints("a-500").prints("b-500").prints("c-500");
    dir.judge("./sol -v --case 1").exits(0).prints("a-500");
    dir.judge("./sol --debug").prints("a-500");

    dir.script("sol", "yes | head -c 3000000 >&2; echo end >&2");
    let kept = evidence(dir.judge("./sol --stderr --json"))["stderr"].as_str().unwrap().to_owned();
    assert!(kept.ends_with("end\n") && (1 << 20..(1 << 20) + 9).contains(&kept.len()));
}

#[test]
fn only_colours_pass_from_stderr_to_a_terminal() {
    let dir = Dir::new();
    dir.script("sol", r"printf '\033[1;38;5;8mx\033[0m \033[2J\033[8m\033]0;m\007' >&2")
        .case("1", "", "");
    dir.judge("./sol --stderr --color always")
        .prints("\x1b[1;38;5;8mx\x1b[0m \\x1b[2J\\x1b[8m\\x1b]0;m\\x07");
    dir.judge("./sol --stderr").prints(r"\x1b[1;38;5;8mx").never_says("\x1b");
}

#[test]
fn the_dialogue_of_a_pass_is_shown_under_verbose() {
    let dir = Dir::new();
    dir.script("sol", "seq 30").script("jury", "cat > /dev/null").file("1.in", "");
    dir.judge("./sol --interactor ./jury").exits(0).never_says("dialogue");
    dir.judge("./sol --interactor ./jury -v").exits(0).prints("dialogue: > 1\n").prints("> 30");
}

#[test]
fn warnings_come_with_a_failure_and_always_under_verbose() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("a.c", "int main() {\n int unused; }").case("1", "", "");
    dir.judge("a.c").exits(0).never_says("unused");
    dir.judge("a.c -v").exits(0).prints("\na.c:2:").prints("unused");
    dir.case("1", "", "1").judge("a.c").exits(1).prints("\na.c:2: warning: unused variable");
}

#[test]
fn a_file_in_the_place_of_a_stream_gets_a_hint_only_if_it_is_used() {
    needs!("gcc");
    let dir = Dir::new();
    let echo = "int n = 0; scanf(\"%d\", &n); printf(\"%d\", n);";
    for opening in [r#"freopen("in.txt", "r", stdin);"#, r#"freopen("out.txt", "w", stdout);"#] {
        dir.file("a.c", c_main(&format!("#ifndef ONLINE_JUDGE\n{opening}\n#endif\n{echo}")));
        dir.case("1", "7", "8").judge("a.c").exits(1).never_says("freopen");
        dir.case("1", "7", "7").judge("a.c --debug").exits(1).prints("hint: `freopen` on line 16");
    }
}

#[test]
fn checker_none_shows_outputs_and_fails_only_on_a_crash() {
    let dir = Dir::new();
    dir.script("sol", "echo mine").case("1", "", "other");
    dir.judge("./sol --checker none").exits(0).prints("RAN").prints("output: mine");
    dir.script("sol", "exit 1").judge("./sol --checker none --json").gets("RE");
}

#[test]
fn only_a_path_that_starts_with_the_working_folder_is_shortened() {
    let dir = Dir::new();
    let file = dir.path("a.h").display().to_string();
    dir.script("sol", &format!("echo 'at {file} and /var{file}' >&2; exit 1")).case("1", "", "");
    dir.judge("./sol").exits(1).prints(&format!("at a.h and /var{file}"));
}
