//! The commands that a user is to run next, the most urgent first.

use serde::Serialize;

use super::layout::{self, BOLD};
use crate::text::visible;

#[derive(Serialize)]
pub struct Step {
    pub why: String,
    pub commands: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Steps(Vec<Step>);

impl Steps {
    /// A step with no command is left out.
    pub fn add(&mut self, why: impl Into<String>, commands: impl IntoIterator<Item = String>) {
        let commands: Vec<String> = commands.into_iter().map(|command| visible(&command)).collect();
        if !commands.is_empty() {
            self.0.push(Step { why: why.into(), commands });
        }
    }

    pub fn add_if(&mut self, is_due: bool, why: impl Into<String>, command: String) {
        self.add(why, is_due.then_some(command));
    }

    /// Under `title`, unless there is nothing to do.
    pub fn section(&self, title: &str) -> String {
        let step = |step: &Step| layout::advice(&format!("{}:\n{}", step.why, step.commands.join("\n")), "  ");
        let all: String = self.0.iter().map(step).collect();
        if all.is_empty() { all } else { format!("\n{BOLD}{title}{BOLD:#}\n{all}") }
    }
}
