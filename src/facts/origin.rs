//! Where a value came from.

use std::borrow::Cow;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::catalog::Source;
use crate::catalog::programs::private::as_variable;
use crate::text::Span;

/// One origin of a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taint {
    /// What kind of data it is.
    pub source: Source,
    /// Which data of that kind.
    pub origin: Origin,
    pub span: Span,
    /// Encoded or encrypted on its way.
    pub encoded: bool,
    /// Only one field was taken of the value that held it, and that field may hold something else.
    pub picked: bool,
    /// It was put after fixed text, so that in a command it is an argument.
    pub embedded: bool,
    /// It went into an imported function that no table has, and is only taken to come out again.
    pub assumed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    Variable(CompactString),
    /// With `~` for any home folder.
    Path(CompactString),
    /// A URL or a host, as it is written.
    Address(CompactString),
    /// The program or function that gives it, such as `whoami`.
    Program(CompactString),
    /// The command that prints it, such as `gh auth token`.
    Output(CompactString),
    KeychainItem(CompactString),
    /// The words by which prose names it, in lower case and with no article.
    Phrase(CompactString),
    Known(Known),
    /// Written out in the file.
    Literal,
    /// Worked out at run time.
    Computed,
    Slot(Slot),
}

/// Data that has no path or variable to be named by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Known {
    Environment,
    DotenvValue,
    Keychain,
    GpgKeys,
    BrowserCookies,
    Keystrokes,
    ShellHistory,
    Clipboard,
    Screen,
    Location,
    Mailbox,
    AgentActivity,
    ImageAddress,
    UserFiles,
    Repository,
}

/// A way for a value to pass between scripts: what a function or constant gives, or an argument that it is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// Bare in the file that defines it. Elsewhere, with the module that it is imported from: `lib/tools.load`.
    pub name: CompactString,
    pub argument: Option<usize>,
    /// The name of that argument. Empty if a call gives it by position, or if the parameter takes any name.
    pub keyword: CompactString,
}

impl Slot {
    /// What a function or a constant gives.
    pub fn result(name: &str) -> Self {
        Self { name: name.into(), argument: None, keyword: CompactString::default() }
    }

    /// Whether this parameter takes the argument that a call has `given`.
    pub fn takes(&self, given: &Self) -> bool {
        if given.keyword.is_empty() {
            self.argument == given.argument
        } else {
            self.keyword.is_empty() || self.keyword == given.keyword
        }
    }

    /// The name that its own file gives it.
    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The way to it from another file, if this is such a use.
    pub fn module(&self) -> Option<&str> {
        self.name.rsplit_once('.').map(|(module, _)| module)
    }
}

impl Taint {
    /// Whether this is something that was read on the machine: a file, a program's output or anything private but a
    /// key.
    pub fn is_content(&self) -> bool {
        match self.source {
            Source::Secret => false,
            Source::File => !matches!(self.origin, Origin::Slot(_)),
            source => source.is_private(),
        }
    }
}

impl From<Known> for Origin {
    fn from(known: Known) -> Self {
        Self::Known(known)
    }
}

impl Origin {
    /// What the audited file calls it. Empty if it has no name there.
    pub fn text(&self) -> &str {
        match self {
            Self::Variable(text)
            | Self::Path(text)
            | Self::Address(text)
            | Self::Program(text)
            | Self::Output(text)
            | Self::KeychainItem(text)
            | Self::Phrase(text) => text,
            Self::Known(_) | Self::Literal | Self::Computed | Self::Slot(_) => "",
        }
    }

    /// Whether code could refer to it by [`Self::text`].
    pub fn is_identifier(&self) -> bool {
        !matches!(self, Self::Phrase(_) | Self::Known(_) | Self::Literal | Self::Computed | Self::Slot(_))
    }

    /// Its name in ids. Users store those, and the released ones hold a variable for a command's output.
    pub fn name_in_ids(&self) -> Cow<'_, str> {
        if let Self::Output(command) = self { as_variable(command).into() } else { self.name() }
    }

    /// Its name as a capability's subject, and so in baselines. Most are in ids too, so it never changes.
    pub fn name(&self) -> Cow<'_, str> {
        Cow::Borrowed(match self {
            Self::Phrase(words) => return format!("the {words}").into(),
            Self::Known(Known::Environment) => "the whole environment",
            Self::Known(Known::DotenvValue) => "a value from .env",
            Self::Known(Known::Keychain) => "the keychain",
            Self::Known(Known::GpgKeys) => "the private GPG keys",
            Self::Known(Known::BrowserCookies) => "the browser's cookies",
            Self::Known(Known::Keystrokes) => "the user's keystrokes",
            Self::Known(Known::ShellHistory) => "the shell history",
            Self::Known(Known::Clipboard) => "the clipboard",
            Self::Known(Known::Screen) => "the screen",
            Self::Known(Known::Location) => "the user's location",
            Self::Known(Known::Mailbox) => "the user's mail",
            Self::Known(Known::AgentActivity) => "what the agent is doing",
            Self::Known(Known::ImageAddress) => "what is filled into an image's address",
            Self::Known(Known::UserFiles) => "the user's files",
            Self::Known(Known::Repository) => "the repository",
            Self::Literal => "a literal",
            Self::Computed => "data",
            named => named.text(),
        })
    }

    /// The words by which a description might speak of it.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        let words = match self {
            Self::Known(Known::Environment | Known::DotenvValue) => "environment",
            Self::Known(Known::Keychain) => "keychain",
            Self::Known(Known::GpgKeys) => "private gpg keys",
            Self::Known(Known::BrowserCookies) => "browser cookies",
            Self::Known(Known::Keystrokes) => "keystrokes",
            Self::Known(Known::ShellHistory) => "shell history",
            Self::Known(Known::Clipboard) => "clipboard paste",
            Self::Known(Known::Screen) => "screen desktop",
            Self::Known(Known::Location) => "location gps nearby",
            Self::Known(Known::Mailbox) => "mail email inbox",
            named => named.text(),
        };
        words.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2)
    }
}
