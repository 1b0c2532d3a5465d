//! The outline of a source in C++, Java or Rust.

use std::collections::HashMap;

use super::outline::{Class, Function, Outline, split_at_close, split_list};
use crate::build::words;
use crate::model::{Element, Method, Parameter, Type, split_name};

const MODIFIERS: [&str; 11] = [
    "public",
    "private",
    "protected",
    "static",
    "final",
    "inline",
    "virtual",
    "constexpr",
    "explicit",
    "synchronized",
    "pub",
];

/// A declaration: the words before its braces or its semicolon, and the words between the braces.
type Item<'a> = (&'a [&'a str], &'a [&'a str]);

/// `None` if it is a program.
pub fn read(text: &str, extension: &str) -> Option<Outline> {
    let is_main = |pair: &[&str]| matches!(pair, ["main", "("] | ["define", "main"]);
    if Vec::from_iter(words(text)).windows(2).any(is_main) {
        return None;
    }
    let is_directive = |line: &&str| extension == "cpp" && line.trim_start().starts_with('#');
    let joined = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let (directives, code): (Vec<&str>, Vec<&str>) = joined.lines().partition(is_directive);
    let code = code.join("\n");
    let all = without_aliases(Vec::from_iter(words(&code)), &directives, extension);

    // An olympiad's solution includes the header of its task.
    let has_own_header =
        |line: &&str| line.contains("include") && line.contains('"') && !line.contains("bits/");
    let mut outline =
        Outline { may_be_design: !directives.iter().any(has_own_header), ..Outline::default() };
    for (head, body) in items(&all) {
        let owned = head.iter().chain(body).map(|&word| word.to_owned());
        let Some((keyword, name)) = class_name(head) else {
            outline.other_words.extend(owned);
            continue;
        };
        let known = outline.classes.iter().position(|class| class.name == name);
        outline
            .classes
            .extend(known.is_none().then(|| Class { name: name.into(), ..Class::default() }));
        let index = known.unwrap_or(outline.classes.len() - 1);
        let class = &mut outline.classes[index];
        class.words.extend(owned);
        let mut is_open = extension != "cpp" || keyword == "struct";
        for (mut head, body) in items(body).filter(|_| keyword != "for") {
            while let [label @ ("public" | "private" | "protected"), ":", rest @ ..] = head {
                (is_open, head) = (*label == "public", rest);
            }
            class.functions.extend(function(head, body, name, extension).map(|mut function| {
                function.is_public &= is_open;
                function
            }));
        }
    }
    Some(outline)
}

/// Puts for each short name of a C++ type what it stands for.
fn without_aliases<'a>(all: Vec<&'a str>, directives: &[&'a str], extension: &str) -> Vec<&'a str> {
    let mut aliases = HashMap::<&str, Vec<&str>>::new();
    let macros = Vec::from_iter(directives.iter().map(|line| Vec::from_iter(words(line))));
    let statements = all.split(|word| [";", "{", "}"].contains(word));
    let expand = |aliases: &HashMap<&str, Vec<&'a str>>, words: &[&'a str]| -> Vec<&'a str> {
        words.iter().flat_map(|word| aliases.get(word).cloned().unwrap_or(vec![word])).collect()
    };
    for statement in
        macros.iter().map(|it| &it[..]).chain(statements).filter(|_| extension == "cpp")
    {
        let start = statement.iter().position(|word| ["define", "using", "typedef"].contains(word));
        if let ["define", name, meaning @ ..]
        | ["using", name, "=", meaning @ ..]
        | ["typedef", meaning @ .., name] = &statement[start.unwrap_or(0)..]
            && let meaning = expand(&aliases, meaning)
            && meaning.len() < 32
            && Type::read(&spelled(&meaning)).element != Element::Unknown
        {
            aliases.insert(name, meaning);
        }
    }
    expand(&aliases, &all)
}

fn items<'a>(mut rest: &'a [&'a str]) -> impl Iterator<Item = Item<'a>> {
    std::iter::from_fn(move || {
        let (mut depth, mut open) = (0, None);
        let end = rest.iter().enumerate().position(|(index, &word)| {
            open = open.or((word == "{" && depth == 0).then_some(index));
            depth += i32::from(["(", "[", "{"].contains(&word));
            depth -= i32::from([")", "]", "}"].contains(&word));
            depth <= 0 && [";", "}"].contains(&word)
        });
        // A class that lacks its last brace is still one, and the compiler will say what is wrong.
        let item =
            rest.split_off(..end.map_or(rest.len(), |end| end + 1)).filter(|it| !it.is_empty())?;
        Some(item.split_at(open.unwrap_or(item.len())))
            .map(|(head, body)| (head, body.get(1..).unwrap_or(body)))
    })
}

/// The word before the name, and the name.
fn class_name<'a>(head: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let is_keyword = |word: &&str| ["class", "struct", "impl", "for"].contains(word);
    let is_function = head.last() == Some(&")") || head.contains(&"fn");
    let at = head.iter().rposition(is_keyword).filter(|_| !is_function)?;
    Some((head[at], head.get(at + 1)?))
}

fn function(head: &[&str], body: &[&str], class: &str, extension: &str) -> Option<Function> {
    let is_rust = extension == "rs";
    let has = |word| head.contains(&word);
    // Attributes and annotations come first.
    let mut plain = match head.iter().position(|&word| word == "fn") {
        Some(at) if is_rust => &head[at + 1..],
        _ => head,
    };
    while let ["@", _, "(", ")", rest @ ..]
    | ["@", _, rest @ ..]
    | ["[", "[", _, "]", "]", rest @ ..] = plain
    {
        plain = rest;
    }
    let text = spelled(&Vec::from_iter(plain.iter().copied().filter(|it| !MODIFIERS.contains(it))));
    let (before, rest) = text.split_once('(')?;
    let ((list, after), (returns, name)) = (split_at_close(rest)?, split_name(before)?);
    if before.contains(['=', '~', ',']) && !before.contains('<')
        || has("operator")
        || has("template")
    {
        return None;
    }
    let is_constructor = name == if is_rust { "new" } else { class };
    let returns = after.strip_prefix("->").unwrap_or(returns).trim();
    let is_void =
        is_constructor || ["void", "()"].contains(&returns) || is_rust && returns.is_empty();
    let is_self = |text: &&str| text.ends_with("self") || *text == "void";
    let parameter = |text: &str| {
        let text = text.split('=').next().unwrap_or_default();
        let (spelling, name) = match text.split_once(':').filter(|_| is_rust) {
            Some((name, spelling)) => (spelling, name.trim_start_matches("mut ")),
            None => split_name(text).filter(|it| !it.0.is_empty()).unwrap_or((text, "")),
        };
        let spelling = spelling.trim();
        Parameter {
            name: name.into(),
            kind: kind(spelling, extension),
            spelling: Some(spelling.into()),
        }
    };
    let method = Method {
        name: if is_constructor { class } else { name }.into(),
        parameters: split_list(list).filter(|it| !is_self(it)).map(parameter).collect(),
        returns: (!is_void).then(|| kind(returns, extension)),
    };
    let is_own = |at: usize| {
        !body[..at].ends_with(&["."])
            || body[..at].ends_with(&["this", "."])
            || body[..at].ends_with(&["self", "."])
    };
    let uses = (0..body.len()).filter(|&at| is_own(at));
    let is_member =
        !is_rust || split_list(list).any(|it| it.starts_with('&') && it.ends_with("self"));
    Some(Function {
        method,
        is_public: if is_rust { is_member || has("pub") } else { !has("private") },
        is_member,
        uses: uses.map(|at| (body[at].into(), body.get(at + 1) == Some(&"("))).collect(),
    })
}

/// Unknown unless a driver can make exactly that: not `int*`, `&str` or `Option<i32>`.
fn kind(spelling: &str, extension: &str) -> Type {
    let kind = Type::read(spelling);
    let is_exact = match extension {
        "cpp" => {
            spelling.matches('*').count() == usize::from(kind.is_node()) && !spelling.contains('[')
        }
        "rs" => {
            let owned = spelling.strip_prefix("&mut ").filter(|_| kind.depth > 0 || kind.is_node());
            !owned.unwrap_or(spelling).contains(['&', '['])
                && spelling.matches("Option").count() == usize::from(kind.is_node())
        }
        _ => true,
    };
    if is_exact { kind } else { Type::UNKNOWN }
}

/// With a space only between two names.
fn spelled(words: &[&str]) -> String {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    words.iter().fold(String::new(), |text, word| {
        let gap = if text.ends_with(is_name) && word.starts_with(is_name) { " " } else { "" };
        text + gap + word
    })
}
