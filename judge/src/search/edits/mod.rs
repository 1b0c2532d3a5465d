//! The small edits that may mend a solution, or break it. Each has a likelihood: about 1 for a
//! mistake that people make all the time, such as `<` for `<=`, and 0.01 for a wild guess.

mod declarations;
mod editor;
mod expressions;
mod literals;
mod names;
mod precedence;
mod statements;

pub use self::editor::{Edit, Mismatch};

use self::editor::Editor;
use crate::search::code::{Code, Dialect, Role};

/// A longer site is a table, and its edits would crowd out all others.
const LONGEST_SITE: usize = 300;

/// Those that may mend the solution. `is_suspect` chooses the sites to edit.
pub fn propose(
    code: &Code,
    mismatches: &[Mismatch],
    is_suspect: impl Fn(usize) -> bool,
) -> Vec<Edit> {
    let mut editor = Editor::new(code, mismatches);
    edit_sites(&mut editor, is_suspect);
    declarations::edit(&mut editor);
    editor.finish()
}

/// Those that may break it. A larger array or a wider type cannot, and would cost a build.
pub fn mistakes(code: &Code) -> Vec<Edit> {
    let mut editor = Editor::new(code, &[]);
    let is_constant = |site: usize| code.sites[site].role == Role::Constant;
    let is_size =
        |site| is_constant(site) && code.tokens.follows(code.sites[site].tokens.start, "[");
    edit_sites(&mut editor, |site| !is_size(site));
    let widens =
        |it: &Edit| it.needs_build && code.dialect == Dialect::C && !it.sites(code).is_empty();
    editor.edits.retain(|edit| !widens(edit));
    declarations::narrow(&mut editor);
    editor.finish()
}

fn edit_sites(editor: &mut Editor<'_>, is_chosen: impl Fn(usize) -> bool) {
    let (code, names) = (editor.code, names::Names::new(editor.code));
    for (index, site) in code.sites.iter().enumerate().filter(|(index, _)| is_chosen(*index)) {
        if site.tokens.len() <= LONGEST_SITE && (site.role != Role::Constant || names.is_used(site))
        {
            expressions::edit(editor, &names, site);
            statements::edit(editor, &names, index);
            literals::edit(editor, &names, site);
        }
    }
}
