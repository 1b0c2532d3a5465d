//! What `--help` and `judge help` show.
//!
//! `-h` and `--help` fit one screen: the examples, and then only the common commands or options.
//! `judge help` has all of them.

use clap::{Command, CommandFactory};

use super::commands::Cli;

struct Page {
    command: &'static str,
    /// The long names of the options that are common, in the order in which they are shown.
    options: &'static [&'static str],
    examples: &'static str,
}

const COMMON_COMMANDS: [&str; 9] =
    ["listen", "new", "add", "watch", "bundle", "stress", "locate", "debug", "verify"];

const EXAMPLES: &str = "
  judge sol.cpp                    judge a file on the cases beside it
  judge sol.py -d tests.zip -t 1   on these cases, with 1 second for each
  judge bingo --case 'sample*'     judge problems/bingo on some of its cases";

/// In the order in which the commands are listed.
const PAGES: [Page; 21] = [
    Page {
        command: "run",
        options: &["tests", "time-limit", "memory-limit", "checker", "case", "debug"],
        examples: "
  judge sol.cpp                        a file, on the cases beside it
  judge bingo                          a problem of this workspace
  judge class -d tests --html r.html   every submission in a folder",
    },
    Page {
        command: "listen",
        options: &["port", "pattern", "language"],
        examples: "
  judge listen          then press the green plus of Competitive Companion
  judge listen -l cpp   start each problem in C++",
    },
    Page {
        command: "new",
        options: &["language"],
        examples: "
  judge new two-sum        problems/two-sum/main.rs
  judge new two-sum.py     problems/two-sum/main.py
  judge new a b c -l cpp   three problems in C++

Your own template is templates/main.EXT, in the workspace or in ~/.config/judge.",
    },
    Page {
        command: "add",
        options: &["name", "answer", "force"],
        examples: "
  judge add a                             type the input, and then the answer
  echo 3 4 | judge add a --answer brute   brute.* gives the answer
  judge add a --name big --answer out.txt < in.txt",
    },
    Page {
        command: "watch",
        options: &["tests", "time-limit", "case", "debug", "stderr"],
        examples: "
  judge watch           the solution that you saved last
  judge watch a         one problem
  judge watch sol.cpp   a file, on the cases beside it",
    },
    Page {
        command: "bundle",
        options: &["output", "copy", "force", "profile"],
        examples: "
  judge bundle a.cpp --copy        with its headers, to the clipboard
  judge bundle a.rs -o submit.rs   with its modules and crates",
    },
    Page {
        command: "stress",
        options: &["brute", "gen", "budget", "max", "save"],
        examples: "
  judge stress sol.cpp             compare it with the brute.* beside it
  judge stress sol.cpp --case 47   shrink a stored case that fails
  judge stress sol.cpp --max       is it fast enough?",
    },
    Page {
        command: "spec",
        options: &["statement", "save", "tests"],
        examples: "
  judge spec sol.cpp           from its cases, and the statement.* beside it
  judge spec a --statement -   paste the statement, and then press Ctrl-D
  judge spec a --save          write input.spec, so that you can correct it",
    },
    Page {
        command: "locate",
        options: &["brute", "gen", "budget", "tests"],
        examples: "
  judge locate sol.cpp                   from the cases that it fails and passes
  judge locate sol.cpp --brute slow.py   and from generated cases",
    },
    Page {
        command: "debug",
        options: &["case", "tests"],
        examples: "
  judge debug a            the first failing case, at the crash or at main
  judge debug a --case 2   that case",
    },
    Page {
        command: "exec",
        options: &["case", "debug"],
        examples: "
  judge exec a                    type the input
  judge exec a.cpp < in.txt       take the input from a file or a pipe
  judge exec a --case 2 --debug   run the local build on a stored input",
    },
    Page {
        command: "build",
        options: &["debug", "profile"],
        examples: "
  judge build a --debug                      the local build
  valgrind \"$(judge build a.cpp)\" < in.txt   run it under another tool",
    },
    Page {
        command: "score",
        options: &["minimize", "seeds", "history", "time-limit", "html"],
        examples: "
  judge score a.cpp                   compare it with your earlier runs
  judge score a.cpp b.cpp             is b.cpp really better?
  judge score --source best > a.cpp   get the best version back",
    },
    Page {
        command: "gen",
        options: &["size", "seed", "max", "count", "plan", "save"],
        examples: "
  judge gen input.spec             see what a spec describes
  judge gen a --seed 7 --size 20   make one input of a stress test again
  judge gen --plan                 make every case that tests.plan lists",
    },
    Page {
        command: "verify",
        options: &["quick", "audit", "mutants", "save", "html"],
        examples: "
  judge verify            every problem of this workspace
  judge verify bingo      one problem
  judge verify contest/   every package in a folder or a zip",
    },
    Page {
        command: "export",
        options: &["format", "output"],
        examples: "
  judge export sums --format icpc -o out/sums
  judge export contest/a --format domjudge -o a.zip",
    },
    Page {
        command: "report",
        options: &["json", "junit", "html"],
        examples: "
  judge report share-*.jsonl                      the verdicts of all shares
  judge report share-*.jsonl --json > all.jsonl   the same, as one file
  judge report all.jsonl --html results.html      the same, as a web page",
    },
    Page {
        command: "list",
        options: &["json"],
        examples: "
  judge list           a table of the problems
  judge list -q        only their names
  judge list sol.cpp   the cases of a file, and where they are",
    },
    Page { command: "doctor", options: &["help"], examples: "\n  judge doctor" },
    Page { command: "clean", options: &["help"], examples: "\n  judge clean" },
    Page {
        command: "completions",
        options: &[],
        examples: "
  eval \"$(judge completions bash)\"   in ~/.bashrc
  eval \"$(judge completions zsh)\"    in ~/.zshrc, after compinit
  judge completions fish | source    in ~/.config/fish/config.fish",
    },
];

/// The command line, with its help: all of it, or one screen.
pub fn command(is_full: bool) -> Command {
    let mut root = Cli::command().max_term_width(if is_full { 100 } else { 80 });
    // This gives each command the global options and `--help`, so that they can be hidden too.
    root.build();
    for (order, page) in PAGES.iter().enumerate() {
        root = root.mut_subcommand(page.command, |command| {
            let is_listed = is_full || COMMON_COMMANDS.contains(&page.command);
            page.describe(command.display_order(order).hide(!is_listed), is_full)
        });
    }
    // The options of plain `judge` are those of `judge run`, so they are shown there.
    let root = root
        .mut_subcommand("help", |help| help.hide(true))
        .mut_args(|argument| argument.hide(true))
        .override_usage("judge [COMMAND] [OPTIONS] [TARGET]...");
    let footer = match is_full {
        true => "`judge help COMMAND` lists its options. `judge -V` prints the version.",
        false => "`judge help` lists all the commands.\n`judge help run` lists all the options.",
    };
    with_examples(root, EXAMPLES, footer)
}

impl Page {
    fn describe(&self, command: Command, is_full: bool) -> Command {
        if is_full {
            return with_examples(command, self.examples, "");
        }
        let command = command.mut_args(|argument| {
            let order = match argument.get_long() {
                Some(name) => self.options.iter().position(|it| *it == name).map(|at| at + 1),
                None => Some(0),
            };
            let is_hidden = order.is_none() || argument.is_hide_set();
            argument.help_heading("Arguments").display_order(order).hide(is_hidden)
        });
        let footer = format!("`judge help {}` lists all the options.", self.command);
        with_examples(command, self.examples, &footer)
    }
}

fn with_examples(command: Command, examples: &str, footer: &str) -> Command {
    let heading = *command.get_styles().get_header();
    command.after_help(format!("{heading}Examples:{heading:#}{examples}")).help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}{{after-help}}\n\n{{all-args}}\n\n{footer}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_a_page_whose_options_exist() {
        for command in Cli::command().get_subcommands() {
            assert!(PAGES.iter().any(|page| page.command == command.get_name()), "{command}");
        }
        let root = command(true);
        for Page { command, options, .. } in PAGES {
            let known = root.find_subcommand(command).unwrap().get_arguments();
            let known: Vec<_> = known.filter_map(|it| it.get_long()).collect();
            assert!(options.iter().all(|option| known.contains(option)), "{command}");
        }
    }
}
