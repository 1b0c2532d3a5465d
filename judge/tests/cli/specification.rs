//! The fine print of the package formats.

use serde_json::json;

use crate::icpc::{DOUBLE, MODERN, by_file, mine, package, three_cases, zip};
use crate::kit::{Dir, c_main, needs};

fn one_case(yaml: &str) -> Dir {
    package(yaml, &[("secret/1", 1)])
}

#[test]
fn words_and_padded_numbers_in_yaml_stay_as_they_are_written() {
    let constants = "constants: {n: YES, y: off, zeros: 007, big: 1000000000000000000, N: 1_000}";
    let dir = one_case(&format!("{MODERN}{constants}"));
    dir.file(
        "p/data/secret/test_group.yaml",
        "args: [n, Y, on, 010]\noutput_validator_args: [case_sensitive]",
    )
    .file("p/data/secret/1.ans", "YES off 007 1000000000000000000 1_000 n Y on 010")
    .file("p/submissions/accepted/a.sh", "echo {{n}} {{y}} {{zeros}} {{big}} {{N}} $@");
    dir.judge("p --json").gets("AC");
}

#[test]
fn each_program_finds_the_files_that_the_format_promises_it() {
    let dir = one_case(&format!("{MODERN}constants: {{two: 2}}"));
    dir.file("p/include/default/factor.txt", "{{two}}")
        .file("p/input_validators/v/main.sh", "[ $(cat) -lt $(cat most.txt) ] && exit 42")
        .file("p/input_validators/v/most.txt", "{{two}}")
        .file("p/submissions/accepted/a/main.sh", "cat factor.txt")
        .file("p/submissions/accepted/a/feedback/nextpass.in", "forged")
        .file("p/submissions/accepted/a/case.ans", "forged")
        .file("p/submissions/accepted/a/verdict", "43")
        .file("p/output_validator/verdict", "42")
        .script("p/output_validator/run", "[ -f main.sh ] && [ $(cat factor.txt) = $(cat $2) ] && [ $(cat) = 2 ] && exit $(cat verdict)");
    dir.judge("verify p").exits(0).prints("1 input valid").prints("1 of 1");
}

#[test]
fn a_legacy_group_chooses_its_validator_and_gives_it_flags() {
    let dir =
        package("validation: custom", &[("secret/a/1", 1), ("secret/b/1", 1), ("secret/c/1", 2)]);
    dir.file("p/output_validators/picky.sh", "[ \"$4 $5\" = 'very strict' ] && exit 42; exit 43")
        .file("p/output_validators/plain/main.sh", "[ $# = 3 ] && exit 42; exit 43")
        .file(
            "p/data/secret/a/testdata.yaml",
            "output_validator_flags: {name: picky, flags: very strict}",
        )
        .file("p/data/secret/b/testdata.yaml", "output_validator_flags: plain");
    assert_eq!(mine(&dir, DOUBLE).cases("verdict"), ["AC", "AC", "WA"]);
    dir.file("p/data/secret/b/testdata.yaml", "output_validator_flags: {name: gone}");
    mine(&dir, DOUBLE).exits(2).says("names `gone`");
}

#[test]
fn a_folder_is_in_the_language_of_most_of_its_sources() {
    needs!("gcc");
    let dir = one_case("validation: custom");
    for helper in ["a.sh", "b.sh", "a.py"] {
        dir.file(&format!("p/output_validators/v/{helper}"), "exit(1)");
    }
    dir.file("p/output_validators/v/validate.c", c_main("return 42;"));
    mine(&dir, DOUBLE).gets("AC");
}

#[test]
fn use_for_time_limit_demands_verdicts_and_opts_out_only_its_own_rule() {
    let dir = one_case(MODERN);
    for name in ["accepted/a", "other/lower", "other/upper"] {
        dir.file(&format!("p/submissions/{name}.sh"), DOUBLE);
    }
    let rules = "other/lower.sh: {use_for_time_limit: lower}\nother/upper.sh: {secret: {use_for_time_limit: upper}}\n";
    dir.file("p/submissions/submissions.yaml", rules);
    let run = dir.judge("verify p --json").exits(1);
    assert_eq!(
        by_file(&run, "as_expected"),
        json!({"a.sh": true, "lower.sh": true, "upper.sh": false})
    );

    std::fs::remove_file(dir.path("p/.timelimit")).unwrap();
    for (pattern, derives) in [("accepted/a.sh", true), ("accepted", false)] {
        dir.file(
            "p/submissions/submissions.yaml",
            format!("{pattern}: {{use_for_time_limit: false}}"),
        );
        let run = dir.judge("verify p");
        assert_eq!(run.stdout.contains("time limit from"), derives, "{run}");
    }
}

#[test]
fn time_limits_that_disagree_or_leave_no_room_get_a_warning() {
    let dir = one_case(&format!("{MODERN}limits: {{time_limit: 5}}"));
    mine(&dir, DOUBLE).gets("AC").never_says("disagree");
    dir.file("p/domjudge-problem.ini", "timelimit = '1'");
    mine(&dir, DOUBLE).says("5 s in problem.yaml, 5 s in .timelimit, 1 s in domjudge-problem.ini");

    let limits = "limits: {time_limit: 5, time_multipliers: {ac_to_time_limit: 1000}}";
    let busy = format!("for ((i = 0; i < 30000; i++)); do :; done; {DOUBLE}");
    dir.file("p/problem.yaml", format!("{MODERN}{limits}"))
        .file("p/submissions/accepted/a.sh", busy);
    dir.judge("verify p").exits(0).says("wants 1000 times that to fit in the time limit of 5 s");
    dir.judge("verify p -t 5").exits(0).never_says("wants");
}

#[test]
fn a_pattern_past_the_limit_is_refused() {
    let dir = one_case(MODERN);
    let rule = format!("? 'accepted/{}'\n: {{permitted: [AC]}}", "{a,b}".repeat(20_000));
    dir.file("p/submissions/submissions.yaml", rule);
    dir.judge("verify p").exits(2).says("is longer than 10000 bytes");
}

#[test]
fn settings_files_are_read_in_any_spelling() {
    let dir = three_cases("");
    std::fs::remove_file(dir.path("p/problem.yaml")).unwrap();
    dir.file("p/Problem.yml", "limits: {memory: 300}")
        .file("p/data/secret/TestData.yaml.txt", "output_validator_flags: float_tolerance 1");
    zip(&dir, "p", "", "p.zip");
    for place in ["p", "p.zip"] {
        dir.judge(&format!("my.sh -d {place}"))
            .exits(0)
            .prints("300 MB, checker caseless+float:1e0");
    }
}

#[test]
fn links_that_were_checked_out_as_text_are_followed() {
    needs!("gcc");
    let dir = package("", &[("secret/a/1", 21)]);
    dir.file("shared/factor.h", "#define FACTOR 2\n")
        .file("p/submissions/accepted/a/factor.h", "../../../../shared/factor.h")
        .file(
            "p/submissions/accepted/a/main.c",
            c_main(
                "#include \"factor.h\"\nint n; scanf(\"%d\", &n); printf(\"%d\\n\", FACTOR * n);",
            ),
        )
        .file("p/submissions/accepted/twice.sh", DOUBLE)
        .file("p/submissions/accepted/again.sh", "twice.sh")
        .file("p/data/secret/b/1.in", "../a/1.in")
        .file("p/data/secret/b/1.ans", "../a/1.ans")
        .file("p/data/secret/b/2.in", "1.in")
        .file("p/data/secret/b/2.ans", "42");
    dir.judge("p").exits(0).prints("3 solutions: 3 AC");
    mine(&dir, "echo 0").gets("WA");

    for (link, text, complaint) in [
        ("c/1.in", "../gone/1.in", "is missing"),
        ("c/1.in", "../c/1.in", "leads in a circle"),
        ("d", "../secret/a", "stands for a folder"),
        ("c/1.in", "../../../../.private/1.in", "leads out of the contest"),
    ] {
        let link = format!("p/data/secret/{link}");
        dir.file(".private/1.in", "1\n").file(&link, text);
        mine(&dir, DOUBLE).exits(2).says(complaint);
        std::fs::remove_file(dir.path(&link)).unwrap();
    }
    dir.file("p/data/secret/c/1.in", "../..").file("p/data/secret/c/1.ans", "../..");
    dir.file("my.sh", "cat").judge("my.sh -d p --case secret/c --json").gets("AC");
}
