//! Splits a compiler's text into its errors and warnings.

use std::mem;
use std::path::PathBuf;

use super::crash::CrashReport;
use super::place::Location;
use crate::model::{Diagnostic, Severity};

/// More than these are not read, and would only fill the cache and the reports.
const MOST_WARNINGS: usize = 20;

const LABELS: [(&str, Severity); 8] = [
    ("error", Severity::Error),
    ("fatal error", Severity::Error),
    ("Error", Severity::Error),
    ("Fatal", Severity::Error),
    ("warning", Severity::Warning),
    ("Warning", Severity::Warning),
    ("SyntaxWarning", Severity::Warning),
    ("Deprecation", Severity::Warning),
];

/// The places in `sources` that a compiler's text names.
pub fn diagnostics(text: &str, sources: &[PathBuf]) -> Vec<Diagnostic> {
    let messages = split(text);
    // Interpreters report a syntax error as they do a crash. But a compiler quotes the source,
    // which may hold anything that a crash would say.
    if !messages.iter().any(|message| message.label().is_some() && message.place(sources).is_some())
        && let Some(crash) = CrashReport::read(text, sources)
    {
        return crash.place.into_iter().collect();
    }
    let mut found = Vec::new();
    for message in &messages {
        // Clang tells only once what led into a template, and its further errors are no fault of
        // the `#include`.
        let is_told = |line: &&str| !is_include(line) && Location::find(line, sources).is_some();
        if found.is_empty() || message.context.iter().chain(&message.lines).any(is_told) {
            found.extend(message.diagnostic(sources));
        }
    }
    found.dedup();
    found
}

/// The warnings about lines of `sources`, each with its excerpt but without its notes.
pub fn own_warnings(text: &str, sources: &[PathBuf]) -> String {
    let is_own = |message: &&Message| {
        message.is_warning()
            && message.lines.iter().take(2).any(|it| Location::find(it, sources).is_some())
    };
    let messages = split(text);
    let lines = messages.iter().filter(is_own).take(MOST_WARNINGS).flat_map(|message| {
        message
            .lines
            .iter()
            .take_while(|line| !line.is_empty() && !is_note(line) && !is_context(line))
    });
    lines.copied().collect::<Vec<_>>().join("\n")
}

/// The text of a failed build, so that its first error comes first.
pub fn without_warnings(text: &str) -> String {
    let others = split(text).into_iter().filter(|message| !message.is_warning());
    let lines: Vec<&str> = others.flat_map(|it| [it.context, it.lines].concat()).collect();
    if lines.is_empty() { text.into() } else { lines.join("\n") }
}

/// Whether code that fails under two standards was written for the fallback. It was if the first
/// error goes away there, and no other error asks for the standard of `preferred_flag`.
pub fn suits_fallback(preferred: &str, fallback: &str, preferred_flag: &str) -> bool {
    let [preferred, fallback] = [preferred, fallback]
        .map(|text| Vec::from_iter(split(text).iter().filter_map(Message::label)));
    let name = preferred_flag.rsplit('=').next().unwrap_or_default();
    preferred.first().is_some_and(|first| !fallback.contains(first))
        && !fallback.iter().any(|(_, text)| text.contains(name))
}

struct Message<'a> {
    /// How the compiler got there: includes, functions, instantiations.
    context: Vec<&'a str>,
    /// The headline, then excerpts and notes.
    lines: Vec<&'a str>,
}

fn split(text: &str) -> Vec<Message<'_>> {
    let (mut messages, mut context) = (Vec::<Message>::new(), Vec::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let is_underlined = lines.peek().is_some_and(|next| {
            next.contains('^') && next.trim_matches([' ', '\t', '^', '~']).is_empty()
        });
        let is_excerpt = is_underlined
            || line.is_empty()
            || line.starts_with(|c: char| c.is_ascii_digit() || " \t^~".contains(c))
            || line.starts_with("...");
        // OCaml gives the place first, and says what is wrong below the excerpt.
        let is_awaited =
            |last: &Message| last.lines[0].starts_with("File \"") && last.label().is_none();
        match messages.last_mut() {
            _ if is_context(line) || is_excerpt && !context.is_empty() => context.push(line),
            Some(last) if is_excerpt || is_note(line) || is_awaited(last) => {
                last.lines.append(&mut context);
                last.lines.push(line);
            }
            _ => messages.push(Message { context: mem::take(&mut context), lines: vec![line] }),
        }
    }
    messages.extend((!context.is_empty()).then(|| Message { context: Vec::new(), lines: context }));
    messages
}

fn is_context(line: &str) -> bool {
    let is_opening = line.starts_with("In ") || line.contains(": In ") || line.contains(": At ");
    is_opening && line.ends_with([',', ':']) || !line.starts_with(' ') && line.contains(":   ")
}

fn is_include(line: &str) -> bool {
    line.contains("from ") && line.ends_with([',', ':'])
}

fn is_note(line: &str) -> bool {
    line.starts_with("note:")
        || line.starts_with("help:")
        || line.contains(": note: ")
        || line.trim_start().starts_with("= note:")
}

/// The severity and what follows it, as in `a.c:3: error: text` and `error[E0425]: text`.
fn label(line: &str) -> Option<(Severity, &str)> {
    let places = line.match_indices(' ').filter(|(at, _)| line[..*at].ends_with([':', ')']));
    let mut starts = [0].into_iter().chain(places.map(|(at, _)| at + 1));
    starts.find_map(|start| {
        LABELS.iter().find_map(|&(word, severity)| {
            let (code, text) = line[start..].strip_prefix(word)?.split_once(':')?;
            let is_code =
                code.starts_with([' ', '[']) && code.contains(|c: char| c.is_ascii_digit());
            (code.is_empty() || is_code).then_some((severity, text.trim()))
        })
    })
}

impl<'a> Message<'a> {
    fn label(&self) -> Option<(Severity, &'a str)> {
        match self.lines[0].starts_with("File \"") {
            true => self.lines[1..]
                .iter()
                .filter(|line| line.starts_with(char::is_alphabetic))
                .find_map(|line| label(line)),
            false => label(self.lines[0]),
        }
    }

    fn is_warning(&self) -> bool {
        matches!(self.label(), Some((Severity::Warning, _)))
    }

    /// For an error inside a library, this is the user's line that led there.
    fn place(&self, sources: &'a [PathBuf]) -> Option<Location<'a>> {
        let (includes, causes): (Vec<&str>, Vec<&str>) =
            self.context.iter().partition(|line| is_include(line));
        let all = [&self.lines[..1], &causes, &self.lines[1..], &includes].concat();
        all.into_iter().find_map(|line| Location::find(line, sources))
    }

    fn diagnostic(&self, sources: &'a [PathBuf]) -> Option<Diagnostic> {
        let (severity, text) = self.label().or_else(|| {
            // Go and Ruby have no word for an error.
            let place = Location::find(self.lines[0], sources)?;
            let opens_line = place.before.is_empty() || place.before.ends_with("ruby: ");
            opens_line.then_some((Severity::Error, place.after))
        })?;
        // GHC says what is wrong on the next line.
        let below = || self.lines.get(1).map(|line| line.trim().trim_start_matches("• "));
        let is_bare = text.is_empty() || text.starts_with('[') && text.ends_with(']');
        let text = if is_bare { below()? } else { text };
        // Pascal ends with a count of the errors, and gives that a place too.
        let is_count = text.ends_with("compiling module, stopping");
        Some(self.place(sources).filter(|_| !is_count)?.diagnostic(severity, text))
    }
}
