//! TPS tasks, as they are prepared and as they are exported for CMS.

use serde_json::{Value, json};

use crate::icpc::{DOUBLE, by_file, except};
use crate::kit::{Dir, Run, c_main};
use crate::olympiad::{FUNCTION, GRADER, HEADER, scores};

const CHECKER: &str = "cmp -s $2 $3 && echo 1 || echo 0";

/// The task `t`, whose cases ask for twice 1, 2, 3 and 40. `more` is added to its settings.
fn task(more: Value) -> Dir {
    let dir = Dir::new();
    let mut settings = json!({"name": "twice", "type": "Batch", "has_grader": false});
    let limits = json!({"time_limit": 1.0, "memory_limit": 64});
    for part in [limits, more] {
        settings.as_object_mut().unwrap().extend(part.as_object().unwrap().clone());
    }
    let subtasks = json!({"subtask_sensitive_validators": ["v.sh {subtask}"], "subtasks": {
        "samples": {"index": 0, "score": 0},
        "small": {"index": 1, "score": 30},
        "big": {"index": 2, "score": 70},
    }});
    let data = "@subtask samples\nmanual 1.in\n@testset tiny\ngen 2\n# odd\n@subtask small\n\
        @include tiny\ngen 3\n@subtask big\n@include small\ngen '40'\n";
    dir.file("t/problem.json", settings.to_string())
        .file("t/subtasks.json", subtasks.to_string())
        .file("t/solutions.json", r#"{"a.sh": {"verdict": "model_solution"}}"#)
        .file("t/solution/a.sh", DOUBLE)
        .file("t/checker/checker.sh", CHECKER)
        .file("t/validator/v.sh", "true")
        .file("t/gen/data", data)
        .file("t/gen/manual/1.in", "1\n")
        .file("t/gen/gen.sh", "echo $1");
    dir
}

fn mine(dir: &Dir, source: &str) -> Run {
    dir.file("my.sh", source).judge("my.sh -d t --json")
}

#[test]
fn solutions_are_held_to_their_verdict_on_each_subtask() {
    let dir = task(json!({}));
    let run = mine(&dir, &except(2, "echo 0")).gets("WA");
    assert_eq!(run.cases("name"), ["0-01", "tiny-01", "1-01", "2-01"]);
    assert_eq!(scores(&run), json!([0.0, 0.0, 0.0, 0.0]));

    let on_small = |verdict| json!({"verdict": verdict, "except": {"small": "correct"}});
    let stated = json!({
        "a.sh": {"verdict": "model_solution"},
        "b.sh": on_small("incorrect"),
        "c.sh": on_small("time_limit"),
        "d.sh": {"verdict": "failed"},
    });
    dir.file("t/solutions.json", stated.to_string());
    for name in ["b", "c", "d", "unlisted"] {
        dir.file(&format!("t/solution/{name}.sh"), except(40, "echo 0"));
    }
    let expected = json!({"a.sh": true, "b.sh": true, "c.sh": false, "d.sh": false});
    assert_eq!(by_file(&dir.judge("verify t --json"), "as_expected"), expected);
    dir.file("t/validator/v.sh", "read n; test $1$n != big3");
    dir.judge("verify t").exits(1).prints("1 input invalid").prints("not in solutions.json");
}

#[test]
fn header_goes_before_each_input_and_stored_tests_are_used_as_they_are() {
    let dir = task(json!({}));
    dir.file("t/gen/input.header", "7\n").file("t/solution/a.sh", "cat");
    mine(&dir, "read header; read n; echo 7; echo $n").gets("AC");
    std::fs::remove_file(dir.path("t/gen/data")).unwrap();
    dir.file("t/gen/data.py", "").judge("verify t").exits(2).says("python3 data.py > data");
    dir.file("t/tests/mapping", "small a\nbig a\nbig b\n");
    dir.case("t/tests/a", "1\n", "2\n").case("t/tests/b", "2\n", "5\n");
    assert_eq!(scores(&mine(&dir, DOUBLE)), json!([30.0, 0.0, 30.0, 0.0]));
}

#[test]
fn checker_compares_what_the_manager_prints() {
    let dir = task(json!({"type": "Communication", "has_checker": true}));
    dir.file("t/grader/manager.sh", "exec 4>$2 3<$1; cat >&4; exec 4>&-; cat <&3");
    mine(&dir, "expr 2 '*' $(cat)").gets("AC");
    assert_eq!(scores(&mine(&dir, &except(40, "echo 0")).gets("WA"))[0], 30.0);
    dir.file("t/input.spec", "n in 30..50");
    dir.judge("stress my.sh -d t --validator t/input.spec").exits(1).prints("40");
}

#[test]
fn two_steps_share_nothing_but_a_file() {
    let dir = task(json!({"type": "TwoSteps"}));
    let steps = |second: &str| format!("if [ $1 = 0 ]; then tee kept > $2; else {second}; fi");
    dir.file("t/solution/a.sh", steps("expr 2 '*' $(cat $2)"));
    dir.judge("t").exits(0).prints("score 100");
    mine(&dir, &steps("read n < kept || read n; echo $((2 * n))")).gets("WA");
    dir.judge("export t --format polygon -o poly").exits(2).says("in two steps, which no format");
}

#[test]
fn export_for_cms_opens_with_its_grader() {
    let dir = Dir::new();
    let settings = json!({
        "code": "twice", "task_type": "Batch", "time_limit": 1.5, "memory_limit": 1 << 26,
    });
    dir.file("t/problem.json", settings.to_string())
        .file("t/subtasks/00-small.json", r#"{"score": 10, "testcases": ["1"]}"#)
        .file("t/subtasks/01-big.json", r#"{"score": 90, "testcases": ["1", "2"]}"#)
        .case("t/tests/1", "1\n", "2\n")
        .case("t/tests/2", "200\n", "400\n")
        .file("t/graders/grader.c", GRADER)
        .file("t/graders/twice.h", HEADER)
        .file("t/solutions/model_solution/a.c", FUNCTION)
        .file("t/solutions/incorrect/b.c", FUNCTION.replace("2 * n", "2"));
    let run = dir.judge("verify t --json").exits(0);
    assert_eq!(by_file(&run, "score"), json!({"a.c": 100.0, "b.c": 10.0}));
    assert_eq!(run.json()[0]["memory_limit_kib"], 65536);
    dir.file("my.cpp", c_main("")).judge("my.cpp -d t").exits(1).prints("does not take C++");
}
