//! The directives with which a C++ file opens, up to the include of the big header.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The pragmas that cannot change what a header means. Most are for other compilers.
const IDLE_PRAGMAS: [&str; 8] =
    ["GCC diagnostic", "clang", "comment", "endregion", "once", "optimize", "region", "warning"];

const ACTIVE_PRAGMAS: [&str; 2] = ["GCC optimize", "GCC target"];

/// Real templates have far less, and the text must fit into a command line.
const LONGEST: usize = 8192;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Preamble {
    /// The last includes the header.
    directives: Vec<String>,
}

impl Preamble {
    pub fn bare(header: &str) -> Self {
        Self { directives: vec![format!("#include <{header}>")] }
    }

    /// `None` if code or an unknown directive comes before the include. `folders` are searched for
    /// the user's own headers, which change too often to be precompiled.
    pub fn read(text: &str, header: &str, beside: &Path, folders: &[PathBuf]) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\\\r\n", "").replace("\\\n", "");
        let (mut rest, mut directives) = (&*text, Vec::new());
        loop {
            let directive = next_directive(&mut rest)?;
            let (word, operand) = directive.split_at(
                directive.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(directive.len()),
            );
            let operand = operand.trim();
            let pragma = || operand.split_whitespace().collect::<Vec<_>>().join(" ");
            match word {
                "include" => {
                    let name = operand.trim_matches(['"', '<', '>']);
                    let near = operand.starts_with('"').then_some(beside);
                    let mut searched = near.into_iter().chain(folders.iter().map(PathBuf::as_path));
                    let is_users = name == operand || searched.any(|it| it.join(name).exists());
                    // It may stand in a branch that is not taken; if it is, precompiling fails.
                    let include = format!("#include <{name}>");
                    directives.push(if is_users { "#error".into() } else { include });
                    if name == header {
                        let is_short = directives.iter().map(String::len).sum::<usize>() <= LONGEST;
                        return (is_short && !is_users).then_some(Self { directives });
                    }
                }
                "pragma" if IDLE_PRAGMAS.iter().any(|idle| pragma().starts_with(idle)) => {}
                "pragma" if !ACTIVE_PRAGMAS.iter().any(|it| pragma().starts_with(it)) => {
                    return None;
                }
                "pragma" | "define" | "undef" | "if" | "ifdef" | "ifndef" | "elif" | "else"
                | "endif" => directives.push(format!("#{word} {operand}").trim_end().into()),
                _ => return None,
            }
        }
    }

    pub fn is_bare(&self) -> bool {
        self.directives.len() == 1
    }

    /// Whether nothing but macros and conditions comes before the include.
    pub fn has_only_macros(&self) -> bool {
        let mut earlier = self.directives.iter().rev().skip(1);
        !earlier.any(|it| it.starts_with("#pragma") || it.starts_with("#include"))
    }

    /// As a file of its own. With `traced`, each line that is reached defines a macro.
    pub fn text(&self, traced: bool) -> String {
        let (mut text, mut open) = (String::new(), 0_usize);
        for (number, directive) in self.directives.iter().enumerate() {
            open += usize::from(directive.starts_with("#if"));
            open = open.saturating_sub(directive.starts_with("#endif").into());
            text += &format!("{directive}\n");
            text.extend(traced.then(|| format!("#define judge_reached_{number}\n")));
        }
        text + &"#endif\n".repeat(open)
    }
}

/// What follows the next `#`, without comments. `None` if anything else comes first.
fn next_directive(rest: &mut &str) -> Option<String> {
    loop {
        let mut line = String::new();
        let mut quote = None;
        while let Some(c) = rest.chars().next().filter(|&c| c != '\n') {
            let mut length = c.len_utf8();
            match (quote, c) {
                (None, '/') if rest.starts_with("//") => length = rest.find('\n')?,
                (None, '/') if rest.starts_with("/*") => {
                    length = rest[2..].find("*/")? + 4;
                    line.push(' ');
                }
                _ => {
                    match (quote, c) {
                        (None, '"' | '\'') => quote = Some(c),
                        (Some(_), '\\') => length += rest[1..].chars().next()?.len_utf8(),
                        (Some(open), _) if open == c => quote = None,
                        _ => {}
                    }
                    line.push_str(&rest[..length]);
                }
            }
            *rest = &rest[length..];
        }
        *rest = rest.strip_prefix('\n')?;
        if !line.trim().is_empty() {
            return Some(line.trim().strip_prefix('#')?.trim_start().into());
        }
    }
}
