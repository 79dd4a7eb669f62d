//! What in a SKILL.md keeps a client from loading it.

use crate::catalog::clients::Client;
use crate::catalog::refusals::{self, Flaw, LARGE_FILE_BYTES, Reaction};
use crate::policy::config::ClientId::{self, *};
use crate::rules::spec::name_invalid::is_odd;
use crate::rules::spec::verdict;
use crate::source::Tree;
use crate::syntax::data::Node;
use crate::syntax::frontmatter::{Frontmatter, Problem};
use crate::syntax::yaml_readers;
use crate::text::{Encoding, Text, paths};
use crate::unit::Location;

/// As much of a skill as decides whether it loads.
pub struct Identity<'a> {
    pub location: &'a Location,
    pub front: Frontmatter,
    pub text: Text,
}

impl<'a> Identity<'a> {
    pub fn read(tree: &Tree, location: &'a Location) -> Self {
        let text = location.text(tree);
        Self { location, front: Frontmatter::parse(text.as_str()), text }
    }

    pub fn refusal(&self, client: &Client, folder: &str) -> Option<&'static str> {
        let (name, description) = (self.front.name(), self.front.description());
        let is_longer = |text: Option<&str>, most: usize| text.is_some_and(|text| text.chars().count() > most);
        let has_unknown_key =
            || self.front.fields.entries().iter().any(|(key, _)| !client.knows_field(key.as_str().unwrap_or_default()));
        let lack = |key| verdict::lack(&self.front, key, client.id);
        let has_none = matches!(self.front.problem, Some(Problem::Absent | Problem::NotFirst | Problem::Unclosed));
        let is_misnamed = cfg!(target_os = "linux") && paths::name(&self.location.file) != "SKILL.md";
        let is_repeated = !yaml_readers::repeated_keys(&self.front.fields).is_empty();
        let flaws = [
            (self.text.encoding.is_wide().then_some(Flaw::Utf16), "it is saved as UTF-16"),
            (
                (self.text.encoding == Encoding::Utf8WithMark).then_some(Flaw::ByteOrderMark),
                "it starts with a byte order mark",
            ),
            ((self.text.encoding == Encoding::NotUtf8).then_some(Flaw::NotUtf8), "it is not UTF-8"),
            (is_misnamed.then_some(Flaw::FileNameCase), "its file is not named SKILL.md"),
            (lack("name").map(Flaw::Name), "it has no name"),
            (lack("description").map(Flaw::Description), "it has no description"),
            (has_none.then_some(Flaw::NoFrontmatter), "it does not start with frontmatter"),
            (is_repeated.then_some(Flaw::RepeatedKey), "its frontmatter has a key twice"),
            (is_longer(name, 64).then_some(Flaw::LongName), "its name is too long"),
            (name.is_some_and(is_odd).then_some(Flaw::OddName), "its name has a character that is not allowed"),
            (is_longer(description, 1024).then_some(Flaw::LongDescription), "its description is too long"),
            ((name != Some(folder)).then_some(Flaw::NameMismatch), "its name is not its folder's"),
            (has_unknown_key().then_some(Flaw::UnknownKey), "its frontmatter has an unknown key"),
            ((self.text.as_str().len() > LARGE_FILE_BYTES).then_some(Flaw::LargeFile), "it is too large"),
        ];
        if !has_none && verdict::on_reading(client.id, &self.front, self.text.as_str()) == Some(Reaction::Refuses) {
            return Some("its frontmatter is not valid");
        }
        flaws
            .into_iter()
            .find(|(flaw, _)| flaw.is_some_and(|flaw| refusals::refuses(client.id, flaw)))
            .map(|(_, why)| why)
    }

    /// OpenClaw and hermes pass over a skill that is for another system.
    pub fn is_for_another_system(&self, client: ClientId) -> bool {
        let systems = match client {
            Openclaw => self.front.openclaw().and_then(|block| block.get("os")),
            Hermes => self.front.fields.get("platforms"),
            _ => None,
        };
        let is_this = |system: &Node| {
            system
                .as_str()
                .is_some_and(|name| name.replace("darwin", "macos").replace("win32", "windows") == std::env::consts::OS)
        };
        systems.is_some_and(|systems| !systems.items().is_empty() && !systems.items().iter().any(is_this))
    }
}
