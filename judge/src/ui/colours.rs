//! Lets a program's own colours through, and no other escape sequence.

use colored::control::SHOULD_COLORIZE;

use crate::model::text::visible;

const START: &str = "\x1b[";

/// Like [`visible`], but a sequence that only sets a colour or a style stays, if colours are on.
pub fn with_colours(raw: &str) -> String {
    if !SHOULD_COLORIZE.should_colorize() {
        return visible(raw);
    }
    let mut pieces = raw.trim_end().split(START);
    let mut text = visible(pieces.next().unwrap_or_default());
    for piece in pieces {
        text += &match piece.split_once('m').filter(|(codes, _)| is_harmless(codes)) {
            Some((codes, rest)) => format!("{START}{codes}m{}", visible(rest)),
            None => visible(format!("{START}{piece}")),
        };
    }
    // The program may have left a colour on.
    text + START + "0m"
}

fn is_harmless(codes: &str) -> bool {
    let mut codes =
        codes.split(';').map(|code| if code.is_empty() { Ok(0) } else { code.parse::<u8>() });
    while let Some(code) = codes.next() {
        let arguments = match code {
            // A colour by its number, or by its red, green and blue.
            Ok(38 | 48) => match codes.next() {
                Some(Ok(5)) => 1,
                Some(Ok(2)) => 3,
                _ => return false,
            },
            // 8 hides text.
            Ok(8) | Err(_) => return false,
            Ok(_) => 0,
        };
        if codes.by_ref().take(arguments).flatten().count() < arguments {
            return false;
        }
    }
    true
}
