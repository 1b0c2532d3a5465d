//! `--junit`, `--html`, `--partition` and `judge report`.

use std::collections::BTreeSet;

use roxmltree::Document;
use serde_json::Value;

use crate::kit::{Dir, Run, needs};

/// Results as the first release wrote them. Every later one must read them: add, never edit.
const STORED: &str = include_str!("results-v1.jsonl");
const MARKUP: &str = r#"<script>alert("&amp;")</script>]]>{{ 7*7 }}"#;

/// Twelve submissions, of which every fourth is wrong.
fn class() -> Dir {
    let dir = Dir::new();
    dir.case("cases/1", "a\n", "a\n").case("cases/2", "b\n", "b\n");
    for number in 1..=12 {
        dir.script(&format!("class/s{number}"), if number % 4 == 0 { "echo a" } else { "cat" });
    }
    dir
}

/// Writes `1.jsonl` and so on, and returns their names.
fn shares(dir: &Dir, command: &str, count: usize) -> String {
    let share = |number| {
        let run = dir.judge(&format!("{command} --json --partition {number}/{count}"));
        assert!(matches!(run.code, Some(0 | 1)), "{run:?}");
        dir.file(&format!("{number}.jsonl"), run.stdout);
        format!("{number}.jsonl ")
    };
    (1..=count).map(share).collect()
}

pub fn verdicts(run: &Run) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    run.json().iter().map(|line| text(&line["solution"]) + " " + &text(&line["verdict"])).collect()
}

/// Tests, failures, errors and skipped tests, after checking that the totals agree with them.
fn junit_counts(xml: &str) -> [usize; 4] {
    let document = Document::parse(xml).unwrap();
    let names = [
        ("testcase", "tests"),
        ("failure", "failures"),
        ("error", "errors"),
        ("skipped", "skipped"),
    ];
    names.map(|(element, attribute)| {
        let count = |node: roxmltree::Node| {
            let found = node.descendants().filter(|node| node.has_tag_name(element)).count();
            assert_eq!(node.attribute(attribute), Some(&*found.to_string()), "{xml}");
            found
        };
        let root = document.root_element();
        let in_suites: usize = root.children().filter(|node| node.is_element()).map(count).sum();
        assert_eq!(in_suites, count(root));
        in_suites
    })
}

#[test]
fn junit_has_a_test_for_each_case_and_the_diff_of_each_failure() {
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n").case("2", "b\n", "c\n").file("3.in", "d\n").script("sol", "cat");
    dir.judge("./sol --junit out/r.xml").exits(1).prints("1 AC, 1 WA");
    let xml = dir.read("out/r.xml");
    assert_eq!(junit_counts(&xml), [3, 1, 0, 1]);
    assert!(xml.contains("1 - c\n1 + b"), "{xml}");
}

#[test]
fn junit_fails_a_compile_error_and_blames_a_broken_checker_on_nobody() {
    needs!("python3");
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n").file("bad.py", "def (").script("sol", "cat");
    dir.judge("bad.py --junit r.xml").exits(1);
    assert_eq!(junit_counts(&dir.read("r.xml")), [1, 1, 0, 0]);
    assert!(dir.read("r.xml").contains("SyntaxError"));
    dir.script("check", "exit 3").judge("./sol --checker ./check --junit r.xml").exits(3);
    assert_eq!(junit_counts(&dir.read("r.xml")), [1, 0, 1, 0]);
}

fn labelled() -> Dir {
    let dir = Dir::new();
    dir.case("testdata/p/1", "1\n", "1\n").file("problems/p/main.py", "print(1)");
    dir.file("problems/p/wrong/wa_two.py", "print(2)");
    dir.file("problems/p/wrong/wa_right.py", "print(1)");
    dir
}

#[test]
fn under_verify_only_a_solution_that_misses_its_label_fails() {
    needs!("python3");
    let dir = labelled();
    dir.judge("verify --junit r.xml --html r.html").exits(1);
    assert_eq!(junit_counts(&dir.read("r.xml")), [3, 1, 0, 0]);
    assert!(dir.read("r.html").contains("1 not as labelled"));
}

#[test]
fn output_names_and_messages_stay_text() {
    let dir = Dir::new();
    let name = r#"<img src=x onerror='a("&")'>"#;
    dir.case(&format!("cases/{name}\n\u{1}"), format!("{MARKUP}\n"), "x\n");
    dir.script(
        &format!("class/{name}"),
        r"tee /dev/stderr; printf '\033[2J\377\0\357\277\277' >&2",
    );
    dir.script("class/other", r"printf '\0\033\357\277\276\n'");
    dir.judge("class -d cases --junit r.xml --html r.html").exits(1);

    let xml = dir.read("r.xml");
    let document = Document::parse(&xml).unwrap();
    let find = |element| document.descendants().find(|node| node.has_tag_name(element)).unwrap();
    assert!(find("failure").text().unwrap().contains(&format!("1 + {MARKUP}")));
    assert_eq!(find("testcase").attribute("name").unwrap(), format!(r"{name}\n\x01"));
    assert!(find("testsuite").attribute("name").unwrap().ends_with(name));

    let html = dir.read("r.html");
    assert!(html.contains("&lt;script&gt;alert(&quot;&amp;amp;") && html.contains("{{ 7*7 }}"));
    for live in ["<script", "<img", "<link", "onerror='", "url(", "http:", "\u{1b}", "\0", "\u{1}"]
    {
        assert!(!html.contains(live), "{live}");
    }
}

#[test]
fn the_page_has_the_grid_the_plot_and_the_diffs() {
    let dir = Dir::new();
    dir.file("old.jsonl", STORED).judge("report old.jsonl --html r.html").exits(3);
    let html = dir.read("r.html");
    for part in [
        r#"<td class="WA" title="2: WA, 20 ms, 2 MB"><a href="#,
        // 20 ms and 2 s, on an axis from 0.5 ms to 4 s.
        r#"<i class="WA" style="left:41.0%""#,
        r#"style="left:92.3%">limit 2 s"#,
        "sum <mark>9</mark>",
        "sum <mark>10</mark>",
        "expected &#x27;;&#x27;",
    ] {
        assert!(html.contains(part), "no {part} in {html}");
    }
}

#[test]
fn a_report_replaces_only_an_earlier_one_of_its_kind() {
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n").script("sol", "cat");
    // The first of each pair is how the first release began its reports.
    for (flag, ours, theirs) in [
        (
            "--junit",
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\" tests=\"7\">",
            "<?xml version=\"1.0\"?><problem/>",
        ),
        (
            "--html",
            "<!doctype html>\n<title>a: judge results</title>\n<style>",
            "<!doctype html><title>Statement</title>",
        ),
    ] {
        dir.file("old", ours).judge(&format!("./sol {flag} old")).exits(0);
        assert!(dir.read("old").contains("./sol"));
        dir.judge(&format!("./sol {flag} old")).exits(0);
        dir.file("mine", theirs).judge(&format!("./sol {flag} mine")).exits(2).never_says("AC");
        assert_eq!(dir.read("mine"), theirs);
    }
}

#[test]
fn a_report_never_replaces_a_source_and_a_bad_path_is_refused_before_judging() {
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n").script("sol", "cat").file("keep.cpp", "int main() {}");
    dir.judge("./sol --html keep.cpp").exits(2).says("not an earlier report").never_says("AC");
    dir.judge("./sol --resume keep.cpp").exits(2).says("keep.cpp:1").never_says("AC");
    assert_eq!(dir.read("keep.cpp"), "int main() {}");
    dir.judge("./sol --junit keep.cpp/r.xml").exits(2).says("cannot write").never_says("AC");
    dir.judge("./sol --junit .").exits(2).says("is a folder");
    dir.judge("./sol --junit r --html ./r").exits(2).says("same file");
    dir.judge("./sol -q --junit /dev/stdout").exits(0).prints("</testsuites>");
}

#[test]
fn merged_shares_equal_a_local_run_even_when_some_are_empty_or_repeated() {
    let dir = class();
    let local = verdicts(&dir.judge("class -d cases --json").exits(1));
    for count in [1, 3, 15] {
        let files = shares(&dir, "class -d cases", count);
        let merged = dir.judge(&format!("report --json {count}.jsonl {files} 1.jsonl")).exits(1);
        assert_eq!((verdicts(&merged), &*merged.stderr), (local.clone(), ""));
        dir.file("all.jsonl", &merged.stdout)
            .judge("report all.jsonl")
            .exits(1)
            .prints("9 AC, 3 WA");
    }
}

#[test]
fn a_solution_keeps_its_share_for_ever() {
    let dir = class();
    let share = || verdicts(&dir.judge("./class/ -d cases --json --partition 2/3"));
    assert_eq!(share(), ["class/s2 AC", "class/s4 WA", "class/s8 WA", "class/s12 WA"]);
    let before = BTreeSet::from_iter(share());
    dir.script("class/s0", "cat");
    assert!(before.is_subset(&BTreeSet::from_iter(share())));
}

#[test]
fn an_empty_share_passes_and_prints_nothing() {
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n").script("sol", "cat");
    let lines = ["1/2", "2/2"]
        .map(|share| dir.judge(&format!("./sol --json --partition {share}")).exits(0).json().len());
    assert_eq!(lines.iter().sum::<usize>(), 1);
    dir.file("empty.jsonl", "").judge("report empty.jsonl").exits(2).says("no result");
    for bad in ["0/2", "3/2", "1/0", "2", "1/1001", "a/b"] {
        dir.judge(&format!("./sol --partition {bad}")).exits(2).says("M from 1 to N");
    }
}

#[test]
fn a_share_that_is_missing_or_cut_short_fails_every_report_by_name() {
    let dir = class();
    let files = shares(&dir, "class -d cases", 3);
    dir.judge("report 1.jsonl 3.jsonl --junit r.xml --html r.html")
        .exits(2)
        .says("share 2/3 is missing");
    assert_eq!(junit_counts(&dir.read("r.xml"))[2], 1);
    assert!(dir.read("r.html").contains("share 2/3 is missing"));

    let whole = dir.read("2.jsonl");
    let first_line = whole.find('\n').unwrap() + 1;
    for (length, complaint) in [
        (0, "share 2/3 is missing"),
        (5, "share 2/3 is missing"),
        (first_line, "share 2/3 is cut short: 2.jsonl has 1 of"),
        (whole.len() - 2, "share 2/3 is cut short"),
    ] {
        dir.file("2.jsonl", &whole[..length]).file("again.jsonl", &whole);
        dir.judge(&format!("report {files}")).exits(2).says(complaint).never_says("share 1/3");
        dir.judge(&format!("report again.jsonl {files}")).exits(1).prints("12 solutions");
    }
}

#[test]
fn shares_with_other_sources_cases_or_settings_do_not_add_up() {
    let dir = class();
    let files = shares(&dir, "class -d cases", 2);
    let redo = |flags: &str| {
        dir.file(
            "2.jsonl",
            dir.judge(&format!("class -d cases --json --partition 2/2 {flags}")).stdout,
        );
        dir.judge(&format!("report {files}")).exits(2).says("come from 2 runs");
    };
    redo("-t 3");
    redo("--checker tokens");
    dir.script("class/s1", "cat -");
    redo("");
    dir.script("class/s1", "cat").case("cases/2", "c\n", "c\n");
    redo("");
}

#[test]
fn when_results_disagree_the_order_of_files_does_not_hide_the_failure() {
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n");
    dir.file("good", dir.script("sol", "cat").judge("./sol --json").stdout);
    dir.file("bad", dir.script("sol", "echo b").judge("./sol --json").stdout);
    for files in ["good bad", "bad good"] {
        dir.judge(&format!("report --json {files}"))
            .gets("WA")
            .says("has AC in good and WA in bad");
    }
}

#[test]
fn a_result_on_other_cases_is_not_dropped_in_silence() {
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n").case("2", "b\n", "b\n").script("sol", "cat");
    for case in ["1", "2"] {
        dir.file(&format!("r{case}"), dir.judge(&format!("./sol --json --case {case}")).stdout);
    }
    dir.judge("report r1 r2").exits(0).says("other cases in r1 than in r2");
}

#[test]
fn verify_is_shared_out_and_resumed_like_run() {
    needs!("python3");
    let dir = labelled();
    let files = shares(&dir, "verify", 2);
    let local = dir.judge("verify --json --resume kept").exits(1);
    assert_eq!(verdicts(&dir.judge(&format!("report --json {files}")).exits(1)), verdicts(&local));
    assert_eq!(dir.judge("verify --json --resume kept").says("3 results").stdout, local.stdout);
    assert!(dir.judge("p --json --resume kept").json()[0].get("as_expected").is_none());
}

#[test]
fn an_invalid_input_fails_every_report_and_survives_merging() {
    needs!("python3");
    let dir = Dir::new();
    dir.case("testdata/p/1", "1\n", "1\n").file("problems/p/main.py", "print(1)");
    dir.file("problems/p/validator.py", "exit('too small')");
    dir.judge("verify --junit r.xml").exits(1);
    assert_eq!(junit_counts(&dir.read("r.xml")), [2, 0, 1, 0]);
    let files = shares(&dir, "verify", 2);
    dir.judge(&format!("report {files}")).exits(1).says("p has 1 invalid input").says("too small");
}

#[test]
fn results_of_the_first_release_are_read_without_loss() {
    let dir = Dir::new();
    let stored: Vec<Value> =
        STORED.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let utf16 = format!("\u{feff}{STORED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}\r\n", STORED.replace('\n', "\r\n")).into_bytes();
    let newer = STORED.replace(r#""version":1"#, r#""version":1,"added":[]"#).into_bytes();
    for bytes in [STORED.into(), STORED.trim_end().into(), utf16, windows, newer] {
        assert_eq!(dir.file("old", bytes).judge("report old --json").exits(3).json(), stored);
    }
    let least = r#"{"version":1,"problem":"p","solution":"s","verdict":"AC","cases":[{"name":"1","verdict":"AC","cpu_ms":0.6,"wall_ms":0.9,"memory_kib":1900}]}"#;
    dir.file("least", least).judge("report least --html r.html --junit r.xml").exits(0);
}

#[test]
fn what_is_not_a_result_is_refused_by_file_and_line() {
    let dir = Dir::new();
    let good = STORED.lines().next().unwrap();
    for (line, complaint) in [
        ("Welcome to host 3", "not a result"),
        (r#"{"version":1}"#, "missing field"),
        (r#"{"version":2}"#, "a newer judge"),
        (&good.replace(r#""number":1"#, r#""number":9"#), "does not fit"),
        (&good[..40], "not a result"),
    ] {
        dir.file("r", format!("{good}\n{line}\n{good}\n"));
        dir.judge("report r").exits(2).says("r:2: ").says(complaint);
    }
    dir.judge("report absent").exits(2).says("cannot read absent");
    dir.judge("report .").exits(2).says("cannot read .");
}
