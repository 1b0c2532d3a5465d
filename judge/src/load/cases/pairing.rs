//! Tells from names alone which files are inputs, which are answers, and which go together.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

const GAPS: [char; 4] = ['_', '-', '.', ' '];

/// The files of one case, as indices. A sound case has one input and at most one answer.
#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    pub name: String,
    pub inputs: Vec<usize>,
    pub answers: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Input,
    Answer,
}

/// A file with no side, like Polygon's `01`, is an input only if the rest suggests so.
struct File {
    index: usize,
    side: Option<Side>,
    case: String,
}

/// `paths` are relative, with `/` between their parts.
pub fn pair(paths: &[impl AsRef<str>]) -> Vec<Pairing> {
    let folders: HashSet<(String, Side)> = paths
        .iter()
        .filter_map(|path| side_folder(path.as_ref()))
        .map(|(above, side, _)| (above.into(), side))
        .collect();
    let mut groups: BTreeMap<String, Vec<File>> = BTreeMap::new();
    for (index, path) in paths.iter().enumerate() {
        let (side, case) = classify(path.as_ref(), &folders);
        groups.entry(case.to_lowercase()).or_default().push(File { index, side, case });
    }
    pair_leftovers(&mut groups);
    let bare_inputs = groups.values().any(|files| {
        has(files, None) && has(files, Some(Side::Answer)) && !has(files, Some(Side::Input))
    });

    let mut pairings = Vec::new();
    for mut files in groups.into_values() {
        // `a.in` and `A.in` are two cases, if each has its own answer.
        files.sort_by(|a, b| a.case.cmp(&b.case));
        let exact = || files.chunk_by(|a, b| a.case == b.case);
        let separate =
            exact().all(|files| has(files, Some(Side::Input)) && has(files, Some(Side::Answer)));
        for files in if separate { exact().collect() } else { vec![&files[..]] } {
            let numbered = split_name(&files[0].case).1.bytes().all(|byte| byte.is_ascii_digit());
            let answered = has(files, Some(Side::Answer));
            // Beside `a.in`, a plain `a` is most likely the compiled solution.
            let takes_bare = if has(files, Some(Side::Input)) {
                numbered && answered
            } else {
                answered || (numbered && bare_inputs)
            };
            let on = |wanted| {
                files.iter().filter(move |file| {
                    file.side.or(takes_bare.then_some(Side::Input)) == Some(wanted)
                })
            };
            let Some(named) = on(Side::Input).chain(on(Side::Answer)).next() else { continue };
            let [inputs, answers] = [Side::Input, Side::Answer]
                .map(|side| on(side).map(|file| file.index).collect::<Vec<_>>());
            // A lone `output.txt` is what some solution once wrote.
            match named.case.trim_end_matches('/') {
                "" if inputs.is_empty() => {}
                "" => pairings.push(Pairing { name: "input".into(), inputs, answers }),
                name => pairings.push(Pairing { name: name.into(), inputs, answers }),
            }
        }
    }
    pairings
}

/// A name beside `input` under which a file would be its answer, if there is a usual one.
pub fn answer_beside(input: &Path) -> Option<PathBuf> {
    let name = input.file_name()?.to_str()?;
    let swapped = name.rfind("in").map(|at| format!("{}out{}", &name[..at], &name[at + 2..]));
    let plain = Path::new(name).with_extension("out").to_str()?.to_owned();
    let is_answer = |other: &String| matches!(&pair(&[name, other])[..], [case] if case.inputs == [0] && case.answers == [1]);
    swapped.into_iter().chain([plain]).find(is_answer).map(|answer| input.with_file_name(answer))
}

fn has(files: &[File], side: Option<Side>) -> bool {
    files.iter().any(|file| file.side == side)
}

/// A side's word in the middle of a name, as in `sum.in.1a` or `sampleInput`, may be chance. It
/// counts when another name differs only by the other side's word.
fn pair_leftovers(groups: &mut BTreeMap<String, Vec<File>>) {
    let mut guesses: BTreeMap<String, Vec<File>> = BTreeMap::new();
    for file in groups
        .values()
        .filter(|files| !has(files, Some(Side::Answer)))
        .flatten()
        .filter(|file| file.side.is_none())
    {
        let (above, name) = split_name(&file.case);
        if let Some((side, rest)) = side_inside_name(name) {
            let case = format!("{above}{rest}");
            guesses.entry(case.to_lowercase()).or_default().push(File {
                index: file.index,
                side: Some(side),
                case,
            });
        }
    }
    for (key, files) in guesses {
        if has(&files, Some(Side::Input)) && has(&files, Some(Side::Answer)) {
            groups.entry(key).or_default().extend(files);
        }
    }
}

/// The side, and the name without its word. Sources such as `input.cpp` have none.
fn side_inside_name(name: &str) -> Option<(Side, String)> {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if extension.starts_with(char::is_alphabetic) && !extension.eq_ignore_ascii_case("dat") {
        return None;
    }
    let same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut end = 0;
    name.as_bytes().chunk_by(same_word).find_map(|word| {
        end += word.len();
        let side = side_of_word(str::from_utf8(word).ok()?)?;
        let rest = [&name[..end - word.len()], name[end..].trim_start_matches(GAPS)].concat();
        Some((side, rest.trim_end_matches(GAPS).to_owned()))
    })
}

/// Whether a folder's name says that it holds inputs or answers.
pub fn is_side_folder(path: &Path) -> bool {
    path.file_name().and_then(|name| side_of_folder(name.to_str()?)).is_some()
}

/// A file's side, and the name of its case.
fn classify(path: &str, folders: &HashSet<(String, Side)>) -> (Option<Side>, String) {
    let mut path = path;
    while let Some((rest, _)) =
        path.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("txt"))
    {
        path = rest;
    }
    let in_side_folder = side_folder(path);
    let (above, name) = split_name(path);
    let by_extension = || {
        name.rsplit_once('.')
            .and_then(|(stem, extension)| Some((side_of_extension(extension)?, stem.to_owned())))
    };
    let by_name = by_extension().or_else(|| side_in_name(name));
    match (in_side_folder, by_name) {
        // With a folder for each side, the folder decides: some archives have `out/1.in`.
        (Some((top, side, below)), by_name)
            if by_name.is_none() || folders.contains(&(top.into(), side.other())) =>
        {
            let stem = by_name.map_or(name.to_owned(), |(_, stem)| stem);
            (Some(side), format!("{top}{}{stem}", split_name(below).0))
        }
        (_, Some((side, stem))) => (Some(side), format!("{above}{stem}")),
        (_, None) => (None, path.to_owned()),
    }
}

/// The path above the innermost folder of a side, that side, and the path below it.
fn side_folder(path: &str) -> Option<(&str, Side, &str)> {
    path.rmatch_indices('/').find_map(|(end, _)| {
        let (above, folder) = split_name(&path[..end]);
        Some((above, side_of_folder(folder)?, &path[end + 1..]))
    })
}

/// `in1`, `input00`, `sum_output2`, `input.1`: a side's word, alone or before a number.
fn side_in_name(name: &str) -> Option<(Side, String)> {
    let name =
        name.strip_prefix("expected_").filter(|rest| rest.starts_with("out")).unwrap_or(name);
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || GAPS.contains(&c));
    let prefix = unnumbered.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let side = side_of_word(&unnumbered[prefix.len()..])?;
    let number = name[unnumbered.len()..].trim_start_matches(GAPS);
    Some((side, format!("{prefix}{number}").trim_end_matches(GAPS).to_owned()))
}

fn side_of_word(word: &str) -> Option<Side> {
    match &*word.to_ascii_lowercase() {
        "in" | "inp" | "input" => Some(Side::Input),
        "out" | "output" | "ans" | "answer" | "expected" => Some(Side::Answer),
        _ => None,
    }
}

fn side_of_extension(extension: &str) -> Option<Side> {
    side_of_word(extension).or(extension.eq_ignore_ascii_case("a").then_some(Side::Answer))
}

fn side_of_folder(name: &str) -> Option<Side> {
    let name = name.to_ascii_lowercase();
    let word = name.strip_prefix("test_").unwrap_or(&name);
    side_of_word(word)
        .or_else(|| side_of_word(word.strip_suffix('s').filter(|word| word.len() > 3)?))
}

/// The folders with their last `/`, and the name.
fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Input { Self::Answer } else { Self::Input }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    const LAYOUTS: [[&str; 2]; 15] = [
        ["t#.in", "t#.out"],
        ["t#.in", "t#.ans"],
        ["#", "#.a"],
        ["in/t#.txt", "out/t#.txt"],
        ["in/t#.in", "out/t#.in"],
        ["test_in/t#", "test_out/t#"],
        ["input/input#.txt", "output/output#.txt"],
        ["in#.txt", "ans#.txt"],
        ["sum_input#.txt", "sum_output#.txt"],
        ["#/SUM.INP", "#/SUM.OUT"],
        ["#/input.txt", "#/output.txt"],
        ["sum.in.#", "sum.out.#"],
        ["sum.in.#a", "sum.out.#a"],
        ["input_#_big", "output_#_big"],
        ["t#x_in_b", "t#x_ans_b"],
    ];

    fn saved(path: String, (upper, txt): (bool, bool)) -> String {
        (if upper { path.to_uppercase() } else { path }) + if txt { ".txt" } else { "" }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn each_input_finds_its_own_answer(
            layout in select(&LAYOUTS[..]),
            group in select(vec!["", "big/", "a b/é/"]),
            cases in prop::collection::btree_map(0..200u32, any::<[(bool, bool); 2]>(), 1..12),
        ) {
            let mut paths = vec!["README.md".to_owned(), "sol.cpp".to_owned(), "Makefile".to_owned()];
            for (number, quirks) in &cases {
                for side in [1, 0] {
                    paths.push(group.to_owned() + &saved(layout[side].replace('#', &format!("{number:02}")), quirks[side]));
                }
            }
            let pairings = pair(&paths);
            prop_assert_eq!(pairings.len(), cases.len());
            for Pairing { inputs, answers, .. } in pairings {
                prop_assert_eq!((inputs.len(), inputs[0] % 2, answers), (1, 0, vec![inputs[0] - 1]));
            }
        }
    }

    #[test]
    fn a_compiled_solution_is_no_input() {
        assert_eq!(
            pair(&["a", "a.in", "a.out"]),
            [Pairing { name: "a".into(), inputs: vec![1], answers: vec![2] }]
        );
    }

    #[test]
    fn names_that_differ_only_in_case_stay_apart_when_both_are_whole() {
        let pairings = pair(&["A.in", "a.in", "a.out", "A.out"]);
        let sides: Vec<_> =
            pairings.iter().map(|pairing| (&pairing.inputs[..], &pairing.answers[..])).collect();
        assert_eq!(sides, [(&[0][..], &[3][..]), (&[1], &[2])]);
    }
}
