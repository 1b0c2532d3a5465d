//! `judge new`.

use anyhow::Result;

use super::exit::Exit;
use crate::load::{Loader, Settings, same_name};
use crate::model::usage;
use crate::ui::{console, contest};
use crate::workflow::scaffold::{self, Draft};

/// Start problems from a template, and the workspace if there is none
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge new two-sum        problems/two-sum/main.rs
  judge new two-sum.py     problems/two-sum/main.py, also beside a main.rs
  judge new a b c -l cpp   three problems in C++

Your own template is templates/main.EXT, in the workspace or in ~/.config/judge.")]
pub struct Args {
    /// What to call each problem; an extension chooses its language
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    #[command(flatten)]
    template: Template,
}

/// The flags of the commands that make problems.
#[derive(Debug, clap::Args)]
pub struct Template {
    /// The language, such as cpp or pypy [default: that of your template, else rust]
    #[arg(short, long, value_name = "ID")]
    language: Option<String>,
}

impl Template {
    pub fn loader(&self) -> Result<Loader> {
        let flags = Settings { language: self.language.clone(), ..Settings::default() };
        let mut loader = Loader::new(flags, None)?;
        loader.other_words = super::command_names;
        Ok(loader)
    }
}

impl Args {
    /// Checks every name before it writes anything.
    pub fn execute(self) -> Result<Exit> {
        let loader = self.template.loader()?;
        let mut drafts: Vec<Draft> = Vec::new();
        for word in &self.names {
            let mut draft = Draft::named(word, &loader)?;
            if let Some(workspace) = &loader.workspace {
                let is_chosen = draft.name != *word || self.template.language.is_some();
                draft.fit_in(workspace, &loader, is_chosen)?;
            }
            if drafts.iter().any(|other| same_name(&other.name, &draft.name)) {
                return Err(usage!("{} is named twice", draft.name));
            }
            drafts.push(draft);
        }
        let workspace = scaffold::workspace(&loader)?;
        for draft in &drafts {
            console::print_lines(&[contest::path(&draft.write(&workspace, &loader)?)])?;
            if draft.joins {
                let (name, id) = (&draft.name, &draft.language.id);
                console::note(&format!(
                    "{name} has several sources now; `-l {id}` chooses this one"
                ));
            }
        }
        Ok(Exit::Passed)
    }
}
