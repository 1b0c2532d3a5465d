//! `exec`, `build`, `debug` and the local build.

use std::fs::File;
use std::process::Command;

use crate::icpc::{DOUBLE, three_cases};
use crate::kit::{Dir, Run, c_main, needs};

fn with_stdin(dir: &Dir, arguments: &str, text: &str) -> Run {
    dir.file("../typed", text);
    Run::of(dir.command(arguments).stdin(File::open(dir.path("../typed")).unwrap()))
}

#[test]
fn exec_passes_on_the_streams_and_the_exit_code() {
    let dir = Dir::new();
    dir.script("sol", "read n; echo $((2 * n)); echo said >&2; exit $n").case(
        "big",
        "\u{feff}7\r\n",
        "",
    );
    let run = with_stdin(&dir, "exec ./sol", "42\n").exits(42);
    assert_eq!([run.stdout, run.stderr], ["84\n", "said\n"]);
    assert_eq!(dir.judge("exec ./sol --case big").exits(7).stdout, "14\n");
    // Cases that cannot be read are no obstacle when none is wanted.
    dir.file("stray.out", "");
    dir.script("sol", "kill -SEGV $$").judge("exec ./sol").exits(139).says("SIGSEGV");
}

#[test]
fn exec_gives_a_case_in_the_problems_own_way() {
    needs!("python3");
    let dir = Dir::new();
    dir.script("sol", "cp x.in x.txt").case("1", "case\n", "").file("x.txt", "mine");
    let run = dir.judge("exec ./sol --case 1 --input-file x.in --output-file x.txt").exits(0);
    assert_eq!([run.stdout, dir.read("x.txt")], ["case\n", "mine"]);

    dir.file("problem.toml", "signature = 'int[] A.f(int n)'").case("1", "3", "");
    dir.file("A.py", "class A:\n    def f(self, n):\n        return [n, n]");
    assert_eq!(dir.judge("exec A.py --case 1").exits(0).stdout, "{3, 3}\n");
}

#[test]
fn exec_refuses_a_strangers_program() {
    let dir = three_cases("");
    dir.file("p/submissions/accepted/a.sh", DOUBLE);
    dir.file("../config/judge/judge.toml", "");
    dir.judge("exec p --case sample/1").exits(2).says("without isolation");
    assert_eq!(dir.judge("exec p --case sample/1 --isolation off").exits(0).stdout, "2\n");
}

#[test]
fn input_that_is_given_to_run_gets_a_hint() {
    let dir = Dir::new();
    dir.script("sol", "cat");
    with_stdin(&dir, "./sol", "1").exits(2).says("not read; `judge exec ./sol`");
    with_stdin(dir.case("1", "", ""), "./sol", "1").exits(0).says("`judge exec ./sol`");
    with_stdin(&dir, "./sol", "").exits(0).never_says("exec");
}

#[test]
fn build_prints_an_executable_and_debug_chooses_the_local_one() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file("a.c", c_main("#ifdef LOCAL\nputs(\"local\");\n#else\nputs(\"judge\");\n#endif"));
    let built = |flags: &str| {
        let path = dir.judge(&format!("build a.c {flags}")).exits(0).stdout;
        Run::of(&mut Command::new(path.trim_end())).stdout
    };
    assert_eq!([built(""), built("--debug")], ["judge\n", "local\n"]);
    dir.file("judge.toml", "debug = true").case("1", "", "judge");
    assert_eq!([built(""), built("--debug=false")], ["local\n", "judge\n"]);
    dir.judge("a.c").exits(1).prints("10 s, 1024 MB, debug build");
    dir.judge("verify a.c").exits(0);
    assert_eq!(
        dir.file("a.c", "int main( {").judge("build a.c").exits(1).says("a.c:1:").stdout,
        ""
    );
}

#[test]
fn a_sanitizers_finding_is_the_message_and_only_the_users_frames_are_shown() {
    needs!("gcc");
    let dir = Dir::new();
    dir.file(
        "a.c",
        c_main("fputs(\"mine\\n\", stderr); int *volatile p = malloc(4); free(p);\nreturn *p;"),
    );
    let run =
        dir.case("1", "", "").judge("a.c --debug").exits(1).prints("RE  1  heap-use-after-free");
    run.prints("stderr: mine").prints("in main a.c:16").never_says("_start").never_says("fa fa");
}

#[test]
fn a_problem_or_a_file_keeps_the_name_of_a_later_command() {
    let dir = Dir::new();
    dir.script("debug", "cat").case("1", "a", "a").file("build/CMakeCache.txt", "");
    dir.judge("debug --json").gets("AC");
    dir.judge("-t 3 debug --json").gets("AC");
    assert!(dir.judge("build ./debug").exits(0).stdout.ends_with("debug\n"));
    assert!(dir.judge("build -- ./debug").exits(0).stdout.ends_with("debug\n"));
    assert!(dir.judge("debug -- nothing").exits(2).stdout.is_empty());
    dir.file("problems/exec.rs", "fn main() {}").case("testdata/exec/1", "", "");
    dir.judge("exec --json").gets("AC");
}

/// Case 1 passes, case 2 is wrong, and case 3 crashes.
fn debugged(file: &str, source: &str, flags: &str, commands: &str) -> Run {
    let dir = Dir::new();
    dir.file(file, source).case("1", "0", "5").case("2", "1", "0").case("3", "77", "0");
    with_stdin(&dir, &format!("debug {file} {flags}"), commands)
}

#[test]
fn gdb_stops_at_main_or_at_the_users_line_of_a_crash() {
    needs!("g++", "gdb");
    let source = "#include <cstdio>\n#include <vector>\nint main() {\n int n; scanf(\"%d\", &n);\n \
        std::vector<int> v{5, 6};\n printf(\"%d\", v[n]);\n}";
    let run = debugged("a.cpp", source, "", "next\nprint n + 100\n");
    run.says("case 2 gets WA").prints("a.cpp:4").prints("= 101");
    debugged("a.cpp", source, "--case 3", "print n\n").prints("a.cpp:6").prints("= 77");

    let source = "fn main() {\n let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n \
        let v = vec![5, 6]; print!(\"{}\", v[n]);\n}";
    let run = debugged("a.rs", source, "--case 3", "print n\nprint v\n");
    run.prints("a.rs:3").prints("= 77").prints("Vec(size=2) = {5, 6}");
}

#[test]
fn pdb_reads_commands_while_the_program_reads_the_case() {
    needs!("python3");
    let source = "n = int(open(0).read())\nprint([5, 6][n])";
    debugged("a.py", source, "", "next\np n + 100\n").prints("a.py(2)").prints("101");
    debugged("a.py", source, "--case 3", "p n\n").says("IndexError").prints("a.py(2)").prints("77");
}
