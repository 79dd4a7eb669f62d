//! What in a SKILL.md keeps each client from loading it. A client that is not listed is not known to refuse anything.
//!
//! Five clients were asked: see `bench/clients`. The rows of OpenClaw, hermes and fft_nano are from their source.

use crate::policy::config::ClientId::{self, *};

/// A flaw in a SKILL.md that some clients refuse and others tolerate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    ByteOrderMark,
    NotUtf8,
    Utf16,
    FileNameCase,
    NoFrontmatter,
    /// A space stands before the first `---`.
    IndentedMarker,
    /// YAML that becomes valid once a value is quoted. `syntax::yaml_readers` says who reads such YAML today.
    UnquotedValue,
    /// Any key twice in one map.
    RepeatedKey,
    /// `name`, `description` or `metadata` twice.
    RepeatedField,
    Name(Lack),
    LongName,
    /// It breaks the specification.
    BadName,
    /// It has more than ASCII letters, digits, spaces and `-_.:`, or starts with one of those marks.
    OddName,
    NameMismatch,
    Description(Lack),
    LongDescription,
    UnknownKey,
    LargeFile,
    /// Both ways to invoke it are switched off.
    Unreachable,
    /// Another skill that the client sees has its name.
    Namesake,
}

/// How a field fails to be text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    Absent,
    /// Its key has a capital.
    Capitalised,
    Blank,
    Null,
    /// A list or a map.
    Collection,
    /// A number or a boolean.
    Number,
    Date,
}

/// What a client does with a skill that has a flaw, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reaction {
    /// Its manual forbids the flaw, and it was not run.
    MayRefuse,
    /// Only its older releases refuse the skill.
    OnceRefused,
    /// It loads the skill without its description.
    Undescribed,
    Refuses,
}

use Flaw::*;
use Lack::*;
use Reaction::*;

/// OpenClaw skips a larger SKILL.md.
pub const LARGE_FILE_BYTES: usize = 256_000;

pub fn reaction(client: ClientId, flaw: Flaw) -> Option<Reaction> {
    Some(match (client, flaw) {
        (ClaudeCode | Codex | Openclaw | Hermes | FftNano | Gemini | Copilot | Opencode, FileNameCase) => Refuses,
        (Gemini | Copilot | Opencode | Openclaw, Namesake) => Refuses,

        (ClaudeCode, Unreachable) => Refuses,
        (ClaudeCode, Utf16 | NoFrontmatter | IndentedMarker) => Undescribed,
        (ClaudeCode, Description(Absent | Capitalised | Blank | Null | Collection)) => Undescribed,
        (ClaudeCode, ByteOrderMark) => OnceRefused,

        (Codex, ByteOrderMark | NotUtf8 | Utf16 | NoFrontmatter | RepeatedField | LongName) => Refuses,
        (Codex, Name(Collection) | Description(Absent | Capitalised | Blank | Null | Collection)) => Refuses,
        (Codex, UnquotedValue | LongDescription) => OnceRefused,

        (Gemini, NoFrontmatter | IndentedMarker | Name(Absent) | Description(Absent)) => Refuses,

        (Copilot | Opencode, Utf16 | NoFrontmatter | IndentedMarker | RepeatedKey | RepeatedField) => Refuses,
        (Copilot | Opencode, Name(Null | Collection | Number) | Description(Null | Collection | Number)) => Refuses,
        (Copilot | Opencode, Description(Absent | Capitalised)) => Undescribed,
        (Copilot, Name(Blank) | LongName | OddName | LongDescription) => Refuses,
        (Opencode, Name(Absent | Capitalised | Date) | Description(Date)) => Refuses,
        (Opencode, Description(Blank)) => Undescribed,

        (Openclaw | FftNano, Utf16 | NoFrontmatter | Description(Absent | Capitalised | Blank | Null)) => Refuses,
        (Openclaw, LargeFile | Unreachable) => Refuses,
        (FftNano, Name(Absent | Capitalised | Blank | Null) | BadName | LongName | NameMismatch) => Refuses,
        (FftNano, UnknownKey | LongDescription) => Refuses,

        (Cursor, NoFrontmatter | Name(Absent | Blank | Null) | Description(Absent | Blank | Null)) => MayRefuse,
        _ => return None,
    })
}

pub fn refuses(client: ClientId, flaw: Flaw) -> bool {
    reaction(client, flaw) == Some(Refuses)
}
