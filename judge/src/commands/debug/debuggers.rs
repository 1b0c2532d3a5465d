//! How each debugger is told the program, its input and where to stop.

use std::path::Path;

use anyhow::Result;

use crate::engine::Launch;
use crate::model::usage;
use crate::sys::programs::{self, DEBUGGERS};
use crate::sys::{Plan, shell};

#[derive(Clone, Copy, PartialEq)]
pub enum StopAt {
    Start,
    Crash,
}

pub enum Debugger {
    /// Each with the path of its executable.
    Gdb(String),
    Lldb(String),
    Pdb,
}

impl Debugger {
    pub fn find(launch: &Launch) -> Result<Self> {
        let language = &launch.artifact.language;
        if language.is_python() {
            return Ok(Self::Pdb);
        }
        if language.run.0.first().is_none_or(|first| first != "{binary}") {
            let name = &language.name;
            return Err(usage!(
                "there is no debugger for {name} here; `judge exec --debug` runs it"
            ));
        }
        let found = DEBUGGERS.iter().find_map(|&name| {
            let path = programs::find(name)?.display().to_string();
            Some(if name == "gdb" { Self::Gdb(path) } else { Self::Lldb(path) })
        });
        found.ok_or_else(|| usage!("no debugger is installed; install {}", DEBUGGERS.join(" or ")))
    }

    pub fn plan(&self, launch: &Launch, stop: StopAt) -> Result<Plan> {
        let mut plan = launch.plan.clone();
        plan.environment = launch.environment_for_debugger();
        plan.command = match self {
            Self::Gdb(gdb) => gdb_command(gdb, launch, stop)?,
            Self::Lldb(lldb) => lldb_command(lldb, launch, stop)?,
            Self::Pdb => pdb_command(launch, stop)?,
        };
        Ok(plan)
    }
}

fn gdb_command(gdb: &str, launch: &Launch, stop: StopAt) -> Result<Vec<String>> {
    let (program, arguments) = (&launch.plan.command[0], &launch.plan.command[1..]);
    let mut line = shell::join(arguments.iter().map(String::as_str));
    line.extend(
        launch.input.iter().map(|path| format!(" < {}", shell::quote(&path.to_string_lossy()))),
    );
    // Setting the arguments apart from `run` lets the user's own `run` feed the input again.
    let mut steps =
        vec![format!("set args {line}"), "set pagination off".into(), "set confirm off".into()];
    if is_rust(launch) {
        // Without these a `Vec` is shown as its pointers.
        let printers =
            launch.artifact.toolchain_file("lib/rustlib/etc/gdb_load_rust_pretty_printers.py");
        steps.extend(printers.map(|script| format!("source {script}")));
        steps.push("break rust_panic".into());
    }
    steps.extend(match stop {
        StopAt::Start => match first_method(launch) {
            Some(method) => vec![format!("tbreak {method}"), "run".into()],
            None => vec!["start".into()],
        },
        StopAt::Crash => vec![
            "run".into(),
            format!("source {}", frame_script(launch, include_str!("gdb.py.in"))?),
        ],
    });
    Ok(command([gdb, "-q", program], "-ex", steps))
}

fn lldb_command(lldb: &str, launch: &Launch, stop: StopAt) -> Result<Vec<String>> {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let input = launch.input.iter().map(|path| quoted(&path.to_string_lossy()));
    let mut steps =
        Vec::from_iter(input.map(|path| format!("settings set target.input-path {path}")));
    if is_rust(launch) {
        steps.push("breakpoint set --name rust_panic".into());
    }
    let main = if is_rust(launch) { "main::main" } else { "main" };
    let main = first_method(launch).unwrap_or(main.into());
    steps.extend(match stop {
        StopAt::Start => [format!("tbreak {main}"), "run".into()],
        StopAt::Crash => {
            let script = frame_script(launch, include_str!("lldb.py.in"))?;
            ["run".into(), format!("command script import {}", quoted(&script))]
        }
    });
    let mut command = command([lldb], "-o", steps);
    command.extend(["--".into()].into_iter().chain(launch.plan.command.clone()));
    Ok(command)
}

/// pdb reads its commands from stdin, so a script has to part them from the program's input.
fn pdb_command(launch: &Launch, stop: StopAt) -> Result<Vec<String>> {
    let mut command = launch.plan.command.clone();
    let is_source =
        |word: &String| launch.artifact.language.extension_of(Path::new(word)).is_some();
    let place = command.iter().position(is_source).unwrap_or(command.len() - 1);
    let input = launch.input.as_ref().map(|path| path.display().to_string());
    let ours = [
        launch.add_file("start_pdb.py", include_str!("pdb.py.in"))?,
        if stop == StopAt::Crash { "crash" } else { "start" }.into(),
        input.unwrap_or_default(),
        launch.artifact.relocate(&command[place]),
    ];
    command.splice(place..place, ours);
    Ok(command)
}

/// A script that leaves the library's frames, for the first that is in one of the user's files.
fn frame_script(launch: &Launch, script: &str) -> Result<String> {
    let names = launch.artifact.inputs.iter().filter_map(|path| path.file_name()?.to_str());
    let names = serde_json::to_string(&Vec::from_iter(names))?;
    launch.add_file("own_frame.py", &format!("OWN = {names}\n{script}"))
}

/// Where a class's own code starts.
fn first_method(launch: &Launch) -> Option<String> {
    let signature = launch.artifact.signature.as_ref()?;
    let (class, name) = (&signature.class, &signature.all_methods().next()?.name);
    Some(match is_rust(launch) {
        true => format!("main::{class}::{}", if name == class { "new" } else { name }),
        false => format!("{class}::{name}"),
    })
}

fn is_rust(launch: &Launch) -> bool {
    launch.artifact.language.has_extension("rs")
}

fn command<const N: usize>(start: [&str; N], flag: &str, steps: Vec<String>) -> Vec<String> {
    let steps = steps.into_iter().flat_map(|step| [flag.into(), step]);
    start.into_iter().map(Into::into).chain(steps).collect()
}
