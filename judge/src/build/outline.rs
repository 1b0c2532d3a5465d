//! Just enough of a lexer to see what a C++, Java or Rust file declares.

/// The name of the public top-level type of a Java file.
pub fn public_type(source: &str) -> Option<String> {
    let mut depth = 0;
    let mut top_level = words(source).filter(|&word| {
        depth += i32::from(word == "{") - i32::from(word == "}");
        depth == 0
    });
    top_level.find(|&word| word == "public")?;
    top_level.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    top_level.next().filter(|name| name.chars().all(is_word)).map(str::to_owned)
}

/// Identifiers and single punctuation marks, without comments and literals.
pub fn words(source: &str) -> impl Iterator<Item = &str> {
    let mut rest = source;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let first = rest.chars().next()?;
            let after =
                |start: usize, end| rest[start..].split_once(end).map_or("", |(_, after)| after);
            rest = match first {
                '/' if rest.starts_with("//") => after(2, "\n"),
                '/' if rest.starts_with("/*") => after(2, "*/"),
                '"' if rest.starts_with("\"\"\"") => after(3, "\"\"\""),
                '"' => after_literal(&rest[1..], first),
                // Not a lifetime of Rust's, nor a separator of digits.
                '\'' if rest[1..].starts_with('\\') || rest.chars().nth(2) == Some('\'') => {
                    after_literal(&rest[1..], first)
                }
                _ => {
                    let length = match is_word(first) {
                        true => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                        false => first.len_utf8(),
                    };
                    let word;
                    (word, rest) = rest.split_at(length);
                    return Some(word);
                }
            };
        }
    })
}

/// A literal ends with its line at the latest, so a stray quote does little harm.
fn after_literal(text: &str, quote: char) -> &str {
    let mut chars = text.chars();
    while let Some(c) = chars.next().filter(|&c| c != quote && c != '\n') {
        if c == '\\' {
            chars.next();
        }
    }
    chars.as_str()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
