//! The three problems of this repository.

use std::process::Command;

use crate::kit::{Dir, Run, needs, repository};

fn judge(arguments: &str) -> Run {
    Run::of(Dir::new().command(arguments).current_dir(repository()))
}

#[test]
fn bingo_passes_in_two_lines() {
    let run =
        judge("bingo").exits(0).prints("bingo  problems/bingo/main.rs  2 s, 256 MB\n  143 AC");
    assert_eq!(run.stdout.lines().count(), 2);
}

#[test]
fn aliases_and_loose_spellings_name_the_problems() {
    for (typed, name) in
        [("joj1119", "number-game"), ("JOJ1121", "false-coin"), ("False_Coin", "false-coin")]
    {
        assert_eq!(judge(&format!("{typed} --json")).gets("AC").json()[0]["problem"], name);
    }
}

#[test]
fn every_shipped_solution_gets_its_label() {
    needs!("g++");
    let lines = judge("verify --json --fail-fast").exits(0).json();
    assert!(lines.iter().all(|line| line["as_expected"] == true));
    for problem in ["bingo", "number-game", "false-coin"] {
        let failing =
            lines.iter().filter(|line| line["problem"] == problem && line["verdict"] != "AC");
        assert!(failing.count() >= 3, "{problem}");
    }
    assert!(
        lines.iter().any(|line| line["solution"] == "problems/bingo/YetAnotherBingoProblem.cpp")
    );
}

#[test]
fn submitted_files_compile_on_old_and_new_judges() {
    needs!("g++");
    let dir = Dir::new();
    let compiles = |tool: &str, arguments: &[&str], source: String| {
        let mut command = Command::new(tool);
        Run::of(command.args(arguments).arg(repository().join(source)).current_dir(dir.path("")))
            .exits(0);
    };
    for problem in ["bingo", "number-game", "false-coin"] {
        for edition in ["2015", "2021", "2024"] {
            compiles(
                "rustc",
                &["--emit=metadata", "-Dwarnings", "--edition", edition],
                format!("problems/{problem}/main.rs"),
            );
        }
    }
    for problem in ["number-game", "false-coin"] {
        compiles(
            "g++",
            &["-std=c++98", "-pedantic-errors", "-fsyntax-only"],
            format!("problems/{problem}/main.cpp"),
        );
    }
}

#[test]
fn a_game_of_bingo_shrinks_to_a_card_each() {
    let run = judge("stress problems/bingo/wrong/wa_draw_is_win.rs --case ten-equal-cards --json");
    let card = "{\"1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20\",\" 21 22 23 24 25\"}\n";
    assert_eq!(run.gets("WA").json()[0]["stress"]["found"]["input"], card.repeat(2));
}
