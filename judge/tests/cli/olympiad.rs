//! Graders and subtasks in the user's own folders.

use serde_json::{Value, json};

use crate::kit::{Dir, Run, needs};

pub const HEADER: &str = "int twice(int n);\n";
pub const GRADER: &str = r#"#include <stdio.h>
#include "twice.h"
int main(void) { int n; scanf("%d", &n); printf("%d\n", twice(n)); }
"#;
pub const FUNCTION: &str = "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n";

/// The whole score, and then that of each subtask.
pub fn scores(run: &Run) -> Value {
    let groups = run.json()[0]["groups"].as_array().cloned().unwrap_or_default();
    groups.iter().map(|group| group["score"].as_f64().unwrap()).collect()
}

#[test]
fn function_is_built_with_the_grader_beside_it_as_in_an_attachment() {
    let dir = Dir::new();
    let own_test = "#ifdef MINE\nint main(void) { return 1; }\n#endif\n";
    dir.case("examples/01", "4\n", "8\n")
        .file("c/twice.h", HEADER)
        .file("c/twice.c", format!("#include \"../mine.h\"\n{FUNCTION}{own_test}"))
        .file("mine.h", "");
    dir.judge("c/twice.c").exits(1).prints("it has no `main`").prints("beside it as grader.c");
    dir.file("c/grader.c", GRADER).judge("c/twice.c --json").gets("AC");
    dir.file("c/grader.c", GRADER.replace("twice(n)", "twice(n + 1)"));
    dir.judge("c/twice.c --json").gets("WA");

    std::fs::remove_file(dir.path("c/grader.c")).unwrap();
    dir.file("c/Grader.c", GRADER).judge("c/twice.c --json").gets("AC");

    dir.file("c/whole.c", "int puts(const char *);\nint main(void) { puts(\"8\"); }");
    dir.judge("c/whole.c --json").gets("AC");
}

#[test]
fn second_attempt_takes_the_place_of_the_module_that_a_stub_imports() {
    needs!("python3");
    let dir = Dir::new();
    dir.case("tests/1", "4\n", "8\n")
        .file("stub.py", "import sys, twice\nprint(twice.twice(int(sys.stdin.read())))")
        .file("twice.py", "def twice(n): return 2 * n")
        .file("other try.py", "def twice(n): return 3 * n")
        .file("whole.py", "print(2 * int(input()))");
    for (solution, verdict) in [("twice.py", "AC"), ("other try.py", "WA"), ("whole.py", "AC")] {
        dir.judge(&format!("'{solution}' --json")).gets(verdict);
    }
    std::fs::remove_file(dir.path("stub.py")).unwrap();
    dir.judge("twice.py").exits(1).prints("nothing calls its functions; if the task comes with");
}

#[test]
fn grader_of_a_problem_serves_its_wrong_solutions_and_stress_and_is_no_solution() {
    let dir = Dir::new();
    dir.case("p/tests/1", "400\n", "800\n")
        .file("p/problem.toml", "")
        .file("p/input.spec", "n in 1..1000")
        .file("p/twice.h", HEADER)
        .file("p/grader.c", GRADER)
        .file("p/main.c", FUNCTION)
        .file("p/wrong/wa_byte.c", FUNCTION.replace("2 * n", "(unsigned char)(2 * n)"));
    let results = dir.judge("verify p --json").exits(0).json();
    assert_eq!(Vec::from_iter(results.iter().map(|it| &it["verdict"])), ["AC", "WA"]);
    dir.file("p/try.c", FUNCTION.replace("2 * n", "2 * n % 1000"));
    dir.judge("stress p/try.c").exits(1).prints("500");
}

#[test]
fn subtasks_are_scored_by_their_cases_and_requirements() {
    let dir = Dir::new();
    for (name, n) in [("small/1", 1), ("small/2", 2), ("large/1", 3), ("large/2", 4), ("x-1", 5)] {
        dir.case(&format!("tests/{name}"), format!("{n}\n"), format!("{n}\n"));
    }
    dir.case("examples/1", "0\n", "0\n").file(
        "problem.toml",
        r#"subtasks = [
            { name = "small", points = 20 },
            { name = "large", points = 50, requires = ["small"] },
            { name = "mixed", points = 30, cases = ["large", "x-*"], scoring = "sum" },
        ]"#,
    );
    let wrong_on = |n: i32, flags: &str| {
        dir.script("sol", &format!("read n; test $n = {n} || echo $n"));
        dir.judge(&format!("./sol {flags}"))
    };
    for flags in ["--json", "--json --all"] {
        assert_eq!(scores(&wrong_on(9, flags).gets("AC")), json!([100.0, 20.0, 50.0, 30.0]));
        assert_eq!(scores(&wrong_on(0, flags).gets("WA")), json!([100.0, 20.0, 50.0, 30.0]));
        assert_eq!(scores(&wrong_on(1, flags).gets("WA")), json!([30.0, 0.0, 0.0, 30.0]));
        assert_eq!(scores(&wrong_on(3, flags).gets("WA")), json!([40.0, 20.0, 0.0, 20.0]));
    }
    // Only the case that no subtask needs any more is skipped.
    assert_eq!(wrong_on(1, "--json").cases("verdict"), ["AC", "WA", "SKIP", "AC", "AC", "AC"]);
    wrong_on(3, "").prints("small  20 of 20").prints("large  0 of 50").prints("score 40 of 100");
    assert_eq!(wrong_on(3, "--json --case mixed").cases("name").len(), 3);

    dir.script("checker", "echo points 0.5 >&2; exit 7");
    let run = wrong_on(9, "--json --checker ./checker").gets("PC");
    assert_eq!(scores(&run), json!([25.0, 10.0, 0.0, 15.0]));
}

#[test]
fn mistakes_in_subtasks_are_named() {
    let dir = Dir::new();
    dir.case("tests/a/1", "", "").script("sol", "true");
    let with = |list: &str| dir.file("problem.toml", format!("subtasks = [{list}]")).judge("./sol");
    for (list, error) in [
        ("{name='a', points=1}, {name='a', points=1}", "two subtasks are called `a`"),
        ("{name='a', points=1, requires=['a']}", "requires `a`, which is no earlier subtask"),
        ("{name='a', points=nan}", "the points of `a` are not from 0"),
        ("{name='a', point=1}", "the nearest known key is `points`"),
        ("{name='a', points=1, cases=['[']}", "`[` is no pattern"),
    ] {
        with(list).exits(2).says("problem.toml:1:").says(error);
    }
    with("{name='b', points=1}").exits(0).says("there is no score, as `b` has no cases");
}

#[test]
fn points_with_decimals_add_up_as_they_are_written() {
    let dir = Dir::new();
    dir.script("sol", "cat").case("tests/a/1", "1", "1").case("tests/b/1", "2", "2");
    dir.file("judge.toml", "subtasks = [{name = 'a', points = 33.3}, {name = 'b', points = 66.6}]");
    dir.judge("./sol").exits(0).prints("score 99.9 of 99.9 ");
}
