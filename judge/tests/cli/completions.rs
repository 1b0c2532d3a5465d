//! `judge completions`, through the shells themselves.

use std::path::Path;
use std::process::Command;

use crate::kit::{Dir, Run, needs};

/// What is typed, and all that a Tab then offers.
const OFFERS: [(&str, &[&str]); 11] = [
    ("judge -d tw", &["twist.cpp"]),
    ("judge tw", &["two-sum", "twist.cpp"]),
    ("judge wat", &["watch", "water"]),
    ("judge watch wat", &["water"]),
    ("judge -j 1 bundle joj", &["joj1"]),
    ("judge watch water wat", &[]),
    ("judge two-sum --case s", &["sample-1", "small"]),
    ("judge run --fail", &["--fail-fast"]),
    ("judge new a -l py", &["pypy", "python", "python2"]),
    ("judge --profile k", &["kattis"]),
    ("judge completions z", &["zsh"]),
];

/// Runs `script` in `shell`, with the typed line in `$LINE`. It prints one offer on each line.
fn completes(shell: &[&str], script: &str) {
    let dir = Dir::new();
    dir.file("problems/two-sum/problem.toml", "aliases = ['joj1']").file("problems/water.py", "");
    dir.case("testdata/two-sum/sample-1", "", "").case("testdata/two-sum/small", "", "");
    dir.file("twist.cpp", "");
    let folder = Path::new(env!("CARGO_BIN_EXE_judge")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    for (line, expected) in OFFERS {
        let mut command = Command::new(shell[0]);
        command.args(&shell[1..]).args(["-c", script]).current_dir(dir.path(""));
        command.envs(dir.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
        let run = Run::of(command.env("PATH", &path).env("LINE", line));
        let lines = run.stdout.lines().filter_map(|line| line.trim().split('\t').next());
        let mut offers: Vec<&str> = lines.filter(|offer| !offer.is_empty()).collect();
        let mut expected = expected.to_vec();
        offers.sort();
        offers.dedup();
        expected.sort();
        assert_eq!(offers, expected, "{line}\n{}", run.stderr);
    }
}

#[test]
fn bash_completes() {
    needs!("bash");
    let script = r#"eval "$(judge completions bash)"
        COMP_LINE=$LINE COMP_POINT=${#LINE}
        _judge judge "${LINE##* }"
        printf '%s\n' "${COMPREPLY[@]}""#;
    completes(&["bash"], script);
}

#[test]
fn fish_completes() {
    needs!("fish");
    completes(&["fish", "--no-config"], "judge completions fish | source; complete -C $LINE");
}

#[test]
fn powershell_completes() {
    needs!("pwsh");
    let script = r"judge completions powershell | Out-String | Invoke-Expression
        try { (TabExpansion2 $env:LINE).CompletionMatches.CompletionText -replace '^\./' } catch {}";
    completes(&["pwsh", "-NoProfile"], script);
}

/// Zsh completes only on a terminal. A key there inserts every offer, and prints the line.
#[test]
fn zsh_completes() {
    needs!("zsh");
    let script = r#"zmodload zsh/zpty
        export SETUP='autoload compinit; compinit -Du; eval "$(judge completions zsh)"
            every() { _main_complete; compstate[insert]=all }; zle -C every complete-word every
            go() { BUFFER=$LINE; CURSOR=$#LINE; zle every; print -r "<<${BUFFER#${LINE% *}}>>"; exit }
            zle -N zle-line-init go'
        zpty shell zsh -fi
        zpty -w shell 'eval $SETUP'
        zpty -r shell said '*>>*'
        said=${${said##*<<}%%>>*}
        [[ $said == " ${LINE##* }" ]] || print -rl -- ${=said}"#;
    completes(&["zsh", "-f"], script);
}
