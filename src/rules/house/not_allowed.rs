//! One rule for each list of `[allow]`. They differ only in their words.

use rustc_hash::FxHashSet;

use crate::changes::Outline;
use crate::finding::{Category, Cause, Finding, Signal, Tier};
use crate::policy::Config;
use crate::policy::allow::List;
use crate::registry::Provenance;
use crate::rules::holdings::{self, Holding};
use crate::rules::security::words::code;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};

const fn rule(list: List, summary: &'static str, why: &'static str) -> Rule {
    let (category, tier) = (Category::House, Tier::Must);
    Rule { id: list.rule(), category, tier, summary, why, tags: &[], check: Check::Audit, examples: None }
}

pub const HOST: Rule = rule(
    List::Hosts,
    "A unit uses an address that the config does not allow.",
    "`hosts` under `[allow]` is a closed list. A link that is only there for the reader is left alone.",
);
pub const PACKAGE: Rule = rule(
    List::Packages,
    "A unit installs or runs a package that the config does not allow.",
    "`packages` under `[allow]` is a closed list. What those packages need in turn is left alone.",
);
pub const SERVER: Rule = rule(
    List::Servers,
    "A unit sets up a server that the config does not allow.",
    "`servers` under `[allow]` is a closed list of addresses, packages and commands. A server's name does not count.",
);
pub const ORIGIN: Rule = rule(
    List::Origins,
    "A marketplace, a plugin or a vendored unit comes from a place that the config does not allow.",
    "`origins` under `[allow]` is a closed list.",
);
pub const TOOL: Rule = rule(
    List::Tools,
    "A unit pre-approves a tool that the config does not allow.",
    "`tools` under `[allow]` is a closed list. A grant must be no wider than an entry of it, in any client's words.",
);

const RULES: [(List, &Rule); 5] = [
    (List::Hosts, &HOST),
    (List::Packages, &PACKAGE),
    (List::Servers, &SERVER),
    (List::Origins, &ORIGIN),
    (List::Tools, &TOOL),
];

pub fn is_wanted(config: &Config) -> bool {
    config.each().any(|config| List::ALL.into_iter().any(|list| config.allow.has(list)))
}

pub fn check<'a>(subject: &Subject<'a>, record: Option<&Provenance>) -> Vec<(&'static Rule, Drafts<'a>)> {
    let all = holdings::of(subject, &Outline::of_settings(subject.location, subject.unit), record);
    let mut checked = Vec::new();
    for (list, rule) in RULES {
        let (mut drafts, mut reported) = (Drafts::default(), FxHashSet::default());
        for holding in all.iter().filter(|holding| holding.list == list) {
            if !reported.contains(&holding.identity())
                && let Some(layer) = subject.config.each().position(|config| holding.is_refused_by(config))
            {
                reported.insert(holding.identity());
                drafts.push(draft(holding, layer == 0 && subject.config.org().is_some()));
            }
        }
        checked.push((rule, drafts));
    }
    checked
}

fn draft<'a>(holding: &Holding<'a>, is_orgs: bool) -> Draft<'a> {
    let (name, detail, key) = (code(&holding.name), &holding.detail, holding.list.key());
    let what = match holding.list {
        List::Hosts | List::Packages => format!("{detail} {name}"),
        List::Servers => format!("has the server {}, and that uses {name}", code(detail)),
        List::Origins if detail == holdings::VENDORED => format!("is vendored from {name}"),
        List::Origins => format!("brings in {} from {name}", code(detail)),
        List::Tools => format!("pre-approves {name}"),
    };
    let (whose, advice) = if is_orgs {
        ("the org config", format!("Remove it, or ask for it to be added to the org config's `{key}`."))
    } else {
        ("this repository", format!("Remove it, or add it to `{key}` under `[allow]`."))
    };
    let message = format!("{what}, which {whose} does not allow");
    Draft::new(Tier::Must, holding.file, holding.span.clone(), message, advice).key(&holding.name)
}

/// A host that is listed by name needs no other explanation. Unlike trust, that excuses no proven harm.
pub fn drop_explained(findings: &mut Vec<Finding>, config: &Config) {
    findings.retain(|finding| match &finding.cause {
        Cause::Effect(effect) if finding.tier < Tier::Must && finding.signals.contains(&Signal::Unexplained) => {
            !config.vouches_for(List::Hosts, &effect.host)
        }
        _ => true,
    });
}
