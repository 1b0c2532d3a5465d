//! Shrinks an input that consists of TopCoder's arrays of strings.
//!
//! No string there has more than 50 characters, so a longer list comes in pieces that are meant to
//! be joined. Its items lie between commas, wherever the pieces end.

use crate::spec::reduce::{Oracle, Smallest, remove_runs};

const LONGEST_STRING: usize = 50;

/// `None` if the input is of another kind. `oracle` must refuse invalid inputs.
pub fn shrink(input: &[u8], oracle: &mut dyn Oracle) -> Option<Vec<u8>> {
    let arrays = read(str::from_utf8(input).ok().filter(|text| text.is_ascii())?)?;
    let mut smallest = Smallest::new(input.to_vec(), oracle);
    let joined = |strings: &Vec<String>| strings.concat().split(',').map(String::from).collect();
    let lists = Vec::from_iter(arrays.iter().map(joined));
    let before = smallest.input.clone();
    simplify(lists, &mut smallest, in_pieces);
    if smallest.input == before {
        simplify(arrays, &mut smallest, <[_]>::to_vec);
    }
    Some(smallest.input)
}

/// The strings of each array.
fn read(text: &str) -> Option<Vec<Vec<String>>> {
    let mut arrays = Vec::<Vec<String>>::new();
    for (index, part) in text.split('"').enumerate() {
        match &*part.replace(char::is_whitespace, "") {
            _ if index % 2 == 1 => arrays.last_mut()?.push(part.into()),
            "{" | "}{" | "},{" => arrays.push(Vec::new()),
            "," | "}" => {}
            _ => return None,
        }
    }
    Some(arrays).filter(|_| !text.contains('\\'))
}

fn in_pieces(items: &[String]) -> Vec<String> {
    let joined = items.join(",");
    joined.as_bytes().chunks(LONGEST_STRING).map(|it| String::from_utf8_lossy(it).into()).collect()
}

/// Removes items, and then puts their numbers in order. `strings` makes an array of items.
fn simplify(
    mut arrays: Vec<Vec<String>>,
    smallest: &mut Smallest<'_>,
    strings: fn(&[String]) -> Vec<String>,
) {
    let mut attempt = |arrays: &mut Vec<Vec<String>>, edit: &dyn Fn(&mut Vec<Vec<String>>)| {
        let mut edited = arrays.clone();
        edit(&mut edited);
        let line = |items: &Vec<String>| format!("{{\"{}\"}}\n", strings(items).join("\",\""));
        let candidate = String::from_iter(edited.iter().map(line)).into_bytes();
        let is_kept = smallest.wants(&candidate) && smallest.keeps(candidate);
        if is_kept {
            *arrays = edited;
        }
        is_kept
    };
    attempt(&mut arrays, &|_| {});
    // An item may become needless once one of a later array has gone.
    for index in (0..arrays.len()).cycle().take(2 * arrays.len()) {
        remove_runs(arrays[index].len(), |gone, _| {
            attempt(&mut arrays, &|arrays| drop(arrays[index].drain(gone.clone())))
        });
    }
    attempt(&mut arrays, &|arrays| renumber(arrays));
    attempt(&mut arrays, &|arrays| arrays.iter_mut().flatten().for_each(sort_numbers));
}

/// Numbers the words from 1, in the order in which they first appear.
fn renumber(arrays: &mut [Vec<String>]) {
    let mut seen = Vec::<String>::new();
    let mut number = |word: &str| {
        let index = seen.iter().position(|known| known == word).unwrap_or(seen.len());
        seen.extend((index == seen.len()).then(|| word.into()));
        (index + 1).to_string()
    };
    for item in arrays.iter_mut().flatten() {
        *item = Vec::from_iter(item.split(' ').map(&mut number)).join(" ");
        sort_numbers(item);
    }
}

fn sort_numbers(item: &mut String) {
    let mut words = Vec::from_iter(item.split(' '));
    words.sort_by_key(|word| word.parse::<i64>().ok());
    *item = words.join(" ");
}
