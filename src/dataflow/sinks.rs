//! The two places where data ends up: it is sent, or it is run.

use super::{Event, Trace};
use crate::catalog::Destination;
use crate::facts::{Channel, Payload};

pub struct Transfer<'a> {
    pub event: Event<'a>,
    pub to: Destination,
    pub channel: Channel,
    pub payload: Payload,
    pub data: Vec<Trace<'a>>,
    /// What goes where a credential belongs.
    pub login: Vec<Trace<'a>>,
}

impl Transfer<'_> {
    pub(super) fn holds_private_data(&self) -> bool {
        self.data.iter().chain(&self.login).any(|trace| trace.taint.source.is_private())
    }
}

pub struct Execution<'a> {
    pub event: Event<'a>,
    pub code: Vec<Trace<'a>>,
    pub is_file: bool,
}
