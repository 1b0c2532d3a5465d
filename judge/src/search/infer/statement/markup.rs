//! Turns HTML, Markdown, LaTeX and text that was copied from a browser into the same plain lines.
//! A heading has a line of its own, code stands between backticks, and each sign has one spelling.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// Patterns and what replaces them, in order.
pub struct Rewrites(Vec<(Regex, &'static str)>);

impl Rewrites {
    pub fn new(rules: &[(&str, &'static str)]) -> Self {
        Self(rules.iter().map(|&(from, to)| (pattern(from), to)).collect())
    }

    pub fn apply(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (from, to)| from.replace_all(&text, *to).into_owned())
    }
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("our patterns are valid")
}

static TEXT: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        // A copy from KaTeX has each index and each exponent on a line of its own.
        (" \n(.+)\n\u{200b}\n ?", "_{$1}"),
        (" \n(.+)\n(.+)\n\u{200b}\n ?", "(($2)/($1))"),
        (r"(\d) \n(-?\w{1,3})\n ", "$1^{$2}"),
        (r"\\(?:sub)*section\*?\{(.*?)\}|\\(Input|Output)File|\\(Example|Note)s?\b", "\n$1$2$3\n"),
        (
            r"\\begin\{(Input|Output)\}|\\(?:begin|end)\{.*?\}|(?m:^%.*|^ *(?:```|~~~)\w* *$)",
            "\n$1\n",
        ),
        (r"\\item\b|(?m:^ *([*•]|\d\.) )", "\n- "),
        (r" +_ +", "_"),
        (r"\b(i\.e|e\.g)\. ", "$1., "),
        (r"\\(?:texttt|t|tt)\{(.*?)\}|\\verb[|+!](.*?)[|+!]", "`$1$2`"),
        (r"\\(?:hspace|phantom)\*?\{.*?\}", " "),
        (r"\\(?:text\w*|math\w+|emph|operatorname|rm)\{(.*?)\}|\{\\(?:rm|it|bf) (.*?)\}", "$1$2"),
        (r"\\d?frac\{((?:[^{}]|\{.*?\})*)\}\{(.*?)\}", "(($1)/($2))"),
        // Twice, since one match may take the digit that the next starts with.
        (r"(\d)(?:\\[, ] ?|\{,\}|~|\u{2009}|\u{202f})(\d\d)", "$1$2"),
        (r"(\d)(?:\\[, ] ?|\{,\}|~|\u{2009}|\u{202f})(\d\d)", "$1$2"),
    ])
});

/// Each sign, and then its other spellings.
const SIGNS: [&str; 13] = [
    r"≤ <= ≦ ⩽ \le \leq \leqq \leqslant",
    r"≥ >= ≧ ⩾ \ge \geq \geqq \geqslant",
    r"≠ != \ne \neq \not=",
    r"< \lt",
    r"> \gt",
    r"* × ⋅ · ∗ \times \cdot",
    r"- − –",
    r"… ⋯ ⋮ ‥ ︙ ・ \dots \ldots \cdots \vdots \ddots \dotsc",
    r"| ∣ \lvert \rvert \vert \mid",
    r"{ \lbrace \{",
    r"} \rbrace \}",
    r"∈ \in",
    r"∑ Σ \sum",
];
const SILENT: &str = r"$ ** \( \) \[ \] \left \right \rm \displaystyle \limits \lfloor \rfloor \!";

pub fn plain(text: &str) -> String {
    let text = text.replace('\r', "");
    let is_html = pattern(r"(?i)</(p|div|pre|li|h\d|var)>").is_match(&text);
    let text = TEXT.apply(if is_html { without_tags(&text) } else { text });
    let commands = pattern(r"\\not ?=|\\[a-zA-Z]+|\\.|[<>!]=|\*\*|[$~]|[^\x00-\x7f]");
    let text = commands.replace_all(&text, |found: &Captures<'_>| sign(&found[0]));
    let text = pattern(r"\b\d{1,3}(,\d{3})+\b|\b[1-9]\d{0,2}( 000)+\b")
        .replace_all(&text, |found: &Captures<'_>| found[0].replace([',', ' '], ""));
    if text.contains(['^', '_']) {
        return text.into_owned();
    }
    // A copy from MathJax has lost its levels: `2⋅105` was a power.
    pattern(r"([≤<*(]|exceed|most)( ?-?10)([3-9]|1[0-8])\b").replace_all(&text, "$1$2^$3").into()
}

fn sign(written: &str) -> String {
    let has = |spellings: &&str| spellings.split(' ').any(|spelling| spelling == written);
    let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| written.starts_with(digit));
    match (SIGNS.into_iter().find(has), written.chars().next().unwrap_or_default()) {
        (Some(spellings), _) => spellings.chars().take(1).collect(),
        _ if has(&SILENT) || written == "\u{200b}" => String::new(),
        _ if raised.is_some() => format!("^{}", raised.unwrap_or_default()),
        _ if [r"\,", r"\;", r"\ ", r"\\", r"\quad", r"\qquad", "~"].contains(&written) => {
            " ".into()
        }
        (_, '\\') => written[1..].to_owned(),
        (_, space) if space.is_whitespace() => " ".into(),
        (_, '\u{300}'..='\u{36f}') => String::new(),
        // Letters with accents or in a mathematical font, and ASCII at full width.
        (_, 'À'..='ž' | '\u{1d400}'..='\u{1d7ff}' | 'ℎ' | '！'..='～') => {
            deunicode::deunicode(written)
        }
        _ => written.to_owned(),
    }
}

/// A rendered formula is left out, since its LaTeX stands beside it.
fn without_tags(html: &str) -> String {
    // AtCoder's pages hold both languages.
    let html = html.find("class=\"lang-en\"").map_or(html, |start| &html[start..]);
    let hidden = pattern(r#"^(style|head|mrow|script)\b|class="(katex-html|MathJax)"#);
    let (mut text, mut end, mut is_pre) = (String::new(), 0, false);
    let mut skipped: Option<(String, i32)> = None;
    for tag in pattern(r"<!--(?s:.*?)-->|<(/?)(([a-zA-Z]\w*)[^<>]*)>").captures_iter(html) {
        let whole = tag.get(0).expect("a match has its text");
        let between = html_escape::decode_html_entities(&html[end..whole.start()]);
        end = whole.end();
        if skipped.is_none() {
            text += &between.replace('\n', if is_pre { "\n" } else { " " });
        }
        let Some(name) = tag.get(3).map(|name| name.as_str().to_lowercase()) else { continue };
        let opens = tag[1].is_empty();
        if let Some((skipped_name, depth)) = &mut skipped {
            *depth += i32::from(*skipped_name == name) * if opens { 1 } else { -1 };
            skipped.take_if(|(_, depth)| *depth == 0);
            continue;
        }
        if opens && hidden.is_match(&tag[2]) && !tag[2].contains("math/tex") {
            skipped = Some((name, 1));
            continue;
        }
        is_pre = if name == "pre" { opens } else { is_pre };
        text += match (&*name, opens) {
            ("sub", true) => "_{",
            ("sup", true) => "^{",
            ("sub" | "sup", false) => "}",
            ("code" | "tt", _) => "`",
            ("br" | "tr", _) => "\n",
            ("li", true) => "\n- ",
            ("p" | "div" | "pre" | "ul" | "h1" | "h2" | "h3" | "h4", _) => "\n\n",
            _ => "",
        };
    }
    text + &html_escape::decode_html_entities(&html[end..])
}
