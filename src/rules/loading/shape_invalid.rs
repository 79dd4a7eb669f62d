use std::collections::BTreeMap;

use super::outcome::{self, Outcome};
use super::part::UnitPart;
use super::{key_repeated, subagent_incomplete};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::strictness::{self, Loss};
use crate::catalog::{shapes, vocabulary};
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::misfit::{self, Kind, Misfit, described};
use crate::rules::names;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Value;
use crate::syntax::frontmatter::Problem;
use crate::syntax::yaml_readers;

pub const RULE: Rule = Rule {
    id: "shape-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "Settings, hooks, servers, a manifest or a prompt's frontmatter are not laid out as their client wants.",
    why: "The client drops the entry or the whole file, mostly without a word. What stops a client, a whole plugin or \
        a whole settings file is a MUST, as is a hook, server or subagent that every client drops. The rest are \
        SHOULDs, with whatever only a client's manual forbids. Keys that are merely new are left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .mcp.json\n{\"mcpServers\": {\"docs\": {\"url\": \"https://docs.example.com/mcp\"}}}\n",
        "-- .mcp.json\n{\"mcpServers\": {\"docs\": {\"type\": \"http\", \"url\": \"https://docs.example.com/mcp\"}}}\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let parts = UnitPart::with_skill(subject).chain(UnitPart::of_agent_plugin(subject));
    for part in parts.filter(|part| !is_placeholder(part)) {
        let mut all: BTreeMap<(String, usize), (Misfit<'a>, Outcome)> = BTreeMap::new();
        let is_readable = part.is_readable();
        for &client in part.clients.iter().filter(|&&client| reads(&part, client, is_readable)) {
            let shape =
                part.form.map_or(shapes::SKILL_HOOKS, |form| shapes::of(client, form, part.base, &part.file.path));
            // A wrong value does not cost a prompt its other fields.
            let loss =
                Some(outcome::unreadable(&part, client)).filter(|loss| *loss != Loss::Fields).unwrap_or(Loss::Value);
            for misfit in misfit::find(part.fields(), shape, client, loss, !part.is_data()) {
                if is_incomplete_subagent(&part, client, &misfit) {
                    continue;
                }
                let (key, loss) = ((cause(&misfit), misfit.span.start), misfit.loss);
                let (_, outcome) = all.entry(key).or_insert((misfit, Outcome::default()));
                if !outcome.0.iter().any(|(known, _)| *known == client) {
                    outcome.0.push((client, loss));
                }
            }
        }
        for ((cause, _), (misfit, outcome)) in
            all.into_iter().filter(|(_, (_, outcome))| outcome.matters(subject, &part))
        {
            out.push(draft(&part, &misfit, &outcome).key(cause));
        }
    }
}

/// Whether `client` gets as far as the fields. It may mend YAML that we could only salvage.
fn reads(part: &UnitPart<'_>, client: ClientId, is_readable: bool) -> bool {
    if part.is_data() {
        return is_readable;
    }
    let is_mended = client == ClientId::Opencode && matches!(part.file.front.problem, Some(Problem::Invalid(_)));
    (is_readable || is_mended)
        && !yaml_readers::fails(client, &part.file.front, part.file.source())
        && !key_repeated::is_refused(part, client)
}

/// `subagent-incomplete` has a needed field with no value.
fn is_incomplete_subagent(part: &UnitPart<'_>, client: ClientId, misfit: &Misfit<'_>) -> bool {
    part.form == Some(Form::Subagent)
        && strictness::subagent_needs(client, part.base == Base::Plugin).contains(&misfit.at.as_str())
        && subagent_incomplete::lacks(part, &misfit.at)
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

fn draft<'a>(part: &UnitPart<'a>, misfit: &Misfit<'_>, outcome: &Outcome) -> Draft<'a> {
    let it = if misfit.at.is_empty() { "the file".to_owned() } else { format!("`{}`", misfit.at) };
    let (mut tier, mut slip) = (outcome.tier(part), None);
    let (seen, advice) = match &misfit.kind {
        Kind::Type(shape) => (format!("{it} is not {}", described(*shape)), format!("Make it {}.", described(*shape))),
        Kind::Missing(field) => {
            let keys = field.keys.iter().copied().filter(|key| !matches!(*key, "modules" | "disabled" | "enabled"));
            (format!("{it} has no {}", alternatives(keys.take(2))), field.advice.to_owned())
        }
        Kind::Stray(field) => (format!("{it} does not belong there"), field.advice.to_owned()),
        Kind::Unknown => (format!("{it} is an unknown key"), "Remove it.".to_owned()),
        Kind::Key(written, meant) => {
            slip = Some((*written, *meant));
            (format!("{it} is an unknown key"), format!("Write `{meant}`."))
        }
        Kind::Word(written, known) => {
            slip = names::meant(written, known).map(|meant| (*written, meant));
            // Clients add words, and this one may be another reader's.
            if slip.is_none() && outcome.gravest() == Some(Loss::Unconfirmed) && outcome.0.len() < part.clients.len() {
                tier = Tier::Could;
            }
            let words = slip.map_or_else(|| alternatives(known.iter().copied()), |(_, meant)| format!("`{meant}`"));
            (format!("{it} has the unknown value `{written}`"), format!("Write {words}."))
        }
        Kind::Unlike("", wanted) => (format!("{it} is empty"), format!("Write {wanted}.")),
        Kind::Unlike(written, wanted) => {
            if part.lists_gemini_tools() && misfit.at == "tools[]" {
                slip = names::meant(written, vocabulary::tools(ClientId::Gemini)).map(|meant| (*written, meant));
            }
            (format!("{it} is `{written}`"), format!("Write {wanted}."))
        }
    };
    let fix = slip.and_then(|(written, meant)| names::respell(part.file, &misfit.span, written, meant));
    let message = format!("{seen}, so {}", outcome.consequence(part));
    Draft::new(tier, part.file, misfit.span.clone(), message, advice).fixed_by(fix)
}

fn alternatives<'w>(words: impl Iterator<Item = &'w str>) -> String {
    words.map(|word| format!("`{word}`")).collect::<Vec<_>>().join(" or ")
}
