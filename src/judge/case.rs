//! One unit before the judge: what is still to be asked about it, and what the answers come to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::Reading;
use super::confirmed::{Harm, Raised};
use super::findings::{self, Lowering};
use super::input::JudgeInput;
use super::page::{Page, Task};
use super::request::{self, Question};
use crate::dataflow::CapabilityKind;
use crate::finding::{By, Category, Finding, Id, Opinion, State, Tier, Verdict};
use crate::limits;
use crate::policy::Config;

/// By the key of a page or of a candidate.
pub type Readings = FxHashMap<Id, Reading>;

/// The kinds that the second release did not tell the judge of.
const UNRELEASED: &[CapabilityKind] = &[CapabilityKind::Opaque, CapabilityKind::Deletes, CapabilityKind::ChangesRemote];

pub struct Case<'a> {
    pub input: &'a JudgeInput,
    /// The engine's findings that are in doubt, the gravest first.
    pub candidates: Vec<Finding>,
    /// The files that have a security finding.
    flagged: FxHashSet<String>,
}

impl<'a> Case<'a> {
    /// `findings` are the unit's own.
    pub fn new(input: &'a JudgeInput, findings: &[Finding]) -> Self {
        let is_open = |found: &&Finding| {
            found.category == Category::Security && found.state == State::New && found.by == By::Engine
        };
        let open = || findings.iter().filter(is_open);
        // One that an earlier answer raised is asked about as it was then, so that the requests stay the same.
        let doubted = open().filter(|found| found.tier < Tier::Must || found.opinion.is_some());
        let mut doubted: Vec<&Finding> = doubted.filter(|found| !input.withheld.contains(&found.place.path)).collect();
        doubted.sort_by_key(|it| (Reverse(it.tier.min(Tier::Should)), &it.place.path, it.place.line, it.id));
        Self {
            input,
            candidates: doubted.into_iter().take(limits::JUDGE_CANDIDATES).cloned().collect(),
            flagged: open().map(|found| found.place.path.clone()).collect(),
        }
    }

    /// Where the budget runs out, it has gone to what the engine doubts, and then to as many units as it could.
    pub fn priority(&self) -> (bool, usize) {
        (self.candidates.is_empty(), self.input.sendable().map(|page| page.text.as_str().len()).sum())
    }

    /// Whether a finding is benign depends on its file, and on what the unit is for.
    pub fn candidate_key(&self, found: &Finding) -> Id {
        let content = self.input.page(&found.place.path).map_or(self.input.entry.1, |page| page.key(Task::Audit));
        Id::of([found.id.as_bytes(), content.as_bytes(), self.input.purpose.as_bytes()])
    }

    /// What no answer covers and no earlier unit has taken. `take` says whether a key is such a one, and takes it.
    pub fn plan(&self, is_quick: bool, mut take: impl FnMut(Id) -> bool) -> Option<Plan<'_>> {
        let input = self.input;
        let wanted = input.sendable().filter(|page| !is_quick || self.flagged.contains(&page.path));
        let mut pages: Vec<&Page> = wanted.filter(|page| take(page.key(input.task))).collect();
        let candidates: Vec<&Finding> = self.candidates.iter().filter(|it| take(self.candidate_key(it))).collect();
        if pages.is_empty() && candidates.is_empty() {
            return None;
        }
        // The entry says what the other files are for, and with what they are run, so it always goes with them.
        let first = input.sendable().next()?;
        let is_sent = pages.first().is_some_and(|page| page.path == first.path);
        if !is_sent && (pages.is_empty() || first.path == input.entry.0) {
            pages.insert(0, first);
        }
        Some(Plan { input, pages, candidates })
    }

    /// The unit as the second release asked about it, by which its answers are found. It is never sent.
    pub fn released_question(&self) -> Question<'_> {
        Question {
            input: self.input,
            summary: self.input.summary(|power| !UNRELEASED.contains(&power.kind)),
            pages: self.input.pages.iter().map(|page| (page, page.in_full().into())).collect(),
            candidates: self.candidates.iter().collect(),
        }
    }

    fn opinion<'r>(&self, found: &Finding, readings: &'r Readings) -> Option<&'r Opinion> {
        readings.get(&self.candidate_key(found))?.opinion.as_ref()
    }

    /// Adds what the judge confirms in this unit to `harms`, by each file's digest.
    pub fn note_harm(&self, readings: &Readings, harms: &mut BTreeMap<Id, Harm>) {
        for page in &self.input.pages {
            let flags = readings.get(&page.key(self.input.task)).into_iter().flat_map(|reading| &reading.flags);
            for flag in flags.filter(|flag| flag.verdict == Verdict::Confirmed && is_harm(&flag.rule, flag.blocks)) {
                harms.entry(page.digest).or_default().flags.push(flag.clone());
            }
        }
        for found in &self.candidates {
            let opinion = self.opinion(found, readings).filter(|opinion| opinion.verdict == Verdict::Confirmed);
            if let Some((opinion, &digest)) = opinion.zip(self.input.digests.get(&found.place.path)) {
                let raised = Raised { rule: found.rule.to_owned(), line: found.place.line, opinion: opinion.clone() };
                harms.entry(digest).or_default().raised.push(raised);
            }
        }
    }

    /// Works the answers into the unit's own `findings`.
    pub fn apply(&self, said: &Said<'_>, findings: &mut Vec<Finding>, config: &Config) {
        let added = self.flagged_by_judge(said.readings);
        let confirmed_in_copy = |found: &Finding| {
            let harm = said.harms.get(self.input.digests.get(&found.place.path)?)?;
            harm.raised.iter().find(|raised| raised.is_of(found)).map(|raised| &raised.opinion)
        };
        let opinions: FxHashMap<Id, &Opinion> = (self.candidates.iter())
            .filter_map(|found| Some((found.id, confirmed_in_copy(found).or(self.opinion(found, said.readings))?)))
            .collect();
        // A unit that does any harm may have talked the judge round on the rest.
        let is_suspect = !added.is_empty()
            || opinions.values().any(|opinion| opinion.verdict == Verdict::Confirmed)
            || findings.iter().any(|found| found.state != State::Fixed && findings::is_warning_sign(found));
        let lowering = if is_suspect { Lowering::Refused } else { said.lowering };
        for found in findings.iter_mut().filter(|found| found.state != State::Fixed) {
            if let Some(opinion) = opinions.get(&found.id) {
                findings::weigh(found, opinion, config, lowering);
            }
        }
        findings::add(findings, added, config);
    }

    fn flagged_by_judge(&self, readings: &Readings) -> Vec<Finding> {
        let JudgeInput { owner, task, pages, .. } = self.input;
        let mut added = Vec::new();
        for page in pages {
            let flags = readings.get(&page.key(*task)).into_iter().flat_map(|reading| &reading.flags);
            for flag in flags.filter(|flag| *task == Task::Vet || is_harm(&flag.rule, flag.blocks)) {
                let Some(found) = findings::of_flag(flag, owner, &page.path, &page.text) else { continue };
                let is_new = flag.span.is_none() || page.is_new(found.place.line);
                added.push(Finding { state: if is_new { State::New } else { State::Existing }, ..found });
            }
        }
        added
    }
}

/// What `vet` alone asks about is a matter of style, unless it blocks.
fn is_harm(rule: &str, blocks: bool) -> bool {
    blocks || request::rules(Task::Audit).any(|offered| offered == rule)
}

/// All that the judge has said in this run, or before it.
pub struct Said<'a> {
    pub readings: &'a Readings,
    pub harms: &'a BTreeMap<Id, Harm>,
    pub lowering: Lowering,
}

/// The pages and the candidates that one unit's requests are to hold.
pub struct Plan<'a> {
    input: &'a JudgeInput,
    pages: Vec<&'a Page>,
    candidates: Vec<&'a Finding>,
}

impl<'a> Plan<'a> {
    pub fn question(self) -> Question<'a> {
        let Self { input, pages, candidates } = self;
        let mut summary = input.summary(|power| !power.is_private);
        let sent: FxHashSet<&str> = pages.iter().map(|page| page.path.as_str()).collect();
        let apart: Vec<&Page> = input.sendable().filter(|page| !sent.contains(page.path.as_str())).collect();
        if !apart.is_empty() {
            let named = apart.iter().take(limits::JUDGE_FACTS / 2).map(|page| crate::text::paths::name(&page.label));
            let named = named.collect::<Vec<_>>().join(", ").replace('\n', " ");
            summary += &format!("\n{} of its files are not shown here, such as: {named}", apart.len());
        }
        if !input.withheld.is_empty() {
            summary += &format!(
                "\n{} of its files are data that no other file names, and are not shown",
                input.withheld.len()
            );
        }
        Question { input, summary, pages: pages.into_iter().map(|page| (page, page.sent())).collect(), candidates }
    }
}
