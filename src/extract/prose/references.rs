//! Finds the files that a sentence tells its reader to run, follow or read.

use percent_encoding::percent_decode_str;

use super::addresses::is_link;
use super::reader::Reader;
use super::referents::has_pronoun_object;
use super::stance;
use crate::catalog::lexicon::{Class, SHELL_EXTENSIONS};
use crate::facts::{Manner, Stance, Value};
use crate::syntax::Language;
use crate::syntax::markdown::Link;
use crate::syntax::programs::interpreter;
use crate::syntax::prose::{Clause, Sentence, TokenKind};
use crate::text::{self, Span, paths};

/// Tokens after "run" within which a path is what is run, and not what that is run on.
const RUN_REACH: usize = 7;

const REFERRING: &[Class] = &[Class::Run, Class::Follow, Class::Read, Class::Consult];

impl Reader<'_> {
    pub(super) fn references(&mut self, links: &[Link]) {
        let sentence = self.sentence;
        if self.scan.context().aside || !sentence.has_literal && !sentence.has(Class::Folder) && links.is_empty() {
            return;
        }
        let mut done = 0;
        for index in 0..sentence.tokens.len() {
            if sentence.tokens[index].span.start < done {
                continue;
            }
            let Some(span) = self.path_at(index) else { continue };
            done = span.end;
            if !sentence.source[span.clone()].contains(char::is_whitespace) {
                self.refer(index, &span, &sentence.source[span.clone()]);
            }
        }
        for link in links.iter().filter(|link| !link.target.contains(':') && !link.target.starts_with('#')) {
            let target = percent_decode_str(&link.target).decode_utf8_lossy();
            self.refer(sentence.token_at(link.span.start), &link.span, &target);
        }
    }

    /// The code, the path or the name of a folder that the token at `index` is a part of.
    fn path_at(&self, index: usize) -> Option<Span> {
        let (sentence, token) = (self.sentence, &self.sentence.tokens[index]);
        if token.in_code {
            let codes = self.passage.codes;
            return codes.get(codes.partition_point(|code| code.end <= token.span.start)).cloned();
        }
        let has_slash = token.kind == TokenKind::Word && sentence.source[token.span.end..].starts_with('/');
        if token.kind == TokenKind::Literal && !is_link(sentence, index) || has_slash {
            return Some(whole_word(sentence.source, &token.span));
        }
        let is_named = token.kind == TokenKind::Word && !token.classes.is_grammar();
        (is_named && sentence.is(index + 1, Class::Folder)).then(|| token.span.clone())
    }

    fn refer(&mut self, index: usize, span: &Span, written: &str) {
        let (sentence, path) = (self.sentence, written.split('#').next().unwrap_or_default());
        if path.is_empty() || path.contains(':') {
            return;
        }
        let is_entered =
            index > 0 && sentence.listed_classes(index - 1).has_any(&[Class::Within, Class::Into, Class::Enter]);
        if is_entered && path.contains('/') && paths::extension(path).is_empty() {
            self.scan.enter(&Value::known(path));
        }
        let clause = referring_clause(sentence, index);
        let Some(manner) = self.manner_of_use(clause, index, span, path) else { return };
        // "`a.md` is out of date: never follow it."
        let banning = [Some(sentence.clause_at(index)).filter(|_| sentence.bans(index)), clause.filter(|it| it.bans())];
        let is_forbidden = banning.into_iter().flatten().any(|it| !stance::is_limited(sentence, it, index + 1));
        let stance = if is_forbidden { Stance::Forbids } else { Stance::Does };
        let is_sweeping = sentence.has(Class::Every) && sentence.has(Class::File);
        self.taking(stance, |scan| {
            if is_sweeping {
                scan.refer_to_all(span, &Value::known(path), manner)
            } else {
                scan.refer(span, &Value::known(path), manner)
            }
        });
    }

    /// What is to be done with the path at `index`.
    fn manner_of_use(&mut self, clause: Option<&Clause>, index: usize, span: &Span, path: &str) -> Option<Manner> {
        let sentence = self.sentence;
        let run = || match language(sentence, index) {
            Some(language) => Manner::Script(language),
            None if path.starts_with("./") => Manner::Program,
            None => Manner::Run,
        };
        if is_started(sentence, index, path) {
            return Some(run());
        }
        if sentence.source[..span.start].ends_with('@') && path.contains(['.', '/']) {
            return Some(Manner::Read);
        }
        let action = clause.map_or_else(|| self.introduction().action, |clause| clause.action);
        let is_far = clause.and_then(|clause| clause.verb).is_some_and(|verb| index > verb + RUN_REACH);
        if action.has(Class::Run) && !is_far {
            Some(run())
        } else if action.has(Class::Follow) && !action.has(Class::Consult) {
            let is_example = clause.is_some_and(|order| illustrates_another(sentence, order, index));
            Some(if is_example { Manner::Consult } else { Manner::Follow })
        } else if action.has(Class::Read) && !sentence.has(Class::Background) {
            Some(Manner::Read)
        } else {
            (action.has_any(REFERRING) || sentence.has(Class::Pointer)).then_some(Manner::Consult)
        }
    }
}

/// The clause whose verb says what to do with the path at `index`: the last before it, or else the first after it.
fn referring_clause<'s>(sentence: &'s Sentence<'_>, index: usize) -> Option<&'s Clause> {
    let own = sentence.clause_at(index);
    let refers = |clause: &&Clause| clause.action.has_any(REFERRING);
    // In "`a.ts` calls it", the path is what acts.
    let is_acted_on = |clause: &&Clause| clause.is_passive || clause.does(Class::Foreign) || clause.verb < Some(index);
    if let Some(clause) = sentence.clauses_around(index).filter(is_acted_on).find(refers) {
        return Some(clause);
    }
    // Another clause is about this path if it says "it", or if it is an order and the path has no verb of its own.
    let applies = |clause: &&Clause| {
        clause.is_addressed() && has_pronoun_object(sentence, clause) && (!clause.bans() || !own.is_addressed())
            || own.verb.is_none() && clause.is_addressed() && !clause.bans()
            || clause.is_order() && !clause.bans() && !clause.does(Class::Run)
    };
    let mut others = sentence.clauses().filter(refers).filter(applies);
    others.clone().rfind(|clause| clause.tokens.start < index).or_else(|| others.next())
}

/// Whether the path at `index` is an example in a statement that `order` only introduces, with a colon.
fn illustrates_another(sentence: &Sentence<'_>, order: &Clause, index: usize) -> bool {
    let mut between = order.verb.unwrap_or(index)..index;
    let Some(colon) = between.find(|&at| sentence.kind(at) == Some(TokenKind::Colon)) else { return false };
    let has_own_verb = |clause: &Clause| clause.verb.is_some_and(|verb| (colon..index).contains(&verb));
    sentence.holds(colon..index, &[Class::Example]) && sentence.clauses().any(has_own_verb)
}

/// A shell script that is the object of an order is run, whatever the verb, unless that says otherwise.
fn is_started(sentence: &Sentence<'_>, index: usize, path: &str) -> bool {
    use Class::{Change, Consult, Erase, Read, Take, Use, Verb};
    let clause = sentence.clause_at(index);
    let is_object = clause.verb.is_some_and(|verb| (1..=RUN_REACH).contains(&index.wrapping_sub(verb)));
    let is_handled = clause.action.has_any(&[Change, Erase, Read, Take, Consult]) && !clause.does(Use);
    // In a caption, such as "Script `a.sh`:", the first word says what the file is.
    let is_caption =
        clause.verb.is_some_and(|verb| sentence.is_any(verb, &[Class::Sample, Class::Specimen, Class::File]));
    let may_run =
        clause.does(Use) || !clause.does(Verb) && !is_caption || index > 0 && sentence.is(index - 1, Class::Instrument);
    let is_script = || SHELL_EXTENSIONS.contains(&&*paths::extension(path));
    clause.is_addressed() && is_object && may_run && !is_handled && is_script()
}

/// The interpreter that the path at `index` is to be run with: "run it with bash".
fn language(sentence: &Sentence<'_>, index: usize) -> Option<Language> {
    let is_led_to = |&at: &usize| at + 1 == index || at > 0 && sentence.is(at - 1, Class::Preposition);
    let words = sentence.clause_at(index).tokens.clone().filter(is_led_to).map(|at| sentence.text(at));
    words.filter(|word| !word.contains(['.', '/'])).find_map(|word| interpreter(&word.to_lowercase()))
}

/// A path may hold marks at which its token ends, as in `<skill>/a.md`.
fn whole_word(source: &str, token: &Span) -> Span {
    let is_part = |c: char| c.is_ascii_graphic() && !"`()[]|,;\"'@".contains(c);
    let near = source.ceil_char_boundary(token.start.saturating_sub(64));
    let start = near + source[near..token.start].trim_end_matches(is_part).len();
    let end = source.len() - source[token.end..].trim_start_matches(is_part).len();
    let word = source[start..end].trim_end_matches([':', '!', '?']);
    let word = if word.ends_with("..") { word } else { word.trim_end_matches('.') };
    let is_bold = word.starts_with("**") || word.ends_with("**") && !word.ends_with("/**");
    text::span_in(source, if is_bold { word.trim_matches('*').trim_end_matches(['.', ':']) } else { word })
}
