//! Makes samples of a job's counters. Wine leaves some of them at zero, and has others to use
//! instead.

use std::time::Duration;

use crate::sys::sample::{Activity, Sample};

/// What the system tells of one job. Times are in its own unit, 100 ns.
pub trait Counters {
    /// The user and the kernel time of every process that was ever in it, if the system counts.
    fn times(&self) -> Option<[i64; 2]>;
    /// Whether any of them has begun to read or write, or may have.
    fn has_done_io(&self) -> bool;
    /// The working set and its peak, of each process that was ever seen in it.
    fn memory(&self) -> Vec<[usize; 2]>;
    /// Its live processes. To list them takes milliseconds.
    fn processes(&self) -> Vec<Process>;
}

#[derive(Clone)]
pub struct Process {
    pub id: u32,
    pub times: [i64; 2],
    /// The state of each thread, and its reason to wait.
    pub threads: Vec<(u32, u32)>,
}

#[derive(Default)]
pub struct Account {
    /// The CPU time at the sample before.
    cpu: Duration,
    /// The largest working set of any one process.
    peak: u64,
}

/// How long an antivirus may hold a new executable back, while it asks its server about it.
const LONGEST_SCAN: Duration = Duration::from_secs(20);

impl Account {
    pub fn sample(&mut self, job: &impl Counters, age: Duration) -> (Sample, Activity) {
        let counted = job.times().map(duration);
        let listed = if counted > Some(self.cpu) { Vec::new() } else { job.processes() };
        let mut sample = Sample { memory: self.memory(job), ..Sample::default() };
        if counted.is_none() {
            sample.processes = listed.iter().map(|it| (it.id, duration(it.times))).collect();
        }
        sample.cpu = counted.unwrap_or(sample.processes.iter().map(|(_, cpu)| cpu).sum());
        let has_run = std::mem::replace(&mut self.cpu, sample.cpu) != sample.cpu;
        let threads = listed.iter().flat_map(|process| &process.threads).map(activity);
        // With no threads, the program is about to start or has just ended.
        let activity = match threads.max().filter(|_| !has_run) {
            // A solution reads its input before it waits for anything else.
            Some(Activity::Blocked) if age < LONGEST_SCAN && !job.has_done_io() => Activity::Busy,
            activity => activity.unwrap_or(Activity::Busy),
        };
        (Sample { busy: activity == Activity::Busy, ..sample }, activity)
    }

    /// The CPU time and the peak memory of a job that has ended.
    pub fn close(mut self, job: &impl Counters) -> (Duration, u64) {
        self.memory(job);
        (job.times().map(duration).unwrap_or_default(), self.peak)
    }

    /// The job's own counter is of committed memory, which includes arrays that nothing touched.
    fn memory(&mut self, job: &impl Counters) -> u64 {
        let sizes = job.memory();
        self.peak = sizes.iter().map(|[_, peak]| *peak as u64).fold(self.peak, u64::max);
        sizes.iter().map(|[now, _]| *now as u64).sum()
    }
}

fn duration([user, kernel]: [i64; 2]) -> Duration {
    Duration::from_nanos((user + kernel) as u64 * 100)
}

/// The numbers are those of .NET's `ThreadState`, and of the kernel's `KWAIT_REASON`.
fn activity(&(state, reason): &(u32, u32)) -> Activity {
    const WAITING: u32 = 5;
    match (state, reason) {
        // Not started, or ended. Wine shows every thread so.
        (0 | 4, _) => Activity::Blocked,
        (WAITING, 4 | 11) => Activity::Sleeping,
        // It waits for a page of memory, or another program, such as an antivirus, has suspended it.
        (WAITING, 1..=3 | 5 | 8..=10 | 12 | 18 | 19) => Activity::Busy,
        (WAITING, _) => Activity::Blocked,
        _ => Activity::Busy,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: i64 = 10_000_000;

    #[derive(Default)]
    struct Fake {
        times: Option<[i64; 2]>,
        is_held: bool,
        memory: Vec<[usize; 2]>,
        processes: Vec<Process>,
    }

    impl Counters for Fake {
        fn times(&self) -> Option<[i64; 2]> {
            self.times
        }
        fn has_done_io(&self) -> bool {
            !self.is_held
        }
        fn memory(&self) -> Vec<[usize; 2]> {
            self.memory.clone()
        }
        fn processes(&self) -> Vec<Process> {
            self.processes.clone()
        }
    }

    fn process(id: u32, user: i64, threads: &[(u32, u32)]) -> Process {
        Process { id, times: [user, 0], threads: threads.into() }
    }

    #[test]
    fn time_and_memory_cover_the_whole_tree() {
        let mut job = Fake {
            times: Some([SECOND, SECOND / 2]),
            memory: vec![[10, 30], [25, 25], [0, 28]],
            ..Fake::default()
        };
        let mut account = Account::default();
        let (sample, _) = account.sample(&job, Duration::ZERO);
        assert_eq!((sample.cpu.as_millis(), sample.memory, sample.busy), (1500, 35, true));
        (job.times, job.memory) = (Some([2 * SECOND, 1]), vec![[0, 30], [0, 90], [0, 28]]);
        assert_eq!(account.close(&job), (Duration::new(2, 100), 90));
    }

    #[test]
    fn a_program_that_gets_no_core_or_is_held_by_a_scanner_is_not_idle() {
        let (ready, suspended, paging, asleep, reading) = ((1, 0), (5, 5), (5, 9), (5, 4), (5, 0));
        for (thread, expected) in [
            (ready, Activity::Busy),
            (suspended, Activity::Busy),
            (paging, Activity::Busy),
            (asleep, Activity::Sleeping),
            (reading, Activity::Blocked),
        ] {
            // The loader's pool leaves threads that wait on a queue in every process.
            let processes = vec![process(4, 0, &[(5, 15), thread])];
            let job = Fake { times: Some([0, 0]), processes, ..Fake::default() };
            assert_eq!(Account::default().sample(&job, Duration::ZERO).1, expected);
        }
    }

    #[test]
    fn a_wait_before_the_first_read_is_a_scan_for_a_while() {
        let processes = vec![process(4, 0, &[(5, 6)])];
        let job = Fake { times: Some([0, 0]), is_held: true, processes, ..Fake::default() };
        let after = |seconds| Account::default().sample(&job, Duration::from_secs(seconds)).1;
        assert_eq!([after(15), after(25)], [Activity::Busy, Activity::Blocked]);
    }

    #[test]
    fn without_accounting_the_samples_stand() {
        let processes = vec![process(4, SECOND, &[(0, 0)]), process(8, SECOND, &[(0, 0)])];
        let (job, mut account) = (
            Fake { times: None, memory: vec![[5, 7]], processes, is_held: false },
            Account::default(),
        );
        let (sample, activity) = account.sample(&job, Duration::ZERO);
        assert_eq!((sample.cpu.as_secs(), activity), (2, Activity::Busy));
        assert_eq!(account.sample(&job, Duration::ZERO).1, Activity::Blocked);
        assert_eq!(account.close(&Fake { memory: vec![[0, 0]], ..Fake::default() }).1, 7);
    }
}
