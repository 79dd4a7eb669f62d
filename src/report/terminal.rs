//! The report for a terminal. It is always styled, and the stream that it goes to strips what it cannot show.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::AnsiColor;

pub use super::layout::{BOLD, DIM};
use super::{Triaged, Verbosity, headline, layout, news, quoted, summary};
use crate::audit::{Item, Outcome, Overview};
use crate::finding::{Finding, Place, Related, Tier};
use crate::limits;
use crate::rules::library::{ABOUT_NAMESAKES, ABOUT_RIVALS};
use crate::text::{count, join_and, regex, visible};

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
    let open = || outcome.findings.iter().filter(|found| found.counts() && found.tier > Tier::Could);
    let is_of_copies = |found: &Finding| ABOUT_NAMESAKES.contains(&found.rule) || ABOUT_RIVALS.contains(&found.rule);
    let steps = [
        (open().any(|found| found.fix.is_some()), "fix", "mend what is mechanical"),
        (open().any(is_of_copies), "dedupe", "sort out copies"),
        (true, "health", "see what is unused, and what it costs"),
        (overview.drifted.is_none(), "baseline", "record what you have reviewed"),
        (overview.drifted > Some(0), "updates", "read what has changed"),
    ];
    let line = |(_, command, what): &(bool, &str, &str)| {
        format!("  {:34}{DIM}# {what}{DIM:#}\n", format!("skilltriage {command} --installed"))
    };
    let accept = open()
        .next()
        .map(|_| format!("{DIM}If one is intended: skilltriage accept ID --installed --reason TEXT{DIM:#}\n"));
    format!(
        "\nNext\n{}{}",
        steps.iter().filter(|step| step.0).map(line).collect::<String>(),
        accept.unwrap_or_default()
    )
}

pub fn render(outcome: &Outcome, verbosity: Verbosity) -> String {
    let (triaged, all) = (Triaged::new(outcome, verbosity), verbosity == Verbosity::All);
    let mut out = verdict_line(outcome) + &harms(outcome);
    for (what, value) in summary::overview(outcome) {
        out += &layout::labelled(&format!("  {DIM}{what:13}{DIM:#}  "), &value);
    }
    for edit in outcome.comparison.iter().flat_map(|comparison| &comparison.policy_edits) {
        let when = if edit.applied { "applied here" } else { "not applied until it is merged" };
        out += &layout::paragraph(&format!("\n{BOLD}This change edits {}{BOLD:#} ({when})", edit.path), "");
        out.extend(edit.lines.iter().map(|line| layout::hanging(&format!("  {line}"), "    ")));
    }
    for item in &triaged.attention {
        let _ = writeln!(out, "\n{}", detail(item));
    }
    let more = if triaged.could_count > triaged.coulds.len() {
        format!(" ({} of {})", triaged.coulds.len(), count(triaged.could_count, "item"))
    } else {
        String::new()
    };
    list(&mut out, &format!("COULD, fine to ignore forever{more}"), &triaged.coulds);
    list(&mut out, "Fixed", &triaged.fixed);
    if all {
        list(&mut out, "Existing", &triaged.existing);
        list(&mut out, "Accepted", &triaged.accepted);
        out += if outcome.unread.is_empty() { "" } else { "\nNot read\n" };
        for unread in &outcome.unread {
            out += &layout::hanging(&format!("  {}: {}", quoted(&unread.path), visible(&unread.reason)), "    ");
        }
    }

    out += &changes(outcome);
    out += &super::changed::section(outcome);
    out.extend(outcome.notices.iter().map(|notice| format!("\n{}", layout::labelled("note: ", notice))));
    if outcome.skills.is_empty() && outcome.is_empty() {
        return out + "No skills were found.\n";
    }
    let mut tally = summary::history(&triaged);
    tally.extend(summary::tally(outcome, &triaged));
    if outcome.benign > 0 {
        tally.push(format!("{} judged benign", count(outcome.benign, "security candidate")));
    }
    if !outcome.unread.is_empty() {
        tally.push(format!("{} not read", count(outcome.unread.len(), "file")));
    }
    let tally = if tally.is_empty() { String::new() } else { layout::paragraph(&tally.join(" · "), "") };
    let _ = write!(out, "\n{tally}{DIM}{}{DIM:#}", layout::paragraph(&summary::budget(outcome), ""));
    if let Some(overview) = &outcome.overview {
        return with_verdict_again(out + &next_steps(outcome, overview), outcome);
    } else if !triaged.attention.is_empty() {
        let can_accept = triaged.attention.iter().any(|item| !outcome.is_required(item.finding));
        let way_out = if can_accept {
            "If intended: skilltriage accept ID --reason TEXT"
        } else {
            "The org config requires these rules, so no decision counts"
        };
        let hints = layout::side_by_side(&["Why: skilltriage rules RULE ·", &format!(" {way_out}")], "");
        let _ = writeln!(out, "{DIM}{}{DIM:#}", hints.trim_end());
    }
    out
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

pub fn detail(item: &Item<'_>) -> String {
    let finding = item.finding;
    let level = if finding.tier == Tier::Must { Level::ERROR } else { Level::WARNING };
    let mut group =
        Group::with_title(level.with_name(finding.tier.label()).primary_title(headline(finding)).id(finding.rule));
    group = show(group, &finding.place, AnnotationKind::Primary, None);
    // Several paths that went with one folder are each a finding of the unit.
    let (lost_too, copies): (Vec<&Finding>, Vec<&Finding>) =
        item.copies.iter().partition(|copy| copy.loss.is_some() && copy.skill == finding.skill);
    let mut related = finding.related();
    related.extend(lost_too.iter().map(|lost| Related { place: lost.place.clone(), message: "also here".to_owned() }));
    for related in related.iter().take(limits::PLACES_SHOWN) {
        group = show(group, &related.place, AnnotationKind::Context, Some(related.message.clone()));
    }
    if related.len() > limits::PLACES_SHOWN {
        group = group.element(Level::NOTE.message(format!(
            "and {}",
            count(related.len().max(finding.instances - 1) - limits::PLACES_SHOWN, "more place")
        )));
    }
    if !copies.is_empty() {
        let copies = copies.iter().filter_map(|copy| copy.skill.as_ref()).map(|skill| quoted(&skill.dir));
        group = group.element(
            Level::NOTE.message(format!("the same in {}", join_and(copies.collect::<std::collections::BTreeSet<_>>()))),
        );
    }
    let render = |group: Group<'_>| Renderer::styled().term_width(layout::width()).render(&[group]);
    // A long line is cut to fit, and where data goes is the part that matters.
    let shown = anstream::adapter::strip_str(&render(group.clone())).to_string();
    let addresses = regex!(r#"[a-z]+://[^\s"'`<>)]+"#).find_iter(&finding.place.excerpt).map(|found| found.as_str());
    for address in addresses.filter(|address| !shown.contains(address)) {
        group = group.element(Level::NOTE.with_name("address").message(address));
    }
    let group = group
        .element(Level::HELP.message(finding.advice.as_str()))
        .element(Level::NOTE.with_name("id").message(super::ids_to_accept(item)));
    fitted(&render(group))
}

/// The renderer cuts lines of source to fit, and leaves the title, the labels and the notes as long as they are.
fn fitted(diagnostic: &str) -> String {
    let mut lines = diagnostic.lines();
    let mut out = layout::hanging(lines.next().unwrap_or_default(), "    ");
    for line in lines {
        let plain = anstream::adapter::strip_str(line).to_string();
        let (margin, rest) = plain.split_at(plain.len() - plain.trim_start().len());
        if rest.starts_with('=') {
            out += &layout::hanging(line, &format!("{margin}  "));
        } else if rest.starts_with('|') {
            out += &layout::hanging(line, &format!("{margin}| "));
        } else {
            let _ = writeln!(out, "{line}");
        }
    }
    out.trim_end().to_owned()
}

fn show<'a>(group: Group<'a>, place: &Place, kind: AnnotationKind, label: Option<String>) -> Group<'a> {
    let path = visible(&place.path);
    if place.mark.is_empty() {
        return group.element(Origin::path(path).line(place.line));
    }
    group.element(
        Snippet::source(place.excerpt.clone())
            .line_start(place.line)
            .path(path)
            .annotation(kind.span(place.mark.clone()).label(label)),
    )
}

fn list(out: &mut String, title: &str, items: &[Item<'_>]) {
    if !items.is_empty() {
        let _ = writeln!(out, "\n{BOLD}{title}{BOLD:#}");
    }
    for Item { finding, .. } in items {
        let reason = finding.accepted.as_ref().map(|reason| format!(" · {reason}")).unwrap_or_default();
        let about = format!("at {} · {} · {}{reason}", finding.place.label(), finding.rule, finding.id.short());
        *out += &layout::labelled("  - ", &headline(finding));
        *out += &layout::paragraph(&format!("{DIM}{about}{DIM:#}"), "    ");
    }
}

/// The lines of a diff, indented and coloured.
pub fn diff(lines: &[String]) -> String {
    let styled = |line: &String| {
        let style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            _ => DIM,
        };
        format!("    {style}{line}{style:#}\n")
    };
    lines.iter().map(styled).collect()
}

/// At most `most` lines of a diff, and a count of the rest.
pub fn short_diff(lines: &[String], most: usize) -> String {
    let (shown, rest) = lines.split_at(lines.len().min(most));
    diff(shown) + &if rest.is_empty() { String::new() } else { format!("    and {}\n", count(rest.len(), "more line")) }
}
