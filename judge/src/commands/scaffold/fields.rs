//! What a template may say of its problem: `{{title}}`, `{{url}}`, `{{date}}` and so on.

use std::collections::BTreeMap;

use crate::load::template::FIELDS;
use crate::model::text::visible_line;
use crate::model::with_constants;

#[derive(Clone, Default)]
pub struct Fields {
    pub title: String,
    pub url: String,
    pub judge: String,
    pub contest: String,
    /// The user's own day, as in `2026-12-31`.
    pub date: String,
}

impl Fields {
    pub fn today(title: &str) -> Self {
        let date = chrono::Local::now().date_naive().to_string();
        Self { title: title.into(), date, ..Self::default() }
    }

    /// Everything else in the template stays byte for byte, whatever its encoding is.
    pub fn fill(&self, template: &[u8], problem: &str) -> Vec<u8> {
        let Self { title, url, judge, contest, date } = self;
        let values = [problem, title, url, judge, contest, date].map(harmless);
        let values = BTreeMap::from_iter(FIELDS.map(String::from).into_iter().zip(values));
        let fill = |chunk: std::str::Utf8Chunk<'_>| {
            [with_constants(chunk.valid(), &values).as_bytes(), chunk.invalid()].concat()
        };
        template.utf8_chunks().flat_map(fill).collect()
    }
}

/// A web page chose the text, so it loses what could end a comment or a string in some language.
fn harmless(text: &str) -> String {
    visible_line(text)
        .replace(['\\', '"', '\'', '`', '*', '$', '{', '}'], "")
        .replace("+/", "+ /")
        .replace("/+", "/ +")
}
