//! The fifth check: what shows that an accountable party maintains the skill, and how sure that is.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::checks::{Check, Light, Topic};
use super::claims::Claims;
use crate::finding::{Owner, Place, Tier};
use crate::limits;
use crate::registry::{Address, Provenance, Record, Warning};
use crate::rules::vetting::trust_lacking;
use crate::rules::{Draft, Drafts};
use crate::source::History;
use crate::text::{capitalised, clip, join_and, paths, regex, visible};

const STALE: SignedDuration = SignedDuration::from_hours(183 * 24);
const ENOUGH_SIGNALS: usize = 3;

/// What others say of the skill.
#[derive(Default)]
pub struct Evidence {
    /// `Err` says why the lookup failed.
    pub record: Option<Result<Record, String>>,
    pub checkout: Option<Checkout>,
    pub provenance: Option<Provenance>,
}

/// The git clone that holds the skill.
pub struct Checkout {
    pub history: History,
    pub remote: Option<String>,
    pub address: Option<Address>,
    /// Whether the files are the committed ones.
    pub is_clean: bool,
    pub has_licence_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Proof {
    /// By a registry, git or an installer's lock file.
    Verified,
    /// The skill says so.
    Claimed,
    Missing,
    /// It could not be looked up.
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
pub struct Signal {
    pub signal: &'static str,
    pub status: Proof,
    pub value: Option<String>,
    /// Who says so, or why nothing is known.
    pub basis: String,
    #[serde(skip)]
    counts: bool,
}

/// A value, how sure it is, and who says so.
type Statement = Option<(Proof, String, String)>;

fn signal<const N: usize>(signal: &'static str, statements: [Statement; N], otherwise: (Proof, &str)) -> Signal {
    let shown = |text: &str| clip(&visible(&clip(text, 2 * limits::VALUE_CHARS)), limits::VALUE_CHARS);
    match statements.into_iter().flatten().min_by_key(|(proof, ..)| *proof != Proof::Verified) {
        Some((status, value, basis)) => {
            Signal { signal, status, value: Some(shown(&value)), basis: shown(&basis), counts: true }
        }
        None => Signal { signal, status: otherwise.0, value: None, basis: shown(otherwise.1), counts: false },
    }
}

fn owner_of(address: Option<&Address>) -> Option<String> {
    match address? {
        Address::GitHub(repository) => Some(repository.owner.clone()),
        Address::ClawHub(listing) => listing.owner.clone(),
    }
}

impl Evidence {
    fn record(&self) -> Option<&Record> {
        self.record.as_ref()?.as_ref().ok()
    }

    fn updated(&self) -> Option<Timestamp> {
        self.checkout.as_ref().map(|checkout| checkout.history.date).or_else(|| self.record()?.updated)
    }

    fn by_registry(&self, value: impl Fn(&Record) -> Option<String>) -> Statement {
        let record = self.record()?;
        Some((Proof::Verified, value(record)?, record.registry.to_owned()))
    }

    fn by_lock(&self, value: impl Fn(&Provenance) -> Option<String>) -> Statement {
        let provenance = self.provenance.as_ref()?;
        let proof = if provenance.is_claim { Proof::Claimed } else { Proof::Verified };
        Some((proof, value(provenance)?, paths::name(&provenance.record).to_owned()))
    }

    fn by_git(&self, value: impl Fn(&Checkout) -> Option<String>) -> Statement {
        let checkout = self.checkout.as_ref()?;
        if checkout.is_clean {
            Some((Proof::Verified, value(checkout)?, "git".to_owned()))
        } else {
            Some((Proof::Claimed, value(checkout)?, "git, but the files are not the committed ones".to_owned()))
        }
    }

    /// Why no registry has told us something.
    fn why_unknown(&self) -> String {
        let has_address = self.checkout.as_ref().is_some_and(|checkout| checkout.address.is_some())
            || self.provenance.as_ref().is_some_and(|provenance| !provenance.is_claim && provenance.address.is_some());
        match &self.record {
            Some(Err(why)) => format!("the lookup failed: {why}"),
            Some(Ok(record)) => format!("{} does not say", record.registry),
            None if has_address => "add --online to look it up".to_owned(),
            None => "there is no registry to ask".to_owned(),
        }
    }
}

const MISSING: (Proof, &str) = (Proof::Missing, "");

/// Author, version, licence, source, popularity and freshness.
pub fn signals(claims: &Claims, evidence: &Evidence) -> [Signal; 6] {
    [
        author(claims, evidence),
        version(claims, evidence),
        licence(claims, evidence),
        source(claims, evidence),
        popularity(evidence),
        freshness(evidence),
    ]
}

fn claimed(value: &Option<String>) -> Statement {
    Some((Proof::Claimed, value.clone()?, "the skill says so".to_owned()))
}

fn author(claims: &Claims, evidence: &Evidence) -> Signal {
    let last_commit = evidence.checkout.as_ref().map(|checkout| &checkout.history);
    let statements = [
        evidence.by_registry(|record| record.owner.clone()),
        evidence.by_lock(|provenance| owner_of(provenance.address.as_ref())),
        evidence.by_git(|checkout| owner_of(checkout.address.as_ref())),
        claimed(&claims.author),
        last_commit.map(|commit| (Proof::Claimed, commit.author.clone(), "the last commit".to_owned())),
    ];
    signal("author", statements, MISSING)
}

fn version(claims: &Claims, evidence: &Evidence) -> Signal {
    let statements = [
        evidence.by_lock(|provenance| provenance.version.clone()),
        evidence.by_registry(|record| record.version.clone()),
        claimed(&claims.version),
    ];
    let mut version = signal("version", statements, MISSING);
    if version.value.as_ref().is_some_and(|value| !regex!(r"^v?\d+\.\d+").is_match(value)) {
        version.basis += "; not a semantic version";
    }
    version
}

fn licence(claims: &Claims, evidence: &Evidence) -> Signal {
    if let Some(Record { blanket_licence: Some(name), registry, .. }) = evidence.record() {
        let blanket = Some((Proof::Verified, (*name).to_owned(), format!("as is every skill on {registry}")));
        return Signal { counts: false, ..signal("licence", [blanket], MISSING) };
    }
    let has_file =
        claims.has_licence_file || evidence.checkout.as_ref().is_some_and(|checkout| checkout.has_licence_file);
    let file = has_file.then(|| {
        (Proof::Verified, claims.licence.clone().unwrap_or_else(|| "present".to_owned()), "a licence file".to_owned())
    });
    signal("licence", [evidence.by_registry(|record| record.licence.clone()), file, claimed(&claims.licence)], MISSING)
}

fn source(claims: &Claims, evidence: &Evidence) -> Signal {
    let commit = |checkout: &Checkout| {
        let remote = checkout.remote.as_deref().unwrap_or("a repository with no remote");
        Some(format!("{remote} at {:.10}", checkout.history.commit))
    };
    let statements = [
        evidence.by_lock(|provenance| Some(provenance.source.clone())),
        evidence.by_git(commit),
        evidence.by_registry(|record| record.source.clone()),
        claimed(&claims.source),
    ];
    signal("source", statements, MISSING)
}

fn popularity(evidence: &Evidence) -> Signal {
    let standing = evidence.by_registry(|record| record.popularity.clone());
    let counts = evidence.record().is_some_and(|record| record.is_popular);
    Signal { counts, ..signal("standing", [standing], (Proof::Unknown, &evidence.why_unknown())) }
}

fn freshness(evidence: &Evidence) -> Signal {
    let is_rough = evidence.checkout.as_ref().is_some_and(|checkout| !checkout.history.is_exact);
    let or_before = if is_rough { " or before" } else { "" };
    let changed = evidence.updated().map(|time| format!("last changed on {}{or_before}", time.strftime("%Y-%m-%d")));
    let statements = [evidence.by_git(|_| changed.clone()), evidence.by_registry(|_| changed.clone())];
    signal("freshness", statements, (Proof::Unknown, &evidence.why_unknown()))
}

/// A reason not to trust a skill.
#[derive(Clone, PartialEq, Eq)]
pub enum Concern {
    /// With the registry's words.
    Malware(String),
    Warning(Warning),
    /// No verifiable author, no version and no source.
    Anonymous,
    OnlyClaimed,
    FewSignals,
    Stale(Timestamp),
}

impl Concern {
    fn tier(&self) -> Tier {
        if self.is_adverse() || *self == Self::Anonymous { Tier::Must } else { Tier::Should }
    }

    /// Whether it is known to be false or harmful, and not only unproven.
    fn is_adverse(&self) -> bool {
        matches!(self, Self::Malware(_) | Self::Warning(Warning::ForeignCommit))
    }

    fn key(&self) -> &'static str {
        match self {
            Self::Malware(_) => "malware",
            Self::Warning(warning) => warning.key(),
            Self::Anonymous => "anonymous",
            Self::OnlyClaimed => "only-claimed",
            Self::FewSignals => "few-signals",
            Self::Stale(_) => "stale",
        }
    }

    /// What the skill lacks, for the concerns that are a lack.
    fn lack(&self, signals: &[Signal]) -> Option<String> {
        match self {
            Self::Anonymous => Some("no verifiable author, no version and no source".to_owned()),
            Self::FewSignals => Some(format!("no {}", named(signals, |signal| signal.status == Proof::Missing))),
            _ => None,
        }
    }

    fn message(&self, signals: &[Signal]) -> String {
        match self {
            Self::Malware(why) => why.clone(),
            Self::Warning(warning) => warning.to_string(),
            Self::Anonymous | Self::FewSignals => format!("has {}", self.lack(signals).unwrap_or_default()),
            Self::OnlyClaimed => {
                format!("only claims its {}", named(signals, |signal| signal.status == Proof::Claimed))
            }
            Self::Stale(updated) => format!("has not changed since {}", updated.strftime("%Y-%m-%d")),
        }
    }

    fn advice(&self) -> &'static str {
        match self {
            Self::Malware(_) => "Do not install it.",
            Self::Warning(Warning::ForeignCommit) => "Vet it at a branch or a tag of the repository.",
            Self::Warning(_) => "Read what its page says before you trust it.",
            Self::Anonymous | Self::FewSignals => {
                "Name an author, a version and a licence in the frontmatter, and publish from a public repository."
            }
            Self::OnlyClaimed => "Publish it from a public repository or ClawHub, and vet it there.",
            Self::Stale(_) => "Review it, and publish an update.",
        }
    }
}

fn named(signals: &[Signal], is_wanted: fn(&Signal) -> bool) -> String {
    join_and(signals.iter().filter(|signal| is_wanted(signal)).map(|signal| signal.signal))
}

/// The gravest first.
pub fn concerns(signals: &[Signal; 6], evidence: &Evidence) -> Vec<Concern> {
    let [author, version, _, source, ..] = signals;
    let is_accountable = [author, source].iter().any(|signal| signal.status == Proof::Verified);
    let mut concerns = Vec::new();
    if let Some(record) = evidence.record() {
        concerns.extend(record.malware.clone().map(Concern::Malware));
        concerns.extend(record.warnings.iter().cloned().map(Concern::Warning));
    }
    if author.status != Proof::Verified && [version, source].iter().all(|signal| signal.status == Proof::Missing) {
        concerns.push(Concern::Anonymous);
    } else if !is_accountable {
        concerns.push(Concern::OnlyClaimed);
    } else if signals.iter().filter(|signal| signal.counts).count() < ENOUGH_SIGNALS {
        concerns.push(Concern::FewSignals);
    }
    concerns.extend(
        evidence.updated().filter(|updated| Timestamp::now().duration_since(*updated) > STALE).map(Concern::Stale),
    );
    concerns.sort_by_key(|concern| std::cmp::Reverse(concern.tier()));
    concerns
}

/// Leaves only what a registry holds against the skill.
pub fn skip(check: &mut Check) {
    let against = ["malware", Warning::ForeignCommit.key(), Warning::Suspicious(String::new()).key()];
    check.findings.retain(|finding| against.contains(&&*finding.cause.key()));
    if check.findings.is_empty() {
        (check.light, check.summary) = (Light::Green, "Skipped".to_owned());
    }
}

pub fn check(concerns: &[Concern], signals: &[Signal], skill: &Owner, place: &Place) -> Check {
    let mut drafts = Drafts::default();
    for concern in concerns {
        drafts.push(
            Draft::at(concern.tier(), place.clone(), concern.message(signals), concern.advice()).key(concern.key()),
        );
    }
    let findings = drafts.finish(&trust_lacking::RULE, Some(skill));
    let summary = match concerns.first().zip(findings.first()) {
        Some((concern, finding)) => capitalised(concern.lack(signals).as_ref().unwrap_or(&finding.message)),
        None => format!("Verified {}", named(signals, |signal| signal.status == Proof::Verified && signal.counts)),
    };
    Check {
        topic: Topic::Trust,
        light: findings.first().map_or(Light::Green, |first| Light::of(first.tier)),
        summary,
        findings,
    }
}
