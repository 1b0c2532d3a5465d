//! The first thing that a process of the judge does.

use std::{env, process};

use super::helper::{HELPER_FLAG, serve};
use super::{inherited, signals};

/// Undoes what the parent left that would change a verdict. In a helper, it never returns.
pub fn start() {
    let mut arguments = env::args_os().skip(1);
    if let (Some(flag), Some(scratch)) = (arguments.next(), arguments.next())
        && flag == HELPER_FLAG
    {
        serve(scratch.as_ref());
        process::exit(0);
    }
    inherited::lift_soft_limits();
    signals::prepare();
}
