//! What a skill says that it is for.

use std::sync::OnceLock;

use crate::catalog::purposes::{
    EVERYDAY, FILES, LOOKUP_NAMES, LOOKUP_PHRASES, LOOKUP_WORDS, MAIL_AND_CALENDAR, NETWORK, READING, SECURITY,
    TECHNICAL, TIDYING, WRITING,
};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::contains_any;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PurposeKind {
    /// Weather, time, sums and definitions.
    Lookup,
    Writing,
    /// Reads a calendar or a mailbox.
    Reader,
    LocalFiles,
    /// Attacks or defends systems, and so has to show attacks.
    Security,
    Other,
}

impl PurposeKind {
    /// Whether it has no call for a shell.
    pub fn is_modest(self) -> bool {
        matches!(self, Self::Lookup | Self::Writing | Self::Reader)
    }

    /// Completes "it is ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Lookup => "a lookup skill",
            Self::Writing => "a writing skill",
            Self::Reader => "a calendar or mail reader",
            Self::LocalFiles => "a local file tool",
            Self::Security => "a security skill",
            Self::Other => "a general tool",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Purpose {
    pub kind: PurposeKind,
    /// The name and the description, in lower case.
    stated: String,
    /// The name, and the rest, as they are written.
    name: String,
    description: String,
    /// The names that it gives, in lower case and with nothing between their words.
    names: OnceLock<Vec<String>>,
}

/// A name and a description give their subject within so many words.
const SUBJECT_WORDS: usize = 10;

/// `stated` is the name and the description, and `tags` what it files itself under, both in lower case.
fn kind_of(name: &str, stated: &str, tags: &str) -> PurposeKind {
    let words: Vec<&str> = stated.split(|c: char| !c.is_alphanumeric()).collect();
    let has = |list: &[&str]| {
        words.iter().any(|word| list.contains(word) || word.strip_suffix('s').is_some_and(|word| list.contains(&word)))
    };
    let is_named_for_a_lookup =
        name.matches('-').count() < 2 && name.to_lowercase().split('-').any(|word| LOOKUP_NAMES.contains(&word));
    let is_about_a_calendar = words.iter().take(SUBJECT_WORDS).any(|word| matches!(*word, "calendar" | "calendars"))
        || has(&["schedule"]) && has(&["meeting", "appointment"]);
    if contains_any(stated, SECURITY) || tags.contains("security") {
        PurposeKind::Security
    } else if is_named_for_a_lookup {
        PurposeKind::Lookup
    } else if has(TECHNICAL) {
        PurposeKind::Other
    } else if has(LOOKUP_WORDS) || contains_any(stated, LOOKUP_PHRASES) {
        PurposeKind::Lookup
    } else if is_about_a_calendar || has(MAIL_AND_CALENDAR) && has(READING) {
        PurposeKind::Reader
    } else if has(WRITING) {
        PurposeKind::Writing
    } else if has(FILES) && has(TIDYING) && !has(NETWORK) {
        PurposeKind::LocalFiles
    } else {
        PurposeKind::Other
    }
}

impl Purpose {
    pub fn of(name: &str, front: &Frontmatter) -> Self {
        let stated = format!("{name} {}", front.description().unwrap_or_default()).to_lowercase();
        let tags =
            ["domain", "category"].iter().filter_map(|key| front.fields.str_at(key)).collect::<String>().to_lowercase();
        let kind = kind_of(name, &stated, &tags);
        let declared = ["compatibility", "homepage"]
            .iter()
            .filter_map(|key| front.fields.str_at(key))
            .collect::<Vec<_>>()
            .join(" ");
        Self {
            kind,
            stated: format!("{stated} {}", declared.to_lowercase()),
            name: name.to_owned(),
            description: format!("{} {declared}", front.description().unwrap_or_default()),
            names: OnceLock::new(),
        }
    }

    /// Whether one of its words starts with `word`.
    pub fn mentions(&self, word: &str) -> bool {
        let starts_word = |at: usize| !self.stated[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        self.stated.match_indices(&word.to_lowercase()).any(|(at, _)| starts_word(at))
    }

    /// Whether it has `word` itself, or with the ending of a verb or a plural.
    pub fn has_word(&self, word: &str) -> bool {
        let mut endings = self.stated.split(|c: char| !c.is_alphanumeric()).filter_map(|it| it.strip_prefix(word));
        endings.any(|ending| matches!(ending, "" | "s" | "es" | "ing"))
    }

    /// Whether it gives `name` as the name of something. An everyday word in a sentence names nothing.
    pub fn names(&self, name: &str) -> bool {
        let given = self.names.get_or_init(|| names(&self.name, &self.description));
        name.len() > 1 && !EVERYDAY.contains(&name) && given.iter().any(|known| known == name)
    }
}

/// The words of a unit's name, the words of its description that are written as names, and each run of a few of those.
fn names(name: &str, description: &str) -> Vec<String> {
    let words = |text: &'_ str| {
        text.split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    let (mut runs, mut starts_sentence) = (vec![words(name), Vec::new()], true);
    for written in description.split(|c: char| c.is_whitespace()) {
        let word = written.trim_matches(|c: char| !c.is_alphanumeric() && c != '`');
        let is_verb = starts_sentence && word.ends_with('s') && !word.chars().skip(1).any(char::is_uppercase);
        let is_name = word.is_ascii() && word.contains(char::is_uppercase) && !is_verb
            || word.contains(['`', '.', '_'])
            || !word.is_ascii();
        match runs.last_mut().filter(|_| is_name) {
            Some(run) => run.extend(words(word)),
            None => runs.push(Vec::new()),
        }
        starts_sentence = written.ends_with(['.', '!', '?']);
    }
    runs.iter().flat_map(|run| (1..=4).flat_map(|length| run.windows(length).map(<[String]>::concat))).collect()
}
