//! `judge score`.

use serde_json::{Value, json};

use crate::kit::{Dir, Run, needs};

/// Prints its input times a factor, and states that as its score.
fn solution(factor: i32) -> String {
    format!(
        "read n; echo $((n * {factor})); echo 'Score = 1' >&2; echo \"Score = $((n * {factor}))\" >&2\n"
    )
}

/// The inputs 1 to 8, and the solutions `a.sh` and `b.sh` with the factors 1 and 2.
pub fn contest(inputs: &str, extension: &str) -> Dir {
    let dir = Dir::new();
    dir.user_settings("[languages.sh]\nextensions = ['sh']\nrun = '/bin/sh {source}'");
    for seed in 0..8 {
        dir.file(&format!("{inputs}/{seed:04}.{extension}"), format!("{}\n", seed + 1));
    }
    dir.file("a.sh", solution(1)).file("b.sh", solution(2));
    dir
}

/// Its `vis` gives ten times the output, and refuses 16.
fn with_tools() -> Dir {
    let dir = contest("tools/in", "txt");
    let vis = "read n < $2; echo picture > vis.html
        if [ $n = 16 ]; then echo 'too far'; echo 'Score = 0'; else echo \"Score = ${n}0\"; fi";
    dir.file("tools/vis.sh", vis);
    dir
}

fn standing(run: &Run, index: usize) -> Value {
    run.json()[index]["heuristic"]["standing"].clone()
}

#[test]
fn the_last_line_on_stderr_is_the_score_and_two_solutions_are_compared() {
    let run = contest("tests", "in").judge("score a.sh b.sh --json").exits(0);
    assert_eq!([&run.json()[0]["score"], &run.json()[1]["score"]], [36.0, 72.0]);
    assert_eq!(run.cases("score")[2], 3.0);
    assert_eq!(
        (&standing(&run, 0)["mean"], &standing(&run, 0)["relative"]),
        (&json!(4.5), &json!(0.5))
    );
    let paired = &standing(&run, 1)["comparisons"][0];
    assert_eq!([&paired["wins"], &paired["losses"]], [8, 0]);
    assert_eq!((&paired["interval"], &paired["beyond_chance"]), (&json!([0.5, 0.5]), &json!(true)));
}

#[test]
fn inputs_may_be_text_files_in_any_folder() {
    let dir = contest("my inputs", "txt");
    dir.judge("score a.sh").exits(2).says("there is no input to score on");
    assert_eq!(dir.judge("score a.sh -d 'my inputs' --json").exits(0).json()[0]["score"], 36.0);
}

#[test]
fn a_few_wins_or_mixed_results_are_within_chance() {
    let dir = contest("tests", "in");
    dir.judge("score a.sh b.sh --case '000[0-3]'").exits(0).prints("b.sh is within chance of a.sh");
    dir.file("c.sh", "read n; echo \"Score = $((n % 2 ? 2 * n : n / 2))\" >&2");
    dir.judge("score a.sh c.sh").exits(0).prints("within chance of a.sh\n  won 4, lost 4, tied 0");
}

#[test]
fn lower_may_be_better_and_that_is_remembered() {
    let dir = contest("tests", "in");
    dir.judge("score a.sh --minimize").exits(0).prints("lower is better");
    dir.judge("score b.sh").exits(0).prints("50.00%").prints("b.sh is worse than run 1 (a.sh)");
}

#[test]
fn two_problems_in_one_folder_each_keep_their_objective() {
    let dir = contest("tests", "in");
    dir.file("other/1.in", "100\n").judge("score a.sh --minimize").exits(0);
    dir.judge("score b.sh -d other --maximize").exits(0);
    dir.judge("score a.sh").exits(0).prints("lower is better");
}

#[test]
fn a_checkers_points_outrank_the_solutions_own_and_no_answer_is_compared() {
    let dir = contest("tests", "in");
    dir.file("tests/0000.out", "999\n")
        .file("points.sh", "read n < $2; echo points $n.5 >&2; exit 7");
    let run = dir.judge("score a.sh --checker points.sh --json").gets("AC");
    assert_eq!(run.cases("score")[..2], [1.5, 2.5]);
}

#[test]
fn the_contests_tools_are_found_and_a_score_of_zero_is_a_failure() {
    let dir = with_tools();
    // The contestant's own, which is no interactor.
    dir.file("tools/tester.sh", "exit 1");
    let run = dir.judge("score a.sh b.sh --json").exits(1);
    assert_eq!([&run.json()[0]["score"], &run.json()[1]["score"]], [360.0, 560.0]);
    assert_eq!(standing(&run, 1)["failures"], 1);
    assert_eq!(standing(&run, 1)["relatives"][7], 0.0);
    dir.judge("b.sh --case 0007").exits(1).prints("the checker gave the score 0").prints("too far");
    assert!(!dir.path("vis.html").exists());
}

#[test]
fn a_cargo_project_of_tools_is_built_and_its_tester_starts_the_solution() {
    needs!("cargo");
    let dir = contest("tools/in", "txt");
    dir.file(
        "tools/Cargo.toml",
        "[package]\nname = 'tools'\nversion = '1.0.0'\nedition = '2021'\n",
    );
    dir.file(
        "tools/src/lib.rs",
        "pub fn score(reply: &str) -> i64 { reply.trim().parse::<i64>().unwrap() + 100 }",
    );
    let tester = r#"use std::process::{exit, Command};
        fn main() {
            let reply = Command::new(std::env::args().nth(1).unwrap()).stdin(std::process::Stdio::inherit()).output();
            let reply = String::from_utf8(reply.unwrap_or_else(|_| exit(1)).stdout).unwrap();
            print!("{reply}");
            eprintln!("Score = {}", tools::score(&reply));
        }"#;
    dir.file("tools/src/bin/tester.rs", tester).file("c.sh", "echo nonsense");
    let run = dir.judge("score b.sh c.sh --case '000[01]' --json").exits(1);
    assert_eq!(run.cases("score"), [102.0, 104.0]);
    assert_eq!(run.json()[1]["verdict"], "WA");
    assert!(!dir.path("tools/target").exists());
}

#[test]
fn seeds_are_made_by_the_tools_and_known_by_their_contents() {
    let dir = with_tools();
    let generator = "mkdir in; i=0
        while read seed; do echo $((seed + 1)) > in/$(printf %04d $i).txt; i=$((i + 1)); done < $1";
    dir.file("tools/gen.sh", generator).judge("score b.sh").exits(1);
    let run = dir.judge("score a.sh --seeds 102 --case 0000 --case 0101 --json").exits(0);
    assert_eq!(run.cases("score"), [10.0, 1020.0]);
    assert_eq!(standing(&run, 0)["relatives"], json!([0.5, 1.0]));
}

#[test]
fn the_best_version_is_got_back_byte_for_byte() {
    let dir = contest("tests", "in");
    let best = format!("# \u{6700}\u{826f}\n{}", solution(3));
    for text in [solution(1), best.clone(), solution(2), solution(2)] {
        dir.file("a.sh", text).judge("score a.sh").exits(0);
    }
    // It is perfect on its one case.
    dir.file("a.sh", solution(9)).judge("score a.sh --case 0000").exits(0);
    assert_eq!(dir.judge("score --history --json").exits(0).json().len(), 4);
    assert_eq!(dir.judge("score --source best").exits(0).says("run 2").stdout, best);
    assert_eq!(dir.judge("score a.sh --source 1").exits(0).stdout, solution(1));
    dir.judge("score --source 9").exits(2).says("there is no run 9");
    let run = dir.file("a.sh", solution(4)).judge("score a.sh").exits(0);
    run.prints("better than run 3 (a.sh)").prints("better than run 2 (a.sh)");
}

#[test]
fn a_stored_run_keeps_opening_and_one_that_cannot_is_named() {
    let dir = contest("tests", "in");
    let run = r#"{"version":1,"time":"2026-01-02T03:04:05+09:00","solution":"old.cpp","objective":"maximize","main":null,"files":[],"scores":{"4355a46b19d348dc":4.0}}"#;
    dir.file(".judge-scores/1/run.json", run).file("tests/0000.in", "\u{feff}1\r\n");
    assert_eq!(standing(&dir.judge("score a.sh --json").exits(0), 0)["relatives"][0], 0.25);
    dir.file(".judge-scores/1/run.json", run.replace(":1,", ":2,"));
    dir.judge("score a.sh").exits(2).says("1/run.json").says("a newer judge");
    dir.file(".judge-scores/1/run.json", &run[..40]).judge("score a.sh").exits(2).says("damaged");
}

#[test]
fn shares_split_the_cases_and_add_up_to_the_whole() {
    let dir = contest("tests", "in");
    let shares = [1, 2, 3].map(|number| {
        let run = dir.judge(&format!("score a.sh b.sh --partition {number}/3 --json")).exits(0);
        dir.file(&format!("{number}.jsonl"), &run.stdout);
        run.stdout
    });
    assert!(!dir.path(".judge-scores").exists());
    let part = dir.judge("report 1.jsonl 3.jsonl --json").exits(2).says("share 2/3 is missing");
    dir.file("part.jsonl", part.stdout).judge("report part.jsonl").exits(1).says("share 2/3 is");
    let merged = dir.judge("report 3.jsonl 1.jsonl 2.jsonl --json").exits(0);
    assert_eq!(merged.cases("score"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    assert_eq!(standing(&merged, 1)["comparisons"][0]["wins"], 8);
    dir.file("all.jsonl", shares.concat());
    dir.judge("score a.sh b.sh --resume all.jsonl").exits(0).says("resumed: 16 scores");
    assert_eq!(dir.read(".judge-scores/2/source/b.sh"), solution(2));
}

#[test]
fn separate_runs_are_ranked_together_if_they_had_the_same_inputs() {
    let dir = contest("tests", "in");
    for (file, arguments) in [("a", "a.sh"), ("b", "b.sh"), ("few", "b.sh --case 0001")] {
        dir.file(file, dir.judge(&format!("score {arguments} --json")).exits(0).stdout);
    }
    assert_eq!(standing(&dir.judge("report a b --json").exits(0), 0)["relative"], 0.5);
    dir.judge("report a few").exits(0).prints("score 36").never_says("relative");
}

#[test]
fn the_journal_may_be_in_a_new_folder() {
    let dir = contest("tests", "in");
    dir.judge("score a.sh --resume new/log").exits(0);
    dir.judge("report new/log").exits(0).prints("8 cases");
}

#[test]
fn an_interrupted_run_goes_on_at_the_case_where_it_stopped() {
    let dir = contest("tests", "in");
    dir.judge("score a.sh --resume log").exits(0);
    let journal = dir.read("log");
    dir.file("log", &journal[..journal.match_indices('\n').nth(2).unwrap().0 + 20]);
    let run = dir.judge("score a.sh --resume log --json").exits(0).says("resumed: 3 scores");
    assert_eq!(run.json()[0]["score"], 36.0);
    assert_eq!(dir.judge("report log --json").exits(0).json()[0]["score"], 36.0);
    dir.file("a.sh", solution(5))
        .judge("score a.sh --resume log")
        .never_says("resumed")
        .prints("180");
}

#[test]
fn the_page_plots_cases_and_history_and_names_stay_text() {
    let dir = with_tools();
    dir.file("<b>.sh", solution(2)).judge("score a.sh --html r.html").exits(0);
    dir.judge("score a.sh '<b>.sh' --html r.html").exits(1);
    let page = dir.read("r.html");
    assert!(page.contains("&lt;b&gt;.sh") && !page.contains("<b>.sh"));
    // Fifteen scores, and two runs.
    assert_eq!(page.matches("<circle").count(), 17);
}

#[test]
fn without_any_score_it_says_where_one_comes_from() {
    let dir = contest("tests", "in");
    dir.file("a.sh", "echo 1").judge("score a.sh").exits(2).says("no case got a score");
    assert!(!dir.path(".judge-scores").exists());
}
