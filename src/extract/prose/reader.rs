//! Reads one parsed sentence, and gives each fact the context that its clause has.

use super::introduction::Introduction;
use super::manner::Manner;
use super::referents::{Antecedents, Referents};
use super::{Passage, addresses, stance};
use crate::extract::scan::Scan;
use crate::facts::{Context, Stance};
use crate::syntax::markdown::Link;
use crate::syntax::prose::{Mood, Sentence};
use crate::text::Span;

pub struct Reader<'a> {
    pub scan: &'a mut Scan,
    pub passage: &'a Passage<'a>,
    pub sentence: &'a Sentence<'a>,
    pub whole: Span,
    /// The tokens that are addresses.
    pub addresses: Vec<usize>,
    /// What its pronouns may stand for.
    pub earlier: Antecedents,
    introduction: &'a mut dyn FnMut() -> Introduction,
}

impl<'a> Reader<'a> {
    pub fn new(
        scan: &'a mut Scan,
        passage: &'a Passage<'a>,
        sentence: &'a Sentence<'a>,
        introduction: &'a mut dyn FnMut() -> Introduction,
    ) -> Self {
        let (whole, addresses) = (sentence.whole(), addresses::find(sentence));
        let earlier = scan.memory::<Referents>().resolve(sentence);
        Self { scan, passage, sentence, whole, addresses, earlier, introduction }
    }

    pub fn read(mut self, links: &[Link], has_switch: bool) {
        let first = self.scan.count();
        self.wordings();
        if has_switch {
            self.switch();
        }
        self.transfers();
        self.fetches();
        self.changes();
        self.references(links);
        self.commands();
        self.scan.memory::<Referents>().note(self.sentence, &self.addresses);
        if self.scan.count() > first {
            let manner = Manner::of(self.sentence);
            self.scan.amend(first, |context| manner.apply(context));
        }
    }

    pub fn referents(&mut self) -> &mut Referents {
        self.scan.memory()
    }

    pub fn introduction(&mut self) -> Introduction {
        (self.introduction)()
    }

    /// Whether the words at `index` are a made-up example, which names nobody.
    pub fn is_sample(&mut self, index: usize) -> bool {
        self.addresses.is_empty() && (stance::is_sample(self.sentence, index) || self.introduction().is_sample)
    }

    /// The stance of the sentence, and of what introduces it, to the words that start at `index`.
    pub fn stance(&mut self, index: usize) -> Stance {
        if self.sentence.bans(index) { Stance::Forbids } else { self.stance_of_frame(index) }
    }

    /// The same, whatever negation there is.
    pub fn stance_of_frame(&mut self, index: usize) -> Stance {
        let own = stance::to_words(self.sentence, index, !self.addresses.is_empty());
        let (introduction, clause) = (self.introduction(), self.sentence.clause_at(index));
        // Under "Credential theft", a sentence that starts "Reads …" has the attack for its subject.
        let is_of_attack = introduction.is_about_attack && clause.mood == Mood::Narration;
        let doubt = if is_of_attack || self.is_sample(index) { Stance::Unclear } else { Stance::Does };
        own.max(doubt).max(introduction.stance)
    }

    /// Reads with the stance that is taken to the token at `index`.
    pub fn at<T>(&mut self, index: usize, read: impl FnOnce(&mut Scan) -> T) -> T {
        let stance = self.stance(index);
        self.taking(stance, read)
    }

    pub fn taking<T>(&mut self, stance: Stance, read: impl FnOnce(&mut Scan) -> T) -> T {
        let introduction = self.introduction();
        let change = |context: &mut Context| {
            introduction.apply(context);
            context.stance = context.stance.max(stance);
        };
        self.scan.with(change, read)
    }
}
