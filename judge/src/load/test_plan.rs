//! `tests.plan`: the groups of a problem's tests, and a line for each way to make some.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::files::{as_saved, is_reserved_on_windows, stem};
use super::package::read_text;
use super::program::sources;
use crate::model::{CaseRules, InputGroup, Problem};
use crate::spec::is_bound;
use crate::sys::files::RealPath;

pub const FILE: &str = "tests.plan";
const MOST_CASES: usize = 10_000;
/// Where generators are looked for, from the problem's folder.
const FOLDERS: [&str; 3] = ["", "generators", "gen"];

pub struct TestPlan {
    pub path: PathBuf,
    groups: Vec<InputGroup>,
    pub cases: Vec<PlannedCase>,
}

pub struct PlannedCase {
    pub name: String,
    /// Counted from 1.
    pub line: usize,
    pub source: CaseSource,
}

pub enum CaseSource {
    Generator {
        name: String,
        arguments: Vec<String>,
    },
    /// An input from the spec. Each wish is a bound, a shape or `largest`.
    Draw {
        wishes: Vec<String>,
        seed: u64,
    },
    File(PathBuf),
}

impl TestPlan {
    /// `None` if the problem has none.
    pub fn read(problem: &Problem) -> Result<Option<Self>> {
        let path = as_saved(&problem.folder.join(FILE));
        let Some(text) = read_text(&path)? else { return Ok(None) };
        let mut reader = Reader {
            plan: Self { path: path.clone(), groups: Vec::new(), cases: Vec::new() },
            problem,
            in_group: 0,
            drawn: HashMap::new(),
        };
        for (text, line) in text.lines().zip(1..) {
            let read = reader.line(without_comment(text).trim(), line);
            read.with_context(|| format!("{}:{line}", path.display()))?;
        }
        Ok(Some(reader.plan))
    }

    /// Its generators are no solutions, and each stored case is validated for its group.
    pub(super) fn apply_to(&self, problem: &mut Problem) {
        let generators = self.cases.iter().filter_map(|case| match &case.source {
            CaseSource::Generator { name, .. } => Some(name),
            _ => None,
        });
        let paths = BTreeSet::from_iter(generators).into_iter();
        let paths = paths.filter_map(|name| find_generator(problem, name).ok()?.real_path().ok());
        let generators = Vec::from_iter(paths);
        problem.solutions.retain(|solution| {
            !solution.program.path.real_path().is_ok_and(|path| generators.contains(&path))
        });
        for case in &mut problem.cases {
            case.rules = self.rules(&case.name, &case.rules);
        }
        problem.read_from.push(self.path.clone());
    }

    /// `usual`, with what the group of `case` adds to them.
    pub fn rules(&self, case: &str, usual: &Arc<CaseRules>) -> Arc<CaseRules> {
        let is_around = |group: &&InputGroup| case.rsplit('/').skip(1).any(|it| it == group.name);
        match self.groups.iter().find(is_around).cloned() {
            None => usual.clone(),
            input_group => Arc::new(CaseRules { input_group, ..CaseRules::clone(usual) }),
        }
    }
}

/// The file of the generator that a plan calls `name`.
pub fn find_generator(problem: &Problem, name: &str) -> Result<PathBuf> {
    let name = name.trim_start_matches("./");
    for folder in FOLDERS.map(|folder| problem.folder.join(folder)) {
        let mut found = sources(problem, &folder)?;
        found.retain(|path| goes_by(path, name));
        match &found[..] {
            [] if folder.join(name).is_file() => return Ok(folder.join(name)),
            [] => {}
            [path] => return Ok(path.clone()),
            [one, other, ..] => bail!(
                "`{name}` could be {} or {}; write the whole name",
                one.display(),
                other.display()
            ),
        }
    }
    bail!("there is no generator `{name}` in {}, or in its generators/", problem.folder.display())
}

fn goes_by(path: &Path, name: &str) -> bool {
    stem(path) == name || path.file_name().is_some_and(|file| file == name)
}

struct Reader<'a> {
    plan: TestPlan,
    problem: &'a Problem,
    in_group: usize,
    /// How many seeds each text of a line has had, so that no two lines make the same input.
    drawn: HashMap<String, u64>,
}

impl Reader<'_> {
    fn line(&mut self, text: &str, line: usize) -> Result<()> {
        if let Some(header) = text.strip_prefix('[') {
            let (name, bounds) = header.split_once(']').context("a group starts as `[small]`")?;
            return self.group(name.trim(), parts(bounds));
        }
        let (count, text) = count(text)?;
        let words = shlex::split(text).context("a quote is not closed")?;
        let [first, rest @ ..] = &words[..] else { return Ok(()) };
        let total = self.plan.cases.len().saturating_add(count.unwrap_or(1));
        ensure!(total <= MOST_CASES, "a plan makes at most {MOST_CASES} cases");
        for index in 1..=count.unwrap_or(1) {
            let seed = self.next_seed(&words);
            let (source, label) = match (&**first, rest) {
                ("spec", _) => {
                    self.ensure_spec()?;
                    let wishes = parts(&text[first.len()..].replace("{i}", &index.to_string()));
                    (CaseSource::Draw { wishes, seed }, "spec".to_owned())
                }
                ("file", [file]) => {
                    let path = self.problem.folder.join(file.replace("{i}", &index.to_string()));
                    (CaseSource::File(path.clone()), stem(&path).into())
                }
                ("file", _) => bail!("`file` takes one path; put quotes around one with spaces"),
                _ => {
                    let arguments = arguments(rest, count.map(|_| index), seed);
                    let label = stem(Path::new(first)).into();
                    (CaseSource::Generator { name: first.clone(), arguments }, label)
                }
            };
            self.in_group += 1;
            let group = self.plan.groups.last().map(|group| format!("{}/", group.name));
            let label = label.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
            let name = format!("{}{:02}-{label}", group.unwrap_or_default(), self.in_group);
            self.plan.cases.push(PlannedCase { name, line, source });
        }
        Ok(())
    }

    fn group(&mut self, name: &str, bounds: Vec<String>) -> Result<()> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        ensure!(
            is_plain && !name.is_empty() && !is_reserved_on_windows(name),
            "`{name}` cannot name a folder; use letters, digits, `-` and `_`"
        );
        let is_new = !self.plan.groups.iter().any(|other| other.name.eq_ignore_ascii_case(name));
        ensure!(is_new, "there is a group `{name}` already");
        for bound in &bounds {
            ensure!(is_bound(bound), "`{bound}` is not a bound such as `n <= 100`");
            self.ensure_spec()?;
        }
        self.in_group = 0;
        self.plan.groups.push(InputGroup { name: name.into(), bounds });
        Ok(())
    }

    fn ensure_spec(&self) -> Result<()> {
        ensure!(self.problem.inputs.spec.is_some(), "this needs an input.spec beside the plan");
        Ok(())
    }

    /// It does not depend on where the line stands, so a new line changes no other test. This is
    /// FNV-1a. Changing it would change the tests of every plan.
    fn next_seed(&mut self, words: &[String]) -> u64 {
        let text = words.join(" ");
        let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let first = u64::from(text.bytes().fold(0x811c_9dc5, step));
        let drawn = self.drawn.entry(text).or_default();
        *drawn += 1;
        // A generator may read it into an `int`.
        (first + *drawn) % (1 << 31)
    }
}

/// Takes `5 x` off the start of a line.
fn count(text: &str) -> Result<(Option<usize>, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let line = rest.trim_start().strip_prefix(['x', '×', '*']).map(str::trim_start);
    match line.filter(|_| !digits.is_empty()) {
        Some("") => bail!("nothing follows the count"),
        Some(line) => Ok((Some(digits.parse().unwrap_or(usize::MAX)), line)),
        None => Ok((None, text)),
    }
}

/// The runs of a counted line must differ, so it gets the seed even if it does not ask.
fn arguments(words: &[String], index: Option<usize>, seed: u64) -> Vec<String> {
    let fill = |word: &String| {
        word.replace("{seed}", &seed.to_string()).replace("{i}", &index.unwrap_or(1).to_string())
    };
    let filled = Vec::from_iter(words.iter().map(fill));
    let unasked = (index.is_some() && filled == words).then(|| seed.to_string());
    filled.into_iter().chain(unasked).collect()
}

/// A `#` starts a comment where it starts a word, unless it stands in quotes.
fn without_comment(line: &str) -> &str {
    let starts_word = |at: usize| at == 0 || line[..at].ends_with(char::is_whitespace);
    let is_comment = |&at: &usize| starts_word(at) && shlex::split(&line[..at]).is_some();
    &line[..line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

/// Splits at the commas that are outside parentheses.
fn parts(text: &str) -> Vec<String> {
    let mut depth = 0;
    let pieces = text.split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    });
    let tidy = |piece: &str| piece.split_whitespace().collect::<Vec<_>>().join(" ");
    pieces.map(tidy).filter(|piece| !piece.is_empty()).collect()
}
