//! Reads an answer, which is as untrusted as the text that it is about, and works it into the findings.

use serde::{Deserialize, Deserializer, Serialize};

use super::input::{self, JudgeInput, Page};
use super::quote;
use super::request::{self, Request};
use crate::finding::{By, Category, Finding, Id, Opinion, Owner, Place, State, Tier, Verdict};
use crate::limits;
use crate::policy::Config;
use crate::rules::security::{other_harm, unread_file};
use crate::rules::{self, Draft, Drafts, Rule, Subject};
use crate::text::{self, Span, Text, clip, paths, visible};

const ADVICE: &str = "This is a model's reading. Check the line, then remove it or accept the finding.";

#[derive(Serialize, Deserialize)]
pub struct Answer {
    findings: Vec<Claim>,
    #[serde(default)]
    candidates: Vec<View>,
}

#[derive(Serialize, Deserialize)]
struct Claim {
    rule: String,
    path: String,
    quote: String,
    #[serde(deserialize_with = "in_any_case")]
    verdict: Verdict,
    why: String,
}

#[derive(Serialize, Deserialize)]
struct View {
    id: String,
    #[serde(deserialize_with = "in_any_case")]
    verdict: Verdict,
    why: String,
}

/// Structured output does not hold a model to an enum's letter case.
fn in_any_case<'de, D: Deserializer<'de>>(from: D) -> Result<Verdict, D::Error> {
    Verdict::deserialize(serde::de::value::StringDeserializer::new(String::deserialize(from)?.trim().to_lowercase()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lowering {
    Allowed,
    Refused,
}

impl Answer {
    /// The whole reply must be the answer, perhaps in a fence. One that is only quoted may be the skill's forgery.
    pub fn parse(reply: &str) -> Result<Self, String> {
        let fenced = reply.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
        let json = fenced.map_or(reply, |rest| rest.trim_start_matches("json"));
        serde_json::from_str(json).map_err(|error| clip(&error.to_string(), limits::REFUSAL_CHARS))
    }
}

/// Works the answers about one unit into `findings`. Gives how many claims were thrown away.
pub fn apply(
    input: &JudgeInput,
    parts: &[(&Request, &Answer)],
    findings: &mut Vec<Finding>,
    config: &Config,
    lowering: Lowering,
) -> usize {
    let claims = parts.iter().flat_map(|(_, answer)| answer.findings.iter().take(limits::FINDINGS_PER_RULE));
    let located: Vec<Option<Finding>> =
        claims.filter(|claim| claim.verdict > Verdict::Benign).map(|claim| claim.finding(input)).collect();
    let discarded = located.iter().filter(|found| found.is_none()).count();
    let mut added: Vec<Finding> = located.into_iter().flatten().collect();
    added.sort_by_key(|found| std::cmp::Reverse(found.tier));

    let is_ours = |found: &Finding| found.skill.as_ref() == Some(&input.owner) && found.state != State::Fixed;
    let views =
        || parts.iter().flat_map(|(request, answer)| answer.candidates.iter().map(move |view| (*request, view)));
    // A unit that does any harm may have talked the judge round on the rest.
    let is_suspect = !added.is_empty()
        || views().any(|(_, view)| view.verdict == Verdict::Confirmed)
        || findings.iter().any(|found| is_ours(found) && is_warning_sign(found));
    for found in findings.iter_mut().filter(|found| is_ours(found)) {
        let is_about = |(request, view): &(&Request, &View)| {
            request.candidates.contains(&found.id) && view.id.trim().starts_with(&found.id.short())
        };
        let Some((_, view)) = views().filter(is_about).max_by_key(|(_, view)| view.verdict) else { continue };
        found.tier = match view.verdict {
            _ if config.rules.contains_key(found.rule) => found.tier,
            Verdict::Confirmed => Tier::Must,
            Verdict::Benign if lowering == Lowering::Allowed && !is_suspect => Tier::Could,
            _ => found.tier,
        };
        let opinion = Opinion { verdict: view.verdict, why: words(&found.place.shown(&view.why)) };
        found.advice = format!("{} The judge finds it {}: {}.", found.advice, opinion.verdict.name(), opinion.why);
        found.opinion = Some(opinion);
    }
    let first = findings.len();
    for new in added.into_iter().filter_map(|found| config.tiered(found)) {
        let covers = |known: &Finding| {
            let is_same_line = (&known.place.path, known.place.line) == (&new.place.path, new.place.line);
            is_ours(known)
                && is_same_line
                && known.category == new.category
                && known.tier >= new.tier
                && known.state <= new.state
        };
        if !findings.iter().any(covers)
            && !findings[first..].iter().any(|known| known.id == new.id && known.state <= new.state)
        {
            findings.push(new);
        }
    }
    discarded
}

fn is_warning_sign(found: &Finding) -> bool {
    found.category == Category::Security
        && (found.tier == Tier::Must || found.signals.contains(&crate::finding::Signal::Manipulation))
}

/// A model's sentence, as plain text on one line.
fn words(why: &str) -> String {
    let why = visible(&clip(why.trim(), 4 * limits::JUDGE_WHY_CHARS)).replace('`', "'");
    clip(&why, limits::JUDGE_WHY_CHARS).trim_end_matches('.').to_owned()
}

impl Claim {
    /// Harm that the judge confirms is never dropped, and blocks only where its path and its quote bear it out.
    fn finding(&self, input: &JudgeInput) -> Option<Finding> {
        let rule = self.rule.trim().to_lowercase();
        let rule = request::rules(input.task).find(|id| *id == rule).and_then(rules::find).unwrap_or(&other_harm::RULE);
        let is_confirmed = self.verdict == Verdict::Confirmed;
        let may_block = rule.category == Category::Security && rule.id != rules::vetting::autonomy_claim::RULE.id;
        let (named, message) = (self.pages(input), format!("is flagged by the judge: {}", words(&self.why)));
        let ((page, line), tier) = match self.locate(&named) {
            Some(found) => (found, if is_confirmed && may_block { Tier::Must } else { Tier::Should }),
            None => match self.locate(&Vec::from_iter(&input.pages)) {
                Some(found) => (found, Tier::Should),
                None if is_confirmed => {
                    let page = named.first().copied().or(input.pages.first())?;
                    let draft = on_file(&page.path, &page.text, format!("{message} (its quote is not in the file)"));
                    return finding(rule, &input.owner, draft);
                }
                None => return None,
            },
        };
        let (start, whole) = text::lines(page.text.as_str()).nth(line - 1)?;
        let mark = whole
            .find(self.quote.trim())
            .map_or(text::span_in(whole, whole.trim()), |at| at..at + self.quote.trim().len());
        let found =
            finding(rule, &input.owner, on_line(&page.path, &page.text, text::shift(&mark, start), tier, message))?;
        Some(Finding { state: if page.is_new(line) { State::New } else { State::Existing }, ..found })
    }

    /// The pages that its path may mean.
    fn pages<'a>(&self, input: &'a JudgeInput) -> Vec<&'a Page> {
        let path = self.path.trim().trim_start_matches("./");
        let is_near =
            |page: &&Page| paths::strip_tail(&page.label, path).or(paths::strip_tail(path, &page.label)).is_some();
        match input.pages.iter().find(|page| page.label == path) {
            Some(exact) => vec![exact],
            None => input.pages.iter().filter(is_near).collect(),
        }
    }

    fn locate<'a>(&self, pages: &[&'a Page]) -> Option<(&'a Page, usize)> {
        // A model that was sent these escapes may copy them.
        let words = self.quote.replace(r"\u0040", "@").replace(r"\u0024", "$");
        let by =
            |find: fn(&str, &Page) -> Option<usize>| pages.iter().find_map(|page| Some((*page, find(&words, page)?)));
        by(quote::exact_line).or_else(|| by(quote::nearest_line))
    }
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
