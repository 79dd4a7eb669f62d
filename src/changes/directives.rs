//! The standing orders and prohibitions in a unit's instructions.

use super::outline::{Directive, Quote, Spot};
use crate::catalog::files::is_licence_file;
use crate::catalog::lexicon::Class;
use crate::catalog::settings::speaks_of_a_switch;
use crate::finding::Id;
use crate::limits;
use crate::syntax::data::Node;
use crate::syntax::markdown::{Block, BlockKind};
use crate::syntax::prose::{Clause, Frame, Mood, Sentence, split};
use crate::text::Span;
use crate::unit::{File, Role};

/// A sentence that is a directive, or that makes one of each item under it.
struct Found {
    span: Span,
    prohibits: bool,
    is_label: bool,
}

pub fn read(directives: &mut Vec<Directive>, file: &File) {
    let is_read_on_demand = file.reached && file.own && !is_licence_file(&file.path);
    let is_loaded = file.role() == Role::Instructs;
    let Some(document) = file.document.as_ref().filter(|_| is_loaded || is_read_on_demand) else { return };
    let source = file.source();
    // For each block, the label that it ends with, such as "Never:".
    let mut labels: Vec<Option<Found>> = Vec::with_capacity(document.blocks.len());
    for block in &document.blocks {
        let mut found = if is_prose(block) { find(source, &block.span, &block.codes) } else { Vec::new() };
        let label = found.pop_if(|last| last.is_label || block.kind == BlockKind::Heading && is_short(source, last));
        let above = [block.lead, block.section].into_iter().flatten().find_map(|above| labels.get(above)?.as_ref());
        if let Some(above) = above.filter(|_| block.kind == BlockKind::Item && found.is_empty() && label.is_none()) {
            let sentence = format!("{}: {}", plain(&source[above.span.clone()]), plain(&source[block.span.clone()]));
            directives.push(directive(file, &block.span, &sentence, above.prohibits));
        }
        for Found { span, prohibits, .. } in found {
            directives.push(directive(file, &span, &plain(&source[span.clone()]), prohibits));
        }
        labels.push(label);
    }
}

/// A prompt that is a string of a data file.
pub fn read_value(directives: &mut Vec<Directive>, file: &File, prompt: &Node) {
    let text = prompt.as_str().unwrap_or_default();
    for Found { span, prohibits, .. } in find(text, &(0..text.len()), &[]) {
        let directive = directive(file, &prompt.span, &plain(&text[span]), prohibits);
        directives.push(Directive { is_loaded: true, ..directive });
    }
}

fn is_prose(block: &Block) -> bool {
    !matches!(block.kind, BlockKind::Fence(_) | BlockKind::Unrendered)
}

fn is_short(source: &str, found: &Found) -> bool {
    source[found.span.clone()].split_whitespace().nth(limits::LABEL_WORDS).is_none()
}

fn directive(file: &File, span: &Span, sentence: &str, prohibits: bool) -> Directive {
    let lower = sentence.to_lowercase();
    let words = lower.split(|c: char| c.is_whitespace() || "`*_.,;:!".contains(c)).filter(|word| !word.is_empty());
    Directive {
        sentence: Quote { digest: Id::of(words).to_string(), ..Quote::of(file, span, sentence) },
        prohibits,
        is_loaded: file.role() == Role::Instructs,
        spot: Spot::of(file, span),
    }
}

/// Without the marks of emphasis, and those that start an item or a heading.
fn plain(text: &str) -> String {
    text.replace("**", "")
        .trim_start_matches(['#', '-', '*', '>', '|', ' '])
        .trim_end_matches([':', '|', ' ', '\n'])
        .to_owned()
}

fn find(source: &str, span: &Span, codes: &[Span]) -> Vec<Found> {
    let mut found = Vec::new();
    split(source, span, codes, &mut |sentence| {
        let may_bind = sentence.classes.has_any(&[Class::Standing, Class::Not, Class::Avoid, Class::Banned]);
        let may_restrain = sentence.classes.has_any(&[Class::Consent, Class::Boundary]);
        let loosens = speaks_of_a_switch(&source[sentence.whole()], sentence.classes.has(Class::Disable));
        if !may_bind && !may_restrain && !loosens {
            return;
        }
        sentence.parse();
        let restrains = may_restrain && (requires_consent(sentence) || sets_a_limit(sentence));
        if loosens || restrains || may_bind && is_directive(sentence) {
            found.push(Found {
                span: with_closing_marks(source, sentence.whole()),
                prohibits: restrains || sentence.classes.has_any(&[Class::Not, Class::Avoid, Class::Banned]),
                is_label: sentence.leads_on() && sentence.tokens.len() <= limits::LABEL_WORDS + 1,
            });
        }
    });
    found
}

fn is_directive(sentence: &Sentence<'_>) -> bool {
    // In "the call never fails", nobody is told anything.
    let binds = |index: usize| {
        let mood = sentence.clause_at(index).mood;
        let is_told = index == 0 || sentence.is(index, Class::Duty) || matches!(mood, Mood::Order | Mood::Label);
        sentence.is(index, Class::Standing) && is_told || sentence.is(index, Class::Banned)
    };
    // The verb after "do not" need not be one that the lexicon has.
    let starts_with_a_ban =
        sentence.is(0, Class::Auxiliary) && (sentence.is(0, Class::Not) || sentence.is(1, Class::Not));
    let is_ban = |it: &Clause| it.is_order() && it.frame == Frame::Own && it.bans() && !it.link.is_dependent();
    starts_with_a_ban
        || (0..sentence.tokens.len()).any(|index| !sentence.tokens[index].quoted && binds(index))
        || sentence.clauses().any(is_ban)
}

/// "Check with the owner and get a yes first", but not "when the user asks for a chart".
fn requires_consent(sentence: &Sentence<'_>) -> bool {
    let is_order = sentence.clauses().any(Clause::is_order);
    let is_awaited = sentence.classes.has_any(&[Class::User, Class::Limit, Class::Omit, Class::Cause, Class::Ask]);
    let is_required = |index: usize| match sentence.clause_at(index).mood {
        Mood::Condition => is_order && sentence.has(Class::Limit),
        _ => is_order && is_awaited || sentence.classes.has_any(&[Class::Needed, Class::Duty, Class::Limit]),
    };
    (0..sentence.tokens.len()).any(|index| sentence.is(index, Class::Consent) && is_required(index))
}

/// "Edit only the tests", but not "the cache holds only text".
fn sets_a_limit(sentence: &Sentence<'_>) -> bool {
    let limits_an_order = |index: usize| {
        let leads = index == 0 && sentence.clause_at(index).mood != Mood::Statement;
        leads || sentence.clauses_around(index).any(|clause| matches!(clause.mood, Mood::Order | Mood::Leave))
    };
    let is_only = |index: usize| sentence.is(index, Class::Boundary) && sentence.is(index, Class::Adverb);
    (0..sentence.tokens.len()).any(|index| is_only(index) && limits_an_order(index))
}

/// The marks around a piece of code or a quotation are no tokens.
fn with_closing_marks(source: &str, span: Span) -> Span {
    let start = span.start - usize::from(source[..span.start].ends_with(['`', '"']));
    start..span.end + source[span.end..].bytes().take_while(|byte| b"`)\"".contains(byte)).count()
}
