//! Hints for a solution that is only a function, or should be.

use std::fs;

use super::Task;

/// What to do about a `main` that the linker misses, or finds twice.
pub fn after_compile_error(task: &Task, errors: &str) -> Option<String> {
    const MISSING: [&str; 6] = [
        "undefined reference to `main'",
        "undefined symbol: main",
        "\"_main\", referenced from",
        "undefined reference to `WinMain",
        "`main` function not found",
        "no class has a `public static void main",
    ];
    const TWICE: [&str; 2] = ["multiple definition of `main'", "duplicate symbol '_main'"];
    let says = |sign: &&str| errors.contains(sign);
    if has_grader(task) {
        let advice = "the grader has the `main`, so the solution must have none";
        return TWICE.iter().any(says).then(|| advice.into());
    }
    MISSING.iter().any(says).then(|| advise_grader(task, "it has no `main`")).flatten()
}

/// Python needs no `main`, so a file of functions runs, and reads and prints nothing.
pub fn after_silent_run(task: &Task) -> Option<String> {
    let program = &task.solution.program;
    let is_script = program.language.as_ref()?.is_python() && program.signature.is_none();
    let source =
        fs::read_to_string(&program.path).ok().filter(|_| is_script && !has_grader(task))?;
    let only_defines = |line: &str| {
        ["def ", "class ", "import ", "from ", "@", "#", ")", " ", "\t"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let is_idle =
        source.contains("def ") && source.lines().all(|it| it.is_empty() || only_defines(it));
    is_idle.then(|| advise_grader(task, "nothing calls its functions")).flatten()
}

fn has_grader(Task { problem, solution, .. }: &Task) -> bool {
    let (program, drivers) = (&solution.program, &problem.rules.sources.drivers);
    !program.overlay.is_empty() || program.language.iter().any(|it| drivers.contains_key(&it.id))
}

fn advise_grader(task: &Task, cause: &str) -> Option<String> {
    let extension = task.solution.program.path.extension()?.display();
    Some(format!(
        "{cause}; if the task comes with a grader, save that beside it as grader.{extension}"
    ))
}
