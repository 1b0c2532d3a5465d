//! What editors ask of the command line besides verdicts.

use serde_json::{Value, json};

use crate::icpc::three_cases;
use crate::kit::{Dir, Run};

fn events(run: &Run, name: &str) -> Vec<Value> {
    run.json().into_iter().filter(|line| line["event"] == name).collect()
}

#[test]
fn list_names_the_files_of_each_case_and_where_an_answer_would_go() {
    let dir = Dir::new();
    dir.file("a.py", "").case("tests/1", "", "");
    for input in ["2.in", "input3.txt", "main.in", "in-4.txt", "5.IN"] {
        dir.file(&format!("tests/{input}"), "");
    }
    dir.judge("list a.py").exits(0).prints("6 cases").prints("1.out").prints("no answer");
    let list = || dir.judge("list a.py --json").exits(0).json().remove(0);
    let before = list();
    assert_eq!(json!([before["reads_stdin"], before["cannot_add"]]), json!([true, null]));
    let cases = |list: &Value| list["cases"].as_array().unwrap().clone();
    for case in &cases(&before)[1..] {
        assert_eq!(json!([case["editable"], case["answer"]]), json!([true, null]));
        dir.file(case["new_answer"].as_str().unwrap(), "");
    }
    for (before, after) in cases(&before).iter().zip(cases(&list())).skip(1) {
        assert_eq!([&before["name"], &before["new_answer"]], [&after["name"], &after["answer"]]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn list_offers_a_copy_of_a_case_whose_name_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let dir = Dir::new();
    dir.file("a.py", "").case("tests/1", "", "");
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.in");
    std::fs::write(dir.path("tests").join(name), "7\n").unwrap();
    let cases = dir.judge("list a.py --json").exits(0).json().remove(0)["cases"].take();
    assert_eq!(json!([cases[0]["editable"], cases[1]["editable"]]), json!([true, false]));
    assert_eq!(dir.read(cases[1]["input"].as_str().unwrap()), "7\n");
}

#[test]
fn list_offers_no_change_to_a_package() {
    let dir = three_cases("");
    let list = dir.judge("list p --json").exits(0).json().remove(0);
    assert!(list["cannot_add"].as_str().unwrap().contains("is a package"));
    assert_eq!(list["cases"][0]["editable"], false);
}

#[test]
fn list_tells_a_source_from_other_files_even_when_settings_are_broken() {
    let dir = Dir::new();
    dir.file("a.py", "").file("notes.md", "");
    assert!(events(&dir.judge("list notes.md --events").exits(2), "source").is_empty());
    let broken = dir.file("judge.toml", "oops").judge("list a.py --events").exits(2);
    assert_eq!(events(&broken, "source")[0]["language"], "python");
}

#[test]
fn saved_output_is_whole_and_replaces_nothing() {
    let dir = Dir::new();
    let long = "1 2 3\n".repeat(50_000);
    dir.script("sol", "tee seen; grep -q x seen && seq 9999 >&2; true");
    dir.case("tests/a b/1", &long, &long).case("tests/a_b/1", "x\n", "y\n");
    let run = dir.judge("./sol --save-output kept --events -j 1").exits(1);
    let text = |file: &Value| file.as_str().map(|file| dir.read(file));
    let saved = events(&run, "output_saved");
    let texts: Vec<_> = saved.iter().map(|it| [text(&it["output"]), text(&it["stderr"])]).collect();
    let numbers = (1..=9999).map(|number| format!("{number}\n")).collect();
    assert_eq!(texts, [[Some(long), None], [Some("x\n".into()), Some(numbers)]]);

    dir.judge("./sol --save-output kept").exits(2).says("new or empty");
    dir.judge("./sol ./sol --save-output other").exits(2).says("one solution");
}

#[test]
fn forced_add_stores_an_empty_input_twice() {
    let dir = Dir::new();
    dir.file("a.py", "").judge("add a.py").exits(2);
    for name in ["test-1.in", "test-2.in"] {
        let saved = events(&dir.judge("add a.py --force --events").exits(0), "saved");
        let file = saved[0]["file"].as_str().unwrap();
        assert!(file.ends_with(name) && dir.read(file).is_empty(), "{file}");
    }
}

#[test]
fn a_difference_has_its_column_on_each_side() {
    let dir = Dir::new();
    dir.script("sol", "cat").case("1", "é   2 3\n", "é 2 4\n");
    let evidence = dir.judge("./sol --json --checker tokens").gets("WA").cases("evidence");
    let column = |side: &str| evidence[0]["difference"][side]["column"].clone();
    assert_eq!([column("expected"), column("got")], [6, 8]);
}
