//! What each command asks of the pipeline. A command prints nothing: it sends events.

mod add;
mod audit;
mod bundle;
mod cases;
mod debug;
mod exec;
mod list_cases;
mod listen;
mod locate;
mod mutants;
mod overview;
mod report;
mod run;
mod scaffold;
mod score;
mod spec;
mod stress;
mod verify;
mod watch;

pub use add::add;
pub use bundle::{BundleOptions, bundle};
pub use debug::debug;
pub use exec::{build, exec};
pub use list_cases::list_cases;
pub use listen::listen;
pub use locate::{LocateOptions, locate};
pub use mutants::MutantOptions;
pub use overview::{clean, doctor, list};
pub use report::report;
pub use run::run;
pub use scaffold::new;
pub use score::{ScoreOptions, Wanted, score, score_history};
pub use spec::spec;
pub use stress::{GenOptions, StressOptions, generate, stress};
pub use verify::{VerifyOptions, verify};
pub use watch::watch;
