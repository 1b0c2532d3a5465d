//! `judge gen --plan` on a `tests.plan`.

use std::fs;

use crate::kit::{Dir, needs};

/// That of the first run of `echo 1`: FNV-1a of the line, plus 1, modulo 2^31.
const SEED: i64 = 1_582_974_888;
const SPEC: &str = "n in 1..1000\na[n] in 1..1e9\n";
/// Prints its arguments as the array.
const ECHO: &str = "import sys\nprint(len(sys.argv) - 1)\nprint(*sys.argv[1:])\n";

fn problem(plan: &str) -> Dir {
    let dir = Dir::new();
    dir.file("problems/p/main.py", "input()\nprint(sum(map(int, input().split())))\n")
        .file("problems/p/input.spec", SPEC)
        .file("problems/p/echo.py", ECHO)
        .file("problems/p/tests.plan", plan);
    dir
}

fn numbers(dir: &Dir, case: &str) -> Vec<i64> {
    let text = dir.read(&format!("testdata/p/{case}.in"));
    text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect()
}

#[test]
fn a_plan_makes_inputs_and_answers_from_generators_the_spec_and_files() {
    needs!("python3");
    let dir = problem(
        "\u{feff}file 'by hand.txt'  # a comment\r\n[small] n <= 50, a <= 9\r\n2 x echo {i} 3\r\nspec largest, a descending\r\n\
         [large]\r\n2 x spec n >= 900, a <= 1000, a random\r\n",
    );
    dir.file("problems/p/by hand.txt", "1\r\n7\r\n");
    dir.judge("gen --plan p").exits(0).says("6 cases in testdata/p: 12 files written");
    assert_eq!(dir.read("testdata/p/01-by_hand.in"), "1\n7\n");
    assert_eq!(dir.read("testdata/p/small/02-echo.in"), "2\n2 3\n");
    assert_eq!(dir.read("testdata/p/small/02-echo.out"), "5\n");
    let falling = numbers(&dir, "small/03-spec");
    assert_eq!((falling.len(), falling[0], falling[49]), (50, 9, 1));
    assert!(falling.is_sorted_by(|a, b| a >= b));
    let random = numbers(&dir, "large/01-spec");
    assert!(random.len() >= 900 && random.iter().filter(|&&a| a < 500).count() > 300);
    assert_ne!(random, numbers(&dir, "large/02-spec"));
    // The generator is not taken for a solution.
    dir.judge("verify p").exits(0).prints("6 inputs valid").prints("1 of 1 solution");
}

#[test]
fn seeds_are_the_same_everywhere_and_do_not_depend_on_the_place_of_a_line() {
    needs!("python3");
    let dir = problem("2 x echo 1\n");
    dir.file("problems/p/input.spec", "n in 1..9\na[n] in 0..2^31\n");
    dir.judge("gen --plan p").exits(0);
    let made = ["01-echo", "02-echo"].map(|case| numbers(&dir, case));
    assert_eq!(made, [[1, SEED], [1, SEED + 1]]);
    dir.file("problems/p/tests.plan", "echo {seed}\n2 x echo 1\n").judge("gen --plan p").exits(0);
    assert_eq!(["02-echo", "03-echo"].map(|case| numbers(&dir, case)), made);
}

#[test]
fn only_what_has_changed_is_made_again() {
    needs!("python3");
    let dir = problem("chance\necho 1\necho 2\n");
    let chance = "import random\nprint(1)\nprint(random.randint(1, 10**9))\n";
    dir.file("problems/p/generators/chance.py", chance).judge("gen --plan p").exits(0);
    let first = numbers(&dir, "01-chance");
    dir.judge("gen --plan p").exits(0).says("nothing has changed");
    dir.file("problems/p/tests.plan", "chance\necho 3\n");
    dir.judge("gen --plan p").exits(0).says("2 files written, 2 removed");
    assert_eq!(numbers(&dir, "01-chance"), first);
    dir.file("problems/p/main.py", "print(0)").judge("gen --plan p").says("2 files written");
    assert_eq!(dir.read("testdata/p/02-echo.out"), "0\n");

    // Another machine has no cache, and notices that this generator cannot be repeated.
    let mut elsewhere = dir.command("gen --plan p");
    let run = crate::kit::Run::of(elsewhere.env("JUDGE_CACHE_DIR", dir.path("cache")));
    run.exits(0).says("01-chance.in is not what the same generator made").never_says("02-echo");
}

#[test]
fn a_generator_never_gives_the_answers_however_it_is_named() {
    needs!("python3");
    let dir = problem("./echo.py 3 4\n./echo 5 6\n");
    fs::rename(dir.path("problems/p/main.py"), dir.path("problems/p/sum.py")).unwrap();
    dir.judge("gen --plan p").exits(0);
    assert_eq!(dir.read("testdata/p/01-echo.out") + &dir.read("testdata/p/02-echo.out"), "7\n11\n");
}

#[test]
fn a_copied_file_may_change_whatever_it_is_called() {
    needs!("python3");
    let hash = "0123456789abcdef".repeat(2);
    let dir = problem(&format!("echo 1\nfile {hash}\n"));
    for input in ["1\n5\n", "1\n6\n"] {
        dir.file(&format!("problems/p/{hash}"), input);
        dir.judge("gen --plan p").exits(0).never_says("the same generator");
    }
    dir.file("all.zip", "").judge("gen --plan p --save all.zip").exits(2).says("is no folder");
}

#[test]
fn a_file_that_was_written_or_edited_by_hand_is_never_touched() {
    needs!("python3");
    let dir = problem("echo 1\necho 2\n");
    dir.case("testdata/p/mine", "1\n4\n", "4\n").file("testdata/p/02-echo.in", "1\n8\n");
    dir.judge("gen --plan p").exits(2).says("02-echo.in was written or edited by hand");
    assert!(!dir.path("testdata/p/01-echo.in").exists());
    fs::remove_file(dir.path("testdata/p/02-echo.in")).unwrap();
    dir.judge("gen --plan p").exits(0);

    dir.file("testdata/p/02-echo.in", "1\n8\n").file("testdata/p/01-echo.in", "1\r\n1\r\n");
    dir.file("problems/p/tests.plan", "echo 5\n");
    dir.judge("gen --plan p").exits(0).says("02-echo.in has left the plan, but stays");
    assert_eq!(numbers(&dir, "01-echo"), [5]);
    assert_eq!((numbers(&dir, "02-echo"), numbers(&dir, "mine")), (vec![8], vec![4]));

    let record = r#"{"version": 1, "files": {"../../problems/p/main.py": {"sha256": ""}}}"#;
    dir.file("testdata/p/.planned.json", record);
    dir.judge("gen --plan p").exits(2).says("names a file elsewhere");
}

#[test]
fn each_input_is_validated_for_its_group() {
    needs!("python3");
    let dir = problem("echo 1 2 3\n[small] n <= 2\necho 1 2 3\n");
    dir.judge("gen --plan p")
        .exits(2)
        .says("small/01-echo (problems/p/tests.plan:3)")
        .says("n <= 2");
    assert!(!dir.path("testdata").exists());

    let validator = "import sys\nassert sys.argv[1:] != ['--group', 'odd'] or int(input()) % 2\n";
    dir.file("problems/p/validator.py", validator);
    dir.file("problems/p/tests.plan", "[any]\necho 1 2\n[odd] n <= 3\necho 1\n");
    dir.judge("gen --plan p").exits(0);
    dir.case("testdata/p/odd/mine", "2\n1 1\n", "2\n").case(
        "testdata/p/odd/long",
        "5\n1 1 1 1 1\n",
        "5\n",
    );
    dir.judge("verify p").exits(1).prints("2 inputs invalid");
}

#[test]
fn a_faulty_line_is_named() {
    needs!("python3");
    for (plan, message) in [
        ("\nnone 1", "tests.plan:2: there is no generator `none`"),
        ("file gone.txt", "tests.plan:1: there is no file"),
        ("echo 'a", "a quote is not closed"),
        ("[a/b]", "cannot name a folder"),
        ("[a]\n[A]", "there is a group `A` already"),
        ("[a] largest", "is not a bound"),
        ("99999999999999999999999 x spec", "at most 10000 cases"),
        ("spec m <= 5", "a bound must name a field"),
        ("spec n <= k", "`k` is not defined"),
        ("spec n > 5000", "no input can meet this"),
        ("spec a curly", "has no shape `a curly`"),
        ("# nothing", "lists no test"),
    ] {
        problem(plan).judge("gen --plan p").exits(2).says(message);
    }
}
