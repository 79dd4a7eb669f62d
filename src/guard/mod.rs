//! Answers an agent's hooks: vets what a command would install, and tells the agent of the faults that it writes.
//!
//! It runs before and after nearly every tool, so nothing is listed or read until a path is seen to matter.

mod code;
mod edits;
mod event;
mod installers;
mod marketplaces;
mod memory;
mod plan;
mod reach;
mod reply;
mod source;
mod steps;
mod vetting;
mod words;
mod writes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use edits::Earlier;
use event::{Action, Event, Moment};
use marketplaces::Marketplaces;
use memory::Memory;
use plan::{Plan, Touched};
use reach::Reach;
pub use reply::Client;
use reply::Reply;
use serde_json::Value;
use source::Source;
use vetting::{Doubt, Ruling};
use words::{Author, Told};
use writes::Writes;

use crate::disk::resolved;
use crate::finding::{Finding, Id};
use crate::machine::project::Project;
use crate::policy::Org;
use crate::registry::{Address, Registries};
use crate::source::tree_path;
use crate::text::count;
use crate::vet::Review;
use crate::{audit, limits};

/// What the guard needs from the command line.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub org: Option<&'a Arc<Org>>,
    pub registries: &'a Registries,
    pub vet_path: &'a dyn Fn(&Path) -> Result<Vec<Review>>,
    pub vet_address: &'a dyn Fn(&Address) -> Result<Vec<Review>>,
    /// How long vetting may take, if not the client's usual time.
    pub patience: Option<Duration>,
    /// Prints an answer and ends the process.
    pub give_up: fn(&Value) -> !,
}

/// `None` if there is nothing to say. It fails only if `input` is no event.
pub fn answer(client: Client, input: &[u8], host: Host<'_>) -> Result<Option<Value>> {
    if client == Client::Openclaw {
        return Ok(Some(install_policy(input, host).unwrap_or_else(|why| reply::block_for_openclaw(&why.to_string()))));
    }
    let mut event = Event::parse(input)?;
    // The clients' project folders are found from here.
    let _ = std::env::set_current_dir(&event.folder);
    let (action, folder) = (std::mem::replace(&mut event.action, Action::Other), resolved(&event.folder));
    let guard = Guard { client, event: &event, host, folders: Vec::from_iter(folder) };
    let reply = match event.moment {
        Moment::SessionStart => guard.prepare(),
        Moment::Before => guard.before(action),
        Moment::After => guard.after(action),
        Moment::Other => None,
    };
    Ok(reply.map(|reply| reply.for_hook(client, &event.name)))
}

fn install_policy(input: &[u8], host: Host<'_>) -> Result<Value> {
    let request = event::parse_json(input).context("it is no JSON object")?;
    ensure!(request["protocolVersion"] == 1, "only version 1 of the protocol is known");
    let path = request["sourcePath"].as_str().filter(|path| !path.is_empty()).context("it has no `sourcePath`")?;
    let late = reply::for_openclaw(&Ruling::in_doubt(Doubt::TooSlow));
    let mut ruling = Ruling::default();
    in_time(limits::INSTALL_POLICY_TIME, late, host, || ruling.vet(&Source::Local(path.into()).into(), host));
    Ok(reply::for_openclaw(&ruling))
}

/// A client that tires of waiting for a hook goes on without it, so we answer `late` before then.
fn in_time<T>(usual: Duration, late: Value, host: Host<'_>, work: impl FnOnce() -> T) -> T {
    let ((done, waiting), patience, give_up) = (mpsc::channel::<()>(), host.patience.unwrap_or(usual), host.give_up);
    let watch = std::thread::spawn(move || {
        if waiting.recv_timeout(patience) == Err(mpsc::RecvTimeoutError::Timeout) {
            give_up(&late);
        }
    });
    let result = work();
    drop(done);
    let _ = watch.join();
    result
}

struct Guard<'a> {
    client: Client,
    event: &'a Event,
    host: Host<'a>,
    /// The agent's working folder, with links resolved.
    folders: Vec<PathBuf>,
}

impl Guard<'_> {
    /// Links the project, so that the session's first write need not wait for that.
    fn prepare(&self) -> Option<Reply> {
        let project = Project::around(self.folders.first()?, &self.folders);
        if reach::cache_of(&project).is_some() {
            reach::link(&project, self.host);
        }
        None
    }

    fn before(&self, action: Action) -> Option<Reply> {
        let (mut reply, mut command) = (None, None);
        let touched = match action {
            Action::Command(line) => {
                let plan = Plan::of(&line, self.host.registries);
                reply = self.vet(&plan, &line.folder);
                command = Some(Id::of([line.text]));
                of_command(plan.touched)
            }
            other => of_tool(other),
        };
        let projects = if matches!(reply, Some(Reply::Deny(_))) { Vec::new() } else { self.by_project(touched) };
        if !projects.is_empty() {
            Memory::with(&self.event.session, |memory| {
                for writes in &projects {
                    writes.remember(memory);
                }
                let touched = projects.iter().flat_map(|writes| &writes.touched).map(|(touched, _)| touched.clone());
                memory.commands.extend(command.map(|command| (command, touched.collect())));
            });
        }
        reply
    }

    fn vet(&self, plan: &Plan<'_>, folder: &Path) -> Option<Reply> {
        let late = Reply::of(&Ruling::in_doubt(Doubt::TooSlow)).filter(|_| !plan.installs.is_empty())?;
        let marketplaces = Marketplaces { registries: self.host.registries, folder, added: &plan.marketplaces };
        let rule = || Ruling::on(&plan.installs, &marketplaces, self.host);
        Reply::of(&in_time(limits::HOOK_TIME, late.for_hook(self.client, &self.event.name), self.host, rule))
    }

    fn after(&self, action: Action) -> Option<Reply> {
        let session = &self.event.session;
        let touched = match action {
            Action::Command(line) => {
                // The command may have moved the files or the working folder that its words were read against.
                let recall = || Memory::with(session, |memory| memory.commands.remove(&Id::of([&line.text])));
                let read_again = || Plan::of(&line, self.host.registries).touched;
                of_command(Memory::exists(session).then(recall).flatten().unwrap_or_else(read_again))
            }
            other => of_tool(other),
        };
        let (mut lines, mut has_failed) = (Vec::new(), false);
        for writes in self.by_project(touched) {
            match Memory::with(session, |memory| writes.new_findings(memory, self.host)) {
                Ok(found) => lines.extend(audit::group(found.iter()).iter().map(|it| self.line(it.finding, &writes))),
                Err(_) => has_failed = true,
            }
        }
        if lines.is_empty() {
            let failure = "skilltriage could not audit that write. `skilltriage check` says why.";
            return has_failed.then(|| Reply::Warn(failure.to_owned()));
        }
        let (number, list) = (count(lines.len(), "new finding"), words::list(lines.into_iter()));
        let more =
            if list.contains(words::LEFT_OUT) { "\n`skilltriage check` has the words that are left out." } else { "" };
        Some(Reply::Tell(format!("skilltriage has {number} after that write:{list}{more}")))
    }

    fn line(&self, finding: &Finding, writes: &Writes) -> String {
        let file = writes.project.root.join(&finding.place.path);
        let below = |folder: &Path| Some(tree_path(file.strip_prefix(folder).ok()?));
        let in_home = || Some(format!("~/{}", below(&resolved(&std::env::home_dir()?)?)?));
        let in_project = || below(&writes.project.root).filter(|_| writes.project.is_whole());
        let path = in_project().or_else(in_home).unwrap_or_else(|| tree_path(&file));
        let told = Told::of(finding, &path, Author::Project);
        let is_own = told.path != path && writes.touched.iter().any(|(touched, _)| touched.path == file);
        let which = if is_own { ", the file that was written" } else { "" };
        format!("{}{which}. {} {}", told.place(), told.summary, told.remedy)
    }

    /// Leaves out the paths that no audit would look at.
    fn by_project(&self, touched: Vec<(Touched, Earlier)>) -> Vec<Writes> {
        let (mut reach, mut projects) = (Reach::new(self.host), BTreeMap::new());
        for (Touched { path, is_sure }, earlier) in touched {
            let Some(path) = resolved(&path) else { continue };
            let project = Project::around(&path, &self.folders);
            if reach.minds(&project, &path, is_sure) {
                let writes = projects.entry(project.clone()).or_insert_with(|| Writes::new(project));
                writes.touched.push((Touched { path, is_sure }, earlier));
            }
        }
        projects.into_values().collect()
    }
}

fn of_command(touched: Vec<Touched>) -> Vec<(Touched, Earlier)> {
    touched.into_iter().map(|touched| (touched, Earlier::Unknown)).collect()
}

fn of_tool(action: Action) -> Vec<(Touched, Earlier)> {
    let Action::Writes(writes) = action else { return Vec::new() };
    writes.into_iter().map(|write| (Touched { path: write.path, is_sure: true }, write.earlier)).collect()
}
