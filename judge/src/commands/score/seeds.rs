//! Inputs that the generator in AtCoder's `tools/` makes from seeds. They are kept in the cache.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glob::Pattern;

use crate::cache::Dependencies;
use crate::engine::{Engine, Executable};
use crate::load::Tools;
use crate::model::text::excerpt;
use crate::model::{Case, Data, OrUsage, Problem, usage};

/// As many as the tools come with.
pub const USUAL: u32 = 100;
/// The generator makes so many in a run, so that it keeps within its limits.
const BATCH: usize = 100;

/// Those of the seeds below `number`. With `globs`, only the ones that match.
pub fn cases(
    engine: &Engine,
    problem: &Problem,
    number: u32,
    globs: &[String],
) -> Result<Arc<[Case]>> {
    let generator = Tools::find(problem).map(|tools| tools.generator(problem)).transpose()?;
    let generator = generator.flatten().ok_or_else(|| {
        usage!(
            "there is no tools/ with a generator to make inputs; point --tests at a folder of them"
        )
    })?;
    let generator = Executable::of_jury(engine, problem, "generator", &generator)?;
    let mut basis = Dependencies::default();
    generator.artifact.add_to(&mut basis);
    let (mut cases, rules) = (Vec::new(), problem.rules_for_other_cases());
    for seeds in Vec::from_iter(0..number).chunks(BATCH) {
        let key = basis.key("seeds").with(format!("{seeds:?}"));
        let entry = engine.builder.cache.obtain_files(&key, |folder| {
            engine.events.progress(&format!("making the inputs from seed {} on", seeds[0]));
            generate(&generator, seeds, folder)
        });
        let folder = entry?.keep();
        cases.extend(seeds.iter().map(|seed| {
            let input = Data::File(folder.join(seed.to_string()));
            Case { rules: rules.clone(), ..Case::new(format!("{seed:04}"), input, None) }
        }));
    }
    let globs = globs.iter().map(|glob| Pattern::new(glob)).collect::<Result<Vec<_>, _>>();
    let globs = globs.context("--case takes a name or a glob").or_usage()?;
    cases.retain(|case| globs.is_empty() || globs.iter().any(|glob| glob.matches(&case.name)));
    match cases.is_empty() {
        true => Err(usage!("--case matches none of the cases 0000 to {:04}", number - 1)),
        false => Ok(cases.into()),
    }
}

fn generate(generator: &Executable, seeds: &[u32], folder: &Path) -> Result<()> {
    let (list, mut session) =
        (String::from_iter(seeds.iter().map(|it| format!("{it}\n"))), generator.session());
    // The oldest generators read the seeds from stdin.
    let stdin = Case::new(String::new(), Data::Bytes(list.as_bytes().into()), None);
    session.files.insert("seeds.txt", stdin.input.clone());
    let (run, _) = session.run(&["seeds.txt".into()], Some(&stdin))?;
    let said = excerpt(&run.stderr, 4, 3, 200);
    ensure!(run.succeeded(), "the generator in tools/ failed: {}\n{said}", run.ending);
    for (index, seed) in seeds.iter().enumerate() {
        let name = format!("in/{index:04}.txt");
        let input = session.written(&name)?;
        let input =
            input.with_context(|| format!("the generator in tools/ did not write {name}"))?;
        io::copy(&mut input.reader(), &mut File::create(folder.join(seed.to_string()))?)?;
    }
    Ok(())
}
