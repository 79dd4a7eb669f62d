//! The fields that each client wants in its files, and what it costs to give it something else.
//!
//! A key that is not listed may hold anything. The record in `tests/fixtures/clients` confirms each cost.

mod agent_plugins;
mod claude;
mod claude_settings;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;

pub use claude::SKILL_HOOKS;

use super::agent_files::{Base, Form};
use super::strictness::Loss;
use crate::policy::config::ClientId::{self, *};

type Words = &'static [&'static str];

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Null,
    Text,
    Flag,
    Number,
    /// One of these words.
    Word(Words),
    /// Text that passes the test, and what to call such text.
    Like(fn(&str) -> bool, &'static str),
    /// A number that passes the test, and what to call such a number.
    Amount(fn(f64) -> bool, &'static str),
    List(&'static Shape),
    /// Any keys, each with such a value.
    Map(&'static Shape),
    /// A map from hook events to lists of these. The event decides what a fault below it costs.
    Events(fn(&str) -> Loss, &'static Shape),
    /// The fields come in groups, so that objects can share some.
    Object(&'static [&'static [Field]]),
    /// The same, with no other key.
    Closed(&'static [&'static [Field]]),
    /// The first of these that is of the value's type.
    Either(&'static [Shape]),
    /// Each of these in turn, up to the first that does not fit.
    Each(&'static [Shape]),
    /// It may stand under one of these keys, or by itself.
    Wrapped(Words, &'static Shape),
    /// The word under this key chooses the fields. The empty word is for an object without that key.
    Tagged(&'static str, &'static [(Words, &'static [Field])]),
    /// An object has the first shape if it has one of these keys, and otherwise the second.
    Having(Words, &'static Shape, &'static Shape),
    /// A fault in here has this cost, and not that of the shape around it.
    Costs(Loss, &'static Shape),
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// One or more.
    pub keys: Words,
    pub shape: Shape,
    pub presence: Presence,
    /// What to do if it is missing or stray.
    pub advice: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Optional,
    /// At least one of the keys.
    Required,
    /// It does not belong here, at this cost.
    Stray(Loss),
}

use Shape::*;

const fn may(keys: Words, shape: Shape) -> Field {
    Field { keys, shape, presence: Presence::Optional, advice: "" }
}

const fn must(keys: Words, shape: Shape) -> Field {
    needs(keys, shape, "Add it.")
}

const fn needs(keys: Words, shape: Shape, advice: &'static str) -> Field {
    Field { keys, shape, presence: Presence::Required, advice }
}

const fn stray(keys: Words, advice: &'static str) -> Field {
    barred(keys, Loss::Value, advice)
}

const fn barred(keys: Words, loss: Loss, advice: &'static str) -> Field {
    Field { keys, shape: Any, presence: Presence::Stray(loss), advice }
}

const TEXTS: Shape = List(&Text);
const TEXT_OR_TEXTS: Shape = Either(&[Text, TEXTS]);
const TABLE: Shape = Map(&Any);
const FILLED: Shape = Like(|text| !text.is_empty(), "text that is not empty");
const URL: Shape = Like(|text| url::Url::parse(text).is_ok() || text.contains("${"), "a whole address");
const WHOLE: Shape = Amount(|number| number.fract() == 0.0, "a whole number");
const COUNT: Shape = Amount(|number| number.fract() == 0.0 && number >= 0.0, "a whole number of 0 or more");
const POSITIVE_COUNT: Shape = Amount(|number| number.fract() == 0.0 && number > 0.0, "a whole number of 1 or more");
const POSITIVE: Shape = Amount(|number| number > 0.0, "a number above 0");
const UNDER_HOOKS: &str = "Put the events inside `\"hooks\": { … }`.";
const IN_A_GROUP: &str = "Put the handlers in a list: `{ \"hooks\": [ … ] }`.";
const ADD_TYPE: Field = needs(&["type"], Text, "Add `\"type\": \"command\"`, or whichever type it is.");

const MARKETPLACE_NAME: Shape = Like(is_marketplace_name, "a name of letters, digits, `-` and `_`");

fn is_marketplace_name(name: &str) -> bool {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_plain && !name.is_empty() && !name.starts_with('.')
}

/// For the clients that tell a server's type from its fields, and are not known to refuse any.
const UNTYPED_SERVERS: Shape = Map(&Object(&[&[
    must(&["command", "url", "httpUrl", "tcp"], Text),
    may(&["args"], List(&Any)),
    may(&["env", "headers"], TABLE),
]]));
const PLUGIN_SERVERS: Shape = Wrapped(&["mcpServers", "mcp_servers", "servers"], &UNTYPED_SERVERS);

/// What `client` wants of a whole data file, or of a prompt's frontmatter.
pub fn of(client: ClientId, form: Form, base: Base, path: &str) -> Shape {
    match client {
        ClaudeCode => claude::of(form, base),
        Codex => codex::of(form),
        Gemini => gemini::of(form),
        Cursor => cursor::of(form, base),
        Copilot => copilot::of(form, base, path),
        Opencode => opencode::of(form),
        AgentPlugins => agent_plugins::of(form),
        _ => Any,
    }
}

/// The fields, besides the name and the description, over which `client` skips a skill.
pub fn of_skill(client: ClientId) -> Shape {
    match client {
        Codex => codex::SKILL,
        Copilot => copilot::SKILL,
        _ => Any,
    }
}
