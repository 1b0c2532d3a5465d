//! `judge verify`: labels, inputs, the grid and the margin.

use std::fs;

use serde_json::json;

use crate::icpc::{DOUBLE, MODERN, by_file, except, package, three_cases, zip};
use crate::kit::{Dir, Run, c_main, needs};

const SPIN: &str = "while :; do :; done";

/// Crashes on the second case and is wrong on the third.
const CRASH_THEN_WRONG: &str = "read n; [ $n = 2 ] && exit 1; echo $((n + 1))";

#[test]
fn legacy_label_holds_by_the_overall_verdict_or_by_every_case() {
    let dir = three_cases("");
    let solutions = [
        ("accepted/right.sh", DOUBLE),
        ("accepted/wrong.sh", "echo 0"),
        ("wrong_answer/passes.sh", DOUBLE),
        ("wrong_answer/first.sh", "read n; [ $n = 1 ] || exit 1"),
        ("wrong_answer/crashes.sh", CRASH_THEN_WRONG),
        ("runtime_error/later.sh", "read n; [ $n != 3 ]"),
        ("multiple/tagged.sh", "exit 1 # @EXPECTED_RESULTS@: CORRECT, RUN-ERROR"),
        ("accepted/retagged.sh", "# @EXPECTED_RESULTS@: NO-OUTPUT"),
    ];
    for (name, source) in solutions {
        dir.file(&format!("p/submissions/{name}"), source);
    }
    let expected = json!({
        "right.sh": true, "wrong.sh": false, "passes.sh": false, "first.sh": true,
        "crashes.sh": false, "later.sh": true, "tagged.sh": true, "retagged.sh": true,
    });
    for flag in ["", "--all"] {
        assert_eq!(
            by_file(&dir.judge(&format!("verify p --json {flag}")).exits(1), "as_expected"),
            expected
        );
    }
    dir.judge("verify p").prints("again: judge p/submissions/accepted/wrong.sh --case sample/1");
    dir.judge("p/submissions/accepted/wrong.sh --case sample/1 --json").gets("WA");
    dir.judge("verify p/submissions/wrong_answer/first.sh").exits(0).prints("1 of 1");
    dir.judge("verify p/submissions/wrong_answer").exits(1).prints("1 of 3");
}

#[test]
fn modern_label_holds_for_every_case_under_every_matching_rule() {
    let dir = three_cases("problem_format_version: 2025-09");
    let rules = "
run_time_error: {permitted: [AC, WA, RTE]}
wrong_answer/*: {authors: x}
'odd/{a,b}.*':
  sample: {permitted: [AC]}
  secret/*3: {required: [WA]}
odd/folder: {language: bash, entrypoint: z.sh, permitted: [AC]}
odd/said.sh: {message: 'expected 6'}
gone.cpp: {permitted: [AC]}";
    let solutions = [
        ("submissions.yaml", rules),
        ("wrong_answer/mixed.sh", "read n; [ $n = 1 ] || exit 1"),
        ("run_time_error/relaxed.sh", CRASH_THEN_WRONG),
        ("rejected/any.sh", CRASH_THEN_WRONG),
        ("brute_force/wrong.sh", CRASH_THEN_WRONG),
        ("odd/a.sh", &except(3, "echo 0")),
        ("odd/b.sh", &except(2, "echo 0")),
        ("odd/said.sh", &except(3, "echo 0")),
        ("odd/folder/main.sh", "exit 1"),
        ("odd/folder/z.sh", DOUBLE),
    ];
    for (name, source) in solutions {
        dir.file(&format!("p/submissions/{name}"), source);
    }
    let expected = json!({
        "mixed.sh": false, "relaxed.sh": true, "any.sh": true, "wrong.sh": false,
        "a.sh": true, "b.sh": false, "said.sh": true, "folder": true,
    });
    assert_eq!(by_file(&dir.judge("verify p --json"), "as_expected"), expected);
    (dir.judge("verify p").exits(1))
        .prints("expected only AC or WA, but secret/2 got RE")
        .prints("expected some WA in secret/*3")
        .prints("`gone.cpp` in submissions.yaml");
}

#[test]
fn label_may_state_the_score_of_the_whole_or_of_a_group() {
    let dir = package(
        "problem_format_version: 2025-09\ntype: scoring",
        &[("secret/a/1", 1), ("secret/b/1", 2)],
    );
    dir.file("p/data/secret/a/test_group.yaml", "max_score: 40")
        .file("p/data/secret/b/test_group.yaml", "max_score: 60");
    let rules = "x/a.sh: {score: 40}\nx/b.sh: {score: [50, 60]}\nx/c.sh: {secret/a: {score: 40}}\nx/d.sh: {secret/*: {score: 40}}";
    dir.file("p/submissions/submissions.yaml", rules);
    for name in ["a", "b", "c", "d"] {
        dir.file(&format!("p/submissions/x/{name}.sh"), except(2, "echo 0"));
    }
    let expected = json!({"a.sh": true, "b.sh": false, "c.sh": true, "d.sh": false});
    assert_eq!(by_file(&dir.judge("verify p --json"), "as_expected"), expected);
}

#[test]
fn margin_is_measured_past_the_limit() {
    needs!("gcc");
    let dir = three_cases("limits: {time_safety_margin: 20}");
    let narrow = c_main(
        "int n; scanf(\"%d\", &n); while (n == 2 && clock() < CLOCKS_PER_SEC / 4); printf(\"%d\", 2 * n);",
    );
    dir.file("p/.timelimit", "0.1")
        .file(
            "p/submissions/accepted/a.c",
            c_main("int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n);"),
        )
        .file("p/submissions/time_limit_exceeded/narrow.c", narrow);
    let run = dir.judge("verify p").exits(0).prints("margin").prints("should need 2 s");
    run.prints(". T.").prints("ms  time_limit_exceeded/narrow.c").never_says("over ");

    let limits = "limits: {time_resolution: 0.2, time_multipliers: {time_limit_to_tle: 20}}";
    dir.file("p/problem.yaml", format!("problem_format_version: 2025-09\n{limits}"));
    fs::remove_file(dir.path("p/.timelimit")).unwrap();
    dir.judge("verify p").exits(1).prints("no time limit fits");

    dir.file("p/problem.yaml", "")
        .file("p/submissions/time_limit_exceeded/narrow.c", c_main("for (;;);"));
    dir.judge("verify p -t 0.1")
        .exits(0)
        .prints("T --")
        .prints("over 200 ms")
        .never_says("warning");
}

#[test]
fn every_validator_sees_every_input_with_its_own_arguments() {
    let dir = three_cases("problem_format_version: 2025-09");
    dir.file("p/submissions/accepted/a.sh", DOUBLE)
        .file(
            "p/input_validators/bound.sh",
            "read n; [ $n -le ${1:-9} ] && exit 42; echo over $1 >&2",
        )
        .file("p/input_format_validators/other.sh", "[ $# = 0 ] && exit 42");
    dir.judge("verify p").exits(0).prints("3 inputs valid");
    dir.file("p/data/secret/test_group.yaml", "input_validator_args: {bound: [2]}");
    dir.judge("verify p").exits(1).prints("1 input invalid").prints("secret/3: over 2");
    dir.judge("verify p --json")
        .exits(1)
        .says("secret/3: over 2")
        .prints("secret/3: over 2")
        .json();
}

#[test]
fn what_cannot_be_checked_is_named_and_counted() {
    let dir = three_cases("");
    dir.user_settings("languages.python2.tools = ['no-such-python']");
    let files = [
        "input_validators/v.tcl",
        "submissions/accepted/a.lisp",
        "submissions/accepted/a.exe",
        "submissions/cpp_slow/b.cpp",
        "data/unused/1.in",
        "static_validator/s.py",
    ];
    for file in files {
        dir.file(&format!("p/{file}"), "");
    }
    dir.file("p/submissions/accepted/a.sh", DOUBLE)
        .file("p/submissions/accepted/old.py", "#!/usr/bin/env python2\n");
    for (flag, shows) in
        [("", Run::prints as fn(_, _) -> _), ("-q", Run::prints), ("--json", Run::says)]
    {
        let omissions = [
            "1 not checked, no language for .tcl: input_validators/v.tcl",
            "Python 2 is not installed: accepted/old.py",
            "no expected verdict: cpp_slow/b.cpp",
        ];
        let run = dir.judge(&format!("verify p {flag}")).exits(0).never_says("a.exe");
        omissions.into_iter().fold(run, shows);
    }
    dir.judge("verify p").prints("1 of 1 solution as labelled, 6 parts not checked");
    dir.judge("p").exits(0).says("6 parts that cannot be checked");
}

#[test]
fn contest_is_verified_whole_even_if_one_package_is_broken() {
    let dir = three_cases("");
    dir.file("p/submissions/accepted/a.sh", DOUBLE)
        .file("contest/day1/broken/problem.yaml", "type: riddle")
        .file("contest/testdata_tools/example/problem.yaml", "");
    zip(&dir, "p", "", "contest/zipped.zip");
    fs::rename(dir.path("p"), dir.path("contest/day1/good")).unwrap();
    zip(&dir, "contest/day1", "day1/", "day1.zip");
    let run = dir.judge("verify contest --json").exits(2).says("contest/day1/broken/problem.yaml");
    let names: Vec<_> =
        run.never_says("example").json().iter().map(|line| line["solution"].clone()).collect();
    assert_eq!(
        names,
        [
            "contest/day1/good/submissions/accepted/a.sh",
            "contest/zipped.zip/submissions/accepted/a.sh"
        ]
    );
    dir.judge("verify day1.zip").exits(2).says("day1.zip/broken/problem.yaml").prints("1 of 1");
    dir.judge("my.sh --tests contest").exits(2).says("several packages");

    for folder in ["contest", "contest/day1/good/data"] {
        let run = crate::kit::Run::of(dir.command("verify").current_dir(dir.path(folder)));
        run.exits(0).prints("1 of 1");
    }
    fs::rename(dir.path("contest/day1"), dir.path("problems")).unwrap();
    dir.judge("verify good").exits(0).prints("1 of 1");
}

#[test]
fn wrong_solution_of_a_workspace_is_settled_by_its_first_failure() {
    let dir = Dir::new();
    dir.user_settings("[languages.sh]\nextensions = ['sh']\nrun = '/bin/sh {source}'");
    for number in 1..=142 {
        dir.case(&format!("testdata/p/{number}"), number.to_string(), (2 * number).to_string());
    }
    dir.file("problems/p/main.sh", DOUBLE)
        .file("problems/p/wrong/wa_soon.sh", except(4, "echo 0"))
        .file("problems/p/wrong/tle_spins.sh", SPIN);
    let run =
        dir.judge("verify -t 0.2").exits(0).prints("cases a mark").prints(".W---").prints("3 of 3");
    assert!(run.stdout.lines().all(|line| line.chars().count() <= 100), "{}", run.stdout);
    let run = dir.judge("verify problems/p/wrong/wa_soon.sh --json");
    assert_eq!(run.cases("verdict")[2..5], ["AC", "WA", "SKIP"]);
    assert_eq!(
        dir.judge("verify problems/p/wrong/wa_soon.sh --json --all").cases("verdict")[4],
        "AC"
    );
}

#[test]
fn python_2_is_told_by_its_syntax_in_a_legacy_package_only() {
    needs!("python3");
    let dir = three_cases("");
    dir.user_settings("languages.python2.tools = ['no-such-python']");
    dir.file("p/submissions/accepted/old.py", "print 2 * input()").file(
        "p/submissions/accepted/new.py",
        "'''\nprint twice n\n'''\nprint (2 * int(input())) # xrange(",
    );
    dir.judge("verify p")
        .exits(0)
        .prints("Python 2 is not installed: accepted/old.py")
        .prints("1 of 1");
    dir.file("p/problem.yaml", "problem_format_version: 2025-09");
    assert_eq!(
        by_file(&dir.judge("verify p --json"), "verdict"),
        json!({"old.py": "CE", "new.py": "AC"})
    );
}

#[test]
fn broken_validator_fails_the_run_but_solutions_are_still_judged() {
    let dir = three_cases("");
    dir.judge("verify p").exits(2).says("no labelled solution");
    dir.file("p/submissions/accepted/a.sh", DOUBLE).file("p/input_validators/v/build", "exit 1");
    dir.judge("verify p").exits(3).says("does not compile").prints("1 of 1");
}

#[test]
fn a_label_that_no_answer_could_confirm_is_no_success() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("problems/p/main.py", "print(1)").file("testdata/p/1.in", "1");
    dir.file("problems/p/wrong/wa_x.py", "print(1)").file("problems/p/wrong/re_x.py", "1 / 0");
    dir.judge("verify").exits(2).says("no case has an answer");
}

/// How many cases of each solution were reused.
fn reused(dir: &Dir, flags: &str) -> serde_json::Value {
    by_file(&dir.judge(&format!("verify p --json {flags}")), "reused")
}

#[test]
fn second_run_does_only_what_an_edit_touched() {
    let dir = three_cases("");
    dir.file("p/submissions/accepted/a.sh", DOUBLE)
        .file("p/submissions/wrong_answer/b.sh", except(3, "echo 0"));
    assert_eq!(reused(&dir, ""), json!({"a.sh": null, "b.sh": null}));
    dir.judge("verify p").exits(0).prints("accepted/a.sh  reused").prints("labelled, 2 reused");
    assert_eq!(reused(&dir, "--no-reuse"), json!({"a.sh": null, "b.sh": null}));

    dir.file("p/submissions/wrong_answer/b.sh", except(2, "echo 0"));
    assert_eq!(reused(&dir, ""), json!({"a.sh": 3, "b.sh": null}));
    dir.file("p/data/secret/4.in", "4\n").file("p/data/secret/4.ans", "8\n");
    dir.judge("verify p").exits(0).prints("accepted/a.sh  3 reused");

    dir.file("p/data/secret/3.ans", "7\n");
    dir.judge("verify p").exits(1).prints("WA  secret/3");
    // The failure that misses the label runs again, in case it was chance.
    assert_eq!(reused(&dir, ""), json!({"a.sh": 2, "b.sh": 2}));
    dir.file("p/problem.yaml", "validator_flags: float_tolerance 1");
    assert_eq!(reused(&dir, ""), json!({"a.sh": null, "b.sh": null}));
}

#[test]
fn no_result_outlives_a_change_of_header_checker_validator_or_limit() {
    needs!("gcc");
    let dir = three_cases("validation: custom");
    let main = "int n; scanf(\"%d\", &n); while (n == 3 && clock() < CLOCKS_PER_SEC / 5);";
    let main = c_main(&format!("#include \"factor.h\"\n{main} printf(\"%d\", FACTOR * n);"));
    let checker = "read got; read answer < $2; [ $got = $answer ] && exit 42; exit 43";
    dir.file("p/submissions/accepted/a.c", main)
        .file("p/submissions/accepted/factor.h", "#define FACTOR 2")
        .file("p/output_validators/check.sh", checker)
        .file("p/input_validators/v.sh", "read n; [ $n -le ${1:-3} ] && exit 42");
    let edit = |file: &str, text: &str, finding: &str| {
        let before = fs::read(dir.path(file)).unwrap_or_default();
        dir.judge("verify p").exits(0);
        dir.file(file, text).judge("verify p").exits(1).prints(finding);
        dir.file(file, before);
    };
    edit("p/submissions/accepted/factor.h", "#define FACTOR 3", "NO  WA");
    edit("p/output_validators/check.sh", "exit 43", "NO  WA");
    edit("p/.timelimit", "0.1", "NO  TLE");
    edit("p/input_validators/v.sh", "exit 43", "3 inputs invalid");
    edit("p/data/secret/testdata.yaml", "input_validator_flags: '2'", "1 input invalid");
    edit("p/data/secret/3.in", "4\n", "1 input invalid");
}

#[test]
fn no_result_outlives_an_edit_of_handed_in_outputs() {
    let dir = package(&format!("{MODERN}type: submit-answer"), &[("secret/1", 1)]);
    let output = "p/submissions/accepted/files/1.out";
    dir.file(output, "2").judge("verify p").exits(0);
    dir.judge("verify p").exits(0).prints("1 reused");
    dir.file(output, "3").judge("verify p").exits(1);
}

#[test]
fn runs_that_derive_the_limit_serve_the_grid_and_the_next_derivation() {
    let dir = three_cases("");
    fs::remove_file(dir.path("p/.timelimit")).unwrap();
    dir.file("p/submissions/accepted/a.sh", DOUBLE).file("p/submissions/accepted/b.sh", DOUBLE);
    assert_eq!(reused(&dir, ""), json!({"a.sh": null, "b.sh": null}));
    dir.file("p/submissions/accepted/b.sh", format!("{DOUBLE} # edited"));
    assert_eq!(reused(&dir, ""), json!({"a.sh": 3, "b.sh": null}));
}

#[test]
fn quick_run_stops_at_the_required_verdict_and_says_what_it_left() {
    let dir = package(MODERN, &[("sample/1", 1), ("secret/2", 1000), ("secret/3", 3)]);
    dir.file("p/submissions/accepted/a.sh", DOUBLE)
        .file("p/submissions/wrong_answer/then_crashes.sh", "read n; [ $n != 3 ]")
        .file("p/submissions/time_limit_exceeded/largest.sh", except(1000, SPIN))
        .file("p/submissions/time_limit_exceeded/last.sh", except(3, SPIN));
    (dir.judge("verify p -t 0.2 --quick").exits(0))
        .prints("AC   . ..")
        .prints("WA   W --")
        .prints("TLE  - T-")
        .prints("TLE  . .T")
        .never_says("fastest too slow")
        .says("--quick did not check 2 solutions on 4 cases in all, nor the margin");
    dir.judge("verify p -t 0.2").exits(1).prints("but secret/3 got RE").never_says("--quick");
    // A run that went on to the margin answers for a quick one, and not the other way round.
    assert_eq!(reused(&dir, "-t 0.2 --quick")["largest.sh"], 2);
    assert_eq!(reused(&dir, "-t 0.2")["largest.sh"], 3);
    dir.judge("verify p -t 0.2 --quick --no-reuse");
    assert_eq!(reused(&dir, "-t 0.2")["largest.sh"], 2);

    dir.file("p/submissions/time_limit_exceeded/last.sh", DOUBLE);
    dir.judge("verify p -t 0.2 --quick").exits(1).prints("expected some TLE");
    let slow = "verify p/submissions/time_limit_exceeded/last.sh -t 60 -j 1";
    dir.judge(slow).never_says("--quick");
    dir.judge(&format!("{slow} --no-reuse")).says("time-outs may take minutes here; --quick");
}

#[test]
fn first_problem_is_shown_before_the_second_is_prepared() {
    let dir = three_cases("");
    dir.file("p/submissions/accepted/a.sh", DOUBLE);
    zip(&dir, "p", "", "first.zip");
    dir.file("p/input_validators/late.sh", "exit 43");
    let run = dir.judge("verify first.zip p --events").exits(1);
    let place = |text| run.stdout.find(text).unwrap();
    assert!(place("problem_ended") < place("late.sh"), "{run}");
    assert_eq!(run.json()[0]["solutions"].as_array().unwrap().len(), 2);

    dir.file("all.jsonl", dir.judge("verify first.zip p --json").stdout);
    dir.judge("report all.jsonl").exits(1).says("3 invalid inputs");
}

#[test]
fn page_drops_the_shared_folders_and_folds_expected_failures() {
    let dir = three_cases("");
    dir.file("p/submissions/accepted/a.sh", "echo 0")
        .file("p/submissions/wrong_answer/b.sh", "echo 0");
    dir.judge("verify p --all --html page.html").exits(1);
    let page = dir.read("page.html");
    assert_eq!(page.matches("p/submissions/").count(), 1);
    let (surprise, expected) = page.rsplit_once("<article").unwrap();
    assert_eq!([surprise, expected].map(|part| part.matches("<details").count()), [3, 1]);
    assert!(expected.contains("and 2 more") && expected.contains("secret/2, secret/3"));
    assert_eq!(page.matches("href=\"#s1c1\"").count(), 3);
}

#[test]
fn answer_validator_sees_the_answer_the_input_and_its_arguments() {
    let dir = three_cases(MODERN);
    let validator =
        "read a; read n < $1; [ $a = $((${2:-2} * n)) ] && exit 42; echo not $2 times $n";
    dir.file("p/submissions/accepted/a.sh", DOUBLE).file("p/answer_validators/v.sh", validator);
    dir.judge("verify p").exits(0).prints("3 answers valid").never_says("not checked");
    dir.file("p/data/secret/3.yaml", "answer_validator_args: [5]");
    dir.judge("verify p").exits(1).prints("1 answer invalid").prints("secret/3: not 5 times 3");
    // A case with settings of its own inherits the others.
    dir.file("p/data/secret/test_group.yaml", "answer_validator_args: [7]")
        .file("p/data/secret/3.yaml", "hint: none");
    dir.judge("verify p").exits(1).prints("secret/3: not 7 times 3");
}

#[test]
fn checktestdata_validates_inputs_and_answers() {
    needs!("pyctd");
    let dir = three_cases("");
    dir.file("p/submissions/accepted/a.sh", DOUBLE)
        .file("p/data/testdata.yaml", "input_validator_flags: not for this one")
        .file("p/input_validators/v.ctd", "INT(1, 3) NEWLINE")
        .file("p/answer_validators/v.ctd", "INT(1, 5) NEWLINE");
    dir.judge("verify p").exits(1).prints("3 inputs valid").prints("1 answer invalid");
}

#[test]
fn viva_gets_the_text_as_a_file() {
    let dir = three_cases("");
    dir.script("tools/viva", "read n < $2; [ $n -le $(cat $1) ] || { echo too large; exit 1; }")
        .file("p/submissions/accepted/a.sh", DOUBLE)
        .file("p/input_validators/v.viva", "2");
    let path = format!("{}:{}", dir.path("tools").display(), std::env::var("PATH").unwrap());
    Run::of(dir.command("verify p").env("PATH", path)).exits(1).prints("secret/3: too large");
}
