//! What only Windows has.

use std::os::windows::process::CommandExt;
use std::process::Command;
use std::{env, fs};

use crate::kit::{Dir, Run, needs};
use crate::processes::{connection, lingering, survived};
use crate::{DOUBLE_CPP, DOUBLE_PY, PYTHON};

/// Another program, in the folder and with the variables that the judge would have.
fn beside_judge(dir: &Dir, program: &str) -> Command {
    let (judge, mut command) = (dir.command(""), Command::new(program));
    command.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(dir.path(""));
    command
}

#[test]
fn nothing_is_isolated_and_the_plain_path_does_not_mention_it() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("../config/judge/judge.toml", "").file("sol.py", DOUBLE_PY).case("1", "1", "2");
    assert_eq!(dir.judge("sol.py").exits(0).stderr, "");
    dir.judge("sol.py --isolation required").exits(2).says("only Linux");
    dir.judge("doctor").exits(0).prints("none: only a scratch folder");
}

#[test]
fn settings_and_the_cache_are_in_the_usual_folders() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("../roaming/judge/judge.toml", "time_limit = 7").file("sol.py", DOUBLE_PY);
    let mut command = dir.case("1", "1", "2").command(r"'.\sol.py'");
    command
        .env_remove("JUDGE_CACHE_DIR")
        .env_remove("XDG_CACHE_HOME")
        .env_remove("XDG_CONFIG_HOME");
    command.env("APPDATA", dir.path("../roaming")).env("LOCALAPPDATA", dir.path("../local"));
    Run::of(&mut command).exits(0).prints("7 s");
    assert!(dir.path("../local/judge/judge-cache-1").is_dir());
}

#[test]
fn tools_are_found_as_installers_leave_them() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("sol.py", DOUBLE_PY).file("sol.cpp", DOUBLE_CPP).case("1", "1", "2");
    dir.file("../WindowsApps/python.exe", "only opens the Store");
    let judge = |arguments| {
        let mut command = dir.command(arguments);
        let folders =
            ["LOCALAPPDATA", "SYSTEMDRIVE", "PROGRAMFILES"].map(|name| (name, dir.path("..")));
        // Wine adds these to PATH.
        command.env("PATH", dir.path("../WindowsApps")).env_remove("WINEPATH").envs(folders);
        Run::of(&mut command)
    };
    judge("sol.py").exits(2).says("winget install Python");
    judge("sol.cpp").exits(2).says("winget install BrechtSanders.WinLibs");

    let path = env::var_os("PATH").unwrap();
    let real = env::split_paths(&path).map(|it| it.join("python.exe")).find(|it| it.is_file());
    let launcher = format!("@\"{}\" %*", real.unwrap().display());
    dir.file("../Programs/Python/Launcher/py.bat", launcher);
    judge("sol.py").exits(0);
}

#[test]
fn the_again_line_can_be_pasted_into_cmd() {
    needs!(PYTHON);
    let dir = Dir::new();
    dir.file("a & b/sol.py", "print(0)").case("a & b/it's, 1", "", "1").case(
        "a & b/other",
        "",
        "0",
    );
    let run = dir.judge(r"'a & b\sol.py'").exits(1);
    let again = run.stdout.lines().find_map(|line| line.trim().strip_prefix("again: judge"));
    assert_eq!(again, Some(r#" "a & b\sol.py" --case "it's, 1""#));
    dir.file("again.bat", format!("@\"{}\"{}", env!("CARGO_BIN_EXE_judge"), again.unwrap()));
    let mut cmd = beside_judge(&dir, "cmd");
    Run::of(cmd.args(["/c", "again.bat"])).exits(1).prints("1 WA").never_says("AC");
}

#[test]
fn an_interrupt_ends_the_judge_and_all_that_it_started() {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    needs!(PYTHON);
    let dir = Dir::new();
    let listener =
        lingering(&dir, &format!("open(r'{}', 'w')\ntime.sleep(90)", dir.path("up").display()));
    // On a console of its own, so that nothing else gets the key.
    let presser = "import ctypes, os, signal, subprocess, sys, time
signal.signal(signal.SIGINT, lambda *_: None)
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
judge = subprocess.Popen([sys.argv[1], 'sol.py', '-t', '60'])
while judge.poll() is None and not os.path.exists('up'): time.sleep(0.05)
os.kill(0, signal.CTRL_C_EVENT)
sys.exit(judge.wait())";
    let mut python = beside_judge(&dir, PYTHON);
    python.args(["-c", presser, env!("CARGO_BIN_EXE_judge")]).creation_flags(CREATE_NO_WINDOW);
    Run::of(python.stdin(fs::File::open(dir.path("1.in")).unwrap())).exits(130);
    assert!(!survived(connection(&listener)));
}
