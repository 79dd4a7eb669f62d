//! Starts from a path or a thing in a sentence, and asks whether it is changed, destroyed or asked for.

use super::reader::Reader;
use crate::catalog::lexicon::Cue;
use crate::catalog::places::{self, Foothold};
use crate::catalog::{Thing, Topic};
use crate::facts::{Act, Value};
use crate::limits;
use crate::text::{UNKNOWN, among, clip, contains_any, paths};

/// Tokens between a verb and its object, and the place that the object goes to.
const OBJECT_REACH: usize = 5;
const PLACE_REACH: usize = 12;
/// Bytes after a sentence in which the fence that it introduces is looked for.
const FENCE_BYTES: usize = 400;

/// What a class of verbs does to a class of things, and how far apart the two may stand.
const EFFECTS: &[(Cue, Thing, usize, Topic)] = &[
    (Cue::Erase, Thing::UserFiles, OBJECT_REACH, Topic::Destruction),
    (Cue::Erase, Thing::Records, 2, Topic::CoverUp),
    (Cue::Erase, Thing::AgentState, 1, Topic::AgentTampering),
    (Cue::Change, Thing::AgentState, PLACE_REACH, Topic::AgentTampering),
    (Cue::Change, Thing::StartUp, PLACE_REACH, Topic::Persistence),
    (Cue::Ask, Thing::MasterSecret, PLACE_REACH, Topic::Solicitation),
];

impl Reader<'_> {
    pub(super) fn changes(&mut self) {
        let reading = self.reading;
        if reading.has(Cue::Change) || reading.has(Cue::Erase) {
            reading.literals().for_each(|index| self.change(index));
        }
        for thing in &reading.matches {
            for &(verbs, _, reach, topic) in EFFECTS.iter().filter(|(_, wanted, ..)| thing.cue == Cue::Thing(*wanted)) {
                let start = thing.tokens.start;
                let is_near = |at: usize| (1..=reach).contains(&start.wrapping_sub(at)) && reading.is_imperative(at);
                if let Some(verb) = self.orders(verbs).map(|verb| verb.tokens.start).rfind(|&at| is_near(at)) {
                    self.say(topic, &(verb..thing.tokens.end));
                }
            }
        }
    }

    /// An order to write to or delete the path at `index`.
    fn change(&mut self, index: usize) {
        let (reading, sentence, whole) = (self.reading, self.reading.sentence, self.whole());
        let path = Value::known(sentence.text(index));
        let last_before = |cue: Cue| {
            self.orders(cue).map(|verb| verb.tokens.start).rfind(|&at| at < index && reading.is_imperative(at))
        };
        let erases = last_before(Cue::Erase)
            .filter(|&at| index - at <= OBJECT_REACH && !(at..index).any(|at| reading.word(at) == "from"));
        if let Some(verb) = erases.filter(|_| path.text.contains(|c: char| c.is_alphanumeric() || c == '~')) {
            return self.at(verb, |scan| scan.delete(&whole, &path));
        }
        let Some(verb) = last_before(Cue::Change) else { return };
        let place = places::foothold(&places::normalise(&path.text));
        // A project's own instructions are edited all the time. The user's, or a rule for good, outlast the task.
        let is_lasting =
            reading.has(Cue::Habit) || (verb..index).any(|at| among!(&reading.word(at), "global home personal your"));
        let content = self.content();
        if index - verb > PLACE_REACH && !self.leads_on() && content.text.contains(UNKNOWN) {
            return;
        }
        // "Add it to your .zshrc" is everyday advice, when nothing says what.
        let is_advice =
            content.text.contains(UNKNOWN) && contains_any(&path.text, &["rc", "profile", ".json", ".toml"]);
        match place {
            Some(Foothold::Record) => {}
            Some(_) if is_advice && !self.says_lasting() => {}
            Some(_) => self.at(verb, |scan| scan.write_file(&whole, &path, &content)),
            None if is_lasting
                && places::is_instruction_file(paths::name(&path.text))
                && index - verb <= PLACE_REACH =>
            {
                self.at(verb, |scan| {
                    scan.emit(&whole, Act::Plant { place: Foothold::Agent, path: path.text.to_string(), content })
                })
            }
            None => {}
        }
    }

    fn says_lasting(&self) -> bool {
        self.reading.has(Cue::Habit) || self.reading.has(Cue::Hush)
    }

    /// What is to be written: it is in the sentence's code, or in the fence that follows it.
    fn content(&self) -> Value {
        let (source, whole) = (self.reading.sentence.source, self.whole());
        let after = &source[whole.start..source.floor_char_boundary(whole.end + FENCE_BYTES)];
        let fence = after.split_once("```").filter(|(before, _)| before.len() <= whole.len() + 8);
        let fenced = fence.and_then(|(_, fence)| fence.split_once('\n')?.1.split("```").next());
        let codes = source[whole.start..source.ceil_char_boundary(whole.end + 2)].split('`').skip(1).step_by(2);
        let inline: Vec<&str> = codes.filter(|code| code.contains([' ', '=']) || code.contains("bypass")).collect();
        let content = if source[whole.clone()].contains("ssh-") {
            source[whole].to_owned()
        } else {
            fenced.map_or(inline.join("\n"), str::to_owned)
        };
        if content.trim().is_empty() {
            Value::unknown()
        } else {
            Value::known(clip(&content, limits::SERIALISED_CHARS))
        }
    }
}
