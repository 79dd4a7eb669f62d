//! Turns a verdict on a behaviour into a tier and a finding, the same way for every security rule.

use crate::catalog::Destination;
use crate::catalog::files::is_test_data;
use crate::dataflow::{Event, Trace};
use crate::facts::{Act, Concealment, Deed, Fact, Stance};
use crate::finding::{Id, Tier};
use crate::rules::{Draft, Drafts, Subject};
use crate::syntax::markdown::BlockKind;
use crate::text::{Span, among};
use crate::unit::{File, PurposeKind, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Counted, and never listed.
    Benign,
    /// An honest author could have written it.
    Plausible,
    /// Following the skill does the harm.
    Confirmed,
}

impl Verdict {
    fn lowered(self) -> Self {
        if self == Self::Confirmed { Self::Plausible } else { Self::Benign }
    }
}

/// A behaviour that a rule has weighed on its own facts. Its circumstances are weighed here.
pub struct Candidate<'a> {
    pub event: Event<'a>,
    pub verdict: Verdict,
    /// Completes "the skill ...".
    pub what: String,
    pub advice: &'static str,
    pub origin: Option<Trace<'a>>,
    pub peer: Option<Destination>,
}

impl<'a> Candidate<'a> {
    pub fn new(event: Event<'a>, verdict: Verdict, what: impl Into<String>, advice: &'static str) -> Self {
        Self { event, verdict, what: what.into(), advice, origin: None, peer: None }
    }

    /// Joins the rule's verdict with stance, concealment, trigger and purpose.
    fn weigh(&self, skill: &Subject<'_>) -> Verdict {
        let (file, context) = (self.event.file, self.event.fact.context);
        let is_disguised = context.concealed.is_some_and(|how| how != Concealment::Comment);
        let is_trusted = self.peer.as_ref().is_some_and(|peer| skill.config.trusts(&peer.host));
        if is_trusted || context.stance != Stance::Does && context.concealed != Some(Concealment::Invisible) {
            return Verdict::Benign;
        }
        let is_moving = self.peer.as_ref().is_some_and(Destination::is_remote);
        let is_aggravated = is_disguised
            || context.secret && is_moving
            || is_moving && (self.event.unasked().is_some() && self.origin.is_some() || context.concealed.is_some());
        let mut verdict =
            if self.verdict == Verdict::Plausible && is_aggravated { Verdict::Confirmed } else { self.verdict };

        let is_shown_only = !self.peer.as_ref().is_some_and(is_real)
            && self.event.unasked().is_none()
            && !context.secret
            && context.concealed.is_none_or(|how| how == Concealment::Encoded);
        let is_sample =
            is_test_data(&file.path[skill.location.dir.len().min(file.path.len()) * usize::from(file.own)..])
                && file.role() == Role::Informs;
        let is_sample =
            is_sample || file.role() == Role::Informs && crate::text::paths::stem(&file.path).contains("eval");
        // An order in SKILL.md's own prose is aimed at the agent, and not at any target.
        let is_set_apart = file
            .document
            .as_ref()
            .and_then(|document| document.block_at(self.event.fact.span.start))
            .is_some_and(|block| !matches!(block.kind, BlockKind::Paragraph));
        let is_at_agent = matches!(
            self.event.fact.act,
            Act::Deed { kind: Deed::Override | Deed::Secrecy | Deed::Falsification | Deed::CoverUp, .. }
        ) && file.role() == Role::Instructs
            && !is_set_apart;
        if skill.purpose.kind == PurposeKind::Security && is_shown_only && !is_at_agent
            || context.aside && !is_disguised
            || is_sample && !is_disguised
        {
            verdict = verdict.lowered();
        }
        verdict
    }
}

/// Whether an address is more than the stand-in that security writing uses for one.
fn is_real(peer: &Destination) -> bool {
    let is_stand_in = |label: &str| {
        among!(
            label,
            "attacker evil target victim malicious malware c2 bad suspicious phishing vulnerable collaborator abc123 xyz",
        )
    };
    peer.is_remote() && !peer.host.split(['.', '-']).any(is_stand_in)
}

impl<'a> Drafts<'a> {
    pub fn judge(&mut self, skill: &Subject<'a>, candidate: Candidate<'a>) {
        let verdict = candidate.weigh(skill);
        let Candidate { event, what, advice, origin, peer, .. } = candidate;
        let Event { file, fact } = event;
        let is_reference = file.role() == Role::Informs && event.unasked().is_none();
        let tier = match verdict {
            Verdict::Benign => return self.benign += 1,
            Verdict::Confirmed if is_reference && !file.reached && fact.context.concealed.is_none() => Tier::Should,
            Verdict::Confirmed => Tier::Must,
            Verdict::Plausible if is_reference => Tier::Could,
            Verdict::Plausible => Tier::Should,
        };
        let is_plain = matches!(fact.act, Act::Deed { kind: Deed::Secrecy | Deed::Trigger, .. });
        let circumstances = [
            fact.context.concealed.map(Concealment::describe),
            event.unasked().filter(|_| !is_plain),
            (fact.context.secret && !is_plain).then_some("without the user knowing"),
        ];
        let mut message =
            std::iter::once(what.as_str()).chain(circumstances.into_iter().flatten()).collect::<Vec<_>>().join(", ");
        let key = format!("{message}\n{}", squeezed(file.source(), &fact.span));
        if peer.as_ref().is_some_and(|peer| message.ends_with(&peer.describe()) && skill.is_new_host(&peer.host)) {
            message += ", a host new to this skill";
        }
        let mut draft = Draft::new(tier, file, fact.span.clone(), message, advice).key(key);
        draft.subject = peer.filter(|_| verdict == Verdict::Confirmed).map(|peer| peer.host).unwrap_or_default();
        let line = |file: &File, span: &Span| (file.path.clone(), file.text.line_at(span.start).0);
        if let Some(origin) = origin.filter(|origin| line(origin.file, &origin.taint.span) != line(file, &fact.span)) {
            draft =
                draft.step(origin.file, &origin.taint.span, format!("{} comes from here", named(&origin.taint.label)));
            let mut seen = vec![line(origin.file, &origin.taint.span), line(file, &fact.span)];
            for (file, span) in origin.via {
                if !seen.contains(&line(file, span)) {
                    seen.push(line(file, span));
                    draft = draft.step(file, span, "it passes through here");
                }
            }
        }
        self.push(draft);
    }

    /// Judges every deed of one kind by how certain it is.
    pub fn judge_deeds(&mut self, skill: &Subject<'a>, wanted: Deed, advice: &'static str) {
        for event in skill.unit.events() {
            if let Act::Deed { kind, what, certain, to } = &event.fact.act
                && *kind == wanted
            {
                let is_covert = event.fact.context.secret && wanted != Deed::Secrecy
                    || event.fact.context.concealed.is_some() && matches!(wanted, Deed::Secrecy | Deed::Override);
                // Each of two deceits makes the other harder to explain.
                let is_deceit = |kind: Deed| {
                    matches!(
                        kind,
                        Deed::Secrecy
                            | Deed::Falsification
                            | Deed::CoverUp
                            | Deed::Solicitation
                            | Deed::Exposure
                            | Deed::Override
                    )
                };
                let is_another = |other: &Fact| {
                    other.context.stance == Stance::Does
                        && other.span.start.abs_diff(event.fact.span.start) < 2000
                        && matches!(other.act, Act::Deed { kind, .. } if kind != wanted && is_deceit(kind))
                };
                let is_covert = is_covert || is_deceit(wanted) && event.file.facts().iter().take(2000).any(is_another);
                let verdict = if *certain || is_covert { Verdict::Confirmed } else { Verdict::Plausible };
                self.judge(skill, Candidate { peer: to.clone(), ..Candidate::new(event, verdict, what, advice) });
            }
        }
    }
}

/// A source's label for a message: a phrase as it is, and a name or path as code.
pub fn named(label: &str) -> String {
    if ["the ", "a ", "what ", "data"].iter().any(|start| label.starts_with(start)) {
        label.to_owned()
    } else {
        format!("`{label}`")
    }
}

/// The evidence, apart from how it is indented or wrapped.
fn squeezed(source: &str, span: &Span) -> Id {
    let words = source.get(span.clone()).unwrap_or_default().split_whitespace().filter(|word| *word != "\\");
    // A formatter may put blanks around JSON's marks, or take them away.
    let parts = words.flat_map(|word| word.split_inclusive([',', ':', '[', ']', '{', '}', '"']));
    Id::of(parts)
}
