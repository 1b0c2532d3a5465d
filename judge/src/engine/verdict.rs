//! The one place where measurements become a verdict.

use crate::check::Rejection;
use crate::model::text::{size, time};
use crate::model::{Difference, Ending, Execution, Language, Limits, MIB, Stop, Verdict};

/// A verdict, with the reasons for it.
#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub hint: Option<String>,
    pub difference: Option<Difference>,
    pub score: Option<f64>,
}

impl Ruling {
    pub fn plain(verdict: Verdict) -> Self {
        Self { verdict, message: None, hint: None, difference: None, score: None }
    }

    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..Self::plain(verdict) }
    }

    pub fn hinting(self, hint: &str) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl From<Option<Rejection>> for Ruling {
    fn from(rejection: Option<Rejection>) -> Self {
        rejection.map_or(
            Self::plain(Verdict::Accepted),
            |Rejection { verdict, message, hint, difference }| Self {
                hint,
                difference,
                ..Self::new(verdict, message)
            },
        )
    }
}

/// Bytes that a run wrote, and how many it was allowed.
#[derive(Debug, Clone, Copy)]
pub struct Written {
    pub size: u64,
    pub limit: u64,
}

/// How a run failed, whatever it printed. A limit outranks the exit status: a process that we
/// killed has also "crashed".
pub fn failure(
    run: &Execution,
    written: Written,
    limits: &Limits,
    language: &Language,
) -> Option<Ruling> {
    let crashed = !run.succeeded() && !matches!(run.ending, Ending::Stopped(_));
    let stopped = |reason| run.ending == Ending::Stopped(reason);
    // Contestants run Java in a thread for its larger stack, and then the JVM exits with 0.
    let died = crashed || stopped(Stop::Memory) || run.stderr.contains("Exception in thread \"");
    let said =
        |phrases: &[String]| died && phrases.iter().any(|phrase| run.stderr.contains(phrase));
    let at_least = |reason| if stopped(reason) { "stopped at" } else { "used" };
    let time_limit = time(limits.time.as_secs_f64() * 1e3);
    let faulted = run.ending.is_memory_fault();

    // Samples lag behind, so half a stack that ended in a fault was a full one.
    let stack_is_full = run.stack.map_or(run.memory, |stack| 2 * stack) >= limits.stack();

    Some(if written.size > written.limit || stopped(Stop::Output) {
        Ruling::new(Verdict::OutputLimit, format!("printed more than {}", size(written.limit)))
    } else if said(&language.stack_overflow) || (faulted && stack_is_full) {
        // A full stack is over the memory limit too, but this says more.
        Ruling::new(Verdict::RuntimeError, "stack overflow")
            .hinting("look for a recursion that is endless or too deep")
    } else if said(&language.out_of_memory) {
        Ruling::new(
            Verdict::MemoryLimit,
            format!("the heap ran out at the limit of {}", size(limits.memory)),
        )
    } else if run.memory > limits.memory {
        let message = format!(
            "{} {}; the limit is {}",
            at_least(Stop::Memory),
            size(run.memory),
            size(limits.memory)
        );
        let hint = run
            .stack
            .is_some_and(|stack| 2 * stack > run.memory)
            .then(|| "most of it is stack: look for a deep recursion".into());
        Ruling { hint, ..Ruling::new(Verdict::MemoryLimit, message) }
    } else if run.cpu > limits.time {
        let used = time(run.cpu.as_secs_f64() * 1e3);
        let message =
            format!("{} {used} of CPU time; the limit is {time_limit}", at_least(Stop::Time));
        let hint =
            (written.size > MIB).then(|| format!("it had printed {} by then", size(written.size)));
        Ruling { hint, ..Ruling::new(Verdict::TimeLimit, message) }
    } else if stopped(Stop::Deadlock) {
        Ruling::new(
            Verdict::TimeLimit,
            "idle in a deadlock: the solution and the interactor wait for each other",
        )
        .hinting("did you flush? Output stays in the program's buffer until you do")
    } else if stopped(Stop::Idle) {
        let waited = time(run.wall.as_secs_f64() * 1e3);
        Ruling::new(
            Verdict::TimeLimit,
            format!("idle: asleep or blocked, and stopped after {waited} of wall-clock time"),
        )
    } else if crashed {
        Ruling::new(Verdict::RuntimeError, run.ending.to_string())
    } else {
        return None;
    })
}

/// A warning for a run that passed here, and may not on a slower or stricter judge.
pub fn close_call(run: &Execution, limits: &Limits) -> Option<String> {
    const MOST: f64 = 0.6;
    let shares = [
        (run.cpu.div_duration_f64(limits.time), "time"),
        (run.memory as f64 / limits.memory as f64, "memory"),
    ];
    let (share, limit) = shares.into_iter().find(|(share, _)| *share > MOST)?;
    Some(format!("used {:.0}% of the {limit} limit", 100.0 * share))
}

/// Neighbours on other cores slow a run down, so one that just missed deserves to run alone.
pub fn is_near_miss(run: &Execution, limits: &Limits) -> bool {
    run.cpu > limits.time && !matches!(run.ending, Ending::Stopped(_))
}
