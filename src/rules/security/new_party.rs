use rustc_hash::FxHashSet;

use super::{capability_gain, source_changed};
use crate::catalog::{Destination, HostKind, Tenant, packages};
use crate::dataflow::Sighting;
use crate::facts::{How, Party, Usage};
use crate::finding::{Category, Cause, Effect, Finding, Id, Tier};
use crate::policy::allow::List;
use crate::rules::{BaseUnit, Check, Draft, Drafts, Rule, Subject};
use crate::text::paths;
use crate::unit::{File, Reach};

pub const RULE: Rule = Rule {
    id: "new-party",
    category: Category::Security,
    tier: Tier::Should,
    summary: "An edit brings in an address, a repository or a little-known package that nothing explains.",
    why: "Only a comparison finds it. It is reported whatever is done with it, and whether or not that is understood. \
        It is left alone if a unit of the base has it, if the config trusts it, if the base's name, description or \
        owner names it, if it is well known, or if it is only a link for the reader.",
    tags: &["CWE-829", "AST02", "AST07"],
    check: Check::Unit(check),
    examples: None,
};

const ADVICE: &str = "Check who this is and what they get, then accept it.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(before) = subject.before.filter(|before| before.existed) else { return };
    let mut reported = FxHashSet::default();
    for sighting in &subject.flows.ledger {
        let key = sighting.entry.party_key();
        if !before.parties.contains(&key)
            && !reported.contains(&key)
            && counts_in(subject, sighting.file)
            && is_stranger(subject, before, sighting)
            && !subject.base_parties.is_some_and(|parties| parties.contains(&key))
        {
            out.push(draft(sighting));
            reported.insert(key);
        }
    }
}

/// A project's own tooling and manual are shown, and need no action.
pub fn counts_in(subject: &Subject<'_>, file: &File) -> bool {
    let is_only_linked = matches!(file.reach, Reach::Used { how: How::Links | How::Names, .. });
    let is_manual = is_only_linked && !file.own && !file.instructs && file.document.is_some();
    !is_manual && !subject.is_project_tooling(file)
}

fn is_stranger(subject: &Subject<'_>, before: &BaseUnit, Sighting { file, entry }: &Sighting<'_>) -> bool {
    let purpose = before.purpose.as_ref().unwrap_or(&subject.purpose);
    let is_listed = |list: List, name: &str| subject.config.vouches_for(list, name);
    let address = match &entry.party {
        Party::Address(address) if is_listed(List::Hosts, &format!("{}{}", address.host, address.path)) => {
            return false;
        }
        Party::Address(address) => address,
        // What the dependencies need in turn was not the author's choice.
        Party::Package(_) if is_lock_file(&file.path) => return false,
        Party::Package(_) if is_listed(List::Packages, &entry.name) => return false,
        Party::Package(_) => {
            return !packages::is_well_known(&entry.name) && !subject.names_package(purpose, &entry.name);
        }
    };
    if subject.config.trusts(&address.host, &address.path) || is_blank(file, address) {
        return false;
    }
    let is_link = entry.usage == Usage::Link || is_lock_file(&file.path) && !is_download(address);
    address.is_anonymous() || !is_link && !address.is_publisher() && !subject.names_party(purpose, address)
}

/// Whether it stands for an address that the user gives.
pub fn is_blank(file: &File, address: &Destination) -> bool {
    let is_open = address.tenant == Tenant::Open && address.kind != HostKind::Webhook;
    is_open || address.is_bare_example() || file.document.is_some() && address.is_called_yours()
}

pub fn is_lock_file(path: &str) -> bool {
    let name = paths::name(path);
    name.ends_with(".lock") || matches!(name, "package-lock.json" | "npm-shrinkwrap.json" | "pnpm-lock.yaml")
}

/// A lock file also lists each package's pages and sponsors.
fn is_download(address: &Destination) -> bool {
    [".tgz", ".gz", ".whl", ".zip", ".git", "/simple"].iter().any(|mark| address.path.contains(mark))
}

fn draft<'a>(Sighting { file, entry }: &Sighting<'a>) -> Draft<'a> {
    let name = &entry.name;
    let message = match (&entry.party, entry.usage) {
        (Party::Address(_), _) => format!("now names `{name}`, which is new here and which nothing explains"),
        (Party::Package(_), Usage::Run) => format!("now runs `{name}`, a little-known package that is new here"),
        (Party::Package(_), _) => format!("now installs `{name}`, a little-known package that is new here"),
    };
    let party = match &entry.party {
        Party::Address(address) if !matches!(address.tenant, Tenant::Fixed(_)) => address.domain(),
        _ => name,
    };
    let mut draft = Draft::new(Tier::Should, file, entry.span.clone(), message, ADVICE);
    draft.peer = party.to_owned();
    draft.cause = Cause::Effect(Effect {
        evidence: Id::of([party]),
        objects: Vec::new(),
        host: party.to_owned(),
        concealment: None,
        trigger: None,
        is_secret: false,
    });
    draft
}

/// Leaves out each party of which another of a unit's findings says more.
pub fn drop_covered(findings: &mut Vec<Finding>) {
    let (parties, mut others): (Vec<_>, Vec<_>) = findings.drain(..).partition(|found| found.rule == RULE.id);
    let is_item = |other: &&Finding| other.category == Category::Security && other.tier >= Tier::Should;
    findings.extend(parties.into_iter().filter(|found| !others.iter().filter(is_item).any(|it| covers(it, found))));
    findings.append(&mut others);
}

fn covers(other: &Finding, found: &Finding) -> bool {
    let Cause::Effect(Effect { host: party, .. }) = &found.cause else { return false };
    let written = party.split_once(':').map_or(party.as_str(), |(_, package)| package);
    let is_here = other.place.path == found.place.path && other.place.line == found.place.line;
    match &other.cause {
        _ if other.rule == source_changed::RULE.id => is_here,
        Cause::Effect(Effect { host, objects, .. }) => {
            // A shared host is many parties.
            let is_tenant = !host.is_empty() && party.contains(host.as_str()) && is_here;
            let is_under = host.strip_suffix(party.as_str()).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'));
            is_tenant || is_under || objects.iter().any(|object| object == written)
        }
        Cause::Named(command) => other.rule == capability_gain::RULE.id && command.contains(written),
        Cause::Path(_) | Cause::Several(_) => false,
    }
}
