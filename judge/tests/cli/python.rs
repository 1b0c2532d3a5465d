//! Which modules a Python solution finds.

use crate::kit::{Dir, Run, needs};

#[test]
fn no_file_of_the_users_hides_the_standard_library() {
    needs!("python3");
    let dir = Dir::new();
    let source = "import queue\nfrom fractions import Fraction\nqueue.Queue()\nprint(Fraction(1))";
    dir.file("numbers.py", source).file("queue.py", source).case("1", "", "1");
    dir.judge("numbers.py queue.py -d .").exits(0);
}

#[test]
fn modules_beside_the_solution_and_under_include_are_imported_and_followed() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("judge.toml", "include = ['lib']").case("1", "", "1");
    dir.file("sol.py", "import sys, main as near\nprint(near.one())");
    dir.file("main.py", "def one():\n    from kit.numbers import ONE\n    return ONE");
    dir.file("lib/kit/__init__.py", "").file("lib/kit/numbers.py", "from .base import ONE");
    dir.file("lib/kit/base.py", "ONE = 1").judge("sol.py --json").gets("AC");
    dir.file("lib/kit/base.py", "\nONE = 1 // 0")
        .judge("sol.py --json")
        .prints("lib/kit/base.py\",\"line\":2");
    // A new module earlier on the search path takes its place.
    dir.file("kit/__init__.py", "")
        .file("kit/numbers.py", "ONE = 1")
        .judge("sol.py --json")
        .gets("AC");
    assert!(!dir.path("__pycache__").exists());
}

#[test]
fn modules_from_pip_install_user_and_pythonpath_are_found() {
    needs!("python3");
    let dir = Dir::new();
    let mut python = std::process::Command::new("python3");
    let site =
        Run::of(python.args(["-m", "site", "--user-site"]).env("PYTHONUSERBASE", dir.path("user")));
    // A virtual environment has none.
    if site.code != Some(0) {
        return crate::kit::skip("a Python with a user site");
    }
    dir.file(&format!("{}/installed.py", site.stdout.trim()), "A = 1")
        .file("path/listed.py", "B = 2");
    dir.file("sol.py", "import installed, listed\nprint(installed.A + listed.B)")
        .case("1", "", "3");
    let variables = [("PYTHONUSERBASE", dir.path("user")), ("PYTHONPATH", dir.path("path"))];
    Run::of(dir.command("sol.py --json").envs(variables)).gets("AC");
}

#[test]
fn an_import_may_go_on_in_the_next_line() {
    needs!("python3");
    let dir = Dir::new();
    dir.case("1", "", "6").file("aa.py", "N = 1").file("bb.py", "N = 2").file("cc.py", "N = 3");
    let source = "import aa, \\\r\n  bb\nfrom \\\n cc import N\nprint(aa.N + bb.N + N)";
    dir.file("sol.py", source).judge("sol.py --json").gets("AC");
}
