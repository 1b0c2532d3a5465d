//! `judge listen`.

use std::thread;

use anyhow::{Context, Result};

use super::exit::Exit;
use super::new::Template;
use crate::build::Builder;
use crate::load::{Loader, Target};
use crate::sys::Cancel;
use crate::ui::{console, contest};
use crate::workflow::listen::{Importer, Post, Server};
use crate::workflow::scaffold;

/// Receive problems and contests from the Competitive Companion browser extension
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  judge listen          then press the extension's green plus on a problem or a contest
  judge listen -l cpp   start each problem in C++")]
pub struct Args {
    /// The port on localhost [default: the first free one that the extension posts to]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    template: Template,
}

impl Args {
    pub fn execute(self) -> Result<Exit> {
        let loader = self.template.loader()?;
        let server = Server::bind(self.port)?;
        let problems = scaffold::workspace(&loader)?.problems();
        console::note(&format!(
            "listening on localhost:{}; problems go to {} (Ctrl-C stops)",
            server.port,
            problems.display()
        ));
        let mut importer = Importer::default();
        for post in server.posts()? {
            match post {
                Ok(post) => {
                    _ = self.receive(&post, &mut importer).map_err(|error| Exit::report(&error))
                }
                Err(reason) => console::warn(&format!("a post was refused: {reason}")),
            }
        }
        Ok(Exit::Passed)
    }

    /// Reads the settings anew, because this command runs for hours.
    fn receive(&self, post: &Post, importer: &mut Importer) -> Result<()> {
        let failed = || format!("cannot store `{}`; mend this and send it again", post.heading());
        let loader = self.template.loader().with_context(failed)?;
        let imported = importer.import(post, &loader).with_context(failed)?;
        if imported.place.is_none_or(|(number, size)| number == size) {
            warm_up(&loader, imported.target.clone());
        }
        console::print_lines(&contest::imported(&imported))
    }
}

/// Precompiles the template's header while the user reads the statement.
fn warm_up(loader: &Loader, target: Target) {
    let builder = Builder::new(loader.cache.clone(), Default::default(), Cancel::default());
    let Some(main) = target.solutions.into_iter().next() else { return };
    if main.program.language.as_ref().is_some_and(|language| !language.precompile.is_empty()) {
        thread::spawn(move || {
            _ = builder.build(&main.program);
            builder.precompile_in_background();
        });
    }
}
