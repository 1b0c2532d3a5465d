//! Works in parallel, and hands the results over in order, so that no outcome depends on `--jobs`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;

use crate::sys::Cancel;

/// Does jobs `0..count` on up to `workers` threads, this one among them.
///
/// Each thread gets its own function from `worker`. `consume` sees one result at a time, in order,
/// until it breaks or an error's turn comes. Then `cancel` ends the jobs that are still running.
pub fn in_order<T: Send, W: FnMut(usize) -> Result<T>>(
    workers: usize,
    count: usize,
    cancel: &Cancel,
    worker: impl Fn() -> W + Sync,
    consume: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let next_job = AtomicUsize::new(0);
    let queue = Mutex::new(Queue { consume, early: BTreeMap::new(), due: 0, end: None });
    let work = || {
        let mut do_job = worker();
        while let Ok(job) =
            next_job.fetch_update(Relaxed, Relaxed, |job| (job < count).then(|| job + 1))
        {
            let result = do_job(job);
            if result.is_err() {
                next_job.store(count, Relaxed);
            }
            if queue.lock().unwrap_or_else(PoisonError::into_inner).deliver(job, result).is_break()
            {
                next_job.store(count, Relaxed);
                cancel.cancel();
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..workers.min(count) {
            // With fewer threads than hoped for, the work still gets done.
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).end.unwrap_or(Ok(()))
}

/// The results of all the jobs of [`in_order`], or the first error.
pub fn map_in_order<T: Send, W: FnMut(usize) -> Result<T>>(
    workers: usize,
    count: usize,
    cancel: &Cancel,
    worker: impl Fn() -> W + Sync,
) -> Result<Vec<T>> {
    let mut results = Vec::new();
    in_order(workers, count, cancel, worker, |result| {
        results.push(result);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(results)
}

/// Does two things at once.
pub fn side_by_side<A, B: Send>(
    one: impl FnOnce() -> A,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let other = scope.spawn(other);
        (one(), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

struct Queue<T, C> {
    consume: C,
    /// Results that came before their turn.
    early: BTreeMap<usize, Result<T>>,
    due: usize,
    end: Option<Result<()>>,
}

impl<T, C: FnMut(T) -> Result<ControlFlow<()>>> Queue<T, C> {
    fn deliver(&mut self, job: usize, result: Result<T>) -> ControlFlow<()> {
        self.early.insert(job, result);
        while self.end.is_none() {
            let Some(result) = self.early.remove(&self.due) else {
                return ControlFlow::Continue(());
            };
            self.due += 1;
            match result.and_then(&mut self.consume) {
                Ok(ControlFlow::Continue(())) => {}
                outcome => self.end = Some(outcome.map(drop)),
            }
        }
        ControlFlow::Break(())
    }
}
