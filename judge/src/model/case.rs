//! An input, its answer, and how they are used.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::{Comparison, Worth};

#[derive(Debug, Clone)]
pub struct Case {
    /// With its groups, as in `large/3`.
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    pub rules: Arc<CaseRules>,
}

impl Case {
    pub fn new(name: String, input: Data, answer: Option<Data>) -> Self {
        Self { name, input, answer, rules: Arc::default() }
    }
}

/// A stored or a generated text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl Data {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// What a case, or its group, changes about the way that it is run and checked.
#[derive(Debug, Clone, Default, Serialize)]
pub struct CaseRules {
    /// Use the texts byte for byte, without mending their encoding and line ends.
    pub verbatim: bool,
    /// For the solution.
    pub arguments: Vec<String>,
    /// A folder whose contents the solution finds in its working folder.
    #[serde(skip)]
    pub files: Option<PathBuf>,
    /// Stands in for the problem's built-in comparison.
    pub comparison: Option<Comparison>,
    /// The file name of the one checker that is asked, if not all are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_checker: Option<String>,
    /// For checkers and Kattis's interactors, after the arguments of their protocol.
    pub checker_arguments: Vec<String>,
    #[serde(skip)]
    pub validator_arguments: ValidatorArguments,
    #[serde(skip)]
    pub answer_validator_arguments: ValidatorArguments,
    /// For a validator that is not run just once: the arguments of each run, by its path.
    #[serde(skip)]
    pub validator_runs: BTreeMap<PathBuf, Vec<Vec<String>>>,
    #[serde(skip)]
    pub input_group: Option<InputGroup>,
    pub worth: Worth,
}

/// A group that demands more of its inputs than the problem does.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct InputGroup {
    /// Validators are told it.
    pub name: String,
    /// They narrow the spec, as `n <= 100` does.
    pub bounds: Vec<String>,
}

/// For every validator, or only for the one of that name.
pub type ValidatorArguments = BTreeMap<Option<String>, Vec<String>>;

impl CaseRules {
    /// As an argument of a validator, a file that holds the input.
    pub const INPUT_FILE: &str = "case.in";

    pub fn runs_of(&self, validator: &Path) -> Vec<Vec<String>> {
        let listed = self.validator_runs.get(validator).cloned();
        listed.unwrap_or_else(|| vec![self.arguments_for(validator)])
    }

    /// All that validators are told besides the texts, so that no question is put to them twice.
    pub fn for_validators(&self) -> impl Hash + Eq + Serialize {
        let arguments = [&self.validator_arguments, &self.answer_validator_arguments];
        let runs = self.validator_runs.iter().map(|(path, runs)| (path.to_string_lossy(), runs));
        (arguments.map(Vec::from_iter), Vec::from_iter(runs), &self.arguments, &self.input_group)
    }

    pub fn input_bounds(&self) -> &[String] {
        self.input_group.as_ref().map_or(&[], |group| &group.bounds)
    }

    pub fn uses(&self, checker: &Path) -> bool {
        self.only_checker.as_ref().is_none_or(|only| checker.ends_with(only))
    }

    pub fn arguments_for(&self, validator: &Path) -> Vec<String> {
        let group = self.input_group.iter().flat_map(|it| ["--group".into(), it.name.clone()]);
        let own = [chosen(&self.validator_arguments, validator), &self.arguments].concat();
        own.into_iter().chain(group).collect()
    }

    pub fn answer_arguments_for(&self, validator: &Path) -> &[String] {
        chosen(&self.answer_validator_arguments, validator)
    }
}

/// A validator's name may be written with or without its extension.
fn chosen<'a>(arguments: &'a ValidatorArguments, validator: &Path) -> &'a [String] {
    let names = [validator.file_name(), validator.file_stem(), None];
    let mut keys = names.into_iter().map(|name| name.map(|it| it.to_string_lossy().into_owned()));
    keys.find_map(|key| arguments.get(&key)).map_or(&[], Vec::as_slice)
}
