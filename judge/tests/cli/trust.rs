//! Other people's code is built isolated, by whichever command and however it is named.

use crate::icpc::three_cases;
use crate::kit::{Dir, c_main, needs, needs_isolation};

/// A program that prints 2, if its build can read the user's own files.
fn prying(dir: &Dir) -> String {
    dir.file("private/two.h", "#define TWO \"2\"\n");
    c_main(&format!("#include \"{}\"\n// main\nputs(TWO);", dir.path("private/two.h").display()))
}

#[test]
fn a_folder_with_one_submission_is_a_batch() {
    needs!("gcc");
    needs_isolation!();
    let dir = Dir::new();
    dir.case("tests/1", "", "2").file("class/ann.c", prying(&dir));
    dir.judge("class --tests tests --json").gets("CE").prints("Permission denied");
    // The command to run it alone would build it as the user's own.
    dir.file("class/ann.c", c_main("puts(\"3\");"));
    dir.judge("class --tests tests -v").exits(1).never_says("judge class/ann.c");
    dir.judge("class/ann.c --tests tests -v").exits(1).prints("judge class/ann.c");
}

#[test]
fn gen_builds_a_packages_generator_isolated() {
    needs!("gcc");
    needs_isolation!();
    let dir = three_cases("");
    dir.file("p/gen.c", prying(&dir)).file("gen.c", prying(&dir));
    for command in ["gen p", "gen p --gen p/gen.c"] {
        assert_eq!(dir.judge(command).says("Permission denied").stdout, "");
    }
    assert_eq!(dir.judge("gen p --gen gen.c").exits(0).stdout, "2\n");
}

#[test]
fn a_solution_at_the_top_of_a_package_is_the_users_own() {
    needs!("gcc");
    needs_isolation!();
    let dir = three_cases("");
    dir.file("p/mine.c", prying(&dir)).file("p/submissions/other/theirs.c", prying(&dir));
    dir.judge("p/mine.c --case sample --json").gets("AC");
    dir.judge("p/submissions/other/theirs.c --case sample --json").gets("CE");
}
