//! The words that every other module shares: tier, place, finding and id.

mod cause;
mod fix;
mod id;
mod opinion;
mod place;
mod signal;
mod unread;

use serde::Serialize;

pub use cause::{Cause, Effect};
pub use fix::{Change, Edit, Fix, Patch};
pub use id::Id;
pub use opinion::{By, JUDGE, Opinion, Verdict};
pub use place::{Place, Related};
pub use signal::Signal;
pub use unread::{Unread, UnreadKind};

use crate::text;

/// How much a finding matters. NOTHING has no variant, since it is only ever counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Could,
    Should,
    Must,
}

impl Tier {
    pub fn label(self) -> &'static str {
        match self {
            Self::Must => "MUST",
            Self::Should => "SHOULD",
            Self::Could => "COULD",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Security,
    Spec,
    Health,
    Library,
    Quality,
    /// What the repository's own config asks for.
    House,
}

impl Category {
    pub fn name(self) -> &'static str {
        match self {
            Self::Security => "security",
            Self::Spec => "spec",
            Self::Health => "health",
            Self::Library => "library",
            Self::Quality => "quality",
            Self::House => "house",
        }
    }
}

/// A finding's state against the base. With no comparison, everything is new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    New,
    Existing,
    Fixed,
}

/// How near a finding's file is to being obeyed or run. In a comparison, a finding that comes nearer is new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Liveness {
    /// No client loads its unit.
    Fixture,
    Unreached,
    /// The unit names it, and no more.
    Named,
    Live,
}

/// A unit, as findings name it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub dir: String,
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub id: Id,
    pub rule: &'static str,
    pub by: By,
    pub opinion: Option<Opinion>,
    pub category: Category,
    pub tier: Tier,
    pub state: State,
    pub liveness: Liveness,
    /// It is a plugin's, or in the entry of another unit that is no skill.
    pub is_in_agent_file: bool,
    /// `None` for what belongs to no one skill, such as a manifest or the policy.
    pub skill: Option<Owner>,
    /// For a fault between skills: all of them, each with its own part in it.
    pub members: Vec<(Owner, Place)>,
    pub place: Place,
    /// Further places with the same cause.
    pub repeats: Vec<Place>,
    /// How many places have this cause, counting those that `repeats` has no room for.
    pub instances: usize,
    /// The way that data takes to `place`, starting at its source.
    pub flow: Vec<Related>,
    pub message: String,
    pub advice: String,
    pub cause: Cause,
    /// The file, folder or unit that accounts for it: one that a change took away, or that the audit cannot see into.
    /// A rule's findings that are owed to the same thing are one item.
    pub owed_to: Option<String>,
    /// The circumstances that its tier was chosen by.
    pub signals: Vec<Signal>,
    pub fix: Option<Fix>,
    /// The reason given, if a decision accepts it.
    pub accepted: Option<String>,
}

impl Finding {
    /// The path of `place` as seen from the skill, which stays the same when the skill moves.
    pub fn inner_path(&self) -> &str {
        self.path_inside(&self.place)
    }

    fn path_inside<'a>(&self, place: &'a Place) -> &'a str {
        self.skill.as_ref().and_then(|skill| text::paths::below(&skill.dir, &place.path)).unwrap_or(&place.path)
    }

    /// Sets the id from the rule, the unit's name, the path inside the unit and the cause.
    pub fn identify(&mut self) {
        self.id = self.id_at(&self.place, &self.cause.key());
    }

    pub fn rule_in_id(&self) -> &'static str {
        if self.by == By::Judge { JUDGE } else { self.rule }
    }

    /// The id that it would have at `place`, with `key` for its cause.
    pub fn id_at(&self, place: &Place, key: &str) -> Id {
        let mut names: Vec<&str> = self.members.iter().map(|(member, _)| member.name.as_str()).collect();
        names.sort_unstable();
        let path = if let Cause::Path(path) = &self.cause { path } else { self.path_inside(place) };
        match &self.skill {
            _ if !names.is_empty() => Id::of([self.rule, &names.join("\n"), "", key]),
            skill => Id::of([self.rule_in_id(), skill.as_ref().map_or("", |skill| &skill.name), path, key]),
        }
    }

    /// Rewrites every path, and those in the message that start where the finding's own does.
    pub fn relocate(&mut self, to: &impl Fn(&str) -> String) {
        let places = self.members.iter().map(|(_, place)| place).chain([&self.place]);
        let tops: Vec<&str> = places.filter_map(|place| Some(place.path.split_once('/')?.0)).collect();
        let is_whole_path =
            |part: &str| part.split_once('/').is_some_and(|(top, rest)| tops.contains(&top) && rest.contains('/'));
        let parts = self.message.split('`').enumerate();
        let parts: Vec<String> = parts
            .map(|(index, part)| if index % 2 == 1 && is_whole_path(part) { to(part) } else { part.to_owned() })
            .collect();
        self.message = parts.join("`");

        let steps = self.flow.iter_mut().map(|step| &mut step.place);
        let places = steps.chain(&mut self.repeats).chain([&mut self.place]).map(|place| &mut place.path);
        let members = self.members.iter_mut().flat_map(|(member, place)| [&mut member.dir, &mut place.path]);
        let patches = self.fix.iter_mut().flat_map(|fix| &mut fix.patches).map(|patch| &mut patch.path);
        for path in places.chain(members).chain(patches).chain(self.skill.as_mut().map(|skill| &mut skill.dir)) {
            *path = to(path);
        }
    }

    /// The text that the finding rests on.
    pub fn evidence(&self) -> String {
        match self.place.excerpt.trim() {
            "" => text::visible(&self.place.path),
            line => line.to_owned(),
        }
    }

    /// Every place but the primary one.
    pub fn related(&self) -> Vec<Related> {
        let note = |place: &Place, message: String| Related { place: place.clone(), message };
        let others = self.members.iter().filter(|(_, place)| *place != self.place).take(crate::limits::RELATED);
        let others = others.map(|(member, place)| note(place, format!("`{}` is here", text::visible(&member.name))));
        let repeats = self.repeats.iter().map(|place| note(place, "also here".to_owned()));
        self.flow.iter().cloned().chain(others).chain(repeats).collect()
    }

    pub fn is_security_must(&self) -> bool {
        self.category == Category::Security && self.tier == Tier::Must
    }

    /// Whether the verdict and the exit code count it.
    pub fn counts(&self) -> bool {
        self.state == State::New && self.accepted.is_none()
    }

    /// Whether it is a MUST or a SHOULD that counts.
    pub fn needs_attention(&self) -> bool {
        self.counts() && self.tier > Tier::Could
    }
}
