//! ICPC packages. Most programs here are shell scripts, which need no build.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::kit::{Dir, Run, c_main, needs, needs_isolation};

pub const DOUBLE: &str = "read n; echo $((2 * n))";
pub const MODERN: &str = "problem_format_version: 2025-09\n";

/// The package `p`, whose cases each ask for twice a number.
pub fn package(yaml: &str, cases: &[(&str, u32)]) -> Dir {
    let dir = Dir::new();
    dir.file("p/problem.yaml", yaml).file("p/.timelimit", "5\n").file("my.sh", DOUBLE);
    for (name, number) in cases {
        dir.file(&format!("p/data/{name}.in"), format!("{number}\n"));
        dir.file(&format!("p/data/{name}.ans"), format!("{}\n", 2 * number));
    }
    dir
}

pub fn three_cases(yaml: &str) -> Dir {
    package(yaml, &[("sample/1", 1), ("secret/2", 2), ("secret/3", 3)])
}

/// A solution that does `then` on the input `number`, and is right otherwise.
pub fn except(number: u32, then: &str) -> String {
    format!("read n; if [ $n = {number} ]; then {then}; else echo $((2 * n)); fi")
}

pub fn zip(dir: &Dir, folder: &str, top: &str, name: &str) {
    let mut archive = ZipWriter::new(File::create(dir.path(name)).unwrap());
    for entry in WalkDir::new(dir.path(folder)).into_iter().map(Result::unwrap) {
        if entry.path().is_file() {
            let inner = entry.path().strip_prefix(dir.path(folder)).unwrap().display();
            archive.start_file(format!("{top}{inner}"), SimpleFileOptions::default()).unwrap();
            archive.write_all(&fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    archive.finish().unwrap();
}

/// One field of each solution, by the name of its file.
pub fn by_file(run: &Run, field: &str) -> Value {
    let entry = |line: &Value| {
        let name = line["solution"].as_str().unwrap().rsplit('/').next().unwrap();
        (name.to_owned(), line[field].clone())
    };
    Value::Object(run.json().iter().map(entry).collect())
}

pub fn mine(dir: &Dir, source: &str) -> Run {
    dir.file("my.sh", source).judge("my.sh --tests p --json")
}

#[test]
fn own_solution_is_judged_under_the_limits_of_a_folder_or_an_archive() {
    let dir = three_cases("limits:\n  memory: 300\n");
    dir.user_settings("time_limit = 9\nchecker = 'exact'\ndiagnose = false");
    dir.file("my.sh", "read n; echo \" $((2 * n))\"");
    zip(&dir, "p", "", "bare.zip");
    zip(&dir, "p", "top/", "wrapped.kpp");
    for place in ["p", "bare.zip", "wrapped.kpp"] {
        let run = dir.judge(&format!("my.sh --tests {place} --json")).gets("AC");
        assert_eq!(run.cases("name"), ["sample/1", "secret/2", "secret/3"]);
        assert_eq!(run.json()[0]["time_limit_ms"], 5000.0);
        assert_eq!(run.json()[0]["memory_limit_kib"], 300 * 1024);
    }
    let run = dir.judge("my.sh --tests p --json -t 3 --checker exact").gets("PE");
    assert_eq!(run.json()[0]["time_limit_ms"], 3000.0);
}

#[test]
fn cases_run_in_lexicographic_order_and_strays_are_reported() {
    let names = ["secret/10", "secret/2", "secret/a", "secret/a-b", "secret/B", "secret/bad name"];
    let dir = package("", &names.map(|name| (name, 1)));
    dir.file("p/data/secret/lone.ans", "1").file("p/data/secret/.hidden.in", "1");
    let run = mine(&dir, DOUBLE).gets("AC").says("bad name").says("data/secret/lone.ans");
    assert_eq!(run.cases("name"), ["secret/10", "secret/2", "secret/B", "secret/a", "secret/a-b"]);
}

#[test]
fn default_validator_follows_its_flags() {
    let table = [
        ("", "Yes 1", "yES\n\n 1 ", "AC"),
        ("", "1", "1.0", "WA"),
        ("", "1", "1 1", "WA"),
        ("", "1", "\u{feff}1", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "PE"),
        ("float_absolute_tolerance 2", "100", "1.02e2", "AC"),
        ("float_absolute_tolerance 0.1", "100", "101", "WA"),
        ("float_relative_tolerance 0.1", "100", "109", "AC"),
        ("float_relative_tolerance 0.1", "0", "0.01", "WA"),
        ("float_tolerance 0.1", "0 100 x", "0.01 109 X", "AC"),
        ("float_tolerance 0.1", "1", "nan", "WA"),
        ("float_tolerance 0.5 float_tolerance 0.01", "1", "1.1", "WA"),
    ];
    for (flags, answer, output, verdict) in table {
        let dir = package(&format!("validator_flags: {flags}"), &[("secret/1", 1)]);
        dir.file("p/data/secret/1.in", output).file("p/data/secret/1.ans", answer);
        mine(&dir, "cat").gets(verdict);
    }
}

#[test]
fn groups_and_cases_have_their_own_flags_arguments_and_files() {
    let dir = three_cases(MODERN);
    dir.file(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [float_absolute_tolerance, 1]\nargs: [1]",
    )
    .file("p/data/secret/3.yaml", "args: [0]\noutput_validator_args: []")
    .file("p/data/secret/3.files/sub/extra", "0");
    let source = "read n; [ $n = 3 ] || [ \"$(ls)\" = my.sh ] || exit 1\n\
        [ $n != 3 ] || read zero < sub/extra || [ $zero = 0 ] || exit 1; echo $((2 * n + ${1:-0}))";
    mine(&dir, source).gets("AC");
    assert_eq!(mine(&dir, "read n; echo $((2 * n + 1))").cases("verdict"), ["WA", "AC", "WA"]);
}

#[test]
fn every_custom_validator_must_accept_and_gets_its_flags() {
    let dir = three_cases("validation: custom\nvalidator_flags: a b");
    dir.file("p/data/secret/testdata.yaml", "output_validator_flags: c")
        .file("p/output_validators/first.sh", "echo \"flags ${*:4}\" > $3judgemessage.txt; exit 42")
        .file("p/output_validators/helper.h", "")
        .file(
            "p/output_validators/second/v.sh",
            "cmp -s - $2 && exit 42; echo no > $3judgemessage.txt; exit 43",
        );
    let run = mine(&dir, &except(3, "echo 0")).gets("WA");
    assert_eq!(run.cases("message"), ["flags a b", "flags a b c", "no"]);
    dir.file("p/output_validators/first.sh", "exit 0");
    mine(&dir, DOUBLE).gets("JE").prints("42 accepts");
}

#[test]
fn validator_is_found_wherever_the_drafts_put_it() {
    for place in
        ["output_validator/v.sh", "output_validator/inner/v.sh", "output_validators/v/v.sh"]
    {
        let dir = three_cases("problem_format_version: 2023-07-draft");
        dir.file(&format!("p/{place}"), "exit 43");
        mine(&dir, DOUBLE).gets("WA");
    }
}

#[test]
fn build_and_run_scripts_make_a_validator() {
    let dir = three_cases(MODERN);
    dir.file(
        "p/output_validator/build",
        "printf '#!/bin/sh\\nexec sh ./logic \"$@\"' > run; chmod +x run",
    )
    .file("p/output_validator/logic", "cmp -s - $2 && exit 42; exit 43");
    assert_eq!(mine(&dir, &except(2, "echo 0")).cases("verdict"), ["AC", "WA", "AC"]);
    dir.file("p/output_validator/build", "true");
    mine(&dir, DOUBLE).gets("JE").prints("no file called run");
}

#[test]
fn programs_of_a_package_and_their_builds_are_isolated() {
    needs!("gcc");
    needs_isolation!();
    let dir = three_cases(MODERN);
    let (secret, litter) = (dir.path("secret.h"), dir.path("litter"));
    let pry = format!("touch {}; cat {} && exit 1", litter.display(), secret.display());
    dir.file("secret.h", "int leaked;")
        .file("p/output_validator/build", format!("{pry}; true"))
        .file("p/output_validator/run", format!("{pry}; exit 42"))
        .file("p/problem.toml", "checker = 'nonsense'")
        .file("p/submissions/accepted/honest.sh", DOUBLE)
        .file("p/submissions/accepted/home.c", format!("#include {secret:?}\nint main() {{}}"))
        .file("p/submissions/loose.c", format!("#include {secret:?}\nint main() {{}}"))
        .file(
            "p/submissions/accepted/peek.c",
            "int main() { return\n#include \"../../data/sample/1.ans\"\n-2; }",
        );
    let verdicts = by_file(&dir.judge("verify p --json"), "verdict");
    assert_eq!(verdicts, json!({"honest.sh": "AC", "home.c": "CE", "peek.c": "CE"}));
    for named in ["accepted/home.c", "loose.c"] {
        dir.judge(&format!("p/submissions/{named} --json")).gets("CE");
    }
    assert!(!litter.exists());
}

#[test]
fn links_may_reach_the_contest_and_nothing_else() {
    needs!("gcc");
    let dir = three_cases("");
    dir.file("../common/twice.h", "#define TWICE(n) (2 * n)")
        .file("../private", "1\n")
        .file(".token", "1\n");
    let source = c_main(
        "#include \"twice.h\"\n// main\nint n; scanf(\"%d\", &n); printf(\"%d\", TWICE(n));",
    );
    dir.file("p/submissions/accepted/a.c", source);
    symlink("../../../../common/twice.h", dir.path("p/submissions/accepted/twice.h")).unwrap();
    dir.file("shared.in", "5\n").file("p/data/secret/5.ans", "10\n");
    symlink(dir.path("shared.in"), dir.path("p/data/secret/5.in")).unwrap();
    dir.judge("verify p").exits(0).prints("4 cases").prints("1 of 1");
    for target in ["../private", ".token"] {
        symlink(dir.path(target), dir.path("p/data/secret/4.in")).unwrap();
        dir.judge("verify p").exits(2).says("4.in leads out of the contest");
        fs::remove_file(dir.path("p/data/secret/4.in")).unwrap();
    }
    symlink("..", dir.path("p/data/secret/loop")).unwrap();
    dir.judge("verify p").exits(2).says("symlink loop");
}

#[test]
fn interactive_problem_talks_to_its_validator() {
    for yaml in [
        "validation: custom interactive".to_owned(),
        format!("{MODERN}type: [pass-fail, interactive]"),
    ] {
        let dir = three_cases(&yaml);
        dir.file(
            "p/output_validator/v.sh",
            "cat $1; read got; [ \"$got\" = $(cat $2) ] && exit 42; exit 43",
        );
        assert_eq!(mine(&dir, &except(2, "echo 0")).cases("verdict"), ["AC", "WA", "AC"]);
    }
}

#[test]
fn solution_that_floods_a_slow_interactor_times_out() {
    needs!("gcc");
    let yaml = "validation: custom interactive\nlimits: {validation_time: 4}";
    let dir = package(yaml, &[("secret/1", 1)]);
    let slow = "char query[99]; while (fgets(query, 99, stdin)) { usleep(1000); puts(\"no\"); fflush(stdout); } return 43;";
    dir.file("p/output_validators/v.c", c_main(slow))
        .file("my.c", c_main("for (;;) puts(\"ask\");"));
    dir.judge("my.c --tests p -t 0.3 --json").gets("TLE");
}

#[test]
fn passes_chain_their_inputs_and_keep_the_feedback_folder() {
    for (kinds, opening) in [("multi-pass", ""), ("[multi-pass, interactive]", "cat $1;")] {
        let dir = package(
            &format!("{MODERN}type: {kinds}\nlimits: {{validation_passes: 3}}"),
            &[("secret/1", 1)],
        );
        let validator = |passes| {
            format!(
                "[ -e $3nextpass.in ] && exit 1; {opening} read got; [ $got = $((2 * $(cat $1))) ] || exit 43\n\
                 echo $got >> $3judgemessage.txt; [ $(wc -l < $3judgemessage.txt) -lt {passes} ] && echo $got > $3nextpass.in; exit 42"
            )
        };
        dir.file("p/output_validator/v.sh", validator(3));
        assert_eq!(mine(&dir, DOUBLE).gets("AC").cases("message"), ["2\n4\n8"]);
        mine(&dir, &except(2, "exit 1")).gets("RE").prints("pass 2: ");
        dir.file("p/output_validator/v.sh", validator(4));
        mine(&dir, DOUBLE).gets("JE").prints("the limit is 3");
        dir.file("p/output_validator/v.sh", "touch $3nextpass.in; exit 43");
        mine(&dir, DOUBLE).gets("JE").prints("nextpass.in");
    }
}

#[test]
fn drivers_are_built_in_and_constants_are_filled_in() {
    needs!("gcc", "python3");
    let dir = three_cases(&format!("{MODERN}constants:\n  two: 2\n  k: {{value: 1, word: twice}}"));
    let driver = c_main(
        "int {{k.word}}(int);\n// main\nint n; scanf(\"%d\", &n); printf(\"%d\", twice(n));",
    );
    dir.file("p/include/c/grader.c", driver)
        .file("p/include/python3/grader.py", "import lib\nprint(lib.twice(int(input())))")
        .file("p/include/default/a.sh", "echo {{two}}")
        .file(
            "p/submissions/accepted/a.c",
            "int twice(int n) { int a[1][1] = {{0}}; return {{two}} * n * {{k}} + **a; }",
        )
        .file("p/submissions/accepted/lib.py", "def twice(n): return {{two.value}} * n")
        .file("p/submissions/accepted/z.sh", "read n; echo $((n * $(sh $(dirname $0)/a.sh)))")
        .file("mine.c", "int twice(int n) { return n + n; }");
    dir.judge("verify p").exits(0).prints("3 of 3");
    dir.judge("mine.c --tests p --json").gets("AC");
}

#[test]
fn solution_finds_its_own_and_the_included_files_in_its_working_folder() {
    let dir = three_cases(MODERN);
    dir.file("p/include/default/factor.txt", "2")
        .file("p/submissions/accepted/two/main.sh", "sh ./rest.sh")
        .file("p/submissions/accepted/two/rest.sh", "read n; echo $((n * $(cat factor.txt)))");
    dir.judge("verify p --json").gets("AC");
}

#[test]
fn source_that_the_package_would_refuse_does_not_compile() {
    let dir = three_cases(&format!("{MODERN}languages: [cpp]"));
    mine(&dir, DOUBLE).gets("CE").prints("does not take Bash");
    dir.file("p/problem.yaml", "limits: {code: 1}");
    mine(&dir, &format!("{DOUBLE} # {}", "x".repeat(1024))).gets("CE").prints("at most 1024");
}

#[test]
fn shared_input_runs_once_and_is_checked_under_each_setting() {
    let dir = package("", &[("secret/a/1", 1), ("secret/c/1", 1), ("secret/c/2", 2)]);
    fs::create_dir(dir.path("p/data/secret/b")).unwrap();
    for file in ["1.in", "1.ans"] {
        symlink(format!("../a/{file}"), dir.path(&format!("p/data/secret/b/{file}"))).unwrap();
    }
    let log = dir.path("log");
    dir.file("p/data/secret/b/testdata.yaml", "output_validator_flags: float_tolerance 0.1")
        .file("my.sh", format!("read n; echo $n >> {}; echo $((2 * n)).0", log.display()));
    let run = dir.judge("my.sh -d p --json --isolation off -j 1");
    assert_eq!(run.cases("verdict"), ["WA", "AC", "WA", "WA"]);
    assert_eq!(dir.read("log"), "1\n2\n");
}

#[test]
fn time_limit_is_derived_once_and_verify_reuses_the_runs() {
    let dir = three_cases(&format!("{MODERN}limits: {{time_resolution: 7}}"));
    fs::remove_file(dir.path("p/.timelimit")).unwrap();
    mine(&dir, DOUBLE).gets("AC").says("states no time limit");
    let counted = format!("echo >> {}; {DOUBLE}", dir.path("log").display());
    dir.file("p/submissions/accepted/a.sh", &counted);
    dir.judge("verify p --isolation off").exits(0).prints("7 s, 2048 MB; time limit from 2 × ");
    assert_eq!(dir.judge("my.sh -d p --json --isolation off").json()[0]["time_limit_ms"], 7000.0);
    assert_eq!(dir.read("log").len(), 3);
    dir.file("p/submissions/accepted/a.sh", format!("{counted} # edited"));
    dir.judge("my.sh -d p --isolation off --case sample").exits(0);
    assert_eq!(dir.read("log").len(), 6);
}

#[test]
fn derived_limit_is_the_least_step_above_the_multiplied_time() {
    needs!("gcc");
    let dir = package("limits: {time_multiplier: 30}", &[("secret/1", 1)]);
    fs::remove_file(dir.path("p/.timelimit")).unwrap();
    dir.file(
        "p/submissions/accepted/a.c",
        c_main("while (clock() < CLOCKS_PER_SEC / 10); puts(\"2\");"),
    );
    let run = dir.judge("verify p --json").gets("AC");
    let seconds = (run.cases("cpu_ms")[0].as_f64().unwrap() * 30.0 / 1e3).ceil();
    assert_eq!(run.json()[0]["time_limit_ms"], seconds * 1e3);
}

#[test]
fn domjudge_zip_without_yaml_states_its_limit_in_an_ini() {
    let dir = three_cases("");
    for file in ["p/problem.yaml", "p/.timelimit"] {
        fs::remove_file(dir.path(file)).unwrap();
    }
    dir.file("p/domjudge-problem.ini", "name='x'\r\ntimelimit='2.5'\r\n");
    zip(&dir, "p", "", "p.zip");
    assert_eq!(dir.judge("my.sh -d p.zip --json").gets("AC").json()[0]["time_limit_ms"], 2500.0);
}

#[test]
fn broken_settings_name_the_file_and_the_key() {
    let table = [
        ("problem.yaml", "limits: {memory: lots}", "`memory` should be a number"),
        ("problem.yaml", "limits: {time_limit: 0}", "`time_limit` should be a number from"),
        ("problem.yaml", "limits: [1]", "`limits` should hold"),
        ("problem.yaml", "a: [", "p/problem.yaml: "),
        ("problem.yaml", "problem_format_version: 2031-01", "should be one of legacy"),
        ("problem.yaml", "type: submit-answer interactive", "cannot be interactive"),
        ("problem.yaml", "validation: custom", "needs an output validator"),
        ("problem.yaml", "validator_flags: float_tolerance", "needs a number"),
        ("problem.yaml", "validator_flags: fuzzy", "no flag `fuzzy`"),
        (".timelimit", "soon", "p/.timelimit: "),
        ("data/testdata.yaml", "range: 5 1", "or two numbers with the lesser first"),
        ("data/testdata.yaml", "grading: custom", "asks for a custom grader"),
        ("submissions/submissions.yaml", "'**': {permitted: [AC]}", "does not allow"),
        ("submissions/submissions.yaml", "accepted: {permited: [AC]}", "did you mean `permitted`?"),
        ("submissions/submissions.yaml", "accepted: {required: [OK]}", "`required` should be"),
    ];
    for (file, text, message) in table {
        let dir = three_cases("");
        dir.file("p/submissions/accepted/a.sh", DOUBLE).file(&format!("p/{file}"), text);
        dir.judge("verify p").exits(2).says(message);
    }
    let dir = three_cases("\u{feff}name: {en: x}\r\nlimits:\r\nvalidaton: custom\r\n");
    mine(&dir, DOUBLE).gets("AC").says("did you mean `validation`?");
}
