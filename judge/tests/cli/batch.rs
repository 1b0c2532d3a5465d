//! A folder of strangers' submissions, and resuming.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::kit::{Dir, Run, eventually, needs, needs_isolation};
use crate::reports::verdicts;

fn with_cases() -> Dir {
    let dir = Dir::new();
    dir.case("cases/1", "a\n", "a\n").case("cases/2", "b\n", "b\n");
    dir
}

#[test]
fn each_source_or_folder_is_a_submission_and_no_name_is_special() {
    needs!("python3");
    let dir = with_cases();
    dir.file("class/main.py", "print(input())").file("class/checker.py", "print(0)");
    dir.file("class/team/main.py", "import part").file("class/team/part.py", "print(input())");
    dir.file("class/team/problem.toml", "nonsense").file("class/notes.pdf", "");
    dir.file("class/.DS_Store", "").file("class/__MACOSX/x.py", "");
    let run = dir.judge("class --tests cases --json").exits(1);
    assert_eq!(verdicts(&run), ["class/checker.py WA", "class/main.py AC", "class/team AC"]);
    run.says("left out 1 file in no known language: class/notes.pdf");
    let shown = dir.judge("class --tests cases").prints("3 solutions: 2 AC, 1 WA");
    assert_eq!(shown.stdout.lines().count(), 5, "{shown:?}");
}

#[test]
fn the_cases_and_the_checker_may_lie_among_the_submissions() {
    let dir = with_cases();
    dir.script("ann", "cat").script("bob", "echo x").script("check", "exit 0");
    assert_eq!(verdicts(&dir.judge(". -d cases --checker ./check --json")), ["ann AC", "bob AC"]);
}

#[test]
fn no_bad_submission_stops_the_rest() {
    needs!("python3", "mkfifo");
    let dir = with_cases();
    dir.file(
        "judge.toml",
        "[languages.none]\nextensions = ['none']\ntools = ['no-such-tool']\nrun = '{tool}'",
    );
    dir.file("class/a-binary.py", b"\0\xff\xfe(").file("class/b-nothing/readme.txt", "");
    symlink("../cases/1.out", dir.path("class/c-link.py")).unwrap();
    symlink("nowhere", dir.path("class/d-dangling.py")).unwrap();
    dir.file("class/e-loop/main.py", "");
    symlink(".", dir.path("class/e-loop/again")).unwrap();
    assert!(Command::new("mkfifo").arg(dir.path("class/f-pipe.py")).status().unwrap().success());
    File::create(dir.path("class/g-huge.py")).unwrap().set_len(1 << 40).unwrap();
    dir.file("class/h-no-toolchain.none", "").file("class/i-spins.py", "while True: pass");
    dir.script("class/j-floods", "yes")
        .script("class/k-no-interpreter", "")
        .script("class/z", "cat");
    dir.file("class/k-no-interpreter", "#!/no/such/shell\n");

    let run = dir.judge("class -d cases -t 0.5 --fail-fast --json").exits(3);
    let got: Vec<_> = run.json().iter().map(|line| line["verdict"].clone()).collect();
    assert_eq!(got[..9], ["CE", "CE", "CE", "CE", "CE", "CE", "CE", "JE", "TLE"], "{run:?}");
    assert_eq!((got.len(), &got[11]), (12, &"AC".into()));
    run.prints("symbolic link")
        .prints("not a regular file")
        .prints("too large")
        .prints("no-such-tool");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_text_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let dir = with_cases();
    dir.script("class/z", "cat");
    for name in [b"\xfe.py", b"\xff.py"] {
        fs::write(dir.path("class").join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
    }
    let mut got = verdicts(&dir.judge("class -d cases --json").exits(1));
    got.sort();
    assert_eq!(got, [r"class/\xfe.py CE", r"class/\xff.py CE", "class/z AC"]);
}

#[test]
fn a_submission_cannot_include_an_answer_or_a_classmate() {
    needs!("gcc");
    needs_isolation!();
    let dir = Dir::new();
    dir.case("cases/1", "", "31337\n");
    dir.file("class/ann.c", "#include <stdio.h>\nint main() { puts(\"31337\"); }");
    dir.file("class/bob.c", "#include \"ann.c\"");
    let peek =
        "#include <stdio.h>\nint main() { printf(\"%d\\n\",\n#include \"../cases/1.out\"\n); }";
    dir.file("class/cy.c", peek);
    let judge = |flags| verdicts(&dir.judge(&format!("class -d cases --json {flags}")));
    assert_eq!(judge("--isolation off"), ["class/ann.c AC", "class/bob.c AC", "class/cy.c AC"]);
    assert_eq!(judge(""), ["class/ann.c AC", "class/bob.c CE", "class/cy.c CE"]);
}

/// Each submission notes in `log` that it ran, and the first waits while `hold` exists.
fn logging_class() -> Dir {
    let dir = Dir::new();
    dir.case("cases/1", "a\n", "a\n").file("hold", "").file("log", "");
    let [hold, log] = ["hold", "log"].map(|name| dir.path(name).display().to_string());
    dir.script("class/a", &format!("while [ -e '{hold}' ]; do sleep 0.05; done; cat"));
    for name in ["b", "c", "d", "e"] {
        dir.script(&format!("class/{name}"), &format!("echo {name} >> '{log}'; cat"));
    }
    dir
}

#[test]
fn a_killed_batch_goes_on_by_itself_and_redoes_nothing() {
    let dir = logging_class();
    let judge = || {
        let mut command = dir.command("class -d cases -j 2 -t 100 --isolation off --json");
        command.env("JUDGE_CACHE_DIR", dir.path("cache"));
        command
    };
    let stored = || -> usize {
        let files = walkdir::WalkDir::new(dir.path("cache")).into_iter().flatten();
        let texts = files.filter_map(|file| fs::read_to_string(file.path()).ok());
        let is_result = |line: &&str| line.contains("\"fingerprint\"") && line.ends_with('\n');
        texts.map(|text| text.split_inclusive('\n').filter(is_result).count()).sum()
    };
    let mut child = judge().stdout(Stdio::null()).spawn().unwrap();
    eventually("results are stored ahead of their turn", || stored() == 4);
    child.kill().unwrap();
    child.wait().unwrap();
    fs::remove_file(dir.path("hold")).unwrap();

    let resumed = Run::of(&mut judge()).exits(0).says("4 results came from an earlier run");
    assert_eq!((resumed.json().len(), &*dir.read("log")), (5, "b\nc\nd\ne\n"));
    Run::of(&mut judge()).exits(0).never_says("earlier run");
    assert_eq!(dir.read("log").lines().count(), 8);
}

#[test]
fn two_judges_cannot_share_a_file_of_results() {
    let dir = logging_class();
    let command = "class -d cases -j 2 -t 100 --isolation off --resume kept";
    let mut child = dir.command(command).stdout(Stdio::null()).spawn().unwrap();
    eventually("the first is under way", || !dir.read("log").is_empty());
    let second = dir.judge(command);
    fs::remove_file(dir.path("hold")).unwrap();
    assert!(child.wait().unwrap().success());
    second.exits(2).says("another judge");
}

/// How many results `command` reuses.
fn reused(dir: &Dir, command: &str) -> usize {
    let run = dir.judge(&format!("{command} --resume kept"));
    assert!(run.stdout.contains("AC") || run.stdout.contains("WA"), "{run:?}");
    let note = run.stderr.split_once("resumed: ");
    note.map_or(0, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap())
}

#[test]
fn a_result_is_reused_only_while_its_source_cases_and_settings_stand() {
    let dir = with_cases();
    dir.script("class/ann", "cat").script("class/bob", "echo a").script("check", "exit 0");
    let batch = "class -d cases";
    assert_eq!([reused(&dir, batch), reused(&dir, batch)], [0, 2]);
    dir.script("class/bob", "cat").script("class/late", "cat");
    assert_eq!(reused(&dir, batch), 1);
    dir.judge("report kept").exits(0).prints("3 solutions: 3 AC");

    for flags in ["-t 3", "-m 99", "--checker exact", "--case 1", "--all", "--checker ./check"] {
        assert_eq!(reused(&dir, &format!("{batch} {flags}")), 0, "{flags}");
    }
    dir.script("check", "exit 1");
    assert_eq!(reused(&dir, "class -d cases --checker ./check"), 0);
    assert_eq!(reused(&dir, "class -d cases -j 1"), 3);
    for (name, text) in [
        ("cases/2.in", "c\n"),
        ("cases/2.out", "c\n"),
        ("cases/3.in", ""),
        ("judge.toml", "time_limit = 4"),
    ] {
        dir.file(name, text);
        assert_eq!([reused(&dir, batch), reused(&dir, batch)], [0, 3], "{name}");
    }
}

#[test]
fn a_changed_header_is_a_changed_source() {
    needs!("gcc");
    let dir = Dir::new();
    dir.case("1", "", "1\n").file("n.h", "#define N \"1\"");
    dir.file("sol.c", "#include <stdio.h>\n#include \"n.h\"\nint main() { puts(N); }");
    assert_eq!([reused(&dir, "sol.c"), reused(&dir, "sol.c")], [0, 1]);
    dir.file("n.h", "#define N \"2\"").judge("sol.c --json --resume kept").gets("WA");
}

#[test]
fn neither_a_judge_error_nor_a_result_whose_case_changed_meanwhile_is_reused() {
    let dir = Dir::new();
    dir.case("1", "a\n", "a\n").script("sol", "cat").script("check", "exit 3");
    let broken = dir.judge("./sol --checker ./check --json --resume kept").gets("JE");
    dir.script("sol", &format!("cat; echo a > '{}'", dir.path("1.out").display()));
    let disturbed = dir.judge("./sol --isolation off --json --resume kept");
    for run in [broken, disturbed] {
        assert!(run.json()[0].get("fingerprint").is_none(), "{run:?}");
    }
}

#[test]
fn a_half_written_line_costs_only_its_own_result() {
    let dir = with_cases();
    dir.script("class/ann", "cat").script("class/bob", "cat");
    for (cut, zeros, kept) in [(0, 0, 0), (1, 0, 2), (30, 0, 1), (0, 9, 2), (1, 9, 1), (30, 9, 1)] {
        let whole = fs::read(dir.path("kept")).unwrap_or_default();
        dir.file("kept", [&whole[..whole.len() - cut], &vec![0; zeros]].concat());
        assert_eq!(reused(&dir, "class -d cases"), kept);
        assert_eq!(dir.judge("report kept --json").exits(0).json().len(), 2);
    }
}

#[test]
fn a_batch_takes_a_packages_rules_and_notices_when_they_change() {
    needs!("python3");
    let dir = Dir::new();
    dir.file("pack/problem.yaml", "name: P\nvalidation: custom\n");
    dir.file("pack/data/secret/1.in", "a\n").file("pack/data/secret/1.ans", "a\n");
    dir.file("pack/output_validators/v.py", "exit(42)");
    dir.file("class/ann.py", "print('x')").file("class/bob.py", "print('y')");
    let batch = "class --tests pack -t 5";
    assert_eq!([reused(&dir, batch), reused(&dir, batch)], [0, 2]);
    dir.judge("report kept").exits(0).prints("2 AC");
    dir.file("pack/output_validators/v.py", "exit(43)");
    assert_eq!(reused(&dir, batch), 0);
    dir.judge("report kept").exits(1).prints("2 WA");
    dir.file("pack/data/secret/testdata.yaml", "output_validator_flags: strict");
    assert_eq!(reused(&dir, batch), 0);
}
