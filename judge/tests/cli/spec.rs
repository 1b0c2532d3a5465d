//! `input.spec`, through `judge gen` and `judge verify`.

use std::fs;

use crate::kit::{Dir, repository};
use crate::manual::blocks;

const ARRAY: &str = "n in 1..100\na[n] in 1..1000\n";

fn manual() -> String {
    fs::read_to_string(repository().join("docs/reference/input-spec.md")).unwrap()
}

/// Generates inputs from `spec`, and has a spec read them again as a generator's output.
#[track_caller]
fn round_trip(spec: &str) {
    let dir = Dir::new();
    dir.file("problems/p/input.spec", spec).file("problems/p/problem.toml", "");
    dir.script("problems/p/has_answer", "read n; [ $n -gt 2 ]");
    dir.judge("gen p --size 20 --count 6 --save testdata/p").exits(0);
    dir.file("problems/p/brute.rs", "fn main() {}");
    dir.judge("verify p").prints("6 inputs valid");
}

#[test]
fn every_spec_in_the_manual_generates_what_it_accepts() {
    let manual = manual();
    let specs: Vec<_> = blocks(&manual).filter(|(info, _)| info.starts_with("spec")).collect();
    assert!(specs.len() >= 3);
    specs.iter().for_each(|(_, spec)| round_trip(spec));
}

#[test]
fn every_line_in_the_manuals_tables_is_a_spec() {
    let manual = manual();
    let lines: Vec<&str> =
        manual.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert!(lines.len() >= 20);
    let dir = Dir::new();
    for line in lines {
        let known = match line {
            _ if line.starts_with("n in") => "",
            _ if line.ends_with("set S") => "n in 2..9\n",
            _ => "n, m in 2..9\nmultiset S\nset E\nmembers[n] in 1..9 added to S\n",
        };
        dir.file("input.spec", format!("{known}{line}")).judge("gen input.spec").exits(0);
    }
}

#[test]
fn verify_names_the_case_the_line_and_the_constraint() {
    let dir = Dir::new();
    dir.file("problems/p/input.spec", ARRAY).file("problems/p/main.rs", "fn main() {}");
    let utf16: Vec<u8> = "\u{feff}1\r\n7".encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.case("testdata/p/windows", utf16, "").judge("verify p").exits(0).prints("1 input valid");
    dir.case("testdata/p/zero", "2\n5 0\n", "");
    dir.judge("verify p")
        .exits(1)
        .prints("zero")
        .prints("line 2: a[2] is 0, outside 1..1000 (problems/p/input.spec:2: a[n] in 1..1000)")
        .never_says("windows");
}

#[test]
fn a_broken_spec_is_a_usage_error_at_its_place() {
    let dir = Dir::new();
    dir.file("problems/p/input.spec", "n in 1..9\na[m] in 1..9\n")
        .file("problems/p/main.rs", "fn main() {}")
        .case("testdata/p/1", "1\n1\n", "");
    for command in ["gen p", "verify p", "stress p"] {
        dir.judge(command).exits(2).says("problems/p/input.spec:2:3: `m` is not defined");
    }
    dir.file("long.spec", "#".repeat(70_000)).judge("gen long.spec").exits(2).says("over 64 KiB");
    dir.judge("gen missing.spec").exits(2).says("there is no file missing.spec");
}

#[test]
fn gen_repeats_an_input_for_its_seed_and_reaches_the_limits_with_max() {
    let dir = Dir::new();
    dir.file("input.spec", ARRAY);
    let input = |flags: &str| dir.judge(&format!("gen input.spec {flags}")).exits(0).stdout;
    assert_eq!(input("--seed 5 --size 50"), input("--seed 5 --size 50"));
    assert_ne!(input("--seed 5 --size 50"), input("--seed 6 --size 50"));
    assert!(input("--max").starts_with("100\n"));
}

#[test]
fn gen_passes_the_seed_and_the_size_to_a_generator() {
    let dir = Dir::new();
    let run = dir.script("g", "echo $1 $2").judge("gen --gen g --seed 3 --size 4").exits(0);
    assert_eq!(run.stdout, "3 4\n");
}

#[test]
fn gen_saves_beside_what_is_there() {
    let dir = Dir::new();
    dir.file("input.spec", "7").file("tests/gen-1.in", "mine").file("tests/gen-2.out", "mine too");
    for _ in 0..2 {
        assert_eq!(dir.judge("gen input.spec --save tests").exits(0).stdout, "tests/gen-3.in\n");
    }
    assert_eq!([dir.read("tests/gen-1.in"), dir.read("tests/gen-3.in")], ["mine", "7\n"]);
}

#[test]
fn gen_says_how_many_inputs_were_repeats_even_if_all_start_alike() {
    let dir = Dir::new();
    dir.file("input.spec", "a[600] in 1..1\nx in 1..3");
    dir.judge("gen input.spec --size 9 --count 40 --save t").exits(0).says("37 inputs of 40");
    assert_eq!(fs::read_dir(dir.path("t")).unwrap().count(), 3);
}

#[test]
fn gen_refuses_an_input_past_256_mb() {
    let (dir, word) = (Dir::new(), "w".repeat(60_000));
    for spec in [format!("a[1e6] in \"{word}\""), format!("repeat 1e6: a in \"{word}\"")] {
        let run = dir.file("input.spec", spec).judge("gen input.spec").exits(2);
        assert_eq!(run.says("more than 256 MB").stdout, "");
    }
}

#[test]
fn only_what_the_named_program_accepts_is_generated_shrunk_to_and_valid() {
    let dir = Dir::new();
    dir.file("p/input.spec", "a, b in 1..1000\naccepted by \"multiple\"")
        .script("p/multiple", "read a b; [ $a -gt $b ] && [ $((a % b)) = 0 ]")
        .script("p/sol", "read a b; [ $b -lt 2 ]");
    for seed in 1..5 {
        let input = dir.judge(&format!("gen p/input.spec --size 3 --seed {seed}")).exits(0).stdout;
        let values = Vec::from_iter(input.split_whitespace().map(|it| it.parse::<u32>().unwrap()));
        assert!(values[0] > values[1] && values[0] % values[1] == 0, "{input}");
    }
    dir.judge("stress p/sol --runs 99 --shrink-budget 600")
        .exits(1)
        .prints("input: 4 2\n")
        .prints("valid by p/input.spec and p/multiple");
    dir.case("p/odd", "7 2\n", "").judge("stress p/sol --case odd").exits(2).says("not a valid");
    dir.script("p/multiple", "echo never >&2; exit 1");
    dir.judge("gen p/input.spec --size 3").exits(3).says("accepts none of 300").says("never");
    dir.file("p/input.spec", "n in 1..9\naccepted by \"gone.py\"");
    dir.judge("gen p/input.spec --size 3").exits(2).says("p/gone.py, which does not exist");
}
