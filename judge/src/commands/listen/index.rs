//! What the workspace holds already. It is read once for a run of posts, and not for each.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::load::{Loader, Settings, Workspace, name_key, read_text, visible_entries};
use crate::sys::files::{Stamp, stamp};

/// After a longer pause, the user may have changed any file.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Index {
    /// The names of problems, by their [`Post::identity`](super::post::Post::identity).
    received: HashMap<String, String>,
    /// The names that a new problem cannot have, as keys.
    taken: HashSet<String>,
    /// The contests' folders whose entries are among those.
    listed: HashSet<String>,
    /// When it was last known to be right, and the two top folders as they were then.
    checked: Option<(Instant, [Option<Stamp>; 2])>,
}

impl Index {
    /// The name that the problem has in the workspace, even if the user has changed it.
    pub fn find(
        &mut self,
        identity: &str,
        workspace: &Workspace,
        loader: &Loader,
    ) -> Result<Option<String>> {
        let is_fresh = self.checked.take().is_some_and(|(time, then)| {
            time.elapsed() < LONGEST_PAUSE && then == stamps(workspace)
        });
        let has_moved = |name: &String| {
            !identities(&workspace.problems().join(name)).iter().any(|it| it == identity)
        };
        if !is_fresh || self.received.get(identity).is_some_and(has_moved) {
            *self = Self::default();
            self.taken.extend((loader.other_words)());
            for folder in workspace.folders()? {
                for identity in identities(&folder) {
                    self.received.entry(identity).or_insert_with(|| workspace.name_of(&folder));
                }
                // One problem's broken settings must not cost the user another.
                let aliases =
                    Settings::read(&folder.join("problem.toml")).unwrap_or_default().aliases;
                self.taken.extend(aliases.iter().map(|alias| name_key(alias)));
            }
        }
        Ok(self.received.get(identity).cloned())
    }

    /// Cases with no problem, and a folder with no source, are someone's work too.
    pub fn is_free(&mut self, folder: &str, name: &str, workspace: &Workspace) -> Result<bool> {
        if self.listed.insert(folder.into()) {
            for top in [workspace.problems(), workspace.testdata()] {
                for path in visible_entries(&top.join(folder))? {
                    let stem = path.file_stem().unwrap_or_default().display();
                    self.taken.insert(name_key(&format!("{folder}{stem}")));
                }
            }
        }
        Ok(!self.taken.contains(&name_key(&format!("{folder}{name}"))))
    }

    /// Notes a problem whose files have all been written.
    pub fn add(&mut self, identity: String, name: &str, workspace: &Workspace) {
        let starts = name.match_indices('/').map(|(end, _)| &name[..end]).chain([name]);
        self.taken.extend(starts.map(name_key));
        self.received.insert(identity, name.into());
        self.checked = Some((Instant::now(), stamps(workspace)));
    }
}

fn stamps(workspace: &Workspace) -> [Option<Stamp>; 2] {
    [workspace.problems(), workspace.testdata()].map(|folder| stamp(&folder))
}

/// Any comment in `problem.toml` may be the title.
fn identities(folder: &Path) -> Vec<String> {
    let text = read_text(&folder.join("problem.toml")).ok().flatten().unwrap_or_default();
    let lines = |start| text.split_inclusive('\n').filter(move |line| line.starts_with(start));
    let url: String = lines("url").collect();
    lines("#").map(|title| format!("{title}{url}")).collect()
}
