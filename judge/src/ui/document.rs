//! What the reports that go to a file share. Results wait on disk until the end, and are then
//! drawn through a template one at a time. The template escapes whatever it is given.

use std::io::{BufWriter, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Value, context};

use super::console::with_short_paths;
use crate::model::text::{size, time, visible, visible_line};
use crate::model::{Event, Judgement};
use crate::pipeline::{LineSpan, Spool};
use crate::sys::store::{self, Replace};

pub struct Document {
    path: PathBuf,
    replace: Replace,
    spool: Arc<Spool>,
    results: Vec<LineSpan>,
    faults: Vec<String>,
}

impl Document {
    /// `is_ours` tells an earlier report of the same kind by its start.
    pub fn new(path: &Path, is_ours: fn(&[u8]) -> bool) -> Result<Self> {
        let replace = Replace::Earlier("report", is_ours);
        store::check(path, replace)?;
        Ok(Self {
            path: path.into(),
            replace,
            spool: Arc::new(Spool::temporary()?),
            results: Vec::new(),
            faults: Vec::new(),
        })
    }

    pub fn total(&self) -> usize {
        self.results.len()
    }

    pub fn show(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Result { result, .. } => self.results.push(self.spool.push(result)?),
            Event::Fault { text } => self.faults.push(text.into()),
            _ => {}
        }
        Ok(())
    }

    /// Besides `context`, the template has `faults`, and `load(i)` gives the `view` of a result for
    /// each of the `total` numbers in `indices`.
    pub fn write(
        &self,
        template: &str,
        context: Value,
        view: fn(&Judgement) -> Value,
    ) -> Result<()> {
        let (spool, results, total) = (self.spool.clone(), self.results.clone(), self.total());
        let mut environment = Environment::new();
        environment.set_auto_escape_callback(|_| AutoEscape::Html);
        // The stock formatter also escapes `/`, which would hide every path from `grep`.
        environment.set_formatter(|out, _, value| {
            let text = value.to_string();
            Ok(out.write_str(&if value.is_safe() { text } else { escape(&text) })?)
        });
        // These also spell out the characters that XML cannot hold in any form.
        environment.add_filter("name", |text: &str| visible_line(text));
        environment.add_filter("text", |text: &str| visible(with_short_paths(text)));
        environment.add_filter("number", |number: f64| number.to_string());
        environment.add_filter("time", time);
        environment.add_filter("size", |kib: u64| size(kib.saturating_mul(1024)));
        environment.add_function("load", move |index: usize| {
            let loaded = spool.get(results[index]).map(|judgement| view(&judgement));
            loaded.map_err(|error| Error::new(ErrorKind::InvalidOperation, format!("{error:#}")))
        });
        let context = context! { total, indices => Value::from_iter(0..total), faults => Serde(&self.faults), ..context };
        let render = || {
            let mut writer = BufWriter::new(tempfile::tempfile()?);
            environment.template_from_str(template)?.render_captured_to(context, &mut writer)?;
            writer.rewind()?;
            anyhow::Ok(writer.into_parts().0)
        };
        let mut text = render().with_context(|| format!("cannot write {}", self.path.display()))?;
        store::write(&mut [(&self.path, &mut text)], self.replace)
    }
}

fn escape(text: &str) -> String {
    let entities =
        [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#x27;")];
    entities.iter().fold(text.to_owned(), |text, &(mark, entity)| text.replace(mark, entity))
}
