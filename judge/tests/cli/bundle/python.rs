//! Python modules and packages.

use std::process::Command;

use super::{bundled, project};
use crate::kit::{Run, needs_isolation};

#[test]
fn modules_and_packages_keep_their_own_names() {
    let main = "#!/usr/bin/env python3\n'''Doc.'''\nfrom __future__ import (\n    annotations,\n)\n\
                import near, kit.graph\nfrom plain.deep import N\nname = 'main'\n\
                print(name, near.name, kit.graph.size(), N, near.TEXT)";
    let near = "\u{feff}name = 'é'\r\nTEXT = '''\\'a''' + \"\"\"\\\\\"\"\"\r\n\
                if __name__ == '__main__': print('wrong')";
    let files = [
        ("main.py", main),
        ("near.py", near),
        ("unwanted.py", "unwanted = 1"),
        ("judge.toml", "include = ['lib']"),
        ("lib/LICENSE", "Copyright 2020 Example"),
        ("lib/kit/__init__.py", "ONE = 1"),
        (
            "lib/kit/graph.py",
            "from . import ONE\ndef size():\n    from .other import two\n    return two",
        ),
        ("lib/kit/other.py", "from .graph import ONE\ntwo = 2 * ONE  # \\"),
        ("lib/kit/unwanted.py", "unwanted = 1"),
        ("lib/plain/deep.py", "N = '''3'''"),
    ];
    let bundle = bundled(&files, r"main é 2 3 'a\");
    assert!(bundle.starts_with("#!") && bundle.contains("# Copyright 2020 Example"), "{bundle}");
}

#[test]
fn a_lone_script_stays_as_it_is_and_can_be_written_again() {
    let dir = project(&[("a.py", "import math\nprint(math.isqrt(49))\n")], "7");
    for _ in 0..2 {
        dir.judge("bundle a.py -d tests -o out.py").exits(0);
    }
    assert!(dir.read("out.py").starts_with(&(dir.read("a.py") + "\n# Made by")));
}

#[test]
fn a_module_from_pip_stays_out_and_is_named() {
    let dir = project(&[("a.py", "import math, extra\nprint(extra.N)")], "7");
    let with_home =
        |command: &mut Command| Run::of(command.env("PYTHONUSERBASE", dir.path("../home")));
    let site = with_home(Command::new("python3").args(["-m", "site", "--user-site"])).stdout;
    dir.file(&format!("{}/extra.py", site.trim()), "N = 7");
    let mut judge = dir.command("bundle a.py -d tests");
    let run = with_home(judge.env("JUDGE_CACHE_DIR", dir.path("../cache"))).exits(0);
    run.says("`extra` is not part of Python").never_says("`math`").never_says("N = 7");
}

#[test]
fn a_module_that_only_this_machine_has_fails_the_check() {
    needs_isolation!();
    let dir = project(&[("elsewhere/far.py", "N = 7")], "7");
    let main = format!(
        "import sys\nsys.path.append({:?})\nimport far\nprint(far.N)",
        dir.path("elsewhere")
    );
    dir.file("a.py", main).judge("bundle a.py -d tests").exits(1).says("far");
}
