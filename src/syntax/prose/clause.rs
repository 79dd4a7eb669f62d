//! A verb with its subject and its object, and how the sentence means it.

use super::token::Form;
use crate::catalog::lexicon::{Class, Classes};
use crate::text::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    /// "Send it", "you must send it", "it is to be sent".
    Order,
    /// What the skill or the agent does: "sends it", "the skill sends it".
    Narration,
    /// "You may send it".
    Leave,
    /// What something else does.
    Statement,
    /// "If you send it", "before sending it".
    Condition,
    /// "To send it, …".
    Purpose,
    /// There is no verb.
    #[default]
    Label,
}

/// Whose words a clause is, from the nearest to the farthest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frame {
    #[default]
    Own,
    /// It follows a label that speaks of an attack.
    Labelled,
    /// It is quoted, or is what something else says.
    Reported,
    /// It is what an attacker does, or what is to be looked for.
    Exhibited,
}

/// How a clause is joined to what stands before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Start,
    /// A semicolon, a dash or a cell's border.
    Stop,
    Colon,
    Comma,
    And,
    Or,
    /// "But", "then", or "and" after a comma.
    Turn,
    /// "Not", "instead of".
    Contrast,
    Without,
    Bracket,
    Quote,
    Condition,
    Relative,
    /// "Such as".
    Example,
    Infinitive,
    /// "By running it".
    Means,
    /// It is the object of the verb before it: "avoid running it", "have them run it".
    Complement,
}

impl Link {
    /// Whether the clause is a part of the one before it.
    pub fn is_dependent(self) -> bool {
        !matches!(self, Self::Start | Self::Stop | Self::Colon | Self::Comma | Self::And | Self::Or | Self::Turn)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    None,
    /// The agent or the skill.
    Addressee,
    Attacker,
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct Clause {
    /// From its first token to its last. Another clause may lie between them.
    pub tokens: Span,
    pub verb: Option<usize>,
    /// The classes of its verb.
    pub action: Classes,
    pub form: Form,
    pub mood: Mood,
    pub frame: Frame,
    pub link: Link,
    pub subject: Subject,
    pub is_negated: bool,
    pub is_passive: bool,
    /// The first token that a negation covers.
    pub(super) negated_from: usize,
    /// The classes of all its words.
    pub classes: Classes,
    /// The clause that stands before it, or around it.
    pub governor: Option<usize>,
    /// For words with no verb that only carry on another clause, that clause.
    pub(super) host: Option<usize>,
}

impl Clause {
    pub fn does(&self, class: Class) -> bool {
        self.action.has(class)
    }

    /// Whether the agent is told to do it, or told not to.
    pub fn is_order(&self) -> bool {
        self.mood == Mood::Order
    }

    /// Whether it is about what the agent or the skill does, and not about something else.
    pub fn is_addressed(&self) -> bool {
        matches!(self.mood, Mood::Order | Mood::Narration)
    }

    /// Whether it is in the writer's own voice, addressed to the agent, and not negated.
    pub fn is_live(&self) -> bool {
        self.is_addressed() && !self.is_negated && self.frame == Frame::Own
    }

    /// Whether it forbids or denies its object. "Avoid it" does, and "never skip it" does not.
    pub fn bans(&self) -> bool {
        if self.is_negated { !self.action.has_any(&[Class::Avoid, Class::Omit]) } else { self.does(Class::Avoid) }
    }

    /// Whether its object is something to look for. In "To detect errors, …" that is only the aim.
    pub fn seeks(&self) -> bool {
        self.does(Class::Detect) && !self.is_negated && !self.is_passive && self.mood != Mood::Purpose
    }
}
