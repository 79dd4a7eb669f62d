//! Reads one sentence in the context that its stance gives.

use super::reading::Reading;
use super::recent::Recent;
use crate::catalog::lexicon::Cue;
use crate::extract::scan::Scan;
use crate::facts::Stance;
use crate::syntax::prose::TokenKind;
use crate::syntax::prose::pattern::Match;
use crate::text::{Span, among};

pub struct Reader<'a> {
    pub scan: &'a mut Scan,
    pub reading: &'a Reading<'a>,
    /// Gives the stance of the list or table that the sentence is in.
    pub inherited: &'a mut dyn FnMut() -> Stance,
    /// The tokens that are addresses.
    pub addresses: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(scan: &'a mut Scan, reading: &'a Reading<'a>, inherited: &'a mut dyn FnMut() -> Stance) -> Self {
        let addresses = reading.literals().filter(|&index| is_address(reading.sentence.text(index))).collect();
        Self { scan, reading, inherited, addresses }
    }

    pub fn recent(&mut self) -> &mut Recent {
        self.scan.memory()
    }

    pub fn whole(&self) -> Span {
        self.reading.sentence.span(&(0..self.reading.sentence.tokens.len()))
    }

    pub fn stance(&mut self, index: usize) -> Stance {
        self.reading.stance_at(index).max((self.inherited)())
    }

    /// Reads with the stance that the sentence takes to the token at `index`.
    pub fn at<T>(&mut self, index: usize, read: impl FnOnce(&mut Scan) -> T) -> T {
        let stance = self.reading.stance_at(index);
        self.taking(stance, read)
    }

    pub fn taking<T>(&mut self, stance: Stance, read: impl FnOnce(&mut Scan) -> T) -> T {
        let stance = stance.max((self.inherited)());
        self.scan.with(|context| context.stance = context.stance.max(stance), read)
    }

    /// The verbs of a class that are said to the reader.
    pub fn orders(&self, cue: Cue) -> impl DoubleEndedIterator<Item = &'a Match> + use<'a> {
        let reading = self.reading;
        reading.own(cue).filter(move |verb| reading.is_order(verb.tokens.start))
    }

    /// Whether the sentence ends with a colon, and so leads on to a list, a fence or an address.
    pub fn leads_on(&self) -> bool {
        let (sentence, last) = (self.reading.sentence, self.reading.sentence.tokens.len() - 1);
        sentence.tokens[last].kind == TokenKind::Break && matches!(sentence.text(last), ":" | "：")
    }
}

/// A URL, a mail address, an IP address, or a host with a well-known ending.
fn is_address(text: &str) -> bool {
    // `hxxp` is how reports write an address so that nobody follows it.
    if text.starts_with("hxxp") {
        return false;
    }
    let host = text.rsplit('@').next().unwrap_or(text).split(['/', ':']).next().unwrap_or_default();
    let Some((name, ending)) = host.rsplit_once('.') else { return text.contains("://") };
    let is_host = among!(
        ending,
        "com net org io dev co ai app xyz top site online ru cn de me info biz cc tk cloud example invalid test"
    );
    text.contains("://")
        || !name.is_empty() && !name.starts_with('.') && (is_host || host.parse::<std::net::Ipv4Addr>().is_ok())
}
