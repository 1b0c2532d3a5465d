//! Files in, [`Problem`](crate::model::Problem)s out. Nothing downstream knows where one came from.

mod archive;
mod atcoder;
mod batch;
mod cases;
mod class;
mod contest;
mod files;
mod folder;
mod formats;
mod graders;
mod languages;
mod layers;
mod library;
mod loader;
mod outputs;
mod package;
mod program;
mod roles;
#[cfg(test)]
mod schema;
mod settings;
mod statement;
mod subtasks;
mod target;
pub mod template;
mod test_plan;
mod tools;
mod workspace;

pub use atcoder::Tools;
pub use cases::{answer_beside, select};
pub use files::{
    has_settings, is_litter, is_reserved_on_windows, name_key, same_name, visible_entries,
};
pub use folder::{has_role, is_main};
pub use library::Library;
pub use loader::Loader;
pub use package::read_text;
pub use program::{is_entry, program};
pub use roles::{RoleFlags, is_spec, reference};
pub use settings::{CheckerChoice, PROFILES, Settings};
pub use statement::find_statement;
pub use target::{Target, TargetKind};
pub use test_plan::{CaseSource, PlannedCase, TestPlan, find_generator};
pub use workspace::Workspace;
