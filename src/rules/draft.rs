//! What a rule reports, and how that becomes findings: one for each cause.

use rustc_hash::{FxHashMap, FxHashSet};

use super::surroundings::Apart;
use super::{Candidate, Member, Rule, Surroundings};
use crate::finding::{By, Category, Cause, Finding, Fix, Id, Liveness, Owner, Place, Related, Signal, State, Tier};
use crate::limits::{self, MESSAGE_CHARS};
use crate::text::{Span, clip, thousands};
use crate::unit::{File, Metadata};

/// Lines and columns are worked out only for the drafts that are kept.
enum Spot<'a> {
    Span(&'a File, Span),
    Place(Place),
}

impl Spot<'_> {
    fn place(&self) -> Place {
        match self {
            Self::Span(file, span) => file.place(span),
            Self::Place(place) => place.clone(),
        }
    }

    fn is_struck_through(&self) -> bool {
        let Self::Span(file, span) = self else { return false };
        file.document.as_ref().is_some_and(|document| document.is_struck_through(span.start))
    }

    fn is_at(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Span(file, span), Self::Span(other_file, other)) => {
                file.path == other_file.path && file.text.line_at(span.start).0 == file.text.line_at(other.start).0
            }
            (Self::Place(place), Self::Place(other)) => place == other,
            _ => false,
        }
    }
}

pub struct Draft<'a> {
    pub tier: Tier,
    spot: Spot<'a>,
    /// Starts in lower case, says what was seen, and has no full stop. Backticks mark code.
    message: String,
    /// Whole sentences: what to do.
    advice: String,
    pub cause: Cause,
    pub owed_to: Option<String>,
    pub signals: Vec<Signal>,
    pub fix: Option<Fix>,
    /// Of the security drafts on one line with one peer, only the gravest is kept.
    pub peer: String,
    flow: Vec<(Spot<'a>, String)>,
    members: Vec<(Owner, Place)>,
}

impl<'a> Draft<'a> {
    pub fn new(tier: Tier, file: &'a File, span: Span, message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { spot: Spot::Span(file, span), ..Self::at(tier, Place::default(), message, advice) }
    }

    pub fn at(tier: Tier, place: Place, message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self {
            tier,
            spot: Spot::Place(place),
            message: message.into(),
            advice: advice.into(),
            cause: Cause::Named(String::new()),
            owed_to: None,
            signals: Vec::new(),
            fix: None,
            peer: String::new(),
            flow: Vec::new(),
            members: Vec::new(),
        }
    }

    /// A fault between `members`, each of which has its part in it at `place`.
    pub fn among(
        tier: Tier,
        members: &[Member<'_>],
        place: fn(&Metadata) -> &Place,
        message: impl Into<String>,
        advice: impl Into<String>,
    ) -> Self {
        let mut members: Vec<_> =
            members.iter().map(|(location, metadata)| (metadata.owner(location), place(metadata).clone())).collect();
        members.sort_by(|a, b| a.0.cmp(&b.0));
        let primary = members.last().map(|(_, place)| place.clone()).unwrap_or_default();
        Self { members, ..Self::at(tier, primary, message, advice) }
    }

    /// Makes it the fault of one unit, for a rule that sees the whole library.
    pub fn of(self, (location, metadata): Member<'_>) -> Self {
        Self { members: vec![(metadata.owner(location), self.spot.place())], ..self }
    }

    /// Sets the cause. It goes into the id, so it must hold no message, line number or measurement.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { cause: Cause::Named(key.into()), ..self }
    }

    /// Sets a path as the cause, so that the id is the same whichever file names that path first.
    pub fn about(self, path: &str) -> Self {
        Self { cause: Cause::Path(path.to_owned()), ..self }
    }

    /// Makes it one item with the rule's other findings that `folder` accounts for. Its id stays its own.
    pub fn owed_to(self, folder: Option<String>) -> Self {
        Self { owed_to: folder, ..self }
    }

    pub fn fixed_by(self, fix: Option<Fix>) -> Self {
        Self { fix: fix.filter(|fix| !fix.edits.is_empty()), ..self }
    }

    /// The fix of one cause mends every place that has it.
    fn absorb_fix(&mut self, other: Option<Fix>) {
        match (&mut self.fix, other) {
            (Some(fix), Some(mut other)) => fix.edits.append(&mut other.edits),
            (fix @ None, other) => *fix = other,
            (Some(_), None) => {}
        }
    }

    /// Adds the next place on the way from the source.
    pub fn step(mut self, file: &'a File, span: &Span, note: impl Into<String>) -> Self {
        self.flow.push((Spot::Span(file, span.clone()), note.into()));
        self
    }
}

/// The drafts of one rule on one skill or library.
#[derive(Default)]
pub struct Drafts<'a> {
    drafts: Vec<Draft<'a>>,
    /// Triage makes drafts of these.
    pub candidates: Vec<Candidate<'a>>,
    /// Security candidates that were judged harmless.
    pub benign: usize,
}

impl<'a> Drafts<'a> {
    pub fn push(&mut self, draft: Draft<'a>) {
        self.drafts.push(draft);
    }

    pub fn propose(&mut self, candidate: Candidate<'a>) {
        self.candidates.push(candidate);
    }

    /// Makes findings that belong to no audited tree.
    pub fn finish(self, rule: &Rule, skill: Option<&Owner>) -> Vec<Finding> {
        self.finish_in(rule, skill, &Apart)
    }

    /// Drafts with one cause become one finding, at the first of the gravest.
    pub fn finish_in(mut self, rule: &Rule, skill: Option<&Owner>, around: &dyn Surroundings) -> Vec<Finding> {
        // An author has withdrawn what is struck through. A model still reads it, so it counts for security.
        if rule.category == Category::Health {
            self.drafts.retain(|draft| !draft.spot.is_struck_through());
        }
        let mut causes = by_cause(self.drafts);
        if rule.category == Category::Security {
            keep_one_for_each_line_and_peer(&mut causes);
        }
        if skill.is_some() && causes.len() > limits::FINDINGS_PER_RULE {
            let rest = causes.drain(limits::FINDINGS_PER_RULE - 1..).flatten().collect();
            causes.push(as_one_cause(rest));
        }
        causes.into_iter().filter_map(|cause| finding(rule, skill, cause, around)).collect()
    }
}

fn by_cause(mut drafts: Vec<Draft<'_>>) -> Vec<Vec<Draft<'_>>> {
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.tier));
    let mut causes: Vec<Vec<Draft<'_>>> = Vec::new();
    let mut by_key: FxHashMap<Cause, usize> = FxHashMap::default();
    for draft in drafts {
        let next = causes.len();
        let index = if draft.members.is_empty() { *by_key.entry(draft.cause.clone()).or_insert(next) } else { next };
        match causes.get_mut(index) {
            Some(cause)
                if cause.iter().rev().take(limits::DRAFTS_COMPARED).any(|known| known.spot.is_at(&draft.spot)) =>
            {
                cause[0].absorb_fix(draft.fix)
            }
            Some(cause) => cause.push(draft),
            None => causes.push(vec![draft]),
        }
    }
    causes
}

/// A script's function is read once for each call, and a sentence by more than one pattern.
fn keep_one_for_each_line_and_peer(causes: &mut Vec<Vec<Draft<'_>>>) {
    let (mut peers, mut hosts) = (FxHashSet::default(), FxHashSet::default());
    causes.retain(|cause| {
        let draft = &cause[0];
        let Spot::Span(file, span) = &draft.spot else { return true };
        let line = (file.path.as_str(), file.text.line_at(span.start).0);
        let host = if let Cause::Effect(effect) = &draft.cause { effect.host.as_str() } else { "" };
        (host.is_empty() || hosts.insert((line, host.to_owned()))) && peers.insert((line, draft.peer.clone()))
    });
}

/// The drafts past a rule's limit become one finding, whose id changes with any of them.
fn as_one_cause(mut rest: Vec<Draft<'_>>) -> Vec<Draft<'_>> {
    let (first, others) = (clip(&rest[0].message, MESSAGE_CHARS / 2), thousands(rest.len() - 1));
    rest[0].cause = Cause::Several(rest.iter().map(|draft| draft.cause.clone()).collect());
    rest[0].message = format!("{first}, and {others} more of this kind");
    rest
}

/// `None` if the rule is switched off.
fn finding(
    rule: &Rule,
    skill: Option<&Owner>,
    mut cause: Vec<Draft<'_>>,
    around: &dyn Surroundings,
) -> Option<Finding> {
    let (instances, mut first) = (cause.len(), cause.remove(0));
    let tier = around.tier(rule, first.tier)?;
    for other in &mut cause {
        first.absorb_fix(other.fix.take());
    }
    let written = first.spot.place();
    let flow: Vec<Related> = first.flow.iter().map(|(spot, note)| step(spot.place(), note)).collect();
    let [message, advice] = [&first.message, &first.advice].map(|text| shown(text, &written, &flow));
    let mut fix = first.fix.map(|fix| Fix { summary: shown(&fix.summary, &written, &flow), ..fix });
    if let Some(fix) = fix.as_mut().filter(|_| tier > Tier::Could) {
        fix.locate(|path| around.text(path));
    }
    let real = |place: Place| Place { path: around.real_path(&place.path).unwrap_or(place.path), ..place };
    let place = real(written.clone());
    let repeats: Vec<Place> = cause.iter().take(limits::RELATED).map(|draft| real(draft.spot.place())).collect();
    let liveness = repeats.iter().chain([&place]).map(|place| around.liveness(&place.path)).max();
    let unnamed = Finding {
        id: Id::default(),
        rule: rule.id,
        by: By::Engine,
        opinion: None,
        category: rule.category,
        tier,
        state: State::New,
        liveness: liveness.filter(|_| rule.category == Category::Security).unwrap_or(Liveness::Live),
        is_in_agent_file: around.is_agent_file(&place.path),
        skill: skill.or(first.members.last().map(|(member, _)| member)).cloned(),
        repeats,
        instances,
        members: first.members,
        message,
        advice,
        cause: first.cause,
        owed_to: first.owed_to,
        signals: first.signals,
        fix,
        accepted: None,
        place,
        flow,
    };
    Some(Finding { id: unnamed.id_at(&written, &unnamed.cause.key()), ..unnamed })
}

fn step(place: Place, note: &str) -> Related {
    Related { message: shown(note, &place, &[]), place }
}

/// Text for people, made safe. This is the last step, and nothing that follows depends on the words.
fn shown(text: &str, place: &Place, flow: &[Related]) -> String {
    #[cfg(test)]
    let text = &*super::rewording::apply(text);
    let mut text = clip(text, 8 * MESSAGE_CHARS);
    for step in flow {
        text = step.place.secrets.remove_from(&text).into_owned();
    }
    clip(&place.shown(&text), MESSAGE_CHARS)
}
