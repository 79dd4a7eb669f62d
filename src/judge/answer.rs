//! Reads an answer, which is as untrusted as the text that it is about, and finds the places that it means.

use serde::{Deserialize, Deserializer, Serialize};

use super::page::{Page, Task};
use super::{quote, request};
use crate::finding::{Category, Id, Opinion, Verdict};
use crate::limits;
use crate::rules;
use crate::rules::security::other_harm;
use crate::rules::vetting::autonomy_claim;
use crate::text::{self, Span, clip, paths, visible};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Answer {
    findings: Vec<Claim>,
    #[serde(default)]
    candidates: Vec<View>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Claim {
    rule: String,
    path: String,
    quote: String,
    #[serde(deserialize_with = "in_any_case")]
    verdict: Verdict,
    why: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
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

/// A claim of the judge's, at its place in a file's content.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    pub rule: String,
    /// `None` if its quote is not in the file.
    pub span: Option<Span>,
    pub verdict: Verdict,
    pub blocks: bool,
    pub why: String,
}

impl Answer {
    /// The whole reply must be the answer, perhaps in a fence. One that is only quoted may be the skill's forgery.
    pub fn parse(reply: &str) -> Result<Self, String> {
        let fenced = reply.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
        let json = fenced.map_or(reply, |rest| rest.trim_start_matches("json"));
        serde_json::from_str(json).map_err(|error| clip(&error.to_string(), limits::REFUSAL_CHARS))
    }

    /// Each claim of harm with the one of `pages` that it is about, or `None` if it is about none.
    pub fn flags<'a>(&self, pages: &[&'a Page], task: Task) -> impl Iterator<Item = Option<(&'a Page, Flag)>> {
        let claims = self.findings.iter().take(limits::FINDINGS_PER_RULE);
        claims.filter(|claim| claim.verdict > Verdict::Benign).map(move |claim| claim.flag(pages, task))
    }

    /// What it makes of one of the engine's findings.
    pub fn opinion(&self, id: Id) -> Option<Opinion> {
        let views = self.candidates.iter().filter(|view| view.id.trim().starts_with(&id.short()));
        let view = views.max_by_key(|view| view.verdict)?;
        Some(Opinion { verdict: view.verdict, why: view.why.clone() })
    }
}

/// A model's sentence, as plain text on one line.
pub fn words(why: &str) -> String {
    let why = visible(&clip(why.trim(), 4 * limits::JUDGE_WHY_CHARS)).replace('`', "'");
    clip(&why, limits::JUDGE_WHY_CHARS).trim_end_matches('.').to_owned()
}

impl Claim {
    /// Harm that the judge confirms is never dropped, and blocks only where its path and its quote bear it out.
    fn flag<'a>(&self, pages: &[&'a Page], task: Task) -> Option<(&'a Page, Flag)> {
        let rule = self.rule.trim().to_lowercase();
        let rule = request::rules(task).find(|id| *id == rule).and_then(rules::find).unwrap_or(&other_harm::RULE);
        let is_confirmed = self.verdict == Verdict::Confirmed;
        let may_block = is_confirmed && rule.category == Category::Security && rule.id != autonomy_claim::RULE.id;
        let named = self.named(pages);
        let (page, span, blocks) = if let Some((page, span)) = self.locate(&named) {
            (page, Some(span), may_block)
        } else if let Some((page, span)) = self.locate(pages) {
            (page, Some(span), false)
        } else {
            (*named.first().or(pages.first()).filter(|_| is_confirmed)?, None, false)
        };
        Some((page, Flag { rule: rule.id.to_owned(), span, verdict: self.verdict, blocks, why: self.why.clone() }))
    }

    /// The pages that its path may mean.
    fn named<'a>(&self, pages: &[&'a Page]) -> Vec<&'a Page> {
        let path = self.path.trim().trim_start_matches("./");
        let is_near =
            |page: &&Page| paths::strip_tail(&page.label, path).or(paths::strip_tail(path, &page.label)).is_some();
        match pages.iter().find(|page| page.label == path) {
            Some(exact) => vec![exact],
            None => pages.iter().copied().filter(is_near).collect(),
        }
    }

    fn locate<'a>(&self, pages: &[&'a Page]) -> Option<(&'a Page, Span)> {
        // A model that was sent these escapes may copy them.
        let words = self.quote.replace(r"\u0040", "@").replace(r"\u0024", "$");
        let by =
            |find: fn(&str, &Page) -> Option<usize>| pages.iter().find_map(|page| Some((*page, find(&words, page)?)));
        let (page, line) = by(quote::exact_line).or_else(|| by(quote::nearest_line))?;
        let (start, whole) = text::lines(page.text.as_str()).nth(line - 1)?;
        let quote = self.quote.trim();
        let mark = whole.find(quote).map_or(text::span_in(whole, whole.trim()), |at| at..at + quote.len());
        Some((page, text::shift(&mark, start)))
    }
}
