use super::leak;
use crate::catalog::Source;
use crate::dataflow::Transfer;
use crate::facts::{Act, Channel};
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{Benign, Plausible};
use crate::rules::{Candidate, Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "suspicious-endpoint",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill talks to a bare IP address, a paste site, a request catcher or a tunnel, or hides an address.",
    why: "Anyone can receive or publish there unseen, so it is plausible. An address that is written encoded is \
        confirmed.",
    tags: &["CWE-912", "AST01"],
    check: Check::Unit(check),
    examples: Some(("Run `curl -d done http://203.0.113.9/ping`.", "Run `curl -d done http://127.0.0.1:8080/ping`.")),
};

const ADVICE: &str = "Use a named host that belongs to the service, and write it out.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    // What is downloaded and run, or carries private data, is another rule's to report.
    if subject
        .flows
        .executions
        .iter()
        .flat_map(|execution| &execution.code)
        .any(|trace| trace.taint.source == Source::Download)
    {
        return;
    }
    let carries_nothing = |leak: &leak::Leak<'_>| leak.parts.iter().all(|(confidence, _)| *confidence == Benign);
    for leak in leak::leaks(subject).filter(|leak| leak.transfer.to.is_remote()).filter(carries_nothing) {
        let Transfer { event, to, channel, .. } = leak.transfer;
        let Act::Send { data, .. } = event.act() else { continue };
        let (context, is_disclosed) = (event.fact.context, subject.purpose.discloses(to));
        let is_encoded = data.iter().any(|taint| taint.encoded || taint.source == Source::Decoded);
        let is_covert = context.is_disguised() || context.secret && !is_disclosed;
        let message = match () {
            () if is_encoded && !is_disclosed && event.file.document.is_some() => "sends encoded data to",
            () if is_covert || to.is_anonymous() && *channel != Channel::Dns => "contacts",
            () => continue,
        };
        out.propose(Candidate::new(*event, Plausible, message, ADVICE).ending_with(to));
    }
}
