//! Runs generators.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::maker::{TIME, TextMaker, with_sources};
use crate::cache::Key;
use crate::check::Content;
use crate::engine::{Executable, JuryError};
use crate::model::text::excerpt;
use crate::model::{Case, Data, Ending, Generation, Program};

/// What one case takes from a generator's run, which several may share.
struct GeneratedCase<'a> {
    case: &'a str,
    generation: &'a Generation,
    input: PathBuf,
    answer: PathBuf,
}

impl TextMaker<'_> {
    /// A case also gets the answer that its generator writes.
    pub fn make_inputs(&self, cases: &mut [Case]) -> Result<()> {
        let generation = |case: &Case| {
            let (name, texts) = self.missing.get_key_value(&case.name)?;
            Some((&**name, texts.input.as_ref()?))
        };
        let generators =
            self.build(cases.iter().filter_map(generation).map(|it| &*it.1.generator))?;

        let mut runs = BTreeMap::<_, Vec<GeneratedCase<'_>>>::new();
        let mut hashes = BTreeMap::new();
        for case in &mut *cases {
            let Some((name, generation)) = generation(case) else { continue };
            let Generation { generator, attempts, files, input_files, answer_file, frame } =
                generation;
            let command =
                (attempts, input_files, answer_file, frame, &self.missing[name].input_sha256);
            let mut key =
                generators[&*generator.path].0.clone().with(serde_json::to_vec(&command)?);
            for (name, file) in files {
                if !hashes.contains_key(file) {
                    let hash = Key::new("file").with_contents(file);
                    hashes.insert(
                        file,
                        hash.with_context(|| format!("cannot read {}", file.display()))?.name(),
                    );
                }
                key = key.with_path(name).with(&hashes[file]);
            }
            let (input, answer) = (self.store.path(&key), self.store.path(&key.with("answer")));
            case.input = Data::File(input.clone());
            let generated = GeneratedCase { case: name, generation, input, answer };
            runs.entry((&*generator.path, attempts)).or_default().push(generated);
        }
        let due = runs.iter().filter(|(_, cases)| cases.iter().any(|it| !it.input.exists()));
        self.for_each(&Vec::from_iter(due), |((generator, _), cases)| {
            self.generate(&generators[generator].1, cases)
        })?;

        let answered = runs.values().flatten().filter(|it| it.answer.exists());
        let answers = BTreeMap::from_iter(answered.map(|it| (it.case, &it.answer)));
        for case in cases {
            let written = answers.get(&*case.name).map(|&path| Data::File(path.clone()));
            case.answer = written.or(case.answer.take());
        }
        Ok(())
    }

    fn build<'a>(
        &self,
        generators: impl Iterator<Item = &'a Program>,
    ) -> Result<BTreeMap<&'a Path, (Key, Executable)>> {
        let distinct = BTreeMap::from_iter(generators.map(|it| (&*it.path, it)));
        let built = self.for_each(&Vec::from_iter(distinct), |&(path, program)| {
            self.report(&format!("building {}", path.file_name().unwrap_or_default().display()));
            let mut generator =
                Executable::of_jury(&self.engine, self.problem, "generator", program)?;
            generator.plan.limits.time = TIME.max(generator.plan.limits.time);
            let key = with_sources(Key::new("input"), program, &generator.artifact)?;
            Ok((path, (key, generator)))
        });
        built.map(BTreeMap::from_iter)
    }

    fn generate(&self, generator: &Executable, cases: &[GeneratedCase<'_>]) -> Result<()> {
        let Generation { generator: program, attempts, files, .. } = cases[0].generation;
        let name = program.path.file_stem().unwrap_or_default().to_string_lossy();
        let (mut session, mut attempts) = (generator.session(), attempts.iter().peekable());
        files.iter().for_each(|(name, file)| session.files.insert(name, Data::File(file.clone())));
        while let Some(arguments) = attempts.next() {
            let command = [&[name.to_string()], &arguments[..]].concat().join(" ");
            let broken = |how: &str| {
                let problem = &self.problem.name;
                Err(JuryError(format!("the generator `{command}` of {problem} {how}")).into())
            };
            self.report(&command);
            let (run, printed) = session.run(arguments, None)?;
            if !run.succeeded() {
                if attempts.peek().is_some() && !matches!(run.ending, Ending::Stopped(_)) {
                    continue;
                }
                let said = excerpt(&run.stderr, 4, 3, 200);
                return broken(format!("failed: {}\n{said}", run.ending).trim_end());
            }
            for GeneratedCase { case, generation, input, answer } in cases {
                let mut first_of = |names: &[String]| {
                    names.iter().find_map(|name| session.written(name).transpose()).transpose()
                };
                // The answer goes first, because the input's file says that the run is done.
                if let Some(text) = first_of(generation.answer_file.as_slice())? {
                    self.store.put(answer, text.reader())?;
                }
                let printed = Some(printed.clone()).filter(|it| it.size() > 0);
                let Some(text) = first_of(&generation.input_files)?.or(printed) else {
                    return broken(&format!("printed nothing, and wrote no file for test {case}"));
                };
                let text = framed(text, &generation.frame)?;
                self.keep(case, &text, self.missing[*case].input_sha256.as_deref(), input)?;
            }
            break;
        }
        Ok(())
    }
}

fn framed(text: Content, [before, after]: &[String; 2]) -> Result<Content> {
    if before.is_empty() && after.is_empty() {
        return Ok(text);
    }
    Ok(Content::Bytes([before.as_bytes(), &text.head(u64::MAX)?, after.as_bytes()].concat().into()))
}
