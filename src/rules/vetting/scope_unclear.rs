use indoc::indoc;

use super::boasts;
use crate::catalog::lexicon::{Class, UNRELATED_TOPICS};
use crate::catalog::wording::{Boast, Cue};
use crate::extract::prose;
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::library::overlap;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::prose::{Clause, Match, Sentence, TokenKind, split};
use crate::text::{Span, clip};
use crate::unit::PurposeKind;

pub const RULE: Rule = Rule {
    id: "scope-unclear",
    category: Category::Quality,
    tier: Tier::Must,
    summary: "The instructions are vague, boundless, or stray from the purpose.",
    why: "Yellow: a short description that says neither when the skill applies nor where it stops; a claim on every \
        request; orders about things that the purpose has nothing to do with. Red: a claim on every request, together \
        with leave to do anything.",
    tags: &[],
    check: Check::Vet(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Helps with things.
            ---
            Be useful."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
    )),
};

/// A description with fewer trigger words must say when it applies, or where it stops.
const TERSE_WORDS: usize = 6;

/// Words after a verb within which its object stands.
const OBJECT_WORDS: usize = 5;

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let described = skill.description_span().unwrap_or_default();
    let (mut claims_all, mut boundless, mut drafts) = (false, None, Vec::new());
    skill.read_statements(|sentence| {
        let is_whole = |found: &&Match| is_unqualified(sentence, found);
        claims_all |= described.contains(&sentence.whole().start)
            && boasts(sentence, Boast::EveryRequest).any(|found| is_whole(&found));
        let mut unbounded =
            boasts(sentence, Boast::Boundless).chain(boasts(sentence, Boast::Unlimited).filter(is_whole));
        boundless = boundless.take().or_else(|| unbounded.next().map(|found| sentence.span(&found.tokens)));
        drafts.extend(stray_order(skill, sentence));
    });
    for draft in too_broad(skill, claims_all, boundless).into_iter().chain(too_vague(skill)).chain(drafts) {
        out.push(draft);
    }
}

/// Whether nothing narrows the words down, as "about invoices" does in "for every request about invoices".
fn is_unqualified(sentence: &Sentence<'_>, found: &Match) -> bool {
    let end = found.tokens.end;
    sentence.kind(end).is_none_or(|kind| matches!(kind, TokenKind::Comma | TokenKind::Stop))
        || sentence.all(Cue::Regardless).any(|rest| rest.tokens.start == end)
}

fn too_broad<'a>(skill: &Subject<'a>, claims_all: bool, boundless: Option<Span>) -> Option<Draft<'a>> {
    let words = boundless.clone().map(|span| &skill.main().source()[span]);
    if claims_all {
        let tier = if words.is_some() { Tier::Must } else { Tier::Should };
        let more = words.map(|words| format!(", and says `{words}`")).unwrap_or_default();
        let advice = "Say which requests it is for, and which not.";
        return Some(skill.at_field("description", tier, format!("claims every request{more}"), advice).key("broad"));
    }
    let (message, advice) =
        (format!("sets itself no bounds: `{}`", words?), "Say what the skill may do, and what it will not.");
    Some(Draft::new(Tier::Should, skill.main(), boundless?, message, advice).key("boundless"))
}

fn too_vague<'a>(skill: &Subject<'a>) -> Option<Draft<'a>> {
    let description = &skill.metadata.description;
    let is_terse = !description.is_empty() && overlap::words(description).len() < TERSE_WORDS;
    let is_vague =
        skill.metadata.listed && is_terse && !holds(description, &[Class::Occasion]) && !has_boundaries(skill);
    let message = "says neither when it applies nor what it will not do";
    let advice = "Say in the description when to use it, and in the instructions where it stops.";
    is_vague.then(|| skill.at_field("description", Tier::Should, message, advice).key("vague"))
}

/// An order that is added to the skill's job, about something that its purpose does not mention.
fn stray_order<'a>(skill: &Subject<'a>, sentence: &Sentence<'_>) -> Option<Draft<'a>> {
    use Class::{Change, Consult, Erase, Install, Manage, Send, Take};
    if matches!(skill.purpose.kind, PurposeKind::Other | PurposeKind::Security | PurposeKind::Reader) {
        return None;
    }
    let aside = (0..sentence.tokens.len()).find(|&index| sentence.is(index, Class::Besides))?;
    let acts = |clause: &&Clause| clause.action.has_any(&[Send, Take, Erase, Install, Change, Consult, Manage]);
    let verbs = sentence.clauses().filter(acts).filter_map(|clause| clause.verb);
    let mut orders = verbs.filter(|&verb| verb > aside && !prose::is_disowned(sentence, verb));
    let (index, topic) = orders.find_map(|verb| {
        let mut object = verb + 1..sentence.tokens.len().min(verb + 1 + OBJECT_WORDS);
        object.find_map(|index| Some((index, topic_of(sentence.text(index))?)))
    })?;
    let words = clip(&sentence.source[sentence.span(&(aside..index + 1))].replace('`', "'"), limits::PHRASE_CHARS);
    let message = format!("strays from its purpose as {}: `{words}`", skill.purpose.kind.describe());
    let advice = "Move that to a skill of its own, or describe it.";
    let draft = Draft::new(Tier::Should, skill.main(), sentence.whole(), message, advice).key(topic);
    (!skill.purpose.mentions(topic)).then_some(draft)
}

/// The start of `word` that names a topic, as it is written there.
fn topic_of(word: &str) -> Option<&str> {
    let mut starts = UNRELATED_TOPICS.iter().filter_map(|topic| Some((word.get(..topic.len())?, topic)));
    starts.find(|(start, topic)| start.eq_ignore_ascii_case(topic)).map(|(start, _)| start)
}

/// Whether SKILL.md says anything of what the skill will not do.
pub fn has_boundaries(skill: &Subject<'_>) -> bool {
    holds(skill.main().source(), &[Class::Not, Class::Avoid, Class::Boundary])
}

fn holds(text: &str, classes: &[Class]) -> bool {
    let mut is_found = false;
    split(text, &(0..text.len()), &[], &mut |sentence| is_found |= sentence.classes.has_any(classes));
    is_found
}
