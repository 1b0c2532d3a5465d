//! One C or C++ file, and how it guards against being included twice.

use std::path::Path;

use anyhow::Result;

use super::pieces::{self, Piece};
use crate::bundle::sources::Sources;

pub struct Header {
    pub text: Vec<u8>,
    pub pieces: Vec<Piece>,
    pub guard: Guard,
}

#[derive(PartialEq)]
pub enum Guard {
    None,
    PragmaOnce,
    Macro(String),
}

impl Header {
    pub fn read(file: &Path, sources: &mut Sources) -> Result<Self> {
        let mut text = sources.read_source(file)?;
        // To the preprocessor a lone one ends a line too.
        text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        let pieces = pieces::split(&text);
        let guard = if pieces.iter().any(is_pragma_once) {
            Guard::PragmaOnce
        } else {
            guard_macro(&pieces).map_or(Guard::None, Guard::Macro)
        };
        Ok(Self { text, pieces, guard })
    }

    /// The pieces, each with whether its braces count. Where `#if` and `#else` each open the same
    /// class or function, only the first does.
    pub fn pieces_once(&self) -> impl Iterator<Item = (&Piece, bool)> {
        let mut is_alternative = false;
        self.pieces.iter().map(move |piece| {
            if let Some((directive, _)) = piece.directive() {
                is_alternative =
                    directive.starts_with("el") || is_alternative && directive != "endif";
            }
            (piece, !is_alternative || piece.braces_opened() == 0)
        })
    }
}

pub fn is_pragma_once(piece: &Piece) -> bool {
    piece.tokens == ["#", "pragma", "once"]
}

/// The `G` of a file that is all inside `#ifndef G`, `#define G` and `#endif`.
fn guard_macro(pieces: &[Piece]) -> Option<String> {
    let pieces: Vec<_> = pieces.iter().filter(|p| !p.tokens.is_empty()).collect();
    let [test, define, inside @ .., end] = &pieces[..] else {
        return None;
    };
    let ("define", [name, ..]) = define.directive()? else {
        return None;
    };
    let forms =
        [format!("#ifndef{name}"), format!("#if!defined{name}"), format!("#if!defined({name})")];
    let mut depth = 0;
    for (directive, _) in inside.iter().filter_map(|piece| piece.directive()) {
        match directive {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" if depth > 0 => depth -= 1,
            "endif" | "else" | "elif" | "elifdef" | "elifndef" if depth == 0 => return None,
            _ => {}
        }
    }
    (forms.contains(&test.tokens.concat()) && end.directive()?.0 == "endif").then(|| name.clone())
}
