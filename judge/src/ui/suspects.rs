//! The lines that `locate` suspects, and the edits that mend them.

use colored::Colorize;

use super::console::place;
use crate::model::text::{clip, visible_line};
use crate::model::{Judgement, Suspect, Verdict};

/// Beside an edit that mends everything, further guesses are noise.
const SHOWN_WITH_EDIT: usize = 3;

pub fn describe(result: &Judgement) -> Vec<String> {
    let Some(suspects) = &result.suspects else { return Vec::new() };
    match (&suspects[..], result.verdict) {
        (_, Verdict::CompileError | Verdict::JudgeError) => Vec::new(),
        ([], verdict) if verdict.is_failure() => vec![format!(
            "  {}: no edit that was tried helps, and no line is peculiar to the failing cases",
            "no idea".yellow().bold()
        )],
        ([], _) => vec!["  nothing fails, so there is no line to point at".into()],
        ([first, ..], _) => {
            let shown = if first.edit.is_some() { SHOWN_WITH_EDIT } else { suspects.len() };
            [vec![String::new()], suspects.iter().take(shown).flat_map(suspect).collect()].concat()
        }
    }
}

fn suspect(Suspect { file, line, source, reason, edit, .. }: &Suspect) -> Vec<String> {
    let text =
        edit.as_deref().map_or_else(|| vec![format!("    {}", shown(source).dimmed())], diff);
    [vec![format!("{} {}", place(file, *line).bold(), shown(reason))], text].concat()
}

fn shown(line: &str) -> String {
    clip(&visible_line(line.trim_end().replace('\t', "    ")), 200)
}

pub fn diff(edit: &str) -> Vec<String> {
    let lines = edit.lines().skip(3).filter_map(|line| {
        let text = match line.chars().next()? {
            '-' => shown(line).red(),
            '+' => shown(line).green(),
            ' ' => shown(line).dimmed(),
            '@' => "…".dimmed(),
            _ => return None,
        };
        Some(format!("  {text}"))
    });
    lines.collect()
}
