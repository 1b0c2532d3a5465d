//! What there is: the problems for `list` and `listen`, the machine for `doctor`.

use std::path::Path;

use colored::Colorize;

use super::console::{limits, table, with_short_paths};
use crate::model::text::{clip, count, size, visible_line};
use crate::model::{CaseFiles, CaseList, ImportedProblem, Machine, ProblemSummary};

pub fn problems(problems: &[ProblemSummary]) -> Vec<String> {
    let row = |it: &ProblemSummary| {
        let aliases = (!it.aliases.is_empty()).then(|| format!("also {}", it.aliases.join(", ")));
        let remarks = Vec::from_iter(it.checked_by.clone().into_iter().chain(aliases)).join("; ");
        let limits = match it.derives_time_limit {
            true => format!("time to be derived, {}", size(it.memory_limit_kib * 1024)),
            false => limits(it.time_limit_ms, it.memory_limit_kib),
        };
        let (cases, solutions) =
            (count(it.case_count, "case"), count(it.solution_count, "solution"));
        [it.problem.clone(), limits, cases, solutions, remarks].map(visible_line)
    };
    table(&problems.iter().map(row).collect::<Vec<_>>())
}

pub fn cases(CaseList { summary, cases, .. }: &CaseList) -> Vec<String> {
    let shown = |file: &Path| with_short_paths(&file.to_string_lossy());
    let row = |CaseFiles { name, input, answer, editable, is_unmade, .. }: &CaseFiles| {
        if *is_unmade {
            return [&format!("  {name}"), "generated (-v makes it)", "", ""].map(visible_line);
        }
        let answer = answer.as_deref().map_or("no answer".into(), shown);
        let remark = if *editable { "" } else { "read-only" };
        [format!("  {name}"), shown(input), answer, remark.into()].map(visible_line)
    };
    let rows: Vec<_> = cases.iter().map(row).collect();
    [problems(std::slice::from_ref(summary)), table(&rows)].concat()
}

pub fn imported(imported: &ImportedProblem) -> Vec<String> {
    let ImportedProblem { summary, title, source, is_new, samples, place, notes, .. } = imported;
    let place = place.map(|(number, size)| format!("  ({number} of {size})")).unwrap_or_default();
    let samples = count(*samples, if *is_new { "sample" } else { "new sample" });
    let mut facts = vec![limits(summary.time_limit_ms, summary.memory_limit_kib), samples];
    facts.extend(imported.input_file.iter().map(|file| format!("reads {file}")));
    facts.extend(imported.output_file.iter().map(|file| format!("writes {file}")));
    facts.extend((!is_new).then(|| "your files are as they were".to_owned()));
    let source = visible_line(with_short_paths(&source.to_string_lossy()));
    let lines = [
        format!("{}  {}{}", visible_line(&summary.problem).bold(), clip(title, 60), place.dimmed()),
        format!("  {source}  {}", visible_line(facts.join(", ")).dimmed()),
    ];
    let notes = notes.iter().map(|note| format!("  {} {}", "note:".yellow(), visible_line(note)));
    lines.into_iter().chain(notes).collect()
}

pub fn machine(
    Machine { languages, full_isolation, limit_gaps, isolation_gaps, cache }: &Machine,
) -> Vec<String> {
    let section = |title: &str, lines: &[String], gaps: &[&str]| -> Vec<String> {
        let lines = lines.iter().cloned().chain(gaps.iter().map(|gap| format!("but {gap}")));
        [title.to_owned()].into_iter().chain(lines.map(|line| format!("  {line}"))).collect()
    };
    let isolation = match isolation_gaps[..] {
        [] => full_isolation,
        _ if full_isolation.is_empty() => "none: only a scratch folder and a clean environment",
        _ => "partial: a scratch folder and a clean environment",
    };
    let limited = "CPU time, idle time, memory, stack and output, for all threads and children";
    let languages: Vec<_> = languages.iter().map(|row| row.each_ref().map(visible_line)).collect();
    [
        section("Languages", &table(&languages), &[]),
        section("Limits", &[limited.into()], limit_gaps),
        section("Isolation", &[isolation.into()], isolation_gaps),
        section("Cache", std::slice::from_ref(cache), &[]),
    ]
    .concat()
}
