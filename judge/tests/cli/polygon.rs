//! Polygon packages, with shell scripts where testlib programs would be.

use serde_json::json;

use crate::icpc::{DOUBLE, by_file, except, zip};
use crate::kit::{Dir, Run, c_main, needs};
use crate::olympiad::{FUNCTION, GRADER, HEADER};

pub const CHECKER: &str = r#"<checker><source path="files/check.sh"/></checker>"#;

/// The package `p`, with a generator that prints its argument.
pub fn package(judging: &str, testset: &str, assets: &str, solutions: &[(&str, &str)]) -> Dir {
    let dir = Dir::new();
    let mut listed = String::new();
    for (index, (tag, source)) in [("main", DOUBLE)].iter().chain(solutions).enumerate() {
        dir.file(&format!("p/solutions/{index}.sh"), source);
        listed +=
            &format!(r#"<solution tag="{tag}"><source path="solutions/{index}.sh"/></solution>"#);
    }
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="twice"><judging {judging}><testset name="tests">
<time-limit>4000</time-limit><memory-limit>134217728</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
{testset}</testset></judging>
<files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
<assets>{assets}<solutions>{listed}</solutions></assets></problem>"#
    );
    dir.file("p/problem.xml", xml)
        .file("p/files/gen.sh", "echo $1")
        .file("p/files/check.sh", "[ \"$(cat $2)\" = \"$(cat $3)\" ]")
        .file("p/tests/01", "1\r\n");
    dir
}

pub const TESTS: &str = r#"<test-count>3</test-count>
<tests><test method="manual"/><test cmd="gen 2" method="generated"/><test cmd="gen 3" method="generated"/></tests>"#;

fn mine(dir: &Dir, source: &str) -> Run {
    dir.file("my.sh", source).judge("my.sh --tests p --json")
}

#[test]
fn standard_package_gets_its_tests_made_once() {
    let dir = package(r#"input-file="" output-file="""#, TESTS, CHECKER, &[]);
    let run = mine(&dir, &except(3, "echo 0")).gets("WA");
    assert_eq!(run.cases("verdict"), ["AC", "AC", "WA"]);
    assert_eq!(run.json()[0]["time_limit_ms"], 4000.0);
    assert_eq!(run.json()[0]["problem"], "twice");
    assert!(!dir.path("p/tests/02").exists());
    zip(&dir, "p", "", "twice-1$linux.zip");
    dir.judge("verify twice-1$linux.zip").exits(0).prints("1 of 1");

    dir.file("p/files/gen.sh", format!("echo >> {}; echo $1", dir.path("log").display()));
    for _ in 0..2 {
        dir.judge("verify p --isolation off").exits(0);
    }
    assert_eq!(dir.read("log").len(), 2);
}

#[test]
fn full_package_is_used_as_it_is() {
    let dir = package(r#"input-file="in.txt" output-file="out.txt""#, TESTS, CHECKER, &[]);
    for number in 1..=3 {
        dir.file(&format!("p/tests/0{number}"), format!("{number}\r\n"));
        dir.file(&format!("p/tests/0{number}.a"), format!("{}\r\n", 3 * number));
    }
    dir.file("p/files/gen.sh", "exit 1");
    mine(&dir, "read n < in.txt; echo $((3 * n)) > out.txt").gets("AC");
}

#[test]
fn one_run_of_a_generator_may_write_several_tests() {
    let tests = r#"<tests><test/><test cmd="gen"/><test cmd="gen"/><test cmd="gen" from-file="x"/></tests>"#;
    let dir = package("", tests, CHECKER, &[]);
    dir.file("p/files/gen.sh", "echo 20 > 2; echo 30 > 003; echo 40 > x; echo 99");
    assert_eq!(mine(&dir, &except(30, "echo 0")).cases("verdict"), ["AC", "AC", "WA", "AC"]);
    assert_eq!(mine(&dir, &except(40, "echo 0")).cases("verdict")[3], "WA");
}

#[test]
fn answer_of_an_interactive_test_is_what_the_interactor_writes() {
    let assets = format!(r#"{CHECKER}<interactor><source path="files/talk.sh"/></interactor>"#);
    let dir = package("", TESTS, &assets, &[]);
    dir.file("p/files/talk.sh", "cat $1; read got; echo heard $got > $2");
    assert_eq!(mine(&dir, &except(2, "echo 0")).cases("verdict"), ["AC", "WA", "AC"]);
}

#[test]
fn sources_find_their_resources_and_keep_their_standard() {
    needs!("g++");
    let assets = r#"<validators><validator><source path="v.cpp" type="cpp.g++11"/></validator></validators>"#;
    let dir = package("", TESTS, assets, &[]);
    let body = "#include \"lib.h\"\n// main\nint concept; scanf(\"%d\", &concept); return concept > MOST || strcmp(argv[2], \"tests\");";
    dir.file("p/files/lib.h", "#define MOST 2").file("p/v.cpp", c_main(body));
    dir.judge("verify p").exits(1).prints("1 input invalid").prints("03:");
}

#[test]
fn tags_are_labels() {
    let solutions = [
        ("wrong-answer", "read n; [ $n != 1 ]"),
        ("wrong-answer", "exit 1"),
        ("rejected", "exit 1"),
        ("time-limit-exceeded-or-accepted", DOUBLE),
        ("time-limit-exceeded-or-accepted", "echo 0"),
        ("time-limit-exceeded", DOUBLE),
        ("do-not-run", ""),
    ];
    let run = package("", TESTS, CHECKER, &solutions)
        .judge("verify p --json")
        .says("tagged `do-not-run`");
    let expected = json!({"0.sh": true, "1.sh": true, "2.sh": false, "3.sh": true, "4.sh": true, "5.sh": false, "6.sh": false});
    assert_eq!(by_file(&run, "as_expected"), expected);
}

#[test]
fn groups_score_by_their_policy_and_dependencies() {
    let testset = r#"<tests><test group="a" points="5"/><test cmd="gen 2" group="a" points="5"/>
<test cmd="gen 3" group="b" points="20"/><test cmd="gen 4" group="b" points="70"/></tests>
<groups><group name="a" points-policy="complete-group"/>
<group name="b" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group></groups>"#;
    let dir = package(r#"treat-points-from-checker-as-percent="true""#, testset, CHECKER, &[]);
    for (wrong, score) in [(0, 100.0), (2, 0.0), (3, 80.0)] {
        assert_eq!(mine(&dir, &except(wrong, "echo 0")).json()[0]["score"], score);
    }
    dir.file("p/files/check.sh", "[ $(cat $1) = 4 ] || exit 0; echo points 50 >&2; exit 7");
    assert_eq!(mine(&dir, DOUBLE).gets("PC").json()[0]["score"], 65.0);

    let xml =
        dir.read("p/problem.xml").replace(r#"dependency group="a""#, r#"dependency group="c""#);
    dir.file("p/problem.xml", xml).judge("verify p").exits(2).says("no group `c` to depend on");
}

#[test]
fn fewer_points_than_a_test_is_worth_are_no_pass() {
    let percent = r#"treat-points-from-checker-as-percent="true""#;
    // The three tests are worth 10 each, and the checker gives what the solution prints.
    for (judging, policy, points, verdict, score) in [
        (percent, "each-test", "100 100 100", "AC", 30.0),
        (percent, "each-test", "100 1 50", "PC", 15.1),
        (percent, "complete-group", "50 10 100", "PC", 3.0),
        (percent, "complete-group", "50 0 100", "PC", 0.0),
        ("", "each-test", "10 10 10", "AC", 30.0),
        ("", "each-test", "10 2 10", "PC", 22.0),
        ("", "complete-group", "10 5 10", "PC", 15.0),
    ] {
        let testset = TESTS.replace("<test ", r#"<test group="a" points="10" "#)
            + &format!(r#"<groups><group name="a" points-policy="{policy}"/></groups>"#);
        let poor = format!("read n; echo {points} | cut -d ' ' -f $(echo $n | tr -dc 0-9)");
        let dir = package(judging, &testset, CHECKER, &[("rejected", &poor)]);
        dir.file("p/solutions/0.sh", "echo 10")
            .file("p/files/check.sh", "echo points $(cat $2) >&2; exit 7");
        let run = dir.judge("p/solutions/1.sh -d p --json").gets(verdict);
        assert_eq!(run.json()[0]["score"], score, "{policy} {points}");
        dir.judge("verify p/solutions/1.sh -d p").exits((verdict == "AC").into());
    }
}

#[test]
fn broken_package_says_what_is_wrong() {
    let table = [
        ("<test-count>3", "<test-count>4", "<test-count> is 4"),
        ("gen 2", "other 2", "no generator `other`"),
        ("4000", "soon", "problem.xml:3: `soon` is not a number"),
        ("tests/%02d<", "../%02d<", "not a path inside the package"),
        ("<judging ", "<judging run-count='3' ", "`run-count` should be 1 or 2"),
        (r#""twice""#, "'../twice'", "`short-name` should be a word"),
        ("</problem>", "", "p/problem.xml: "),
    ];
    for (old, new, message) in table {
        let dir = package("", TESTS, CHECKER, &[]);
        dir.file("p/problem.xml", dir.read("p/problem.xml").replace(old, new));
        dir.judge("verify p").exits(2).says(message);
    }
    let dir = package("", TESTS, CHECKER, &[]);
    dir.file("p/solutions/0.sh", except(3, "exit 1"));
    dir.judge("verify p").exits(3).says("gets RE on test 03");
    dir.file("p/files/gen.sh", "echo why >&2; exit 1");
    dir.judge("verify p").exits(3).says("`gen 2`").says("why");
}

#[test]
fn checker_is_told_the_testset_and_the_group_unless_its_testlib_is_too_old() {
    let dir = package("", r#"<tests><test method="manual" group="easy"/></tests>"#, CHECKER, &[]);
    dir.file("p/files/check.sh", "shift 3; echo \"got [$*]\"; exit 1");
    mine(&dir, DOUBLE).gets("WA").prints("got [--testset tests --group easy]");
    dir.file("p/files/testlib.h", "#define VERSION \"0.9.12\"\n");
    mine(&dir, DOUBLE).gets("WA").prints("got []");
}

#[test]
fn grader_is_built_with_the_solutions_of_its_types() {
    let dir = package("", TESTS, CHECKER, &[]);
    let resource = |name: &str| {
        let assets = r#"<assets><asset name="solution"/></assets>"#;
        format!(r#"<file for-types="c.*" path="files/{name}">{assets}</file>"#)
    };
    let files = format!("<files><resources>{}{}</resources>", resource("g.c"), resource("twice.h"));
    dir.file("p/problem.xml", dir.read("p/problem.xml").replace("<files>", &files))
        .file("p/files/g.c", GRADER)
        .file("p/files/twice.h", HEADER);
    dir.file("my.c", FUNCTION).judge("my.c -d p --json").gets("AC");
}

#[test]
fn second_run_gets_its_input_from_the_checker_or_the_interactor() {
    // Each run must add one, and the jury multiplies by ten in between.
    let first_run = "read n < $1; [ $n -lt 10 ]";
    let checker = format!("read m < $2; {first_run} && exec echo ${{m}}0; [ $m = $(cat $3) ]");
    let interactor = format!("cat $1; read m; {first_run} && m=${{m}}0; echo $m > $2");
    let element = |runs: &str| {
        format!(r#"{CHECKER}<interactor><source path="files/i.sh"/>{runs}</interactor>"#)
    };
    let both = element("<runs><run>1</run><run>2</run></runs>");
    for assets in [CHECKER.into(), element(""), both] {
        let dir = package("run-count='2'", TESTS, &assets, &[]);
        dir.file("p/solutions/0.sh", "read n; echo $((n + 1))").file("p/files/i.sh", &interactor);
        if assets == CHECKER {
            dir.file("p/files/check.sh", &checker);
        }
        let second =
            |then: &str| format!("read n; [ $n = 30 ] && {{ {then}; }} || echo $((n + 1))");
        mine(&dir, &second("echo 31")).gets("AC");
        let run = mine(&dir, &second("echo 32")).gets("WA").prints("pass 2: ");
        assert_eq!(run.cases("verdict"), ["AC", "WA", "AC"]);
        dir.file("my.sh", second("sleep 20")).judge("my.sh -d p --json -t 0.2").gets("TLE");
    }
}
