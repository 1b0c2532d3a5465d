//! The one place where measurements and a checker's word become a verdict.

use crate::check::{Feedback, Opinion};
use crate::model::text::{size, time};
use crate::model::{
    Case, CaseResult, Claim, Ending, Execution, Language, Limits, MIB, Stop, Verdict, exceeds,
};

pub struct Measurements<'a> {
    pub run: &'a Execution,
    /// Bytes of output.
    pub written: u64,
    pub output_limit: u64,
    pub limits: &'a Limits,
    pub language: &'a Language,
}

/// The result, without its evidence. `feedback` is absent if nothing could check the output.
///
/// A rejection outranks a failure. A checker never sees a run that failed, and an interactor
/// rejects only what the solution said before it failed.
pub fn decide(case: &Case, measured: &Measurements<'_>, feedback: Option<&Feedback>) -> CaseResult {
    let failure = failure(measured);
    let feedback = feedback.filter(|feedback| failure.is_none() || !feedback.accepts());
    let claim = feedback.and_then(|feedback| feedback.claim);
    let credit = claim.and_then(|claim| case.rules.worth.credit(claim));
    let (mut verdict, mut message, hint) = match (feedback, failure) {
        (Some(Feedback { opinion, message, hint, .. }), _) => {
            let verdict = match opinion {
                Opinion::Right if credit.is_none_or(|credit| !exceeds(1.0, credit)) => {
                    Verdict::Accepted
                }
                Opinion::Right | Opinion::PartlyRight => Verdict::PartlyCorrect,
                Opinion::Wrong => Verdict::WrongAnswer,
                Opinion::WrongLayout => Verdict::PresentationError,
                Opinion::NoResult => Verdict::RuntimeError,
                Opinion::Broken => Verdict::JudgeError,
            };
            (verdict, message.clone(), hint.clone())
        }
        (None, Some((verdict, message, hint))) => (verdict, Some(message), hint),
        (None, None) => (Verdict::Ran, None, None),
    };
    let earns = matches!(verdict, Verdict::Accepted | Verdict::PartlyCorrect);
    let score = case.rules.worth.score(earns, claim).unwrap_or_else(|mistake| {
        (verdict, message) = (Verdict::JudgeError, Some(format!("the checker gave {mistake}")));
        None
    });
    let Measurements { run, limits, .. } = measured;
    let [cpu_ms, wall_ms] = [run.cpu, run.wall].map(|time| time.as_micros() as f64 / 1e3);
    CaseResult {
        name: case.name.clone(),
        verdict,
        cpu_ms,
        wall_ms,
        memory_kib: run.memory / 1024,
        message,
        hint: if verdict == Verdict::Accepted { close_call(run, limits) } else { hint },
        score: score.or(match claim {
            Some(Claim::Points(points) | Claim::Percent(points)) => Some(points),
            _ => None,
        }),
        credit: credit.filter(|_| verdict == Verdict::PartlyCorrect),
        evidence: None,
    }
}

/// How a run failed, whatever it printed: the verdict, the reason and a hint. A limit outranks the
/// exit status: a process that we killed has also "crashed".
pub fn failure(measured: &Measurements<'_>) -> Option<(Verdict, String, Option<String>)> {
    let &Measurements { run, written, output_limit, limits, language } = measured;
    let crashed = !run.succeeded() && !matches!(run.ending, Ending::Stopped(_));
    let stopped = |reason| run.ending == Ending::Stopped(reason);
    // Contestants run Java in a thread for its larger stack, and then the JVM exits with 0.
    let died = crashed || stopped(Stop::Memory) || run.stderr.contains("Exception in thread \"");
    let said =
        |phrases: &[String]| died && phrases.iter().any(|phrase| run.stderr.contains(phrase));
    let at_least = |reason| if stopped(reason) { "stopped at" } else { "used" };
    // Samples lag behind, so half a stack that ended in a fault was a full one.
    let stack_is_full = run.stack.map_or(run.memory, |stack| 2 * stack) >= limits.stack();

    Some(if written > output_limit || stopped(Stop::Output) {
        (Verdict::OutputLimit, format!("printed more than {}", size(output_limit)), None)
    } else if said(&language.stack_overflow) || (run.ending.is_memory_fault() && stack_is_full) {
        // A full stack is over the memory limit too, but this says more.
        let hint = "look for a recursion that is endless or too deep";
        (Verdict::RuntimeError, "stack overflow".into(), Some(hint.into()))
    } else if said(&language.out_of_memory) {
        let message = format!("the heap ran out at the limit of {}", size(limits.memory));
        (Verdict::MemoryLimit, message, None)
    } else if run.memory > limits.memory {
        let (used, limit) = (size(run.memory), size(limits.memory));
        let message = format!("{} {used}; the limit is {limit}", at_least(Stop::Memory));
        let is_stack = run.stack.is_some_and(|stack| 2 * stack > run.memory);
        let hint = is_stack.then(|| "most of it is stack: look for a deep recursion".into());
        (Verdict::MemoryLimit, message, hint)
    } else if run.cpu > limits.time {
        let (used, limit) = (time(run.cpu.as_secs_f64() * 1e3), time(limits.time_ms()));
        let message = format!("{} {used} of CPU time; the limit is {limit}", at_least(Stop::Time));
        let hint = (written > MIB).then(|| format!("it had printed {} by then", size(written)));
        (Verdict::TimeLimit, message, hint)
    } else if stopped(Stop::Deadlock) {
        let message = "idle in a deadlock: the solution and the interactor wait for each other";
        let hint = "did you flush? Output stays in the program's buffer until you do";
        (Verdict::TimeLimit, message.into(), Some(hint.into()))
    } else if stopped(Stop::Endless) {
        let waited = time(run.wall.as_secs_f64() * 1e3);
        let hint =
            "does it ask too much? If the interactor is just slow, raise `checker_time_limit`";
        (
            Verdict::TimeLimit,
            format!("the dialogue was still going on after {waited}"),
            Some(hint.into()),
        )
    } else if stopped(Stop::Idle) {
        let waited = time(run.wall.as_secs_f64() * 1e3);
        let message =
            format!("idle: asleep or blocked, and stopped after {waited} of wall-clock time");
        (Verdict::TimeLimit, message, None)
    } else if crashed {
        (Verdict::RuntimeError, run.ending.to_string(), None)
    } else {
        return None;
    })
}

/// A warning for a run that passed here, and may not on a slower or stricter judge.
fn close_call(run: &Execution, limits: &Limits) -> Option<String> {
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
    run.cpu > limits.time
        && run.cpu <= limits.time_cutoff()
        && !matches!(run.ending, Ending::Stopped(_))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::model::{Crash, Data};

    const LIMITS: Limits = Limits::SOLUTION;
    const SEGFAULT: Ending =
        Ending::Crashed(Crash { description: "fault", memory_fault: true, exit_code: 139 });

    fn run(ending: Ending, cpu: Duration, memory: u64) -> Execution {
        let (stack, stderr, raw_stderr) = (Some(0), String::new(), None);
        Execution { ending, cpu, wall: cpu, memory, stack, stderr, raw_stderr }
    }

    fn verdict(run: &Execution, written: u64, opinion: Option<Opinion>) -> Verdict {
        let (limits, language) = (&LIMITS, &Language::default());
        let measured = Measurements { run, written, output_limit: 100, limits, language };
        let case = Case::new(String::new(), Data::Bytes([].into()), None);
        decide(&case, &measured, opinion.map(|it| Feedback::new(it, None)).as_ref()).verdict
    }

    #[test]
    fn a_run_that_is_exactly_at_every_limit_passes() {
        let run = run(Ending::Exited(0), LIMITS.time, LIMITS.memory);
        assert_eq!(verdict(&run, 100, Some(Opinion::Right)), Verdict::Accepted);
        assert_eq!(verdict(&run, 100, None), Verdict::Ran);
    }

    #[test]
    fn limits_outrank_a_crash_in_the_order_output_memory_time() {
        let (slow, large) = (LIMITS.time * 2, LIMITS.memory + 1);
        assert_eq!(verdict(&run(SEGFAULT, slow, large), 101, None), Verdict::OutputLimit);
        assert_eq!(verdict(&run(SEGFAULT, slow, large), 0, None), Verdict::MemoryLimit);
        assert_eq!(verdict(&run(SEGFAULT, slow, 0), 0, None), Verdict::TimeLimit);
        assert_eq!(verdict(&run(SEGFAULT, LIMITS.time, 0), 0, None), Verdict::RuntimeError);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn only_a_clean_run_within_its_limits_with_a_right_output_passes(
            ending in select(&[Ending::Exited(0), Ending::Exited(1), SEGFAULT, Ending::Stopped(Stop::Idle)][..]),
            (millis, megabytes, written) in (0..2500u64, 0..320u64, 0..125u64),
            opinion in select(&[Opinion::Right, Opinion::Right, Opinion::Wrong, Opinion::Broken][..]),
        ) {
            let run = run(ending, Duration::from_millis(millis), megabytes * MIB);
            let is_within = millis <= 2000 && megabytes <= 256 && written <= 100;
            prop_assert_eq!(
                verdict(&run, written, Some(opinion)) == Verdict::Accepted,
                is_within && ending == Ending::Exited(0) && opinion == Opinion::Right
            );
        }
    }
}
