//! `judge watch`: judges again whenever something that the verdict depends on is saved.
//!
//! The system's notifications only wake us. What decides is a look at the files themselves, so it does
//! not matter how an editor saves, or what else it leaves in the folder. There is also a look every
//! second, for the file systems that notify nobody.

mod follow;
mod notifications;
mod round;
mod snapshot;

use std::thread::{self, ScopedJoinHandle};
use std::time::SystemTime;

use anyhow::Result;

use crate::model::{Event, Events};
use crate::pipeline::{Pipeline, Request};
use crate::sys::{Cancel, terminal};
use follow::Follower;
use notifications::Notifications;
use round::Rounds;
use snapshot::Snapshot;

/// Only trouble at the start ends it; later, the user may be halfway through an edit. It also ends
/// when nobody reads its output any more.
pub fn watch(request: &Request, events: &Events) -> Result<()> {
    let first = Pipeline::open(request, events)?;
    let mut follower = request.target().is_none().then(|| Follower::new(&first.loader)).flatten();
    match &mut follower {
        Some(follower) => {
            if !follower.look() {
                events.note("waiting for you to save a solution; `judge listen` and `judge new NAME` make problems (Ctrl-C stops)");
            }
        }
        None => _ = first.target()?,
    }
    let (mut notifications, rounds) = (Notifications::new(), Rounds::default());
    let (mut snapshot, mut started, mut number) = (Snapshot::default(), SystemTime::now(), 0);
    thread::scope(|scope| {
        let mut running: Option<(Cancel, ScopedJoinHandle<()>)> = None;
        while !terminal::has_lost_reader() {
            let (moved, included) =
                (follower.as_mut().is_some_and(Follower::look), rounds.included());
            let has_work = follower.as_ref().is_none_or(Follower::has_solution);
            if has_work && (moved || snapshot.may_be_outdated(&included)) {
                let load = || {
                    request.loader().and_then(|loader| match &follower {
                        Some(follower) => Ok((follower.target(&loader)?, loader)),
                        None => Ok((loader.target(request.target())?, loader)),
                    })
                };
                if snapshot.update(load().as_ref().map(|(target, _)| target), included, started)
                    || moved
                {
                    // A save during that load is already in the snapshot, so it must be read now.
                    let loaded = load();
                    (started, number) = (SystemTime::now(), number + 1);
                    if let Some((cancel, thread)) = running.take() {
                        cancel.cancel();
                        _ = thread.join();
                    }
                    events.notify(Event::RoundStarted { number });
                    let ((mut engine, cancel), rounds) = (first.engine.cancellable(), &rounds);
                    let target = loaded.as_ref().ok().map(|(target, _)| target);
                    engine.events =
                        rounds.start_round(target, events, cancel.clone(), notifications.waker());
                    let round = move || {
                        let events = engine.events.clone();
                        events.recover(loaded.and_then(|(target, loader)| {
                            rounds.judge(&Pipeline { request, loader, engine }, target)
                        }));
                        events.notify(Event::RoundEnded);
                    };
                    running = Some((cancel, scope.spawn(round)));
                }
            }
            notifications.wait(
                snapshot.folders().chain(follower.iter().flat_map(Follower::folders)).collect(),
            );
        }
    });
    Ok(())
}
