//! A search forks most of its runs. That must never show in what it reports.

use crate::kit::{Dir, LINUX, Run, needs, needs_isolation};

/// Runs `BODY` on the number `n`, and then prints it. A forked copy has its parent's executable.
const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
    char path[40]; struct stat own, parent; int n;
    sprintf(path, "/proc/%d/exe", getppid());
    stat("/proc/self/exe", &own);
    int forked = !stat(path, &parent) && own.st_ino == parent.st_ino;
    scanf("%d", &n);
    BODY;
    printf("%d\n", n);
}"#;

/// The input is the seed.
fn problem() -> Dir {
    let dir = Dir::new();
    let generator = "#include <stdio.h>\nint main(int n, char **words) { puts(words[1]); }";
    dir.file("maker.c", generator).file("right.c", C.replace("BODY", ""));
    dir
}

fn stress(dir: &Dir, arguments: &str) -> Run {
    let common = "--gen maker.c --brute right.c --runs 60 -j 1 --json --no-diagnose";
    dir.judge(&format!("stress {arguments} {common}"))
}

fn stress_c(dir: &Dir, body: &str, flags: &str) -> Run {
    let log = dir.path("log");
    let body =
        format!("{body}; FILE *log = fopen({log:?}, \"a\"); if (log) fputc('0' + forked, log)");
    stress(dir.file("sol.c", C.replace("BODY", &body)), &format!("sol.c {flags}"))
}

fn forked_runs(dir: &Dir) -> usize {
    dir.read("log").matches('1').count()
}

#[test]
fn a_late_failure_of_any_kind_is_found_among_forked_runs() {
    needs!("gcc");
    let faults = [
        ("n++", "WA"),
        ("abort()", "RE"),
        ("return 3", "RE"),
        ("for (volatile long i = 0; i < 2e10; i++)", "TLE"),
        (
            "volatile char *big = malloc(1 << 27); for (int i = 0; i < 1 << 27; i += 4096) big[i] = 1",
            "MLE",
        ),
    ];
    for (fault, verdict) in faults {
        let dir = problem();
        let flags = "--isolation off -t 1 -m 64 --shrink-budget 0";
        let run = stress_c(&dir, &format!("if (n == 50) {{ {fault}; }}"), flags).gets(verdict);
        assert_eq!(run.json()[0]["stress"]["found"]["input"], "50\n");
        assert_eq!(forked_runs(&dir) > 0, LINUX);
    }
}

#[test]
fn a_failure_of_forked_runs_alone_is_not_reported_and_ends_the_forking() {
    needs!("gcc");
    let dir = problem();
    let run = stress_c(&dir, "n += forked && n >= 30", "--isolation off").gets("AC");
    assert!(dir.read("log").ends_with(&"0".repeat(31)));
    assert_eq!(run.stderr.contains("got WA at seed 30"), LINUX, "{run}");
}

#[test]
fn a_crash_that_happens_only_once_is_never_passed_over() {
    needs!("gcc");
    for (seed, is_forked) in [(1, false), (30, LINUX)] {
        let dir = problem();
        let body = format!("if (n == {seed} && !mkdir({:?}, 0700)) abort()", dir.path("crashed"));
        let run = stress_c(&dir, &body, "--isolation off --shrink-budget 0");
        match is_forked {
            true => run.gets("AC").says("got RE at seed 30"),
            false => run.gets("RE"),
        };
    }
}

#[test]
fn a_cache_with_a_space_in_its_path_does_not_stop_the_forking() {
    needs!("gcc");
    let dir = problem();
    stress_c(&dir, "", "--shrink-budget 0").gets("AC");
    let mut command =
        dir.command("stress sol.c --gen maker.c --brute right.c --runs 20 -j 1 --isolation off");
    Run::of(command.env("JUDGE_CACHE_DIR", dir.path("my cache"))).exits(0);
    assert_eq!(forked_runs(&dir) > 0, LINUX);
}

#[test]
fn a_python_file_that_is_never_closed_is_still_written() {
    needs!("gcc", "python3");
    let dir = problem();
    let source = "class Out: file = open('out.txt', 'w')
n = int(open('in.txt').read()); print('debug'); Out.file.write(str(n + BUG))";
    dir.file("sol.py", source.replace("BUG", "(n == 30)"))
        .file("ref.py", source.replace("BUG", "0"));
    let files = "--input-file in.txt --output-file out.txt --shrink-budget 0";
    dir.judge(&format!("stress sol.py --gen maker.c --brute ref.py --runs 40 -j 1 --json {files}"))
        .gets("WA");
}

#[test]
fn a_program_that_is_right_only_when_forked_is_still_caught() {
    needs!("gcc");
    stress_c(&problem(), "n += !forked && n >= 10", "").gets("WA");
}

#[test]
fn the_reported_memory_is_that_of_an_ordinary_run() {
    needs!("gcc");
    let body = "volatile char *big = malloc(1 << 26);
        for (int i = 0; i < (forked ? 1 << 26 : 0); i += 4096) big[i] = 1";
    let run = stress_c(&problem(), &format!("if (n == 30) {{ {body}; }}"), "").gets("AC");
    let cases = run.json()[0]["cases"].as_array().unwrap().clone();
    assert!(cases.iter().all(|case| case["memory_kib"].as_u64().unwrap() < 32 * 1024));
}

#[test]
fn a_forked_run_is_isolated() {
    needs_isolation!();
    needs!("gcc");
    let dir = problem();
    stress_c(&dir, "", "").gets("AC");
    assert!(!dir.path("log").exists());
}

#[test]
fn a_program_that_takes_no_library_is_started_anew_each_time() {
    needs!("gcc");
    if LINUX {
        let dir = problem();
        dir.file("judge.toml", "[languages.c]\nflags = '-O2 -static'");
        stress_c(&dir, "n += n == 50", "--isolation off --shrink-budget 0").gets("WA");
        assert_eq!(forked_runs(&dir), 0);
    }
}

#[test]
fn the_usual_ways_to_read_print_and_exit_in_python_all_work_in_a_fork() {
    needs!("gcc", "python3");
    let styles = [
        "print(answer(input()))",
        "print(answer(open(0).read())); exit()",
        "out = open(1, 'w'); out.write(answer(sys.stdin.buffer.read()))",
        "import atexit; atexit.register(print, answer(os.read(0, os.fstat(0).st_size)))",
        "import threading; threading.Timer(0.002, lambda: print(answer(input()))).start()",
        "import own; assert __name__ == '__main__' and len(sys.argv) == 1; print(answer(own.line))",
    ];
    for style in styles {
        let dir = problem();
        let opening = format!(
            "import os, sys\nwith open({:?}, 'a') as log: log.write(str(int('_socket' in sys.modules)))
answer = lambda n: str(int(n) + (int(n) == 30))",
            dir.path("log")
        );
        dir.file("own.py", "line = input()").file("sol.py", format!("{opening}\n{style}\n"));
        let run = stress(&dir, "sol.py --isolation off --shrink-budget 0").gets("WA");
        assert_eq!(run.json()[0]["stress"]["found"]["output"].as_str().unwrap().trim(), "31");
        assert!(forked_runs(&dir) > 1, "{style}");
    }
}
