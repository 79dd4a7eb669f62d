//! `skilltriage init`

mod files;
mod judge;
mod pin;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::pin::Pin;
use super::consent::Consent;
use super::target::Target;
use super::{Exit, accept, output};
use crate::audit::{Asking, Detail, Outcome, Selection};
use crate::judge::Agent;
use crate::policy::{CONFIG_PATH, is_placeholder};
use crate::report::home::Home;
use crate::source::Tree;
use crate::text::{Text, count, paths};

const WORKFLOW_PATH: &str = ".github/workflows/skilltriage.yml";
const HOOKS_PATH: &str = ".pre-commit-config.yaml";
/// Where GitHub looks for code owners. It uses the first that exists.
const OWNERS_PATHS: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
const UNKNOWN_HOME: &str = "OWNER/skilltriage";

#[derive(clap::Args)]
pub struct Args {
    /// A path in the repository [default: .]
    path: Option<PathBuf>,
    /// The repository on GitHub that the workflow and the hook get skilltriage from
    #[arg(long, value_name = "OWNER/NAME[@REVISION]")]
    from: Option<Home>,
    /// Ask GitHub which commit that revision is, and pin both to it
    #[arg(long)]
    online: bool,
    /// Add lines to CODEOWNERS by which this person or team must review the policy and the workflow
    #[arg(long, value_name = "@OWNER", value_parser = code_owner)]
    code_owner: Option<String>,
    /// Have this agent judge each pull request too. Copilot needs no secret
    #[arg(long, value_name = "AGENT", value_enum)]
    judge: Option<Agent>,
    /// The reason to record for the findings that are there already
    #[arg(long, value_name = "TEXT", default_value = "was there when the gate was set up")]
    reason: String,
    #[command(flatten)]
    consent: Consent,
}

fn code_owner(written: &str) -> Result<String, &'static str> {
    let is_plain = written.chars().all(|c| c.is_ascii_alphanumeric() || "@/-_.+".contains(c));
    let is_owner = is_plain && written.split_once('@').is_some_and(|(_, name)| !name.is_empty());
    is_owner.then(|| written.to_owned()).ok_or("write it as @USER, @ORGANISATION/TEAM or an email address")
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

    let tree = target.tree()?;
    let setup = Setup { root: &target.root, pin: choose_pin(args, &tree)?, tree: &tree, is_dry: args.consent.dry_run };
    match target.root.join(CONFIG_PATH).symlink_metadata() {
        Ok(_) => output::say(&format!("Kept {CONFIG_PATH}.")),
        Err(_) => setup.write(CONFIG_PATH, files::config(&outcome, &target.library()?).as_bytes(), "write")?,
    }
    let workflow = setup.add_workflow(&repo.default_branch(), args.judge)?;
    setup.add_hook()?;
    setup.advise_on_pin();
    setup.offer_code_owners(args.code_owner.as_deref(), workflow.as_deref())?;
    offer_to_accept(args, &target, &outcome).map(|()| Exit::Passed)
}

fn workflows(tree: &Tree) -> Vec<String> {
    tree.paths_under(paths::parent(WORKFLOW_PATH), 1)
}

/// What the user gave comes first, then a commit that the repository uses already, then what the build knows.
fn choose_pin(args: &Args, tree: &Tree) -> Result<Pin> {
    let mut files = workflows(tree).into_iter().chain([HOOKS_PATH.to_owned()]);
    let in_use = || files.find_map(|path| pin::in_use(tree.text(&path)?.as_str()));
    let known = args.from.clone().or_else(in_use).or_else(Home::known);
    ensure!(known.is_some() || !args.online, "`--online` needs `--from`, since this build does not know its home");
    let home = known.map_or_else(|| UNKNOWN_HOME.parse().map_err(anyhow::Error::msg), Ok)?;
    let mut pin = Pin { home, name: None };
    if args.online && !pin.is_commit() {
        pin.look_up()?;
    }
    Ok(pin)
}

struct Setup<'a> {
    root: &'a Path,
    tree: &'a Tree,
    pin: Pin,
    is_dry: bool,
}

impl Setup<'_> {
    fn holds(&self, path: &str, words: &str) -> bool {
        self.tree.text(path).is_some_and(|text| text.as_str().contains(words))
    }

    /// Gives the path of the workflow that runs the gate.
    fn add_workflow(&self, branch: &str, judge: Option<Agent>) -> Result<Option<String>> {
        let is_ours = |path: &String| path == WORKFLOW_PATH || self.holds(path, "skilltriage");
        if let Some(path) = workflows(self.tree).into_iter().find(is_ours) {
            self.add_judge(&path, branch, judge)?;
            return Ok(Some(path));
        }
        if self.tree.get(".gitlab-ci.yml").is_some() && !self.tree.is_folder(paths::parent(WORKFLOW_PATH)) {
            output::say("For GitLab, add the job under \"Other CI systems\" in docs/action.md of skilltriage.");
            return Ok(None);
        }
        self.write(WORKFLOW_PATH, files::workflow(&self.pin, branch, judge).as_bytes(), "write")?;
        output::say(judge::advice(judge));
        Ok(Some(WORKFLOW_PATH.to_owned()))
    }

    /// A workflow that is still as `init` wrote it gets the judge. Any other is the user's to edit.
    fn add_judge(&self, path: &str, branch: &str, judge: Option<Agent>) -> Result<()> {
        let wanted = files::workflow(&self.pin, branch, judge);
        let is = |written: &str| self.tree.text(path).is_some_and(|text| text.as_str() == written);
        if judge.is_none() || is(&wanted) {
            output::say(&format!("Kept {path}."));
            return Ok(());
        } else if is(&files::workflow(&self.pin, branch, None)) {
            self.write(path, wanted.as_bytes(), "add the judge to")?;
        } else {
            output::say(&format!("Kept {path}. For the judge, make its job like this one:"));
            output::say_as_they_are(wanted.split_once("jobs:\n").map_or(&wanted, |(_, job)| job));
        }
        output::say(judge::advice(judge));
        Ok(())
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.tree.read_path(path).transpose().with_context(|| format!("cannot read {path}"))
    }

    fn add_hook(&self) -> Result<()> {
        let Some(bytes) = self.read(HOOKS_PATH)? else {
            return self.write(HOOKS_PATH, format!("repos:\n{}", files::hook(&self.pin, "  ")).as_bytes(), "write");
        };
        if self.holds(HOOKS_PATH, "skilltriage") {
            output::say(&format!("Kept {HOOKS_PATH}."));
            return Ok(());
        }
        match Text::decode(bytes.clone()).ok().and_then(|text| files::with_hook(&bytes, &text, &self.pin)) {
            Some(edited) => self.write(HOOKS_PATH, &edited, "add the hook to")?,
            None => {
                output::say(&format!("Kept {HOOKS_PATH}, which has no plain list of `repos`. Add this to it:"));
                output::say_as_they_are(&files::hook(&self.pin, "  "));
            }
        }
        Ok(())
    }

    fn advise_on_pin(&self) {
        let Home { repository, revision } = &self.pin.home;
        for path in [WORKFLOW_PATH, HOOKS_PATH] {
            let written = std::fs::read_to_string(self.root.join(path)).unwrap_or_default();
            if written.contains(UNKNOWN_HOME) {
                output::say(&format!(
                    "In {path}, replace `{UNKNOWN_HOME}` with the repository that skilltriage comes from."
                ));
            } else if !self.pin.is_commit()
                && written.replace("/judge@", "@").contains(&format!("{repository}@{revision}"))
            {
                output::say(&format!(
                    "{path} names `{revision}`, which can be moved. Put its commit there, from the release's notes."
                ));
            }
        }
    }

    /// Whoever can merge an edit to the policy or the workflow can switch the gate off.
    fn offer_code_owners(&self, owner: Option<&str>, workflow: Option<&str>) -> Result<()> {
        let path = OWNERS_PATHS.into_iter().find(|path| self.tree.get(path).is_some());
        let path = path.unwrap_or(OWNERS_PATHS[usize::from(workflow.is_none())]);
        let policy = format!("{}/", paths::parent(CONFIG_PATH));
        let unowned = [Some(policy.as_str()), workflow].into_iter().flatten().filter(|file| !self.holds(path, file));
        let lines: String = unowned.map(|file| format!("/{file} {}\n", owner.unwrap_or("@OWNER/TEAM"))).collect();
        if lines.is_empty() {
            return Ok(());
        }
        if owner.is_none() {
            output::say(&format!("To have the gate's own files reviewed, give `--code-owner`, or add to {path}:"));
            output::say_as_they_are(&textwrap::indent(&lines, "  "));
            return Ok(());
        }
        // The last line that matches a file decides who owns it.
        let mut bytes = self.read(path)?.unwrap_or_default();
        if bytes.last().is_some_and(|last| *last != b'\n') {
            bytes.push(b'\n');
        }
        bytes.extend(lines.as_bytes());
        self.write(path, &bytes, "add owners to")
    }

    /// The repository may be a stranger's, so nothing is written through a link.
    fn write(&self, path: &str, bytes: &[u8], verb: &str) -> Result<()> {
        let is_linked = paths::ancestors(path).any(|above| !above.is_empty() && self.root.join(above).is_symlink());
        ensure!(!is_linked, "{path} leads through a link, and was left as it is");
        if self.is_dry {
            output::say(&format!("Would {verb} {path}."));
            return Ok(());
        }
        let file = self.root.join(path);
        std::fs::create_dir_all(file.parent().unwrap_or(self.root)).with_context(|| format!("cannot write {path}"))?;
        crate::machine::files::replace(&file, bytes)?;
        output::say(&format!("Wrote {path}."));
        Ok(())
    }
}

fn offer_to_accept(args: &Args, target: &Target, outcome: &Outcome) -> Result<()> {
    let open = outcome.findings.iter().filter(|finding| finding.needs_attention());
    let (grave, rest): (Vec<_>, Vec<_>) = open.partition(|finding| finding.is_security_must());
    if !rest.is_empty() {
        let (number, rules) = (count(rest.len(), "finding"), accept::by_rule(rest.iter().copied()));
        output::say(&format!("There already: {number} ({rules})."));
        if args.consent.is_given("Accept these, so that only new findings count?")? {
            accept::record(&target.decisions_file()?, &rest, &args.reason, None)?;
        } else {
            output::say("`skilltriage check` shows them, and `skilltriage init --yes` accepts them.");
        }
    }
    accept::mention_left(&grave, "");
    if !args.consent.dry_run {
        output::say("Commit the new files, make `Audit agent files` a required check, and run `pre-commit install`.");
    }
    Ok(())
}
