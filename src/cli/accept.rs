//! `skilltriage accept`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use jiff::civil::Date;

use super::accept_search::{self, Known};
use super::scope::Machine;
use super::target::{Diff, Extent, Target};
use super::{Exit, org, output};
use crate::audit::{Asking, Detail, PolicyFrom, Selection, group};
use crate::finding::{Finding, Id, Tier};
use crate::machine::{Inventory, Options};
use crate::policy::{CONFIG_PATH, Config, Decision, Terms, decisions, is_placeholder};
use crate::report::headline;
use crate::rules::library::policy_invalid;
use crate::source::tree_path;
use crate::text::{count, paths, shell_word};
use crate::{limits, machine, rules};

#[derive(clap::Args)]
pub struct Args {
    /// The ids of findings, or the start of each
    #[arg(required_unless_present_any = ["rule", "all"], conflicts_with_all = ["rule", "all"], value_name = "ID")]
    ids: Vec<String>,
    /// Accept every open finding of this rule, except security MUSTs
    #[arg(long, value_name = "RULE")]
    rule: Vec<String>,
    /// Accept every open MUST and SHOULD, except security MUSTs
    #[arg(long)]
    all: bool,
    /// Accept only the findings that are named, and not others with the same cause
    #[arg(long, conflicts_with_all = ["rule", "all"])]
    only: bool,
    /// Why it is intended
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The last day on which the decision holds, as YYYY-MM-DD
    #[arg(long, value_name = "DATE", value_parser = decisions::day)]
    expires: Option<Date>,
    /// Where to look for the findings [default: the whole repository, or else .]
    #[arg(long, value_name = "PATH")]
    path: Option<PathBuf>,
    /// Look in a comparison with this revision too; with --rule or --all, only at what is new there
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<Exit> {
    ensure!(!args.reason.trim().is_empty(), "the reason is empty; say why the finding is intended");
    ensure!(!is_placeholder(&args.reason), "`{}` is a placeholder; say why the finding is intended", args.reason);
    ensure!(args.expires.is_none_or(|day| day >= decisions::today()), "the expiry date has already passed");
    if args.ids.is_empty() {
        return in_bulk(args);
    }
    let prefixes = args.ids.iter().map(|id| prefix(id)).collect::<Result<Vec<_>>>()?;
    let places = search(args, &prefixes)?;
    let all: BTreeMap<&str, &Finding> =
        places.iter().flat_map(|known| &known.findings).map(|(id, found)| (id.as_str(), found)).collect();
    let wanted = prefixes.iter().map(|prefix| unique(prefix, all.keys().map(|id| (*id, *id)), "finding"));
    let wanted = wanted.collect::<Result<Vec<&str>>>()?;
    for Known { findings: known, file, .. } in &places {
        let findings: Vec<&Finding> = wanted.iter().filter_map(|id| known.get(*id)).collect();
        let findings = if args.only { findings } else { with_same_cause(findings, known) };
        if !findings.is_empty() {
            record(file, &findings, &args.reason, args.expires)?;
        }
    }
    Ok(Exit::Passed)
}

pub fn record(file: &Path, findings: &[&Finding], reason: &str, expires: Option<Date>) -> Result<()> {
    let config = config_beside(file)?;
    let expires = expiry(config.decisions, expires)?;
    let findings = &acceptable(findings, &config)?;
    let distinct: BTreeMap<Id, &Finding> = findings.iter().map(|finding| (finding.id, *finding)).collect();
    let items = group(findings.iter().copied());
    let is_users = crate::policy::state::State::locate().is_ok_and(|state| state.decisions_file() == file);
    let machine = is_users.then(|| machine::Machine::with_roots(None)).transpose()?;
    let mut decisions: Vec<Decision> = Vec::new();
    for item in &items {
        let mut decision = item.decision(reason.trim(), expires);
        decision.in_project = machine.as_ref().is_some_and(|machine| machine.is_in_project(&item.finding.place.path));
        decisions.push(decision);
    }
    machine::decisions::append(file, &decisions)?;
    if distinct.len() <= limits::COULDS_SHOWN {
        for finding in distinct.values() {
            output::say(&format!("Accepted {}: {}", finding.id.short(), headline(finding)));
        }
    } else {
        output::say(&format!(
            "Accepted {}: {}.",
            count(distinct.len(), "finding"),
            by_rule(distinct.values().copied())
        ));
    }
    output::say(&format!("Recorded in {}.", file.display()));
    Ok(())
}

/// `named`, and then the open findings that are one item with any of them.
fn with_same_cause<'a>(mut named: Vec<&'a Finding>, known: &'a BTreeMap<String, Finding>) -> Vec<&'a Finding> {
    let ids: BTreeSet<Id> = named.iter().map(|finding| finding.id).collect();
    let open = known.values().filter(|finding| finding.accepted.is_none() || ids.contains(&finding.id));
    for item in group(open) {
        let members = [vec![item.finding], item.copies].concat();
        if members.iter().any(|finding| ids.contains(&finding.id)) {
            named.extend(members.into_iter().filter(|finding| !ids.contains(&finding.id)));
        }
    }
    named
}

/// The config that the decisions in `file` are read under.
fn config_beside(file: &Path) -> Result<Config> {
    let bytes = std::fs::read(file.with_file_name(paths::name(CONFIG_PATH))).unwrap_or_default();
    Ok(Config::parse_below(bytes, &rules::ids(), org::config().map(AsRef::as_ref))?.under(org::config()))
}

/// Where the config demands an expiry, the default is the latest that it allows.
fn expiry(terms: Terms, asked: Option<Date>) -> Result<Option<Date>> {
    let Some(latest) = terms.latest_expiry() else { return Ok(asked) };
    ensure!(asked.is_none_or(|day| day <= latest), "`max-days` lets a decision hold until {latest} at the latest");
    Ok(asked.or(Some(latest)))
}

fn acceptable<'a>(findings: &[&'a Finding], config: &Config) -> Result<Vec<&'a Finding>> {
    let is_required = |finding: &&Finding| config.org().is_some_and(|org| org.requires(finding.rule));
    let (required, others): (Vec<&Finding>, Vec<&Finding>) = findings.iter().copied().partition(is_required);
    let refusal = format!("the org config lets no decision accept {}", by_rule(required.iter().copied()));
    ensure!(!others.is_empty(), "{refusal}; nothing was recorded");
    if !required.is_empty() {
        output::say(&format!("Not accepted: {refusal}."));
    }
    Ok(others)
}

/// `12 missing-file, 3 name-mismatch`.
pub fn by_rule<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings {
        *counts.entry(finding.rule).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, number)| std::cmp::Reverse(*number));
    counts.iter().map(|(rule, number)| format!("{number} {rule}")).collect::<Vec<_>>().join(", ")
}

/// Says which security MUSTs a sweep left open. `flags` are those with which `accept` finds them again.
pub fn mention_left(left: &[&Finding], flags: &str) {
    for finding in left {
        output::say(&format!(
            "Not accepted, {}: {} ({})",
            finding.id.short(),
            headline(finding),
            finding.place.label()
        ));
    }
    if !left.is_empty() {
        let ids: BTreeSet<String> = left.iter().map(|finding| finding.id.short()).collect();
        output::say("A security MUST is accepted only by name. Read each one, and if all are intended, run:");
        output::say(&format!("  skilltriage accept {}{flags} --reason WHY", Vec::from_iter(ids).join(" ")));
    }
}

fn in_bulk(args: &Args) -> Result<Exit> {
    let (outcome, file, config) = if args.machine.is_chosen() {
        let libraries = args.machine.libraries(args.path.as_slice())?;
        let options = Options { drift: true, runtime: !args.all, ..Options::default() };
        let outcome = Inventory::of(&libraries, options)?.triaged();
        (outcome, libraries[0].decisions_file.clone(), libraries[0].policy.config.clone())
    } else {
        let target = target(args)?;
        let outcome = match &args.base {
            Some(base) => target.compare(
                &Diff::Revisions(base, None),
                PolicyFrom::TrustedDecisions,
                Extent::Affected,
                Asking::default(),
            )?,
            None => target.audit(Detail::Findings, Asking::default())?,
        };
        (outcome, target.decisions_file()?, target.policy()?.config)
    };
    for id in &args.rule {
        let is_known = rules::find(id).is_some() || config.custom.iter().any(|custom| custom.id == id);
        ensure!(is_known, "there is no rule `{id}`; `skilltriage rules` lists them");
    }
    let is_named = |finding: &Finding| args.rule.iter().any(|id| id == finding.rule);
    let open = outcome.findings.iter().filter(|finding| finding.counts() && finding.rule != policy_invalid::RULE.id);
    let wanted = open.filter(|finding| is_named(finding) || args.all && finding.tier > Tier::Could);
    let (left, taken): (Vec<_>, Vec<_>) = wanted.partition(|finding| finding.is_security_must());
    if !taken.is_empty() {
        record(&file, &taken, &args.reason, args.expires)?;
    } else if left.is_empty() {
        output::say("No such finding is open, so nothing was recorded.");
    }
    let is_sought = !taken.is_empty() && !args.machine.is_chosen();
    let sought = is_sought.then(|| accept_search::among_loaded(&args.machine, &taken, None)).flatten();
    if let Some(Known { findings: known, file, .. }) = sought {
        let also: Vec<&Finding> = taken.iter().filter_map(|finding| known.get(&finding.id.to_string())).collect();
        let also: Vec<&Finding> = also.into_iter().filter(|finding| !finding.is_security_must()).collect();
        if !also.is_empty() {
            record(&file, &also, &args.reason, args.expires)?;
        }
    }
    mention_left(&left, &flags_to_find_again(args));
    Ok(Exit::Passed)
}

fn flags_to_find_again(args: &Args) -> String {
    let path = args.path.iter().map(|path| format!(" --path {}", shell_word(&tree_path(path))));
    let base = args.base.iter().map(|base| format!(" --base {}", shell_word(base)));
    path.chain(base).collect::<String>() + &args.machine.as_typed()
}

fn target(args: &Args) -> Result<Target> {
    let mut target = Target::find(args.path.as_slice())?.remove(0);
    if args.path.is_none() {
        target.selection = Selection::all();
    }
    Ok(target)
}

/// An id does not say which report it came from, and the audit of installed skills has decisions of its own.
fn search(args: &Args, prefixes: &[String]) -> Result<Vec<Known>> {
    if args.machine.is_chosen() {
        return Ok(vec![accept_search::in_libraries(&args.machine.libraries(args.path.as_slice())?, prefixes)?]);
    }
    let here = accept_search::in_target(&target(args)?, args.base.as_deref(), prefixes)?;
    let installed = if here.has_all(prefixes) {
        let is_named = |id: &String| prefixes.iter().any(|prefix| id.starts_with(prefix));
        let named = here.findings.iter().filter(|(id, _)| is_named(id)).map(|(_, found)| found).collect();
        accept_search::among_loaded(&args.machine, &with_same_cause(named, &here.findings), Some(&here))
    } else {
        // A machine with no home folder has no installed units.
        args.machine.open().and_then(|library| accept_search::in_libraries(&[library], prefixes)).ok()
    };
    Ok([here].into_iter().chain(installed).collect())
}

pub fn prefix(id: &str) -> Result<String> {
    let id = id.trim().to_lowercase();
    ensure!(
        (1..=32).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "`{id}` is not an id; copy one from the report"
    );
    Ok(id)
}

/// The one candidate whose id starts with `prefix`.
pub fn unique<'a, T>(prefix: &str, candidates: impl Iterator<Item = (&'a str, T)>, noun: &str) -> Result<T> {
    let mut matching: Vec<(&str, T)> = candidates.filter(|(id, _)| id.starts_with(prefix)).collect();
    match matching.len() {
        0 => bail!("no {noun} here has an id that starts with `{prefix}`; nothing was recorded"),
        1 => Ok(matching.remove(0).1),
        many => bail!("`{prefix}` is the start of {many} ids; give more of it"),
    }
}
