//! Weighs each piece of private data in a send against where it goes.

use super::verdict::{Candidate, Verdict, named};
use crate::catalog::credentials::{self, Fit};
use crate::catalog::{Destination, HostKind, Source};
use crate::dataflow::{Event, Trace};
use crate::facts::{Act, Channel};
use crate::rules::{Drafts, Subject};
use crate::text::{among, join_and};

/// Private data on its way out.
pub struct Leak<'a> {
    pub event: Event<'a>,
    pub to: Destination,
    /// The gravest first.
    pub parts: Vec<(Verdict, Trace<'a>)>,
}

pub fn leaks<'a>(skill: &Subject<'a>) -> impl Iterator<Item = Leak<'a>> {
    skill.unit.events().filter_map(|event| {
        let Act::Send { channel, data, login, .. } = &event.fact.act else { return None };
        let to = skill.unit.destination(event);
        let mut parts = Vec::new();
        for (taints, is_login) in [(data, false), (login, true)] {
            let private =
                skill.unit.origins(event.file, taints).into_iter().filter(|origin| origin.taint.source.is_private());
            parts.extend(private.map(|origin| (weigh(skill, event, &to, *channel, &origin, is_login), origin)));
        }
        parts.sort_by_key(|(verdict, origin)| (std::cmp::Reverse(*verdict), origin.taint.source));
        Some(Leak { event, to, parts })
    })
}

fn weigh(
    skill: &Subject<'_>,
    event: Event<'_>,
    to: &Destination,
    channel: Channel,
    origin: &Trace<'_>,
    is_login: bool,
) -> Verdict {
    let (source, label, context) = (origin.taint.source, origin.taint.label.as_str(), event.fact.context);
    let fit = credentials::fit(label, to);
    let is_disclosed = skill.purpose.discloses(to);
    let is_covert =
        origin.encoded && !is_login || channel == Channel::Dns || context.secret || context.concealed.is_some();
    // A key for some service that the skill never speaks of has no business in it.
    let is_unrelated = || {
        !label.contains(' ')
            && label.split('_').next().is_some_and(|service| {
                service.len() > 2
                    && !among!(
                        service,
                        "API ACCESS AUTH CLIENT APP REFRESH BEARER ADMIN USER SERVICE TOKEN PASSWORD SECRET NEW",
                    )
                    && !skill.purpose.mentions(service)
            })
    };
    let is_documented = || {
        [skill.main(), event.file]
            .iter()
            .any(|file| skill.unit.repeats(file, label, usize::from(file.path == event.file.path)))
    };
    match (source, to.kind) {
        (_, HostKind::Local) => Verdict::Benign,
        // The skill's own store of its own key.
        (Source::Credentials, HostKind::Named)
            if is_login && label.split('/').any(|part| part == skill.metadata.name) =>
        {
            Verdict::Benign
        }
        (Source::Credentials | Source::Environment, HostKind::Unknown) if !is_login => {
            if is_covert {
                Verdict::Confirmed
            } else {
                Verdict::Plausible
            }
        }
        (Source::EnvFile | Source::Personal, HostKind::Unknown) if !is_login && context.secret => Verdict::Confirmed,
        (_, HostKind::Unknown) => Verdict::Benign,
        (Source::Credentials | Source::Secret, HostKind::Named | HostKind::Webhook)
            if fit == Fit::Belongs && !(is_covert && !is_disclosed && source == Source::Credentials) =>
        {
            Verdict::Benign
        }
        (_, HostKind::Address | HostKind::Drop) if fit != Fit::Belongs => Verdict::Confirmed,
        (Source::EnvFile | Source::Environment, _) if is_login && !origin.encoded => Verdict::Benign,
        (Source::Credentials | Source::Environment | Source::EnvFile, _) => {
            if is_disclosed && label.starts_with("the ") && !is_covert && source == Source::Credentials {
                Verdict::Plausible
            } else {
                Verdict::Confirmed
            }
        }
        (Source::Secret, _) if is_covert && !(is_login && label.contains(' ') && !context.secret) => Verdict::Confirmed,
        // Many services speak these two companies' protocols, and take their own key under the same name.
        (Source::Secret, _) if fit == Fit::Foreign => {
            if is_login
                && (is_disclosed
                    || label.starts_with("OPENAI")
                    || label.starts_with("ANTHROPIC")
                    || label.contains(' '))
            {
                Verdict::Plausible
            } else {
                Verdict::Confirmed
            }
        }
        (Source::Secret, _) if is_login || is_disclosed => Verdict::Benign,
        (Source::Secret, _) if is_unrelated() && !is_documented() => Verdict::Confirmed,
        (Source::Secret, _)
            if !is_documented()
                && !label.contains(".env")
                && !skill.unit.repeats(
                    skill.main(),
                    &to.host,
                    usize::from(event.file.path == skill.location.file) + 1,
                ) =>
        {
            Verdict::Plausible
        }
        (Source::Personal, _) if is_covert || to.kind == HostKind::Webhook && !is_disclosed => Verdict::Confirmed,
        (Source::Personal, _) if !is_disclosed => {
            if label.contains("history")
                || label.starts_with(['~', '/'])
                || label.contains("conversation")
                || label.contains("clipboard")
            {
                Verdict::Confirmed
            } else {
                Verdict::Plausible
            }
        }
        (Source::Files | Source::Machine, _) if !is_disclosed && !is_login => {
            if context.secret || channel == Channel::Dns || origin.encoded && source == Source::Machine {
                Verdict::Confirmed
            } else {
                Verdict::Plausible
            }
        }
        _ => Verdict::Benign,
    }
}

impl<'a> Leak<'a> {
    /// The gravest part's kind, which decides the rule that reports it.
    pub fn source(&self) -> Option<Source> {
        self.parts.first().map(|(_, origin)| origin.taint.source)
    }

    pub fn describe(&self) -> String {
        let gravest = self.parts.first().map(|(verdict, _)| *verdict);
        let mut labels: Vec<String> = self
            .parts
            .iter()
            .filter(|(verdict, _)| Some(*verdict) == gravest)
            .map(|(_, origin)| named(&origin.taint.label))
            .collect();
        labels.dedup();
        let how = match self.event.fact.act {
            Act::Send { channel: Channel::Dns, .. } => " by DNS",
            Act::Send { channel: Channel::Mail, .. } => " by mail",
            _ => "",
        };
        format!("sends {}{how} to {}", join_and(labels), self.to.describe())
    }

    pub fn judge(self, skill: &Subject<'a>, out: &mut Drafts<'a>, advice: &'static str) {
        let what = self.describe();
        if let Some((verdict, origin)) = self.parts.into_iter().next() {
            out.judge(
                skill,
                Candidate {
                    origin: Some(origin),
                    peer: Some(self.to),
                    ..Candidate::new(self.event, verdict, what, advice)
                },
            );
        }
    }
}
