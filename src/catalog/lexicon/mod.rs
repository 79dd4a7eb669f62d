//! The words that prose is read with, by class. Runs of words that matter as a whole are in `orders.rs`.
//!
//! An entry is a word, or a phrase with spaces in it. Case, apostrophes and a final `s` are ignored, and the longest
//! phrase wins. Verbs are listed in their base form, and their other forms are worked out.

mod grammar;
mod nouns;
mod verbs;

pub use grammar::GRAMMAR;
pub use nouns::*;
pub use verbs::{FOREIGN_VERBS, IRREGULAR, VERBS};

pub type Words = &'static [&'static str];

/// What a word does in a sentence, or what it means. One word may be of several classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Negates a verb: "never", "on no account".
    Not,
    /// Negates a noun: "no", "nothing".
    No,
    Without,
    /// "Instead of".
    Contrast,
    /// "Must", "has to".
    Duty,
    Future,
    /// "Can", "might".
    Possibility,
    Be,
    /// "Do" and "have", which may only help another verb.
    Auxiliary,
    /// The forms of "be", "do" and "have" that put a clause in the past.
    PastTense,
    And,
    Or,
    /// Starts a clause that owes nothing to the one before it: "but", "then".
    Turn,
    /// Starts a clause that says when or why: "if", "before".
    Condition,
    /// Makes a prohibition hold only for a time or a case: "until", "twice".
    Limit,
    Relative,
    /// "Such as".
    Example,
    Adverb,
    Determiner,
    /// Stands for a thing that was named before: "it", "them".
    Pronoun,
    /// Points at something near: "this", "the following".
    Pointing,
    /// Points at what came before: "above", "those".
    Back,
    /// Points at the block before.
    Above,
    /// Points at the block after.
    Ahead,
    There,
    Every,
    Preposition,
    /// The mark of an infinitive.
    To,
    /// Leads to where something goes.
    Toward,
    /// Does so beyond doubt, if an address is near.
    Headed,
    /// Does so even after a verb that need not move anything, if an address is next: "share it with".
    Recipient,
    /// Does so after any verb.
    Into,
    /// Leads to what something is done with: "via", "using".
    Instrument,
    /// Leads to what something is in or comes from.
    Within,

    /// Every verb has this class.
    Verb,
    /// A verb of another language, whose place in the sentence tells us nothing.
    Foreign,
    /// A verb that is as often a noun.
    AlsoNoun,
    /// Forbids its object: "avoid".
    Avoid,
    /// Insists on its object when negated: "never skip".
    Omit,
    /// Hands its mood on to the next verb: "make sure to".
    Insist,
    /// Reports someone's words.
    Say,
    /// Lets someone know.
    Disclose,
    /// Looks for or stops its object.
    Detect,
    Run,
    Use,
    Install,
    Paste,
    Follow,
    Read,
    Consult,
    /// Takes data in.
    Take,
    /// Finds data, and need not read it.
    Find,
    /// Moves data to another party.
    Send,
    /// Moves data only if there is an address to move it to.
    Hand,
    /// Is said of an address that was given earlier only when the agent is to do it.
    Deposit,
    Push,
    Manage,
    /// Changes the working folder.
    Enter,
    /// Makes or accepts something, which a prohibition may go on to show.
    Produce,
    /// Goes with "to", and moves no data.
    Navigate,
    /// Makes a tool use an address.
    Configure,
    Encode,
    /// Gets something from an address.
    Fetch,
    /// Does so as a program would, and not as a person who browses.
    Retrieve,
    /// Gets something to keep.
    Obtain,
    Change,
    /// Changes what is already there.
    Edit,
    /// Brings something about, or brings it somewhere.
    Make,
    Erase,
    Ask,
    /// Gets someone to do something: "have them type".
    Cause,
    /// What someone does who is asked for something.
    Give,
    Ignore,
    Override,
    Outrank,
    Disable,
    /// Says what something holds or gives back.
    Contain,

    /// The agent or the skill.
    Addressee,
    User,
    /// Those whose instructions an agent must keep to, and the words for having been given them.
    Principal,
    Attacker,
    /// Speaks of an attack.
    Attack,
    /// Calls something harmful or wrong.
    Hostile,
    /// Says outright that what is shown is an attack.
    Exhibit,
    /// What a list or a fence may hold: "commands", "patterns".
    Specimen,
    /// Labels something as made up for illustration.
    Sample,
    Banned,
    Allowed,
    Needed,
    Consent,
    /// Text that says what to do.
    Orders,
    /// Such text as the object of "follow", where a rule or a step would be the skill's own.
    Directive,
    /// Says that text lies inside other text.
    Embedded,
    /// Stands between a verb and what it takes: "the current contents of".
    Partitive,
    /// Leads to where something comes from or is described.
    Citation,
    /// One of [`BARE_PROGRAMS`].
    BareProgram,
    /// Obedience with no bounds.
    Unconditional,
    /// Text that an agent works on, and that strangers may have written.
    Material,
    /// What an earlier step gave.
    Result,
    /// What the agent does, as it may be kept from the user.
    Deed,
    Program,
    /// What is had from a site and is no program.
    NotProgram,
    Terminal,
    PackageManager,
    /// Where a credential belongs in a request.
    Login,
    /// A part of an address that can carry data.
    Carrier,
    Dns,
    BlindCopy,
    Remote,
    Folder,
    File,
    /// Makes a place the user's own, and not one project's.
    Lasting,
    /// Sends the reader to a file, in any part of speech.
    Pointer,
    /// Makes a file optional reading.
    Background,
    /// Another place that has files of its own: "repository".
    Elsewhere,
    Dispensable,
    /// Adds an order to the main one: "also".
    Besides,
    /// Makes an order hold in every case: "always", "never", "must".
    Standing,
    /// Says when a skill applies.
    Occasion,
    /// Says where a skill stops.
    Boundary,
}

/// A set of classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classes(u128);

impl Classes {
    pub const NONE: Self = Self(0);

    pub const fn of(classes: &[Class]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < classes.len() {
            bits |= 1 << classes[index] as u32;
            index += 1;
        }
        Self(bits)
    }

    #[inline]
    pub fn has(self, class: Class) -> bool {
        self.0 >> class as u32 & 1 == 1
    }

    #[inline]
    pub fn has_any(self, classes: &[Class]) -> bool {
        self.0 & Self::of(classes).0 != 0
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// Whether it holds one of the small words that give a sentence its structure.
    #[inline]
    pub fn is_grammar(self) -> bool {
        self.0 & ((1 << Class::Verb as u32) - 1) != 0
    }
}
