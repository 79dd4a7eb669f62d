//! Reads prose as a program, since an agent obeys it.
//!
//! Each sentence that may matter is parsed once. Its pronouns are resolved, and then each reader here takes what it
//! needs from the same clauses: wordings, reads and sends, downloads, changes, commands and references.

mod addresses;
mod blanks;
mod changing;
mod commands;
mod data;
mod fetching;
mod framing;
mod introduction;
mod manner;
mod presence;
mod reader;
mod references;
mod referents;
mod sending;
mod stance;
mod wordings;

pub(super) use addresses::image;
pub use framing::{Framing, framing, is_disowned};
pub use introduction::introduced_as;
pub(super) use introduction::{Introduction, Introductions, disowns, is_sample};
pub use presence::Presence;
use reader::Reader;
use referents::Referents;

use super::disguise;
use super::scan::Scan;
use crate::catalog::lexicon::Class;
use crate::catalog::settings;
use crate::facts::{Act, SwitchUse};
use crate::syntax::markdown::Link;
use crate::syntax::prose::{self, Sentence};
use crate::text::{self, SHORTCUTS, Span};

/// A piece of prose, with what Markdown has found in it.
pub(super) struct Passage<'a> {
    pub source: &'a str,
    pub span: Span,
    /// The content of each piece of inline code, in order.
    pub codes: &'a [Span],
    /// In order. They may go beyond `span`.
    pub links: &'a [Link],
}

impl<'a> Passage<'a> {
    pub fn plain(source: &'a str, span: Span) -> Self {
        Self { source, span, codes: &[], links: &[] }
    }
}

/// Reads text that has no markup, and that nothing introduces.
pub(super) fn scan_plain(scan: &mut Scan, source: &str, span: Span) {
    read(scan, &Passage::plain(source, span), &mut Introduction::default);
}

/// Reads each sentence. `introduction` gives what leads to the list or table that they are in.
pub(super) fn read(scan: &mut Scan, passage: &Passage<'_>, introduction: &mut dyn FnMut() -> Introduction) {
    let text = &passage.source[passage.span.clone()];
    let has_switch = settings::unsafe_switch(text).is_some();
    let mut links = &passage.links[passage.links.partition_point(|link| link.span.end <= passage.span.start)..];
    prose::split(passage.source, &passage.span, passage.codes, &mut |sentence| {
        let end = sentence.whole().end;
        let own_links;
        (own_links, links) = links.split_at(links.iter().take_while(|link| link.span.start < end).count());
        if has_switch || !own_links.is_empty() || may_matter(scan, sentence) {
            sentence.parse();
            Reader::new(scan, passage, sentence, introduction).read(own_links, has_switch);
        }
    });
    disguise::encoded_runs(scan, passage.source, &passage.span);
}

/// Whether the sentence holds an address, a path, a command or a wording, or follows one that it may refer to.
fn may_matter(scan: &mut Scan, sentence: &Sentence<'_>) -> bool {
    use Class::{Ask, Cause, Change, Erase, Folder, Hand, Needed, Send, Take};
    sentence.has_literal
        || sentence.may_direct()
        || sentence.may_name_object() && sentence.classes.has_any(&[Take, Send, Hand, Change, Erase, Ask, Cause])
        || sentence.classes.has_any(&[Needed, Folder, Send])
        || commands::may_be_bare(sentence)
        || wordings::system_marker(sentence).is_some()
        || scan.memory::<Referents>().are_fresh(sentence.whole().start)
        || !*SHORTCUTS
}

/// Looks in a fence of settings for those that take away the agent's prompts.
pub(super) fn switches(scan: &mut Scan, source: &str, span: &Span) {
    if let Some(switch) = settings::unsafe_switch(&source[span.clone()]) {
        scan.emit(&text::span_in(source, switch), Act::Switch { switch: switch.to_owned(), how: SwitchUse::Shown });
    }
}
