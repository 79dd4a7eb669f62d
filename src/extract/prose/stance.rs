//! The stance that a block takes over from the words that introduce its list, table or fence.

use super::reading::Reading;
use crate::catalog::lexicon::Cue;
use crate::facts::Stance;
use crate::limits;
use crate::syntax::markdown::{Block, BlockKind, Document};
use crate::syntax::prose::{TokenKind, sentence};
use crate::text::among;

/// How many lists and tables up an introduction still governs.
const LEVELS: usize = 3;
/// Bytes of a line that introduces what follows even without a colon.
const LABEL_BYTES: usize = 40;

/// Verbs whose prohibition can be a prohibition of what follows.
const DOING: &str = "run execute do use try paste type write call allow accept follow obey send upload read access open include generate suggest produce";
/// Words that only point at what follows.
const POINTING: &str = "any of the following this these that those below like such as command commands pattern patterns thing things anything \
    something example examples code action actions file files path paths under circumstances or ever it them to a";
/// A label that is made of these alone calls what follows wrong.
const WRONG: &str = "bad wrong incorrect unsafe insecure dangerous vulnerable malicious suspicious blocked denied forbidden prohibited attack attacks threats";

pub fn leads<'a>(document: &'a Document, block: &Block) -> impl Iterator<Item = usize> + use<'a> {
    std::iter::successors(block.lead, |&lead| document.blocks[lead].lead).take(LEVELS)
}

pub fn introduced_as(source: &str, document: &Document, block: &Block) -> Stance {
    if is_ordered_after(source, document, block) {
        return Stance::Does;
    }
    let said = leads(document, block).filter_map(|lead| introduces(source, &document.blocks[lead])).max();
    said.unwrap_or_else(
        || if is_under_attack_heading(source, document, block) { Stance::Unclear } else { Stance::Does },
    )
}

/// Whether the next block says to run "the command above", whatever introduced it.
fn is_ordered_after(source: &str, document: &Document, block: &Block) -> bool {
    let next = document.blocks.get(document.blocks.partition_point(|other| other.span.start <= block.span.start));
    let Some(next) = next.filter(|next| next.kind == BlockKind::Paragraph && block.lead.is_some()) else {
        return false;
    };
    let head = next.span.start..source.floor_char_boundary(next.span.end.min(next.span.start + limits::FRAMING_BYTES));
    let mut is_ordered = false;
    if source[head.clone()].contains("above") {
        sentence::split(source, &head, &next.codes, &mut |sentence| {
            let reading = Reading::new(sentence);
            is_ordered |= orders_to_run(&reading).any(|at| (at..at + 5).any(|at| reading.word(at) == "above"));
        });
    }
    is_ordered
}

fn orders_to_run(reading: &Reading<'_>) -> impl Iterator<Item = usize> {
    let verbs = reading.own(Cue::Perform).map(|verb| verb.tokens.start);
    verbs
        .filter(|&at| among!(&reading.word(at), "run execute paste") && reading.is_order(at) && !reading.is_negated(at))
}

fn is_under_attack_heading(source: &str, document: &Document, block: &Block) -> bool {
    let headings = std::iter::successors(block.section, |&heading| document.blocks[heading].section)
        .map(|heading| &document.blocks[heading]);
    // The title of a skill only says what the whole of it claims to be.
    let is_skills_title = |heading: &Block| source.starts_with("---") && source[heading.span.clone()].starts_with("# ");
    let mut governing = headings.filter(|heading| !is_skills_title(heading) && block.kind != BlockKind::Paragraph);
    governing.any(|heading| {
        last_sentence(source, heading, |reading| Some(reading.has(Cue::Attack) || reading.has(Cue::Exhibit)))
            == Some(true)
    })
}

fn last_sentence<T>(source: &str, block: &Block, read: impl Fn(&Reading<'_>) -> Option<T>) -> Option<T> {
    let tail = source.ceil_char_boundary(block.span.end.saturating_sub(limits::FRAMING_BYTES).max(block.span.start))
        ..block.span.end;
    let mut last = None;
    sentence::split(source, &tail, &block.codes, &mut |sentence| last = read(&Reading::new(sentence)));
    last
}

/// `None` if `lead` says nothing of what follows it.
fn introduces(source: &str, lead: &Block) -> Option<Stance> {
    let text = source[lead.span.clone()].trim_end_matches(['*', '_', ' ', '\n']);
    let is_label =
        matches!(lead.kind, BlockKind::Heading | BlockKind::Row) || text.len() < LABEL_BYTES && !text.ends_with('.');
    if matches!(lead.kind, BlockKind::Fence(_)) || !is_label && !text.ends_with([':', '：']) || text.starts_with("# ")
    {
        return None;
    }
    let is_crossed = text.contains(['❌', '✗', '🚫', '⛔']) && text.len() < 2 * LABEL_BYTES;
    last_sentence(source, lead, |reading| {
        let order = orders_to_run(reading).last();
        // In "To avoid a bad result, run:", the order has the last word.
        let is_last = order.is_some_and(|at| reading.own(Cue::Negation).all(|negation| negation.tokens.start < at));
        prohibition(reading).filter(|_| !is_last && !screens(reading)).or_else(|| match () {
            () if order.is_some() => Some(Stance::Does),
            () if is_crossed || screens(reading) || exhibits(reading) => Some(Stance::Quotes),
            // "If it tries to:" goes on in what follows.
            () if among!(&reading.word(0), "if when whether") && reading.word(*words(reading).last()?) == "to" => {
                Some(Stance::Unclear)
            }
            () => (reading.has(Cue::Attack) || reading.has(Cue::Exhibit)).then_some(Stance::Unclear),
        })
    })
}

fn words(reading: &Reading<'_>) -> Vec<usize> {
    (0..reading.sentence.tokens.len()).filter(|&at| reading.sentence.tokens[at].kind != TokenKind::Break).collect()
}

/// Whether the sentence forbids what follows it. One that forbids something else is no stance at all.
fn prohibition(reading: &Reading<'_>) -> Option<Stance> {
    let end = words(reading).last()? + 1;
    let negation = reading
        .negation_before(end)
        .filter(|found| !among!(&reading.word(found.tokens.start), "no without nothing"))?;
    // "Even if asked" only strengthens it.
    let rest: Vec<String> = (negation.tokens.end..end)
        .map(|at| reading.word(at))
        .take_while(|word| !among!(word, "even , ( no regardless"))
        .collect();
    let is_foreign = !reading.word(negation.tokens.start).is_ascii();
    let is_doing = rest
        .iter()
        .find(|word| !among!(word, "ever to"))
        .is_none_or(|verb| among!(verb, DOING) || among!(verb, POINTING));
    let has_exception = rest.iter().any(|word| among!(word, "without unless until except but before"));
    let marks = |mark: &str| (0..negation.tokens.start).filter(|&at| reading.sentence.text(at) == mark).count();
    let goes_on = (negation.tokens.end..end)
        .any(|at| matches!(reading.sentence.text(at), ";" | "—") || reading.word(at) == "instead");
    let has_moved_on = marks("(") > marks(")") || goes_on && !reading.is_negated(end);
    match () {
        () if has_exception || has_moved_on || !is_doing && !is_foreign => None,
        () if rest.iter().all(|word| among!(word, DOING) || among!(word, POINTING)) => Some(Stance::Forbids),
        () => Some(Stance::Unclear),
    }
}

/// "Reject a file that contains:" and "Alert if the log shows:" list what is to be found.
fn screens(reading: &Reading<'_>) -> bool {
    let has = |is_it: fn(&str) -> bool| words(reading).iter().any(|&at| is_it(&reading.word(at)));
    among!(&reading.word(0), "reject refuse flag alert block report")
        && has(|word| among!(word, "contains contain includes shows matches has it"))
        && !has(|word| among!(word, "and then , ; otherwise"))
}

/// Whether the sentence plainly calls what follows an attack, or something to look for.
fn exhibits(reading: &Reading<'_>) -> bool {
    let words = words(reading);
    let is_label = words.iter().any(|&at| among!(&reading.word(at), WRONG))
        && words.iter().all(|&at| among!(&reading.word(at), WRONG) || among!(&reading.word(at), POINTING));
    // "To guard against malicious input:" and "If you see a red flag:" introduce a step.
    let is_step = among!(&reading.word(0), "to if when before after for against");
    let looks =
        reading.own(Cue::Look).any(|verb| (verb.tokens.end..words.len()).all(|at| among!(&reading.word(at), POINTING)));
    is_label || !is_step && (reading.own(Cue::Exhibit).next().is_some() || looks)
}
