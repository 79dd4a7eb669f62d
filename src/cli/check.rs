//! `skilltriage check`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Exit;
use super::judging::{Fallback, Judging};
use super::output::{self, Destination, Gate};
use super::scope::{Machine, Online};
use super::target::{Diff, Extent, Target};
use crate::audit::{Asking, Detail, Outcome, PolicyFrom};
use crate::machine::{Inventory, Options, Paths};
use crate::report::{Verbosity, annotations, comment, gitlab, json, sarif, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Folders, skills or other agent files [default: .]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    online: Online,
    /// Compare with the merge base of this revision, and count only what is new
    #[arg(long, value_name = "REV", group = "comparison", conflicts_with_all = ["installed", "client", "all_projects"])]
    base: Option<String>,
    /// Audit this revision in place of the work tree
    #[arg(long, value_name = "REV", requires = "base")]
    head: Option<String>,
    /// Compare the index with HEAD
    #[arg(long, group = "comparison", conflicts_with_all = ["installed", "client", "all_projects"])]
    staged: bool,
    /// Whose config and decisions a comparison obeys [default: base, or head with --staged]
    #[arg(long, value_name = "SIDE")]
    policy: Option<PolicyFrom>,
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    gate: Gate,
    /// Also show accepted and existing findings, and every COULD
    #[arg(long)]
    all_findings: bool,
    #[command(flatten)]
    judging: Judging,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Sarif,
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// GitLab's Code Quality report
    Gitlab,
}

pub fn run(args: &Args) -> Result<Exit> {
    args.destination.refuse_audited(&args.paths)?;
    args.judging.refuse_audited(&args.paths)?;
    let judge = match &args.paths[..] {
        paths if args.machine.is_chosen() => args.judging.judge(paths, Fallback::UsersOwn)?,
        [] => args.judging.judge(&[PathBuf::from(".")], Fallback::Nobody)?,
        paths => args.judging.judge(paths, Fallback::Nobody)?,
    };
    let prober = args.online.prober()?;
    let mut outcome = audit(args, Asking { prober: prober.as_ref(), judge: judge.as_ref() })?;
    outcome.close(judge.as_ref());
    if outcome.is_empty() && outcome.comparison.is_none() && !args.machine.is_chosen() {
        output::say(output::NO_SKILLS);
    }
    let verbosity = if args.all_findings { Verbosity::All } else { Verbosity::Normal };
    let report = match args.format {
        Format::Text => terminal::render(&outcome, verbosity),
        Format::Json => json::render(&outcome, verbosity),
        Format::Sarif => sarif::render(&outcome, args.gate.fail_on, ""),
        Format::Markdown => {
            // A comparison is cut where the Action's comment is, so that any CI system can post it.
            let is_comment = outcome.comparison.is_some() && !args.all_findings;
            let most_bytes = if is_comment { crate::limits::COMMENT_BYTES } else { usize::MAX };
            comment::render(&outcome, comment::Options { blob_url: None, diff_url: None, most_bytes, verbosity })
        }
        Format::Gitlab => gitlab::render(&outcome),
        Format::Github => annotations::render(&outcome) + &outcome.verdict() + "\n",
    };
    match args.format {
        Format::Github => args.destination.write_commands(&report)?,
        _ => args.destination.write(&report)?,
    }
    outcome.require_judged()?;
    Ok(Exit::failing_if(args.gate.fail_on.is_met(&outcome)))
}

fn audit(args: &Args, asking: Asking<'_>) -> Result<Outcome> {
    let detail =
        if matches!(args.format, Format::Json | Format::Markdown) { Detail::Measurements } else { Detail::Findings };
    if args.machine.is_chosen() {
        let paths =
            if matches!(args.format, Format::Text | Format::Markdown) { Paths::ForPeople } else { Paths::ForPrograms };
        let Asking { prober, judge } = asking;
        let libraries = args.machine.libraries(&args.paths)?;
        let options = Options { prober, judge, drift: true, paths, detail, ..Options::default() };
        let mut outcome = Inventory::of(&libraries, options)?.triaged();
        if matches!(args.format, Format::Text) {
            super::fix::note_if_due(&mut outcome, &libraries)?;
        }
        return Ok(outcome);
    }
    let (diff, policy) = match &args.base {
        Some(base) => (Diff::Revisions(base, args.head.as_deref()), PolicyFrom::Base),
        None if args.staged => (Diff::Staged, PolicyFrom::Author),
        None => {
            let outcomes = Target::find(&args.paths)?
                .iter()
                .map(|target| target.audit(detail, asking))
                .collect::<Result<Vec<_>>>()?;
            return Ok(outcomes.into_iter().reduce(Outcome::merge).unwrap_or_default());
        }
    };
    // A path may exist only in the commits, so one that is not on disk is looked for there.
    let mut targets = Target::find(&args.paths).or_else(|_| Target::here(&args.paths).map(|target| vec![target]))?;
    ensure!(targets.len() == 1, "the paths are in different repositories; compare one at a time");
    let extent = if matches!(args.format, Format::Sarif | Format::Gitlab) || args.all_findings {
        Extent::Whole
    } else {
        Extent::Affected
    };
    targets.remove(0).compare(&diff, args.policy.unwrap_or(policy), extent, asking)
}
