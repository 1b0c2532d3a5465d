//! Turns a post into a problem of the workspace, or adds its new samples to the one it made before.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::naming;
use super::post::{Batch, Post, Sample};
use crate::check::Content;
use crate::commands::cases::CaseFolder;
use crate::commands::scaffold::{self, Draft, setting};
use crate::load::{Loader, Target, Workspace, same_name, visible_entries};
use crate::model::{ImportedProblem, Problem, ProblemSummary};

/// Remembers the contest that is coming in.
#[derive(Default)]
pub struct Importer {
    batch: Option<Batch>,
    received: usize,
    /// Once `a` is some other contest's, a plain `d` in this one would only confuse.
    shuns_labels: bool,
}

impl Importer {
    pub fn import(&mut self, post: &Post, loader: &Loader) -> Result<(Target, ImportedProblem)> {
        if post.batch.is_none() || post.batch != self.batch {
            *self = Self { batch: post.batch.clone(), ..Self::default() };
        }
        self.received += 1;
        let workspace = loader.workspace.as_ref().context("the folder problems/ is gone")?;
        let earlier = received_before(post, workspace)?;
        let (is_new, mut remarks) = (earlier.is_none(), Vec::new());
        let name = match earlier {
            Some(name) => name,
            None => {
                let name = self.free_name(post, workspace, loader)?;
                create(&name, post, workspace, loader, &mut remarks)?;
                name
            }
        };
        let load = || loader.target(Some(&name));
        let samples = match post.is_interactive() {
            true => 0,
            false => add_samples(&load()?.problem, &post.tests, &mut remarks)?,
        };
        let size = post.batch.as_ref().map(|batch| batch.size).filter(|&size| size > 1);
        let place = size.map(|size| (self.received, size));
        let target = load()?;
        let problem = &target.problem;
        let imported = ImportedProblem {
            summary: ProblemSummary::new(problem, &problem.limits),
            title: post.heading(),
            source: target
                .solutions
                .first()
                .map_or(&problem.folder, |main| &main.program.path)
                .clone(),
            input_file: problem.rules.input_file.clone(),
            output_file: problem.rules.output_file.clone(),
            is_new,
            samples,
            place,
            notes: remarks,
        };
        Ok((target, imported))
    }

    fn free_name(&mut self, post: &Post, workspace: &Workspace, loader: &Loader) -> Result<String> {
        // Cases with no problem, and a folder with no source, are someone's work too.
        let entries =
            [workspace.problems(), workspace.testdata()].map(|folder| visible_entries(&folder));
        let mut taken = (loader.other_words)();
        taken.push(scaffold::RESERVED_NAME.into());
        for paths in entries {
            let stem = |path: &Path| Some(path.file_stem()?.to_string_lossy().into_owned());
            taken.extend(paths?.iter().filter_map(|path| stem(path)));
        }
        // An alias counts, but one problem's broken settings must not cost the user this one.
        let is_free = |name: &String| {
            !taken.iter().any(|taken| same_name(taken, name))
                && !matches!(workspace.resolve(name, &loader.languages), Ok(Ok(_)))
        };
        if let Some(label) = naming::label(&post.title).filter(|_| !self.shuns_labels) {
            if is_free(&label) {
                return Ok(label);
            }
            self.shuns_labels = true;
        }
        let slug = naming::slug(&post.title);
        let numbered = (2..u32::MAX).map(|number| format!("{slug}-{number}"));
        [slug.clone()].into_iter().chain(numbered).find(is_free).context("no name is free")
    }
}

/// The name that this problem has in the workspace, even if the user has changed it.
fn received_before(post: &Post, workspace: &Workspace) -> Result<Option<String>> {
    let identity = post.identity();
    let is_same = |folder: &Path| {
        let text = fs::read_to_string(folder.join("problem.toml")).unwrap_or_default();
        let is_identity =
            |line: &&str| line.starts_with("url") || identity.lines().any(|own| own == *line);
        text.lines().filter(is_identity).eq(identity.lines())
    };
    let folder = visible_entries(&workspace.problems())?.into_iter().find(|path| is_same(path));
    Ok(folder.and_then(|folder| workspace.owner(&folder)))
}

fn create(
    name: &str,
    post: &Post,
    workspace: &Workspace,
    loader: &Loader,
    remarks: &mut Vec<String>,
) -> Result<()> {
    let mut draft = Draft::named(name, loader)?;
    draft.settings = post.identity() + &post.settings(remarks);
    draft.interactive = post.is_interactive();
    if draft.interactive {
        // Until that file is written nothing can be judged, so no verdict can mislead.
        let interactor = format!("interactor.{}", draft.language.extensions[0]);
        draft.settings += &setting("interactor", &*interactor);
        remarks.push(format!("interactive; judging it takes problems/{name}/{interactor}"));
    }
    let source = draft.write(workspace, loader)?;
    if draft.interactive && !post.tests.is_empty() {
        scaffold::create(
            &source.with_file_name("dialogues.txt"),
            dialogues(&post.tests).as_bytes(),
        )?;
    }
    Ok(())
}

/// The samples of an interactive problem are two halves of a conversation, and no cases.
fn dialogues(samples: &[Sample]) -> String {
    let halves = samples.iter().map(|Sample { input, output }| {
        let output = output.as_deref().unwrap_or_default();
        format!(
            "The interactor says:\n{}\n\nThe solution says:\n{}\n",
            input.trim_end(),
            output.trim_end()
        )
    });
    halves.collect::<Vec<_>>().join("\n")
}

/// Leaves out those whose input is there already: the user may have mended the answer.
fn add_samples(problem: &Problem, samples: &[Sample], remarks: &mut Vec<String>) -> Result<usize> {
    let content = |text: &str| Content::Bytes(text.as_bytes().into());
    let (mut folder, mut added) = (CaseFolder::open(&problem.tests, &problem.cases)?, 0);
    for Sample { input, output } in samples {
        if folder.find(&content(input))?.is_some() {
            continue;
        }
        // Where a page shows no answer, the extension sends an empty one.
        let answer = output.as_deref().filter(|output| !output.trim().is_empty()).map(content);
        let name = folder.free_name("sample");
        folder.add(&name, &content(input), answer.as_ref())?;
        remarks.extend(
            answer
                .is_none()
                .then(|| format!("{name} came without an answer, so it is not checked")),
        );
        added += 1;
    }
    if samples.iter().flat_map(|sample| &sample.output).any(|output| has_real_number(output))
        && added > 0
    {
        let advice = "if an error is allowed, put checker = \"float:1e-6\" in problem.toml";
        remarks.push(format!("the answers hold real numbers; {advice}"));
    }
    Ok(added)
}

fn has_real_number(text: &str) -> bool {
    let is_long_fraction =
        |word: &str| word.split_once('.').is_some_and(|(_, rest)| rest.len() > 3);
    text.split_whitespace().any(|word| is_long_fraction(word) && word.parse::<f64>().is_ok())
}
