//! Targets, settings, exit codes, and what the judge says when it cannot go on.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use crate::kit::{Dir, Run};

const SHELL: &str = "[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'";

/// A workspace whose solutions are shell scripts.
fn workspace() -> Dir {
    let dir = Dir::new();
    dir.user_settings(SHELL);
    dir.file("problems/echo.sh", "cat").case("testdata/echo/1", "a", "a");
    dir.file("problems/two_words/main.sh", "echo 2").case("testdata/two-words/1", "", "2");
    dir
}

fn problems(run: Run) -> Vec<String> {
    run.exits(0).json().iter().map(|line| line["problem"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_source_and_two_text_files_make_a_problem() {
    let dir = workspace();
    assert_eq!(problems(dir.judge("--json")), ["echo", "two_words"]);
    assert_eq!(problems(dir.judge("Two-Words --json")), ["two_words"]);
    assert_eq!(problems(dir.judge("list --json")), ["echo", "two_words"]);
    dir.case("testdata/echo/2", "b", "c").judge("list").prints("echo       2 s, 256 MB  2 cases");
    dir.judge("").exits(1).prints("again: judge echo --case 2").prints("2 solutions: 1 AC, 1 WA");
}

#[test]
fn with_no_target_the_problem_you_stand_in_is_judged() {
    let dir = workspace();
    for (folder, judged) in [
        ("problems/two_words", "two_words"),
        ("testdata/echo", "echo"),
        ("testdata/two-words", "two_words"),
    ] {
        assert_eq!(
            problems(Run::of(dir.command("--json").current_dir(dir.path(folder)))),
            [judged]
        );
    }
    Dir::new().judge("").exits(2).says("judge sol.cpp");
}

#[test]
fn a_problem_may_be_called_like_a_command() {
    let dir = workspace();
    dir.file("problems/list.sh", "echo 1").case("testdata/list/1", "", "2");
    dir.judge("run list").exits(1).prints("again: judge run list --case 1");
    dir.judge("-q list").exits(0).prints("echo\nlist\n");
}

#[test]
fn the_command_that_repeats_a_case_keeps_the_flags_and_works() {
    let dir = Dir::new();
    dir.script("my sol", "echo 1").case("my cases/it's $x", "", "2").case("my cases/fine", "", "1");
    let run = dir.judge("'./my sol' -d 'my cases' -t 500ms --checker tokens").exits(1);
    let again =
        run.stdout.lines().find_map(|line| line.trim().strip_prefix("again: judge ")).unwrap();
    dir.judge(again).exits(1).prints("500 ms").prints("  1 WA  ");
}

#[test]
fn typos_get_suggestions() {
    let dir = workspace();
    dir.judge("ecoh").exits(2).says("did you mean `echo`?");
    dir.judge("verfy").exits(2).says("did you mean `verify`?");
    dir.judge("echo --checker token").exits(2).says("did you mean `tokens`?");
    dir.judge("zzz").exits(2).says("judge list");
}

#[test]
fn stronger_settings_win() {
    let dir = workspace();
    let limit = |flags: &str| {
        dir.judge(&format!("two_words --json {flags}")).gets("AC").json()[0]["time_limit_ms"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(limit(""), 2000.0);
    dir.user_settings(&format!("time_limit = 3\n{SHELL}"));
    assert_eq!(limit(""), 3000.0);
    dir.file("judge.toml", "time_limit = 4.5");
    assert_eq!(limit(""), 4500.0);
    dir.file("problems/two_words/problem.toml", "\u{feff}time_limit = '5000ms'\r\n");
    assert_eq!(limit(""), 5000.0);
    assert_eq!(limit("-t 6s"), 6000.0);
}

#[test]
fn a_judge_toml_below_the_workspaces_counts_too() {
    let dir = workspace();
    dir.file("judge.toml", "time_limit = 3\nmemory_limit = 99")
        .file("round/judge.toml", "time_limit = 4");
    Run::of(dir.command("echo").current_dir(dir.path("round"))).exits(0).prints("4 s, 99 MB");
}

#[test]
fn broken_settings_name_the_file_the_line_and_the_remedy() {
    for (text, remedy) in [
        ("time_limt = 2", "the nearest known key is `time_limit`"),
        ("time_limit = 0", "write 2, 1.5s or 500ms"),
        ("memory_limit = 268435456", "write 256"),
        ("checker = 'float:2'", "float:1e-6"),
        ("profile = 'spoj'", "codeforces"),
        ("protocol = 'spoj'", "`testlib`, `kattis`"),
        ("signature = 'int go()'", "Class.method"),
        ("aliases = [", "expected"),
    ] {
        let dir = workspace();
        dir.file("problems/two_words/problem.toml", format!("# mine\n{text}"));
        dir.judge("two_words").exits(2).says("problems/two_words/problem.toml:2:").says(remedy);
        dir.judge("echo").exits(0);
    }
}

#[test]
fn an_unreadable_case_is_named() {
    let dir = workspace();
    fs::set_permissions(dir.path("testdata/echo/1.in"), fs::Permissions::from_mode(0o000)).unwrap();
    // Root can read anything that exists.
    if File::open(dir.path("testdata/echo/1.in")).is_ok() {
        fs::remove_file(dir.path("testdata/echo/1.in")).unwrap();
        std::os::unix::fs::symlink("/nowhere", dir.path("testdata/echo/1.in")).unwrap();
    }
    dir.judge("echo").exits(2).says("testdata/echo/1.in");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_the_judges_failure() {
    Run::of(workspace().command("echo").stdout(File::create("/dev/full").unwrap()))
        .exits(3)
        .says("the disk is full");
}

#[test]
fn an_unwritable_cache_or_scratch_folder_says_how_to_move_it() {
    let dir = workspace();
    for variable in ["JUDGE_CACHE_DIR", "TMPDIR"] {
        Run::of(dir.command("echo").env(variable, dir.path("problems/echo.sh/sub")))
            .exits(3)
            .says(variable);
    }
}

#[test]
fn a_closed_stdout_leaves_the_exit_code_to_tell() {
    let dir = workspace();
    for (answer, code) in [("a", 0), ("b", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(dir.file("testdata/echo/1.out", answer).command("echo").stdout(writer));
        assert_eq!(run.exits(code).stderr, "");
    }
}

#[test]
fn a_pipe_gets_no_colour_and_no_progress_unless_asked() {
    let dir = workspace();
    assert_eq!(dir.judge("echo").never_says("\x1b").stderr, "");
    dir.judge("echo --color always").prints("\x1b[");
    assert_eq!(dir.judge("echo -q").exits(0).stdout, "");
    dir.judge("echo -v").prints("  AC  1  ");
}

#[test]
fn a_file_that_cannot_run_is_refused() {
    let dir = workspace();
    dir.file("notes.txt", "").case("1", "", "").judge("notes.txt").exits(2).says("not executable");
    dir.script("lost", "")
        .file("lost", "#!/nowhere/sh")
        .judge("./lost")
        .exits(3)
        .says("its #! line");
}
