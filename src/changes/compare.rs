//! The difference between two outlines.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::outline::{Field, Hook, Origin, Outline, Spot};
use super::pairing::{Pair, Pairing};
use crate::catalog::keys::Effect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EditKind {
    Trigger,
    Grant,
    Hook,
    Server,
    Script,
    Setting,
    Directive,
    Origin,
    Version,
}

/// One thing that was added, changed or removed.
#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    pub kind: EditKind,
    /// In the new version, or for a removal in the old one.
    #[serde(flatten)]
    pub spot: Spot,
    /// What it is about: a key, an event, a server or a script. Empty for a directive.
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
    #[serde(skip)]
    pub detail: Detail,
}

/// What a report or a rule needs beyond the two values.
#[derive(Clone, Debug)]
pub enum Detail {
    /// The new field, or for a removal the old one.
    Field(Field),
    /// A list that limits tools came or went as a whole.
    ToolList,
    Hook(Box<[Option<Hook>; 2]>),
    /// With a hook that runs the script, as it was and as it is.
    Script(Box<[Option<Hook>; 2]>),
    Directive {
        prohibits: bool,
        is_loaded: bool,
    },
    Server,
    Origin,
}

impl Edit {
    fn of<T>(kind: EditKind, pair: Pair<'_, T>, show: impl Fn(&T) -> String, about: (&Spot, String, Detail)) -> Self {
        let (spot, key, detail) = about;
        Self { kind, spot: spot.clone(), key, before: pair.0.map(&show), after: pair.1.map(&show), detail }
    }
}

/// A unit that was added or removed is compared with an empty outline.
pub fn compare(before: &Outline, after: &Outline) -> Vec<Edit> {
    [
        fields(EditKind::Trigger, &before.triggers, &after.triggers),
        grants(before, after),
        hooks(before, after),
        servers(before, after),
        scripts(before, after),
        fields(EditKind::Setting, &before.settings, &after.settings),
        directives(before, after),
        fields(EditKind::Origin, &before.sources, &after.sources),
        origin(before.origin.as_ref(), after.origin.as_ref()),
        fields(EditKind::Version, &before.versions, &after.versions),
    ]
    .concat()
}

/// Each pair with its newer side.
fn with_latest<T>(pairs: Vec<Pair<'_, T>>) -> impl Iterator<Item = (Pair<'_, T>, &T)> {
    pairs.into_iter().filter_map(|pair| Some((pair, pair.1.or(pair.0)?)))
}

fn fields(kind: EditKind, before: &[Field], after: &[Field]) -> Vec<Edit> {
    let pairs = Pairing::new(before, after, |field| (&field.file, &field.keys, field.effect, &field.value.digest))
        .by(|field| (!field.is_item).then_some((&field.file, &field.keys)))
        .finish();
    let edit = |(pair, field): (Pair<'_, Field>, &Field)| {
        Edit::of(kind, pair, |it| it.value.text.clone(), (&field.spot, field.key(), Detail::Field(field.clone())))
    };
    with_latest(pairs).map(edit).collect()
}

/// Losing the last entries of a list that limits tools gives every tool, and so is not a removal like the others.
fn grants(before: &Outline, after: &Outline) -> Vec<Edit> {
    let (old, new) = (tool_lists(before), tool_lists(after));
    let is_of_whole_list = |field: &Field| {
        let list = (&field.file, &field.keys);
        old.contains_key(&list) != new.contains_key(&list)
    };
    let rest = |outline: &Outline| -> Vec<Field> {
        outline.grants.iter().filter(|field| !is_of_whole_list(field)).cloned().collect()
    };
    let mut edits = Vec::new();
    let mut seen = FxHashSet::default();
    for field in before.grants.iter().chain(&after.grants).filter(|field| is_of_whole_list(field)) {
        let list = (&field.file, &field.keys);
        if seen.insert(list) {
            let about = (&field.spot, field.key(), Detail::ToolList);
            edits.push(Edit::of(EditKind::Grant, (old.get(&list), new.get(&list)), |tools| tools.join(", "), about));
        }
    }
    edits.extend(fields(EditKind::Grant, &rest(before), &rest(after)));
    edits
}

/// The lists that limit tools, by their file and keys. One that holds a wildcard limits nothing.
fn tool_lists(outline: &Outline) -> FxHashMap<(&String, &Vec<String>), Vec<&str>> {
    let mut lists: FxHashMap<_, Vec<&str>> = FxHashMap::default();
    for field in outline.grants.iter().filter(|field| field.effect == Some(Effect::Limits)) {
        lists.entry((&field.file, &field.keys)).or_default().push(&field.value.text);
    }
    lists.retain(|_, tools| !tools.iter().any(|tool| *tool == "*" || tool.eq_ignore_ascii_case("all")));
    lists
}

fn hooks(before: &Outline, after: &Outline) -> Vec<Edit> {
    let pairs = Pairing::new(&before.hooks, &after.hooks, Hook::identity)
        .by(|hook| Some((&hook.event, &hook.action.digest)))
        .by(|hook| Some((&hook.event, hook.scripts.last()?)))
        .by(|hook| Some(&hook.action.digest))
        .by(|hook| Some((&hook.event, &hook.matcher)))
        .finish();
    let edit = |(pair, hook): (Pair<'_, Hook>, &Hook)| {
        let detail = Detail::Hook(Box::new([pair.0.cloned(), pair.1.cloned()]));
        Edit::of(EditKind::Hook, pair, Hook::describe, (&hook.spot, hook.event.clone(), detail))
    };
    with_latest(pairs).map(edit).collect()
}

fn servers(before: &Outline, after: &Outline) -> Vec<Edit> {
    let pairs = Pairing::new(&before.servers, &after.servers, |server| (&server.name, &server.target.digest))
        .by(|server| Some(&server.name))
        .finish();
    let mut edits = Vec::new();
    for (pair, server) in with_latest(pairs) {
        let about = (&server.spot, server.name.clone(), Detail::Server);
        edits.push(Edit::of(EditKind::Server, pair, |server| server.target.text.clone(), about));
    }
    // The options of a server that is gone went with it.
    let kept: FxHashSet<&String> = after.servers.iter().map(|server| &server.name).collect();
    let options = |outline: &Outline| -> Vec<Field> {
        outline.servers.iter().filter(|it| kept.contains(&it.name)).flat_map(|it| it.options.clone()).collect()
    };
    edits.extend(fields(EditKind::Server, &options(before), &options(after)));
    edits
}

fn scripts(before: &Outline, after: &Outline) -> Vec<Edit> {
    let pairs = Pairing::new(&before.scripts, &after.scripts, |script| (&script.name, &script.digest))
        .by(|script| Some(&script.name))
        .finish();
    let (old, new) = (hooks_by_script(before), hooks_by_script(after));
    let mut edits = Vec::new();
    for (pair, script) in with_latest(pairs) {
        let hooks = [&old, &new].map(|hooks| hooks.get(&script.name).copied().cloned());
        let about = (&script.spot, script.name.clone(), Detail::Script(Box::new(hooks)));
        edits.push(Edit::of(EditKind::Script, pair, |it| format!("{} ({:.12})", it.name, it.digest), about));
    }
    edits
}

/// Of several hooks that run a script, the one that is most likely to refuse.
fn hooks_by_script(outline: &Outline) -> FxHashMap<&String, &Hook> {
    let mut hooks: Vec<&Hook> = outline.hooks.iter().rev().collect();
    hooks.sort_by_key(|hook| hook.refusal);
    hooks.into_iter().flat_map(|hook| hook.scripts.iter().map(move |name| (name, hook))).collect()
}

fn directives(before: &Outline, after: &Outline) -> Vec<Edit> {
    let pairs = Pairing::new(&before.directives, &after.directives, |directive| &directive.sentence.digest)
        .by_likeness(|directive| &directive.sentence.text)
        .finish();
    let mut edits = Vec::new();
    for (pair, directive) in with_latest(pairs) {
        let detail = Detail::Directive { prohibits: directive.prohibits, is_loaded: directive.is_loaded };
        let about = (&directive.spot, String::new(), detail);
        edits.push(Edit::of(EditKind::Directive, pair, |it| it.sentence.text.clone(), about));
    }
    edits
}

fn origin(before: Option<&Origin>, after: Option<&Origin>) -> Vec<Edit> {
    // An update that names no version shows only in its hash.
    let is_named_alike = before.map(Origin::describe) == after.map(Origin::describe);
    let describe = if is_named_alike { Origin::describe_pinned } else { Origin::describe };
    let latest = after.or(before).filter(|_| before.map(describe) != after.map(describe));
    let edit = |origin: &Origin| {
        Edit::of(EditKind::Origin, (before, after), describe, (&origin.spot, String::new(), Detail::Origin))
    };
    latest.map(edit).into_iter().collect()
}
