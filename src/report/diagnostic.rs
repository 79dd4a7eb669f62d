//! One item for a terminal, with the lines that it is about.

use std::collections::BTreeSet;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{headline, inert, layout, quoted_path};
use crate::audit::Item;
use crate::finding::{Place, Tier};
use crate::limits;
use crate::text::{count, join_and, regex, visible};

pub fn of(Item { finding, copies }: &Item<'_>) -> String {
    let level = if finding.tier == Tier::Must { Level::ERROR } else { Level::WARNING };
    let mut group =
        Group::with_title(level.with_name(finding.tier.label()).primary_title(headline(finding)).id(finding.rule));
    group = show(group, &finding.place, AnnotationKind::Primary, None);
    let related = finding.related();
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
    let shown = anstream::adapter::strip_str(&render(group.clone())).to_string();
    let addresses = regex!(r#"[a-z]+://[^\s"'`<>)]+"#).find_iter(&finding.place.excerpt).map(|found| found.as_str());
    for address in addresses.filter(|address| !shown.contains(address)) {
        group = group.element(Level::NOTE.with_name("address").message(address));
    }
    let group = group
        .element(Level::HELP.message(finding.advice.as_str()))
        .element(Level::NOTE.with_name("id").message(finding.id.short()));
    fitted(&inert(&render(group)))
}

/// The renderer cuts most lines of source to fit, and leaves the title, the paths, the labels and the notes alone.
fn fitted(diagnostic: &str) -> String {
    let mut lines = diagnostic.lines();
    let mut out = layout::hanging(lines.next().unwrap_or_default(), "    ");
    for line in lines {
        let plain = anstream::adapter::strip_str(line).to_string();
        let (margin, rest) = plain.split_at(plain.len() - plain.trim_start().len());
        out += &match rest.chars().next() {
            Some('=') => layout::hanging(line, &format!("{margin}  ")),
            Some('|') => layout::hanging(line, &format!("{margin}| ")),
            Some('0'..='9') => layout::quotation(line, ""),
            _ => layout::hanging(line, &format!("{margin}    ")),
        };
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
