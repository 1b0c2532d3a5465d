//! Tells one source's cases from its neighbours', where several problems share a folder.

use std::collections::BTreeSet;

use super::discover::is_numbered;
use super::pairing::Pairing;

/// Names of sources that tell of no particular problem.
const GENERAL: &str = "main sol solution solve slow fast naive brute bruteforce gen generator stress \
    checker interactor validator grader stub template test tests sample samples example case input output";

/// What becomes of a case that is named after no source.
#[derive(Clone, Copy)]
pub enum Unowned {
    Kept,
    /// Kept if it is a mere number, or if no case is named after the source.
    Doubted,
    /// Kept unless it lies in a folder, which stands for a problem here.
    KeptAtTop,
}

/// All names are in small letters.
pub struct Owners {
    own: String,
    neighbours: BTreeSet<String>,
    /// Whether the source could solve any of the problems.
    is_general: bool,
    /// Whether another tool's file holds cases of it.
    has_tool_cases: bool,
    pub warnings: Vec<String>,
}

impl Owners {
    /// `sources` are the names of those in the folder. They lack `own` if that is an executable.
    pub fn new(own: &str, sources: &[String], has_tool_cases: bool) -> Self {
        let own = own.to_lowercase();
        let mut neighbours: BTreeSet<String> = sources.iter().map(|it| it.to_lowercase()).collect();
        let is_general = !neighbours.remove(&own) || is_general(&own);
        // `2.cpp` may be a second attempt, while `1001.cpp` is a problem.
        let is_attempt = |name: &str| is_numbered(name) && name.len() < 3;
        neighbours.retain(|name| !is_attempt(name) && !self::is_general(name));
        Self { own, neighbours, is_general, has_tool_cases, warnings: Vec::new() }
    }

    /// Whether a case that is added for the source must be kept from others.
    pub fn is_shared(&self) -> bool {
        self.has_tool_cases || !self.neighbours.is_empty()
    }

    /// Whether a case is named after the source. A bare `a.in` may be a solution's own scratch file.
    pub fn is_own(&self, case: &str) -> bool {
        case.len() > self.own.len() && self.owner(case) == Some(&self.own)
    }

    /// Leaves those of one place that are the source's.
    pub fn choose(&mut self, cases: &mut Vec<Pairing>, unowned: Unowned) {
        if self.neighbours.is_empty() && matches!(unowned, Unowned::Kept) {
            return;
        }
        let owners: Vec<Option<&str>> = cases.iter().map(|case| self.owner(&case.name)).collect();
        let distinct: BTreeSet<Option<&str>> = owners.iter().copied().collect();
        let has_named = distinct.contains(&Some(&self.own));
        let has_own = has_named || self.has_tool_cases;
        if !has_own && self.is_general && (distinct.len() == 1 || distinct.contains(&None)) {
            return;
        }
        // `a_slow.py` is another solution of `a`.
        let is_variant_of = |name: &str| {
            let rest =
                self.own.strip_prefix(name).and_then(|it| it.strip_prefix(['_', '-', '.', ' ']));
            rest.is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        };
        let (mut kept, mut doubt) = (Vec::new(), None);
        for (case, owner) in cases.drain(..).zip(owners) {
            let is_kept = match (owner, unowned) {
                (Some(owner), _) => owner == self.own || (!has_own && is_variant_of(owner)),
                (None, Unowned::Kept) => true,
                // A plain `input.txt` is where any of the sources is tried by hand.
                (None, Unowned::Doubted) if case.name == "input" => !has_own,
                (None, Unowned::Doubted) => !has_named || is_numbered(&case.name),
                (None, Unowned::KeptAtTop) => !case.name.contains('/'),
            };
            // `c1.in` could be the first case of `c`, and `big.in` the work of a generator `big.py`.
            let could_be_own = |owner: &&str| match has_own {
                true => case.name.to_lowercase() == *owner && is_named_after(owner, &self.own),
                false => distinct.contains(&None),
            };
            match owner.filter(could_be_own) {
                _ if is_kept => kept.push(case),
                Some(owner) => _ = doubt.get_or_insert((case.name, owner.to_owned())),
                None => {}
            }
        }
        *cases = kept;
        self.warnings.extend(doubt.map(|(case, owner)| {
            format!("the case {case} is left out, because it is named after the source {owner}; --tests runs every case of a folder")
        }));
    }

    /// The source with the longest name that fits.
    fn owner(&self, case: &str) -> Option<&str> {
        let case = case.to_lowercase();
        let starts = (1..=case.len()).rev().filter_map(|end| case.get(..end));
        starts.filter(|start| is_named_after(&case, start)).find_map(|start| {
            self.neighbours
                .get(start)
                .or((self.own == start).then_some(&self.own))
                .map(String::as_str)
        })
    }
}

fn is_general(name: &str) -> bool {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || "_-".contains(c));
    GENERAL.split_whitespace().any(|general| general == word)
}

/// `a1`, `a.2` and `a_3` are named after `a`; `ab1` is not, and `p12` is not named after `p1`.
fn is_named_after(case: &str, name: &str) -> bool {
    let joins = |next: char| {
        next.is_alphabetic()
            || (next.is_ascii_digit() && name.ends_with(|c: char| c.is_ascii_digit()))
    };
    case.strip_prefix(name).is_some_and(|rest| !rest.starts_with(joins))
}
