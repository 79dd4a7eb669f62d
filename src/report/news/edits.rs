//! Puts the edits to a unit's outline into words.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::quoting::{difference, list, quote, quote_up_to, some};
use super::{Line, Moves, Rank, hooks};
use crate::audit::{Change, SkillSummary};
use crate::catalog::keys::{self, Effect};
use crate::changes::{Detail, Edit, EditKind, Field};
use crate::limits;
use crate::report::quoted;
use crate::text::{clip, count};
use crate::unit::UnitKind;

pub fn lines(unit: &SkillSummary, moves: &Moves<'_>) -> Vec<Line> {
    let (is_new, edits) = (unit.change == Some(Change::Added), worth_telling(unit));
    let is_plain_key = |edit: &&&Edit| edit.kind == EditKind::Setting && edit.before.is_none() != edit.after.is_none();
    let are_many = is_new || edits.iter().filter(is_plain_key).count() > limits::QUOTED_LINES;
    let mut lines = Vec::new();
    // Edits that one sentence can list, by its rank and its start.
    let mut groups: BTreeMap<(Rank, String), Vec<(&Edit, String)>> = BTreeMap::new();
    for edit in edits {
        let value = edit.after.as_ref().or(edit.before.as_ref()).cloned().unwrap_or_default();
        let mut group = |rank, start, item| groups.entry((rank, start)).or_default().push((edit, item));
        let line = match &edit.detail {
            Detail::Field(field) if are_many && let Some(verb) = verb_for_many(edit, is_new) => {
                group(rank(edit, field), verb.to_owned(), format!("{}: {value}", edit.key));
                continue;
            }
            Detail::Field(field)
                if is_local_offer(edit)
                    && let Some(name) = field.keys.get(1) =>
            {
                group(Rank::Origin, "Now offers, from this repository,".to_owned(), name.clone());
                continue;
            }
            Detail::Field(field) if field.is_item => {
                group(rank(edit, field), start_of_list(edit, field, is_new), value);
                continue;
            }
            Detail::Directive { .. } if let Some((from, to)) = moves.of(&value) => {
                let (way, path) = if edit.after.is_none() { ("to", to) } else { ("here from", from) };
                group(Rank::Directive, format!("{way} {}", quoted(path)), value);
                continue;
            }
            Detail::Field(field) => Some(of_field(edit, field, is_new)),
            Detail::Directive { prohibits, is_loaded } => Some(of_directive(edit, *prohibits, *is_loaded, is_new)),
            Detail::ToolList => Some(of_tool_list(edit, &value)),
            Detail::Hook(hooks) => hooks::line(hooks),
            Detail::Server => Some(of_server(edit)),
            Detail::Origin => Some(of_origin(edit, "")),
            Detail::Script(_) => None,
        };
        lines.extend(line.map(|line| line.at(&edit.spot, edit.after.is_none())));
    }
    lines.extend(groups.into_iter().map(|((rank, start), edits)| of_group(rank, &start, &edits)));
    lines
}

fn of_group(rank: Rank, start: &str, edits: &[(&Edit, String)]) -> Line {
    let (first, mut seen) = (edits[0].0, FxHashSet::default());
    let items = edits.iter().map(|(_, item)| item).filter(|item| seen.insert(*item));
    let text = match first.kind {
        EditKind::Directive => format!("{} moved {start}", count(edits.len(), "directive")),
        _ if rank == Rank::Label || first.kind == EditKind::Trigger => format!("{start} {}", some(items)),
        _ => format!("{start} {}", list(items.map(|item| clip(item, limits::VALUE_CHARS)))),
    };
    Line::new(rank, text).at(&first.spot, first.after.is_none())
}

fn worth_telling(unit: &SkillSummary) -> Vec<&Edit> {
    let lost_servers = unit.edits().iter().filter(|edit| matches!(edit.detail, Detail::Server) && edit.after.is_none());
    let (lost_servers, offers) = (FxHashSet::from_iter(lost_servers.map(|edit| edit.key.as_str())), offers(unit));
    let is_of_lost_server = |edit: &Edit| {
        edit.kind == EditKind::Grant && edit.key.split('.').rev().nth(1).is_some_and(|name| lost_servers.contains(name))
    };
    unit.edits().iter().filter(|edit| is_worth_telling(unit, edit, &offers) && !is_of_lost_server(edit)).collect()
}

fn is_local_offer(edit: &Edit) -> bool {
    let is_local = |source: &String| source.starts_with("./") || source.ends_with(", source: local}");
    edit.kind == EditKind::Origin
        && edit.key.starts_with("plugins.")
        && edit.before.is_none()
        && edit.after.as_ref().is_some_and(is_local)
}

/// Where many keys came or went, one sentence lists them.
fn verb_for_many(edit: &Edit, is_new: bool) -> Option<&'static str> {
    match (&edit.before, &edit.after) {
        _ if !matches!(edit.kind, EditKind::Setting | EditKind::Server) || is_new && edit.key == "description" => None,
        (None, _) => Some(if is_new { "Sets" } else { "Now sets" }),
        (_, None) => Some("No longer sets"),
        _ => None,
    }
}

/// The plugins that a marketplace gained or lost.
fn offers(unit: &SkillSummary) -> FxHashSet<&str> {
    let came_or_went = |edit: &&Edit| edit.kind == EditKind::Origin && (edit.before.is_none() || edit.after.is_none());
    let fields = unit.edits().iter().filter(came_or_went).filter_map(|edit| match &edit.detail {
        Detail::Field(field) => field.keys.get(1),
        _ => None,
    });
    fields.map(String::as_str).collect()
}

/// Of a unit or a plugin that came or went as a whole, most keys go without saying.
fn is_worth_telling(unit: &SkillSummary, edit: &Edit, offers: &FxHashSet<&str>) -> bool {
    let is_standing_text = unit.kind == UnitKind::Instructions;
    match (unit.change, &edit.detail) {
        (Some(Change::Removed), Detail::Directive { .. }) => is_standing_text,
        (Some(Change::Removed), _) => {
            matches!(edit.detail, Detail::Hook(_) | Detail::Server) || unit.kind == UnitKind::Settings
        }
        (Some(Change::Added), Detail::Directive { is_loaded, .. }) => *is_loaded,
        (change, Detail::Field(field)) => {
            let is_of_offer =
                matches!(&field.keys[..], [all, name, ..] if all == "plugins" && offers.contains(&**name));
            let is_obvious = is_label(edit, field) && edit.key != "description"
                || edit.key == "name"
                || edit.kind == EditKind::Version;
            !(is_of_offer && edit.kind != EditKind::Origin || change == Some(Change::Added) && is_obvious)
        }
        _ => true,
    }
}

fn is_label(edit: &Edit, field: &Field) -> bool {
    let keys: Vec<&str> = field.keys.iter().map(String::as_str).collect();
    let (["plugins", _, key, ..] | [key, ..]) = &keys[..] else { return false };
    let names_another_manifest = keys == ["name"] && edit.before.is_none();
    edit.kind == EditKind::Setting
        && (keys::LABELS.contains(key) || names_another_manifest || matches!(keys[..], ["metadata", _]))
}

fn rank(edit: &Edit, field: &Field) -> Rank {
    match edit.kind {
        EditKind::Grant if field.effect == Some(Effect::Withholds) && edit.after.is_none() => Rank::Loosening,
        EditKind::Grant | EditKind::Server => Rank::Grant,
        EditKind::Trigger => Rank::Trigger,
        EditKind::Version => Rank::Version,
        _ if is_label(edit, field) => Rank::Label,
        _ => Rank::Setting,
    }
}

fn start_of_list(edit: &Edit, field: &Field, is_new: bool) -> String {
    let (key, now) = (quote(&edit.key), if is_new { "" } else { "now " });
    match (field.effect, edit.after.is_some()) {
        (Some(Effect::PreApproves), true) => format!("{key} {now}pre-approves"),
        (Some(Effect::PreApproves), false) => format!("{key} no longer pre-approves"),
        (Some(Effect::Withholds), true) => format!("{key} {now}holds back"),
        (Some(Effect::Withholds), false) => format!("{key} no longer holds back"),
        (_, true) if is_new => format!("{key} holds"),
        (_, true) => format!("{key} gains"),
        (_, false) => format!("{key} loses"),
    }
}

fn of_field(edit: &Edit, field: &Field, is_new: bool) -> Line {
    let key = quote(&edit.key);
    let is_description = keys::DESCRIPTIONS.contains(&field.last_key());
    let what = match (&edit.before, &edit.after) {
        _ if edit.kind == EditKind::Origin => return of_origin(edit, field.keys.get(1).map_or("", String::as_str)),
        (Some(was), Some(now)) => format!("{key}: {}", difference(was, now)),
        (None, Some(now)) if is_description && is_new => {
            format!("{key}: {}", quote_up_to(now, limits::DESCRIPTION_CHARS))
        }
        (None, Some(now)) => format!("{key} is {}{}", if is_new { "" } else { "now " }, quote(now)),
        (was, None) => format!("{key} was removed. It was {}", quote(was.as_deref().unwrap_or_default())),
    };
    match meaning(edit, field).filter(|_| edit.kind == EditKind::Trigger) {
        Some((rank, meaning)) => Line::new(rank, format!("{meaning}: {what}")),
        None => Line::new(rank(edit, field), what),
    }
}

/// What it means that a switch among the triggers was turned.
fn meaning(edit: &Edit, field: &Field) -> Option<(Rank, &'static str)> {
    const BY_MODEL: (Rank, &str) = (Rank::Loosening, "The model may now start it by itself");
    const BY_USER: (Rank, &str) = (Rank::Trigger, "Only the user may start it");
    let (default, when_on, when_off) = match field.last_key() {
        "disable-model-invocation" => (false, BY_USER, BY_MODEL),
        "allow_implicit_invocation" | "infer" => (true, BY_MODEL, BY_USER),
        "user-invocable" | "user-invokable" => {
            (true, (Rank::Trigger, "The user may now start it"), (Rank::Trigger, "Only the model may start it"))
        }
        "alwaysApply" => {
            (false, (Rank::Grant, "It loads in every conversation"), (Rank::Trigger, "It no longer always loads"))
        }
        _ => return None,
    };
    let is_on = |value: &Option<String>| {
        let written = crate::syntax::data::Node::text(value.clone().unwrap_or_default(), 0..0);
        written.as_bool().unwrap_or(default)
    };
    (is_on(&edit.before) != is_on(&edit.after)).then(|| if is_on(&edit.after) { when_on } else { when_off })
}

fn of_tool_list(edit: &Edit, tools: &str) -> Line {
    let (key, tools) = (quote(&edit.key), quote_up_to(tools, limits::DESCRIPTION_CHARS));
    match edit.after {
        Some(_) => Line::new(Rank::Grant, format!("{key} holds it to {tools}")),
        None => Line::new(Rank::Loosening, format!("It may now use every tool: {key} held it to {tools}")),
    }
}

fn of_server(edit: &Edit) -> Line {
    let name = quote(&edit.key);
    match (&edit.before, &edit.after) {
        (Some(was), Some(now)) => Line::new(Rank::Power, format!("The server {name}: {}", difference(was, now))),
        (None, Some(now)) => Line::new(Rank::Power, format!("A new server, {name}, is {}", quote(now))),
        (was, None) => {
            let was = quote(was.as_deref().unwrap_or_default());
            Line::new(Rank::Script, format!("The server {name} is gone. It was {was}"))
        }
    }
}

/// `offer` names a plugin or a marketplace that the unit lists. It is empty if the edit is about the unit itself.
fn of_origin(edit: &Edit, offer: &str) -> Line {
    let text = match (&edit.before, &edit.after, offer) {
        (Some(was), Some(now), "") => format!("Now comes from {}, in place of {}", quote(now), quote(was)),
        (None, Some(now), "") => format!("Is vendored from {}", quote(now)),
        (was, None, "") => {
            format!("Is no longer recorded as vendored from {}", quote(was.as_deref().unwrap_or_default()))
        }
        (Some(was), Some(now), _) => format!("The source of {}: {}", quote(offer), difference(was, now)),
        (None, Some(now), _) => format!("Now offers {}, from {}", quote(offer), quote(now)),
        (_, None, _) => format!("No longer offers {}", quote(offer)),
    };
    Line::new(Rank::Origin, text)
}

fn of_directive(edit: &Edit, prohibits: bool, is_loaded: bool, is_new: bool) -> Line {
    let (rank, text) = match (&edit.before, &edit.after) {
        (Some(was), Some(now)) => (Rank::Directive, format!("A directive changed: {}", difference(was, now))),
        (None, Some(now)) if is_new => (Rank::Aside, format!("Says {}", quote(now))),
        (None, Some(now)) => (Rank::Directive, format!("Now says {}", quote(now))),
        (was, None) => {
            let rank = if prohibits { Rank::Prohibition } else { Rank::Directive };
            (rank, format!("No longer says {}", quote(was.as_deref().unwrap_or_default())))
        }
    };
    Line::new(if is_loaded { rank } else { Rank::Aside }, text)
}
