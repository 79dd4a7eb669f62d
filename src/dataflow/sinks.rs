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

pub struct Execution<'a> {
    pub event: Event<'a>,
    pub code: Vec<Trace<'a>>,
    pub is_file: bool,
}
