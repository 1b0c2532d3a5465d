//! What a crashed program's stderr says went wrong, and where.

use std::path::PathBuf;

use super::place::Location;
use crate::model::{Diagnostic, Severity};

pub const STACK_OVERFLOW: &str = "stack overflow";

pub struct CrashReport {
    pub cause: String,
    /// The innermost frame in the user's own files.
    pub place: Option<Diagnostic>,
}

impl CrashReport {
    /// Understands the sanitizers, the C++ libraries and each built-in language's runtime. What the
    /// program itself printed before is passed over, even if it names a line.
    pub fn read(stderr: &str, sources: &[PathBuf]) -> Option<Self> {
        let lines: Vec<&str> = stderr.lines().collect();
        let (cause, frames) = python(&lines).or_else(|| {
            let found = |start| Some((cause(&lines[start..])?, lines[start..].to_vec()));
            (0..lines.len()).find_map(found)
        })?;
        let place = frames.into_iter().find_map(|frame| Location::in_frame(frame, sources));
        Some(Self { place: place.map(|place| place.diagnostic(Severity::Error, &cause)), cause })
    }
}

/// Python alone has its innermost frame last, and the cause below it.
fn python<'a>(lines: &[&'a str]) -> Option<(String, Vec<&'a str>)> {
    let is_frame = |line: &&str| line.starts_with("  File \"");
    let last = lines.iter().rposition(is_frame)?;
    let cause = lines[last..].iter().find(|line| !line.is_empty() && !line.starts_with(' '))?;
    Some((cause.to_string(), lines.iter().copied().filter(is_frame).rev().collect()))
}

/// The cause, if a report of a crash starts at the first of `lines`.
fn cause(lines: &[&str]) -> Option<String> {
    native(lines).or_else(|| managed(lines).map(|cause| cause.trim().to_owned()))
}

/// C, C++ and Pascal, whose own words need some translating.
fn native(lines: &[&str]) -> Option<String> {
    let after = |marker: &str| Some(lines[0].split_once(marker)?.1.trim());
    if let Some(what) = after(": runtime error: ").filter(|_| !lines[0].starts_with("panic")) {
        let short = what.split(" cannot be represented in type").next();
        return Some(short.filter(|_| what.contains("overflow")).unwrap_or(what).into());
    }
    if let Some(thrown) = after("terminate called after throwing an instance of ") {
        let what = lines.get(1).and_then(|line| line.split_once("what():"));
        let what = what.map(|(_, what)| format!(": {}", what.trim())).unwrap_or_default();
        return Some(format!("uncaught {}{what}", thrown.trim_matches('\'')));
    }
    if let Some(thrown) = after("uncaught exception of type ") {
        return Some(format!("uncaught {thrown}"));
    }
    let assertion = after(": Assertion ").or_else(|| after(" assertion "));
    if let Some((check, _)) = assertion.and_then(|rest| rest.rsplit_once(" failed")) {
        return Some(match check.trim_matches(['\'', '`']) {
            bound if bound.starts_with("__") && bound.contains("size()") => {
                "index out of range".into()
            }
            "!this->empty()" | "!empty()" => "an element was taken from an empty container".into(),
            condition => format!("assertion failed: {condition}"),
        });
    }
    if after("ERROR: AddressSanitizer").is_some() {
        let summary =
            lines.iter().find_map(|line| line.strip_prefix("SUMMARY: AddressSanitizer: "));
        return Some(match summary?.split(' ').next()? {
            "container-overflow" => "index out of range".into(),
            "SEGV" => "access through a null or wild pointer".into(),
            "stack-overflow" => STACK_OVERFLOW.into(),
            "ABRT" => "abort() was called".into(),
            kind if kind.ends_with("-buffer-overflow") => format!("access out of bounds ({kind})"),
            kind => kind.into(),
        });
    }
    Some(match lines[0].strip_prefix("Runtime error ")?.split_once(" at $")?.0 {
        "106" => "the input is not a number".into(),
        "200" => "division by zero".into(),
        "201" => "a value or an index is out of range".into(),
        "202" => STACK_OVERFLOW.into(),
        "215" => "arithmetic overflow".into(),
        "216" => "access through a null or wild pointer".into(),
        code => format!("runtime error {code}"),
    })
}

/// The runtimes that say in their own words what happened.
fn managed<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let (line, next) = (lines[0], lines.get(1).copied());
    let after = |marker: &str| Some(line.split_once(marker)?.1);
    // Rust, C#, Pascal with SysUtils.
    if line.contains(" panicked at ")
        || line.starts_with("Unhandled Exception:")
        || line.starts_with("An unhandled exception occurred")
    {
        return next;
    }
    // Go, OCaml and .NET.
    let openings = ["panic: ", "fatal error: ", "Fatal error: exception ", "Unhandled exception. "];
    if let Some(cause) = openings.iter().find_map(|opening| line.strip_prefix(opening)) {
        return Some(cause);
    }
    // The JVM.
    if line.starts_with("Exception in thread \"") {
        return after("\" ");
    }
    // Ruby.
    if line.contains(":in `") || line.contains(":in '") {
        return after("': ");
    }
    // Haskell.
    if next.is_some_and(|next| next.contains("CallStack (from HasCallStack)")) {
        return after(": ");
    }
    if let Some(start) = line.find("Non-exhaustive ").filter(|_| line.starts_with("main: ")) {
        return Some(&line[start..]);
    }
    // D: `core.exception.RangeError@a.d(3): Range violation`.
    if line.split_once('@').is_some_and(|(name, _)| is_exception(name)) {
        return after("): ");
    }
    // Node shows the place, that line of the source and a caret, and then the error.
    let has_place = line.rsplit_once(':').is_some_and(|(_, number)| number.parse::<u32>().is_ok());
    let has_caret = lines.get(2).is_some_and(|caret| caret.trim_start().starts_with('^'));
    let mut below = lines.iter().copied().take(if has_place { 6 } else { 0 });
    match has_caret {
        true => below.skip(3).find(|line| !line.is_empty()),
        false => below.find(|line| line.split([':', ' ']).next().is_some_and(is_exception)),
    }
}

fn is_exception(name: &str) -> bool {
    !name.contains(' ') && (name.ends_with("Error") || name.ends_with("Exception"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The other reports are tested with the tools that write them.
    #[test]
    fn reports_of_other_systems_lead_to_the_users_line() {
        let frames = "\n    #0 0x1 in abort+0x4 (libsystem_c.dylib:arm64+0x76)\n    \
            #1 0x2 in std::vector<int>::at(unsigned long) vector:1456\n    #2 0x3 in main a b.cpp:7\n";
        for (report, cause) in [
            (
                "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector",
                "uncaught std::out_of_range: vector",
            ),
            (
                "/SDK/usr/include/c++/v1/vector:1393: assertion __n < size() failed: vector[] index out of bounds",
                "index out of range",
            ),
        ] {
            let found = CrashReport::read(&format!("{report}{frames}"), &["/me/a b.cpp".into()]);
            let place = found.unwrap().place.unwrap();
            assert_eq!((place.line, &*place.message), (7, cause));
        }
    }
}
