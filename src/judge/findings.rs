//! Works what the judge said into the engine's findings.

use super::answer::{Flag, words};
use super::input;
use crate::finding::{By, Category, Finding, Id, Opinion, Owner, Place, Signal, Tier, Verdict};
use crate::policy::Config;
use crate::rules::security::{other_harm, unread_file};
use crate::rules::{self, Draft, Drafts, Rule, Subject};
use crate::text::{self, Span, Text};

const ADVICE: &str = "This is a model's reading. Check the line, then remove it or accept the finding.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lowering {
    Allowed,
    Refused,
}

/// The finding that `flag` is in one unit's copy of its file. A stored flag may be damaged, and fit no place there.
pub fn of_flag(flag: &Flag, owner: &Owner, path: &str, text: &Text) -> Option<Finding> {
    let message = format!("is flagged by the judge: {}", words(&flag.why));
    let draft = match &flag.span {
        Some(span) => {
            text.as_str().get(span.clone())?;
            on_line(path, text, span.clone(), if flag.blocks { Tier::Must } else { Tier::Should }, message)
        }
        None => on_file(path, text, format!("{message} (its quote is not in the file)")),
    };
    finding(rules::find(&flag.rule).unwrap_or(&other_harm::RULE), owner, draft)
}

/// Adds to one unit's `findings` those of the judge's that say something new.
pub fn add(findings: &mut Vec<Finding>, mut added: Vec<Finding>, config: &Config) {
    added.sort_by_key(|found| std::cmp::Reverse(found.tier));
    for new in added.into_iter().filter_map(|found| config.tiered(found)) {
        let covers = |known: &Finding| {
            let is_same_line = (&known.place.path, known.place.line) == (&new.place.path, new.place.line);
            let is_same = known.id == new.id || is_same_line && known.category == new.category;
            is_same && known.tier >= new.tier && known.state <= new.state
        };
        if !findings.iter().any(covers) {
            findings.retain(|known| known.id != new.id || known.state < new.state);
            findings.push(new);
        }
    }
}

/// Shows the judge's `opinion` of one of the engine's findings, and moves its tier. The first opinion stands.
pub fn weigh(found: &mut Finding, opinion: &Opinion, config: &Config, lowering: Lowering) {
    if found.opinion.is_some() {
        return;
    }
    found.tier = match opinion.verdict {
        _ if config.rules.contains_key(found.rule) => found.tier,
        Verdict::Confirmed => Tier::Must,
        Verdict::Benign if lowering == Lowering::Allowed => Tier::Could,
        _ => found.tier,
    };
    let opinion = Opinion { verdict: opinion.verdict, why: words(&found.place.shown(&opinion.why)) };
    found.advice = format!("{} The judge finds it {}: {}.", found.advice, opinion.verdict.name(), opinion.why);
    found.opinion = Some(opinion);
}

pub fn is_warning_sign(found: &Finding) -> bool {
    found.category == Category::Security && (found.tier == Tier::Must || found.signals.contains(&Signal::Manipulation))
}

/// Its id comes from the text of its line alone, so that a decision outlives the model's wording and choice of rule.
fn on_line<'a>(path: &str, text: &Text, span: Span, tier: Tier, message: String) -> Draft<'a> {
    let line = Id::of_evidence(&text.as_str()[text.line_at(span.start).1]);
    Draft::at(tier, Place::new(path, text, &span), message, ADVICE).key(line.to_string())
}

fn on_file<'a>(path: &str, text: &Text, message: String) -> Draft<'a> {
    let place = Place { secrets: text.secrets(path).clone(), ..Place::file(path) };
    let advice = "This is a model's reading. Read the file, then mend it or accept the finding.";
    Draft::at(Tier::Should, place, message, advice).key(format!("file {}", Id::of([text.as_str()])))
}

/// Padding a unit past the budget must not get it through unread.
pub fn over_budget(owner: &Owner, (path, version): &(String, Id)) -> Option<Finding> {
    let message = "was not judged in full, since the budget was spent";
    let draft = Draft::at(Tier::Should, Place::file(path), message, "Raise the judge's budget, or read it yourself.");
    finding(&unread_file::RULE, owner, draft.key(format!("budget {version}")))
}

fn finding(rule: &Rule, owner: &Owner, draft: Draft<'_>) -> Option<Finding> {
    let mut drafts = Drafts::default();
    drafts.push(draft);
    let mut found = Finding { by: By::Judge, ..drafts.finish(rule, Some(owner)).pop()? };
    found.identify();
    Some(found)
}

/// The findings that a judge could make in a unit, and whose ids are `wanted`. Accepting one needs no judge.
pub fn possible_findings(subject: &Subject<'_>, wanted: impl Fn(Id) -> bool) -> Vec<Finding> {
    let owner = subject.metadata.owner(subject.location);
    let mut all = Vec::from_iter(over_budget(&owner, &input::entry(subject)).filter(|found| wanted(found.id)));
    let flagged = || "is flagged by the judge".to_owned();
    for file in &subject.unit.files {
        let whole = finding(&other_harm::RULE, &owner, on_file(&file.path, &file.text, flagged()));
        all.extend(whole.filter(|found| wanted(found.id)));
        let at = |span: Span| {
            finding(&other_harm::RULE, &owner, on_line(&file.path, &file.text, span, Tier::Should, flagged()))
        };
        let Some(model) = at(0..0) else { continue };
        let lines = text::lines(file.source())
            .filter(|(_, line)| wanted(model.id_at(&model.place, &Id::of_evidence(line).to_string())));
        all.extend(lines.filter_map(|(start, line)| at(start..start + line.len())));
    }
    all
}
