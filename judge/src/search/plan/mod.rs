//! Decides which inputs a search tries, a batch at a time.
//!
//! A batch depends only on the results of the batches before it, which come in order. So the inputs
//! do not depend on how many run at once.

mod climb;
mod corpus;
mod explore;
mod job;
mod request;

pub use climb::Climber;
pub use explore::Explorer;
pub use job::{Job, Means, Planner};
pub use request::{Search, Sizes, Unaided};
