//! `judge new` and `judge add`.

use std::fs::File;

use crate::kit::{Dir, Run, have, needs};

fn add(dir: &Dir, arguments: &str, input: impl AsRef<[u8]>) -> Run {
    dir.file("../piped", input);
    let piped = File::open(dir.path("../piped")).unwrap();
    Run::of(dir.command(&format!("add {arguments}")).stdin(piped))
}

/// The problem `sum`, with a solution that subtracts and a brute force that adds.
fn sum() -> Dir {
    let dir = Dir::new();
    dir.file("problems/sum/main.py", "a, b = map(int, input().split())\nprint(a - b)\n");
    dir.file("problems/sum/brute.py", "print(sum(map(int, input().split())))\n");
    dir
}

#[test]
fn new_makes_the_workspace_and_a_rust_problem() {
    let dir = Dir::new();
    assert_eq!(dir.judge("new two-sum").exits(0).stdout, "problems/two-sum/main.rs\n");
    assert_eq!(dir.judge("list -q").stdout, "two-sum\n");
    assert!(dir.path("testdata/two-sum").is_dir());
    dir.case("testdata/two_sum/1", "", "").judge("list two-sum").prints("1 case");
}

#[test]
fn every_template_compiles_and_runs() {
    let tools = "rustc g++ gcc python3 javac kotlinc go node mcs ghc ruby ldmd2 fpc ocamlopt";
    let extensions = "rs cpp c py java kt go js cs hs rb d pas ml";
    for (_, extension) in tools.split(' ').zip(extensions.split(' ')).filter(|(tool, _)| have(tool))
    {
        let dir = Dir::new();
        dir.judge(&format!("new a.{extension}")).exits(0).prints(&format!("ain.{extension}"));
        dir.case("testdata/a/1", "1\n", "").judge("a --json").gets("AC");
    }
}

#[test]
fn the_workspaces_template_wins_over_the_users_and_chooses_the_language() {
    let dir = Dir::new();
    dir.file("../config/judge/templates/main.cc", "// mine\n").judge("new a").exits(0);
    dir.file("templates/main.cpp", "// ours\n").judge("new b c.py").exits(0);
    assert_eq!(dir.read("problems/a/main.cc"), "// mine\n");
    assert_eq!(dir.read("problems/b/main.cpp"), "// ours\n");
    assert!(dir.path("problems/c/main.py").exists());
}

#[test]
fn a_language_that_the_extension_does_not_tell_is_written_down() {
    let dir = Dir::new();
    dir.judge("new a -l pypy").exits(0);
    assert_eq!(dir.read("problems/a/problem.toml"), "language = \"pypy\"\n");
    dir.judge("new b -l pyhton").exits(2).says("did you mean `python`");
}

#[test]
fn new_writes_nothing_if_any_name_is_taken_or_unsafe() {
    let dir = Dir::new();
    dir.file("problems/two_sum.py", "mine");
    dir.file("problems/b/problem.toml", "aliases = ['bee']");
    for name in
        ["Two-Sum", "bee", "problems", "../up", ".hidden", "''", "'a\nb'", "fresh.cpp", "-- -x"]
    {
        dir.judge(&format!("new fresh {name}")).exits(2);
    }
    assert_eq!(dir.judge("list -q").stdout, "b\ntwo_sum\n");
    assert_eq!(dir.read("problems/two_sum.py"), "mine");
}

#[test]
fn a_problem_gains_a_source_only_in_a_language_that_is_named_and_new() {
    let dir = Dir::new();
    dir.file("problems/a/main.cc", "mine").file("problems/a/problem.toml", "time_limit = 9");
    dir.judge("new a").exits(2);
    dir.judge("new a.cpp").exits(2);
    dir.judge("new A -l pypy").exits(0).prints("problems/a/main.py");
    assert_eq!(dir.read("problems/a/problem.toml"), "time_limit = 9");
}

#[test]
fn a_piped_case_is_stored_as_clean_text_under_a_free_name() {
    let dir = sum();
    dir.file("testdata/sum/Test-1.IN.txt", "0 0\n").file("answer.txt", "7");
    let added = add(&dir, "sum --answer answer.txt", "\u{feff}3 4\r\n").exits(0);
    assert_eq!(added.stdout, "testdata/sum/test-2.in\ntestdata/sum/test-2.out\n");
    assert_eq!(
        dir.read("testdata/sum/test-2.in") + &dir.read("testdata/sum/test-2.out"),
        "3 4\n7\n"
    );
}

#[test]
fn the_answer_comes_from_the_brute_force_or_the_solution() {
    needs!("python3");
    let dir = sum();
    add(&dir, "sum --answer brute --name slow", "5 2\n").exits(0);
    add(&dir, "sum --answer solution --name own", "9 2\n").exits(0);
    assert_eq!(dir.read("testdata/sum/slow.out") + &dir.read("testdata/sum/own.out"), "7\n7\n");
    assert_eq!(dir.judge("sum --json").cases("verdict"), ["AC", "WA"]);
}

#[test]
fn a_crash_gives_no_answer_and_the_input_is_kept() {
    needs!("python3");
    let dir = sum();
    add(&dir, "sum --answer brute", "x\n").exits(3).says("brute.py failed").says("ValueError");
    add(&dir, "sum --answer solution", "x\n").exits(1).says("main.py failed");
    assert_eq!(dir.read("testdata/sum/test-1.in"), "x\n");
    assert!(!dir.path("testdata/sum/test-1.out").exists());
}

#[test]
fn a_known_input_gains_an_answer_and_never_loses_one() {
    let dir = sum();
    add(&dir, "sum", "1 2\n").exits(0).says("no answer");
    dir.file("three", "3\n").file("four", "4\n");
    add(&dir, "sum --answer three", "1 2").exits(0).says("case test-1 already");
    add(&dir, "sum --answer four", "1 2").exits(2).says("another answer");
    add(&dir, "sum --name TEST-1", "5 5\n").exits(2).says("choose another name");
    assert_eq!(dir.read("testdata/sum/test-1.out"), "3\n");
    assert!(!dir.path("testdata/sum/test-2.in").exists());
}

#[test]
fn add_refuses_what_it_cannot_do_before_it_stores_anything() {
    let dir = sum();
    add(&dir, "sum", "").exits(2).says("empty");
    add(&dir, "sum --answer brut", "1\n").exits(2).says("brute, solution or a file");
    add(&dir, "sum --name ../x", "1\n").exits(2).says("cannot name a case");
    add(&dir, "sum --answer brute --interactor i.py", "1\n").exits(2).says("interactive");
    assert!(!dir.path("testdata").exists());
}

#[test]
fn an_input_that_the_validator_rejects_gets_a_warning() {
    needs!("python3");
    let dir = sum();
    dir.file("problems/sum/validator.py", "exit('a is too large')");
    add(&dir, "sum", "99 1\n").exits(0).says("not a valid input: a is too large");
}

#[test]
fn a_case_for_a_loose_source_is_put_where_it_will_be_found() {
    for (existing, expected) in
        [("a1", ["a-1", "a1"]), ("1", ["1", "test-1"]), ("tests/1", ["1", "test-1"])]
    {
        let dir = Dir::new();
        dir.script("a", "cat").case(existing, "1\n", "1\n");
        add(&dir, "./a --answer solution", "2\n").exits(0);
        assert_eq!(dir.judge("./a --json").gets("AC").cases("name"), expected);
    }
}

#[test]
fn a_case_that_will_not_be_found_gets_a_warning() {
    let dir = Dir::new();
    dir.script("a", "cat").case("a1", "1\n", "1\n");
    add(&dir, "./a --name b1", "2\n").exits(0).says("does not take that file");
    add(&dir, "./a --name a2", "3\n").exits(0).never_says("warning");
}

#[test]
fn a_source_that_is_still_the_template_gives_way_to_one_that_is_written() {
    needs!("python3", "gcc");
    let dir = Dir::new();
    dir.file("templates/main.c", "// {{title}}, {{date}}\nint x[][1] = {{1}};\n");
    dir.file("judge.toml", "language = 'c'").judge("new b").exits(0);
    dir.judge("new b.py").exits(0);
    dir.file("problems/b/main.py", "print(1)").case("testdata/b/1", "\n", "1\n");
    dir.judge("b --json").gets("AC");
    dir.judge("b -l c").exits(1).prints("main.c");
    dir.file("problems/b/main.c", dir.read("problems/b/main.c").replace("{{1}}", "{{2}}"));
    dir.judge("b").exits(1).prints("main.c");
}
