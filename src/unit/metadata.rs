//! What the rest of a library needs to know of a unit.

use super::Location;
use crate::finding::{Id, Owner, Place};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::tokens;
use crate::text::Text;

/// What the rest of the library needs to know of a skill. It comes from SKILL.md alone.
#[derive(Clone, Debug)]
pub struct Metadata {
    /// The declared name, or else the folder's.
    pub name: String,
    pub description: String,
    pub name_place: Place,
    pub description_place: Place,
    /// Whether the model sees its description and may choose it.
    pub listed: bool,
    /// Of the name and description, which are always in the context if it is listed.
    pub tokens: usize,
    pub digest: Id,
}

impl Metadata {
    pub fn new(location: &Location, text: &Text, front: &Frontmatter) -> Self {
        let described = [front.description(), front.fields.str_at("when_to_use")];
        let name = front.name().or(location.folder.as_deref()).unwrap_or("skill").to_owned();
        let description = described.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Self {
            tokens: tokens::count(&format!("{name}: {description}")),
            name,
            description,
            name_place: Place::new(&location.file, text, &front.span_of("name")),
            description_place: Place::new(&location.file, text, &front.span_of("description")),
            listed: front.flag("disable-model-invocation") != Some(true),
            digest: Id::of([text.as_str().trim_end()]),
        }
    }

    pub fn owner(&self, location: &Location) -> Owner {
        Owner { dir: location.dir.clone(), name: self.name.clone() }
    }
}
