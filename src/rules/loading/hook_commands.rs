//! The commands of a file's hooks, and the scripts that they start.

use super::part::UnitPart;
use crate::catalog::vocabulary;
use crate::facts::Trigger;
use crate::policy::config::ClientId;
use crate::rules::Subject;
use crate::syntax::data::Node;
use crate::text::{paths, regex};
use crate::unit::File;

pub struct HookCommand<'a> {
    pub event: &'a str,
    /// The command, and then each argument that is given apart.
    pub words: Vec<&'a Node>,
}

impl<'a> HookCommand<'a> {
    /// Those that `client` runs.
    pub fn all(part: &UnitPart<'a>, client: ClientId) -> Vec<Self> {
        let mut all = Vec::new();
        for (key, groups) in part.events().filter(|_| part.is_loaded && part.clients.contains(&client)) {
            let Some(event) = vocabulary::events(client).find(|event| key.as_str() == Some(event)) else { continue };
            for handler in groups.items().iter().filter_map(|group| group.get("hooks")).flat_map(Node::items) {
                let words = ["command", "args"].into_iter().filter_map(|key| handler.get(key)).flat_map(Node::items);
                all.push(Self { event, words: words.collect() });
            }
        }
        all
    }

    pub fn line(&self) -> String {
        self.words.iter().filter_map(|word| word.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The unit's scripts that the command itself names.
    pub fn scripts(&self, subject: &Subject<'a>) -> Vec<&'a File> {
        let line = self.line();
        let names: Vec<&str> = line.split(|c: char| c.is_whitespace() || "/\\\"';".contains(c)).collect();
        hook_scripts(subject).filter(|file| names.contains(&paths::name(&file.path))).collect()
    }
}

/// Every script that the unit's hooks lead to.
pub fn hook_scripts<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a File> + use<'a> {
    subject.unit.files.iter().filter(|file| file.unasked == Some(Trigger::Hook) && file.is_script())
}

/// Whether `offset` is on a line that is a comment.
pub fn is_in_comment(code: &str, offset: usize) -> bool {
    let line = code[..offset].rsplit('\n').next().unwrap_or_default();
    regex!(r"^\s*(#|//|\*|/\*)").is_match(line)
}
