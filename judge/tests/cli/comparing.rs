//! The built-in checkers, checker programs, and how a difference is shown.

use serde_json::json;

use crate::kit::{Dir, Run, needs};

/// Judges a solution that prints exactly `output`.
fn compare(answer: &str, output: &str, flags: &str) -> Run {
    let dir = Dir::new();
    let escaped: String = output.bytes().map(|byte| format!("\\{byte:03o}")).collect();
    dir.script("sol", &format!("printf '{escaped}'"))
        .case("1", "", answer)
        .judge(&format!("./sol {flags}"))
}

#[test]
fn each_checker_forgives_what_it_says_and_nothing_else() {
    for (checker, answer, output, verdict) in [
        ("lines", "1 2\n3\n", "\u{feff}1 2  \r\n3\n\n\n", "AC"),
        ("lines", "1 2\n", "1 2", "AC"),
        ("lines", "1 2\n", "1  2\n", "PE"),
        ("lines", "1\n2\n", "1\n\n2\n", "PE"),
        ("lines", "1\n", " 1\n", "PE"),
        ("lines", "1\n", "", "WA"),
        ("lines", "", "0", "WA"),
        ("tokens", "1 2\n3\n", "1\n2\t3", "AC"),
        ("tokens", "1 2", "12", "WA"),
        ("tokens", "5", "5.0", "WA"),
        ("tokens", "100000000000000000001", "100000000000000000000", "WA"),
        ("caseless", "YES\n", " yes", "AC"),
        ("exact", "1\r\n", "1\n", "AC"),
        ("exact", "1\n", "1 \n", "PE"),
        ("float:1e-6", "5 0 1e9", "5.0 -0.0000009 1000000100", "AC"),
        ("float:0.01", "0.12", "0.13", "AC"),
        ("float:1e-6", "0", "0.00001", "WA"),
        ("float:1e-6", "1", "nan", "WA"),
        ("float:1e-6", "1e999", "2e999", "WA"),
        ("float:1e-6", "inf", "inf", "AC"),
        ("float:1e-6", "16", "0x10", "WA"),
    ] {
        compare(answer, output, &format!("--json --checker {checker}")).gets(verdict);
    }
}

#[test]
fn a_tolerance_that_is_a_typo_is_refused() {
    for checker in ["float:1", "float:1e6", "float:-0.1", "float:nan", "float:", "float"] {
        compare("1", "1", &format!("--checker {checker}")).exits(2).says("float:1e-6");
    }
}

#[test]
fn a_near_answer_names_the_checker_that_would_accept_it() {
    compare("1 2", "1\n2", "").exits(1).prints("PE").prints("--checker tokens");
    compare("YES", "Yes", "").exits(1).prints("WA").prints("--checker caseless");
    compare("0.3333333", "0.33333333333", "").exits(1).prints("--checker float:1e-6");
    compare("1000000007", "1000000008", "").exits(1).never_says("--checker");
}

#[test]
fn the_first_difference_is_shown_however_far_in_it_is() {
    let dir = Dir::new();
    let (tall, wide) = ("7 7\n".repeat(3999), "7 ".repeat(50_000));
    dir.script("sol", "cat").case(
        "tall",
        format!("{tall}8 10\n{tall}"),
        format!("{tall}8 9 10\n{tall}"),
    );
    dir.case("wide", format!("{wide}41 {wide}"), format!("{wide}42 {wide}"));
    let tall = dir.judge("./sol --case tall").prints("line 4000, token 2: expected 9, got 10");
    let tall = tall
        .prints("3999   7 7\n")
        .prints("4000 - 8 9 10\n")
        .prints("4000 + 8 10\n")
        .prints("again: judge ./sol --case tall");
    let wide = dir
        .judge("./sol --case wide")
        .prints("line 1, token 50001 (column 100002): expected 42, got 41")
        .prints("7 7 41 7 7");
    for run in [tall, wide] {
        assert!(
            run.stdout.lines().count() <= 24
                && run.stdout.lines().all(|line| line.chars().count() < 100),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn invisible_differences_are_made_visible() {
    compare("a b", "a\u{a0}b", "").prints(r"a\u{a0}b");
    compare("a\n", "a  \n", "--checker exact").prints("a··");
    compare("1\n2\n", "1\n", "").prints("line 2, token 1: expected 2, got the end of the output");
}

#[test]
fn a_short_input_is_shown_with_the_failure() {
    Dir::new()
        .script("sol", "echo 4")
        .case("1", "2 3", "5")
        .judge("./sol")
        .exits(1)
        .prints("input: 2 3");
}

#[test]
fn a_case_with_no_answer_shows_its_output_and_is_no_pass() {
    let dir = Dir::new();
    dir.script("sol", "cat").file("1.in", "hello");
    dir.judge("./sol --json").gets("RAN").says("nothing was checked");
    dir.judge("./sol").prints("output: hello");
    assert_eq!(
        dir.case("2", "x", "x").judge("./sol --json").gets("AC").cases("verdict"),
        ["RAN", "AC"]
    );
}

fn with_checker(body: &str) -> Dir {
    let dir = Dir::new();
    dir.script("sol", "echo said").script("check", body).case("1", "asked\r\n", "wanted");
    dir
}

#[test]
fn testlib_checkers_get_input_output_and_answer() {
    let dir = with_checker("echo $(cat $1 $2 $3) >&2; exit 1");
    dir.judge("./sol --json --checker ./check").gets("WA").prints("asked said wanted");
    for (code, verdict) in [(0, "AC"), (2, "PE"), (3, "JE"), (42, "JE")] {
        with_checker(&format!("exit {code}")).judge("./sol --json --checker ./check").gets(verdict);
    }
}

#[test]
fn kattis_checkers_get_the_output_on_stdin_and_leave_a_message() {
    let dir = with_checker("echo $(cat $1 $2 -) > $3judgemessage.txt; exit 43");
    dir.judge("./sol --json --checker ./check --protocol kattis")
        .gets("WA")
        .prints("asked wanted said");
    for (code, verdict) in [(42, "AC"), (0, "JE"), (1, "JE")] {
        with_checker(&format!("exit {code}"))
            .judge("./sol --json --checker ./check --protocol kattis")
            .gets(verdict);
    }
}

#[test]
fn a_broken_checker_is_never_the_solutions_fault() {
    needs!("python3", "gcc", "go");
    let dir = with_checker("kill -SEGV $$");
    dir.file("judge.toml", "checker_time_limit = 0.1").script("hang", "sleep 50");
    dir.file("panic.go", "package main\nfunc main() { panic(`oops`) }");
    dir.file("raise.py", "raise ValueError('oops')").file("bad.c", "int main( {");
    for (checker, reason) in [
        ("./check", "SIGSEGV"),
        ("./hang", "hung"),
        ("raise.py", "oops"),
        ("panic.go", "oops"),
        ("bad.c", "does not compile"),
        ("gone.c", "does not exist"),
    ] {
        let limit = if checker == "./hang" { "0.1" } else { "5" };
        dir.judge(&format!("./sol --json -t {limit} --checker {checker}"))
            .gets("JE")
            .prints(reason);
    }
}

#[test]
fn a_checker_that_cannot_be_read_gives_no_verdict() {
    with_checker("if then").judge("./sol --json --checker ./check").gets("JE");
    let rejecting = with_checker("echo 'wrong output format: syntax error at 3' >&2; exit 2");
    rejecting.judge("./sol --json --checker ./check").gets("PE");
}

#[test]
fn testlibs_partial_results_are_read_from_its_words() {
    for (words, code, verdict, points) in [
        ("partially correct (0) none", 0, "WA", json!(0.0)),
        ("partially correct (50) half", 50, "PC", json!(50.0)),
        ("partially correct (1) little", 1, "PC", json!(1.0)),
        ("partially correct (7) TESTSYS", 57, "PC", json!(7.0)),
        ("wrong answer read partially correct (9)", 1, "WA", json!(null)),
        ("read 3 points 4 times\npoints 5 for 2 points 1", 7, "AC", json!(5.0)),
        ("debugpoints 2.5", 7, "AC", json!(2.5)),
        ("points points_info=0.5 info", 7, "AC", json!(0.5)),
        ("points points_info=a:b", 7, "PC", json!(null)),
        ("points 0", 7, "WA", json!(0.0)),
        ("nothing", 7, "JE", json!(null)),
    ] {
        let dir = with_checker(&format!("echo '{words}' >&2; exit {code}"));
        assert_eq!(
            dir.judge("./sol --json --checker ./check").gets(verdict).cases("score"),
            [points]
        );
    }
}

#[test]
fn points_with_no_stated_maximum_are_held_against_those_of_the_answer() {
    let dir = with_checker("echo points $(wc -c < $2) >&2; exit 7");
    let run = dir.judge("./sol --checker ./check").exits(1);
    run.prints("1 PC   points 5").prints("the stored answer earns 7");
    dir.script("sol", "echo better")
        .judge("./sol --checker ./check")
        .exits(0)
        .prints("1 AC   points 7");
    dir.script("check", "cmp -s $2 $3 && exit 0; echo points 20 >&2; exit 7");
    dir.judge("./sol --json --checker ./check").gets("PC");
}

#[test]
fn a_case_with_no_answer_is_checked_if_the_checker_needs_none() {
    needs!("python3");
    let dir = Dir::new();
    dir.script("sol", "cat")
        .file("1.in", "4")
        .file("2.in", "5")
        .file("3.in", "0")
        .file("4.in", "x");
    let read = "import sys\ndef number(n): return int(open(sys.argv[n]).read())\n";
    dir.file("even.py", format!("{read}assert number(2) % 2 == 0, 'odd'\nassert number(2) > 0"));
    let run = dir.judge("./sol --json --checker even.py");
    assert_eq!(run.cases("verdict"), ["AC", "WA", "WA", "JE"]);
    assert_eq!(run.cases("message")[1..3], ["odd", "`assert number(2) > 0` failed"]);

    dir.file("equal.py", format!("{read}assert number(2) == number(3)"))
        .script("same", "cmp $2 $3");
    for checker in ["equal.py", "./same"] {
        dir.judge(&format!("./sol --json --case [123] --checker {checker}")).gets("RAN");
    }
}

#[test]
fn a_checker_may_say_more_than_a_pipe_holds() {
    with_checker("head -c 5000000 /dev/zero >&2")
        .judge("./sol --json --checker ./check")
        .gets("AC");
}

#[test]
fn a_checker_in_the_problems_folder_is_found_by_name() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("problems/even/main.py", "print(4)").case("testdata/even/1", "", "2");
    dir.file("problems/even/checker.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)");
    dir.judge("even --json").gets("AC");
    dir.judge("even --json --checker lines").gets("WA");
}

#[test]
fn texts_of_many_megabytes_are_compared_to_their_last_line() {
    let (dir, line) = (Dir::new(), "7".repeat(999));
    dir.case("1", "", format!("{line}\r\n").repeat(9000) + "end\r\n");
    let print = format!("yes {line} | head -n 9000");
    dir.script("right", &format!("{print}; echo end")).judge("right --json").gets("AC");
    dir.script("wrong", &format!("{print}; echo and")).judge("wrong").prints("line 9001, token 1");
    dir.script("early", &format!("echo 1; {print}")).judge("early").prints("line 1, token 1");
}
