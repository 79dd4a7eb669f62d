//! GitHub's workflow commands, which put findings on the lines of the diff.

use super::{Triaged, Verbosity, headline};
use crate::audit::{Item, Outcome};
use crate::finding::Tier;
use crate::limits;
use crate::text::visible;

pub fn render(outcome: &Outcome) -> String {
    let attention = Triaged::new(outcome, Verbosity::Normal).attention;
    let mut out = String::new();
    for (tier, level) in [(Tier::Must, "error"), (Tier::Should, "warning")] {
        for Item { finding, .. } in
            attention.iter().filter(|item| item.finding.tier == tier).take(limits::ANNOTATIONS_PER_LEVEL)
        {
            let (place, title) = (&finding.place, format!("{} {}", tier.label(), finding.rule));
            let (file, line) = (property(&visible(place.in_repository().0)), place.in_repository().1);
            let text = data(&format!("{}. {}", headline(finding), finding.advice));
            out += &format!(
                "::{level} file={file},line={line},endLine={line},col={},endColumn={},title={title}::{text}\n",
                place.column, place.end_column
            );
        }
    }
    for notice in outcome.judgement.iter().flat_map(|judgement| judgement.notices()) {
        out += &general("notice", &notice);
    }
    let gains = outcome.skills.iter().flat_map(|skill| skill.gains.iter().map(move |gain| (skill, gain)));
    for (skill, gain) in gains.take(limits::ANNOTATIONS_PER_LEVEL) {
        let ((path, line), text) =
            (gain.place.in_repository(), data(&format!("{} can now {}", super::quoted(&skill.name), gain.describe())));
        out += &format!("::notice file={},line={line},title=New capability::{text}\n", property(&visible(path)));
    }
    out
}

/// An annotation with no place. `level` is `error`, `warning` or `notice`.
pub fn general(level: &str, text: &str) -> String {
    format!("::{level} title=skilltriage::{}\n", data(&visible(text)))
}

fn data(text: &str) -> String {
    super::inert(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
