//! Windows cannot fork, so there is never a server, and every run is an ordinary one.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use crate::model::Execution;
use crate::sys::{Cancel, Plan};

pub const PRELOADS: bool = false;

#[derive(Debug)]
pub enum ForkServer {}

impl ForkServer {
    pub fn new(_: &Plan, _: &Path, _: &Cancel) -> Option<Self> {
        None
    }

    pub fn is_running(&self) -> bool {
        match *self {}
    }

    pub fn start(&mut self, _: &[String], _: &File, _: u64) -> Option<()> {
        match *self {}
    }

    pub fn run(&mut self, _: &[String], _: [&File; 3], _: Duration) -> Option<Execution> {
        match *self {}
    }
}
