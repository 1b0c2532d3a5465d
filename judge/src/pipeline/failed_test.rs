//! Finds the wrong test in an input that holds many.

use crate::check::multitest;
use crate::engine::Task;
use crate::load::RoleFlags;
use crate::model::text::{excerpt, visible};
use crate::model::{Case, CaseResult, Data, FailedTest, Judgement, MIB};
use crate::search::{read_spec, read_text};

/// A longer text is not worth the wait.
const LONGEST: u64 = 16 * MIB;

/// Adds it to the evidence of the first failure, if it can be told.
pub fn note(task: &Task, judgement: &mut Judgement) -> Option<()> {
    let failed = judgement.cases.iter_mut().find(|case| case.verdict.is_failure());
    let failed = failed.filter(|case| case.verdict.is_wrong_output())?;
    let case = task.setup.cases.iter().find(|case| case.name == failed.name)?;
    failed.evidence.as_mut()?.test = Some(find(task, case, failed)?);
    Some(())
}

fn find(task: &Task, case: &Case, failed: &CaseResult) -> Option<FailedTest> {
    let read = |data: &Data| String::from_utf8(read_text(data, LONGEST).ok()??).ok();
    let (input, sources) =
        (read(&case.input)?, RoleFlags::default().input_sources(&task.problem, true));
    let by_spec = || read_spec(&sources.ok()?.spec?).ok()?.test_starts(input.as_bytes());
    let starts = by_spec().or_else(|| multitest::input_starts(&input))?;
    let number = match &failed.evidence.as_ref()?.difference {
        Some(difference) => {
            let wrong = difference.expected.as_ref()?.number as usize;
            let answers = multitest::answer_starts(&read(case.answer.as_ref()?)?, starts.len())?;
            answers.partition_point(|&start| start <= wrong)
        }
        // What testlib adds to a message after `setTestCase`.
        None => failed
            .message
            .as_ref()?
            .rsplit_once("(test case ")?
            .1
            .split_once(')')?
            .0
            .parse()
            .ok()?,
    };
    let line = *starts.get(number.checked_sub(1)?)?;
    let length = starts.get(number).map_or(usize::MAX, |next| next - line);
    let own = Vec::from_iter(input.lines().skip(line - 1).take(length)).join("\n");
    Some(FailedTest { number, of: starts.len(), line, input: excerpt(&visible(own), 7, 0, 100) })
}
