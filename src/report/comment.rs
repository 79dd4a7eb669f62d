//! The Markdown report, which is also the pull request's comment and the job summary.

use std::fmt::Write;

use super::escape::{self, code, prose};
use super::home::Home;
use super::{Triaged, Verbosity, headline, quoted, summary};
use crate::audit::{Change, Item, Outcome, SkillSummary};
use crate::dataflow::Capability;
use crate::finding::{Finding, Place, State};
use crate::limits;
use crate::policy::{DECISIONS_PATH, Decision};
use crate::rules::library::policy_invalid;
use crate::text::{clip, count, join_and, thousands};

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The URL of the files of the commit that the line numbers belong to.
    pub blob_url: Option<&'a str>,
    pub most_bytes: usize,
    pub verbosity: Verbosity,
}

pub fn render(outcome: &Outcome, options: Options<'_>) -> String {
    let triaged = Triaged::new(outcome, options.verbosity);
    // Each lesser section gets a tenth of the room, and the findings whatever is left.
    let share = options.most_bytes / 10;
    let mut head = format!("### {}\n\n", outcome.verdict());
    head.extend(summary::overview(outcome).iter().map(|(what, value)| format!("- {what}: {}\n", prose(value))));
    head += if outcome.overview.is_some() { "\n" } else { "" };
    for edit in outcome.comparison.iter().flat_map(|comparison| &comparison.policy_edits) {
        let effect =
            if edit.applied { "The edit applies to this audit." } else { "This audit used the base's version." };
        let lines = fit(edit.lines.iter().map(|line| format!("{line}\n")), share / 2, "line");
        let _ = write!(
            head,
            "> [!WARNING]\n> This change edits the audit's policy in `{}`. {effect}\n\n{}\n",
            edit.path,
            escape::block("diff", lines.trim_end())
        );
    }

    let mut tail = table(outcome, share, options);
    tail += &fit(outcome.notices.iter().map(|notice| note(notice)), share / 2, "note");
    let could = format!("{} COULD, fine to ignore forever", thousands(triaged.could_count));
    let titled = |items: &[Item<'_>], what: &str| format!("{} {what}", thousands(items.len()));
    let mut lists = vec![(could, &triaged.coulds), (titled(&triaged.fixed, "fixed"), &triaged.fixed)];
    lists.extend(
        (options.verbosity == Verbosity::All).then(|| (titled(&triaged.accepted, "accepted"), &triaged.accepted)),
    );
    for (title, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
        let lines = fit(items.iter().map(|item| brief(item, options)), share / 2, "item");
        let _ = write!(tail, "<details><summary>{title}</summary>\n\n{lines}\n</details>\n\n");
    }
    tail += &footer(outcome, &triaged, share / 2, options);

    let mut used = 0;
    let details = triaged.attention.iter().map(|item| {
        let mut detail = detail(item, options);
        detail.extend(how_to_accept(item).filter(|_| used < limits::COMMENT_ROOMY_BYTES));
        used += detail.len();
        detail
    });
    let room = options.most_bytes.saturating_sub(head.len() + tail.len() + 100);
    head + &fit(details, room, "item") + &tail
}

/// A long table is folded, and starts with the units that gained something.
fn table(outcome: &Outcome, room: usize, options: Options<'_>) -> String {
    let mut units: Vec<&SkillSummary> = outcome.skills.iter().filter(|unit| deserves_row(unit)).collect();
    let is_long = units.len() > limits::OPEN_ROWS;
    units.sort_by_key(|unit| is_long && unit.gains.is_empty());
    let rows = fit(units.iter().map(|unit| row(unit, options)), room, "skill");
    let column = summary::column(outcome);
    let table = format!("| {column} | Change | Can now | Tokens | On demand |\n|---|---|---|--:|--:|\n{rows}\n");
    let gainers = units.iter().filter(|unit| !unit.gains.is_empty()).count();
    match units.len() {
        0 => String::new(),
        all if is_long => {
            format!(
                "<details><summary>{} changed, of which {} can do more</summary>\n\n{table}</details>\n\n",
                thousands(all),
                thousands(gainers)
            )
        }
        _ => table,
    }
}

/// A unit that only uses a changed file is no news, unless it gained something by that.
fn deserves_row(unit: &SkillSummary) -> bool {
    unit.is_changed() && (unit.change != Some(Change::Affected) || !unit.gains.is_empty())
}

/// What the change did not move is folded into one line.
fn footer(outcome: &Outcome, triaged: &Triaged<'_>, room: usize, options: Options<'_>) -> String {
    let mut counts = summary::tally(outcome, triaged);
    let budget = if outcome.is_empty() { "No skills were found".to_owned() } else { summary::budget(outcome) };
    let Some(comparison) = &outcome.comparison else {
        counts.push(budget);
        return format!("<sub>{}</sub>\n", counts.join(" · "));
    };
    let (shown, folded) = match comparison.base_always_loaded == outcome.always_loaded {
        true => (String::new(), format!("{budget}.\n\n")),
        false => (format!("{budget}.\n\n"), String::new()),
    };
    let existing = fit(triaged.existing.iter().map(|item| brief(item, options)), room, "item");
    counts.splice(
        ..0,
        (!existing.is_empty()).then(|| format!("{} from before this change", count(triaged.existing.len(), "item"))),
    );
    let title = if counts.is_empty() { "Token budget".to_owned() } else { counts.join(" · ") };
    match folded + &existing {
        inside if inside.is_empty() && counts.is_empty() => shown,
        inside if inside.is_empty() => format!("{shown}<sub>{title}</sub>\n"),
        inside => format!("{shown}<details><summary>{title}</summary>\n\n{}\n\n</details>\n", inside.trim_end()),
    }
}

fn rule(finding: &Finding) -> String {
    Home::known()
        .map_or_else(|| code(finding.rule), |home| format!("[{}]({})", code(finding.rule), home.page_of(finding.rule)))
}

pub fn note(text: &str) -> String {
    format!("> [!NOTE]\n> {}\n\n", prose(text))
}

/// As many of `parts` as fit in `room` bytes, and a count of the rest.
fn fit(parts: impl ExactSizeIterator<Item = String>, room: usize, noun: &str) -> String {
    let (mut out, total) = (String::new(), parts.len());
    for (index, part) in parts.enumerate() {
        if out.len() + part.len() > room {
            return format!("{out}\n… and {}.\n\n", count(total - index, &format!("more {noun}")));
        }
        out += &part;
    }
    out
}

fn row(skill: &SkillSummary, options: Options<'_>) -> String {
    let [name, change, tokens, on_demand] = summary::row(skill).map(|cell| escape::cell(&cell));
    let gain = |gain: &Capability| {
        let text = escape::cell(&gain.describe());
        url(&gain.place, options).map_or_else(
            || format!("{text} ({})", escape::cell(&quoted(&gain.place.label()))),
            |url| format!("[{text}]({url})"),
        )
    };
    let more = summary::more_gains(skill, limits::GAINS_SHOWN);
    let gains: Vec<String> = skill.gains.iter().take(limits::GAINS_SHOWN).map(gain).chain(more).collect();
    format!("| {name} | {change} | {} | {tokens} | {on_demand} |\n", gains.join("; "))
}

/// Markdown files are shown rendered unless `plain` is asked for, and then have no line numbers.
fn url(place: &Place, options: Options<'_>) -> Option<String> {
    let (path, line) = place.in_repository();
    Some(format!("{}/{}?plain=1#L{line}", options.blob_url?, escape::uri(path)))
}

fn link(place: &Place, options: Options<'_>) -> String {
    let label = code(&clip(&place.label(), limits::VALUE_CHARS));
    url(place, options).map_or_else(|| label.clone(), |url| format!("[{label}]({url})"))
}

fn detail(item: &Item<'_>, options: Options<'_>) -> String {
    let finding = item.finding;
    let at = |place: &Place| {
        format!("{} {}", link(place, options), code(&clip(place.excerpt.trim(), limits::PASSAGE_CHARS)))
            .trim_end()
            .to_owned()
    };
    let mut lines = vec![
        format!("**{}** · {} · {}", finding.tier.label(), rule(finding), prose(&headline(finding))),
        at(&finding.place),
    ];
    let related = finding.related();
    let (steps, others) = related.split_at(finding.flow.len());
    let (steps, more_steps) = steps.split_at(steps.len().min(limits::PLACES_SHOWN));
    lines.extend(steps.iter().map(|step| format!("↳ {}: {}", prose(&step.message), at(&step.place))));
    lines.extend((!more_steps.is_empty()).then(|| format!("↳ and {}", count(more_steps.len(), "more step"))));
    let elsewhere =
        others.iter().map(|other| link(&other.place, options)).chain(item.copies.iter().map(
            |copy| match &copy.skill {
                Some(skill) if copy.place == finding.place => prose(&quoted(&skill.name)),
                _ => link(&copy.place, options),
            },
        ));
    lines.extend(Some(join_and(elsewhere)).filter(|places| !places.is_empty()).map(|places| format!("Also {places}")));
    lines.push(prose(&finding.advice));
    lines.join("  \n") + "\n\n"
}

fn how_to_accept(item: &Item<'_>) -> Option<String> {
    (item.finding.rule != policy_invalid::RULE.id).then(|| {
        let mut ways = escape::block("sh", &format!("skilltriage accept {} --reason \"WHY\"", super::ids_to_accept(item)));
        if let [finding] = item.distinct()[..] {
            let line = escape::block("json", &Decision::accepting(finding, "WHY", None).to_line());
            let _ = write!(ways, "\nOr add this line to `{DECISIONS_PATH}`:\n\n{line}");
        }
        format!("<details><summary>If it is intended</summary>\n\nPut your reason in place of `WHY`.\n\n{ways}\n</details>\n\n")
    })
}

fn brief(Item { finding, .. }: &Item<'_>, options: Options<'_>) -> String {
    // A fixed finding's line is the base's.
    let place =
        if finding.state == State::Fixed { String::new() } else { format!(" ({})", link(&finding.place, options)) };
    format!("- {} · {}{place}\n", code(finding.rule), prose(&headline(finding)))
}
