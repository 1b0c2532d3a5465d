//! `problem.yaml`, and the files in which DOMjudge keeps what that one cannot say.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::load::formats::yaml::Yaml;
use crate::load::package::read_text;
use crate::model::text::{self, clip};
use crate::model::{Limits, MIB, Problem, SafetyMargin, Timing, parse_time};

const INI: &str = "domjudge-problem.ini";
const MODERN: [&str; 5] = ["2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft"];
const KEYS: &str = "problem_format_version type name uuid version credits author source source_url
    license rights_owner embargo_until limits keywords languages allow_file_writing constants
    validation validator_flags grading scoring";
const LIMITS: &str =
    "time_limit time_multipliers time_resolution time_multiplier time_safety_margin
    memory output code compilation_time compilation_memory validation_time validation_memory
    validation_output validation_passes";

pub struct Config {
    /// Not 2025-09 or one of its drafts.
    pub legacy: bool,
    pub scored: bool,
    pub minimises: bool,
    pub interactive: bool,
    pub multi_pass: bool,
    /// A legacy package must ask for its validator, and for that validator's scores.
    pub custom_validator: bool,
    pub custom_score: bool,
    pub validator_flags: Vec<String>,
    /// The format's codes, if not every language is allowed.
    pub languages: Option<Vec<String>>,
    pub constants: BTreeMap<String, String>,
}

impl Config {
    /// Also sets the problem's limits.
    pub fn read(root: &Path, problem: &mut Problem) -> Result<Self> {
        let yaml = Yaml::read(&root.join("problem.yaml"), |text| text)?;
        problem.warnings.extend(yaml.unknown_keys(KEYS));
        let versions = [("legacy", true), ("legacy-icpc", true)]
            .into_iter()
            .chain(MODERN.map(|name| (name, false)));
        let legacy =
            yaml.choice("problem_format_version", &Vec::from_iter(versions))? != Some(false);
        let words = |key: &str, known: &str| -> Result<Vec<String>> {
            let words = yaml.words(key)?.unwrap_or_default();
            match words.iter().all(|word| known.split(", ").any(|known| known == word)) {
                true => Ok(words),
                false => Err(yaml.wrong(key, &format!("made of {known}"))),
            }
        };
        let kinds = [
            words("type", "pass-fail, scoring, interactive, multi-pass, submit-answer")?,
            words("validation", "default, custom, interactive, multi-pass, score")?,
        ]
        .concat();
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        problem.rules.takes_outputs = is("submit-answer");
        ensure!(
            !(is("submit-answer") && (is("interactive") || is("multi-pass"))),
            "{}: a submit-answer problem cannot be interactive or multi-pass",
            yaml.place
        );
        let grading = yaml.map(if yaml.has("scoring") { "scoring" } else { "grading" })?;
        let config = Self {
            legacy,
            scored: is("scoring"),
            minimises: grading.choice("objective", &[("max", false), ("min", true)])? == Some(true),
            interactive: is("interactive"),
            multi_pass: is("multi-pass"),
            custom_validator: is("custom") || is("interactive") || is("multi-pass"),
            custom_score: is("score") || !legacy,
            validator_flags: yaml.words("validator_flags")?.unwrap_or_default(),
            languages: yaml.words("languages")?.filter(|codes| codes != &["all"]),
            constants: constants(&yaml.map("constants")?)?,
        };
        config.limit(root, &yaml.map("limits")?, problem)?;
        Ok(config)
    }

    fn limit(&self, root: &Path, limits: &Yaml, problem: &mut Problem) -> Result<()> {
        problem.warnings.extend(limits.unknown_keys(LIMITS));
        let size = |key, default: f64| -> Result<u64> {
            Ok((limits.between(key, 1.0, MIB as f64)?.unwrap_or(default) * MIB as f64) as u64)
        };
        let time = |key| -> Result<Option<Duration>> {
            Ok(limits.between(key, 1e-3, 86_400.0)?.map(Duration::from_secs_f64))
        };
        problem.limits.memory = size("memory", 2048.0)?;
        // Judges do not count what goes to an interactor.
        problem.limits.output = Some(size("output", 8.0)?).filter(|_| !self.interactive);
        let validation_time = time("validation_time")?.unwrap_or(Duration::from_secs(60));
        problem.rules.jury_limits =
            Limits::new(validation_time, size("validation_memory", 2048.0)?);
        problem.rules.sources.most_bytes =
            limits.between("code", 0.0, 1e9)?.map(|kib| (kib * 1024.0) as u64);
        if self.multi_pass {
            problem.rules.passes =
                limits.between("validation_passes", 2.0, 1e6)?.unwrap_or(2.0) as usize;
        }

        let multipliers = limits.map("time_multipliers")?;
        problem.warnings.extend(multipliers.unknown_keys("ac_to_time_limit time_limit_to_tle"));
        let factor = |key, legacy_key, [default, legacy_default]: [f64; 2]| -> Result<f64> {
            let stated =
                multipliers.between(key, 1.0, 1e3)?.or(limits.between(legacy_key, 1.0, 1e3)?);
            Ok(stated.unwrap_or(if self.legacy { legacy_default } else { default }))
        };
        let given = stated_time(root, time("time_limit")?, problem)?;
        problem.safety_margin = Some(SafetyMargin {
            factor: factor("time_limit_to_tle", "time_safety_margin", [1.5, 2.0])?,
            binding: !self.legacy && given.is_none(),
        });
        let multiplier = factor("ac_to_time_limit", "time_multiplier", [2.0, 5.0])?;
        let resolution = time("time_resolution")?.unwrap_or(Duration::from_secs(1));
        match given {
            Some(time) => {
                problem.limits.time = time;
                problem.headroom = (!self.legacy).then_some(multiplier);
            }
            None if problem.rules.takes_outputs => problem.limits.time = Limits::OUTPUT_ONLY,
            None => problem.timing = Some(Timing { multiplier, resolution, cases: None }),
        }
        Ok(())
    }
}

/// From `problem.yaml`, or else `.timelimit`, or else `domjudge-problem.ini`.
fn stated_time(
    root: &Path,
    in_yaml: Option<Duration>,
    problem: &mut Problem,
) -> Result<Option<Duration>> {
    let mut stated = Vec::from_iter(in_yaml.map(|time| ("problem.yaml", time)));
    let texts = [(".timelimit", read_text(&root.join(".timelimit"))?), (INI, ini_time(root)?)];
    for (file, text) in texts {
        let Some(text) = text else { continue };
        let time = parse_time(&clip(text.trim(), 40))
            .with_context(|| root.join(file).display().to_string());
        match time {
            Ok(time) => stated.push((file, time)),
            Err(error) if stated.is_empty() => return Err(error),
            Err(error) => problem.warnings.push(format!("{error:#}")),
        }
    }
    let Some(&(chosen, limit)) = stated.first() else { return Ok(None) };
    if stated.iter().any(|&(_, time)| time != limit) {
        let each = stated
            .iter()
            .map(|(file, time)| format!("{} in {file}", text::time(time.as_secs_f64() * 1e3)));
        problem.warnings.push(format!(
            "the time limits of {} disagree: {}; that of {chosen} is used",
            problem.name,
            Vec::from_iter(each).join(", ")
        ));
    }
    Ok(Some(limit))
}

fn ini_time(root: &Path) -> Result<Option<String>> {
    let settings = read_text(&root.join(INI))?.unwrap_or_default();
    let setting = |wanted: &str| {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim() == wanted)?;
        Some(value.trim().trim_matches(['\'', '"']).to_owned()).filter(|value| !value.is_empty())
    };
    let has_validator =
        ["output_validator", "output_validators"].iter().any(|name| root.join(name).exists());
    if let Some(name) =
        setting("special_compare").or(setting("special_run")).filter(|_| !has_validator)
    {
        bail!(
            "{} asks for `{name}`, a program that only its DOMjudge server has",
            root.join(INI).display()
        );
    }
    Ok(setting("timelimit"))
}

/// By what stands between the braces: `name`, `name.value` and `name.variant`.
fn constants(yaml: &Yaml) -> Result<BTreeMap<String, String>> {
    let mut constants = BTreeMap::new();
    for name in yaml.keys() {
        let value = if yaml.is_map(name) {
            let variants = yaml.map(name)?;
            for variant in variants.keys() {
                constants.extend(
                    variants.text(variant)?.map(|text| (format!("{name}.{variant}"), text)),
                );
            }
            variants.text("value")?
        } else {
            yaml.text(name)?
        };
        let value =
            value.ok_or_else(|| yaml.wrong(name, "a value, or a map with the key `value`"))?;
        constants.extend([(format!("{name}.value"), value.clone()), (name.to_owned(), value)]);
    }
    Ok(constants)
}
