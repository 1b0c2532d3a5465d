//! CMS tasks. Most programs here are shell scripts, which need no build.

use serde_json::json;

use crate::icpc::{DOUBLE, by_file, except, zip};
use crate::kit::{Dir, Run};
use crate::olympiad::{FUNCTION, GRADER, HEADER, scores};

const STREAMS: &str = "infile: ''\noutfile:\n";
const GEN: &str = "# n\r\n#ST: 0\r\n#COPY: gen/sample.txt\r\n\r\n# ST: 30\r\n#STNAME: small\r\n2\r\n\
    3 # odd\r\n#ST: 70\r\n#STNAME: big\r\n#STDEP: small\r\n40\r\n";

/// The task `t`, whose cases ask for twice 1, 2, 3 and 40.
fn task(settings: &str) -> Dir {
    let dir = Dir::new();
    dir.file("t/task.yaml", format!("name: twice\ntime_limit: 1\nmemory_limit: 64\n{settings}"))
        .file("t/gen/GEN", GEN)
        .file("t/gen/sample.txt", "1\n")
        .file("t/gen/generator.sh", "echo $1")
        .file("t/sol/solution.sh", DOUBLE);
    dir
}

fn mine(dir: &Dir, source: &str) -> Run {
    dir.file("my.sh", source).judge("my.sh -d t --json")
}

#[test]
fn cases_are_generated_and_compared_line_by_line() {
    let dir = task(STREAMS);
    let run = mine(&dir, "read n; echo \"  $((2 * n))\"; echo").gets("AC");
    assert_eq!(run.cases("name"), ["subtask0/000", "small/001", "small/002", "big/003"]);
    mine(&dir, "read n; echo; echo $((2 * n))").gets("PE");
    assert_eq!(scores(&mine(&dir, &except(40, "echo 0"))), json!([30.0, 0.0, 30.0, 0.0]));
    assert_eq!(scores(&mine(&dir, &except(3, "echo 0"))), json!([0.0, 0.0, 0.0, 0.0]));
    assert!(!dir.path("t/input").exists());
    zip(&dir, "t", "twice/", "t.zip");
    dir.judge("t.zip").exits(0).prints("score 100 of 100");
    std::fs::rename(dir.path("t/task.yaml"), dir.path("t/Task.yml")).unwrap();
    dir.judge("t").exits(0).prints("score 100 of 100");
}

#[test]
fn checks_in_comments_and_the_validator_are_verified() {
    let dir = task(STREAMS);
    let labelled = |checks: &str| format!("{checks}\n{}", except(40, "exit 1"));
    dir.file("t/sol/true.sh", labelled("# @check-accepted: s*\n# @check-runtime-error: big"))
        .file("t/sol/zero.sh", labelled("# @check-zero: big"))
        .file("t/sol/false.sh", labelled("# @check-wrong-answer: big"))
        .file("t/sol/silent.sh", labelled(""))
        .file("t/gen/validator.sh", "read n < $1; test $2 = 3 -o $n -lt 3");
    let run = dir.judge("verify t --json").exits(1).says("small/002").never_says("small/001: ");
    let expected = json!({
        "solution.sh": true, "true.sh": true, "zero.sh": true, "false.sh": false, "silent.sh": true
    });
    assert_eq!(by_file(&run, "as_expected"), expected);
    dir.file("t/sol/false.sh", "\n# @check-accepted: smal");
    dir.judge("verify t").exits(2).says("false.sh:2: `smal` is no subtask");
}

#[test]
fn newer_list_has_several_generators_and_validators() {
    let dir = task("");
    let list = ": GEN default gen/generator.sh N\n: GEN count gen/count.sh\n\
        : VAL default gen/v.sh $INPUT $ST_NUM $N\n: SUBTASK 40.5 one\n5\n: SUBTASK 59.5\n\
        : RUN count gen/sample.txt 'a b'\n";
    dir.file("t/task.yaml.orig", "time_limit: 1\nmemory_limit: 64")
        .file("t/gen/cases.gen", list)
        .file("t/gen/count.sh", "echo $(($(cat $1) + $#))")
        .file("t/gen/v.sh", "test $(cat $1)$2 = ${3}0 -o $(cat $1)$2 = 31");
    dir.judge("verify t").exits(0);
    assert_eq!(scores(&mine(&dir, &except(3, "echo 0"))), json!([40.5, 40.5, 0.0]));
}

#[test]
fn generator_gets_copies_of_the_files_that_it_names() {
    let dir = task(STREAMS);
    let generator = ". ./helper.sh; cat ${1:-$STATEMENT}; echo 0 > $STATEMENT; ! test -e att";
    dir.file("t/gen/GEN", "gen/a/n.txt\n./gen/b/n.txt\ntesto/it.tex\n")
        .file("t/gen/generator.sh", generator)
        .file("t/gen/library.sh", "cat testo/it.tex")
        .file("t/helper.sh", "STATEMENT=testo/it.tex")
        .file("t/gen/a/n.txt", "5\n")
        .file("t/gen/b/n.txt", "6\n")
        .file("t/att/unused.txt", "");
    let inputs = |statement: &str| {
        dir.file("t/testo/it.tex", statement).judge("gen --plan t --save made").exits(0);
        assert_eq!(dir.read("t/testo/it.tex"), statement);
        ["000", "001", "002"].map(|case| dir.read(&format!("made/{case}.in"))).concat()
    };
    assert_eq!(inputs("7\n"), "5\n6\n7\n");
    dir.file("t/gen/generator.sh", generator.replace("${1:-$STATEMENT}", "$STATEMENT"));
    assert_eq!(inputs("8\n"), "8\n8\n8\n");
    assert_eq!(inputs("9\n"), "9\n9\n9\n");

    dir.file("../outside.txt", "1\n").file("t/gen/generator.sh", "cat testo/link.txt");
    std::os::unix::fs::symlink(dir.path("../outside.txt"), dir.path("t/testo/link.txt")).unwrap();
    dir.judge("verify t").exits(3).says("testo/link.txt: No such file");
}

#[test]
fn check_on_a_subtask_covers_those_that_it_depends_on() {
    let dir = task(STREAMS);
    let labelled = |check: &str| format!("# @check-{check}: big\n{}", except(3, "echo 0"));
    dir.file("t/sol/true.sh", labelled("wrong-answer"))
        .file("t/sol/false.sh", labelled("accepted"));
    let run = dir.judge("verify t --json").exits(1).prints("only AC in big, but small/002 got WA");
    let expected = json!({"solution.sh": true, "true.sh": true, "false.sh": false});
    assert_eq!(by_file(&run, "as_expected"), expected);
}

#[test]
fn lone_subtask_is_a_sum_only_for_task_maker() {
    let dir = task(STREAMS);
    dir.file("t/gen/GEN", "#ST: 100\n1\n2\n");
    assert_eq!(scores(&mine(&dir, &except(2, "echo 0")))[0], 0.0);
    dir.file("t/task.yaml.orig", "time_limit: 1");
    assert_eq!(scores(&mine(&dir, &except(2, "echo 0")))[0], 50.0);
}

#[test]
fn stored_cases_are_scored_as_the_settings_say() {
    let dir = Dir::new();
    for n in 0..4 {
        dir.file(&format!("t/input/input{n}.txt"), format!("{n}\n"));
        dir.file(&format!("t/output/output{n}.txt"), format!("{}\n", 2 * n));
    }
    let solution = format!("({}) < input.txt > output.txt", except(2, "echo 9"));
    let min = "score_type: GroupMin\nscore_type_parameters:";
    for (settings, score) in [
        ("total_value: 8".to_owned(), 6.0),
        ("score_type: Sum\nscore_type_parameters: 5".into(), 15.0),
        (format!("{min} [[10, 2], [90, 2]]"), 10.0),
        (format!("{min} [[10, '00[12]'], [90, '000|003']]"), 90.0),
        (format!("{min} [{{max_score: 7, testcases: ['003']}}]"), 7.0),
    ] {
        dir.file("t/task.yaml", format!("nome_breve: old\ntimeout: 1\n{settings}"));
        assert_eq!(scores(&mine(&dir, &solution).gets("WA"))[0], score, "{settings}");
    }
}

#[test]
fn checker_prints_a_part_of_the_score() {
    let dir = task(STREAMS);
    let on_40 = |then: &str| {
        let checker = format!("[ $(cat $1 $2 $3 | tr -d '\\n') = 40807 ] || exec echo 1.0\n{then}");
        mine(dir.file("t/check/checker.sh", checker), &except(40, "echo 7"))
    };
    let run =
        on_40("echo 0.5; echo translate:partial >&2").gets("PC").prints("0.5 of 1: the output");
    assert_eq!(scores(&run), json!([65.0, 0.0, 30.0, 35.0]));
    on_40("echo 0; echo too small >&2").gets("WA").prints("too small");
    for broken in ["echo 2", "echo -1", "echo nan", "echo right", "true", "echo 1; exit 1"] {
        on_40(broken).gets("JE");
    }
}

#[test]
fn solution_is_built_with_the_grader_and_with_eval_defined() {
    let dir = task(STREAMS);
    std::fs::remove_file(dir.path("t/sol/solution.sh")).unwrap();
    dir.file("t/sol/grader.c", GRADER)
        .file("t/sol/twice.h", HEADER)
        .file("t/sol/solution.c", format!("#ifdef EVAL\n{FUNCTION}#endif\n"));
    assert_eq!(dir.judge("verify t --json").exits(0).json().len(), 1);
    dir.file("my.c", format!("{FUNCTION}int main(void) {{}}"));
    dir.judge("my.c -d t").exits(1).prints("the grader has the `main`");
}

/// Hands the input to the first process, its reply to the second, and wants four times the input.
const MANAGER: &str = "trap '' PIPE; exec 4>$2 3<$1 6>$4 5<$3; read n
    echo $n >&4; read a <&3; echo $a >&6; read b <&5
    if [ \"$b\" = $((4 * n)) ]; then echo 1; else echo 0; echo \"got $b\" >&2; fi";

#[test]
fn manager_talks_to_several_processes_through_their_streams_or_fifos() {
    for (io, start) in [("std_io", "me=$1"), ("fifo_io", "exec <$1 >$2; me=$3")] {
        let dir = task(&format!("num_processes: 2\nuser_io: {io}"));
        dir.file("t/check/manager.sh", MANAGER).file("t/gen/GEN", "5");
        let second = |then: &str| {
            let source =
                format!("{start}; read n; [ $me = 1 ] && {{ {then}; }} || echo $((2 * n))");
            dir.file("my.sh", source).judge("my.sh -d t --json -t 0.3")
        };
        second("echo $((2 * n))").gets("AC");
        let wrong = second("echo 7").gets("WA").prints("got 7");
        assert_eq!(wrong.stdout.contains(r"< 5\n> 10\n< 10\n> 7"), io == "std_io");
        second("echo 20; exit 3").gets("RE").prints("exited with code 3");
        second("read more").gets("TLE").prints("deadlock");
        mine(&dir, "true").gets("WA");

        dir.file("t/check/manager.sh", "exit 1");
        mine(&dir, &format!("{start}; read n; true")).gets("JE").prints("the manager failed");
    }
}

#[test]
fn output_only_task_takes_a_folder_a_zip_a_file_or_a_program() {
    let dir = task(&format!("output_only: True\n{STREAMS}"));
    dir.file("out/output_000.txt", "2")
        .file("out/output1.txt", "4\r\n")
        .file("out/more/02.out", "6")
        .file("out/input3.txt", "80")
        .file("out/made with.py", "");
    zip(&dir, "out", "", "out.zip");
    for handed_in in ["out", "out.zip"] {
        let run = dir.judge(&format!("{handed_in} -d t --json")).gets("WA");
        assert_eq!(scores(&run.prints("no file holds its output"))[0], 30.0);
    }
    let one = dir.judge("out/output1.txt -d t --json --all");
    assert_eq!(one.cases("verdict"), ["WA", "AC", "WA", "WA"]);
    mine(&dir, DOUBLE).gets("AC");
    dir.judge("exec out -d t").exits(2).says("is no program to run");

    dir.file("twice/1.out", "").file("twice/001.txt", "").file("notes/a.txt", "");
    dir.judge("twice -d t").exits(2).says("are outputs of small/001");
    dir.judge("notes -d t").exits(2).says("no output that is named after a case");
}

#[test]
fn mistakes_in_a_task_are_named() {
    for (file, text, message) in [
        ("gen/GEN", "1\n#ST: many", "GEN:2: `many` is no score"),
        ("gen/GEN", "#COPY: ../secret", "GEN:1: `../secret` is not a path inside"),
        ("gen/GEN", "#COPY: gone", "is to be a case, and is missing"),
        ("gen/GEN", "#ST: 1\n#STDEP: x\n1", "no subtask `x` to depend on"),
        ("gen/GEN", "#ST: 1\n#ST: 2\n1", "`subtask0` has no cases"),
        ("gen/GEN", "", "has no cases"),
        ("gen/cases.gen", ": RUN x 1", "cases.gen:1: `x` has not been defined"),
        ("task.yaml", "n_input: 9", "`n_input` should be 4"),
        ("task.yaml", "infile: ../x", "`infile` should be a plain file name"),
        ("task.yaml", "score_type: GroupThreshold", "`score_type` should be one of"),
        ("task.yaml", "score_type: GroupMin\nscore_type_parameters: [[1, 5]]", "should be a list"),
        ("check/controller.sh", "", "are not supported"),
    ] {
        task(STREAMS).file(&format!("t/{file}"), text).judge("verify t").exits(2).says(message);
    }
}
