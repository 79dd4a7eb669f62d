//! The report for a terminal. It is always styled, and the stream that it goes to strips what it cannot show.

use std::fmt::Write;

use anstyle::AnsiColor;

use super::layout::{BOLD, DIM};
use super::{Triaged, Verbosity, diagnostic, headline, is_about_copies, layout, news, quoted_path, summary};
use crate::audit::{Item, Outcome, Overview};
use crate::finding::{Finding, Tier};
use crate::limits;
use crate::text::{count, visible};

pub fn verdict_line(outcome: &Outcome) -> String {
    let colour = match (outcome.count(Tier::Must), outcome.count(Tier::Should)) {
        (0, 0) if outcome.reservations().is_empty() => AnsiColor::Green,
        (0, _) => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    layout::paragraph(&format!("{style}{}{style:#}", outcome.verdict()), "")
}

/// Confirmed harm on this machine, with the way to be rid of it.
pub fn harms(outcome: &Outcome) -> String {
    let style = AnsiColor::Red.on_default().bold();
    let harm = |(finding, how): (&Finding, &str)| {
        let title = layout::paragraph(&format!("Malicious: {}", headline(finding)), "");
        format!("{style}{title}{style:#}{}", how.lines().map(layout::command).collect::<String>())
    };
    outcome.removals().map(harm).collect()
}

/// A report that has scrolled its verdict away ends with it too.
pub fn with_verdict_again(report: String, outcome: &Outcome) -> String {
    let is_long = report.lines().count() > limits::SCREEN_LINES;
    if is_long { format!("{report}\n{}{}", harms(outcome), verdict_line(outcome)) } else { report }
}

/// The commands that bear on what an audit of the installed skills found.
fn next_steps(outcome: &Outcome, overview: &Overview) -> String {
    let open = || outcome.findings.iter().filter(|found| found.needs_attention());
    let steps = [
        (overview.is_fix_due, "fix", "mend what is mechanical"),
        (open().any(is_about_copies), "dedupe", "sort out copies"),
        (true, "health", "see what is unused, and what it costs"),
        (overview.drifted.is_none() && overview.removals.is_empty(), "baseline", "record what you have reviewed"),
        (overview.drifted > Some(0), "updates", "read what has changed"),
    ];
    let line = |(_, command, what): &(bool, &str, &str)| {
        let command = format!("  {:34}", format!("skilltriage {command} --installed"));
        layout::side_by_side(&[&command, &format!("{DIM}# {what}{DIM:#}")], "    ")
    };
    let mut out = "\nNext\n".to_owned();
    out.extend(steps.iter().filter(|(is_due, ..)| *is_due).map(line));
    if open().next().is_some() {
        let hint = layout::hanging("If one is intended: skilltriage accept ID --installed --reason TEXT", "  ");
        let _ = writeln!(out, "{DIM}{}{DIM:#}", hint.trim_end());
    }
    out
}

pub fn render(outcome: &Outcome, verbosity: Verbosity) -> String {
    let triaged = Triaged::new(outcome, verbosity);
    let mut out = verdict_line(outcome) + &harms(outcome);
    for (what, value) in summary::overview(outcome) {
        out += &layout::labelled(&format!("  {DIM}{what:13}{DIM:#}  "), &value);
    }
    out += &policy_edits(outcome);
    for item in &triaged.attention {
        let _ = writeln!(out, "\n{}", diagnostic::of(item));
    }
    out += &lesser_items(outcome, &triaged, verbosity);
    out += &changes(outcome);
    out += &super::changed::section(outcome);
    out.extend(outcome.notices.iter().map(|notice| format!("\n{}", layout::labelled("note: ", notice))));
    if outcome.skills.is_empty() && outcome.is_empty() {
        return out + "No skills were found.\n";
    }
    out += &totals(outcome, &triaged);
    match &outcome.overview {
        Some(overview) => with_verdict_again(out + &next_steps(outcome, overview), outcome),
        None => out + &hints(outcome, &triaged.attention),
    }
}

fn policy_edits(outcome: &Outcome) -> String {
    let mut out = String::new();
    for edit in outcome.comparison.iter().flat_map(|comparison| &comparison.policy_edits) {
        let when = if edit.applied { "applied here" } else { "not applied until it is merged" };
        out += &layout::paragraph(&format!("\n{BOLD}This change edits {}{BOLD:#} ({when})", edit.path), "");
        out.extend(edit.lines.iter().map(|line| layout::quotation(line, "  ")));
    }
    out
}

/// What needs no attention.
fn lesser_items(outcome: &Outcome, triaged: &Triaged<'_>, verbosity: Verbosity) -> String {
    let mut title = "COULD, fine to ignore forever".to_owned();
    if triaged.could_count > triaged.coulds.len() {
        title += &format!(" ({} of {})", triaged.coulds.len(), count(triaged.could_count, "item"));
    }
    let mut out = list(&title, &triaged.coulds) + &list("Fixed", &triaged.fixed);
    if verbosity == Verbosity::All {
        out += &list("Existing", &triaged.existing);
        out += &list("Accepted", &triaged.accepted);
        out += if outcome.unread.is_empty() { "" } else { "\nNot read\n" };
        for unread in &outcome.unread {
            out += &layout::hanging(&format!("  {}: {}", quoted_path(&unread.path), visible(&unread.reason)), "    ");
        }
    }
    out
}

fn totals(outcome: &Outcome, triaged: &Triaged<'_>) -> String {
    let mut tally = summary::history(triaged);
    tally.extend(summary::tally(outcome, triaged));
    if outcome.benign > 0 {
        tally.push(format!("{} judged benign", count(outcome.benign, "security candidate")));
    }
    if !outcome.unread.is_empty() {
        tally.push(format!("{} not read", count(outcome.unread.len(), "file")));
    }
    let tally = if tally.is_empty() { String::new() } else { layout::paragraph(&tally.join(" · "), "") };
    format!("\n{tally}{DIM}{}{DIM:#}", layout::paragraph(&summary::budget(outcome), ""))
}

fn hints(outcome: &Outcome, attention: &[Item<'_>]) -> String {
    if attention.is_empty() {
        return String::new();
    }
    let way_out = if attention.iter().any(|item| !outcome.is_required(item.finding)) {
        " If intended: skilltriage accept ID --reason TEXT"
    } else {
        " The org config requires these rules, so no decision counts"
    };
    format!("{DIM}{}{DIM:#}\n", layout::side_by_side(&["Why: skilltriage rules RULE ·", way_out], "").trim_end())
}

/// What changed in each unit. Nothing is folded here.
fn changes(outcome: &Outcome) -> String {
    let (mut out, entries) = (String::new(), news::entries(outcome));
    let minor = entries.partition_point(|entry| !entry.is_minor());
    for (index, entry) in entries.iter().enumerate() {
        if index == minor {
            out += &layout::paragraph(&format!("\n{}:", news::minor_title(&entries[minor..], minor == 0)), "");
        }
        out += &layout::paragraph(&format!("\n{BOLD}{}{BOLD:#} ({})", entry.names(), entry.status()), "");
        for line in &entry.lines {
            let place = line.spot.as_ref().map(|at| format!(" {DIM}at {}:{}{DIM:#}", visible(&at.path), at.line));
            out += &layout::labelled("  - ", &format!("{}{}", line.text, place.unwrap_or_default()));
        }
    }
    out
}

fn list(title: &str, items: &[Item<'_>]) -> String {
    let mut out = if items.is_empty() { String::new() } else { format!("\n{BOLD}{title}{BOLD:#}\n") };
    for Item { finding, .. } in items {
        let reason = finding.accepted.as_ref().map(|reason| format!(" · {reason}")).unwrap_or_default();
        let about = format!("at {} · {} · {}{reason}", finding.place.label(), finding.rule, finding.id.short());
        out += &layout::labelled("  - ", &headline(finding));
        out += &layout::paragraph(&format!("{DIM}{about}{DIM:#}"), "    ");
    }
    out
}

/// At most `most` lines of a diff, indented and coloured, and a count of the rest.
pub fn short_diff(lines: &[String], most: usize) -> String {
    let (shown, rest) = lines.split_at(lines.len().min(most));
    let mut out = String::new();
    for line in shown {
        let style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            _ => DIM,
        };
        out += &layout::quotation(&format!("{style}{line}{style:#}"), "    ");
    }
    if !rest.is_empty() {
        let _ = writeln!(out, "    and {}", count(rest.len(), "more line"));
    }
    out
}
