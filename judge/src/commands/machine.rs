//! `judge doctor` and `judge clean`: what this machine has, and what the cache holds.

use std::thread;

use anyhow::Result;

use crate::build::Builder;
use crate::cache::{Cache, DEFAULT_LIMIT};
use crate::model::text::{clip, size};
use crate::model::{Event, Events, Language, Machine};
use crate::pipeline::Request;
use crate::sys::{self, Cancel, Isolation};

pub fn doctor(request: &Request, events: &Events) -> Result<()> {
    let loader = request.loader()?;
    let (cache, builder) =
        (&loader.cache, Builder::new(loader.cache.clone(), Isolation::Off, Cancel::default()));
    let describe = |language: &Language| {
        let state = match builder.toolchain(language) {
            Ok(found) => format!(
                "{}  {}",
                clip(&found.version, 50),
                found.standard.as_deref().unwrap_or_default()
            ),
            Err(error) => clip(&format!("missing: {error:#}").replace('\n', " "), 160),
        };
        let extensions: Vec<String> =
            language.extensions.iter().take(2).map(|it| format!(".{it}")).collect();
        [language.id.clone(), extensions.join(" "), state]
    };
    let languages = thread::scope(|scope| {
        let probes = loader.languages.all.iter().map(|language| scope.spawn(|| describe(language)));
        probes.collect::<Vec<_>>().into_iter().flat_map(|probe| probe.join()).collect()
    });
    events.send(Event::Machine(&Machine {
        languages,
        full_isolation: sys::FULL_ISOLATION,
        limit_gaps: sys::limit_gaps(),
        isolation_gaps: sys::isolation_gaps(),
        cache: format!(
            "{} of {} in {}",
            size(cache.size()),
            size(cache.limit()),
            cache.root().display()
        ),
    }))
}

pub fn clean(_: &Request, events: &Events) -> Result<()> {
    let cache = Cache::open(DEFAULT_LIMIT)?;
    let text = format!("removed {} from {}\n", size(cache.clean()?), cache.root().display());
    events.send(Event::Output(text.as_bytes()))
}
