//! The Markdown report, which is also the pull request's comment and the job summary.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::escape::{self, code, prose};
use super::home::Home;
use super::news::{self, Section};
use super::{Triaged, Verbosity, headline, quoted, summary};
use crate::audit::{Change, Item, Outcome};
use crate::finding::{Finding, Place, State, Tier};
use crate::limits;
use crate::policy::{DECISIONS_PATH, Decision};
use crate::rules::library::policy_invalid;
use crate::text::{clip, count, join_and, thousands};

/// Its headline, its place, its other places, its advice and the fold on how to accept it.
const LINES_OF_AN_ITEM: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// The URL of the files of the commit that the line numbers belong to.
    pub blob_url: Option<&'a str>,
    /// The URL of the page that shows the change.
    pub diff_url: Option<&'a str>,
    pub most_bytes: usize,
    pub verbosity: Verbosity,
}

/// Whether a pull request that has no comment yet deserves one.
pub fn has_something_to_say(outcome: &Outcome) -> bool {
    let edits_policy = outcome.comparison.as_ref().is_some_and(|comparison| !comparison.policy_edits.is_empty());
    let has_doubts = outcome.is_affected() && outcome.verdict() != Outcome::default().verdict();
    edits_policy || has_doubts || news::has_news(outcome)
}

pub fn render(outcome: &Outcome, options: Options<'_>) -> String {
    let triaged = Triaged::new(outcome, options.verbosity);
    // Each lesser section gets a twentieth of the room.
    let share = options.most_bytes / 20;
    let (head, tail) = (head(outcome, share), tail(outcome, &triaged, share, options));
    let room = options.most_bytes.saturating_sub(head.len() + tail.len() + limits::COMMENT_FRAME_BYTES);

    let (open, folded) = split_items(outcome, &triaged.attention);
    let taken = open_lines_of(&head) + open_lines_of(&tail) + LINES_OF_AN_ITEM * open.len() + folded.len().min(1);
    let open_lines = limits::OPEN_LINES.saturating_sub(taken).max(limits::OPEN_LINES_OF_A_UNIT + 1);
    let news = Section::new(news::entries(outcome), options.diff_url, open_lines);
    // The items get at least half of what is left, and what changed gets all that they leave.
    let items = items(outcome, [&open, &folded], room - news.render(room / 2).len().min(room / 2), options);
    let news = news.render(room.saturating_sub(items.len()));
    [head, items, news, tail].concat().trim_end().to_owned() + "\n"
}

/// The items to show, and those to fold so that what changed is still on the first screen. A MUST is never folded.
fn split_items<'t, 'a>(outcome: &Outcome, items: &'t [Item<'a>]) -> (Vec<&'t Item<'a>>, Vec<&'t Item<'a>>) {
    let shows_all = outcome.comparison.is_none() || items.len() <= limits::OPEN_ITEMS;
    let (mut open, mut folded) = (Vec::<&Item<'_>>::new(), Vec::new());
    for item in items {
        let is_of_new_rule = open.iter().take(limits::OPEN_ITEMS).all(|it| it.finding.rule != item.finding.rule);
        if shows_all || item.finding.tier == Tier::Must || open.len() < limits::OPEN_ITEMS && is_of_new_rule {
            open.push(item);
        } else {
            folded.push(item);
        }
    }
    (open, folded)
}

fn items(outcome: &Outcome, [open, folded]: [&[&Item<'_>]; 2], room: usize, options: Options<'_>) -> String {
    let mut used = 0;
    let mut whole = |item: &&Item<'_>| {
        let mut detail = detail(item, options);
        detail.extend(how_to_accept(item, outcome).filter(|_| used < limits::COMMENT_ROOMY_BYTES.min(room / 2)));
        used += detail.len();
        detail
    };
    let mut out = fit(open.iter().map(&mut whole), room, "item");
    if !folded.is_empty() {
        let rules: BTreeSet<String> = folded.iter().map(|item| escape::plain(item.finding.rule)).collect();
        let title = format!("{} more SHOULD: {}", thousands(folded.len()), join_and(rules));
        let inside = fit(folded.iter().map(&mut whole), room.saturating_sub(out.len() + title.len()), "item");
        let _ = write!(out, "<details><summary>{title}</summary>\n\n{inside}</details>\n\n");
    }
    out
}

/// The lines that a reader sees before opening any fold.
fn open_lines_of(markdown: &str) -> usize {
    let outside = markdown.split("</details>").filter_map(|part| part.split("</summary>").next());
    outside.flat_map(str::lines).filter(|line| !line.is_empty()).count()
}

fn head(outcome: &Outcome, room: usize) -> String {
    let mut head = format!("### {}\n\n", outcome.verdict());
    head.extend(summary::overview(outcome).iter().map(|(what, value)| format!("- {what}: {}\n", prose(value))));
    head += if outcome.overview.is_some() { "\n" } else { "" };
    for edit in outcome.comparison.iter().flat_map(|comparison| &comparison.policy_edits) {
        let effect =
            if edit.applied { "The edit applies to this audit." } else { "This audit used the base's version." };
        let lines = fit(edit.lines.iter().map(|line| format!("{line}\n")), room, "line");
        let _ = write!(
            head,
            "> [!WARNING]\n> This change edits the audit's policy in `{}`. {effect}\n\n{}\n",
            edit.path,
            escape::block("diff", lines.trim_end())
        );
    }
    head
}

fn tail(outcome: &Outcome, triaged: &Triaged<'_>, room: usize, options: Options<'_>) -> String {
    let mut tail = fit(outcome.notices.iter().map(|notice| note(notice)), room, "note");
    tail.extend(summary::moved_budget(outcome).map(|budget| format!("{budget}.\n\n")));
    let mut fold = |title: String, items: Vec<&Item<'_>>| {
        if !items.is_empty() {
            let lines = fit(items.into_iter().map(|item| brief(item, options)), room, "item");
            let _ = write!(tail, "<details><summary>{title}</summary>\n\n{lines}\n</details>\n\n");
        }
    };
    fold(format!("{} COULD, fine to ignore forever", thousands(triaged.could_count)), Vec::from_iter(&triaged.coulds));
    fold(count(triaged.fixed.len(), "fixed item"), Vec::from_iter(&triaged.fixed));
    if options.verbosity == Verbosity::All {
        fold(count(triaged.accepted.len(), "accepted item"), Vec::from_iter(&triaged.accepted));
    }
    let existing = existing(outcome, triaged);
    fold(format!("{} from before this change", count(existing.len(), "item")), existing);
    if outcome.comparison.is_none() {
        let mut counts = summary::tally(outcome, triaged);
        counts.push(if outcome.is_empty() { "No skills were found".to_owned() } else { summary::budget(outcome) });
        let _ = writeln!(tail, "<sub>{}</sub>", counts.join(" · "));
    }
    tail
}

/// The old items of the units that changed. Only the Action audits the others, and both must give one text.
fn existing<'t, 'a>(outcome: &Outcome, triaged: &'t Triaged<'a>) -> Vec<&'t Item<'a>> {
    let changed = outcome.skills.iter().filter(|unit| unit.change != Some(Change::Unchanged));
    let changed: BTreeSet<&str> = changed.map(|unit| unit.path.as_str()).collect();
    let is_of_changed = |finding: &Finding| {
        let mut owners = finding.skill.iter().chain(finding.members.iter().map(|(member, _)| member));
        owners.any(|owner| changed.contains(owner.dir.as_str()))
    };
    let is_relevant = |item: &&Item<'_>| item.copies.iter().copied().chain([item.finding]).any(is_of_changed);
    triaged.existing.iter().filter(is_relevant).collect()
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
    if !more_steps.is_empty() {
        lines.push(format!("↳ and {}", count(more_steps.len(), "more step")));
    }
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

fn how_to_accept(item: &Item<'_>, outcome: &Outcome) -> Option<String> {
    (item.finding.rule != policy_invalid::RULE.id && !outcome.is_required(item.finding)).then(|| {
        let command = format!("skilltriage accept {} --reason \"WHY\"", item.finding.id.short());
        let mut ways = escape::block("sh", &command);
        if let [finding] = item.distinct()[..] {
            let line =
                escape::block("json", &Decision::accepting(finding, "WHY", outcome.terms.latest_expiry()).to_line());
            let _ = write!(ways, "\nOr add this line to `{DECISIONS_PATH}`:\n\n{line}");
        }
        let advice = "Put your reason in place of `WHY`.";
        format!("<details><summary>If it is intended</summary>\n\n{advice}\n\n{ways}\n</details>\n\n")
    })
}

fn brief(Item { finding, .. }: &Item<'_>, options: Options<'_>) -> String {
    // A fixed finding's line is the base's.
    let place =
        if finding.state == State::Fixed { String::new() } else { format!(" ({})", link(&finding.place, options)) };
    format!("- {} · {}{place}\n", code(finding.rule), prose(&headline(finding)))
}
