//! Which file of cases belongs to which source, by `Cargo.toml` and `compete.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use heck::ToKebabCase;
use minijinja::{Environment, UndefinedBehavior, context};
use toml::{Table, Value};

use crate::load::cases::cargo_root;
use crate::load::files::shorten;
use crate::load::package::read_text;

const USUAL_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

/// A binary or an example that solves a problem.
pub struct Binary {
    pub root: PathBuf,
    pub source: PathBuf,
    pub suite: PathBuf,
    pub url: Option<String>,
}

/// Those of the package around `path`. A manifest that is broken is for the build to report.
pub fn binaries_around(path: &Path) -> Result<Vec<Binary>> {
    let Some(root) = cargo_root(path) else { return Ok(Vec::new()) };
    let manifest = Value::Table(read(&root.join("Cargo.toml")).unwrap_or_default());
    let Some(own) = at(&manifest, &["package", "metadata", "cargo-compete"]) else {
        return Ok(Vec::new());
    };
    let named = text(own, &["config"]).map(|file| root.join(file));
    let nearest = || root.ancestors().map(|it| it.join("compete.toml")).find(|it| it.is_file());
    let config = named.or_else(nearest).unwrap_or_else(|| root.join("compete.toml"));
    let settings = Value::Table(read(&config)?);
    let template = text(&settings, &["test-suite"]).unwrap_or(USUAL_SUITE);
    // Liquid, of which such a path uses only what Jinja writes in the same way.
    let mut templates = Environment::empty();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_filter("kebabcase", |text: String| text.to_kebab_case());

    let mut binaries = Vec::new();
    for (kind, usual_folder) in [("bin", "src/bin"), ("example", "examples")] {
        for (key, entry) in own.get(kind).and_then(Value::as_table).into_iter().flatten() {
            // Older versions have the alias as the key.
            let (name, alias) = match text(entry, &["alias"]) {
                Some(alias) => (&**key, alias),
                None => (text(entry, &["name"]).unwrap_or(key), &**key),
            };
            let url = text(entry, &["problem"]).or(text(entry, &["problem", "url"]));
            let mut targets = manifest.get(kind).and_then(Value::as_array).into_iter().flatten();
            let stated = targets
                .find(|it| text(it, &["name"]) == Some(name))
                .and_then(|it| text(it, &["path"]));
            let in_url = url.and_then(|url| {
                url.split('/').skip_while(|part| !["contests", "contest"].contains(part)).nth(1)
            });
            let values = context! {
                manifest_dir => root.to_string_lossy(),
                contest => in_url.or(text(&manifest, &["package", "name"])),
                bin_name => name,
                bin_alias => alias,
                problem => alias,
            };
            let suite = (templates.render_str(template, values)).with_context(|| {
                format!("{}: cannot use `test-suite`", shorten(&config).display())
            })?;
            binaries.push(Binary {
                source: root
                    .join(stated.map_or_else(|| format!("{usual_folder}/{name}.rs"), Into::into)),
                suite: root.join(suite),
                url: url.map(Into::into),
                root: root.clone(),
            });
        }
    }
    Ok(binaries)
}

fn read(path: &Path) -> Result<Table> {
    let text = read_text(path)?.unwrap_or_default();
    text.parse().with_context(|| format!("cannot read {}", shorten(path).display()))
}

fn at<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| value.get(key))
}

fn text<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a str> {
    at(value, keys)?.as_str()
}
