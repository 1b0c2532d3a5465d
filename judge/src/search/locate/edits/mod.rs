//! The small edits that may mend a solution. Each has a likelihood: about 1 for a mistake that
//! people make all the time, such as `<` for `<=`, and 0.01 for a wild guess.

mod declarations;
mod editor;
mod expressions;
mod literals;
mod names;
mod precedence;
mod statements;

use std::collections::HashSet;

pub use self::editor::{Edit, Mismatch};

use self::editor::Editor;
use crate::search::code::{Code, Role};

/// A longer site is a table, and its edits would crowd out all others.
const LONGEST_SITE: usize = 300;

/// Each edit once, the likeliest first. `is_suspect` chooses the sites to edit.
pub fn propose(
    code: &Code,
    mismatches: &[Mismatch],
    is_suspect: impl Fn(usize) -> bool,
) -> Vec<Edit> {
    let mut editor = Editor::new(code, mismatches);
    let names = names::Names::new(code);
    for (index, site) in code.sites.iter().enumerate().filter(|(index, _)| is_suspect(*index)) {
        if site.tokens.len() <= LONGEST_SITE && (site.role != Role::Constant || names.is_used(site))
        {
            expressions::edit(&mut editor, &names, site);
            statements::edit(&mut editor, &names, index);
            literals::edit(&mut editor, &names, site);
        }
    }
    declarations::edit(&mut editor);
    let (mut edits, mut seen) = (editor.edits, HashSet::new());
    edits.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    edits.retain(|edit| seen.insert(edit.replacements.clone()));
    edits
}
