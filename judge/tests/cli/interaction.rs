//! Interactive problems. Whoever fails first decides the verdict, on every run.

use crate::kit::{Dir, LINUX, Run, c_main, needs};

/// Asks for the double of its input, under testlib's exit codes.
const DOUBLE: &str = r#"n=$(cat $1); echo $n; read reply || { echo "no reply" >&2; exit 1; }
    [ "$reply" = $((2 * n)) ] || { echo "$reply is not twice $n" >&2; exit 1; }"#;

/// Many cases, so that a race would show.
fn converse(solution: &str, interactor: &str, cases: u32, flags: &str) -> Run {
    let dir = Dir::new();
    dir.script("sol", solution).script("jury", interactor);
    if flags.contains("-t 0.") {
        dir.file("judge.toml", "checker_time_limit = 2");
    }
    (1..=cases).for_each(|case| _ = dir.file(&format!("{case}.in"), "21"));
    dir.judge(&format!("./sol --interactor ./jury --json --all {flags}"))
}

fn always(run: Run, verdict: &str) -> Run {
    assert!(run.cases("verdict").iter().all(|each| each == verdict), "{}", run.stdout);
    run.gets(verdict)
}

#[test]
fn both_protocols_accept_a_right_dialogue() {
    always(converse("read n; echo $((2 * n))", DOUBLE, 10, ""), "AC");
    let kattis =
        "echo 21; read reply; [ $reply = 42 ] && exit 42; echo wrong > $3judgemessage.txt; exit 43";
    always(converse("read n; echo 42", kattis, 3, "--protocol kattis"), "AC");
    always(converse("read n; echo 41", kattis, 3, "--protocol kattis"), "WA").prints("wrong");
}

#[test]
fn a_rejection_stands_whatever_the_solution_does_next() {
    for ending in ["read more || exit 1", "kill -SEGV $$", "sleep 50"] {
        let run = converse(&format!("read n; echo 7; {ending}"), DOUBLE, 20, "");
        always(run, "WA").prints("7 is not twice 21").prints(r"< 21\n> 7");
    }
}

#[test]
fn a_crash_stands_even_if_the_interactor_would_complain() {
    always(converse("read n; exit 5", DOUBLE, 6, ""), "RE").prints("exited with code 5");
    always(converse("read n; echo 42; exit 5", DOUBLE, 6, ""), "RE");
}

#[test]
fn leaving_early_without_a_crash_is_for_the_interactor_to_judge() {
    always(converse("read n", DOUBLE, 10, ""), "WA").prints("no reply");
}

#[test]
fn a_forgotten_flush_is_explained() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("sol.c", c_main(r#"int n; scanf("%d", &n); printf("%d\n", 2 * n); scanf("%d", &n);"#));
    // Linux tells what each side waits for, so there the limit need not run out.
    let limit = if LINUX { "1000" } else { "0.2" };
    let run = dir
        .script("jury", DOUBLE)
        .file("1.in", "21")
        .judge(&format!("sol.c --interactor ./jury -t {limit}"));
    run.exits(1).prints("TLE").prints("did you flush?").prints("dialogue: < 21");
}

#[test]
fn a_solution_that_never_reads_its_replies_does_not_block_the_interactor() {
    converse("seq 200000", "cat; exit 0", 1, "").gets("AC");
}

#[test]
fn an_interactor_may_take_longer_than_the_solution_may_idle() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("jury.c", c_main(r#"while (clock() < CLOCKS_PER_SEC * 8 / 10); puts("go");"#));
    dir.script("sol", "read word")
        .file("1.in", "")
        .judge("./sol --interactor jury.c -t 0.1 --json")
        .gets("AC");
}

#[test]
fn an_interactors_naps_count_against_its_own_limit() {
    let napping = "while read query; do [ $query = done ] && exit 0; sleep 0.1; echo 1; done";
    let asking = "for i in 1 2 3 4 5 6 7 8 9 10; do echo ask; read reply; done; echo done";
    converse(asking, napping, 1, "-t 0.2").gets("AC");
    for interactor in [
        napping,
        "while read query; do i=0; while [ $((i += 1)) -lt 9000 ]; do :; done; echo 1; done",
    ] {
        converse("while echo ask && read reply; do :; done", interactor, 1, "-t 0.5")
            .gets("TLE")
            .prints("still going on");
    }
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    converse("read n || exit 1", "kill -SEGV $$", 1, "").gets("JE").prints("the interactor failed");
    converse("true", "sleep 50", 1, "-t 0.1").gets("JE").prints("hung");
}

#[test]
fn under_testlib_a_checker_judges_what_the_interactor_wrote_down() {
    let dir = Dir::new();
    dir.script("sol", "echo 3")
        .script("jury", "read reply; echo $reply > $2")
        .script("check", "cmp $2 $3");
    dir.case("1", "", "3").case("2", "", "4");
    assert_eq!(
        dir.judge("./sol --interactor ./jury --checker ./check --json").cases("verdict"),
        ["AC", "WA"]
    );
}

/// Asks for the double of the number in `data`, and tells a wrong one by `{complain}`.
const TOOL: &str = r#"import subprocess, sys
{arguments}
solution = subprocess.Popen(" ".join(command), shell=True, stdin=-1, stdout=-1, text=True)
number = int(data.read())
print(number, file=solution.stdin, flush=True)
if solution.stdout.readline() != f"{2 * number}\n":
    {complain}
"#;

#[test]
fn a_testing_tool_that_starts_the_solution_works_as_it_is() {
    needs!("python3");
    for (arguments, complain, message) in [
        (
            "assert sys.argv[1] == '-f'; data, command = open(sys.argv[2]), sys.argv[3:]",
            "print('Error: not twice')",
            "Error: not twice",
        ),
        ("data, command = open(sys.argv[1]), sys.argv[2:]", "sys.exit('no')", "no"),
        (
            "data, [command] = sys.stdin, [sys.argv[1:]]; assert len(command) == 1",
            "assert False",
            "`assert False` failed",
        ),
    ] {
        let dir = Dir::new();
        dir.file(
            "testing_tool.py",
            TOOL.replace("{arguments}", arguments).replace("{complain}", complain),
        );
        dir.script("sol", "read n; case $n in 1) echo 2;; 2) echo 5;; *) exit 9;; esac");
        (1..=3).for_each(|case| _ = dir.file(&format!("{case}.in"), case.to_string()));
        let run = dir.judge("./sol --interactor testing_tool.py --json");
        assert_eq!(run.cases("verdict"), ["AC", "WA", "RE"], "{run}");
        assert_eq!(run.cases("message")[1], message);
    }
}

#[test]
fn an_interactors_partial_result_outranks_a_checker_but_not_a_crash() {
    let jury = "read reply; echo 'partially correct (30)' >&2; exit 30";
    converse("echo 1", jury, 3, "--checker /usr/bin/true").gets("PC");
    always(converse("echo 1; read end; exit 5", jury, 3, ""), "RE");
}
