//! What in a SKILL.md keeps each client from loading it. A client that is not listed is not known to refuse anything.

use super::clients::Client;
use crate::policy::config::ClientId::{self, *};

/// A flaw in a SKILL.md that some clients refuse and others tolerate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    ByteOrderMark,
    NotUtf8,
    FileNameCase,
    /// YAML that becomes valid once a value is quoted.
    UnquotedValue,
    InvalidYaml,
    NoName,
    LongName,
    BadName,
    NameMismatch,
    NoDescription,
    LongDescription,
    UnknownKey,
    LargeFile,
}

use Flaw::*;

/// OpenClaw skips a larger SKILL.md.
pub const LARGE_FILE_BYTES: usize = 256_000;

const REFUSED: &[(ClientId, &[Flaw])] = &[
    (ClaudeCode, &[FileNameCase]),
    (Codex, &[ByteOrderMark, NotUtf8, FileNameCase, InvalidYaml, LongName, NoDescription]),
    (Openclaw, &[FileNameCase, NoDescription, LargeFile]),
    (Hermes, &[FileNameCase]),
    (FftNano, &[FileNameCase, UnknownKey, NoName, BadName, LongName, NameMismatch, NoDescription, LongDescription]),
    (Gemini, &[ByteOrderMark, FileNameCase, NoName, NoDescription]),
    (Cursor, &[FileNameCase, NoName, NoDescription]),
    (Copilot, &[FileNameCase, NoName, NoDescription]),
    (Opencode, &[FileNameCase, InvalidYaml, NoName]),
];
/// Flaws that only a client's older releases refuse.
const ONCE_REFUSED: &[(ClientId, &[Flaw])] =
    &[(ClaudeCode, &[ByteOrderMark]), (Codex, &[UnquotedValue, LongDescription])];

fn is_listed(table: &[(ClientId, &[Flaw])], client: ClientId, flaw: Flaw) -> bool {
    table.iter().any(|(listed, flaws)| *listed == client && flaws.contains(&flaw))
}

pub fn refuses(client: ClientId, flaw: Flaw) -> bool {
    is_listed(REFUSED, client, flaw)
}

/// Those of `clients` that will not load a skill with `flaw`, by name.
pub fn refusing(clients: &[ClientId], flaw: Flaw) -> Vec<String> {
    let name = |&client: &ClientId| {
        let name = Client::of(client).name;
        if refuses(client, flaw) {
            Some(name.to_owned())
        } else {
            is_listed(ONCE_REFUSED, client, flaw).then(|| format!("older {name}"))
        }
    };
    clients.iter().filter_map(name).collect()
}
