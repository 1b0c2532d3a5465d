//! Files in, [`Problem`](crate::model::Problem)s out. Nothing downstream knows where one came from.

mod archive;
mod batch;
mod cases;
mod folder;
mod icpc;
mod languages;
mod nearby;
mod package;
mod pairing;
mod polygon;
pub mod results;
mod roles;
mod settings;
mod target;
mod workspace;

pub use cases::select;
use languages::{program, solution};
pub use roles::{RoleFlags, is_spec, reference};
pub use settings::{CheckerChoice, PROFILES, Settings};
pub use target::{Loader, Target, TargetKind};
pub use workspace::{Workspace, same_name, visible_entries};
