//! The problems of Library Checker, which hold generators and the hashes of what they make.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::Value;

use crate::load::Settings;
use crate::load::package::programs::PackagePrograms;
use crate::load::package::{Holds, Package, add_case, read_text};
use crate::model::Verdict::{
    self, Accepted, MemoryLimit, OutputLimit, PresentationError, RuntimeError, TimeLimit,
    WrongAnswer,
};
use crate::model::text::stays_inside;
use crate::model::{
    Case, CaseRules, Data, Expectation, Generation, JuryProgram, Label, MIB, MissingTexts, Problem,
    Program, Protocol, Rule, Solution, Validator,
};
use crate::sys::files::RealPath;

const INFO: &str = "info.toml";
const HASHES: &str = "hash.json";
const MAIN: &str = "correct.cpp";
const PARTS: [&str; 7] = [INFO, HASHES, "gen", "sol", "grader", "checker.cpp", "verifier.cpp"];
/// The site's, which no problem states.
const MEMORY: u64 = 1024 * MIB;
const MOST_CASES: usize = 10_000;

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Listed>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: usize,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Listed {
    name: String,
    expect: String,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
}

pub fn recognises(holds: Holds<'_>) -> bool {
    holds(INFO) && holds("gen/") && holds("sol/")
}

pub fn read(package: &Package, _: &Settings, problem: &mut Problem) -> Result<()> {
    let (root, path) = (&package.root, package.root.join(INFO));
    let programs = PackagePrograms::new(package, problem.languages.clone(), &PARTS, "in")?;
    let text = read_text(&path)?.unwrap_or_default();
    let info: Info = toml::from_str(&text).with_context(|| path.display().to_string())?;
    let reader = ProgramReader::new(package, programs, &info.params)?;
    let seconds = info.timelimit;
    ensure!((0.001..=86_400.0).contains(&seconds), "{}: `timelimit` is {seconds}", path.display());
    (problem.limits.time, problem.limits.memory) = (Duration::from_secs_f64(seconds), MEMORY);
    (problem.tests, problem.trust) = (root.join("in"), reader.programs.trust());
    problem.url = Some(format!("https://judge.yosupo.jp/problem/{}", problem.name));
    problem.read_from.extend([path, root.join(HASHES), root.join("gen")]);

    let program = reader.read(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    problem.rules.checkers.push(JuryProgram { program, protocol: Protocol::Testlib });
    let program = reader.read(info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
    problem.inputs.validators.push(Validator { program, valid_exit_code: 0 });

    let main = Listed { name: MAIN.into(), ..Listed::default() };
    for listed in [&main].into_iter().chain(info.solutions.iter().filter(|it| it.name != MAIN)) {
        let mut program = reader.read(&format!("sol/{}", listed.name))?;
        if listed.function {
            program.overlay = vec![root.join("grader")];
            program.include.push(root.join("sol"));
        }
        let (name, expectation) = (package.label(&program.path), expectation(listed)?);
        problem.solutions.push(Solution { name, program, expectation });
    }
    add_cases(&info.tests, &reader, problem)
}

fn add_cases(all: &[Tests], reader: &ProgramReader<'_>, problem: &mut Problem) -> Result<()> {
    let (root, main) = (&reader.package.root, Arc::new(problem.solutions[0].program.clone()));
    let total = all.iter().fold(0, |total, tests| tests.number.saturating_add(total));
    ensure!(total <= MOST_CASES, "{} lists over {MOST_CASES} cases", root.join(INFO).display());
    let text = read_text(&root.join(HASHES))?.unwrap_or("{}".into());
    let mut hashes: BTreeMap<String, String> =
        serde_json::from_str(&text).with_context(|| root.join(HASHES).display().to_string())?;
    let rules = Arc::new(CaseRules { verbatim: true, ..CaseRules::default() });
    for Tests { name: file, number } in all {
        let (stem, kind) = file.rsplit_once('.').unwrap_or((file, ""));
        let generator = (kind != "in").then(|| reader.read(&format!("gen/{file}")).map(Arc::new));
        let generator = generator.transpose()?;
        for index in 0..*number {
            let name = format!("{stem}_{index:02}");
            let input = reader.inside(&format!("gen/{name}.in"))?;
            ensure!(generator.is_some() || input.is_file(), "{} is missing", input.display());
            let missing = MissingTexts {
                input: generator.clone().map(|it| Generation::new(it, vec![index.to_string()])),
                answer: Some(main.clone()),
                input_sha256: hashes.remove(&format!("{name}.in")),
                answer_sha256: hashes.remove(&format!("{name}.out")),
            };
            let (input, rules) = (Data::File(input), rules.clone());
            add_case(Case { name, input, answer: None, rules }, missing, problem);
        }
    }
    Ok(())
}

/// What it expects must happen on some case. What it allows may.
fn expectation(listed: &Listed) -> Result<Expectation> {
    let kinds: [(_, _, &[Verdict]); 3] = [
        ("WA", listed.allow_wa, &[WrongAnswer, PresentationError, OutputLimit]),
        ("RE", listed.allow_re, &[RuntimeError, MemoryLimit]),
        ("TLE", listed.allow_tle, &[TimeLimit]),
    ];
    let mut rule = Rule { permitted: vec![Accepted], ..Rule::default() };
    for (code, is_allowed, verdicts) in kinds {
        rule.required.extend(verdicts.iter().filter(|_| listed.expect == code));
        rule.permitted.extend(verdicts.iter().filter(|_| is_allowed || listed.expect == code));
    }
    let Listed { name, expect, .. } = listed;
    let is_known = !rule.required.is_empty() || ["", "AC"].contains(&&**expect);
    ensure!(is_known, "{INFO}: {name} expects `{expect}`, which is not WA, RE or TLE");
    Ok(match rule.permitted.len() {
        1 => Expectation::ACCEPTED,
        _ => Expectation::Label(Label { rules: vec![rule], ..Label::default() }),
    })
}

struct ProgramReader<'a> {
    package: &'a Package,
    programs: PackagePrograms,
    /// The headers that all problems share.
    common: Option<PathBuf>,
    /// The text of `params.h`.
    parameters: String,
}

impl<'a> ProgramReader<'a> {
    fn new(
        package: &'a Package,
        mut programs: PackagePrograms,
        params: &toml::Table,
    ) -> Result<Self> {
        let define = |(name, value): (&String, &Value)| {
            Ok(match value {
                Value::Integer(value) => format!("#define {name} (long long){value}\n"),
                Value::Float(value) => format!("#define {name} {value:?}\n"),
                Value::String(value) => format!("#define {name} \"{value}\"\n"),
                _ => bail!("{INFO}: the parameter `{name}` is neither a number nor a string"),
            })
        };
        let root = package.root.real_path()?;
        let mut above = root.ancestors().skip(1).take(3).map(|folder| folder.join("common"));
        let common = above.find(|it| it.join("testlib.h").is_file() && !it.is_symlink());
        programs.readable.extend(common.clone());
        let parameters = params.iter().map(define).collect::<Result<_>>()?;
        Ok(Self { package, programs, common, parameters })
    }

    fn inside(&self, name: &str) -> Result<PathBuf> {
        ensure!(stays_inside(name), "{INFO}: `{name}` leaves the problem");
        Ok(self.package.root.join(name))
    }

    fn read(&self, name: &str) -> Result<Program> {
        let path = self.inside(name)?;
        let mut program = (self.programs.source(&path))
            .map_err(|reason| anyhow!("{} cannot be run: {reason}", path.display()))?;
        program.include.extend(self.common.clone());
        if let Some(language) = program.language.as_mut().filter(|it| it.id == "cpp") {
            // The problem's folder is not ours to write in. Beside the build, these two files
            // answer both `"params.h"` and `"../params.h"`.
            let language = Arc::make_mut(language);
            let headers = ["params.h", "params/params.h"];
            language.files.extend(headers.map(|name| (name.into(), self.parameters.clone())));
            language.flags.0.extend(["-std=c++17", "-iquote", "params"].map(Into::into));
        }
        Ok(program)
    }
}
