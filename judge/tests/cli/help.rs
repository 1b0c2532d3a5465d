//! `--help` and `judge help`.

use crate::kit::Dir;

fn commands(dir: &Dir) -> Vec<String> {
    let help = dir.judge("help").exits(0).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    listed.lines().map(|line| line.split_whitespace().next().unwrap().into()).collect()
}

#[test]
fn every_help_fits_one_screen_with_an_example_and_the_way_to_the_rest() {
    let dir = Dir::new();
    let commands = commands(&dir);
    assert!(commands.len() > 20);
    for command in commands.iter().map(String::as_str).chain([""]) {
        let help = dir.judge(&format!("{command} --help")).exits(0).prints("Examples:\n");
        let help = help.prints(&format!("`{}`", format!("judge help {command}").trim())).stdout;
        // The last of the 24 lines is for the prompt.
        assert!(help.lines().count() < 24, "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
        assert_eq!(dir.judge(&format!("{command} -h")).stdout, help);
    }
}

#[test]
fn an_option_that_the_short_help_leaves_out_is_still_listed_and_suggested() {
    let dir = Dir::new();
    dir.judge("stress --help").never_says("--shrink-budget");
    dir.judge("help stress").prints("--shrink-budget");
    dir.judge("stress --shrink-budgt 1").exits(2).says("--shrink-budget");
}

#[test]
fn a_command_after_a_flag_has_its_own_help_and_options() {
    let dir = Dir::new();
    assert_eq!(dir.judge("-j 1 verify -h").exits(0).stdout, dir.judge("verify -h").stdout);
    dir.judge("-j 1 verify --audit nothing").exits(2).says("no problem or file `nothing`");
}
