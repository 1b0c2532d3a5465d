//! What the reports that go to a file share. Results wait on disk until the end, and are then
//! drawn through a template one at a time. The template escapes whatever it is given.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Value};

use super::console::with_short_paths;
use crate::load::results::{Slot, Spool};
use crate::model::text::{size, time, visible, visible_line};
use crate::model::{Judgement, OrUsage};

pub struct Document {
    path: PathBuf,
    spool: Arc<Spool>,
}

impl Document {
    /// Fails now, not after an hour of judging, if `path` will not do.
    pub fn new(path: &Path, extensions: &[&str]) -> Result<Self> {
        let check = || {
            ensure!(!path.is_dir(), "it is a folder; name a file in it");
            if is_stream(path) {
                return Ok(path.to_owned());
            }
            ensure!(
                !path.exists() || is_report(path, extensions)?,
                "it exists and is not a report; choose a name that ends in .{}",
                extensions[0]
            );
            let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            fs::create_dir_all(folder(&real))?;
            tempfile::tempfile_in(folder(&real))?;
            Ok(real)
        };
        let path = check().with_context(|| cannot_write(path)).or_usage()?;
        Ok(Self { path, spool: Arc::new(Spool::temporary()?) })
    }

    pub fn keep(&self, judgement: &Judgement) -> Result<Slot> {
        self.spool.push(judgement)
    }

    /// In the template, `load(i)` gives the `view` of the result in `slots[i]`. A report that
    /// fails midway leaves the file as it was.
    pub fn write(
        &self,
        template: &str,
        context: Value,
        slots: Vec<Slot>,
        view: fn(&Judgement) -> Value,
    ) -> Result<()> {
        let spool = self.spool.clone();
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
            let loaded = spool.get(slots[index]).map(|judgement| view(&judgement));
            loaded.map_err(|error| Error::new(ErrorKind::InvalidOperation, format!("{error:#}")))
        });
        let render = |file: &File| -> Result<()> {
            let mut writer = BufWriter::new(file);
            environment.template_from_str(template)?.render_captured_to(context, &mut writer)?;
            Ok(writer.flush()?)
        };
        let write = || {
            if is_stream(&self.path) {
                return render(&File::create(&self.path)?);
            }
            let draft = tempfile::Builder::new()
                .make_in(folder(&self.path), |path| File::create_new(path))?;
            render(draft.as_file())?;
            draft.persist(&self.path)?;
            Ok(())
        };
        write().with_context(|| cannot_write(&self.path))
    }
}

fn escape(text: &str) -> String {
    let entities =
        [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#x27;")];
    entities.iter().fold(text.to_owned(), |text, &(mark, entity)| text.replace(mark, entity))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the report {}", path.display())
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A pipe or a device, which must be written to and not replaced.
fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// In `judge --html sol.cpp`, the user forgot the report's name.
fn is_report(path: &Path, extensions: &[&str]) -> Result<bool> {
    let extension = path.extension().unwrap_or_default();
    let mut head = Vec::new();
    File::open(path)?.take(5).read_to_end(&mut head)?;
    Ok(extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
        || matches!(&head[..], b"" | b"<?xml" | b"<!doc"))
}
