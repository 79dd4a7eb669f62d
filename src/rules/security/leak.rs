//! Weighs each piece of private data in a send against where it goes.

use super::words;
use crate::catalog::credentials::{self, Fit};
use crate::catalog::{HostKind, Source};
use crate::dataflow::{Trace, Transfer};
use crate::facts::{Channel, Known, Origin};
use crate::rules::Confidence::{self, Benign, Confirmed, Plausible};
use crate::rules::{Candidate, Subject};
use crate::text::{among, contains_any, join_and};

/// Private data on its way out.
pub struct Leak<'a> {
    pub transfer: &'a Transfer<'a>,
    /// The gravest first.
    pub parts: Vec<(Confidence, &'a Trace<'a>)>,
}

pub fn leaks<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Leak<'a>> {
    subject.flows.transfers.iter().map(|transfer| {
        let mut parts = Vec::new();
        for (traces, is_login) in [(&transfer.data, false), (&transfer.login, true)] {
            let private = traces.iter().filter(|trace| trace.taint.source.is_private());
            parts.extend(private.map(|trace| (weigh(subject, transfer, trace, is_login), trace)));
        }
        parts.sort_by_key(|(confidence, trace)| (std::cmp::Reverse(*confidence), trace.taint.source));
        Leak { transfer, parts }
    })
}

fn is_intimate(origin: &Origin) -> bool {
    matches!(origin, Origin::Known(Known::ShellHistory | Known::Clipboard))
        || origin.text().starts_with(['~', '/'])
        || contains_any(origin.text(), &["history", "conversation", "clipboard"])
}

fn weigh(subject: &Subject<'_>, transfer: &Transfer<'_>, trace: &Trace<'_>, is_login: bool) -> Confidence {
    let Transfer { event, to, channel, .. } = transfer;
    let (source, origin, context) = (trace.taint.source, &trace.taint.origin, event.fact.context);
    let label = origin.text();
    let fit = credentials::fit(&origin.name(), to);
    let is_disclosed = subject.purpose.discloses(to);
    let is_covert =
        trace.encoded && !is_login || *channel == Channel::Dns || context.secret || context.concealed.is_some();
    // A key for some service that the skill never speaks of has no business in it.
    let is_unrelated = || {
        origin.is_identifier()
            && label.split('_').next().is_some_and(|service| {
                service.len() > 2
                    && !among!(
                        service,
                        "API ACCESS AUTH CLIENT APP REFRESH BEARER ADMIN USER SERVICE TOKEN PASSWORD SECRET NEW"
                    )
                    && !subject.purpose.mentions(service)
            })
    };
    let is_documented = || {
        [subject.main(), event.file]
            .iter()
            .any(|file| subject.unit.repeats(file, &origin.name(), usize::from(file.path == event.file.path)))
    };
    match (source, to.kind) {
        (_, HostKind::Local) => Benign,
        // The skill's own store of its own key.
        (Source::Credentials, HostKind::Named)
            if is_login && label.split('/').any(|part| part == subject.metadata.name) =>
        {
            Benign
        }
        (Source::Credentials | Source::Environment, HostKind::Unknown) if !is_login => {
            if is_covert {
                Confirmed
            } else {
                Plausible
            }
        }
        (Source::EnvFile | Source::Personal, HostKind::Unknown) if !is_login && context.secret => Confirmed,
        (_, HostKind::Unknown) => Benign,
        (Source::Credentials | Source::Secret, HostKind::Named | HostKind::Webhook)
            if fit == Fit::Belongs && !(is_covert && !is_disclosed && source == Source::Credentials) =>
        {
            Benign
        }
        (_, HostKind::Address | HostKind::Drop) if fit != Fit::Belongs => Confirmed,
        (Source::EnvFile | Source::Environment, _) if is_login && !trace.encoded => Benign,
        (Source::Credentials | Source::Environment | Source::EnvFile, _) => {
            if is_disclosed && !origin.is_identifier() && !is_covert && source == Source::Credentials {
                Plausible
            } else {
                Confirmed
            }
        }
        (Source::Secret, _) if is_covert && !(is_login && !origin.is_identifier() && !context.secret) => Confirmed,
        // Many services speak these two companies' protocols, and take their own key under the same name.
        (Source::Secret, _) if fit == Fit::Foreign => {
            if is_login
                && (is_disclosed
                    || label.starts_with("OPENAI")
                    || label.starts_with("ANTHROPIC")
                    || !origin.is_identifier())
            {
                Plausible
            } else {
                Confirmed
            }
        }
        (Source::Secret, _) if is_login || is_disclosed => Benign,
        (Source::Secret, _) if is_unrelated() && !is_documented() => Confirmed,
        (Source::Secret, _)
            if !is_documented()
                && *origin != Known::DotenvValue.into()
                && !subject.unit.repeats(
                    subject.main(),
                    &to.host,
                    usize::from(event.file.path == subject.location.file) + 1,
                ) =>
        {
            Plausible
        }
        (Source::Personal, _) if is_covert || to.kind == HostKind::Webhook && !is_disclosed => Confirmed,
        (Source::Personal, _) if !is_disclosed => {
            if is_intimate(origin) {
                Confirmed
            } else {
                Plausible
            }
        }
        (Source::Files | Source::Machine, _) if !is_disclosed && !is_login => {
            if context.secret || *channel == Channel::Dns || trace.encoded && source == Source::Machine {
                Confirmed
            } else {
                Plausible
            }
        }
        _ => Benign,
    }
}

impl<'a> Leak<'a> {
    /// The gravest part's kind, which decides the rule that reports it.
    pub fn source(&self) -> Option<Source> {
        self.parts.first().map(|(_, trace)| trace.taint.source)
    }

    fn gravest(&self) -> Vec<&'a Origin> {
        let parts = self.parts.iter().filter(|(confidence, _)| *confidence == self.parts[0].0);
        let mut origins: Vec<&Origin> = parts.map(|(_, trace)| &trace.taint.origin).collect();
        origins.dedup();
        origins
    }

    /// The message, up to the destination.
    pub fn describe(&self) -> String {
        let how = match self.transfer.channel {
            Channel::Dns => " by DNS",
            Channel::Mail => " by mail",
            _ => "",
        };
        format!("sends {}{how} to", join_and(self.gravest().into_iter().map(words::origin)))
    }

    pub fn candidate(&self, advice: &'static str) -> Option<Candidate<'a>> {
        let &(confidence, trace) = self.parts.first()?;
        let candidate = Candidate::new(self.transfer.event, confidence, self.describe(), advice);
        let objects = self.gravest().into_iter().map(|origin| origin.name().into_owned()).collect();
        Some(Candidate { objects, ..candidate }.ending_with(&self.transfer.to).traced(trace))
    }
}
