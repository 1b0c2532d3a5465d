//! A folder to work in, and a way to run `judge` there.

use std::io::{Write, stderr};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fmt, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// Whether the judge was built with the process layer that can isolate.
pub const LINUX: bool = cfg!(all(target_os = "linux", not(feature = "portable")));

/// Whether all of isolation works on this machine.
pub static ISOLATES: LazyLock<bool> = LazyLock::new(|| {
    let dir = Dir::without_settings();
    #[cfg(unix)]
    dir.script("sol", "true");
    let run = dir.case("1", "", "").judge("./sol --isolation required");
    if run.code == Some(0) {
        return true;
    }
    run.exits(2).says("isolation is required, but");
    false
});

/// Skips the test, visibly, unless this machine can isolate.
macro_rules! needs_isolation {
    () => {
        if !*$crate::kit::ISOLATES {
            return $crate::kit::skip("isolation");
        }
    };
}
pub(crate) use needs_isolation;

/// Writes past the harness, which would swallow `eprintln!`.
pub fn skip(missing: &str) {
    _ = writeln!(stderr(), "SKIPPED {}: {missing} is missing", thread::current().name().unwrap());
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Whether `tool` is on `PATH`. If not, the test says so and returns; in CI that is a failure.
pub fn have(tool: &str) -> bool {
    let name = format!("{tool}{}", env::consts::EXE_SUFFIX);
    let found =
        env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(&name).is_file());
    assert!(found || env::var_os("CI").is_none(), "{tool} is missing");
    if !found {
        skip(tool);
    }
    found
}

/// Skips the test unless these tools are installed.
macro_rules! needs {
    ($($tool:expr),+) => {
        if !($($crate::kit::have($tool))&&+) {
            return;
        }
    };
}
pub(crate) use needs;

/// Waits for something that must happen. The deadline only keeps a failure from hanging.
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// A temporary working folder, with a settings folder of its own beside it.
pub struct Dir {
    home: TempDir,
    root: PathBuf,
}

impl Dir {
    fn without_settings() -> Self {
        let home = TempDir::new().unwrap();
        let root = dunce::canonicalize(home.path()).unwrap().join("work");
        fs::create_dir(&root).unwrap();
        Self { home, root }
    }

    pub fn new() -> Self {
        let dir = Self::without_settings();
        // Both cost seconds, so only their own tests turn them on.
        dir.user_settings("diagnose = false\nlanguages.cpp.precompile = ''");
        dir
    }

    pub fn user_settings(&self, text: &str) -> &Self {
        // Or every run would warn of it.
        let isolation = if *ISOLATES { "" } else { "isolation = 'off'" };
        self.file("../config/judge/judge.toml", format!("{isolation}\n{text}"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// An executable shell script: the quickest program to build.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        // Written by another process, or a child that another test forks just now would hold it
        // open for writing, and it could not be executed.
        self.file(&format!("{name}.draft"), format!("#!/bin/sh\n{body}\n"));
        let (draft, path) = (self.path(&format!("{name}.draft")), self.path(name));
        assert!(Command::new("cp").args([&draft, &path]).status().unwrap().success());
        fs::remove_file(draft).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Writes `NAME.in` and `NAME.out`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.file(&format!("{name}.in"), input).file(&format!("{name}.out"), answer)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `judge` with these arguments, quoted as in a shell. All tests share one cache, so that
    /// each toolchain is probed once; set `JUDGE_CACHE_DIR` again for a private one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.root).stdin(Stdio::null());
        command.env("JUDGE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("XDG_CONFIG_HOME", self.home.path().join("config")).env_remove("NO_COLOR");
        command
    }

    pub fn judge(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{self}");
        self
    }

    /// On stdout, where results go.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` on stdout\n{self}");
        self
    }

    /// On stderr, where errors, warnings and notes go.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` on stderr\n{self}");
        self
    }

    /// On neither stream.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "`{text}` in\n{self}");
        self
    }

    /// The lines of `--json`.
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks the verdict of the one solution in `--json`, and the exit code that goes with it.
    #[track_caller]
    pub fn gets(self, verdict: &str) -> Self {
        let verdicts: Vec<Value> = self.json().iter().map(|line| line["verdict"].clone()).collect();
        assert_eq!(verdicts, [verdict], "\n{self}");
        self.exits(match verdict {
            "AC" => 0,
            "RAN" => 2,
            "JE" => 3,
            _ => 1,
        })
    }

    /// One field of each case of the first solution in `--json`.
    pub fn cases(&self, field: &str) -> Vec<Value> {
        self.json()[0]["cases"].as_array().unwrap().iter().map(|case| case[field].clone()).collect()
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "-- stdout\n{}-- stderr\n{}", self.stdout, self.stderr)
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

/// A C program with the usual headers, whose `main` has this body. C builds in a moment.
pub fn c_main(body: &str) -> String {
    let headers = [
        "errno",
        "fcntl",
        "pthread",
        "signal",
        "stdio",
        "stdlib",
        "string",
        "sys/socket",
        "sys/stat",
        "sys/wait",
        "time",
        "unistd",
    ];
    let includes: String = headers.iter().map(|name| format!("#include <{name}.h>\n")).collect();
    let (before, body) = body.split_once("// main\n").unwrap_or(("", body));
    format!("{includes}{before}\nint main(int argc, char **argv) {{\n{body}\n}}\n")
}
