use std::collections::BTreeMap;

use super::misfit::{self, Kind, Misfit};
use super::part::{UnitPart, named};
use crate::catalog::agent_files::Form;
use crate::catalog::shapes::{self, Shape};
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::names;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Value;

pub const RULE: Rule = Rule {
    id: "shape-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "Settings, hooks, servers, a manifest or a prompt's frontmatter are not laid out as their client wants.",
    why: "The client drops the entry or the whole file, mostly without a word. A wrong type or a missing field in \
        JSON or TOML is a MUST if every client that reads the file objects, and one is known to refuse it. The rest \
        are SHOULDs, as is a misspelt key or one in the wrong place. Keys that are merely new are left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .mcp.json\n{\"mcpServers\": {\"docs\": {\"url\": \"https://docs.example.com/mcp\"}}}\n",
        "-- .mcp.json\n{\"mcpServers\": {\"docs\": {\"type\": \"http\", \"url\": \"https://docs.example.com/mcp\"}}}\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::with_skill(subject).filter(|part| part.is_readable() && !is_placeholder(part)) {
        let mut all: BTreeMap<(String, usize), (Misfit<'a>, Vec<ClientId>)> = BTreeMap::new();
        for &client in &part.clients {
            let shape = part.form.map_or(shapes::SKILL, |form| shapes::of(client, form, part.base, &part.file.path));
            for misfit in misfit::find(part.fields(), shape, !part.is_data()) {
                all.entry((cause(&misfit), misfit.span.start)).or_insert((misfit, Vec::new())).1.push(client);
            }
        }
        for ((cause, _), (misfit, mut clients)) in all {
            clients.dedup();
            out.push(draft(&part, &misfit, &clients).key(cause));
        }
    }
}

/// An empty object sets nothing up, so nothing is lost with it.
fn is_placeholder(part: &UnitPart<'_>) -> bool {
    matches!(part.form, Some(Form::Hooks | Form::Servers))
        && matches!(&part.fields().value, Value::Map(entries) if entries.is_empty())
}

fn cause(misfit: &Misfit<'_>) -> String {
    match misfit.kind {
        Kind::Missing(field) => format!("{} {}", misfit.at, field.keys[0]),
        _ => misfit.at.clone(),
    }
}

fn draft<'a>(part: &UnitPart<'a>, misfit: &Misfit<'_>, clients: &[ClientId]) -> Draft<'a> {
    let is_enforced = part.form.is_some_and(|form| clients.iter().any(|&client| shapes::is_enforced(client, form)));
    let is_fatal = is_enforced && part.is_data() && clients.len() == part.clients.len();
    let refused = if is_fatal { Tier::Must } else { Tier::Should };
    let (who, span) = (named(clients), &misfit.span);
    let it = if misfit.at.is_empty() { "the file".to_owned() } else { format!("`{}`", misfit.at) };
    let new =
        |tier, message: String, advice: String| Draft::new(part.tier(tier), part.file, span.clone(), message, advice);
    match &misfit.kind {
        Kind::Type(shape) => {
            let wanted = described(*shape);
            new(refused, format!("{it} is not {wanted}, so {who} cannot use it"), format!("Make it {wanted}."))
        }
        Kind::Missing(field) => {
            let keys = alternatives(field.keys.iter().copied().filter(|key| *key != "modules").take(3));
            new(refused, format!("{it} has no {keys}, so {who} cannot use it"), field.advice.to_owned())
        }
        Kind::Stray(field) => new(Tier::Should, format!("{it} is not read there by {who}"), field.advice.to_owned()),
        Kind::Key(written, meant) => {
            new(Tier::Should, format!("{it} is not read by {who}"), format!("Write `{meant}`."))
                .fixed_by(names::respell(part.file, span, written, meant))
        }
        Kind::Word(written, known) => {
            let message = format!("{it} is `{written}`, which is unknown to {who}");
            match names::meant(written, known) {
                Some(meant) => new(Tier::Should, message, format!("Write `{meant}`."))
                    .fixed_by(names::respell(part.file, span, written, meant)),
                None => {
                    let tier = if clients.len() == part.clients.len() { Tier::Should } else { Tier::Could };
                    new(tier, message, format!("Write {}.", alternatives(known.iter().copied())))
                }
            }
        }
        Kind::Text(written, shape) => {
            let wanted = match shape {
                Shape::Path("") => "a path that starts with `./`".to_owned(),
                Shape::Path(end) => format!("the path of a `{end}` file, starting with `./`"),
                _ => "a name without spaces".to_owned(),
            };
            new(Tier::Should, format!("{it} is `{written}`, which {who} will refuse"), format!("Write {wanted}."))
        }
    }
}

fn alternatives<'w>(words: impl Iterator<Item = &'w str>) -> String {
    words.map(|word| format!("`{word}`")).collect::<Vec<_>>().join(" or ")
}

fn described(shape: Shape) -> String {
    match shape {
        Shape::Either(all) => all.iter().map(|shape| described(*shape)).collect::<Vec<_>>().join(" or "),
        Shape::Text | Shape::Word(_) | Shape::Name => "a string".to_owned(),
        Shape::Path(_) => "a path".to_owned(),
        Shape::Flag => "a boolean".to_owned(),
        Shape::Number => "a number".to_owned(),
        Shape::List(_) => "a list".to_owned(),
        _ => "an object".to_owned(),
    }
}
