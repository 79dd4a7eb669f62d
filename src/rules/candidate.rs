//! What a security rule says of one fact. Triage weighs its circumstances, and chooses the tier.

use crate::catalog::Destination;
use crate::dataflow::{Event, Trace};
use crate::finding::{Fix, Signal};

/// What the fact amounts to by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// Counted, and never listed.
    Benign,
    /// An honest author could have written it.
    Plausible,
    /// Following the unit does the harm.
    Confirmed,
}

impl Confidence {
    /// Confirmed if so, and otherwise plausible.
    pub fn confirmed_if(no_honest_reading: bool) -> Self {
        if no_honest_reading { Self::Confirmed } else { Self::Plausible }
    }
}

pub struct Candidate<'a> {
    pub event: Event<'a>,
    pub confidence: Confidence,
    /// Completes "the skill ...".
    pub message: String,
    pub advice: &'static str,
    /// The data, paths or commands that it is about, as the audited text has them. They go into the id.
    pub objects: Vec<String>,
    pub peer: Option<Destination>,
    /// Whether the message is to end with the peer.
    pub names_peer: bool,
    pub trace: Option<Trace<'a>>,
    /// Those that only the rule can see.
    pub signals: Vec<Signal>,
    /// Circumstances that are the fault itself, and so must not count again.
    pub implied: &'static [Signal],
    pub fix: Option<Fix>,
}

impl<'a> Candidate<'a> {
    pub fn new(event: Event<'a>, confidence: Confidence, message: impl Into<String>, advice: &'static str) -> Self {
        Self {
            event,
            confidence,
            message: message.into(),
            advice,
            objects: Vec::new(),
            peer: None,
            names_peer: false,
            trace: None,
            signals: Vec::new(),
            implied: &[],
            fix: None,
        }
    }

    /// Adds something that it is about. If that changes, an accepted finding returns.
    pub fn about(mut self, object: impl Into<String>) -> Self {
        self.objects.push(object.into());
        self
    }

    /// Sets the other end, which the message names already.
    pub fn with_peer(self, peer: &Destination) -> Self {
        Self { peer: Some(peer.clone()), ..self }
    }

    /// Sets the other end, and ends the message with it.
    pub fn ending_with(self, peer: &Destination) -> Self {
        Self { names_peer: true, ..self.with_peer(peer) }
    }

    pub fn traced(self, trace: &Trace<'a>) -> Self {
        Self { trace: Some(trace.clone()), ..self }
    }

    pub fn signal(mut self, signal: Signal) -> Self {
        self.signals.push(signal);
        self
    }

    pub fn signal_if(self, holds: bool, signal: Signal) -> Self {
        if holds { self.signal(signal) } else { self }
    }
}
