//! The list of a task's cases and subtasks: `gen/GEN`, or task-maker's `gen/cases.gen`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::load::formats::olympiad;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{inside, read_text};
use crate::model::CaseRules;
use crate::model::text::clip;

#[derive(Default)]
pub struct Plan {
    /// Case N is `input/inputN.txt`.
    pub cases: Vec<PlannedCase>,
    pub subtasks: Vec<PlannedSubtask>,
}

#[derive(Default)]
pub struct PlannedCase {
    /// How its input is made, if that is known.
    pub source: Option<PlannedInput>,
    pub validator: Option<Command>,
}

pub enum PlannedInput {
    Copy(PathBuf),
    Generator(Command),
}

#[derive(Clone)]
pub struct Command {
    pub program: PathBuf,
    pub arguments: Vec<String>,
}

pub struct PlannedSubtask {
    pub name: String,
    pub points: f64,
    /// With those of the subtasks that it depends on.
    pub cases: BTreeSet<usize>,
}

impl PlannedSubtask {
    /// With the name that task-maker gives to one that has none.
    pub fn numbered(index: usize, points: f64) -> Self {
        Self { name: format!("subtask{index}"), points, cases: BTreeSet::new() }
    }
}

/// The generators or the validators, by name.
#[derive(Default)]
struct NamedCommands {
    all: BTreeMap<String, Command>,
    /// The one that the present subtask uses in place of `default`.
    chosen: Option<String>,
}

struct Reader<'a> {
    root: &'a Path,
    /// Whether it is `cases.gen`, which has quotes, and tells validators a subtask's number from 0.
    is_new: bool,
    plan: Plan,
    generators: NamedCommands,
    validators: NamedCommands,
    /// Each subtask's place, with the name of one that it depends on.
    dependencies: Vec<(usize, String)>,
}

impl Plan {
    /// Empty if there is no such file.
    pub fn read(root: &Path, programs: &PackagePrograms) -> Result<Self> {
        let (plan, generators, validators, dependencies) = Default::default();
        let is_new = root.join("gen/cases.gen").is_file();
        let mut reader = Reader { root, is_new, plan, generators, validators, dependencies };
        let path = root.join(if is_new { "gen/cases.gen" } else { "gen/GEN" });
        for (commands, names) in [
            (&mut reader.generators, ["gen/generator", "gen/generatore"]),
            (&mut reader.validators, ["gen/validator", "gen/valida"]),
        ] {
            let found = olympiad::find(programs, root, &names)?.filter(|_| !is_new);
            let command = found.map(|program| Command { program, arguments: Vec::new() });
            commands.all.extend(command.map(|command| ("default".into(), command)));
        }
        for (index, line) in read_text(&path)?.unwrap_or_default().lines().enumerate() {
            let (code, comment) = line.split_once('#').unwrap_or((line, ""));
            let read = match code.trim() {
                "" if is_new => Ok(()),
                "" => reader.comment(comment),
                code => match code.strip_prefix(':').filter(|_| is_new) {
                    Some(command) => reader.command(command),
                    None => reader.generate(None, code),
                },
            };
            read.with_context(|| format!("{}:{}", path.display(), index + 1))?;
        }
        reader.finish().with_context(|| path.display().to_string())
    }
}

impl Reader<'_> {
    /// `GEN` has its commands in comments.
    fn comment(&mut self, comment: &str) -> Result<()> {
        let Some((command, rest)) = comment.split_once(':') else { return Ok(()) };
        let rest = rest.split('#').next().unwrap_or_default().trim();
        match command.trim() {
            "ST" => self.open_subtask(rest),
            "STNAME" => self.name_subtask(rest),
            "STDEP" => self.depend_on(rest),
            "COPY" => self.copy(rest),
            _ => Ok(()),
        }
    }

    fn command(&mut self, line: &str) -> Result<()> {
        let (command, rest) = first_word(line);
        match (command, first_word(rest)) {
            ("GEN", _) => self.generators.define_or_choose(self.root, rest),
            ("VAL", _) => self.validators.define_or_choose(self.root, rest),
            ("SUBTASK", (points, "")) => self.open_subtask(points),
            ("SUBTASK", (points, name)) => {
                self.open_subtask(points).and_then(|()| self.name_subtask(name))
            }
            ("STDEP", _) => self.depend_on(rest),
            ("COPY", _) => self.copy(rest),
            ("RUN", (name, arguments)) => self.generate(Some(name), arguments),
            // These are about the generators' arguments. The validator checks what they make.
            ("CONSTRAINT", _) => Ok(()),
            _ => bail!("`{}` is no command", clip(command, 40)),
        }
    }

    fn open_subtask(&mut self, points: &str) -> Result<()> {
        let number = points.parse().ok().filter(|points| (0.0..=1e9).contains(points));
        let points = number.with_context(|| format!("`{}` is no score", clip(points, 40)))?;
        self.plan.subtasks.push(PlannedSubtask::numbered(self.plan.subtasks.len(), points));
        (self.generators.chosen, self.validators.chosen) = (None, None);
        Ok(())
    }

    fn name_subtask(&mut self, name: &str) -> Result<()> {
        let (own, earlier) = self.plan.subtasks.split_last_mut().context("no subtask has begun")?;
        ensure!(!name.is_empty(), "the name is missing");
        own.name = name.replace('/', "-");
        ensure!(earlier.iter().all(|it| it.name != own.name), "two subtasks are called `{name}`");
        Ok(())
    }

    fn depend_on(&mut self, names: &str) -> Result<()> {
        let own = self.plan.subtasks.len().checked_sub(1).context("no subtask has begun")?;
        self.dependencies.extend(names.split_whitespace().map(|name| (own, name.into())));
        Ok(())
    }

    fn copy(&mut self, path: &str) -> Result<()> {
        self.add(Some(PlannedInput::Copy(inside(self.root, path)?)), &[])
    }

    fn generate(&mut self, name: Option<&str>, line: &str) -> Result<()> {
        let arguments = match self.is_new {
            true => shlex::split(line).context("a quote is not closed")?,
            false => line.split_whitespace().map(Into::into).collect(),
        };
        let Some(Command { program, arguments: names }) = self.generators.get(name)?.cloned()
        else {
            return self.add(None, &[]);
        };
        let variables = Vec::from_iter(names.into_iter().zip(arguments.clone()));
        self.add(Some(PlannedInput::Generator(Command { program, arguments })), &variables)
    }

    /// `variables` are the generator's arguments, by the names that a validator's may use.
    fn add(&mut self, source: Option<PlannedInput>, variables: &[(String, String)]) -> Result<()> {
        let Plan { cases, subtasks } = &mut self.plan;
        let value = |word: &String| match word.strip_prefix('$') {
            Some("INPUT") => CaseRules::INPUT_FILE.into(),
            Some("ST_NUM") => subtasks.len().saturating_sub(self.is_new.into()).to_string(),
            Some("ST_NAME") => subtasks.last().map(|it| it.name.clone()).unwrap_or_default(),
            name => {
                variables.iter().find(|it| Some(&*it.0) == name).map_or(word, |it| &it.1).clone()
            }
        };
        let validator = self.validators.get(None)?.map(|Command { program, arguments }| {
            let usual = ["$INPUT".into(), "$ST_NUM".into()];
            let words = if arguments.is_empty() { &usual } else { &arguments[..] };
            Command { program: program.clone(), arguments: words.iter().map(value).collect() }
        });
        if let Some(subtask) = subtasks.last_mut() {
            subtask.cases.insert(cases.len());
        }
        cases.push(PlannedCase { source, validator });
        Ok(())
    }

    fn finish(mut self) -> Result<Plan> {
        let subtasks = &mut self.plan.subtasks;
        let size = |all: &[PlannedSubtask]| all.iter().map(|it| it.cases.len()).sum::<usize>();
        // A subtask may depend on a later one, so its cases may take several rounds to arrive.
        loop {
            let before = size(subtasks);
            for (own, name) in &self.dependencies {
                let needed = match subtasks.iter().position(|it| it.name == *name) {
                    Some(place) => place..place + 1,
                    None if name == "*" => 0..*own,
                    None => bail!("there is no subtask `{name}` to depend on"),
                };
                let cases = Vec::from_iter(subtasks[needed].iter().flat_map(|it| it.cases.clone()));
                subtasks[*own].cases.extend(cases);
            }
            if size(subtasks) == before {
                return Ok(self.plan);
            }
        }
    }
}

impl NamedCommands {
    fn define_or_choose(&mut self, root: &Path, line: &str) -> Result<()> {
        let mut words = line.split_whitespace();
        let name = words.next().context("the name is missing")?.to_owned();
        match words.next() {
            Some(path) => {
                let (program, arguments) = (inside(root, path)?, words.map(Into::into).collect());
                self.all.insert(name, Command { program, arguments });
            }
            None => self.chosen = Some(name),
        }
        Ok(())
    }

    /// Only the default may be missing.
    fn get(&self, name: Option<&str>) -> Result<Option<&Command>> {
        let Some(name) = name.or(self.chosen.as_deref()) else {
            return Ok(self.all.get("default"));
        };
        self.all.get(name).map(Some).with_context(|| format!("`{name}` has not been defined"))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}
