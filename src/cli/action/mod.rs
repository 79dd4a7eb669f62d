//! `skilltriage action`: the container's entry point.

mod auditing;
mod judge;
mod org_config;
mod settings;
mod telling;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use octocrab::models::StatusState;
use settings::{SARIF_FILE, Settings};
use telling::Telling;

use super::{Exit, output};
use crate::audit::Outcome;
use crate::finding::Tier;
use crate::github::event::Event;
use crate::github::follow_up::FollowUp;
use crate::github::{History, runner};
use crate::net::github::Api;
use crate::report::{Verbosity, annotations, comment, sarif, terminal};
use crate::source::Remote;
use crate::text::visible;

pub fn run() -> Result<Exit> {
    let result = start();
    if let Err(error) = &result {
        let _ = output::print_commands(&annotations::general("error", &format!("{error:#}")));
    }
    result
}

fn start() -> Result<Exit> {
    let (mut event, settings) = (Event::read()?, Settings::read()?);
    let api = settings.token.as_deref().map(|token| Api::new(&settings.api_url, Some(token))).transpose()?;
    let follow_up = FollowUp::of(&mut event, api.as_ref(), &settings.repository, &settings.category)?;
    if event.is_deletion() {
        return pass_over("The push deleted its ref");
    } else if follow_up.as_ref().is_some_and(|follow_up| follow_up.is_superseded) {
        return pass_over("The pull request has a later commit, with a run of its own");
    }

    let result = gate(&event, api.as_ref(), &settings);
    let (state, description) = match &result {
        Ok((Exit::Passed, verdict)) => (StatusState::Success, verdict.as_str()),
        Ok((Exit::Findings, verdict)) => (StatusState::Failure, verdict.as_str()),
        Err(_) => (StatusState::Error, "The audit could not be done"),
    };
    if let Some(trouble) = follow_up.and_then(|follow_up| follow_up.report(state, description).err()) {
        warn(&trouble)?;
    }
    result.map(|(exit, _)| exit)
}

fn pass_over(why: &str) -> Result<Exit> {
    let nothing = Outcome::default();
    output::print(&format!("{}\n{why}, so there is nothing to audit.\n", nothing.verdict()))?;
    set_outputs(&nothing, "").map(|()| Exit::Passed)
}

fn gate(event: &Event, api: Option<&Api>, settings: &Settings) -> Result<(Exit, String)> {
    let scratch = runner::variable("RUNNER_TEMP").map(PathBuf::from).filter(|folder| folder.is_dir());
    let url = format!("{}/{}.git", settings.server, settings.repository);
    let remote = Remote::new(&url, settings.token.as_deref(), scratch.unwrap_or_else(std::env::temp_dir))?;
    let mut history = History::new(&settings.workspace, remote);
    let commits = event.commits(&mut history)?;
    let outcome = auditing::audit(&mut history, &commits, event, api, settings)?;

    // The verdict is on record before GitHub is called, and nothing that GitHub refuses changes it.
    let pull = event.pull().map(|(number, _)| number);
    let telling = Telling { api, settings, commits: &commits, outcome: &outcome, pull };
    let sarif = sarif::render_as(&settings.sarif_tool, &outcome, settings.fail_on, &settings.category);
    runner::append("GITHUB_STEP_SUMMARY", &telling.markdown(crate::limits::JOB_SUMMARY_BYTES))?;
    let sarif_file = save_sarif(settings, &sarif)?;
    output::print(&terminal::render(&outcome, Verbosity::Normal))?;
    output::print_commands(&annotations::render(&outcome))?;
    set_outputs(&outcome, &sarif_file)?;

    let troubles = [
        event.pull().filter(|_| settings.comment).map(|pull| telling.comment(pull)),
        event.pull().filter(|_| settings.suggest).map(|pull| telling.suggest(pull, &mut history)),
        settings.upload_sarif.then(|| telling.upload(&sarif)),
    ];
    for trouble in troubles.into_iter().flatten().filter_map(Result::err) {
        warn(&trouble)?;
    }
    outcome.require_judged()?;
    Ok((Exit::failing_if(settings.fail_on.is_met(&outcome)), outcome.verdict()))
}

fn warn(trouble: &str) -> Result<()> {
    output::print_commands(&annotations::general("warning", trouble))?;
    runner::append("GITHUB_STEP_SUMMARY", &format!("\n{}", comment::note(&visible(trouble))))
}

fn set_outputs(outcome: &Outcome, sarif_file: &str) -> Result<()> {
    runner::set_outputs(&[
        ("verdict", outcome.verdict()),
        ("must", outcome.count(Tier::Must).to_string()),
        ("should", outcome.count(Tier::Should).to_string()),
        ("sarif-file", sarif_file.to_owned()),
    ])
}

/// Gives a path that later steps can open. Outside the workspace, a container's paths mean nothing to them.
fn save_sarif(settings: &Settings, sarif: &str) -> Result<String> {
    let path = settings.workspace.join(&settings.sarif_file);
    write_sarif(settings, &path, sarif)?;
    match settings.inside(&path) {
        Some(inside) => Ok(inside),
        None => write_sarif(settings, &settings.workspace.join(SARIF_FILE), sarif).map(|()| SARIF_FILE.to_owned()),
    }
}

/// The workspace may be a stranger's checkout, so no link in it is written through.
fn write_sarif(settings: &Settings, path: &Path, sarif: &str) -> Result<()> {
    if path.is_symlink() {
        std::fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    let mut folders = path
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(&settings.workspace) && *folder != settings.workspace);
    ensure!(!folders.any(Path::is_symlink), "the input `sarif-file` leads through a link; choose another folder");
    output::write_file(path, sarif)
}
