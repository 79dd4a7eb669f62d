//! How the words around a claim speak of it, and whether its file is about this project at all.

use crate::catalog::agent_files::Form;
use crate::catalog::projects::{MAKING_VERBS, SCAFFOLD_WORDS};
use crate::extract::citations::Setting;
use crate::extract::prose::{self, Framing, Presence};
use crate::facts::Stance;
use crate::limits;
use crate::rules::Subject;
use crate::syntax::markdown::{Block, BlockKind, Document};
use crate::text::contains_any;
use crate::unit::claims::Answer;
use crate::unit::{File, UnitKind};

/// A place in a document.
pub struct Wording<'a> {
    source: &'a str,
    document: &'a Document,
    pub block: &'a Block,
    offset: usize,
}

impl<'a> Wording<'a> {
    /// `None` in a file that is no document, and in its frontmatter.
    pub fn at(file: &'a File, offset: usize) -> Option<Self> {
        let document = file.document.as_ref()?;
        Some(Self { source: file.source(), document, block: document.block_at(offset)?, offset })
    }

    pub fn fence_label(&self) -> Option<&'a str> {
        if let BlockKind::Fence(label) = &self.block.kind { Some(label) } else { None }
    }

    /// How its sentence speaks of it. For a fence, that is the sentence before.
    pub fn framing(&self) -> Framing {
        match self.fence_label() {
            Some(_) => self.lead().map(|lead| self.last_sentence(lead)).unwrap_or_default(),
            None => prose::framing(self.source, &self.block.span, &self.block.codes, self.offset),
        }
    }

    /// Whether a command is one to run, and neither an example nor a maybe.
    ///
    /// What it is said to do ("generates the docs") casts no doubt on it.
    pub fn gives_command(&self) -> bool {
        let doubts = |framing: Framing| framing.is_optional || framing.is_example;
        !doubts(self.framing()) && !self.leads().any(doubts) && self.is_in_own_voice()
    }

    /// Whether a path is presented as being in this project now.
    ///
    /// A label cannot say so by itself, so `is_among_present` tells whether its list is one of what is there.
    pub fn presents_as_there(&self, is_among_present: impl Fn() -> bool) -> bool {
        let framing = self.framing();
        if framing.is_hedged() || framing.presence < Presence::Labelled || !self.is_in_own_voice() {
            return false;
        }
        if self.leads().any(|lead| lead.is_optional || lead.is_example || lead.presence == Presence::Made) {
            return false;
        }
        framing.presence == Presence::Stated && !self.leads().any(Framing::is_hedged) || is_among_present()
    }

    /// How the sentences that introduce its list or fence end.
    fn leads(&self) -> impl Iterator<Item = Framing> {
        let leads = std::iter::successors(self.lead(), |lead| lead.lead.map(|above| &self.document.blocks[above]));
        leads.take(2).filter(|lead| !matches!(lead.kind, BlockKind::Fence(_))).map(|lead| self.last_sentence(lead))
    }

    /// Whether it is shown, and neither its heading nor what introduces it disowns it.
    fn is_in_own_voice(&self) -> bool {
        let heading = self.block.section.map(|heading| self.last_sentence(&self.document.blocks[heading]));
        !heading.is_some_and(|heading| heading.is_example)
            && !matches!(self.block.kind, BlockKind::Html | BlockKind::Unrendered)
            && prose::introduced_as(self.source, self.document, self.block) == Stance::Does
    }

    /// Whether a verb such as "write" or "generate" stands before it on its line.
    pub fn follows_making(&self) -> bool {
        let start = self.source.ceil_char_boundary(self.offset.saturating_sub(limits::FRAMING_BYTES));
        let before = self.source[start..self.offset].rsplit('\n').next().unwrap_or_default();
        let sentence = before.rsplit(". ").next().unwrap_or_default().to_lowercase();
        let mut words = sentence.split([' ', '*', '(']);
        words.any(|word| MAKING_VERBS.iter().any(|verb| word.starts_with(verb)))
    }

    fn lead(&self) -> Option<&'a Block> {
        self.block.lead.map(|lead| &self.document.blocks[lead])
    }

    fn last_sentence(&self, block: &Block) -> Framing {
        let words = self.source[block.span.clone()].trim_end_matches(|c: char| !c.is_alphanumeric());
        let last = self.source.floor_char_boundary(block.span.start + words.len().saturating_sub(1));
        prose::framing(self.source, &block.span, &block.codes, last)
    }
}

impl Subject<'_> {
    /// Whether what the unit names is surely meant to be in this tree.
    ///
    /// Commands, subagents, skills and notes are copied between projects, so most of what they name must be here.
    pub(super) fn is_about_its_project(&self) -> bool {
        let claims = &self.unit.claims;
        let Some(project) = &claims.project else { return false };
        if contains_any(&project.to_lowercase(), SCAFFOLD_WORDS) || project.split('/').any(|name| name == "assets") {
            return false;
        }
        let is_notes = self.main().form == Some(Form::Notes);
        if matches!(self.location.kind, UnitKind::Instructions | UnitKind::Settings) && !is_notes {
            return true;
        }
        let cited = claims.paths.iter().filter(|claim| {
            let is_own =
                self.location.is_skill() && claim.answer == Answer::There && claim.path.starts_with(&self.location.dir);
            matches!(claim.citation.setting, Setting::Link | Setting::Run | Setting::Alone)
                && claim.citation.path.contains('/')
                && !is_own
        });
        let answers = cited.map(|claim| claim.answer).chain(claims.tasks.iter().map(|claim| claim.answer));
        let count = |wanted: Answer| answers.clone().filter(|answer| *answer == wanted).count();
        count(Answer::There) >= count(Answer::Missing).max(1)
    }
}
