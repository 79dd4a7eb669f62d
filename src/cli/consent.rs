//! Asks before anything is changed.

use std::io::{IsTerminal, Write};

use anyhow::{Result, bail};

use super::output;
use crate::machine::Run;
use crate::report::layout;

#[derive(clap::Args)]
pub struct Consent {
    /// Make the changes without asking
    #[arg(long, short)]
    yes: bool,
    /// Show the changes, and make none
    #[arg(long)]
    pub dry_run: bool,
}

impl Consent {
    pub fn can_ask(&self) -> bool {
        std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    pub fn is_given(&self, question: &str) -> Result<bool> {
        if self.dry_run || self.yes || !self.can_ask() {
            return Ok(self.yes && !self.dry_run);
        }
        Ok(matches!(ask(&format!("{question} [y/N]"))?.as_str(), "y" | "yes"))
    }

    /// One of `choices`, which are shown counted from 1. `--yes` chooses nothing.
    pub fn choice(&self, question: &str, choices: &[usize]) -> Result<Option<usize>> {
        if self.dry_run || self.yes || !self.can_ask() || choices.is_empty() {
            return Ok(None);
        }
        let numbers: Vec<String> = choices.iter().map(|choice| (choice + 1).to_string()).collect();
        let answer = ask(&format!("{question} [{}, or Enter to keep all]", numbers.join(", ")))?;
        Ok(numbers.iter().position(|number| *number == answer).map(|at| choices[at]))
    }

    /// Says how many of the changes were made, and fails if there was no way to ask for them.
    pub fn conclude(&self, made: usize, proposed: usize) -> Result<()> {
        match made {
            _ if proposed == 0 => {}
            0 if !self.dry_run && !self.can_ask() => {
                bail!("nothing was changed, since there is no terminal to ask at; add --yes to go ahead")
            }
            0 => output::say("Nothing was changed."),
            _ if proposed > 1 => output::say(&format!("Made {made} of {proposed} changes.")),
            _ => {}
        }
        Ok(())
    }

    /// The same, with the way to undo the run. That is said even if the run is not `done` but has failed.
    pub fn conclude_run(&self, run: &Run, proposed: usize, done: Result<()>) -> Result<()> {
        let concluded = done.and_then(|()| self.conclude(run.made, proposed));
        if run.made > 0 {
            output::say(&format!("To undo the whole run: skilltriage restore --run {}", run.id));
        }
        concluded
    }
}

fn ask(question: &str) -> Result<String> {
    write!(std::io::stderr(), "{} ", layout::hanging(question, "  ").trim_end())?;
    let mut answer = String::new();
    if std::io::stdin().read_line(&mut answer)? == 0 {
        output::say("");
        bail!("stopped before that change; any that you approved before it were made");
    }
    Ok(answer.trim().to_lowercase())
}
