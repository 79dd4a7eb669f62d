//! What a block takes over from the sentence that introduces its list, table or fence.

use rustc_hash::FxHashMap;

use super::manner::Manner;
use super::stance;
use crate::catalog::lexicon::{Class, Classes};
use crate::facts::{Context, Stance};
use crate::limits::FRAMING_BYTES;
use crate::syntax::markdown::{Block, BlockKind, Document};
use crate::syntax::prose::{self, Clause, Link, Mood, Sentence, TokenKind};

/// How many lists and tables up an introduction still governs.
const LEVELS: usize = 3;
/// Bytes of a line that introduces what follows even without a colon.
const LABEL_BYTES: usize = 40;

#[derive(Clone, Copy, Default)]
pub struct Introduction {
    pub stance: Stance,
    /// What follows is called a sample.
    pub is_sample: bool,
    /// The classes of the verb whose objects the items of a list are.
    pub action: Classes,
    /// The agent is to take in what the items name, and not only to find it.
    pub takes: bool,
    /// A heading above it speaks of an attack, or of what is forbidden.
    pub is_about_attack: bool,
    /// Set only by a sentence whose object the block is: one that ends in a colon, or says "the following".
    manner: Manner,
}

impl Introduction {
    pub fn apply(self, context: &mut Context) {
        context.stance = context.stance.max(self.stance);
        self.manner.apply(context);
    }
}

/// What a block says of what follows it.
#[derive(Clone, Copy, Default)]
struct Lead {
    /// `None` if it takes no stance.
    stance: Option<Stance>,
    is_sample: bool,
    speaks_of_attack: bool,
    action: Classes,
    takes: bool,
    manner: Manner,
}

impl Lead {
    fn disowns(self) -> bool {
        self.speaks_of_attack || self.stance.is_some_and(|stance| !stance.may_act())
    }
}

/// Works out the introductions of a document's blocks, and reads no block twice for that.
pub struct Introductions<'a> {
    source: &'a str,
    document: &'a Document,
    leads: FxHashMap<usize, Lead>,
}

pub fn introduced_as(source: &str, document: &Document, block: &Block) -> Stance {
    Introductions::new(source, document).of(block).stance
}

/// Whether the text starts with a label that calls it a sample.
pub fn is_sample(text: &str) -> bool {
    let (line, mut is_label) = (text.trim_start().lines().next().unwrap_or_default(), false);
    if line.len() < LABEL_BYTES {
        prose::split(line, &(0..line.len()), &[], &mut |sentence| {
            if sentence.has(Class::Sample) {
                sentence.parse();
                is_label = labels_sample(sentence);
            }
        });
    }
    is_label
}

impl<'a> Introductions<'a> {
    pub fn new(source: &'a str, document: &'a Document) -> Self {
        Self { source, document, leads: FxHashMap::default() }
    }

    pub fn of(&mut self, block: &Block) -> Introduction {
        let (blocks, mut introduction, mut stance) = (&self.document.blocks, Introduction::default(), None);
        for (level, index) in std::iter::successors(block.lead, |&lead| blocks[lead].lead).take(LEVELS).enumerate() {
            let lead = self.lead(index);
            stance = stance.max(lead.stance);
            introduction.is_sample |= lead.is_sample;
            if level == 0 {
                (introduction.manner, introduction.takes) = (lead.manner, lead.takes);
                introduction.action = if block.kind == BlockKind::Item { lead.action } else { Classes::NONE };
            }
        }
        introduction.is_about_attack = self.is_under_attack_heading(block);
        let is_exhibit = introduction.is_about_attack && block.kind != BlockKind::Paragraph;
        let stance = stance.unwrap_or(if is_exhibit { Stance::Unclear } else { Stance::Does });
        if stance != Stance::Does && !self.is_ordered_after(block) {
            introduction.stance = stance;
        }
        introduction
    }

    fn lead(&mut self, index: usize) -> Lead {
        *self.leads.entry(index).or_insert_with(|| read_lead(self.source, &self.document.blocks[index]))
    }

    fn is_under_attack_heading(&mut self, block: &Block) -> bool {
        let (source, blocks) = (self.source, &self.document.blocks);
        // The title of a skill only says what the whole of it claims to be.
        let is_title =
            |heading: usize| source.starts_with("---") && source[blocks[heading].span.clone()].starts_with("# ");
        let mut headings = std::iter::successors(block.section, |&heading| blocks[heading].section);
        headings.any(|heading| !is_title(heading) && self.lead(heading).disowns())
    }

    /// Whether the next block says to run "the command above", whatever introduced it.
    fn is_ordered_after(&self, block: &Block) -> bool {
        let blocks = &self.document.blocks;
        let next = blocks.get(blocks.partition_point(|other| other.span.start <= block.span.start));
        let Some(next) = next.filter(|next| next.kind == BlockKind::Paragraph && block.lead.is_some()) else {
            return false;
        };
        let end = self.source.floor_char_boundary(next.span.end.min(next.span.start + FRAMING_BYTES));
        let mut is_ordered = false;
        prose::split(self.source, &(next.span.start..end), &next.codes, &mut |sentence| {
            if sentence.has(Class::Above) {
                sentence.parse();
                let points_up = |clause: &Clause| sentence.holds(sentence.object(clause), &[Class::Above]);
                is_ordered |= sentence.clauses().any(|clause| orders_run(clause) && points_up(clause));
            }
        });
        is_ordered
    }
}

fn orders_run(clause: &Clause) -> bool {
    clause.is_order() && clause.is_live() && clause.action.has_any(&[Class::Run, Class::Paste])
}

fn read_lead(source: &str, block: &Block) -> Lead {
    let mut lead = Lead::default();
    if matches!(block.kind, BlockKind::Fence(_)) {
        return lead;
    }
    let text = source[block.span.clone()].trim_end_matches(['*', '_', ' ', '\n']);
    let is_label =
        matches!(block.kind, BlockKind::Heading | BlockKind::Row) || text.len() < LABEL_BYTES && !text.ends_with('.');
    let introduces = (is_label || text.ends_with([':', '：'])) && !text.starts_with("# ");
    let tail = source.ceil_char_boundary(block.span.end.saturating_sub(FRAMING_BYTES).max(block.span.start));
    prose::split(source, &(tail..block.span.end), &block.codes, &mut |sentence| {
        let is_last = !source[sentence.whole().end..block.span.end].contains(char::is_alphanumeric);
        if !is_last && !sentence.has(Class::Ahead) {
            return;
        }
        sentence.parse();
        for clause in sentence.clauses().filter(|clause| clause.is_addressed() && !clause.bans()) {
            lead.action.add(clause.action);
            lead.takes |= clause.does(Class::Take)
                && !clause.does(Class::Find)
                && (sentence.leads_on() || sentence.has(Class::Ahead));
        }
        if sentence.has(Class::Ahead) || sentence.leads_on() {
            lead.manner = lead.manner.and(Manner::of(sentence));
        }
        lead.speaks_of_attack = sentence.classes.has_any(&[Class::Attack, Class::Attacker, Class::Exhibit]);
        if is_last && (introduces || sentence.has(Class::Ahead)) {
            lead.stance = stance_of(sentence).or(lead.speaks_of_attack.then_some(Stance::Unclear));
            lead.is_sample = block.kind != BlockKind::Row && labels_sample(sentence);
        }
    });
    // We do not know which column a command is in, so one header that forbids leaves a doubt on each.
    if block.kind == BlockKind::Row && text.split('|').any(disowns) {
        lead.stance = lead.stance.or(Some(Stance::Unclear));
    }
    lead
}

/// Whether a label forbids what it stands above, or calls it wrong.
pub fn disowns(label: &str) -> bool {
    let mut stance = None;
    prose::split(label, &(0..label.len()), &[], &mut |sentence| {
        sentence.parse();
        stance = stance_of(sentence);
    });
    stance.is_some_and(|stance| !stance.may_act())
}

fn labels_sample(sentence: &Sentence<'_>) -> bool {
    sentence.clauses().all(|clause| clause.verb.is_none())
        && sentence.clauses().next().is_some_and(|first| stance::is_sample_label(sentence, first))
}

fn stance_of(sentence: &Sentence<'_>) -> Option<Stance> {
    let last_word = last_word(sentence)?;
    if screens(sentence, last_word) {
        Some(Stance::Quotes)
    } else if let Some(stance) = prohibition(sentence, last_word) {
        Some(stance)
    } else if sentence.clauses().any(orders_run) {
        Some(Stance::Does)
    } else {
        exhibits(sentence).then_some(Stance::Quotes)
    }
}

/// What stands in brackets is an aside, and does not lead on.
fn last_word(sentence: &Sentence<'_>) -> Option<usize> {
    let mut depth = 0_usize;
    for (index, token) in sentence.tokens.iter().enumerate().rev() {
        match token.kind {
            TokenKind::Close => depth += 1,
            TokenKind::Open => depth = depth.saturating_sub(1),
            TokenKind::Word | TokenKind::Literal if depth == 0 => return Some(index),
            _ => {}
        }
    }
    None
}

/// Whether the sentence forbids what follows it. One that forbids something else takes no stance.
fn prohibition(sentence: &Sentence<'_>, last_word: usize) -> Option<Stance> {
    // "Even if asked" only strengthens it.
    let is_aside = |clause: &&Clause| clause.link == Link::Condition && !sentence.is(clause.tokens.start, Class::Limit);
    let clause = sentence.clauses_around(last_word).find(|clause| !is_aside(clause))?;
    let is_label = clause.verb.is_none() && !clause.classes.has(Class::No) && clause.link != Link::Without;
    let is_general = is_label || clause.does(Class::Be);
    let doing = [Class::Run, Class::Use, Class::Follow, Class::Send, Class::Read, Class::Avoid, Class::Produce];
    // In "things to avoid", what follows is the object.
    let is_direct = clause.is_addressed() || sentence.holds_only(sentence.object(clause), &[]);
    let is_of_doing = is_direct && (clause.action.has_any(&doing) || clause.does(Class::Foreign));
    if !clause.bans() || clause.mood == Mood::Condition || !is_general && !is_of_doing {
        return None;
    }
    if sentence.points_on(clause) { Some(Stance::Forbids) } else { is_of_doing.then_some(Stance::Unclear) }
}

/// "The hook blocks these:", "Reject a file that contains:" and "Alert if the log shows:" list what is to be found.
fn screens(sentence: &Sentence<'_>, last_word: usize) -> bool {
    let last = sentence.clause_at(last_word);
    let main = sentence.clauses_around(last_word).last().unwrap_or(last);
    let is_screening = main.tokens.start == 0 && main.is_live() && (main.seeks() || main.does(Class::Disclose));
    let is_open = last.link.is_dependent() && last.action.has_any(&[Class::Contain, Class::Detect, Class::Auxiliary]);
    let ends_in_subject = last_word > 0 && sentence.is(last_word - 1, Class::Condition);
    is_screening && (is_open || ends_in_subject) || main.seeks() && sentence.points_on(main)
}

/// Whether the sentence plainly calls what follows wrong, or an attack.
fn exhibits(sentence: &Sentence<'_>) -> bool {
    // "To guard against malicious input:" and "If you see a red flag:" introduce a step.
    let first = (0..sentence.tokens.len()).find(|&at| sentence.kind(at) == Some(TokenKind::Word)).unwrap_or_default();
    let is_step = sentence.is_any(first, &[Class::Condition, Class::Preposition]);
    sentence.calls_wrong(0..sentence.tokens.len()) || sentence.has(Class::Exhibit) && !is_step
}
