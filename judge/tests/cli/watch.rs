//! `judge watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::background::Background;
use crate::icpc::zip;
use crate::kit::{Dir, eventually, needs};
use crate::olympiad::{FUNCTION, GRADER, HEADER};

/// Saves as careful editors do: to another file, which then takes the name.
fn save(dir: &Dir, name: &str, text: &str) {
    dir.file("../saving", text);
    fs::rename(dir.path("../saving"), dir.path(name)).unwrap();
}

fn save_script(dir: &Dir, body: &str) {
    dir.script("../saving", body);
    fs::rename(dir.path("../saving"), dir.path("sol")).unwrap();
}

#[test]
fn each_save_of_the_source_a_case_or_the_settings_is_judged() {
    let dir = Dir::new();
    dir.script("sol", "echo 2");
    let judge = Background::start(&dir, "watch ./sol");
    judge.until("has no cases");
    dir.case("tests/1", "1\n", "1\n");
    judge.until("1 WA");
    save_script(&dir, "cat");
    judge.until("1 AC ");
    dir.case("tests/more/2", "a\n", "A\n");
    judge.until("1 AC, 1 WA");
    dir.file("judge.toml", "checker = 'caseles'");
    judge.until("judge.toml:1");
    dir.file("judge.toml", "checker = 'caseless'");
    judge.until("2 AC ");
    fs::remove_dir_all(dir.path("tests")).unwrap();
    judge.until("has no cases");
    dir.case("tests/1", "1\n", "2\n");
    judge.until("1 WA");
}

#[test]
fn a_header_is_watched_even_if_it_has_never_compiled() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("sub/a.c", "#include \"../my lib/code.h\"\nint main(void) { return CODE; }\n");
    dir.case("sub/1", "\n", "");
    let judge = Background::start(&dir, "watch sub/a.c");
    judge.until("No such file");
    dir.file("my lib/code.h", "#error broken\n");
    judge.until("#error broken");
    save(&dir, "my lib/code.h", "#include \"inner/zero.h\"\n");
    dir.file("my lib/inner/zero.h", "#define CODE 0\n");
    judge.until("1 AC");
    save(&dir, "my lib/inner/zero.h", "#define CODE 1\n");
    judge.until("1 RE");
}

#[test]
fn a_save_ends_the_run_that_it_makes_pointless() {
    let dir = Dir::new();
    let started = dir.path("../started");
    dir.script("sol", &format!("touch '{}'; sleep 300", started.display())).case("1", "1\n", "1\n");
    let judge = Background::start(&dir, "watch ./sol -t 600 --isolation off");
    eventually("the first run starts", || started.exists());
    save_script(&dir, "cat");
    let said = judge.until("waiting");
    assert!(said.contains("1 AC") && !said.contains("error"), "{said}");
}

#[test]
fn the_last_failure_comes_first_and_the_verdict_is_that_of_run() {
    let dir = Dir::new();
    dir.script("sol", "sed s/3/x/");
    ["1", "2", "3"].iter().for_each(|n| _ = dir.case(n, n, n));
    let judge = Background::start(&dir, "watch ./sol --json --fail-fast");
    judge.until("waiting");
    save_script(&dir, "read n; [ $n != 2 ] && echo $n | sed s/3/x/");
    assert!(judge.until("last failure").contains("WA  3"));
    let watched = judge.until("\"verdict\"");
    let watched: Value = serde_json::from_str(watched.lines().last().unwrap()).unwrap();
    let verdicts: Vec<_> = (0..3).map(|index| watched["cases"][index]["verdict"].clone()).collect();
    assert_eq!(watched["verdict"], "RE");
    assert_eq!(verdicts, dir.judge("./sol --json --fail-fast").gets("RE").cases("verdict"));
}

#[test]
fn a_workspace_follows_saves_and_neither_arrivals_nor_litter() {
    needs!("python3");
    let dir = Dir::new();
    let judge = Background::start(&dir, "watch");
    assert!(!judge.until("waiting for you to save").contains("error"));
    dir.case("testdata/a/1", "\n", "1\n").file("problems/a/main.py", "print(1)");
    judge.until("1 AC");
    dir.case("testdata/b/1", "\n", "2\n").file("problems/b/main.py", "print(2)");
    dir.file("problems/a/.main.py.swp", "").file("problems/a/main.py~", "");
    save(&dir, "problems/a/main.py", "print(0)");
    assert!(!judge.until("1 WA").contains("problems/b"));
    save(&dir, "problems/b/main.py", "print(1 + 1)");
    assert!(judge.until("1 AC").contains("problems/b/main.py"));
    save(&dir, "problems/a/other.py", "print(1)");
    assert!(judge.until("1 AC").contains("problems/a/other.py"));
    save(&dir, "problems/a/checker.py", "exit(1)");
    assert!(judge.until("1 WA").contains("problems/a/other.py"));
}

#[test]
fn neither_a_template_nor_a_helper_is_taken_for_the_solution_in_hand() {
    needs!("python3");
    let dir = Dir::new();
    dir.judge("new a.py").exits(0);
    dir.case("testdata/a/1", "\n", "1\n").file("problems/a/brute.py", "print(1)");
    let judge = Background::start(&dir, "watch");
    assert!(!judge.until("waiting").contains("problems/a"));
    save(&dir, "problems/a/main.py", "print(0)");
    assert!(judge.until("1 WA").contains("problems/a/main.py"));
    save(&dir, "problems/a/brute.py", "print(0 + 1)");
    save(&dir, "problems/a/gen.py", "print()");
    save(&dir, "testdata/a/1.out", "0\n");
    assert!(!judge.until("1 AC").contains("brute.py"));
}

#[test]
fn it_ends_when_its_reader_has_left() {
    let dir = Dir::new();
    dir.script("sol", "cat").case("1", "1\n", "1\n");
    let mut command = dir.command("watch ./sol");
    let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("1 AC")));
    drop(lines);
    eventually("it ends", || judge.try_wait().unwrap().is_some());
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_packages_settings_and_each_of_its_identical_files_are_watched() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("echo.py", "print(input())").file("package/problem.yaml", "name: Echo");
    dir.file("package/data/secret/1.in", "a\n").file("package/data/secret/1.ans", "a\n");
    let judge = Background::start(&dir, "watch echo.py -d package -t 10");
    judge.until("1 AC");
    dir.file("package/data/secret/1.ans", "b\n");
    judge.until("1 WA");
    dir.file("package/problem.yaml", "limits: {memory: 300}");
    judge.until("300 MB");
}

#[test]
fn a_zip_that_is_replaced_is_judged_again() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("problems/a/main.py", "print(input())").file("p/data/secret/1.in", "a\n");
    dir.file("p/problem.yaml", "limits: {time_limit: 5}")
        .file("p/submissions/accepted/a.sh", "cat");
    fs::create_dir(dir.path("testdata")).unwrap();
    let replace = |folder, name, answer| {
        zip(dir.file("p/data/secret/1.ans", answer), folder, "", "../saving");
        fs::rename(dir.path("../saving"), dir.path(name)).unwrap();
    };
    for (arguments, folder, name) in
        [("a", "p/data", "testdata/a.zip"), ("a -d p.zip", "p", "p.zip"), ("p.zip", "p", "p.zip")]
    {
        replace(folder, name, "a");
        let judge = Background::start(&dir, &format!("watch {arguments}"));
        judge.until("1 AC");
        replace(folder, name, "b");
        judge.until("1 WA");
    }
}

#[test]
fn a_save_while_the_problem_is_being_read_is_not_lost() {
    let dir = Dir::new();
    dir.script("sol", "cat").case("tests/1", "a", "A");
    // They make the reading slow, so that the second save falls into it.
    (0..3000).for_each(|number| _ = dir.file(&format!("tests/notes/{number}.md"), ""));
    let judge = Background::start(&dir, "watch ./sol");
    for pause in [35, 45, 60] {
        judge.until("1 WA");
        judge.until("waiting");
        save(&dir, "judge.toml", "checker = 'tokens'");
        thread::sleep(Duration::from_millis(pause));
        save(&dir, "judge.toml", "checker = 'caseless'");
        judge.until("1 AC");
        save(&dir, "judge.toml", "");
    }
}

#[test]
fn a_target_that_does_not_exist_ends_it_at_once() {
    Dir::new().judge("watch nothing").exits(2).says("no problem or file");
    Dir::new().file("sol.py", "").judge("watch").exits(2).says("name a source file");
}

#[test]
fn a_compile_error_after_a_failure_is_a_whole_run_with_its_places() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("twice.h", HEADER).file("grader.c", GRADER).file("twice.c", FUNCTION);
    dir.case("tests/1", "1", "2").case("tests/2", "2", "5");
    let judge = Background::start(&dir, "watch twice.c --events");
    judge.until("round_ended");
    save(&dir, "grader.c", &GRADER.replace("twice(n)", "twice(n) oops"));
    judge.until(r#""succeeded":false"#);
    let said = judge.until("round_ended");
    let events = said.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let result = events.clone().find(|it| it["event"] == "result").unwrap();
    assert_eq!(result["result"]["diagnostics"][0]["line"], 3);
    assert!(said.contains("run_started") && said.contains("run_ended"), "{said}");
}
