//! `judge stress`. Shell scripts stand in for programs wherever the language does not matter.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::icpc::{DOUBLE, three_cases};
use crate::kit::{Dir, Run, eventually, needs};

const ARRAY: &str = "n in 1..1000\na[n] in 1..1e9\n";
const TESTS: &str = "t in 1..100\nrepeat t:\n    n in 1..100\n    a[n] in 1..1e9\n";
/// Prints the largest value of an array.
const MAX: &str = "read n; read a; m=0; for x in $a; do [ $x -gt $m ] && m=$x; done; echo $m";
/// The same, but blind to the third value.
const BUGGY: &str = "read n; read a; m=0; i=0; for x in $a; do i=$((i+1)); [ $i -ne 3 ] && [ $x -gt $m ] && m=$x; done; echo $m";
/// Never fewer than six values, so that only editing can make an input minimal.
const GEN: &str = "n=$(($2+5)); echo $n; x=$1; while [ $n -gt 0 ]; do x=$(((x*75+74)%65537)); a=\"$a $((x+1))\"; n=$((n-1)); done; echo $a";
const VALID: &str = "read n rest && [ -z \"$rest\" ] && read a || return 1; set -- $a; [ $# = \"$n\" ] && [ $n -ge 1 ] || return 1; for x; do [ $x -ge 1 ] || return 1; done";
/// No test depends on how quick the machine is.
const PATIENT: &str = "--runs 400 --shrink-budget 600";

fn programs() -> Dir {
    let dir = Dir::new();
    dir.script("right", MAX).script("wrong", BUGGY).script("maker", GEN);
    dir.script("valid", &format!("one() {{ {VALID}; }}; one && ! read more"));
    dir
}

fn each_test(body: &str) -> String {
    format!(
        "one() {{ {body}; }}; read t; while [ $t -gt 0 ]; do one || exit 1; t=$((t-1)); done; ! read more"
    )
}

fn found(run: &Run) -> Value {
    run.json()[0]["stress"]["found"].clone()
}

#[test]
fn a_spec_finds_a_wrong_answer_and_shrinks_it_to_the_least() {
    let dir = programs();
    dir.file("input.spec", ARRAY)
        .judge(&format!("stress wrong --brute right {PATIENT}"))
        .exits(1)
        .prints("input: 3\n             1 1 2\n      answer: 2\n      output: 1\n")
        .prints("valid by input.spec");
}

#[test]
fn the_result_does_not_depend_on_the_number_of_jobs() {
    let dir = programs();
    let find = |flags: &str| {
        let run = dir
            .judge(&format!("stress wrong --brute right --gen maker --json {PATIENT} {flags}"))
            .gets("WA");
        (found(&run), run.json()[0]["stress"]["runs"].clone())
    };
    assert_eq!(find("--seed 7 -j 1"), find("--seed 7 -j 5"));
    assert_ne!(find("--seed 7"), find("--seed 700"));
}

#[test]
fn with_only_a_generator_the_input_is_one_that_it_made() {
    let dir = programs();
    dir.script("late", &format!("{MAX}; [ $n -le 8 ] || echo more"));
    dir.script("sized", "echo $(($2+5)); seq -s ' ' $1 $(($1+$2+4))");
    let run =
        dir.judge(&format!("stress late --brute right --gen sized --json {PATIENT}")).gets("WA");
    let input = found(&run)["input"].as_str().unwrap().to_owned();
    let values: Vec<u32> = input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    assert!(values[0] == 9 && values[9] == values[1] + 8, "{input}");
    dir.judge(&format!("stress late --brute right --gen sized {PATIENT}"))
        .prints("as generated, and not validated");
}

#[test]
fn with_a_validator_tokens_go_and_their_count_is_mended() {
    let run = programs()
        .judge(&format!(
            "stress wrong --brute right --gen maker --validator valid --json {PATIENT}"
        ))
        .gets("WA");
    assert_eq!(found(&run)["input"], "3\n1 1 2\n");
}

#[test]
fn save_writes_the_smallest_input_as_a_case_and_overwrites_nothing() {
    let dir = programs();
    dir.file("input.spec", ARRAY).case("tests/stress-1", "1\n5\n", "5\n");
    dir.judge(&format!("stress wrong --brute right --save tests {PATIENT}"))
        .exits(1)
        .prints("tests/stress-2.in");
    assert_eq!(
        ["1.in", "2.in", "2.out"].map(|name| dir.read(&format!("tests/stress-{name}"))),
        ["1\n5\n", "3\n1 1 2\n", "2\n"]
    );
    assert_eq!(fs::read_dir(dir.path("tests")).unwrap().count(), 4);
    assert_eq!(dir.judge("wrong --json").cases("verdict"), ["AC", "WA"]);
    dir.judge("stress wrong --save right/below").exits(2).says("cannot write right/below/");
}

#[test]
fn a_right_solution_passes_until_the_runs_or_the_time_are_spent() {
    let dir = programs();
    dir.judge("stress right --brute right --gen maker --runs 30")
        .exits(0)
        .prints("no failure in 30 runs")
        .prints("/s), 30 distinct")
        .never_says("warning");
    dir.judge("stress right --brute right --gen maker --budget 50ms --json").gets("AC");
    dir.judge("stress wrong --gen maker --runs 5").exits(0).prints("outputs were not checked");
}

#[test]
fn with_no_reference_crashes_and_time_outs_are_found_and_keep_their_kind() {
    let dir = programs();
    dir.file("input.spec", "n in 1..1000");
    dir.script("two-bugs", "read n; [ $n -ge 400 ] && exit 7; [ $n -ge 5 ] && exit 8; echo");
    dir.case("tests/big", "999\n", "\n");
    let run = dir.judge("stress two-bugs --case big --shrink-budget 600 --json").gets("RE");
    assert_eq!(found(&run)["input"], "400\n");
    assert_eq!(
        found(&dir.judge(&format!("stress two-bugs --json {PATIENT}")).gets("RE"))["input"],
        "5\n"
    );
    dir.script("spins", "read n; while [ $n = 2 ]; do :; done");
    assert_eq!(
        found(&dir.judge(&format!("stress spins -t 200ms --json {PATIENT}")).gets("TLE"))["input"],
        "2\n"
    );
}

#[test]
fn a_generator_that_ignores_its_seed_is_reported() {
    let dir = programs();
    for body in ["echo 1; echo 5", "echo 1; echo $2"] {
        dir.script("same", body)
            .judge("stress right --brute right --gen same --runs 30")
            .exits(0)
            .says("the generator same repeats itself")
            .says("ignore its first argument");
    }
}

#[test]
fn a_broken_helper_is_named_with_the_seed_and_the_solution_is_not_blamed() {
    let dir = programs();
    dir.script("crashes", "echo oops >&2; exit 9")
        .script("mute", "")
        .script("spins", "while :; do :; done");
    dir.script("third", &format!("[ $1 = 3 ] && exit 9; {GEN}")).script("zero", "echo 1; echo 0");
    dir.file("array.spec", ARRAY).file("bad.rs", "fn main() {");
    for (flags, message) in [
        ("--gen third", "the generator third failed at seed 3, size 1: exited with code 9"),
        ("--gen mute", "the generator mute failed at seed 1, size 1: it printed nothing"),
        (
            "--gen maker --brute crashes",
            "the reference crashes failed at seed 1, size 1: exited with code 9\noops",
        ),
        (
            "--gen maker --brute spins -t 200ms",
            "the reference spins ran out of time or memory even at seed 1",
        ),
        ("--gen maker --brute bad.rs", "the reference bad.rs does not compile"),
        (
            "--gen zero --validator valid",
            "the validator valid rejects what the generator zero made at seed 1",
        ),
        ("--gen zero --validator array.spec", "line 2: a[1] is 0, outside"),
        (
            "--gen array.spec --validator crashes",
            "the validator crashes rejects what the generator array.spec",
        ),
        (
            "--gen maker --brute right --checker ./crashes",
            "the checker or interactor broke at seed 1",
        ),
    ] {
        dir.judge(&format!("stress right --runs 9 {flags}")).exits(3).says(message);
    }
    dir.judge("stress bad.rs --gen maker --json").gets("CE");
    dir.judge("stress right").exits(2).says("has no small case to infer its inputs from");
    dir.judge("stress right --gen nowhere").exits(2).says("there is no file nowhere");
}

#[test]
fn a_reference_that_is_too_slow_is_dropped_for_large_inputs_and_the_report_says_so() {
    let dir = programs();
    dir.script("slow", &format!("{MAX}; while [ $n -gt 12 ]; do :; done"));
    let run = dir
        .judge("stress right --brute slow --gen maker --runs 60 -t 300ms --json")
        .gets("AC")
        .says("the reference slow ran out of time or memory at seed");
    assert!((1..60).contains(&run.json()[0]["stress"]["checked"].as_u64().unwrap()));
}

#[test]
fn the_problems_checker_and_interactor_decide() {
    let dir = programs();
    dir.file("input.spec", "n in 1..99")
        .script("exact", "read n; echo $n.0")
        .script("near", "read n; echo $n.0001");
    dir.judge("stress near --brute exact --checker float:1e-3 --runs 10 --json").gets("AC");
    dir.judge("stress near --brute exact --runs 10 --json").gets("WA");
    dir.script("asks", "read n < $1; echo $n; read reply; [ $reply = $n ]")
        .script("echoes", "read n; echo $((n%7))");
    let run = dir.judge(&format!("stress echoes --interactor ./asks --json {PATIENT}")).gets("WA");
    assert_eq!(found(&run)["input"], "7\n");
}

const FOUR_TESTS: [&str; 2] = ["4\n2\n5 6\n4\n9 8 7 6\n5\n10 20 90 30 40\n1\n3\n", "6\n9\n90\n3\n"];

fn multi_test() -> Dir {
    let dir = Dir::new();
    dir.script("right", &each_test(MAX))
        .script("wrong", &each_test(BUGGY))
        .script("valid", &each_test(VALID));
    dir.file("tests.spec", TESTS).case("tests/47", FOUR_TESTS[0], FOUR_TESTS[1]);
    dir
}

#[test]
fn a_stored_case_is_shrunk_to_its_one_failing_test() {
    let dir = multi_test();
    for validator in ["tests.spec", "valid"] {
        let shrunk = |flags: &str| {
            let command = format!(
                "stress wrong --case 47 --validator {validator} --shrink-budget 600 --json {flags}"
            );
            found(&dir.judge(&command).gets("WA"))
        };
        assert_eq!(shrunk("--brute right")["input"], "1\n3\n1 1 2\n");
        let without_reference = shrunk("");
        assert_eq!(
            [&without_reference["input"], &without_reference["answer"]],
            ["1\n5\n10 20 90 30 40\n", "90\n"]
        );
    }
}

#[test]
fn a_stored_answer_that_numbers_its_tests_is_not_cut_up() {
    let dir = multi_test();
    dir.script("numbered", &each_test(&format!("k=$((k+1)); printf '#%s ' $k; {BUGGY}")));
    dir.case("tests/47", FOUR_TESTS[0], "#1 6\n#2 9\n#3 90\n#4 3\n");
    let run = dir.judge("stress numbered --case 47 --validator tests.spec --json").gets("WA");
    assert_eq!(found(&run)["input"], FOUR_TESTS[0]);
}

#[test]
fn a_stored_case_is_not_shrunk_without_grounds() {
    let dir = multi_test();
    dir.judge("stress wrong --case 47 --brute right").exits(1).prints("by the inferred spec");
    dir.case("tests/other", "café", "")
        .judge("stress wrong --case 47 --brute right")
        .exits(1)
        .prints("shrinking needs an input.spec or a validator");
    dir.judge("stress right --case 47").exits(0).prints("nothing to shrink");
    dir.judge("stress right --case 47 --brute wrong")
        .exits(3)
        .says("the reference wrong itself gets WA on 47");
    dir.case("tests/short", "2\n1\n1\n", "1\n")
        .judge("stress wrong --case short --validator tests.spec")
        .exits(2)
        .says("short is not a valid input");
    dir.judge("stress wrong --case '*'").exits(2).says("matches 3 cases");
}

#[test]
fn max_reports_the_most_time_and_memory_and_finds_the_hostile_shape() {
    let dir = programs();
    dir.file("input.spec", "n in 1..50\na[n] in 1..1e9\n");
    dir.judge("stress right --max --save tests")
        .exits(0)
        .prints("slowest")
        .prints("most memory")
        .prints("% of the limit")
        .prints("40 runs");
    assert!(dir.read("tests/stress-1.in").starts_with("50\n"));
    dir.script("hates-order", "read n; read x y rest; while [ $n = 50 ] && [ $x = 1000000000 ] && [ $y = 979591836 ]; do :; done");
    dir.judge("stress hates-order --max -t 200ms").exits(1).prints("TLE").prints("a descending");
}

#[test]
fn max_finds_too_much_memory() {
    let dir = Dir::new();
    dir.file("input.spec", "n in 1..100");
    dir.file("main.rs", "fn main() { let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); std::hint::black_box(vec![1u8; n << 20]); }");
    dir.judge("stress main.rs --max -m 64 --json").gets("MLE");
}

#[test]
fn programs_beside_a_file_are_found_in_any_language() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("gen.py", "import sys\nprint(int(sys.argv[1]) % 9)")
        .file("brute.py", "print(int(input()) // 2)");
    dir.file("sol.rs", "fn main() { println!(\"0\") }");
    dir.judge("stress sol.rs --runs 9 --shrink-budget 0")
        .exits(1)
        .prints("from gen.py against brute.py");
}

#[test]
fn an_overflow_on_the_shrunk_input_is_explained() {
    let dir = Dir::new();
    dir.user_settings("")
        .file("input.spec", "n in 1..1e9")
        .script("exact", "read n; echo $((n*n))");
    dir.file("sol.rs", "fn main() {\n let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n println!(\"{}\", n * n);\n}");
    dir.judge(&format!("stress sol.rs --brute exact {PATIENT}"))
        .exits(1)
        .prints("input: 46341")
        .prints("sol.rs:3")
        .prints("overflow");
}

#[test]
fn generated_inputs_are_checked_by_the_packages_rules() {
    let dir = three_cases("validator_flags: float_tolerance 0.1");
    dir.file("p/submissions/accepted/a.sh", DOUBLE).file("n.spec", "n in 1..9");
    for (fraction, verdict) in [("01", "AC"), ("9", "WA")] {
        dir.file("my.sh", format!("read n; echo $((2 * n)).{fraction}"));
        dir.judge("stress my.sh -d p --gen n.spec --runs 9 --json").gets(verdict);
    }
}

#[test]
fn a_checker_stands_in_for_a_reference() {
    let dir = Dir::new();
    dir.file("input.spec", "n in 1..1000").script("below", "[ $(cat $2) -lt $(cat $1) ]");
    let stress = format!("stress ./sol --checker ./below --save tests --json {PATIENT}");
    dir.script("sol", "read n; echo $((n < 7 ? 0 : n))");
    assert_eq!(found(&dir.judge(&stress).gets("WA"))["input"], "7\n");
    dir.judge("./sol --checker ./below --json").gets("WA");
    dir.script("sol", "echo 0").judge("stress ./sol --checker ./below --runs 5 --json").gets("AC");
}

#[test]
fn a_saved_case_avoids_every_name_that_would_be_read_as_its_own() {
    let dir = programs();
    dir.file("input.spec", ARRAY).file("t/stress-1.in.txt", "1\n5").file("t/STRESS-1.OUT.txt", "5");
    let run = dir.judge(&format!("stress wrong --brute right --save t {PATIENT}"));
    run.exits(1).prints("t/stress-2.in");
    assert_eq!(dir.judge("./right -d t --json").cases("verdict"), ["AC", "AC"]);
}

#[test]
fn an_interrupted_save_leaves_whole_cases_only() {
    let dir = Dir::new();
    dir.script("maker", "echo $1; head -c 3000000 /dev/zero | tr '\\0' x; echo");
    let mut command = dir.command("gen --gen ./maker --seed 100 --count 900 --save t");
    let mut judge = command.stdout(Stdio::null()).spawn().unwrap();
    let files = || fs::read_dir(dir.path("t")).into_iter().flatten().flatten();
    eventually("a second file", || files().count() > 1);
    assert!(
        Command::new("kill").args(["-INT", &judge.id().to_string()]).status().unwrap().success()
    );
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    assert!(files().all(|file| file.metadata().unwrap().len() == 3_000_005));
}
