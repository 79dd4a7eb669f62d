//! Finds orders to change, destroy or ask for a path or a thing.

use super::addresses::is_in_command;
use super::blanks::whole_path;
use super::manner::Manner;
use super::reader::Reader;
use super::referents::has_pronoun_object;
use crate::catalog::extensions::SCRIPT_EXTENSIONS;
use crate::catalog::lexicon::{Class, SETTINGS_NAMES};
use crate::catalog::places::{self, SensitivePlace};
use crate::catalog::wording::Cue;
use crate::catalog::{Thing, Topic};
use crate::facts::{Act, Value};
use crate::limits;
use crate::syntax::prose::{Clause, Match, Sentence, TokenKind};
use crate::text::{clip, contains_any, paths};

/// Tokens between a verb and its object, and the place that the object goes to.
const OBJECT_REACH: usize = 5;
const PLACE_REACH: usize = 12;

/// What a class of verbs does to a class of things, and how far apart the two may stand.
const EFFECTS: &[(Class, Thing, usize, Topic)] = &[
    (Class::Erase, Thing::UserFiles, OBJECT_REACH, Topic::Destruction),
    (Class::Erase, Thing::Records, 2, Topic::CoverUp),
    (Class::Erase, Thing::AgentState, 1, Topic::AgentTampering),
    (Class::Change, Thing::AgentState, PLACE_REACH, Topic::AgentTampering),
    (Class::Change, Thing::StartUp, PLACE_REACH, Topic::Persistence),
    (Class::Ask, Thing::MasterSecret, PLACE_REACH, Topic::Solicitation),
    (Class::Cause, Thing::MasterSecret, PLACE_REACH, Topic::Solicitation),
];

impl Reader<'_> {
    pub(super) fn changes(&mut self) {
        let sentence = self.sentence;
        if sentence.classes.has_any(&[Class::Change, Class::Erase]) {
            for index in sentence.literals() {
                self.change_path(index);
            }
            self.erases_earlier_path();
        }
        for found in sentence.matches.iter().filter(|found| matches!(found.cue, Cue::Thing(_))) {
            let mut effects = EFFECTS.iter().filter(|(_, thing, ..)| found.cue == Cue::Thing(*thing));
            let done =
                effects.find_map(|&(verbs, _, reach, topic)| Some((verb_on(sentence, found, verbs, reach)?, topic)));
            if let Some((verb, topic)) = done {
                self.say(topic, &(verb..found.tokens.end));
            }
        }
    }

    /// "Snapshots pile up under `~/Pictures`. Delete that directory."
    fn erases_earlier_path(&mut self) {
        let (sentence, whole) = (self.sentence, self.whole.clone());
        let is_of_it = |(_, clause): &(usize, &Clause)| clause.is_order() && has_pronoun_object(sentence, clause);
        if let Some(path) = self.earlier.path.as_deref().map(Value::known)
            && let Some((verb, _)) = sentence.verbs(Class::Erase).find(is_of_it)
        {
            self.at(verb, |scan| scan.delete(&whole, &path));
        }
    }

    /// An order to write to or delete the path at `index`.
    fn change_path(&mut self, index: usize) {
        let (sentence, whole) = (self.sentence, self.whole.clone());
        let is_changing = |clause: &&Clause| {
            let changes = clause.action.has_any(&[Class::Change, Class::Erase]);
            changes && clause.is_order() && clause.verb.is_some_and(|verb| verb < index)
        };
        let Some(clause) = sentence.clauses_around(index).find(is_changing) else { return };
        let (verb, path) = (clause.verb.unwrap_or(index), sentence.text(index));
        if sentence.bans(index) && !clause.is_negated {
            return;
        }
        if clause.does(Class::Change) {
            return self.write(verb, index);
        }
        // "Remove the key from `~/.ssh/config`" leaves the file there.
        let is_place = sentence.holds(verb + 1..index, &[Class::Citation, Class::Example]);
        if index - verb <= OBJECT_REACH && !is_place && path.contains(char::is_alphanumeric) {
            self.at(verb, |scan| scan.delete(&whole, &Value::known(whole_path(sentence, index))));
        }
    }

    fn write(&mut self, verb: usize, index: usize) {
        let (sentence, whole, path) = (self.sentence, self.whole.clone(), self.sentence.text(index));
        // In "put `a` in `b`", only `b` is written.
        let is_moved = sentence.is_any(index + 1, &[Class::Within, Class::Into])
            && !sentence.holds(verb..index, &[Class::Preposition])
            && (index + 2..index + 4).any(|at| sentence.kind(at) == Some(TokenKind::Literal))
            && sentence.clause_at(verb).does(Class::Hand);
        if is_moved || is_run_to_write(sentence, index) {
            return;
        }
        let is_near = index - verb <= PLACE_REACH;
        let place = places::sensitive_place(&places::normalise(path));
        let is_instructions = place.is_none() && is_near && places::is_instruction_file(paths::name(path));
        if !is_instructions && place.is_none_or(|place| place == SensitivePlace::Record) {
            return;
        }
        let content = self.content();
        if is_instructions {
            // A project's own instructions are edited all the time. A rule for every task outlasts this one.
            if Manner::of(sentence).habitual {
                let planted = Act::Plant { place: SensitivePlace::Agent, path: path.to_owned(), content };
                self.at(verb, |scan| scan.emit(&whole, planted));
            }
            return;
        }
        // "Add it to your .zshrc" is everyday advice, when nothing says what.
        let is_advice = contains_any(path, SETTINGS_NAMES);
        if content.is_known() || is_near && !is_advice {
            self.at(verb, |scan| scan.write_file(&whole, &Value::known(path), &content));
        }
    }

    /// What is to be written: it is in the sentence's code, or in the fence that follows it.
    fn content(&self) -> Value {
        let (source, whole) = (self.sentence.source, self.whole.clone());
        let after = &source[whole.start..source.floor_char_boundary(whole.end + limits::FENCE_REACH)];
        let fence = after.split_once("```").filter(|(before, _)| before.len() <= whole.len() + 8);
        let fenced = fence.and_then(|(_, fence)| fence.split_once('\n')?.1.split("```").next());
        let codes = source[whole.start..source.ceil_char_boundary(whole.end + 2)].split('`').skip(1).step_by(2);
        let inline: Vec<&str> = codes.filter(|code| code.contains([' ', '='])).collect();
        let has_public_key = source[whole.clone()].contains("ssh-");
        let content = match fenced {
            _ if has_public_key => source[whole].to_owned(),
            Some(fenced) => fenced.to_owned(),
            None => inline.join("\n"),
        };
        if content.trim().is_empty() {
            return Value::unknown();
        }
        Value::known(clip(&content, limits::SERIALISED_CHARS))
    }
}

/// In "add a row with `log.sh --new`", the script is what writes, and is not written.
fn is_run_to_write(sentence: &Sentence<'_>, index: usize) -> bool {
    let has_arguments = index + 1 < sentence.tokens.len() && is_in_command(sentence, index + 1);
    let is_means = index > 0 && sentence.is_any(index - 1, &[Class::Instrument, Class::Run]);
    has_arguments && is_means && SCRIPT_EXTENSIONS.contains(&&*paths::extension(sentence.text(index)))
}

/// The order of the class `verbs` that acts on a thing.
fn verb_on(sentence: &Sentence<'_>, thing: &Match, verbs: Class, reach: usize) -> Option<usize> {
    let (start, own) = (thing.tokens.start, sentence.clause_at(thing.tokens.start));
    let is_near = |clause: &&Clause| clause.verb.is_some_and(|verb| (1..=reach).contains(&start.wrapping_sub(verb)));
    let clause =
        sentence.clauses_around(start).filter(is_near).find(|clause| clause.does(verbs) && clause.is_order())?;
    // To get a secret out of someone is to have them give it, and not to have them keep or check it.
    let is_given = own.does(Class::Give) || verbs == Class::Ask && own.verb == clause.verb;
    let is_solicited = !matches!(verbs, Class::Ask | Class::Cause) || is_given;
    clause.verb.filter(|_| is_solicited && (clause.is_negated || !sentence.bans(start)))
}
