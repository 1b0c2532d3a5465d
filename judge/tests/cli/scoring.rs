//! Groups, graders and scores in ICPC packages.

use serde_json::{Value, json};

use crate::icpc::{DOUBLE, MODERN, by_file, except, mine, package};

#[test]
fn legacy_groups_are_graded_by_their_inherited_settings() {
    let cases = [
        ("sample/1", 1),
        ("secret/a/1", 2),
        ("secret/a/2", 3),
        ("secret/b/1", 4),
        ("secret/b/2", 5),
    ];
    let dir = package("type: scoring\ngrading: {show_test_data_groups: yes}", &cases);
    dir.file(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
    )
    .file(
        "p/data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted\naccept_score: 30",
    )
    .file("p/data/secret/a/testdata.yaml", "on_reject: break\ngrader_flags: max min")
    .file(
        "p/data/secret/b/testdata.yaml",
        "accept_score: '70'\nreject_score: 10\ngrader_flags: avg",
    );
    let score = |source: &str, verdict| mine(&dir, source).gets(verdict).json()[0]["score"].clone();
    assert_eq!(score(DOUBLE, "AC"), 100.0);
    assert_eq!(score(&except(1, "echo 0"), "AC"), 100.0);
    assert_eq!(score(&except(4, "exit 1"), "RE"), 70.0);
    let run = mine(&dir, &except(2, "echo 0")).gets("WA");
    assert_eq!(run.cases("verdict"), ["AC", "WA", "SKIP", "AC", "AC"]);
    dir.judge("my.sh -d p").prints("secret/b  70 of 100").prints("score 70");
    assert_eq!(dir.judge("my.sh -d p --json --all").cases("verdict")[2], "AC");
    assert!(dir.judge("my.sh -d p --json --case secret/b").json()[0]["score"].is_null());

    dir.file("p/submissions/partially_accepted/some.sh", except(2, "echo 0"))
        .file("p/submissions/partially_accepted/all.sh", DOUBLE)
        .file("p/submissions/partially_accepted/none.sh", "echo 0")
        .file("p/submissions/accepted/short.sh", except(2, "echo 0"))
        .file("p/data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: min");
    let expected = json!({"some.sh": true, "all.sh": false, "none.sh": false, "short.sh": false});
    assert_eq!(by_file(&dir.judge("verify p --json"), "as_expected"), expected);
}

#[test]
fn custom_grader_sums_up_what_the_validator_scores() {
    let dir =
        package("type: scoring\nvalidation: custom score", &[("secret/1", 1), ("secret/2", 2)]);
    dir.file("p/output_validators/v.sh", "cat > $3score.txt; exit 42")
        .file("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 100")
        .file(
            "p/graders/g.sh",
            "p=$1; while read verdict score; do p=$((p * score)); done; echo AC $p",
        );
    assert_eq!(mine(&dir, DOUBLE).gets("AC").json()[0]["score"], 800.0);
    dir.file("p/graders/g.sh", "echo fine");
    mine(&dir, DOUBLE).gets("JE").prints("gave no verdict and score");
}

#[test]
fn modern_groups_aggregate_and_depend_on_each_other() {
    let cases = [
        ("sample/1", 1),
        ("secret/a/1", 2),
        ("secret/b/1", 3),
        ("secret/b/deep/2", 4),
        ("secret/b/3", 5),
        ("secret/c/1", 6),
    ];
    let dir = package(&format!("{MODERN}type: scoring"), &cases);
    dir.file("p/data/secret/a/test_group.yaml", "max_score: 20")
        .file(
            "p/data/secret/b/test_group.yaml",
            "max_score: 50\nscore_aggregation: sum\nrequire_pass: secret/a",
        )
        .file(
            "p/data/secret/c/test_group.yaml",
            "max_score: 30\nscore_aggregation: min\nrequire_pass: [sample, secret/b]",
        );
    for (wrong, score) in [(0, 100.0), (1, 70.0), (2, 0.0), (4, 53.333333333), (6, 70.0)] {
        dir.file("my.sh", except(wrong, "echo 0"));
        for flag in ["", "--all"] {
            assert_eq!(
                dir.judge(&format!("my.sh -d p --json {flag}")).json()[0]["score"],
                score,
                "{wrong}"
            );
        }
    }
    dir.file("p/data/secret/a/test_group.yaml", "max_score: 21");
    mine(&dir, DOUBLE).gets("JE").prints("secret scores 101");
}

#[test]
fn modern_score_files_are_held_to_the_rules() {
    let table = [
        ("", "echo 0.5 > $3score_multiplier.txt; exit 42", json!(50.0)),
        ("", "echo 7 > $3score.txt; exit 42", json!(14.0)),
        ("max_score: unbounded", "echo 700 > $3score.txt; exit 42", json!(1400.0)),
        ("scoring: {score: 30, aggregation: min}", "exit 42", json!(30.0)),
        ("", "echo 51 > $3score.txt; exit 42", Value::Null),
        ("", "echo 2 > $3score_multiplier.txt; exit 42", Value::Null),
        ("", "echo x > $3score.txt; exit 42", Value::Null),
        ("", "echo 1 > $3score.txt; exit 43", Value::Null),
        ("", "echo 1 | tee $3score.txt > $3score_multiplier.txt; exit 42", Value::Null),
        ("max_score: unbounded", "exit 42", Value::Null),
        ("score_aggregation: pass-fail", "echo 1 > $3score.txt; exit 42", Value::Null),
    ];
    let dir = package(&format!("{MODERN}type: scoring"), &[("secret/1", 1), ("secret/2", 2)]);
    for (settings, validator, score) in table {
        dir.file("p/data/secret/test_group.yaml", settings)
            .file("p/output_validator/v.sh", validator);
        let run = mine(&dir, DOUBLE).gets(if score.is_null() { "JE" } else { "AC" });
        assert_eq!(run.json()[0]["score"], score, "{validator}");
    }
    dir.file("p/problem.yaml", MODERN)
        .file("p/output_validator/v.sh", "touch $3score.txt; exit 42");
    mine(&dir, DOUBLE).gets("AC");
}

#[test]
fn submit_answer_problem_takes_files_and_leaves_the_samples_out() {
    let cases = [("sample/1", 9), ("secret/1", 1), ("secret/far", 2)];
    let dir = package(&format!("{MODERN}type: scoring submit-answer"), &cases);
    dir.file("p/submissions/accepted/files/1.ans", "2")
        .file("p/submissions/accepted/files/far.ans", "4")
        .file("p/submissions/accepted/program.sh", DOUBLE)
        .file("p/submissions/wrong_answer/half/far.out", "4");
    let expected = json!({"files": 100.0, "program.sh": 100.0, "half": 50.0});
    assert_eq!(by_file(&dir.judge("verify p --json").exits(0), "score"), expected);
}
