//! Limits and measurements. Every program here that misbehaves ends by itself within a minute.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::kit::{Dir, LINUX, Run, c_main, eventually, needs};

/// Spins until this thread has used so many milliseconds of CPU time, however busy the machine is.
const BURN: &str = "void *burn(void *ms) { struct timespec t;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long)ms);
    return 0; }
    void touch(long mb) { volatile char *p = malloc(mb << 20); for (long i = 0; i < mb << 20; i += 4096) p[i] = 1; }
    // main\n";

fn with_c(body: &str) -> Dir {
    let dir = Dir::new();
    dir.file("sol.c", c_main(&format!("{BURN}{body}"))).case("1", "1\n", "ok\n");
    dir
}

fn judge_c(body: &str, flags: &str) -> Run {
    with_c(body).judge(&format!("sol.c --json {flags}"))
}

fn number(run: &Run, field: &str) -> f64 {
    run.cases(field)[0].as_f64().unwrap()
}

#[test]
fn a_loop_is_stopped_even_if_it_ignores_sigterm_and_closes_stdout() {
    needs!("gcc");
    let run =
        judge_c("signal(SIGTERM, SIG_IGN); close(1); close(2); burn((void *)30000);", "-t 0.2")
            .gets("TLE")
            .prints("CPU time");
    assert!((200.0..5000.0).contains(&number(&run, "cpu_ms")));
}

#[test]
fn a_sleeper_is_told_that_it_was_idle() {
    needs!("gcc");
    judge_c(r#"sleep(50); puts("ok");"#, "-t 0.1").gets("TLE").prints("idle");
}

#[test]
fn threads_and_children_count_towards_cpu_time() {
    needs!("gcc");
    let threads = r#"pthread_t t; pthread_create(&t, 0, burn, (void *)220); burn((void *)220); pthread_join(t, 0); puts("ok");"#;
    judge_c(threads, "-t 0.3").gets("TLE");
    judge_c(r#"if (!fork()) burn((void *)30000); else wait(0), puts("ok");"#, "-t 0.2")
        .gets("TLE")
        .prints("CPU time");
}

#[test]
fn memory_counts_for_all_processes_together() {
    needs!("gcc");
    judge_c("fork(); touch(45); sleep(50);", "-m 64 -t 40").gets("MLE");
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
fn pages_shared_with_a_child_count_once() {
    needs!("gcc");
    judge_c(r#"touch(45); if (!fork()) return usleep(200000); wait(0); puts("ok");"#, "-m 64")
        .gets("AC");
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_the_solutions_time() {
    needs!("gcc");
    let dir = with_c(r#"burn((void *)150); puts("ok");"#);
    dir.judge("sol.c --json").gets("AC");
    // Children inherit this thread's one core, where ten rivals keep the solution waiting for
    // longer than it may be idle.
    let mut core = rustix::thread::CpuSet::new();
    core.set(rustix::thread::sched_getcpu());
    rustix::thread::sched_setaffinity(None, &core).unwrap();
    (2..=10).for_each(|case| _ = dir.case(&case.to_string(), "1\n", "ok\n"));
    let run = dir.judge("sol.c --json -t 0.2 -j 10").gets("AC");
    assert!(run.cases("wall_ms").iter().any(|wall| wall.as_f64().unwrap() > 200.0));
}

#[test]
fn untouched_memory_is_free() {
    needs!("gcc");
    judge_c(r#"static volatile char big[1 << 30]; big[1 << 20] = 1; puts("ok");"#, "").gets("AC");
}

#[test]
fn too_much_memory_is_reported_with_its_peak() {
    needs!("gcc");
    let run = judge_c(r#"touch(70); puts("ok");"#, "-m 64").gets("MLE");
    assert!(number(&run, "memory_kib") > 70.0 * 1024.0);
    judge_c("for (int i = 0; i < 4000; i++) touch(1);", "-m 64 -t 20")
        .gets("MLE")
        .prints("stopped at");
}

#[test]
fn the_judges_own_memory_is_not_the_solutions() {
    needs!("gcc");
    judge_c(r#"puts("ok");"#, "-m 8").gets("AC");
    let run = judge_c(r#"puts("ok");"#, "").gets("AC");
    assert!(!LINUX || number(&run, "memory_kib") < 3.0 * 1024.0, "{run}");
}

#[test]
fn the_stack_may_use_the_memory_limit_and_no_more() {
    needs!("gcc");
    let dir = Dir::new();
    let source =
        "int go(int n) { volatile char pad[32]; pad[0] = 1; return n ? go(n - 1) + pad[0] : 0; }
        // main\n int n; scanf(\"%d\", &n); printf(\"%d\\n\", go(n));";
    dir.file("sol.c", c_main(source)).case("deep", "1000000", "1000000").case("endless", "-1", "0");
    dir.judge("sol.c --json --case deep -t 10").gets("AC");
    dir.judge("sol.c --json --case endless -m 48 -t 10").gets("RE").prints("stack overflow");
}

#[test]
fn endless_printing_is_an_output_limit() {
    needs!("gcc");
    let flood = "static char line[1 << 16]; alarm(50); for (;;) write(1, line, sizeof line);";
    judge_c(flood, "").gets("OLE").prints("64 MB");
    judge_c(&format!("signal(SIGXFSZ, SIG_IGN); {flood}"), "").gets("OLE");
}

#[test]
fn stderr_is_not_judged_and_only_an_excerpt_is_shown() {
    needs!("gcc");
    let noise = r#"static char line[1 << 20]; memset(line, 'x', sizeof line); fputs("first\n", stderr);
        for (int i = 0; i < 100; i++) write(2, line, sizeof line); fputs("\nlast\n", stderr);"#;
    judge_c(&format!(r#"{noise} puts("ok");"#), "").gets("AC");
    let run = with_c(&format!(r#"{noise} puts("no");"#))
        .judge("sol.c")
        .exits(1)
        .prints("stderr: first")
        .prints("last");
    assert!(run.stdout.len() < 2000);
}

#[test]
fn input_may_be_left_unread_or_lack_its_last_newline() {
    let dir = Dir::new();
    dir.script("quick", "echo ok").case("big", "7\n".repeat(5 << 20), "ok\n");
    dir.judge("./quick --json").gets("AC");
    let dir = Dir::new();
    dir.script("reader", "read line && echo $line").case("bare", "ok", "ok\n");
    dir.judge("./reader --json").gets("AC");
}

#[test]
fn right_answer_followed_by_a_crash_is_a_runtime_error() {
    needs!("gcc");
    judge_c(r#"puts("ok"); return 1;"#, "").gets("RE").prints("exited with code 1");
    judge_c(r#"puts("ok"); fflush(stdout); abort();"#, "").gets("RE").prints("SIGABRT");
}

#[test]
fn bytes_that_are_no_text_are_shown_escaped() {
    needs!("gcc");
    with_c(r#"puts("\xff\033[2J"); fputs("\033[1m", stderr);"#)
        .judge("sol.c")
        .exits(1)
        .prints(r"\xff\x1b[2J")
        .never_says("\x1b");
}

#[test]
fn online_judge_is_defined_and_the_environment_is_clean() {
    needs!("gcc");
    let dir =
        with_c("\n#ifdef ONLINE_JUDGE\n if (!getenv(\"RUST_BACKTRACE\")) puts(\"ok\");\n#endif\n");
    Run::of(dir.command("sol.c --json").env("RUST_BACKTRACE", "1")).gets("AC");
}

#[test]
fn a_near_miss_reports_its_time_and_a_close_pass_gets_a_warning() {
    needs!("gcc");
    let run =
        judge_c(r#"burn((void *)520); puts("ok");"#, "-t 0.5 -j 1").gets("TLE").prints("used 5");
    assert!(number(&run, "cpu_ms") >= 520.0);
    with_c(r#"burn((void *)400); puts("ok");"#)
        .judge("sol.c -t 0.5")
        .exits(0)
        .prints("% of the time limit");
}

#[test]
fn a_near_miss_among_neighbours_is_repeated_alone() {
    needs!("gcc");
    let slow_once = r#"char path[999]; scanf("%998[^\n]", path); if (open(path, O_CREAT | O_EXCL, 0600) >= 0) burn((void *)520); puts("ok");"#;
    for (jobs, verdict) in [(1, "TLE"), (2, "AC")] {
        let dir = with_c(slow_once);
        dir.file("1.in", dir.path("marker").to_str().unwrap());
        dir.judge(&format!("sol.c --json -t 0.5 --isolation off -j {jobs}")).gets(verdict);
    }
}

#[test]
fn the_first_failure_in_natural_order_decides_whatever_the_jobs() {
    let dir = Dir::new();
    // Case 2 fails only once case 10 has.
    let failed = dir.path("../failed").display().to_string();
    let wait = format!("for _ in $(seq 999); do [ -e '{failed}' ] || sleep 0.05; done; echo no");
    let body = format!("10) touch '{failed}'; exit 1;; 2) {wait};; *) echo $n");
    dir.script("sol", &format!("read n; case $n in {body};; esac"));
    (1..=12).for_each(|n| _ = dir.case(&n.to_string(), n.to_string(), n.to_string()));
    let judge = |flags: &str| dir.judge(&format!("./sol --json -t 60 --isolation off {flags}"));
    for jobs in [8, 1] {
        let run = judge(&format!("-j {jobs}")).gets("WA");
        assert_eq!((&run.cases("name")[9], &run.cases("verdict")[9]), (&"10".into(), &"RE".into()));
        let run = judge(&format!("--fail-fast -j {jobs}")).gets("WA");
        assert!(run.cases("verdict")[2..].iter().all(|verdict| verdict == "SKIP"));
    }
}

#[test]
fn three_time_outs_are_enough_unless_all_cases_are_asked_for() {
    needs!("gcc");
    let dir = with_c("burn((void *)30000);");
    (2..=4).for_each(|case| _ = dir.case(&case.to_string(), "", ""));
    assert_eq!(dir.judge("sol.c --json -t 20ms").cases("verdict"), ["TLE", "TLE", "TLE", "SKIP"]);
    assert_eq!(dir.judge("sol.c --json -t 20ms --all").cases("verdict"), ["TLE"; 4]);
}

#[test]
fn one_case_leaves_nothing_for_the_next() {
    let dir = Dir::new();
    dir.script("sol", "ls -A; mkdir -m 0 locked; echo x > left; echo done")
        .case("1", "", "done")
        .case("2", "", "done");
    dir.judge("./sol --json -j 1").gets("AC");
    assert!(!dir.path("left").exists());
}

#[test]
fn named_files_stand_in_for_the_streams() {
    let dir = Dir::new();
    dir.script("files", "cat x.in > x.out; echo debug")
        .script("streams", "cat x.in")
        .case("1", "5\r\n", "5");
    dir.script("cheat", &format!("ln -s {} x.out", dir.path("1.out").display()));
    dir.file("problem.toml", "input_file = 'x.in'\noutput_file = 'x.out'");
    dir.judge("./files --json").gets("AC");
    dir.judge("./streams --json").gets("WA").prints("did not write x.out");
    dir.judge("./cheat --json").gets("WA");
    dir.judge("./files --output-file ../x").exits(2).says("plain file name");
}

/// A solution and its child, which both hold the returned pipe open for as long as they live.
fn lingering(child_setup: &str, ending: &str) -> Dir {
    let body = format!(
        r#"char path[999]; scanf("%998[^\n]", path); int ready[2]; pipe(ready); int pipe = open(path, O_WRONLY);
        if (!fork()) {{ {child_setup} write(pipe, "!", 1); write(ready[1], "!", 1); sleep(50); return write(pipe, "survived", 8); }}
        read(ready[0], path, 1); {ending}"#
    );
    let dir = with_c(&body);
    dir.file("1.in", dir.path("pipe").to_str().unwrap());
    assert!(Command::new("mkfifo").arg(dir.path("pipe")).status().unwrap().success());
    dir
}

fn survivors_after(dir: &Dir, signal: Option<Signal>) -> (Run, String) {
    fs::create_dir(dir.path("tmp")).unwrap();
    let mut command = dir.command("sol.c --json -t 40 --isolation off");
    let judge = command.env("TMPDIR", dir.path("tmp")).stdout(Stdio::piped()).spawn().unwrap();
    let mut pipe = File::open(dir.path("pipe")).unwrap();
    pipe.read_exact(&mut [0]).unwrap();
    signal.into_iter().for_each(|signal| kill_process(Pid::from_child(&judge), signal).unwrap());
    let run = judge.wait_with_output().unwrap().into();
    let survivors = std::io::read_to_string(pipe).unwrap();
    eventually("the scratch folders are gone", || {
        fs::read_dir(dir.path("tmp")).unwrap().next().is_none()
    });
    (run, survivors)
}

#[test]
fn a_child_left_behind_is_killed_and_delays_nothing() {
    needs!("gcc");
    let (run, survivors) =
        survivors_after(&lingering(if LINUX { "setsid();" } else { "" }, r#"puts("ok");"#), None);
    assert_eq!((run.gets("AC").code, &*survivors), (Some(0), ""));
}

#[test]
fn nothing_outlives_the_judge() {
    needs!("gcc");
    for (signal, code) in [(Signal::KILL, None), (Signal::INT, Some(130))] {
        let (run, survivors) = survivors_after(
            &lingering("setsid();", r#"sleep(50); write(pipe, "survived", 8);"#),
            Some(signal),
        );
        assert_eq!((run.code, &*survivors), (code, ""));
    }
}

#[test]
fn a_short_input_after_a_long_one_has_nothing_of_it() {
    let dir = Dir::new();
    dir.case("1", "a long input\n", "a long input\n").case("2", "short\n", "short\n");
    dir.script("sol", "cat").judge("sol -j 1 --json").gets("AC");
}

#[test]
fn flags_that_one_run_sets_on_its_streams_do_not_reach_the_next() {
    needs!("python3");
    let dir = Dir::new();
    let source = "import fcntl, os
for stream in 0, 2:
    assert not fcntl.fcntl(stream, fcntl.F_GETFL) & (os.O_APPEND | os.O_NONBLOCK)
    fcntl.fcntl(stream, fcntl.F_SETFL, os.O_APPEND | os.O_NONBLOCK)
print(input())";
    dir.case("1", "1", "1").case("2", "2", "2").file("sol.py", source);
    dir.judge("sol.py -j 1 --json").gets("AC");
}
