//! A run in which the solution talks to nobody: it gets a text, and leaves one.

use std::fs::{self, File};
use std::io::Seek;

use anyhow::Result;

use super::Worker;
use crate::build::RESULT_FILE;
use crate::check::{Content, Feedback, Opinion};
use crate::engine::checker::Texts;
use crate::engine::run::Run;
use crate::engine::verdict::failure;
use crate::engine::{class, feed};
use crate::model::{Data, Execution, MIB, Signature};
use crate::sys::files::open_plain;

impl Worker<'_> {
    /// Takes the output from a file that was handed in.
    pub(super) fn hand_in(&self, texts: &Texts<'_>) -> Result<Run> {
        let outputs = self.programs.task.solution.program.outputs.as_ref();
        let file = outputs.and_then(|all| all.get(&texts.case.name)).cloned().map(Data::File);
        let output = Content::open(file.as_ref().unwrap_or(&Data::Bytes([].into())))?;
        let message = "no file holds its output".to_owned();
        let feedback = file.is_none().then(|| Feedback::new(Opinion::Wrong, message));
        let written = [output.size(), self.output_limit(texts)];
        Ok(Run { feedback, ..Run::new(Execution::INSTANT, output, written) })
    }

    /// One of two runs that share a file. In the second, the texts' input is that file.
    pub(super) fn run_step(&mut self, texts: &Texts<'_>) -> Result<Run> {
        const SHARED: &str = "between-steps";
        let limit = self.output_limit(texts);
        let runner = self.solution.fresh_for(texts.case)?;
        let (shared, verbatim) = (runner.scratch.path().join(SHARED), texts.case.rules.verbatim);
        let stdin = match texts.resumed {
            true => feed::file(&texts.input, true, &shared).map(|()| None)?,
            false => Some(feed::stdin(&texts.input, verbatim, runner)?),
        };
        let arguments = [u8::from(texts.resumed).to_string(), SHARED.into()];
        let (execution, stdout) = runner.capture(&arguments, stdin, limit)?;
        let output = Content::of_file(stdout)?;
        let passed_on = self.solution.written(SHARED)?.unwrap_or(Content::Bytes([].into()));
        let feedback = (!texts.resumed).then(|| Feedback::asking_for_pass(passed_on));
        let written = [output.size(), limit];
        Ok(Run { feedback, ..Run::new(execution, output, written) })
    }

    pub(super) fn run(
        &mut self,
        texts: &Texts<'_>,
        input: &Content,
        verbatim: bool,
        [input_file, output_file]: [Option<&str>; 2],
    ) -> Result<Run> {
        let limit = self.output_limit(texts);
        let session = self.solution_alone.as_mut().unwrap_or(&mut self.solution);
        let runner = session.fresh_for(texts.case)?;
        let folder = runner.scratch.path().to_owned();
        let stdin = match input_file {
            Some(name) => feed::file(input, verbatim, &folder.join(name)).map(|()| None)?,
            None => Some(feed::stdin(input, verbatim, runner)?),
        };
        runner.scratch.expects_long_texts =
            texts.answer.as_ref().is_some_and(|it| it.size() > 32 * MIB);
        let (mut execution, stdout) = runner.capture(
            &texts.case.rules.arguments,
            stdin.as_ref().map(File::try_clone).transpose()?,
            limit,
        )?;
        runner.scratch.ensure_room()?;
        if output_file == Some(RESULT_FILE) {
            let most = self.programs.solution.plan.stderr_kept;
            class::keep_printed(&mut execution, &Content::of_file(stdout.try_clone()?)?, most)?;
        }
        let named = output_file.and_then(|name| open_plain(&folder.join(name)));
        let missing = output_file.filter(|_| named.is_none());
        let output = Content::of_file(named.unwrap_or(stdout))?;
        let written = [output.size(), limit];
        let is_sound = || failure(&self.measure(&execution, written)).is_none();
        let feedback = missing.filter(|_| is_sound()).map(|name| match name {
            RESULT_FILE => {
                Feedback::new(Opinion::NoResult, "it exited before the method returned".to_owned())
            }
            _ => Feedback {
                hint: Some("this problem takes its output from that file, not from stdout".into()),
                ..Feedback::new(Opinion::Wrong, format!("it did not write {name}"))
            },
        });
        // The solution's stdin shares its position with ours.
        let read = stdin.map(|mut stdin| stdin.stream_position()).transpose()?;
        let bypassed_streams = (read == Some(0) && input.size() > 0)
            || (output.size() == 0
                && input_file.is_none()
                && fs::read_dir(folder)?.next().is_some());
        Ok(Run { feedback, bypassed_streams, ..Run::new(execution, output, written) })
    }

    /// The output of a class is what it returned, in its site's notation.
    pub(super) fn call_method(&mut self, texts: &Texts<'_>, signature: &Signature) -> Result<Run> {
        let (calls, _) = class::read_calls(texts, signature)?;
        let mut run =
            self.run(texts, &class::driver_input(&calls), true, [None, Some(RESULT_FILE)])?;
        let mut output = Vec::new();
        if run.feedback.is_none() && failure(&self.measure(&run.execution, run.written)).is_none() {
            match class::output(&calls, &run.output.head(u64::MAX)?) {
                Ok(text) => output = text,
                Err(error) => run.feedback = Some(Feedback::new(Opinion::Wrong, error.to_string())),
            }
        }
        Ok(Run { output: Content::Bytes(output.into()), bypassed_streams: false, ..run })
    }
}
