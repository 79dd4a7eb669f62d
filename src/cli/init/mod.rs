//! `skilltriage init`

mod files;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::consent::Consent;
use super::target::Target;
use super::{Exit, accept, output};
use crate::audit::{Asking, Detail, Outcome, Selection};
use crate::finding::Tier;
use crate::policy::{CONFIG_PATH, is_placeholder};
use crate::report::home::Home;
use crate::text::{Text, count, paths};

const WORKFLOW_PATH: &str = ".github/workflows/skilltriage.yml";
const HOOKS_PATH: &str = ".pre-commit-config.yaml";
const UNKNOWN_HOME: &str = "OWNER/skilltriage";

#[derive(clap::Args)]
pub struct Args {
    /// A path in the repository [default: .]
    path: Option<PathBuf>,
    /// The repository on GitHub that the workflow and the hook get skilltriage from
    #[arg(long, value_name = "OWNER/NAME[@REVISION]")]
    from: Option<Home>,
    /// The reason to record for the findings that are there already
    #[arg(long, value_name = "TEXT", default_value = "was there when the gate was set up")]
    reason: String,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> Result<Exit> {
    ensure!(!is_placeholder(&args.reason), "`{}` is a placeholder; say why the findings are accepted", args.reason);
    let mut target = Target::find(args.path.as_slice())?.remove(0);
    target.selection = Selection::all();
    let repo = target
        .repo()
        .ok()
        .filter(|repo| repo.root().is_some())
        .context("this is no git work tree; run `git init` first")?;
    let outcome = target.audit(Detail::Findings, Asking::default())?;
    output::say(&format!(
        "Found {} and {}.",
        count(outcome.skill_count, "skill"),
        count(outcome.other_count, "other unit")
    ));

    let known = args.from.clone().or_else(Home::known);
    let home = known.clone().map_or_else(|| UNKNOWN_HOME.parse().map_err(anyhow::Error::msg), Ok)?;
    let tree = target.tree()?;
    let mentions_us = |path: &str| tree.text(path).is_some_and(|text| text.as_str().contains("skilltriage"));
    let mut workflows = tree.paths_under(paths::parent(WORKFLOW_PATH), 1).into_iter();
    let write = |path: &str, bytes: &[u8], verb: &str| write(&target.root, path, bytes, verb, args.consent.dry_run);

    match target.root.join(CONFIG_PATH).symlink_metadata() {
        Ok(_) => output::say(&format!("Kept {CONFIG_PATH}.")),
        Err(_) => write(CONFIG_PATH, files::config(&outcome, &target.library()?).as_bytes(), "write")?,
    }
    let is_on_gitlab = tree.get(".gitlab-ci.yml").is_some() && !tree.is_folder(paths::parent(WORKFLOW_PATH));
    match workflows.find(|path| path == WORKFLOW_PATH || mentions_us(path)) {
        Some(path) => output::say(&format!("Kept {path}.")),
        None if is_on_gitlab => {
            output::say("For GitLab, add the job under \"Other CI systems\" in docs/action.md of skilltriage.")
        }
        None => write(WORKFLOW_PATH, files::workflow(&home, &repo.default_branch()).as_bytes(), "write")?,
    }
    match tree.read_path(HOOKS_PATH).transpose().with_context(|| format!("cannot read {HOOKS_PATH}"))? {
        Some(_) if mentions_us(HOOKS_PATH) => output::say(&format!("Kept {HOOKS_PATH}.")),
        Some(bytes) => match Text::decode(bytes.clone()).ok().and_then(|text| files::with_hook(&bytes, &text, &home)) {
            Some(edited) => write(HOOKS_PATH, &edited, "add the hook to")?,
            None => {
                output::say(&format!("Kept {HOOKS_PATH}, which has no plain list of `repos`. Add this to it:"));
                files::hook(&home, "  ").lines().for_each(output::say);
            }
        },
        None => write(HOOKS_PATH, format!("repos:\n{}", files::hook(&home, "  ")).as_bytes(), "write")?,
    }
    let has_blank = |path: &&str| {
        let written = std::fs::read_to_string(target.root.join(path));
        written.is_ok_and(|text| text.contains(UNKNOWN_HOME))
    };
    for path in [WORKFLOW_PATH, HOOKS_PATH].into_iter().filter(has_blank) {
        output::say(&format!("In {path}, replace `{UNKNOWN_HOME}` with the repository that skilltriage comes from."));
    }
    offer_to_accept(args, &target, &outcome).map(|()| Exit::Passed)
}

/// The repository may be a stranger's, so nothing is written through a link.
fn write(root: &Path, path: &str, bytes: &[u8], verb: &str, is_dry: bool) -> Result<()> {
    let is_linked = paths::ancestors(path).any(|above| !above.is_empty() && root.join(above).is_symlink());
    ensure!(!is_linked, "{path} leads through a link, and was left as it is");
    if !is_dry {
        let file = root.join(path);
        std::fs::create_dir_all(file.parent().unwrap_or(root)).with_context(|| format!("cannot write {path}"))?;
        crate::machine::files::replace(&file, bytes)?;
    }
    output::say(&if is_dry { format!("Would {verb} {path}.") } else { format!("Wrote {path}.") });
    Ok(())
}

fn offer_to_accept(args: &Args, target: &Target, outcome: &Outcome) -> Result<()> {
    let open = outcome.findings.iter().filter(|finding| finding.counts() && finding.tier > Tier::Could);
    let (grave, rest): (Vec<_>, Vec<_>) = open.partition(|finding| finding.is_security_must());
    if !rest.is_empty() {
        output::say(&format!("There already: {}.", accept::by_rule(rest.iter().copied())));
        if args.consent.is_given("Accept these, so that only new findings count?")? {
            accept::record(&target.decisions_file()?, &rest, &args.reason, None)?;
        } else {
            output::say("`skilltriage check` shows them, and `skilltriage init --yes` accepts them.");
        }
    }
    accept::mention_left(&grave);
    if !args.consent.dry_run {
        output::say("Commit the new files, make the `skilltriage` job a required check, and run `pre-commit install`.");
    }
    Ok(())
}
