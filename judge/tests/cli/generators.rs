//! ICPC packages whose cases are listed in BAPCtools' `generators.yaml`.

use serde_json::json;

use crate::icpc::{DOUBLE, MODERN, package};
use crate::kit::Dir;

fn listed(yaml: &str, stored: &[(&str, u32)]) -> Dir {
    let dir = package(&format!("{MODERN}constants: {{most: 9}}\n"), stored);
    dir.file("p/generators/generators.yaml", yaml)
        .file("p/generators/echo.sh", "echo \"$@\"")
        .file("p/submissions/accepted/double.sh", DOUBLE);
    dir
}

#[test]
fn cases_get_the_names_and_the_seeds_that_bapctools_gives() {
    let dir = listed(
        "random_salt: salt
generators: {named: [echo.sh]}
data:
  secret:
    data:
      - small:
          data:
            - seeded: {generate: 'echo.sh {seed}', count: 2}
            - '': named {{most}}
            - counted: {generate: 'echo.sh {count}', count: 8..=13}
      - all:
          include: [seeded-key, sample]
  sample:
    data:
      1: {in: '4'}
      seeded-key: {copy: manual/x}
",
        &[],
    );
    dir.file("p/generators/manual/x.in", "5\n").file("p/generators/manual/x.ans", "10\n");
    dir.judge("gen --plan p --save made").exits(0).says("13 cases");
    for (file, text) in [
        ("secret/1-small/1-seeded-1.in", "31065051\n"),
        ("secret/1-small/2-seeded-2.in", "580753355\n"),
        ("secret/1-small/3.ans", "18\n"),
        ("secret/1-small/4-counted-08.in", "8\n"),
        ("secret/2-all/1.ans", "8\n"),
        ("secret/2-all/seeded-key.in", "5\n"),
    ] {
        assert_eq!(dir.read(&format!("made/{file}")), text, "{file}");
    }
    dir.judge("my.sh --tests p --json").gets("AC");
    assert!(!dir.path("p/data").exists());
}

#[test]
fn a_generator_may_write_files_and_is_tried_again_with_the_next_seed() {
    let yaml = "retries: 2\nrandom_salt: salt\ndata: {secret: {data: {a: 'echo.sh {seed}'}}}";
    let dir = listed(yaml, &[]);
    let script = "[ $(($1 % 2)) = 0 ] && echo $1 > testcase.in && echo own > testcase.ans";
    dir.file("p/generators/echo.sh", script).judge("gen --plan p --save made").exits(0);
    assert_eq!(dir.read("made/secret/a.in") + &dir.read("made/secret/a.ans"), "31065052\nown\n");
}

#[test]
fn the_settings_of_a_listed_group_hold() {
    let yaml =
        "data:\n  secret:\n    test_group.yaml: {output_validator_args: [float_tolerance, '0.5']}
    data: {a: {generate: 'echo.sh 10 # x', ans: '21'}}";
    let dir = listed(yaml, &[]);
    dir.file("my.sh", "read n a b; [ \"$a$b\" = '#x' ] && echo 20");
    dir.judge("my.sh --tests p --json").gets("AC");
}

#[test]
fn stored_cases_are_used_and_only_the_others_are_made() {
    let yaml = "data: {secret: {data: {a: echo.sh 1, b: echo.sh 2}}}";
    let dir = listed(yaml, &[("secret/a", 7)]);
    dir.judge("gen --plan p --save made").exits(0);
    assert_eq!(dir.read("made/secret/a.in") + &dir.read("made/secret/b.in"), "7\n2\n");

    let dir = listed(yaml, &[("secret/other", 7)]);
    let run = dir.judge("my.sh --tests p --json").gets("AC").says("other and fewer cases");
    assert_eq!(run.cases("name"), [json!("secret/other")]);
    dir.file("p/generators/generators.yaml", "data: {secret: {data: {a: gone.py}}}");
    dir.judge("my.sh --tests p --json").gets("AC").says("generators/gone.py is missing");
}

#[test]
fn a_faulty_entry_is_named() {
    for (entry, message) in [
        ("{generate: echo.sh, count: 101}", "for 1 to 100 cases"),
        ("{copy: ../../secret}", "is outside the package"),
        ("{copy: gone}", "generators/gone.in is missing"),
        ("{include: [b]}", "`include` names `b`"),
        ("{in: 1.50}", "put it in quotes"),
        ("\"echo.sh 'a\"", "is not a command"),
    ] {
        let dir = listed(&format!("data: {{secret: {{data: {{a: {entry}}}}}}}"), &[]);
        dir.file("secret.in", "1\n")
            .judge("verify p")
            .exits(2)
            .says("generators.yaml")
            .says(message);
    }
}

/// Its generator fails, so a command that passes has not run it.
fn with_broken_generator() -> Dir {
    let dir = listed("data: {secret: {data: {a: 'echo.sh 1'}}}", &[]);
    dir.file("p/generators/echo.sh", "exit 1");
    std::fs::remove_file(dir.path("p/.timelimit")).unwrap();
    dir
}

#[test]
fn building_a_solution_makes_no_case_and_derives_no_limit() {
    let dir = with_broken_generator();
    dir.judge("build p/submissions/accepted/double.sh").exits(0);
    dir.judge("exec p --isolation off").exits(0);
    dir.judge("exec p --isolation off --case secret/a").exits(3).says("the generator");
}

#[test]
fn listing_makes_the_cases_only_for_one_who_wants_their_files() {
    let dir = with_broken_generator();
    dir.judge("list p").exits(0).prints("time to be derived").prints("secret/a  generated");
    let list = dir.file("p/generators/echo.sh", "echo 7").judge("list p --json").exits(0).json();
    assert_eq!(dir.read(list[0]["cases"][0]["answer"].as_str().unwrap()), "14\n");
}

#[test]
fn making_the_tests_of_the_validators_leaves_the_older_cases_in_place() {
    let yaml = "data: {secret: {data: {a: 'echo.sh 1'}}, invalid_input: {data: {b: 'echo.sh x'}}}";
    let dir = listed(yaml, &[]);
    let list = dir.judge("list p --json").exits(0).json();
    let input = list[0]["cases"][0]["input"].as_str().unwrap();
    std::fs::File::open(input).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    dir.judge("verify p --audit").prints("no input is there twice");
}
