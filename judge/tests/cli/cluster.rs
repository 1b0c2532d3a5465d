//! The two cluster scripts, with stand-ins for `ssh` and `sbatch` that run everything here.

use std::env;
use std::process::Command;

use crate::kit::{Dir, Run, needs, repository};
use crate::reports::verdicts;

const JUDGING: &str = r#"'the $class {}' -d cases --isolation off"#;

/// One submission kills the judge that runs it, the first time.
fn class() -> Dir {
    let dir = Dir::new();
    dir.case("cases/1", "a\n", "a\n");
    for number in 1..=8 {
        dir.script(
            &format!("the $class {{}}/s{number}"),
            if number < 3 { "echo b" } else { "cat" },
        );
    }
    let (once, pids) = (dir.path("../once"), dir.path("../pid"));
    let (once, pids) = (once.display(), pids.display());
    dir.script("the $class {}/t", &format!("mkdir '{once}' && kill -9 $(cat '{pids}'); cat"));
    // Notes its id only if its share has that submission.
    let judge = env!("CARGO_BIN_EXE_judge");
    dir.script(
        "../judge",
        &format!("case \"$*\" in *' 3/3 '*) echo $$ > '{pids}';; esac\nexec '{judge}' \"$@\""),
    );
    dir
}

/// `arguments` are the script's own.
fn script(dir: &Dir, name: &str, arguments: &str) -> Run {
    script_with(dir, name, &format!("{arguments} {JUDGING}"))
}

fn script_with(dir: &Dir, name: &str, arguments: &str) -> Run {
    dir.file("../home/.keep", "");
    dir.script("../bin/ssh", r#"shift; [ "$1" != -- ] || shift; cd && exec sh -c "$*""#);
    dir.script(
        "../bin/sbatch",
        r#"shift 3; for id in 1 2 3; do SLURM_ARRAY_TASK_ID=$id "$@"; done"#,
    );
    let judge = dir.command("");
    let mut command = Command::new(repository().join("scripts").join(name));
    command.args(shlex::split(arguments).unwrap()).current_dir(dir.path(""));
    command.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let path = format!("{}:{}", dir.path("../bin").display(), env::var("PATH").unwrap());
    command.env("PATH", path).env("JUDGE", dir.path("../judge")).env("HOME", dir.path("../home"));
    Run::of(&mut command)
}

fn assert_equals_a_local_run(dir: &Dir) {
    assert!(dir.path("../once").exists() && dir.path("out/results.html").exists());
    let local = verdicts(&dir.judge(&format!("{JUDGING} --json")));
    assert_eq!(verdicts(&dir.judge("report out/results.jsonl --json").exits(1)), local);
}

#[test]
fn over_ssh_a_killed_share_is_tried_again() {
    needs!("parallel", "rsync");
    let dir = class();
    dir.file("hosts", "host\n");
    script(&dir, "judge-over-ssh", "hosts 3 out").exits(1).prints("9 solutions: 7 AC, 2 WA");
    assert_equals_a_local_run(&dir);
    script(dir.file("hosts", "host\n2/:\n"), "judge-over-ssh", "hosts 3 out")
        .exits(2)
        .says("localhost");
}

#[test]
fn on_slurm_a_killed_share_is_named_and_a_second_run_completes_it() {
    let dir = class();
    script(&dir, "judge-on-slurm", "3 out").exits(2).says("share 3/3 is ");
    script(&dir, "judge-on-slurm", "3 out").exits(1).says("came from an earlier run");
    assert_equals_a_local_run(&dir);
}

#[test]
fn scores_are_shared_out_and_resumed_and_the_folder_out_holds_no_cases() {
    needs!("parallel", "rsync");
    let dir = crate::heuristics::contest("tests", "in");
    dir.script("../judge", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_judge")));
    let run = |name, own| {
        let run = script_with(&dir, name, &format!("{own} 3 out score a.sh b.sh"));
        run.exits(0).prints("b.sh is better than a.sh\n  won 8, lost 0")
    };
    run("judge-on-slurm", "");
    run("judge-on-slurm", "").says("resumed: 6 scores");
    dir.file("hosts", "host\n");
    run("judge-over-ssh", "hosts");
    dir.judge("score a.sh b.sh --resume out/results.jsonl").exits(0).says("resumed: 16 scores");
}
