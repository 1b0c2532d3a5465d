//! `--events`, as an editor reads it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::icpc::{DOUBLE, three_cases};
use crate::kit::{Dir, Run, needs};

fn names(run: &Run) -> Vec<String> {
    assert_eq!(run.stderr, "");
    assert!(run.json().iter().all(|line| line["version"] == 1), "{run}");
    let names = run.json().into_iter().map(|line| line["event"].as_str().unwrap().to_owned());
    names.filter(|name| name != "progress").collect()
}

fn first(run: &Run, event: &str) -> Value {
    run.json().into_iter().find(|line| line["event"] == event).unwrap()
}

#[test]
fn a_run_tells_each_step_and_ends_with_its_exit_code() {
    let dir = Dir::new();
    dir.script("sol", "cat").case("1", "a", "a").case("2", "b", "c");
    let run = dir.judge("./sol --events -j 1").exits(1);
    let expected = "run_started build_started build_ended case_started case_ended case_started \
        case_ended result run_ended ended";
    assert_eq!(names(&run).join(" "), expected);
    assert_eq!(first(&run, "ended")["exit_code"], 1);
    assert_eq!(first(&run, "result")["result"]["cases"][0], first(&run, "case_ended")["case"]);
}

#[test]
fn a_case_is_told_while_the_next_still_runs() {
    let dir = Dir::new();
    let go = dir.path("go");
    let wait = format!("read n; while [ $n = 2 -a ! -e {} ]; do sleep 0.05; done", go.display());
    dir.script("sol", &wait).case("1", "1\n", "").case("2", "2\n", "");
    let mut command = dir.command("./sol --events -t 60 --isolation off");
    let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("case_ended")));
    dir.file("go", "");
    assert!(lines.last().unwrap().contains("\"exit_code\":0"));
    assert!(judge.wait().unwrap().success());
}

#[test]
fn the_compilers_messages_and_the_diagnosis_are_events() {
    needs!("gcc");
    let dir = Dir::new();
    dir.user_settings("").case("1", "", "1").file("a.c", "int main() { return x; }");
    let built = first(&dir.judge("a.c --events").exits(1), "build_ended");
    assert_eq!(built["succeeded"], false);
    assert!(built["messages"].as_str().unwrap().contains("a.c:1:"), "{built}");

    dir.file("a.c", "int main() {\n int *volatile p = 0; return *p; }");
    let found = first(&dir.judge("a.c --events").exits(1), "diagnosis");
    assert_eq!(
        json!([found["case"], found["file"], found["line"]]),
        json!(["1", dir.path("a.c"), 2])
    );
    assert_eq!(dir.judge("a.c --json").gets("RE").json()[0]["diagnosis"]["line"], 2);
}

#[test]
fn warnings_and_errors_are_events_too() {
    let dir = Dir::new();
    let run = dir.judge("nothing --events").exits(2);
    assert_eq!(names(&run), ["error", "ended"]);
    assert!(first(&run, "error")["text"].as_str().unwrap().contains("nothing"));

    dir.case("cases/1", "", "").script("class/ann", "true").file("class/notes.pdf", "");
    let warning = first(&dir.judge("class -d cases --events").exits(0), "warning");
    assert!(warning["text"].as_str().unwrap().contains("notes.pdf"));
}

#[test]
fn verify_frames_each_problem_and_stress_ends_in_a_result() {
    let dir = three_cases("");
    dir.file("p/submissions/accepted/a.sh", DOUBLE).file("n.spec", "n in 1..9");
    let mut told = names(&dir.judge("verify p --events").exits(0));
    told.retain(|name| !name.starts_with("case") && !name.starts_with("build"));
    assert_eq!(told.join(" "), "run_started problem_started result problem_ended run_ended ended");

    let run = dir.file("my.sh", "echo 2").judge("stress my.sh -d p --gen n.spec --events");
    assert_eq!(first(&run.exits(1), "result")["result"]["stress"]["found"]["input"], "2\n");
}
