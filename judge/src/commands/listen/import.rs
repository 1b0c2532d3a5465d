//! Turns a post into a problem of the workspace, or adds its new samples to the one it made before.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::index::Index;
use super::pattern::Pattern;
use super::post::{Batch, Post};
use super::{naming, samples};
use crate::commands::scaffold::{self, Draft, is_reserved, setting};
use crate::load::{Loader, Target, Workspace, has_settings};
use crate::model::{ImportedProblem, ProblemSummary};
use crate::sys::store::{self, Replace};

const CONTEST_HEADING: &str = "# `judge a` means the problem a of this contest.\n";

#[derive(Default)]
pub struct Importer {
    contest: IncomingContest,
    index: Index,
    /// For each name that was taken, the number that it has last been given.
    numbers: HashMap<String, usize>,
}

#[derive(Default)]
struct IncomingContest {
    batch: Option<Batch>,
    count: usize,
    /// Once `a` is some other contest's, a plain `d` in this one would only confuse.
    avoids_labels: bool,
}

impl Importer {
    pub fn import(&mut self, post: &Post, loader: &Loader) -> Result<(Target, ImportedProblem)> {
        if post.batch.is_none() || post.batch != self.contest.batch {
            self.contest =
                IncomingContest { batch: post.batch.clone(), ..IncomingContest::default() };
        }
        self.contest.count += 1;
        let workspace = &scaffold::workspace(loader)?;
        let earlier = self.index.find(&post.identity(), workspace, loader)?;
        let (is_new, mut notes) = (earlier.is_none(), Vec::new());
        let name = match earlier {
            Some(name) => name,
            None => {
                let name = self.free_name(post, workspace, loader)?;
                create(&name, post, workspace, loader, &mut notes)?;
                name
            }
        };
        let before = loader.problem_in_folder(workspace, &name)?.problem;
        notes.extend(post.differences(&before).into_iter().filter(|_| !is_new));
        let samples = match post.is_interactive() {
            true => 0,
            false => samples::add(&before, &post.tests, &mut notes)?,
        };
        set_present_contest(&name, workspace)?;
        self.index.add(post.identity(), &name, workspace);

        let size = post.batch.as_ref().map(|batch| batch.size).filter(|&size| size > 1);
        let target = loader.problem_in_folder(workspace, &name)?;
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
            place: size.map(|size| (self.contest.count, size)),
            notes,
        };
        Ok((target, imported))
    }

    fn free_name(&mut self, post: &Post, workspace: &Workspace, loader: &Loader) -> Result<String> {
        let (pattern, fields) =
            (Pattern::new(loader.settings.listen_pattern.as_deref())?, post.fields());
        let folder = pattern.folder(&fields);
        for (end, _) in folder.match_indices('/') {
            let above = &folder[..end];
            ensure!(
                !has_settings(&workspace.problems().join(above)),
                "problems/{above} is a problem, and cannot hold others"
            );
        }
        let mut if_free = |short: &str| -> Result<Option<String>> {
            let name = pattern.name(short, &fields);
            let is_free = !is_reserved(&name) && self.index.is_free(&folder, &name, workspace)?;
            Ok(is_free.then(|| format!("{folder}{name}")))
        };
        if let Some(label) = naming::label(&post.title).filter(|_| !self.contest.avoids_labels) {
            if let Some(name) = if_free(&label)? {
                return Ok(name);
            }
            self.contest.avoids_labels = true;
        }
        let slug = naming::slug(&post.title);
        let number = self.numbers.entry(format!("{folder}{slug}")).or_insert(1);
        let mut found = if_free(&slug)?;
        loop {
            match found {
                Some(name) => return Ok(name),
                None => *number += 1,
            }
            found = if_free(&format!("{slug}-{number}"))?;
        }
    }
}

fn create(
    name: &str,
    post: &Post,
    workspace: &Workspace,
    loader: &Loader,
    notes: &mut Vec<String>,
) -> Result<()> {
    let mut draft = Draft::new(name, None, loader)?;
    draft.settings = post.identity() + &post.settings(notes);
    (draft.interactive, draft.fields) = (post.is_interactive(), post.fields());
    if draft.interactive {
        // Until there is one nothing can be judged, so no verdict can mislead.
        let interactor = format!("interactor.{}", draft.language.extensions[0]);
        draft.settings += &setting("interactor", &*interactor);
        notes.push(format!(
            "interactive; judging it takes problems/{name}/{interactor}, or one in another language"
        ));
    }
    let source = draft.write(workspace, loader)?;
    if draft.interactive && !post.tests.is_empty() {
        let text = samples::dialogues(&post.tests);
        scaffold::create(&source.with_file_name("dialogues.txt"), text.as_bytes())?;
    }
    Ok(())
}

/// Makes the problem's contest the one in which short names are looked up.
fn set_present_contest(name: &str, workspace: &Workspace) -> Result<()> {
    let (path, contest) = (workspace.contest_file(), name.rsplit_once('/').unwrap_or_default().0);
    if contest.is_empty() && !path.exists() {
        return Ok(());
    }
    let text = format!("{CONTEST_HEADING}{contest}\n");
    let replace = Replace::Earlier("note of the present contest", |start| {
        start.starts_with(CONTEST_HEADING.trim_end().as_bytes())
    });
    store::write(&mut [(&path, &mut text.as_bytes())], replace)
}
