//! The ICPC problem package format: 2025-09, legacy, and legacy as DOMjudge takes it.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::jury::{self, Stage};
use super::labels::{Labelled, labelled};
use super::metadata::{self, Statement};
use super::package::{Export, is_sample, plain};
use super::source::{Source, graders};
use super::subtasks::{Subtask, subtasks, with_required_cases};
use crate::model::text::hex;
use crate::model::{Case, Comparison, MIB, OrUsage, Protocol, Spacing, Verdict, Worth};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Modern,
    Legacy,
    Domjudge,
}

const USUAL_VALIDATION_SECONDS: u64 = 60;

/// The keys of a YAML file, in their order.
type Keys = Vec<(&'static str, Value)>;

struct Writer<'a, 'b> {
    export: &'b mut Export<'a>,
    is_modern: bool,
    subtasks: Vec<Subtask<'a>>,
    has_checker: bool,
    /// Whether the checker may give a part of a case's points.
    has_claims: bool,
    /// Whether an adapter must be told what a case is worth.
    tells_worth: bool,
    /// What the validators get on each case.
    validator_arguments: Vec<Vec<String>>,
}

pub fn write(export: &mut Export<'_>, version: Version) -> Result<()> {
    let (is_modern, rules) = (version == Version::Modern, &export.problem.rules);
    if rules.input_file.is_some() || rules.output_file.is_some() {
        export.omit("the named input and output files: solutions must now use stdin and stdout");
    }
    let mut subtasks = subtasks(export);
    if !is_modern {
        subtasks = with_required_cases(export, subtasks);
    }
    let (has_checker, has_claims, tells_worth, validator_arguments) = Default::default();
    let mut writer = Writer {
        export,
        is_modern,
        subtasks,
        has_checker,
        has_claims,
        tells_worth,
        validator_arguments,
    };
    writer.add_checker()?;
    writer.add_validators()?;
    writer.add_data()?;
    writer.add_submissions()?;
    writer.add_settings(version)?;
    for (language, files) in graders(export)? {
        let code = if language == "python" { "python3" } else { &language };
        files
            .into_iter()
            .try_for_each(|(name, text)| export.add(&format!("include/{code}/{name}"), text))?;
    }
    metadata::add_interactions(export, "data/sample")?;
    metadata::add_attachments(export, "attachments")
}

impl Writer<'_, '_> {
    fn add_checker(&mut self) -> Result<()> {
        let mut stages = jury::stages(self.export)?;
        let comparison = self.export.problem.rules.comparison;
        if stages.is_empty() && !comparison.order.is_kept() {
            stages.push(Stage::comparing(Some(comparison))?);
        }
        let Some(first) = stages.first() else { return Ok(()) };
        let claims = jury::claims(self.export, &stages);
        (self.has_checker, self.has_claims) = (true, claims.are_made && !self.subtasks.is_empty());
        // A legacy validator must score every case, and a newer one need not.
        let is_newer =
            self.export.cases.iter().any(|case| matches!(case.rules.worth, Worth::UpTo(_)));
        let fits = stages.len() == 1
            && first.protocol == Protocol::Kattis
            && (self.is_modern || !self.has_claims || !is_newer);
        let score_file = self.has_claims.then_some(if self.is_modern {
            "score_multiplier.txt"
        } else {
            "score.txt"
        });
        self.tells_worth = self.has_claims && !fits;
        let source = if fits {
            Some(first.source.clone())
        } else {
            jury::as_scripts(&stages, claims, score_file)?
        };
        let source = source
            .with_context(|| {
                format!("no adapter can be built for the {} {}", first.role, first.source.name)
            })
            .or_usage()?;
        match self.is_modern {
            true => source.add_as_folder(self.export, "output_validator"),
            false => {
                source.add_as_folder(self.export, &format!("output_validators/{}", source.name))
            }
        }
    }

    fn add_validators(&mut self) -> Result<()> {
        let validators = jury::validators(self.export)?;
        let takes_some = |arguments: &&Vec<Vec<String>>| arguments.iter().any(|it| !it.is_empty());
        self.validator_arguments =
            validators.iter().map(|it| &it.1).find(takes_some).cloned().unwrap_or_default();
        if validators.is_empty() {
            self.export.omit("an input validator, which the format requires: write an input.spec");
        }
        for (stage, arguments) in &validators {
            let (source, name) = (&stage.source, &stage.source.name);
            let adapted = match stage.protocol {
                _ if takes_some(&arguments) && *arguments != self.validator_arguments => None,
                Protocol::Kattis => Some(source.clone()),
                _ if source.language == "rust" => jury::rust_validator(source),
                _ => jury::as_scripts(std::slice::from_ref(stage), Default::default(), None)?,
            };
            match adapted {
                Some(source) => self.add_program(&source, "input_validators").map(drop)?,
                None => self.export.omit(&format!(
                    "the validator {name}: it cannot be called as this format calls it"
                )),
            }
        }
        Ok(())
    }

    /// Returns its path.
    fn add_program(&mut self, source: &Source, folder: &str) -> Result<String> {
        if source.files.len() == 1 && source.language != "scripts" {
            // Java finds a class by the name of its file, so a number must not be added to that.
            let wanted = format!("{folder}/{}", source.name);
            let path = self.export.free_name(&wanted, &source.extension());
            if source.language != "java" || path == format!("{folder}/{}", source.main) {
                return source.add_beside(self.export, folder, &source.name);
            }
        }
        let path = self.export.free_name(&format!("{folder}/{}", source.name), "/");
        let path = path.trim_end_matches('/');
        source.add_as_folder(self.export, path).map(|()| path.into())
    }

    fn add_data(&mut self) -> Result<()> {
        let (samples, secret): (Vec<&Case>, Vec<&Case>) =
            self.export.cases.iter().partition(|case| is_sample(case));
        if samples.is_empty() && self.export.problem.rules.interactor.is_none() {
            self.export.omit("samples: no case has a name that starts with `sample`");
        }
        if self.subtasks.is_empty() {
            self.add_cases("sample", &samples, Keys::new(), 0.0)?;
            let secret = if secret.is_empty() { samples } else { secret };
            let settings = Vec::from_iter(secret.iter().map(|case| self.arguments(case, 0.0)));
            let (mut rest, parts) =
                (&secret[..], Vec::from_iter(settings.chunk_by(|a, b| a == b).map(<[_]>::len)));
            for (number, length) in (1..).zip(&parts) {
                let folder =
                    if parts.len() > 1 { format!("secret/{number:03}") } else { "secret".into() };
                self.add_cases(
                    &folder,
                    rest.split_off(..*length).unwrap_or_default(),
                    Keys::new(),
                    0.0,
                )?;
            }
            return Ok(());
        }

        let (subtasks, mut folders) = (self.subtasks.clone(), Vec::<String>::new());
        let total: f64 = subtasks.iter().map(|it| it.points).sum();
        let range = |most: f64| ("range", json!(format!("0 {most}")));
        let goes_on =
            |flags: &str| vec![("on_reject", json!("continue")), ("grader_flags", json!(flags))];
        if self.is_modern {
            self.add_cases("sample", &samples, Keys::new(), 0.0)?;
            self.add_yaml("data/secret/test_group.yaml", vec![("max_score", number(total))])?;
        } else {
            self.add_cases("sample", &samples, vec![("accept_score", json!(0)), range(0.0)], 0.0)?;
            self.add_yaml(
                "data/testdata.yaml",
                [goes_on("first_error ignore_sample"), vec![range(total)]].concat(),
            )?;
            self.add_yaml(
                "data/secret/testdata.yaml",
                goes_on("first_error accept_if_any_accepted"),
            )?;
        }
        for (place, subtask) in subtasks.iter().enumerate() {
            let is_samples =
                subtask.points == 0.0 && subtask.cases.iter().all(|case| is_sample(case));
            folders.push(if is_samples {
                "sample".into()
            } else {
                format!("secret/{place:02}-{}", subtask.name)
            });
            let mut keys = match (self.is_modern, subtask.is_sum) {
                (true, true) => vec![("score_aggregation", json!("sum"))],
                (true, false) => vec![(
                    "score_aggregation",
                    json!(if self.has_claims { "min" } else { "pass-fail" }),
                )],
                (false, true) => goes_on("first_error accept_if_any_accepted sum"),
                (false, false) => vec![
                    ("on_reject", json!("break")),
                    ("grader_flags", json!("first_error min")),
                    range(subtask.points),
                ],
            };
            keys.push(if self.is_modern {
                ("max_score", number(subtask.points))
            } else {
                ("accept_score", number(subtask.worth()))
            });
            let required = Vec::from_iter(subtask.requires.iter().map(|&it| &folders[it]));
            keys.extend((!required.is_empty()).then(|| ("require_pass", json!(required))));
            if !is_samples {
                self.add_cases(&folders[place], &subtask.cases, keys, subtask.worth())?;
            }
        }
        Ok(())
    }

    /// The format runs cases in the order of their names, so each gets a number in front.
    fn add_cases(
        &mut self,
        folder: &str,
        cases: &[&Case],
        mut keys: Keys,
        worth: f64,
    ) -> Result<()> {
        let Some(last) = cases.last() else { return Ok(()) };
        let (arguments, width) = (self.arguments(last, worth), cases.len().to_string().len());
        for (number, case) in (1..).zip(cases) {
            let name = plain(case.name.rsplit('/').next().unwrap_or_default());
            let stem = format!("data/{folder}/{number:0width$}-{name}");
            self.export.add_case(case, [&format!("{stem}.in"), &format!("{stem}.ans")])?;
            if self.arguments(case, worth) != arguments {
                self.export.omit(&format!("that the jury's arguments differ within {folder}: those of its last case are used"));
            }
        }
        keys.extend(arguments);
        self.add_yaml(
            &format!(
                "data/{folder}/{}",
                if self.is_modern { "test_group.yaml" } else { "testdata.yaml" }
            ),
            keys,
        )
    }

    fn arguments(&mut self, case: &Case, worth: f64) -> Keys {
        let place = self.export.cases.iter().position(|it| std::ptr::eq(*it, case));
        let input = place
            .and_then(|place| self.validator_arguments.get(place))
            .cloned()
            .unwrap_or_default();
        let mut output = match self.has_checker {
            true => case.rules.checker_arguments.clone(),
            false => self.flags_of(jury::comparison_of(self.export, case)),
        };
        output.extend(self.tells_worth.then(|| format!("worth={worth}")));
        let keys = match self.is_modern {
            true => {
                [("input_validator_args", json!(input)), ("output_validator_args", json!(output))]
            }
            false => [
                ("input_validator_flags", json!(input.join(" "))),
                ("output_validator_flags", json!(output.join(" "))),
            ],
        };
        keys.into_iter().filter(|(_, value)| *value != json!([]) && value != "").collect()
    }

    /// Those of the default output validator.
    fn flags_of(
        &mut self,
        Comparison { spacing, caseless, tolerance, .. }: Comparison,
    ) -> Vec<String> {
        if !matches!(spacing, Spacing::Tokens | Spacing::Exact) {
            self.export
                .omit("that line breaks in an output count: the default validator compares tokens");
        }
        let mut flags = Vec::from_iter((!caseless).then(|| "case_sensitive".to_owned()));
        flags.extend((spacing == Spacing::Exact).then(|| "space_change_sensitive".into()));
        let bounds = tolerance.map(|it| [("absolute", it.absolute), ("relative", it.relative)]);
        for (kind, error) in bounds.into_iter().flatten() {
            flags.extend([format!("float_{kind}_tolerance"), format!("{error:.6e}")]);
        }
        flags
    }

    fn add_submissions(&mut self) -> Result<()> {
        let (mut rules, mut has_accepted) = (String::new(), false);
        for Labelled { source, verdict, score } in labelled(self.export)? {
            let is_partial = score.is_some_and(|it| it > 0.0) && !self.subtasks.is_empty();
            let folder = match verdict {
                Verdict::Accepted => "accepted",
                _ if is_partial => "partially_accepted",
                Verdict::TimeLimit => "time_limit_exceeded",
                Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => {
                    "run_time_error"
                }
                _ => "wrong_answer",
            };
            let path = self.add_program(&source, &format!("submissions/{folder}"))?;
            has_accepted |= verdict == Verdict::Accepted;
            // Only its first failure is known, and the format's own rule speaks of all cases.
            let rule = match score.filter(|_| is_partial) {
                Some(score) => {
                    format!("{}:\n  score: {score}\n", jury::json(&&path["submissions/".len()..]))
                }
                None => format!("{folder}:\n  permitted: [AC, WA, TLE, RTE]\n"),
            };
            rules.extend((verdict != Verdict::Accepted && !rules.contains(&rule)).then_some(rule));
        }
        if !has_accepted {
            self.export.omit("an accepted solution, which the format requires: there is none");
        }
        if self.is_modern && !rules.is_empty() {
            self.export.add("submissions/submissions.yaml", rules)?;
        }
        Ok(())
    }

    fn add_settings(&mut self, version: Version) -> Result<()> {
        let (statement, stated) = (Statement::read(self.export)?, metadata::credits(self.export));
        let (problem, limits) = (self.export.problem, self.export.setup.limits);
        let (rules, is_scored, seconds) =
            (&problem.rules, !self.subtasks.is_empty(), limits.time.as_secs_f64());
        let largest =
            self.export.cases.iter().flat_map(|case| case.answer.as_ref()?.path()?.metadata().ok());
        let output = limits.output(largest.map(|it| it.len()).max().unwrap_or(0));
        let mut bounds =
            json!({ "memory": limits.memory.div_ceil(MIB), "output": output.div_ceil(MIB) });
        if rules.jury_limits.time.as_secs() > USUAL_VALIDATION_SECONDS {
            bounds["validation_time"] = json!(rules.jury_limits.time.as_secs());
        }
        if rules.passes > 1 {
            bounds["validation_passes"] = json!(rules.passes);
        }
        let kinds = |kinds: &[(bool, &'static str)]| {
            Vec::from_iter(kinds.iter().filter(|it| it.0).map(|it| it.1))
        };
        let ways = [(rules.interactor.is_some(), "interactive"), (rules.passes > 1, "multi-pass")];
        let kind = if is_scored { "scoring" } else { "pass-fail" };
        let mut keys = if self.is_modern {
            bounds["time_limit"] = json!(seconds);
            // The limit is given, so it asks nothing of the solutions' times that it did not ask before.
            bounds["time_multipliers"] = json!({ "ac_to_time_limit": problem.headroom.unwrap_or(1.0), "time_limit_to_tle": 1.0 });
            let kinds =
                [vec![kind], kinds(&ways), kinds(&[(rules.takes_outputs, "submit-answer")])]
                    .concat();
            let credits =
                [&stated["credits"], &stated["author"]].into_iter().find(|it| !it.is_null());
            vec![
                ("problem_format_version", json!("2025-09")),
                ("type", json!(kinds)),
                ("name", json!(statement.titles(self.export))),
                ("credits", json!(credits)),
                ("source", stated["source"].clone()),
            ]
        } else {
            if let Some(timing) = &problem.timing {
                bounds["time_multiplier"] = number(timing.multiplier);
                bounds["time_safety_margin"] =
                    number(problem.safety_margin.map_or(2.0, |it| it.factor));
            }
            self.export.add(".timelimit", format!("{seconds}\n"))?;
            let validation = [
                vec![if self.has_checker { "custom" } else { "default" }],
                kinds(&ways),
                kinds(&[(self.has_claims, "score")]),
            ];
            let author =
                words(&[&stated["author"], &stated["credits"]["authors"], &stated["credits"]]);
            vec![
                ("type", json!(kind)),
                ("name", json!(statement.title(self.export))),
                ("validation", json!(validation.concat().join(" "))),
                ("author", author),
                ("source", words(&[&stated["source"]])),
                ("source_url", stated["source_url"].clone()),
            ]
        };
        let uuid =
            stated["uuid"].as_str().map_or_else(|| uuid_of(&problem.name, &statement), Into::into);
        keys.extend(["license", "rights_owner"].map(|key| (key, stated[key].clone())));
        keys.extend([("uuid", json!(uuid)), ("limits", bounds)]);
        self.add_yaml("problem.yaml", keys)?;

        let folder = if self.is_modern { "statement" } else { "problem_statement" };
        statement.add(self.export, folder, |language, extension| {
            format!("problem.{language}.{extension}")
        })?;
        let (wanted, name) = match version {
            Version::Modern => (&[".tex", ".md", ".pdf"][..], "LaTeX, Markdown or PDF"),
            Version::Legacy => (&[".tex"][..], "LaTeX"),
            Version::Domjudge => (&[".pdf", ".html", ".txt"][..], "PDF, HTML or plain text"),
        };
        let usable =
            statement.texts.values().find(|text| wanted.iter().any(|it| text.ends_with(it)));
        if usable.is_none() && !statement.texts.is_empty() {
            self.export.omit(&format!(
                "a statement in {name}, which this format needs: it is copied as it is"
            ));
        }
        if version == Version::Legacy && problem.timing.is_none() {
            self.export.omit(
                "the time limit, for Kattis, which derives its own: it is only in .timelimit",
            );
        } else if version == Version::Domjudge {
            let title = statement.title(self.export).replace(['"', '\\', '\n', '$'], " ");
            self.export.add(
                "domjudge-problem.ini",
                format!("name = \"{title}\"\ntimelimit = {seconds}\n"),
            )?;
            if let Some((text, (_, extension))) =
                usable.and_then(|it| Some((it, it.rsplit_once('.')?)))
            {
                self.export.add(&format!("problem.{extension}"), &*statement.files[text])?;
            }
        }
        Ok(())
    }

    fn add_yaml(&mut self, name: &str, keys: Keys) -> Result<()> {
        let lines = keys.iter().filter(|(_, value)| !value.is_null());
        let text: String = lines.map(|(key, value)| format!("{key}: {value}\n")).collect();
        if text.is_empty() { Ok(()) } else { self.export.add(name, text) }
    }
}

/// With no decimal point if it is whole, as `max_score` must be.
fn number(value: f64) -> Value {
    if (value - value.round()).abs() < 1e-9 { json!(value.round() as i64) } else { json!(value) }
}

/// All the text in the first of `values` that is there, for a legacy key that takes only a string.
fn words(values: &[&Value]) -> Value {
    let join = |parts: Vec<&Value>| {
        let texts = parts.into_iter().filter_map(|it| words(&[it]).as_str().map(str::to_owned));
        json!(Vec::from_iter(texts).join(", "))
    };
    match values.iter().find(|it| !it.is_null()) {
        Some(Value::Array(items)) => join(items.iter().collect()),
        Some(Value::Object(map)) => join(map.values().collect()),
        other => json!(other),
    }
}

/// The same problem gets the same one at each export.
fn uuid_of(name: &str, statement: &Statement) -> String {
    let texts = statement.texts.values().map(|text| &statement.files[text]);
    let hash = texts.fold(Sha256::new().chain_update(name), Digest::chain_update).finalize();
    let [a, b, c, d, e] = [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&hash[part]));
    format!("{a}-{b}-8{}-8{}-{e}", &c[1..], &d[1..])
}
