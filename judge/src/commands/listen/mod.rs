//! `judge listen`: receives problems from the Competitive Companion browser extension.

mod http;
mod import;
mod index;
mod naming;
mod pattern;
mod post;
mod samples;
mod server;

use std::{path, thread};

use anyhow::{Context, Result};

use crate::build::Builder;
use crate::load::{Loader, Target};
use crate::model::{Event, Events, OrUsage};
use crate::pipeline::Request;
use crate::sys::Cancel;
use import::Importer;
use pattern::Pattern;
use server::Server;

pub fn listen(port: Option<u16>, request: &Request, events: &Events) -> Result<()> {
    let (loader, server) = (request.loader()?, Server::bind(port)?);
    Pattern::new(loader.settings.listen_pattern.as_deref()).or_usage()?;
    // An editor listens in every folder that it opens, so nothing is made until a problem arrives.
    let folder = &path::absolute(loader.workspace.map_or("problems".into(), |it| it.problems()))?;
    events.send(Event::Listening { port: server.port, folder })?;
    let mut importer = Importer::default();
    for post in server.posts()? {
        let Ok(post) = post.map_err(|reason| events.warn(&format!("a post was refused: {reason}")))
        else {
            continue;
        };
        // The settings are read anew, because this command runs for hours.
        let received = request.loader().and_then(|loader| {
            let (target, imported) = importer.import(&post, &loader)?;
            if imported.place.is_none_or(|(number, size)| number == size) {
                warm_up(&loader, target);
            }
            events.send(Event::Imported(&imported))
        });
        events.recover(received.with_context(|| {
            format!("cannot store `{}`; mend this and send it again", post.heading())
        }));
    }
    Ok(())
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
