//! What the rest of a library needs to know of a unit.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Location, Room, TooLarge, Unit, UnitKind, room};
use crate::extract::hand_offs;
use crate::facts::HandOff;
use crate::finding::{Id, Owner, Place};
use crate::source::Tree;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::tokens;
use crate::text::{self, Secrets, Span, Text};

/// What the rest of the library needs to know of a unit. It comes from its entry alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Metadata {
    /// The declared name, or else the folder's.
    pub name: String,
    pub description: String,
    #[serde(with = "WholePlace")]
    pub name_place: Place,
    #[serde(with = "WholePlace")]
    pub description_place: Place,
    /// Whether the model sees its description and may choose it.
    pub listed: bool,
    /// Of the name and description, which are always in the context if it is listed.
    pub tokens: usize,
    pub digest: Id,
    pub hand_offs: Vec<HandOff>,
}

/// A place with the fields that reports leave out.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Place")]
struct WholePlace {
    path: String,
    line: usize,
    column: usize,
    end_column: usize,
    range: Span,
    excerpt: String,
    mark: Span,
    #[serde(serialize_with = "write_secrets", deserialize_with = "read_secrets")]
    secrets: Arc<Secrets>,
}

fn write_secrets<S: Serializer>(secrets: &Arc<Secrets>, serializer: S) -> Result<S::Ok, S::Error> {
    Secrets::serialize(secrets, serializer)
}

fn read_secrets<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Secrets>, D::Error> {
    Secrets::deserialize(deserializer).map(Arc::new)
}

impl Metadata {
    pub fn of(location: &Location, unit: &Unit) -> Self {
        let (entry, Location { kind, file, folder, .. }) = (unit.main(), location);
        let make = || Self::new(location, &entry.text, &entry.front);
        // Its places hold the secrets of their file, and those of settings are not to be copied to the cache.
        if entry.document.is_none() {
            return make();
        }
        entry.cached(&format!("metadata {:?}", (kind, file, folder)), make)
    }

    /// The same, with no file read but the entry.
    pub fn read(tree: &Tree, location: &Location) -> Self {
        room::alone(|room| Self::read_within(tree, location, room))
    }

    pub fn read_within(tree: &Tree, location: &Location, room: Room) -> Result<Self, TooLarge> {
        let text = location.text(tree);
        if !room.holds(text::marks(text.as_str()), text.as_str().len()) {
            return Err(TooLarge);
        }
        Ok(Self::new(location, &text, &location.fields(text.as_str())))
    }

    pub fn new(location: &Location, text: &Text, front: &Frontmatter) -> Self {
        let described = [front.description(), front.fields.str_at("when_to_use")];
        let is_named =
            matches!(location.kind, UnitKind::Skill | UnitKind::Subagent | UnitKind::Plugin | UnitKind::Marketplace);
        let name =
            front.name().filter(|_| is_named).or(location.folder.as_deref()).unwrap_or(location.kind.noun()).to_owned();
        let description = described.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let is_prompt = !matches!(
            location.kind,
            UnitKind::Settings | UnitKind::Plugin | UnitKind::Marketplace | UnitKind::Workflow
        );
        Self {
            tokens: tokens::count(&format!("{name}: {description}")),
            name,
            description,
            name_place: Place::new(&location.file, text, &front.span_of("name")),
            description_place: Place::new(&location.file, text, &front.span_of("description")),
            listed: location.is_skill() && front.flag("disable-model-invocation") != Some(true),
            hand_offs: if is_prompt { hand_offs::find(text.as_str(), &front.fields) } else { Vec::new() },
            digest: Id::of([text.as_str().trim_end()]),
        }
    }

    pub fn owner(&self, location: &Location) -> Owner {
        Owner { dir: location.dir.clone(), name: self.name.clone() }
    }
}
