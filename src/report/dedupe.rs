//! What `dedupe` proposes.

use super::layout::{self, BOLD, DIM, paragraph};
use super::terminal;
use crate::limits;
use crate::machine::dedupe::{Action, Cluster, Kind};
use crate::machine::health::age;
use crate::text::{shell_word, visible};

fn steps(cluster: &Cluster<'_>, kept: Option<usize>) -> String {
    let mut out = format!("{BOLD}{}{BOLD:#}", paragraph(&visible(&cluster.title), ""));
    for (index, step) in cluster.steps(kept).iter().enumerate() {
        let action = match step.action {
            Action::Keep => "keep",
            Action::Link => "link",
            Action::Retire => "retire",
            Action::Leave => "leave",
            Action::Choose => &format!("[{}]", index + 1),
        };
        let why = match step.action {
            Action::Choose => &format!("modified {}", age(step.member.entry.modified)),
            _ => &step.why,
        };
        out += &layout::side_by_side(&[&format!("  {action:8}"), &visible(step.member.path)], "    ");
        if !why.is_empty() {
            out += &format!("{DIM}{}{DIM:#}", paragraph(&visible(why), "          "));
        }
    }
    for member in cluster.members.iter().filter(|member| member.is_harmful()) {
        out += &paragraph("To put the harmful one away:", "  ");
        out += &layout::command(&format!("skilltriage quarantine {}", shell_word(member.path)));
    }
    out
}

fn losses(cluster: &Cluster<'_>, kept: usize) -> String {
    match cluster.kind {
        Kind::Copies => terminal::short_diff(&cluster.differences(kept), limits::DEDUPE_DIFF_LINES),
        Kind::Rivals => cluster.merge_plan(kept).iter().map(|step| paragraph(&visible(step), "  ")).collect(),
    }
}

pub fn decided(cluster: &Cluster<'_>, kept: usize) -> String {
    format!("{}{}\n", steps(cluster, Some(kept)), losses(cluster, kept))
}

/// Before anyone has chosen. `scope` is what the command was given to work on.
pub fn open(cluster: &Cluster<'_>, scope: &str) -> String {
    let (mut out, choices) = (steps(cluster, None), cluster.choices());
    let is_ours = cluster.members.iter().any(|member| !member.entry.custody.is_managed);
    if let Some(&first) = choices.first() {
        out += &losses(cluster, first);
        out += &paragraph(
            if cluster.kind == Kind::Copies {
                "To keep one of them, such as the first:"
            } else {
                "Once the first holds all that you need:"
            },
            "  ",
        );
        out +=
            &layout::command(&format!("skilltriage dedupe{scope} --keep {}", shell_word(cluster.members[first].path)));
    }
    if cluster.kind == Kind::Rivals {
        let advice = if is_ours {
            "To keep all of them, say in your own descriptions what each is not for."
        } else {
            "Switch off the plugin that you need least."
        };
        out += &paragraph(advice, "  ");
    }
    out + "\n"
}
