//! What the judge inherits, and what happens around it, is never the solution's fault.

use std::process::Command;

use crate::kit::{Dir, LINUX, Run, c_main, needs};

/// Runs the judge from a shell that has run `setup` first.
fn judge_after(dir: &Dir, setup: &str, arguments: &str) -> Run {
    let judge = dir.command(arguments);
    let mut shell = Command::new("bash");
    shell.arg("-c").arg(format!("{setup}; exec \"$@\"")).arg("bash").arg(judge.get_program());
    shell.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(shell.args(judge.get_args()).current_dir(dir.path("")))
}

#[test]
fn a_soft_ulimit_is_lifted_and_a_hard_one_is_named() {
    needs!("gcc");
    let source = r#"int go(int n) { volatile char pad[999]; pad[n % 999] = 0; return n ? go(n - 1) + pad[n % 999] : 0; }
        // main
        static char line[1 << 21]; memset(line, ' ', sizeof line); fwrite(line, 1, sizeof line, stdout);
        for (int i = 0; i < 100; i++) if (dup(0) < 0) return perror("dup"), 1;
        static volatile char *big; big = malloc(700 << 20); *big = go(30000); puts("ok");"#;
    let dir = Dir::new();
    dir.file("sol.c", c_main(source)).case("1", "", "ok");
    let arguments = "sol.c --json -m 1024 -t 10 --checker tokens";
    dir.judge(arguments).gets("AC");
    // macOS has no limits on memory, and takes the stack from the executable.
    let count = if cfg!(target_os = "linux") { 5 } else { 2 };
    for limit in &["-f 1000", "-n 64", "-s 8192", "-v 600000", "-d 600000"][..count] {
        judge_after(&dir, &format!("ulimit -S {limit}"), arguments).gets("AC");
        let run = judge_after(&dir, &format!("ulimit {limit}"), arguments);
        run.exits(3).says(&format!("`ulimit {}` allows", &limit[..2]));
    }
}

#[test]
fn a_compiler_that_meets_a_ulimit_has_found_no_error() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("sol.c", "char big[4 << 20] = {1}; int main() {}").case("1", "", "");
    let setup = "export JUDGE_CACHE_DIR=cache; ulimit -f 1000";
    judge_after(&dir, setup, "sol.c").exits(3).says("`ulimit -f` allows");
    judge_after(&dir, "export JUDGE_CACHE_DIR=cache", "sol.c --json").gets("AC");
}

#[test]
fn ignored_signals_lose_no_time_and_hide_no_crash() {
    needs!("gcc");
    let source = r#"int n; scanf("%d", &n); if (n < 0) raise(SIGTERM); if (n > 1) signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < n; i++, wait(0)) if (!fork()) { while (clock() < CLOCKS_PER_SEC * 1.5 / n); _exit(0); }"#;
    let dir = Dir::new();
    dir.file("sol.c", c_main(source)).case("idle", "0", "").case("one", "1", "");
    dir.case("raises", "-1", "");
    // Linux's `ps` counts whole seconds.
    LINUX.then(|| dir.case("several", "15", ""));
    let run = judge_after(&dir, "trap '' CHLD TERM PIPE", "sol.c --json --all -t 0.3");
    let verdicts = run.cases("verdict");
    assert_eq!(verdicts, ["AC", "TLE", "RE", "TLE"][..verdicts.len()], "{run}");
    run.never_says("idle:");
}

#[test]
fn a_cache_that_vanishes_gives_no_verdict() {
    needs!("python3");
    let dir = Dir::new();
    let source = "import os, shutil\nif os.path.exists(cache := input()): shutil.rmtree(cache)";
    dir.file("sol.py", source).case("2", "none", "");
    dir.case("1", dir.path("cache").to_str().unwrap(), "");
    let judge = |cache: &str| {
        let mut command = dir.command("sol.py -j 1 --isolation off --resume kept.jsonl --json");
        Run::of(command.env("JUDGE_CACHE_DIR", dir.path(cache)))
    };
    judge("cache").exits(3).says("was removed while it was in use");
    judge("other").gets("AC").never_says("resumed");
}
