//! What the extension sends, and the settings that it comes to.

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;

use super::naming;
use crate::check::{Content, Tidy};
use crate::commands::scaffold::{Fields, setting};
use crate::model::text::{clip, size, time, visible_line};
use crate::model::{Problem, parse_size, parse_time};

const MOST_SAMPLES: usize = 1000;

/// Only the title and the samples are required. A limit that a parser missed is zero or `null`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Post {
    #[serde(rename = "name")]
    pub title: String,
    pub tests: Vec<Sample>,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

/// The problems of one contest share it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Batch {
    id: String,
    pub size: usize,
}

impl Post {
    pub fn parse(body: Vec<u8>) -> Result<Self> {
        // Scripts post files, which editors have saved in their own ways.
        let text = std::io::read_to_string(Tidy::new(&Content::Bytes(body.into()))?)?;
        let post: Self = serde_json::from_str(&text).map_err(|error| {
            anyhow!(
                "it is not a problem in the extension's JSON: {}",
                clip(&error.to_string(), 200)
            )
        })?;
        ensure!(post.tests.len() <= MOST_SAMPLES, "it has more than {MOST_SAMPLES} samples");
        Ok(post)
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// The title, fit for one line of a terminal or a comment.
    pub fn heading(&self) -> String {
        visible_line(clip(&self.title.split_whitespace().collect::<Vec<_>>().join(" "), 200))
    }

    /// The lines of `problem.toml` by which the problem is known when it comes again.
    pub fn identity(&self) -> String {
        let url = self.url.as_deref().filter(|url| !url.is_empty());
        let url = url.map(|url| setting("url", visible_line(clip(url, 2000))));
        format!("# {}\n{}", self.heading(), url.unwrap_or_default())
    }

    pub fn fields(&self) -> Fields {
        let [group, url] =
            [&self.group, &self.url].map(|it| clip(it.as_deref().unwrap_or_default(), 2000));
        let (judge, contest) = (naming::judge(&group, &url), naming::contest(&group, &url));
        Fields { url, judge, contest, ..Fields::today(&self.heading()) }
    }

    /// A note for each thing that it says otherwise than the problem that it made before.
    pub fn differences(&self, Problem { limits, rules, .. }: &Problem) -> Vec<String> {
        let seconds = self.time_limit.and_then(|millis| parse_time(&format!("{millis}ms")).ok());
        let bytes = self.memory_limit.and_then(|limit| parse_size(&limit.to_string()).ok());
        let file = |stream: &Option<Stream>| {
            let name =
                stream.as_ref().map(|it| it.file_name.as_ref().filter(|_| it.kind == "file"));
            name.map(|name| name.map_or("none".into(), |name| clip(name, 200)))
        };
        let or_none = |name: &Option<String>| name.clone().unwrap_or("none".into());
        let kind = |is_interactive| {
            if is_interactive { "interactive" } else { "not interactive" }.to_owned()
        };
        let facts = [
            ("time limit", seconds.map(|it| time(it.as_secs_f64() * 1e3)), time(limits.time_ms())),
            ("memory limit", bytes.map(size), size(limits.memory)),
            ("input file", file(&self.input), or_none(&rules.input_file)),
            ("output file", file(&self.output), or_none(&rules.output_file)),
            ("kind of problem", self.interactive.map(kind), kind(rules.interactor.is_some())),
        ];
        let note = |(what, came, stored): (&str, Option<String>, String)| {
            let came = came.filter(|came| *came != stored)?;
            Some(format!(
                "the {what} that came ({came}) differs from the stored one ({stored}); problem.toml is kept"
            ))
        };
        facts.into_iter().filter_map(note).collect()
    }

    /// The limits and the named files. What has to be left out gets a note.
    pub fn settings(&self, notes: &mut Vec<String>) -> String {
        let mut text = String::new();
        let seconds = self.time_limit.map(|millis| millis / 1e3);
        let limits = [
            ("time_limit", seconds.filter(|limit| parse_time(&limit.to_string()).is_ok())),
            (
                "memory_limit",
                self.memory_limit.filter(|limit| parse_size(&limit.to_string()).is_ok()),
            ),
        ];
        for (key, limit) in limits {
            match limit {
                Some(limit) => text += &format!("{key} = {limit}\n"),
                None => notes.push(format!("no usable {key} came, so the default holds")),
            }
        }
        if self.input.as_ref().is_some_and(|input| input.kind == "regex") {
            notes.push("its input is a file to download; here it comes on stdin".into());
            return text;
        }
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)] {
            let Some(file) = stream.as_ref().filter(|stream| stream.kind == "file") else {
                continue;
            };
            let name = visible_line(clip(file.file_name.as_deref().unwrap_or_default(), 200));
            match Problem::stream_file_name(&name) {
                Ok(name) => text += &setting(key, name),
                Err(error) => notes.push(format!("{key} was left out: {error}")),
            }
        }
        text
    }
}
