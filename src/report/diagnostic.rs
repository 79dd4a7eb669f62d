//! One item for a terminal, with the lines that it is about.

use std::collections::BTreeSet;

use annotate_snippets::renderer::DEFAULT_LINE_NUM_STYLE as GUTTER;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::layout::{self, BOLD, CONTINUED, columns};
use super::{headline, quoted_path};
use crate::audit::Item;
use crate::finding::{Finding, Place, Related, Tier};
use crate::limits;
use crate::text::{count, join_and, regex, visible};

pub fn of(Item { finding, copies }: &Item<'_>) -> String {
    let level = if finding.tier == Tier::Must { Level::ERROR } else { Level::WARNING };
    let mut group =
        Group::with_title(level.with_name(finding.tier.label()).primary_title(headline(finding)).id(finding.rule));
    group = show(group, &finding.place, AnnotationKind::Primary, None);
    // Several paths that went with one folder are each a finding of the unit.
    let (lost_too, copies): (Vec<&Finding>, Vec<&Finding>) =
        copies.iter().partition(|copy| copy.owed_to.is_some() && copy.skill == finding.skill);
    let mut related = finding.related();
    related.extend(lost_too.iter().map(|lost| Related { place: lost.place.clone(), message: "also here".to_owned() }));
    for related in related.iter().take(limits::PLACES_SHOWN) {
        group = show(group, &related.place, AnnotationKind::Context, Some(related.message.clone()));
    }
    if related.len() > limits::PLACES_SHOWN {
        let more = related.len().max(finding.instances - 1) - limits::PLACES_SHOWN;
        group = group.element(Level::NOTE.message(format!("and {}", count(more, "more place"))));
    }
    if !copies.is_empty() {
        let units = copies.iter().filter_map(|copy| copy.skill.as_ref());
        let folders: BTreeSet<String> = units.map(|unit| quoted_path(&unit.dir)).collect();
        group = group.element(Level::NOTE.message(format!("the same in {}", join_and(folders))));
    }
    let render = |group: Group<'_>| Renderer::styled().term_width(layout::width()).render(&[group]);
    // A long line is cut to fit, and where data goes is the part that matters.
    let shown = plain(&render(group.clone()));
    let addresses = regex!(r#"[a-z]+://[^\s"'`<>)]+"#).find_iter(&finding.place.excerpt).map(|found| found.as_str());
    for address in addresses.filter(|address| !shown.contains(address)) {
        group = group.element(Level::NOTE.with_name("address").message(address));
    }
    let group = group
        .element(Level::HELP.message(finding.advice.as_str()))
        .element(Level::NOTE.with_name("id").message(finding.id.short()));
    fitted(&render(group))
}

fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// The renderer cuts a line of source only around its mark, and leaves the title, paths, labels and notes alone.
fn fitted(diagnostic: &str) -> String {
    let mut lines = diagnostic.lines();
    let mut out = layout::hanging(lines.next().unwrap_or_default(), "    ");
    while let Some(line) = lines.next() {
        let text = plain(line);
        let (margin, rest) = text.split_at(text.len() - text.trim_start().len());
        out += &match rest.chars().next() {
            Some('=') => layout::hanging(line, &format!("{margin}  ")),
            Some('|') => layout::hanging(line, &format!("{margin}| ")),
            Some('0'..='9') if columns(line) > layout::width() => {
                wrapped_source(&text, &plain(lines.next().unwrap_or_default()))
            }
            // A further file's `:::` would look like a command to a runner's log.
            Some(':') => layout::hanging(&line.replacen(":::", "-->", 1), &format!("{margin}    ")),
            _ => layout::hanging(line, &format!("{margin}    ")),
        };
    }
    out.trim_end().to_owned()
}

/// A numbered line of source in parts, each with its own stretch of the `underline`.
fn wrapped_source(source: &str, underline: &str) -> String {
    let (number, source) = source.split_once("| ").unwrap_or(("", source));
    let underline = underline.split_once("| ").map_or("", |(_, underline)| underline);
    let marks_start = underline.len() - underline.trim_start().len();
    let marks_end = underline[marks_start..].find(' ').map_or(underline.len(), |length| marks_start + length);
    let (mut marks, label) = (underline[..marks_end].chars(), underline[marks_end..].trim());
    let blank = " ".repeat(number.len());
    let (mut out, gutter) = (String::new(), format!("{GUTTER}{blank}|{GUTTER:#} "));
    for (index, part) in layout::parts(source, layout::width().saturating_sub(columns(&gutter))).iter().enumerate() {
        let start = if index == 0 { format!("{number}|") } else { format!("{blank}{CONTINUED}") };
        out += &format!("{GUTTER}{start}{GUTTER:#} {part}\n");
        let stretch: String = marks.by_ref().take(columns(part)).collect();
        if !stretch.trim().is_empty() {
            out += &format!("{gutter}{BOLD}{stretch}{BOLD:#}\n");
        }
    }
    if !label.is_empty() {
        out += &layout::paragraph(label, &gutter);
    }
    out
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
