//! `judge verify --audit`.

use crate::icpc::{DOUBLE, MODERN, except, package, three_cases};
use crate::kit::{Dir, Run, c_main, needs};

/// Takes one line with a number from 1 to 99, and nothing else.
const STRICT: &str = r#"[[ $(tr '\0\n' '?.') =~ ^[1-9][0-9]?\.$ ]] && exit 42"#;
const EXACT: &str = "cmp -s - $2 && exit 42; exit 43";

fn audited(dir: &Dir) -> Run {
    dir.judge("verify p --audit")
}

fn with_solution(dir: Dir) -> Dir {
    dir.file("p/submissions/accepted/a.sh", DOUBLE);
    dir
}

/// A problem of a workspace, whose solutions are shell scripts.
fn workspace(spec: &str, inputs: &[&str]) -> Dir {
    let dir = Dir::new();
    dir.user_settings(
        "diagnose = false\n[languages.sh]\nextensions = ['sh']\nrun = '/bin/sh {source}'",
    );
    for (number, input) in (1..).zip(inputs) {
        dir.case(&format!("testdata/p/{number}"), input, "0\n");
    }
    dir.file("problems/p/input.spec", spec).file("problems/p/main.sh", "echo 0");
    dir
}

#[test]
fn missed_bound_or_shape_comes_with_the_input_that_has_it() {
    let spec = "n in 1..9, k in 1..n\na[n] in -5..5 where a != 5\nr in \"YES\" or \"NO\"\n";
    let dir = workspace(spec, &["1 1\n-5\nYES\n", "8 1\n1 2 3 4 4 4 4 4\nYES\n"]);
    let run = (audited(&dir).exits(0).prints("no case reaches 3 bounds"))
        .prints("n is never at its upper bound: at best 8, where 9 is allowed")
        .prints("k is never at its upper bound: at best 1, where 8 is allowed")
        .prints("r never holds `NO`")
        .prints("a is never descending")
        .never_says("ascending")
        // The `where` rules it out.
        .never_says("a is never at");
    let line = run.stdout.lines().find(|line| line.contains("n is never")).unwrap();
    let flags = line.rsplit_once('(').unwrap().1.trim_end_matches(')');
    let made = dir.judge(&format!("gen problems/p/input.spec {flags}")).stdout;
    dir.case("testdata/p/3", made, "0\n");
    audited(&dir).never_says("n is never");
}

#[test]
fn trees_sums_and_kinds_of_line_are_covered_too() {
    let spec =
        "t in 1..2\nrepeat t:\n  n in 2..5\n  tree(n)\n  either \"a\"\n  or \"b\"\nsum n <= 10";
    let dir = workspace(spec, &["1\n5\n1 2\n2 3\n3 4\n4 5\na\n"]);
    (audited(&dir).prints("the graph of line 4 is never a star").prints("of the kind `b`"))
        .prints("the sum of n is at best 5, where 10 is allowed")
        .never_says("a path")
        .never_says("disconnected");
}

#[test]
fn validator_that_logs_its_bounds_stands_in_for_a_spec() {
    let dir = with_solution(three_cases(""));
    let bapc = r#"read n; [ "$1" = --constraints_file ] && echo x n $((n == 1)) 0 $n $n 1 9 > $2"#;
    dir.file("p/input_validators/v.sh", format!("{bapc}; exit 42"));
    audited(&dir).prints("upper bound: at best 3, where 9 is allowed").never_says("lower bound");
    let testlib = r#"[ "$1" = --testOverviewLogFileName ] && echo '"n": max-value-hit' > $2"#;
    dir.file("p/input_validators/v.sh", format!("{testlib}; exit 42"));
    audited(&dir).prints("n is never at its lower bound").never_says("upper bound");
}

#[test]
fn cases_that_add_nothing_are_named() {
    let cases =
        [("sample/1", 1), ("secret/1", 1), ("secret/2", 2), ("secret/3", 3), ("secret/4", 2)];
    let dir = with_solution(package("", &cases));
    // `verify` stops it on the sample, before the other cases that it fails.
    dir.file("p/submissions/wrong_answer/b.sh", except(3, "echo 6; exit").replace("2 *", "3 *"));
    (audited(&dir).exits(0).prints("secret/2 = secret/4").never_says("sample/1 ="))
        .prints("5 cases have 3 different answers")
        .prints("cases on which no wrong solution fails: 1 of 4\n      secret/3\n");
    for (name, _) in cases {
        dir.file(&format!("p/data/{name}.ans"), "YES\n");
    }
    audited(&dir).prints("5 of 5 answers are `YES`");
}

#[test]
fn validator_is_tried_on_damaged_inputs() {
    let dir = with_solution(three_cases(""));
    audited(&dir).exits(0).prints("no validator checks the inputs");
    dir.file("p/input_validators/v.sh", STRICT);
    audited(&dir).prints("ok  validator");
    dir.file("p/input_validators/v.sh", "read n; [[ $n =~ ^[0-9]+$ ]] && exit 42");
    (audited(&dir).exits(0).prints("a word after the end, in sample/1"))
        .prints("`999999999999999` as word 1 of line 1")
        .never_says("`-9999")
        .never_says("garbage");
}

#[test]
fn checker_is_tried_on_the_answers_and_on_damaged_outputs() {
    let dir = with_solution(three_cases("validation: custom"));
    dir.file("p/output_validators/c.sh", EXACT);
    audited(&dir)
        .exits(0)
        .prints("accepts the jury's 3 answers")
        .prints("ok  checker     it rejects");

    let careless =
        "read got || exit 42; [ $got = nan ] && exit 1; [ $got = $(cat $2) ] && exit 42; exit 43";
    dir.file("p/output_validators/c.sh", careless);
    (dir.judge("verify p --audit --html page.html").exits(1).prints("1 audit failure"))
        .prints("it accepts an empty output")
        .prints("it breaks on `nan` as word 1 of line 1")
        .prints("it accepts a word after the end")
        .never_says("accepts garbage");
    assert!(dir.read("page.html").contains("it accepts a word after the end"));
    dir.judge("verify p --audit --json").exits(1).says("it accepts an empty output").json();

    let by_input =
        "read got; [ \"$got\" = $((2 * $(cat $1))) ] && exit 42; echo not twice >&2; exit 43";
    dir.file("p/output_validators/c.sh", by_input).file("p/data/secret/3.ans", "7\n");
    audited(&dir).prints("rejects 1 of the jury's 3 answers").prints("secret/3: not twice");
}

#[test]
fn package_tests_its_own_validators() {
    let dir = with_solution(three_cases(MODERN));
    let write = |name: &str, texts: &[&str]| {
        for (extension, text) in ["in", "ans", "out"].iter().zip(texts) {
            dir.file(&format!("p/data/{name}.{extension}"), format!("{text}\n"));
        }
    };
    write("invalid_inputs/zero", &["0"]);
    dir.judge("verify p")
        .exits(0)
        .prints("3 cases")
        .never_says("not checked")
        .never_says("warning");
    audited(&dir).exits(0).prints("1 case for a validator that is missing");

    dir.file("p/input_validators/v.sh", STRICT).file("p/answer_validators/v.sh", STRICT);
    write("invalid_answer/word", &["1", "two"]);
    write("invalid_output/other", &["1", "2", "3"]);
    write("valid_output/spaced", &["1", "2", " 2 "]);
    audited(&dir).exits(0).prints("the validators pass the package's 4 cases");

    write("invalid_inputs/fine", &["5"]);
    write("invalid_answer/fine", &["5", "10"]);
    write("invalid_answer/input", &["0", "x"]);
    write("invalid_output/fine", &["1", "2", "2"]);
    write("valid_output/other", &["1", "2", "3"]);
    write("valid_output/none", &["1", "2"]);
    (audited(&dir).exits(1).prints("fail 6 of the package's 10 cases"))
        .prints("invalid_inputs/fine: the input is accepted")
        .prints("invalid_answer/fine: the answer is accepted")
        .prints("invalid_answer/input: the input is rejected")
        .prints("invalid_output/fine: the output is accepted")
        .prints("valid_output/other: the output is rejected")
        .prints("valid_output/none: it has no output");
}

#[test]
fn tests_of_validators_may_be_listed_in_generators_yaml() {
    let dir = with_solution(three_cases(MODERN));
    let listed = "data:
  invalid_input: {data: {zero: {in: '0'}, made: echo.sh 5}}
  invalid_output: {data: {right: {in: '1', ans: '2', out: '2'}}}
  valid_output: {data: {right: {in: '1', ans: '2', out: '2'}}}";
    dir.file("p/generators/generators.yaml", listed)
        .file("p/generators/echo.sh", "echo $1")
        .file("p/input_validators/v.sh", STRICT);
    (audited(&dir).exits(1).prints("fail 2 of the package's 4 cases"))
        .prints("invalid_input/made: the input is accepted")
        .prints("invalid_output/right: the output is accepted");
}

#[test]
fn accepted_solution_with_undefined_behaviour_is_named_with_its_line() {
    needs!("gcc");
    let dir = three_cases("");
    let main =
        "int n; scanf(\"%d\", &n); volatile int big = n * 1000000000; printf(\"%d\", 2 * n);";
    dir.file("p/submissions/accepted/a.c", c_main(main));
    audited(&dir).exits(0).prints("accepted/a.c on secret/3: a.c:15: signed integer overflow");
}

#[test]
fn accepted_solutions_that_disagree_are_shown_with_a_small_input() {
    let dir = workspace("n in 1..50", &["1\n"]);
    dir.file("problems/p/other.sh", "read n; echo $((n > 30))");
    audited(&dir)
        .exits(1)
        .prints("main.sh gets WA against other.sh")
        .prints("the input:\n        31\n");

    // With no spec, the inputs are guessed from the cases, and the validator must allow them.
    let dir = with_solution(package("", &[("sample/1", 1), ("secret/2", 20)]));
    dir.file("p/submissions/accepted/b.sh", format!("{DOUBLE} | tr 8 9"));
    audited(&dir).exits(0).prints("no generator or spec");
    dir.file("p/input_validators/v.sh", STRICT);
    audited(&dir).exits(0).prints("disagree on an input that the validator accepts");
}

#[test]
fn a_failed_audit_fails_the_report_of_its_results_too() {
    let dir = with_solution(three_cases("validation: custom"));
    dir.file("p/output_validators/c.sh", "exit 42");
    let run = dir.judge("verify p --audit --json --resume kept.jsonl").exits(1);
    dir.file("printed.jsonl", run.stdout);
    for file in ["printed.jsonl", "kept.jsonl"] {
        let report = dir.judge(&format!("report {file} --json")).exits(1);
        assert_eq!(report.says("it accepts garbage").json().len(), 1);
    }
    dir.file("p/output_validators/c.sh", EXACT);
    assert_eq!(dir.judge("verify p --audit --json --resume kept.jsonl").exits(0).json().len(), 1);
    dir.judge("report kept.jsonl").exits(0);
}
