//! What in a SKILL.md keeps a client from loading it.

use crate::catalog::clients::Client;
use crate::catalog::refusals::{self, Flaw, LARGE_FILE_BYTES};
use crate::policy::config::ClientId::{self, *};
use crate::source::Tree;
use crate::syntax::data::Node;
use crate::syntax::frontmatter::{Frontmatter, Problem};
use crate::text::{Encoding, paths};
use crate::unit::Location;

/// As much of a skill as decides whether it loads.
pub struct Identity<'a> {
    pub location: &'a Location,
    pub front: Frontmatter,
    encoding: Encoding,
    size: usize,
}

impl<'a> Identity<'a> {
    pub fn read(tree: &Tree, location: &'a Location) -> Self {
        let text = location.text(tree);
        Self { location, front: Frontmatter::parse(text.as_str()), encoding: text.encoding, size: text.as_str().len() }
    }

    pub fn refusal(&self, client: &Client, folder: &str) -> Option<&'static str> {
        let (name, description) = (self.front.name(), self.front.description());
        let is_longer = |text: Option<&str>, most: usize| text.is_some_and(|text| text.chars().count() > most);
        let has_unknown_key =
            || self.front.fields.entries().iter().any(|(key, _)| !client.knows_field(key.as_str().unwrap_or_default()));
        let flaws = [
            (Flaw::ByteOrderMark, self.encoding == Encoding::Utf8WithMark, "it starts with a byte order mark"),
            (Flaw::NotUtf8, self.encoding == Encoding::NotUtf8, "it is not UTF-8"),
            (
                Flaw::FileNameCase,
                cfg!(target_os = "linux") && paths::name(&self.location.file) != "SKILL.md",
                "its file is not named SKILL.md",
            ),
            (
                Flaw::InvalidYaml,
                matches!(self.front.problem, Some(Problem::Invalid(_))),
                "its frontmatter is not valid",
            ),
            (Flaw::NoName, name.is_none(), "it has no name"),
            (Flaw::NoDescription, description.is_none(), "it has no description"),
            (Flaw::LongName, is_longer(name, 64), "its name is too long"),
            (Flaw::LongDescription, is_longer(description, 1024), "its description is too long"),
            (Flaw::NameMismatch, name != Some(folder), "its name is not its folder's"),
            (Flaw::UnknownKey, has_unknown_key(), "its frontmatter has an unknown key"),
            (Flaw::LargeFile, self.size > LARGE_FILE_BYTES, "it is too large"),
        ];
        let flaw = flaws.into_iter().find(|(flaw, has_it, _)| *has_it && refusals::refuses(client.id, *flaw));
        if self.encoding.is_wide() { Some("it is saved as UTF-16") } else { flaw.map(|(.., why)| why) }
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
