//! The command line: one file for each command.

mod accept;
mod accept_search;
mod action;
mod amend;
mod baseline;
mod check;
mod completions;
mod consent;
mod decisions;
mod dedupe;
mod fix;
mod guard;
mod health;
mod hook;
mod init;
mod inventory;
mod judging;
mod list;
mod lsp;
mod org;
mod output;
mod overwrite;
mod quarantine;
mod restore;
mod rules;
mod scope;
mod status;
mod summary;
mod target;
mod to_baseline;
mod updates;
mod vet;
mod vet_target;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::FalseyValueParser;
use clap::{Parser, Subcommand};

use crate::report::layout;
use crate::text::SHORTCUTS;
use crate::{cache, limits};

/// Audits agent skills, and says only what a reviewer must look at.
#[derive(Parser)]
#[command(version, max_term_width = layout::USUAL_WIDTH)]
#[command(after_help = "Exit codes: 0 passed, 1 findings at or above --fail-on, 2 could not do the job.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Keep no summaries of files on disk, and use none
    #[arg(long, global = true, env = "SKILLTRIAGE_NO_CACHE", value_parser = FalseyValueParser::new())]
    no_cache: bool,
    /// An organisation's config, which the repository's own can tighten and cannot loosen
    #[arg(long, global = true, value_name = "FILE")]
    org_config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Set up the gate in this repository
    Init(init::Args),
    /// Audit skills, or what a change does to them
    Check(check::Args),
    /// Review a stranger's skill before installing it
    Vet(vet::Args),
    /// Check that skills load, are used, and have what they need to run
    Health(health::Args),
    /// Give the verdict and the token budget
    Status(status::Args),
    /// List skills, with what each one costs
    List(list::Args),
    /// List every unit, server, hook, grant, host, package, origin and exception
    Inventory(inventory::Args),
    /// Show how skills differ from the baseline and from their origins
    Updates(updates::Args),
    /// Record skills as reviewed, so that later changes show as drift
    Baseline(baseline::Args),
    /// Apply the mechanical remedies, one at a time
    Fix(fix::Args),
    /// Link or retire copies, and point out overlap
    Dedupe(dedupe::Args),
    /// Move a skill out of reach, with a record of why
    Quarantine(quarantine::Args),
    /// Undo a change or a whole run, or go back to the baseline
    Restore(restore::Args),
    /// Record that findings are intended
    Accept(accept::Args),
    /// List or revoke decisions
    Decisions(decisions::Args),
    /// Answer an agent's hook: vet an install, or audit a write
    Guard(guard::Args),
    /// Serve an editor, by the Language Server Protocol
    Lsp(lsp::Args),
    /// List the rules, or explain one
    Rules(rules::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
    /// The GitHub Action's entry point
    #[command(hide = true)]
    Action,
    /// The pre-commit hook's entry point
    #[command(hide = true)]
    Hook(hook::Args),
    /// Print what the engine makes of one file, as JSON
    #[command(hide = true)]
    Summary(summary::Args),
}

/// Whether a command that did its job found something that fails it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Passed,
    Findings,
}

impl Exit {
    fn failing_if(failed: bool) -> Self {
        if failed { Self::Findings } else { Self::Passed }
    }
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let Cli { command, no_cache, org_config } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            output::say_misuse(&error);
            return ExitCode::from(2);
        }
    };
    // A runner's disk is new each time, or else shared with the jobs of other branches.
    if !no_cache && *SHORTCUTS && !matches!(command, Command::Action) {
        cache::enable();
    }
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|number| number.parse().ok());
    let threads = asked.or(std::thread::available_parallelism().ok()).map_or(1, usize::from).min(limits::THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES);
    let pool = pool.build().map_err(anyhow::Error::from);
    // A panic has already said what went wrong, and must not be mistaken for findings.
    let result =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| pool?.install(|| dispatch(command, org_config))));
    match result {
        Ok(Ok(Exit::Passed)) => ExitCode::SUCCESS,
        Ok(Ok(Exit::Findings)) => ExitCode::from(1),
        Ok(Err(error)) => {
            output::say(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
        Err(_) => ExitCode::from(2),
    }
}

fn dispatch(command: Command, org_config: Option<PathBuf>) -> anyhow::Result<Exit> {
    if let Some(path) = org_config {
        anyhow::ensure!(!matches!(command, Command::Vet(_)), "`vet` reads no config; use `check` with `--org-config`");
        org::read(&path)?;
    }
    match command {
        Command::Init(args) => init::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Vet(args) => vet::run(&args),
        Command::Health(args) => health::run(&args),
        Command::Status(args) => status::run(&args),
        Command::List(args) => list::run(&args),
        Command::Inventory(args) => inventory::run(&args),
        Command::Updates(args) => updates::run(&args),
        Command::Baseline(args) => baseline::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Dedupe(args) => dedupe::run(&args),
        Command::Quarantine(args) => quarantine::run(&args),
        Command::Restore(args) => restore::run(&args),
        Command::Accept(args) => accept::run(&args),
        Command::Decisions(args) => decisions::run(&args),
        Command::Guard(args) => Ok(guard::run(&args)),
        Command::Lsp(_) => Ok(lsp::run()),
        Command::Rules(args) => rules::run(&args),
        Command::Completions(args) => completions::run(&args),
        Command::Action => action::run(),
        Command::Hook(args) => hook::run(&args),
        Command::Summary(args) => summary::run(&args),
    }
}
