//! Verdicts, trees of processes and dialogues.

use std::io::{Read, read_to_string};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Stdio};

use crate::kit::{Dir, Run, eventually, needs};
use crate::{DOUBLE_PY, PYTHON};

#[test]
fn each_way_to_fail_gets_its_verdict_and_its_words() {
    needs!("g++");
    let on_windows = |there, elsewhere| if cfg!(windows) { there } else { elsewhere };
    let mut behaviours = vec![
        ("plain", "AC", ""),
        ("array", "AC", ""),
        ("deep", "AC", ""),
        ("noise", "AC", ""),
        ("wrong", "WA", "expected ok"),
        ("loop", "TLE", "CPU time"),
        ("sleep", "TLE", "idle"),
        ("flood", "OLE", "printed more than"),
        ("grow", "MLE", "the limit is 96 MB"),
        ("null", "RE", on_windows("access violation", "segmentation fault")),
        ("throw", "RE", "aborted"),
        ("assert", "RE", "aborted"),
        ("exit", "RE", "exited with code 7"),
    ];
    // ARM gives zero.
    behaviours.extend(cfg!(target_arch = "x86_64").then_some(("divide", "RE", "division by zero")));
    // On macOS the memory limit comes first. Wine has no stack left to report it, and exits with 0.
    let overflows = !cfg!(target_os = "macos") && std::env::var_os("WINEPREFIX").is_none();
    behaviours.extend(overflows.then_some(("endless", "RE", "stack overflow")));
    behaviours.extend(cfg!(windows).then_some(("status", "RE", "stack overflow")));
    let dir = Dir::new();
    dir.file("sol.cpp", include_str!("misbehave.cpp"));
    for (index, (word, ..)) in behaviours.iter().enumerate() {
        dir.case(&format!("{index}-{word}"), word, "ok\n");
    }
    let run = dir.judge("sol.cpp --json --all -t 1.5 -m 96");
    let results = run.cases("verdict").into_iter().zip(run.cases("message"));
    assert_eq!(results.len(), behaviours.len(), "{run}");
    for ((verdict, message), (word, expected, words)) in results.zip(behaviours) {
        assert!(verdict == expected && message.to_string().contains(words), "{word}\n{run}");
    }
}

#[test]
fn a_compile_error_names_the_users_file() {
    needs!("g++");
    let dir = Dir::new();
    dir.file("My sol.cpp", "int main() {\n  return x;\n}").case("1", "", "");
    dir.judge("'My sol.cpp'").exits(1).prints("CE").prints("My sol.cpp:2:10").never_says("cache");
}

#[test]
fn a_childs_time_and_memory_count() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("sol.py", "import subprocess, sys\nsubprocess.run([sys.executable, '-c', input()])");
    dir.case(
        "1",
        "import time; any(time.time() > end for end in [time.time() + 90] for _ in iter(int, 1))",
        "",
    );
    dir.case("2", "import time; held = b'x' * (300 << 20); time.sleep(90)", "");
    let run = dir.judge("sol.py --json --all -t 2 -m 128").prints("CPU time");
    assert_eq!(run.cases("verdict"), ["TLE", "MLE"], "{run}");
}

/// Writes a solution with a child, which keeps a connection open for as long as it lives.
pub fn lingering(dir: &Dir, then: &str) -> TcpListener {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let child = format!(
        "import socket, time; line = socket.create_connection(('127.0.0.1', {port})); line.send(b'!'); \
        print(flush=True); time.sleep(90); line.send(b'survived')"
    );
    let source = "import subprocess, sys, time
subprocess.Popen([sys.executable, '-c', input()], stdout=subprocess.PIPE).stdout.readline()";
    dir.file("sol.py", format!("{source}\n{then}")).case("1", child, "ok");
    listener
}

pub fn connection(listener: &TcpListener) -> TcpStream {
    let mut line = None;
    listener.set_nonblocking(true).unwrap();
    eventually("the child connects", || {
        line = listener.accept().ok();
        line.is_some()
    });
    let (line, _) = line.unwrap();
    line.set_nonblocking(false).unwrap();
    line
}

fn start(then: &str) -> (Dir, Child, TcpStream) {
    let dir = Dir::new();
    let listener = lingering(&dir, then);
    let mut command = dir.command("sol.py --json -t 60 --isolation off");
    let judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = connection(&listener);
    line.read_exact(&mut [0]).unwrap();
    (dir, judge, line)
}

/// A killed process resets its connection on some systems, and closes it on others.
pub fn survived(line: TcpStream) -> bool {
    read_to_string(line).is_ok_and(|said| said.contains("survived"))
}

#[test]
fn no_child_outlives_its_case_or_the_judge() {
    needs!(PYTHON);
    let (_dir, judge, line) = start("print('ok')");
    Run::from(judge.wait_with_output().unwrap()).gets("AC");
    assert!(!survived(line));

    let (_dir, mut judge, line) = start("time.sleep(90)");
    judge.kill().unwrap();
    judge.wait().unwrap();
    assert!(!survived(line));
}

#[test]
fn whoever_fails_first_in_a_dialogue_decides() {
    needs!(PYTHON);
    let interactor = "import sys
n = int(open(sys.argv[1]).read())
for _ in range(50 if n == 1 else 1):
    print(n, flush=True)
    if input() != str(2 * n): sys.exit('not twice')";
    let solution = "import os, sys
for line in sys.stdin:
    n = int(line)
    if n == 3: os._exit(5)
    if n != 4: print(2 * n + (n == 2), flush=True)
    if n == 2: os._exit(6)";
    let dir = Dir::new();
    dir.file("jury.py", interactor).file("sol.py", solution);
    (1..=4).for_each(|n| _ = dir.file(&format!("{n}.in"), n.to_string()));
    let run = dir.judge("sol.py --interactor jury.py --json --all -t 2");
    assert_eq!(run.cases("verdict"), ["AC", "WA", "RE", "TLE"], "{run}");
    run.prints("not twice").prints("did you flush?").prints(r"< 2\n> 5");
}

#[test]
fn a_checker_sees_the_lines_that_an_online_judge_would() {
    needs!(PYTHON);
    let dir = Dir::new();
    let checker = "import sys\nsys.exit(open(sys.argv[2], 'rb').read() != b'42\\n' * 30000)";
    dir.file("sol.py", format!("{DOUBLE_PY}\nfor _ in range(29999): print(42)"));
    dir.file("check.py", checker).case("1", "21\r\n", "");
    dir.judge("sol.py --checker check.py --json -t 10").gets("AC");
}
