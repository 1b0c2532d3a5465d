//! What all the tools' files come to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::load::Settings;
use crate::model::{Case, Comparison, Data, Problem};
use crate::sys::files::RealPath;

/// In megabytes.
pub const LARGEST_FILE: u64 = 256;

/// What such a file says of its problem.
#[derive(Clone, Default)]
pub struct ToolFile {
    pub settings: Settings,
    /// How the tool compares when nothing else is chosen.
    pub comparison: Option<Comparison>,
    pub cases: Vec<Case>,
}

impl ToolFile {
    /// For when the user has chosen another.
    pub fn forget_checker(&mut self) {
        (self.settings.checker, self.settings.protocol) = (None, None);
        self.cases.iter_mut().for_each(|case| case.rules = Arc::default());
    }

    /// Puts its cases before the problem's others, each file once and each under a name of its own.
    pub fn add_cases_to(self, problem: &mut Problem) {
        if self.cases.is_empty() {
            return;
        }
        let real = |case: &Case| case.input.path()?.real_path().ok();
        let files: HashSet<PathBuf> = self.cases.iter().filter_map(real).collect();
        problem
            .cases
            .retain(|case| files.is_empty() || real(case).is_none_or(|it| !files.contains(&it)));
        let mut names: HashSet<String> = problem.cases.iter().map(|it| it.name.clone()).collect();
        let renamed = self.cases.into_iter().zip(1..).map(|(mut case, number)| {
            while !names.insert(case.name.clone()) {
                case.name += &format!("-{number}");
            }
            case
        });
        problem.cases.splice(..0, Vec::from_iter(renamed));
    }
}

pub fn case(name: String, input: &[u8], answer: Option<&[u8]>) -> Case {
    Case::new(name, Data::Bytes(input.into()), answer.map(|text| Data::Bytes(text.into())))
}

/// A problem that needs an interactor names one, so that it gets no verdict before there is one.
pub fn interactor_beside(source: &Path) -> PathBuf {
    source.with_file_name("interactor").with_extension(source.extension().unwrap_or_default())
}
