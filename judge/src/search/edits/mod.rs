//! The small edits that may mend a solution, or break it. Each has a likelihood: about 1 for a
//! mistake that people make all the time, such as `<` for `<=`, and 0.01 for a wild guess.

mod declarations;
mod editor;
mod expressions;
mod literals;
mod names;
mod precedence;
mod sites;
mod statements;

pub use self::editor::{Edit, Mismatch};

use self::editor::Editor;
use crate::search::code::{Code, Dialect, Role, Site};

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
    let is_used = |site: &Site| site.role != Role::Constant || names.is_used(site);
    let chosen = (0..code.sites.len()).filter(|&it| is_chosen(it) && is_used(&code.sites[it]));
    for index in sites::affordable(code, chosen.collect()) {
        expressions::edit(editor, &names, &code.sites[index]);
        statements::edit(editor, &names, index);
        literals::edit(editor, &names, &code.sites[index]);
    }
}
