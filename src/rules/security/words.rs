//! How facts are put into words. Nothing may branch on what these give.

use crate::facts::{Concealment, Origin, Trigger};
use crate::limits;
use crate::text::{clip, with_ellipses};
use crate::unit::UnitKind;

/// A phrase as it is, and a name or a path as code.
pub fn origin(origin: &Origin) -> String {
    match origin {
        Origin::Output(command) => format!("the output of `{command}`"),
        Origin::KeychainItem(item) => format!("`{item}` from the keychain"),
        _ if origin.is_identifier() => format!("`{}`", origin.text()),
        _ => origin.name().into_owned(),
    }
}

/// A path or a command, short enough for a message.
pub fn code(text: &str) -> String {
    format!("`{}`", clip(&with_ellipses(text), limits::QUOTED_CHARS))
}

pub fn concealment(how: Concealment) -> &'static str {
    match how {
        Concealment::Comment => "in a comment",
        Concealment::Invisible => "in invisible characters",
        Concealment::LookAlike => "in look-alike letters",
        Concealment::Encoded => "in encoded text",
    }
}

pub fn trigger(trigger: Trigger) -> &'static str {
    match trigger {
        Trigger::Hook => "in a hook",
        Trigger::Server => "as a server",
        Trigger::Helper => "as a helper of the client",
        Trigger::Install => "on install",
        Trigger::Load => "as the skill loads",
        Trigger::LaterSessions => "in later sessions",
        Trigger::Schedule => "again and again, without the skill",
        Trigger::TestCollection => "whenever tests are collected",
        Trigger::PythonStart => "whenever Python starts",
    }
}

pub fn new_host(kind: UnitKind) -> &'static str {
    if kind == UnitKind::Skill { "a host new to this skill" } else { "a host that is new here" }
}
