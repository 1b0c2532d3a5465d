//! `judge listen`, on a port that the system chooses.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::background::Background;
use crate::kit::{Dir, Run, needs};

struct Listener {
    judge: Background,
    port: u16,
}

impl Listener {
    fn start(dir: &Dir, flags: &str) -> Self {
        let judge = Background::start(dir, &format!("listen --port 0 {flags}"));
        let greeting = judge.until("listening on");
        let port = greeting.split_once("localhost:").unwrap().1.split(';').next().unwrap();
        Self { port: port.parse().unwrap(), judge }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap()
    }

    /// The status of the reply.
    fn send(&self, request: &str) -> String {
        exchange(self.connect(), request)
    }

    /// Posts as the extension does, and waits until the files are there.
    fn receive(&self, problem: &Value) -> String {
        assert_eq!(self.send(&post("Origin: moz-extension://id\r\n", problem)), "200");
        self.judge.until(" MB, ")
    }
}

fn exchange(mut stream: TcpStream, request: &str) -> String {
    stream.write_all(request.as_bytes()).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply.rsplit("HTTP/1.1 ").next().unwrap()[..3].to_owned()
}

fn post(headers: &str, body: &impl ToString) -> String {
    let body = body.to_string();
    format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// A post with one sample, and with `changes`.
fn problem(title: &str, changes: Value) -> Value {
    let mut problem = json!({
        "name": title, "group": "Practice", "url": "https://example.com/1",
        "interactive": false, "memoryLimit": 512, "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}], "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": title, "size": 1},
    });
    problem.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    problem
}

fn names(dir: &Dir) -> Vec<String> {
    dir.judge("list -q").exits(0).stdout.lines().map(Into::into).collect()
}

#[test]
fn a_problem_arrives_ready_to_be_judged_with_its_limits_and_files() {
    needs!("python3");
    let dir = Dir::new();
    let files = json!({
        "input": {"type": "file", "fileName": "sum.in"},
        "output": {"type": "file", "fileName": "sum.out"},
    });
    let listener = Listener::start(&dir, "-l python");
    assert!(!dir.path("problems").exists());
    let said = listener.receive(&problem("A. Sum", files));
    assert!(said.contains("problems/a/main.py  1.5 s, 512 MB, 1 sample"), "{said}");
    assert!(dir.read("problems/a/problem.toml").contains("url = \"https://example.com/1\""));
    let solution = "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))";
    dir.file("problems/a/main.py", solution).judge("a --json").gets("AC");
}

#[test]
fn a_second_contest_gets_longer_names_throughout() {
    let dir = Dir::new();
    let listener = Listener::start(&dir, "");
    for (id, titles) in
        [("one", &["A. Sum", "B. Max"][..]), ("two", &["A. Sum", "B. Min", "C. Gcd"])]
    {
        for (index, title) in titles.iter().enumerate() {
            let batch = json!({"batch": {"id": id, "size": titles.len()}, "url": id});
            let said = listener.receive(&problem(title, batch));
            assert!(said.contains(&format!("({} of {})", index + 1, titles.len())), "{said}");
        }
    }
    assert_eq!(names(&dir), ["a", "a-sum", "b", "b-min", "c-gcd"]);
}

#[test]
fn every_title_gets_a_safe_name_of_its_own() {
    let dir = Dir::new();
    dir.case("testdata/old/1", "mine\n", "mine\n");
    let listener = Listener::start(&dir, "");
    for title in [
        "../../up",
        "",
        "?",
        "A/B",
        "a\\b",
        "CON",
        "List",
        "Old",
        "Problems",
        "\"\nchecker = 1\u{1b}",
        "排序",
    ] {
        assert!(!listener.receive(&problem(title, json!({}))).contains('\u{1b}'));
    }
    let expected = [
        "a-b",
        "a-b-2",
        "checker-1",
        "con-2",
        "list-2",
        "old-2",
        "pai-xu",
        "problem",
        "problem-2",
        "problems-2",
        "up",
    ];
    assert_eq!(names(&dir), expected);
}

#[test]
fn sending_again_adds_new_samples_and_changes_no_file() {
    let dir = Dir::new();
    let listener = Listener::start(&dir, "");
    listener.receive(&problem("A. Sum", json!({})));
    for folder in ["problems", "testdata"] {
        fs::rename(dir.path(folder).join("a"), dir.path(folder).join("sum")).unwrap();
    }
    let settings = dir.read("problems/sum/problem.toml").replace("1.5", "9");
    let mine = [
        ("problems/sum/main.rs", "mine"),
        ("problems/sum/problem.toml", &settings),
        ("testdata/sum/sample-1.out", "mended"),
        ("testdata/sum/sample-2.in", "typed"),
    ];
    mine.iter().for_each(|(file, text)| _ = dir.file(file, text));

    let tests = json!([{"input": "1 2\n", "output": "3\n"}, {"input": "4 4\n", "output": "8\n"}]);
    assert!(listener.receive(&problem("A. Sum", json!({"tests": tests}))).contains("1 new sample"));
    mine.iter().for_each(|(file, text)| assert_eq!(dir.read(file), *text));
    assert_eq!(dir.read("testdata/sum/sample-3.out"), "8\n");
    assert_eq!(names(&dir), ["sum"]);
    for note in [
        "time limit that came (1.5 s) differs from the stored one (9 s)",
        "answer that came for sample-1 differs from the stored one, which is kept; it is `3`",
        "sample-2 did not come again",
    ] {
        listener.judge.until(note);
    }
}

#[test]
fn a_pattern_files_problems_by_contest_and_a_letter_means_the_latest() {
    needs!("python3");
    let dir = Dir::new();
    dir.judge("listen --port 0 --pattern '../{problem}'").exits(2).says("may hold only");
    dir.judge("listen --port 0 --pattern '{contest}'").exits(2).says("must have {problem}");
    dir.file("problems/a/main.py", "print(0)").case("testdata/a/1", "", "1");
    dir.file("templates/main.py", "print(3)");
    let listener = Listener::start(&dir, "--pattern {judge}/{contest}/{problem}");
    let send = |title, contest| {
        let url = format!("https://example.com/contests/{contest}/tasks/{title}");
        listener.receive(&problem(title, json!({"group": "AtCoder - A Round", "url": url})))
    };
    for (title, contest) in
        [("A. Sum", "aux"), ("B. Max", "aux"), ("Long Name", "aux"), ("A. Min", "r2")]
    {
        send(title, contest);
    }
    assert_eq!(
        names(&dir),
        ["a", "atcoder/aux-2/a", "atcoder/aux-2/b", "atcoder/aux-2/long-name", "atcoder/r2/a"]
    );
    let judged = |folder, word| {
        let run = Run::of(dir.command(&format!("{word} --json")).current_dir(dir.path(folder)));
        Vec::from_iter(run.json().iter().map(|line| line["problem"].as_str().unwrap().to_owned()))
    };
    assert_eq!(judged("", "A"), ["atcoder/r2/a"]);
    assert_eq!(judged("", "aux-2/a long-name"), ["atcoder/aux-2/a", "atcoder/aux-2/long-name"]);
    assert_eq!(judged("problems/atcoder/aux-2/b", "a"), ["atcoder/aux-2/a"]);
    assert_eq!(judged("problems/atcoder/r2", ""), ["atcoder/r2/a"]);
    dir.judge("b").exits(2).says("no problem or file `b`");
    dir.judge("problems/a").exits(1).prints("judge problems/a/main.py");

    let watcher = Background::start(&dir, "watch");
    watcher.until("waiting");
    dir.file("problems/atcoder/aux-2/b/main.py", "print(4)");
    assert!(watcher.until("1 WA").contains("judge atcoder/aux-2/b"));
    assert!(send("A. Sum", "aux").contains("0 new samples"));
    assert_eq!(judged("", "b"), ["atcoder/aux-2/b"]);
}

#[test]
fn a_template_gets_its_fields_as_harmless_text() {
    let dir = Dir::new();
    let template = b"/* {{title}} {{url}} {{problem}} */ \xff {{1, 2}} {{other}}\r\n{{date}}";
    dir.file("templates/main.cpp", template);
    Listener::start(&dir, "").receive(&problem("A. */ \"Sum\"\n\\", json!({})));
    let source = fs::read(dir.path("problems/a/main.cpp")).unwrap();
    let (start, date) = source.split_at(source.len() - 10);
    assert_eq!(start, b"/* A. / Sum  https://example.com/1 a */ \xff {{1, 2}} {{other}}\r\n");
    assert!(matches!(date, [b'2', _, _, _, b'-', _, _, b'-', _, _]));
}

#[test]
fn unusable_limits_and_file_names_are_left_out_with_a_note() {
    let dir = Dir::new();
    let listener = Listener::start(&dir, "");
    let changes = json!({
        "timeLimit": 0, "memoryLimit": null, "input": {"type": "file", "fileName": "../x"},
        "tests": [{"input": "1\n", "output": ""}, {"input": "2\n", "output": "0.33333\n"}],
    });
    assert!(listener.receive(&problem("A. Sum", changes)).contains("2 s, 256 MB, 2 samples\n"));
    for note in ["time_limit", "memory_limit", "input_file", "sample-1 came without", "float:1e-6"]
    {
        listener.judge.until(note);
    }
    assert!(!dir.path("testdata/a/sample-1.out").exists());
}

#[test]
fn an_interactive_problem_gets_no_verdict_until_it_has_an_interactor() {
    needs!("rustc", "python3");
    let dir = Dir::new();
    Listener::start(&dir, "").receive(&problem("A. Guess", json!({"interactive": true})));
    assert!(dir.read("problems/a/dialogues.txt").contains("1 2"));
    dir.judge("a").exits(2).says("is interactive").says("problems/a/interactor.rs");
    dir.judge("bundle a").exits(0).prints("fn main");
    dir.file("testdata/a/1.in", "7\n").judge("a --json").gets("JE").prints("does not exist");
    dir.file("problems/a/interactor.py", "").judge("a --json").gets("AC");
}

#[test]
fn pages_and_nonsense_are_refused_and_scripts_are_served() {
    let dir = Dir::new();
    let listener = Listener::start(&dir, "");
    let refused = problem("Refused", json!({}));
    for (request, status) in [
        (post("Origin: https://example.com\r\n", &refused), "403"),
        (post("origin: null\r\n", &refused), "403"),
        (post("Origin: http://localhost:8000\r\n", &refused), "403"),
        (post("cph-submit: true\r\n", &refused), "404"),
        (post("", &"{\"name\": 1"), "400"),
        (post("", &refused)[..100].to_owned(), "400"),
        (post(&format!("Padding: {}\r\n", "x".repeat(40_000)), &refused), "400"),
        ("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n".into(), "413"),
        ("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nfffffffff\r\n".into(), "413"),
        ("OPTIONS / HTTP/1.1\r\nOrigin: https://example.com\r\n\r\n".into(), "404"),
        ("nonsense\r\n\r\n".into(), "400"),
    ] {
        assert_eq!(listener.send(&request), status, "{request:.200}");
    }
    listener.judge.until("came from a web page (https://example.com)");

    let body = r#"{"name": "Chunks", "tests": []}"#;
    let (first, rest) = body.split_at(16);
    let chunks = format!("10\r\n{first}\r\n{:x}\r\n{rest}\r\n0\r\n\r\n", rest.len());
    let head = "POST / HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n";
    assert_eq!(listener.send(&format!("{head}{chunks}")), "200");
    listener.judge.until("problems/chunks/main.rs");
    assert_eq!(names(&dir), ["chunks"]);
}

#[test]
fn a_sender_that_stalls_holds_up_nobody_and_is_dropped() {
    let dir = Dir::new();
    let listener = Listener::start(&dir, "");
    let mut stalled = listener.connect();
    stalled.write_all(b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{").unwrap();
    listener.receive(&problem("A. Sum", json!({})));
    let mut reply = String::new();
    stalled.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 408"), "{reply}");
}

#[test]
fn both_meanings_of_localhost_are_served_and_a_taken_port_is_named() {
    let dir = Dir::new();
    let listener = Listener::start(&dir, "");
    dir.judge(&format!("listen --port {}", listener.port)).exits(2).says("choose another");
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_ok() {
        let stream = TcpStream::connect((Ipv6Addr::LOCALHOST, listener.port)).unwrap();
        assert_eq!(exchange(stream, &post("", &problem("A. Sum", json!({})))), "200");
    }
}
