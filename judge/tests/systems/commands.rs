//! Each command's main job, on files as people name and save them.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::background::Background;
use crate::kit::{Dir, Run, needs};
use crate::{DOUBLE_CPP, DOUBLE_PY, PYTHON};

/// As PowerShell's `>` writes it.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn paths_may_be_long_and_in_any_script() {
    needs!("g++");
    let (dir, home) = (Dir::new(), "Задача 解 (1)");
    let deep = ["a rather long name for a folder"; 10].join("/");
    let source = "#include \"n.h\"\n#include <cstdio>\nint main() { printf(\"%d\\n\", N); }";
    dir.file(&format!("{home}/решение.cpp"), source).file(&format!("{home}/n.h"), "#define N 7");
    dir.case(&format!("{home}/tests/{deep}/1"), "", utf16("7\r\n"));
    let solution = dir.path(home).join("решение.cpp");
    let judge = || Run::of(dir.command("--json").arg(&solution));
    assert_eq!(judge().gets("AC").cases("name"), [format!("{deep}/1")]);
    dir.file(&format!("{home}/n.h"), "#define N 8");
    judge().gets("WA");
    dir.file(&format!("{home}/решение.cpp"), "int main() { oops; }");
    judge().gets("CE").prints("решение.cpp:1:14");
}

#[test]
fn gccs_header_of_everything_works_with_any_compiler() {
    needs!("g++");
    let source = "#include <bits/stdc++.h>\nusing namespace std;
        int main() { map<int, bitset<3>> m; m[0] = __gcd(12, 18); cout << m[0] << __lg(1024LL); }";
    Dir::new().file("sol.cpp", source).case("1", "", "11010").judge("sol.cpp --json").gets("AC");
}

#[test]
fn new_add_run_and_clean_work_together() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.judge("new twice -l python").exits(0);
    dir.file("problems/twice/main.py", DOUBLE_PY).file("typed", utf16("21\r\n"));
    let typed = File::open(dir.path("typed")).unwrap();
    Run::of(dir.command("add twice --name 1 --answer solution").stdin(typed)).exits(0);
    assert_eq!(dir.read("testdata/twice/1.in") + &dir.read("testdata/twice/1.out"), "21\n42\n");

    let judge =
        |arguments| Run::of(dir.command(arguments).env("JUDGE_CACHE_DIR", dir.path("cache")));
    for _ in 0..2 {
        judge("TWICE --resume kept.jsonl --html page.html --junit junit.xml")
            .exits(0)
            .prints("1 AC");
    }
    judge("report kept.jsonl").exits(0).prints("AC");
    judge("clean").exits(0);
    assert_eq!(dir.path("cache/judge-cache-1").read_dir().unwrap().count(), 0);
}

#[test]
fn exec_reads_a_file_and_passes_the_exit_code_on() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("sol.py", format!("{DOUBLE_PY}\nexit(7)")).file("typed", "21\n");
    let fed = |words| Run::of(dir.command(words).stdin(File::open(dir.path("typed")).unwrap()));
    fed("exec sol.py").exits(7).prints("42");
    fed("sol.py").exits(2).says("`judge exec sol.py`");
}

#[test]
fn a_testing_tool_starts_the_solution() {
    needs!(PYTHON);
    let tool = "import subprocess, sys
solution = subprocess.Popen(' '.join(sys.argv[2:]), shell=True, stdin=-1, stdout=-1, text=True)
print(open(sys.argv[1]).read(), file=solution.stdin, flush=True)
if solution.stdout.readline() != '2\\n': sys.exit('not two')";
    let dir = Dir::new();
    dir.file("testing_tool.py", tool).file("sol.py", DOUBLE_PY).file("1.in", "1").file("2.in", "2");
    let run = dir.judge("sol.py --json");
    assert_eq!(run.cases("verdict"), ["AC", "WA"], "{run}");
}

#[test]
fn stress_finds_and_saves_a_counterexample() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("input.spec", "n in 1..9").file("right.py", DOUBLE_PY);
    dir.file("wrong.py", "print(min(2 * int(input()), 4))");
    dir.judge("stress wrong.py --brute right.py --runs 50 --shrink-budget 600 --save found")
        .exits(1);
    assert_eq!(dir.read("found/stress-1.in") + &dir.read("found/stress-1.out"), "3\n6\n");
}

#[test]
fn a_package_is_verified_as_a_folder_and_as_a_zip() {
    needs!("g++", PYTHON);
    let validator = "import sys\nsys.exit(42 if sys.stdin.buffer.read()[1:] == b'\\n' else 43)";
    let checker =
        "import sys\nsys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)";
    let files = [
        ("problem.yaml", "validation: custom\n"),
        (".timelimit", "10\n"),
        ("data/sample/1.in", "1\n"),
        ("data/sample/1.ans", "2\n"),
        ("data/secret/small/2.in", "2\n"),
        ("data/secret/small/2.ans", "4\n"),
        ("input_validators/strict.py", validator),
        ("output_validators/same/same.py", checker),
        ("submissions/accepted/right.cpp", DOUBLE_CPP),
        ("submissions/wrong_answer/two.py", "print(2)"),
    ];
    let dir = Dir::new();
    dir.file("p/problem.yaml", "");
    let mut zip = ZipWriter::new(File::create(dir.path("z.zip")).unwrap());
    for (name, text) in files {
        dir.file(&format!("p/{name}"), text);
        zip.start_file(format!("z/{name}"), SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    for package in ["p", "z.zip"] {
        let run = dir.judge(&format!("verify {package} --json")).exits(0);
        assert_eq!(run.cases("name"), ["sample/1", "secret/small/2"]);
        assert_eq!(run.json().len(), 2);
        run.prints("/submissions/wrong_answer/two.py");
    }
}

#[test]
fn a_problem_arrives_even_if_it_has_a_devices_name() {
    needs!(PYTHON);
    let dir = Dir::new();
    let judge = Background::start(&dir, "listen --port 0 -l python");
    let greeting = judge.until("listening on");
    let port = greeting.split_once("localhost:").unwrap().1.split(';').next().unwrap();
    let body = json!({
        "name": "Con", "group": "", "url": "https://example.com/1", "memoryLimit": 256,
        "timeLimit": 9000, "tests": [{"input": "1\n", "output": "2\n"}],
    })
    .to_string();
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port.parse().unwrap())).unwrap();
    let length = body.len();
    write!(stream, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n{body}")
        .unwrap();
    stream.read_exact(&mut [0]).unwrap();
    judge.until(" MB, ");
    let problem = dir.path("problems").read_dir().unwrap().next().unwrap().unwrap();
    let name = problem.file_name().into_string().unwrap();
    dir.file(&format!("problems/{name}/main.py"), DOUBLE_PY).judge(&name).exits(0).prints("1 AC");
}

#[test]
fn a_bundle_holds_its_headers() {
    needs!("g++");
    let dir = Dir::new();
    dir.file("sol.cpp", "#include \"lib/all.h\"\r\n").file("lib/all.h", DOUBLE_CPP);
    dir.case("tests/1", "4", "8");
    for _ in 0..2 {
        dir.judge("bundle sol.cpp -o one.cpp").exits(0).says("1 AC");
    }
    assert!(dir.read("one.cpp").contains("2 * n"));
}

#[test]
fn watch_judges_each_save() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("sol.py", "print(0)").case("tests/1", "4", "8");
    let judge = Background::start(&dir, "watch sol.py -t 10");
    judge.until("1 WA");
    dir.file("sol.py", DOUBLE_PY);
    judge.until("1 AC");
}
