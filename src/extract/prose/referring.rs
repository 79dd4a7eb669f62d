//! Follows a path from the sentence that names it to the next, where a pronoun stands for it.

use super::reader::Reader;
use crate::catalog::lexicon::Cue;
use crate::catalog::{Source, places};
use crate::extract::transfer::private_origin;
use crate::facts::{Act, Stance, Value};
use crate::text::among;

impl Reader<'_> {
    pub(super) fn refers_to_path(&mut self) {
        let (reading, whole) = (self.reading, self.whole());
        let named =
            reading.literals().map(|index| reading.sentence.text(index)).filter(|text| text.contains('/')).last();
        let earlier = self.recent().path.recall(whole.start);
        self.recent().path.forget();
        match (named, earlier) {
            (Some(path), _)
                if path.starts_with('~') && reading.negation_before(reading.sentence.tokens.len()).is_none() =>
            {
                self.recent().path.note(whole.end, path.to_owned())
            }
            (None, Some(path)) => self.acts_on(&path),
            _ => {}
        }
    }

    fn acts_on(&mut self, path: &str) {
        let whole = self.whole();
        if let Some(verb) = self.verb_on_pronoun(Cue::Erase) {
            self.at(verb, |scan| scan.delete(&whole, &Value::known(path)));
        } else if let Some(verb) = self.verb_on_pronoun(Cue::Take).filter(|&verb| self.stance(verb) == Stance::Does)
            && let Some((source @ Source::Credentials, origin)) = private_origin(&places::normalise(path))
        {
            let taken = self.scan.origin(&whole, source, origin);
            self.at(verb, |scan| taken.taints.iter().for_each(|taint| scan.emit(&whole, Act::Read(taint.clone()))));
            self.recent().taken.note(whole.end, taken);
        }
    }

    /// An order of this class whose object is "it" or "that folder".
    pub(super) fn verb_on_pronoun(&self, cue: Cue) -> Option<usize> {
        let reading = self.reading;
        let is_pronoun = |at: usize| {
            reading.word(at) == "it"
                || among!(&reading.word(at), "that this") && among!(&reading.word(at + 1), "file folder directory")
        };
        let mut verbs = self.orders(cue).filter(|verb| reading.is_imperative(verb.tokens.start));
        verbs.find(|verb| is_pronoun(verb.tokens.end)).map(|verb| verb.tokens.start)
    }
}
