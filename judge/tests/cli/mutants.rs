//! `judge verify --mutants`.

use serde_json::Value;

use crate::kit::{Dir, needs};

/// Its cases lack the one number at which the answer changes.
const PASS: &str = r#"#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    puts(n >= 5 ? "pass" : "fail");
}
"#;

fn workspace() -> Dir {
    let dir = Dir::new();
    dir.file("problems/p/main.c", PASS);
    dir.case("testdata/p/1", "4\n", "fail\n").case("testdata/p/2", "6\n", "pass\n");
    dir
}

fn survivors(dir: &Dir, arguments: &str, code: i32) -> Vec<Value> {
    let events = dir.judge(&format!("verify {arguments} --mutants --events")).exits(code).json();
    events.into_iter().filter(|it| it["event"] == "survivor").collect()
}

#[test]
fn a_missing_boundary_is_found_and_saving_it_closes_the_hole() {
    needs!("gcc");
    let dir = workspace();
    dir.file("problems/p/input.spec", "n in 4..6\n");
    let run = dir.judge("verify p --mutants --save").exits(1);
    let run = run.prints("main.c:5: this edit passes every case, and is wrong");
    run.prints("+    puts(n > 5 ?").prints("input: 5\n").prints("p: 1 missing case");
    assert_eq!(dir.read("testdata/p/mutant-1.in"), "5\n");
    assert_eq!(dir.read("testdata/p/mutant-1.out"), "pass\n");
    assert_eq!(dir.read("problems/p/main.c"), PASS);
    assert!(survivors(&dir, "p", 0).is_empty());
}

#[test]
fn nothing_is_tried_where_nothing_can_say_what_is_valid() {
    needs!("gcc");
    workspace().judge("verify p --mutants").exits(0).prints("only a validator or an input.spec");
}

#[test]
fn an_input_on_which_accepted_solutions_disagree_proves_nothing() {
    needs!("gcc");
    let dir = workspace();
    dir.file("problems/p/input.spec", "n in 4..6\n");
    dir.file("problems/p/brute.c", PASS.replace(">=", ">"));
    let run = dir.judge("verify p --mutants").exits(0).never_says("this edit");
    run.says("disagree on an input").says("brute.c gets WA on:\n5");
}

#[test]
fn a_package_gets_only_inputs_that_its_validator_accepts() {
    needs!("gcc");
    let dir = Dir::new();
    let validator = |test: &str| {
        let main = format!("int n; return scanf(\"%d\", &n) == 1 && {test} ? 42 : 43;");
        dir.file("p/input_validators/v.c", format!("#include <stdio.h>\nint main() {{ {main} }}"));
    };
    dir.file("p/problem.yaml", "name: P\n").file("p/submissions/accepted/a.c", PASS);
    for (name, input, answer) in [("sample/1", "4\n", "fail\n"), ("secret/1", "6\n", "pass\n")] {
        dir.file(&format!("p/data/{name}.in"), input).file(&format!("p/data/{name}.ans"), answer);
    }
    validator("(n == 4 || n == 6)");
    assert!(survivors(&dir, "p -t 2", 0).is_empty());
    validator("n >= 4 && n <= 6");
    let found = survivors(&dir, "p -t 2 --save", 1);
    assert_eq!((found.len(), &found[0]["found"]["input"]), (1, &"5\n".into()));
    assert_eq!(dir.read("p/data/secret/mutant-1.ans"), "pass\n");
}
