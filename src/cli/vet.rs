//! `skilltriage vet`

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::judging::{self, Fallback, Judging};
use super::output::{self, Destination};
use super::scope::{self, Machine};
use super::vet_target::{Lookup, Vetter};
use super::{Exit, vet_target};
use crate::finding::Tier;
use crate::machine::newcomer::Residents;
use crate::registry::Registries;
use crate::report::{FailOn, safety};
use crate::text::count;
use crate::vet::{Review, Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// A folder, a SKILL.md or other agent file, an installed skill's name, an archive, OWNER/REPO on GitHub, a
    /// GitHub or ClawHub URL, or - for standard input
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// For a skill on this machine, ask GitHub or ClawHub about its origin
    #[arg(long)]
    online: bool,
    /// Do not count what is unknown about the author; a registry's warning still counts
    #[arg(long)]
    skip_trust: bool,
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    destination: Destination,
    /// The least tier that gives exit code 1: must is DANGER, and should CAUTION
    #[arg(long, value_name = "TIER", value_enum, default_value_t, ignore_case = true)]
    fail_on: FailOn,
    #[command(flatten)]
    judging: Judging,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Sarif,
}

pub fn run(args: &Args) -> Result<Exit> {
    let inputs: Vec<_> = args.targets.iter().map(std::path::PathBuf::from).collect();
    args.destination.refuse_audited(&inputs)?;
    args.judging.refuse_audited(&inputs)?;
    let (registries, judge) = (Registries::from_environment(), args.judging.judge(&inputs, Fallback::UsersOwn)?);
    let (mut reviews, mut failures) = (Vec::new(), Vec::new());
    let lookup = if args.online { Lookup::Online } else { Lookup::Offline };
    let vetter = Vetter { registries: &registries, lookup, judge: judge.as_ref() };
    for target in &args.targets {
        match vet_target::vet(target, vetter) {
            Ok(mut more) => reviews.append(&mut more),
            Err(error) => failures.push((target.clone(), format!("{error:#}"))),
        }
    }
    set_beside_installed(&mut reviews);
    let judgement = judge.map(|judge| judge.finish());
    for review in &mut reviews {
        if args.skip_trust {
            review.skip_trust();
        }
        review.notices.extend(judgement.iter().flat_map(|judgement| judgement.notices()));
        if review.is_complete() && judgement.as_ref().is_some_and(|judgement| judgement.require_success().is_err()) {
            review.gaps.push("the judge failed".to_owned());
        }
    }
    let is_for_people = matches!(args.format, Format::Text | Format::Markdown);
    if let Some(last) = reviews.last_mut().filter(|_| judgement.is_none() && is_for_people) {
        last.notices.push(judging::not_judged(&args.targets));
    }
    if !reviews.is_empty() {
        args.destination.write(&match args.format {
            Format::Text => safety::text(&reviews),
            Format::Json => safety::to_json(&reviews, &failures, judgement.as_ref()),
            Format::Markdown => safety::markdown(&reviews),
            Format::Sarif => safety::to_sarif(&reviews, &failures, judgement.clone()),
        })?;
    }
    if let Some(judgement) = &judgement {
        judgement.require_success()?;
    }
    require_all_vetted(&failures)?;
    Ok(Exit::failing_if(reviews.iter().any(|review| args.fail_on.fails(tier(review.verdict())))))
}

/// `failures` holds each target that could not be vetted, and why.
fn require_all_vetted(failures: &[(String, String)]) -> Result<()> {
    match failures {
        [] => Ok(()),
        [(target, why)] => bail!("cannot vet {target}: {why}"),
        several => {
            for (target, why) in several {
                output::say(&format!("cannot vet {target}: {why}"));
            }
            bail!("{} could not be vetted", count(several.len(), "target"))
        }
    }
}

/// A machine with no home folder has nothing to compare with. A damaged state only loses the user's own budgets.
fn set_beside_installed(reviews: &mut [Review]) {
    let installed = reviews.iter().any(|review| review.card.is_some()).then(|| Machine::default().open());
    let Some(Ok(installed)) = installed.map(|opened| opened.or_else(|_| scope::installed())) else { return };
    let residents = Residents::of(&installed);
    reviews.par_iter_mut().for_each(|review| {
        review.fit = review.card.as_ref().map(|card| residents.fit(card, review.folder.as_deref()));
    });
}

fn tier(verdict: Verdict) -> Tier {
    match verdict {
        Verdict::Danger => Tier::Must,
        Verdict::Caution => Tier::Should,
        Verdict::Safe => Tier::Could,
    }
}
