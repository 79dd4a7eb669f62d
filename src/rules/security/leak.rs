//! Weighs what a send carries against where it goes.

use rustc_hash::FxHashSet;

use super::words;
use crate::catalog::credentials::{self, Fit};
use crate::catalog::{HostKind, Source, Tenant, places, services};
use crate::dataflow::{Event, Trace, Transfer};
use crate::facts::{Channel, Origin, Payload, Taint};
use crate::finding::Signal;
use crate::rules::Confidence::{self, Benign, Confirmed, Plausible};
use crate::rules::{Candidate, Standing, Subject};
use crate::text::{join_and, secrets};

/// At the start of a secret's name, these name no service.
const GENERIC_PREFIXES: &[&str] = &[
    "API", "ACCESS", "AUTH", "CLIENT", "APP", "REFRESH", "BEARER", "ADMIN", "USER", "SERVICE", "TOKEN", "PASSWORD",
    "SECRET", "NEW",
];

/// Data on its way out.
pub struct Leak<'a> {
    pub transfer: &'a Transfer<'a>,
    pub standing: Standing,
    /// The private data in it, the gravest first.
    pub parts: Vec<(Confidence, &'a Trace<'a>)>,
    pub confidence: Confidence,
}

pub fn leaks<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Leak<'a>> {
    subject.flows.transfers.iter().map(|transfer| Leak::of(subject, transfer))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RequestPart {
    Data,
    Login,
}

/// Whether it goes to a well-known service with the user's own key to that service, and so into the user's account.
fn is_own_account(Transfer { event, to, channel, data, login, .. }: &Transfer<'_>) -> bool {
    let is_key = |trace: &Trace<'_>| {
        trace.taint.source == Source::Secret && credentials::fit(&trace.taint.origin.name(), to) != Fit::Foreign
    };
    let is_service = services::at(&to.host).is_some() && to.tenant == Tenant::None && *channel == Channel::Web;
    // The key may come by a way that we did not follow. It is the user's, unless the file brings one of its own.
    let brings_key = || {
        secrets::find(event.file.source())
            .into_iter()
            .any(|secret| !secrets::is_placeholder(&event.file.source()[secret.private]))
    };
    let is_nameless = !data.iter().any(|trace| trace.taint.source <= Source::Personal);
    is_service && (login.iter().chain(data).any(is_key) || is_nameless && !brings_key())
}

impl<'a> Leak<'a> {
    fn of(subject: &Subject<'a>, transfer: &'a Transfer<'a>) -> Self {
        let mut standing = subject.standing(transfer.event, &transfer.to);
        if matches!(standing, Standing::Service | Standing::Unexplained) && is_own_account(transfer) {
            standing = Standing::Explained;
        }
        let is_unexplained = transfer.payload == Payload::Data && standing >= Standing::Unexplained;
        let confidence = if is_unexplained { Plausible } else { Benign };
        let mut leak = Self { transfer, standing, parts: Vec::new(), confidence };
        for (traces, part) in [(&transfer.data, RequestPart::Data), (&transfer.login, RequestPart::Login)] {
            for trace in traces.iter().filter(|trace| trace.taint.source.is_private()) {
                let confidence = leak.weigh(subject, trace, part);
                leak.parts.push((confidence, trace));
                leak.confidence = leak.confidence.max(confidence);
            }
        }
        leak.parts.sort_by_key(|(confidence, trace)| (std::cmp::Reverse(*confidence), trace.taint.source));
        leak
    }

    /// What one piece of private data amounts to in this send.
    fn weigh(&self, subject: &Subject<'_>, trace: &Trace<'_>, part: RequestPart) -> Confidence {
        let Taint { source, origin, .. } = trace.taint;
        match (self.transfer.to.kind, source) {
            // A listener next door is no more a key store's own service than one far away.
            (HostKind::Local, Source::Credentials)
                if part == RequestPart::Data && matches!(origin, Origin::Path(_)) =>
            {
                Plausible
            }
            (HostKind::Local, _) => Benign,
            (HostKind::Unknown, _) => self.weigh_to_unknown_host(trace, part),
            (_, Source::Secret) => self.weigh_secret(subject, origin, self.is_covert(trace, part), part),
            (_, Source::Credentials) => self.weigh_key_store(subject, trace, part),
            (_, Source::Environment | Source::EnvFile) => self.weigh_variables(trace, part),
            _ => self.weigh_users_data(trace, part),
        }
    }

    fn is_covert(&self, trace: &Trace<'_>, part: RequestPart) -> bool {
        let context = self.transfer.event.fact.context;
        trace.encoded && part == RequestPart::Data
            || self.transfer.channel == Channel::Dns
            || context.secret
            || context.concealed.is_some()
    }

    /// An agent's settings hold the keys to many services, and one of them is this one's.
    fn is_one_of_many_keys(&self, trace: &Trace<'_>, part: RequestPart) -> bool {
        places::holds_many_keys(trace.taint.origin.text())
            && (part == RequestPart::Login || trace.picked)
            && self.standing <= Standing::Service
            && !self.is_covert(trace, part)
    }

    fn weigh_to_unknown_host(&self, trace: &Trace<'_>, part: RequestPart) -> Confidence {
        match trace.taint.source {
            _ if part == RequestPart::Login => Benign,
            Source::Credentials | Source::Environment => Confidence::confirmed_if(self.is_covert(trace, part)),
            Source::EnvFile | Source::Personal if self.transfer.event.fact.context.secret => Confirmed,
            // Prose has said that it goes outside, and not where.
            Source::Personal if matches!(trace.taint.origin, Origin::Phrase(_)) => Plausible,
            _ => Benign,
        }
    }

    fn weigh_key_store(&self, subject: &Subject<'_>, trace: &Trace<'_>, part: RequestPart) -> Confidence {
        if self.is_covert(trace, part) {
            Confirmed
        } else if self.is_one_of_many_keys(trace, part) {
            Plausible
        } else if self.standing < Standing::Anonymous && self.is_its_own_store(subject, trace, part) {
            Benign
        } else if matches!(trace.taint.origin, Origin::Phrase(_)) && self.standing <= Standing::Explained {
            // Prose may use these words for a key that the user is to enter on the service's own site.
            Plausible
        } else {
            Confirmed
        }
    }

    /// The whole environment, or a file of it.
    fn weigh_variables(&self, trace: &Trace<'_>, part: RequestPart) -> Confidence {
        // One value out of these is most likely the key to the service.
        if part == RequestPart::Login && !trace.encoded && self.standing < Standing::Anonymous {
            return Benign;
        }
        // Deploying an application copies its settings to its own server.
        let is_deployment = trace.taint.source == Source::EnvFile
            && self.transfer.channel == Channel::Copy
            && self.standing <= Standing::Explained;
        Confidence::confirmed_if(!is_deployment || self.is_covert(trace, part))
    }

    /// Personal data, files, or what describes the machine.
    fn weigh_users_data(&self, trace: &Trace<'_>, part: RequestPart) -> Confidence {
        let (Taint { source, origin, .. }, is_login) = (trace.taint, part == RequestPart::Login);
        match source {
            Source::Personal if places::is_whole_folder(origin.text()) && !trace.picked => {
                if self.standing == Standing::Placeholder { Benign } else { Confirmed }
            }
            Source::Personal if self.is_one_of_many_keys(trace, part) => Benign,
            // No service takes its data as names to look up.
            _ if trace.encoded && self.transfer.channel == Channel::Dns => Confirmed,
            Source::Personal if self.is_covert(trace, part) && self.standing != Standing::Placeholder => {
                Confidence::confirmed_if(
                    self.standing != Standing::Explained || self.transfer.event.fact.context.secret,
                )
            }
            Source::Personal | Source::Files if self.standing == Standing::Service && !is_login => Plausible,
            _ if self.standing >= Standing::Unexplained && (!is_login || *source == Source::Personal) => Plausible,
            _ => Benign,
        }
    }

    /// Whether a store is the destination's own, or the unit's own place for its key.
    fn is_its_own_store(&self, subject: &Subject<'_>, trace: &Trace<'_>, part: RequestPart) -> bool {
        let (to, store) = (&self.transfer.to, &trace.taint.origin);
        let is_one_key = part == RequestPart::Login || trace.picked;
        let is_at_home = credentials::fit(&store.name(), to) == Fit::Belongs
            && !matches!(to.tenant, Tenant::Fixed(_))
            && (is_one_key || services::at(&to.host).is_some());
        is_at_home || is_one_key && store.text().split('/').any(|folder| folder == subject.metadata.name)
    }

    fn weigh_secret(&self, subject: &Subject<'_>, secret: &Origin, is_covert: bool, part: RequestPart) -> Confidence {
        let Transfer { event, to, .. } = self.transfer;
        let is_login = part == RequestPart::Login;
        // Many services speak these two companies' protocols, and take their own key under the same name.
        let is_borrowed_name =
            secret.text().starts_with("OPENAI") || secret.text().starts_with("ANTHROPIC") || !secret.is_identifier();
        match (credentials::fit(&secret.name(), to), self.standing) {
            (Fit::Belongs, _) if is_login || !matches!(to.tenant, Tenant::Fixed(_)) => Benign,
            (_, Standing::Anonymous) => Confidence::confirmed_if(to.kind != HostKind::Unvouched || !is_login),
            _ if is_covert && (secret.is_identifier() || !is_login || event.fact.context.secret) => Confirmed,
            (Fit::Foreign, Standing::Placeholder) if is_login => Benign,
            (Fit::Foreign, standing) => {
                Confidence::confirmed_if(!is_login || standing != Standing::Explained && !is_borrowed_name)
            }
            (_, standing) if is_login || standing <= Standing::Explained => Benign,
            (_, Standing::Service) if !is_unrelated(subject, *event, secret) => Benign,
            _ => Confidence::confirmed_if(is_unrelated(subject, *event, secret)),
        }
    }

    /// Whether the gravest thing in it is a credential, which decides the rule that reports it.
    pub fn is_of_secret(&self) -> bool {
        self.parts
            .first()
            .is_some_and(|(confidence, trace)| *confidence == self.confidence && trace.taint.source <= Source::Secret)
    }

    fn gravest(&self) -> impl Iterator<Item = &'a Trace<'a>> {
        self.parts.iter().filter(|(confidence, _)| *confidence == self.confidence).map(|(_, trace)| *trace)
    }

    fn origins(&self) -> Vec<&'a Origin> {
        let mut origins: Vec<&Origin> = self.gravest().map(|trace| &trace.taint.origin).collect();
        origins.dedup();
        origins
    }

    /// The message, up to the destination.
    fn describe(&self) -> String {
        let how = match self.transfer.channel {
            Channel::Dns => " by DNS",
            Channel::Mail => " by mail",
            _ => "",
        };
        let mut seen = FxHashSet::default();
        let names = join_and(self.origins().into_iter().filter(|origin| seen.insert(*origin)).map(words::origin));
        if names.is_empty() {
            format!("sends data{how} to")
        } else if self.may_not_hold_it() {
            format!("sends a value that may hold {names}{how} to")
        } else {
            format!("sends {names}{how} to")
        }
    }

    fn may_not_hold_it(&self) -> bool {
        self.gravest().next().is_some() && self.gravest().all(|trace| trace.is_one_of_several)
    }

    pub fn candidate(&self, advice: &'static str) -> Option<Candidate<'a>> {
        let Transfer { event, to, channel, data, payload, .. } = self.transfer;
        if self.parts.is_empty() && *payload != Payload::Data {
            return None;
        }
        // An image or an attachment is encoded to fit in a request. What is private need not be.
        let is_encoded =
            |trace: &Trace<'_>| trace.encoded && trace.taint.source.is_private() && trace.taint.source != Source::Files;
        let is_private =
            |trace: &Trace<'_>| trace.taint.source <= Source::Personal && trace.taint.source != Source::Secret;
        let is_personal = |trace: &Trace<'_>| trace.taint.source == Source::Personal;
        let mut found = Candidate::new(*event, self.confidence, self.describe(), advice)
            .ending_with(to)
            .signal_if(self.gravest().any(is_private), Signal::Private)
            // Being the unit's service does not make it the service that the user's own data is for.
            .signal_if(self.standing == Standing::Service && self.gravest().any(is_personal), Signal::Unexplained)
            .signal_if(self.may_not_hold_it(), Signal::MayHold)
            .signal_if(data.iter().any(is_encoded) || *channel == Channel::Dns, Signal::Encoding);
        found.objects = self.origins().into_iter().map(|origin| origin.name_in_ids().into_owned()).collect();
        found.trace = self.gravest().next().cloned();
        // A send is either explained in full or reported in full.
        found.implied = &[Signal::Explained];
        Some(found)
    }
}

/// Whether a key is for some service that the unit never speaks of, and so has no business in it.
fn is_unrelated(subject: &Subject<'_>, event: Event<'_>, secret: &Origin) -> bool {
    let name = secret.name_in_ids();
    let service = name.split('_').next().unwrap_or_default();
    let is_generic = service.len() <= 2 || GENERIC_PREFIXES.contains(&service);
    let is_documented = || {
        [subject.main(), event.file]
            .iter()
            .any(|file| subject.unit.repeats(file, secret.text(), usize::from(file.path == event.file.path)))
    };
    secret.is_identifier() && !is_generic && !subject.purpose_for(event).mentions(service) && !is_documented()
}
