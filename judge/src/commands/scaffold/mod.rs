//! `judge new`.

mod draft;
mod fields;

use anyhow::Result;

pub use draft::{Draft, check_name, create, is_reserved, setting, workspace};
pub use fields::Fields;

use crate::load::same_name;
use crate::model::{Event, Events, usage};
use crate::pipeline::Request;

/// Checks every name before it writes anything.
pub fn new(request: &Request, events: &Events) -> Result<()> {
    let loader = request.loader()?;
    let mut drafts: Vec<Draft> = Vec::new();
    for word in &request.targets {
        let mut draft = Draft::named(word, &loader)?;
        if let Some(workspace) = &loader.workspace {
            let is_chosen = draft.name != *word || request.settings.language.is_some();
            draft.check_against(workspace, &loader, is_chosen)?;
        }
        if drafts.iter().any(|other| same_name(&other.name, &draft.name)) {
            return Err(usage!("{} is named twice", draft.name));
        }
        drafts.push(draft);
    }
    let workspace = workspace(&loader)?;
    for draft in &drafts {
        events.send(Event::Saved { file: &draft.write(&workspace, &loader)? })?;
        if draft.adds_language {
            let (name, id) = (&draft.name, &draft.language.id);
            events.note(&format!("{name} has several sources now; `-l {id}` chooses this one"));
        }
    }
    Ok(())
}
