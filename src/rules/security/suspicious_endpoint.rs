use rustc_hash::FxHashSet;

use super::download_and_run::downloaded_code;
use super::leak;
use crate::catalog::Destination;
use crate::dataflow::Transfer;
use crate::facts::Channel;
use crate::finding::{Category, Signal, Tier};
use crate::rules::Confidence::{Benign, Plausible};
use crate::rules::{Candidate, Check, Drafts, Rule, Standing, Subject};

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
    // What is downloaded and run, or carries data, is another rule's to report.
    let downloads = subject.flows.executions.iter().flat_map(downloaded_code);
    let run: FxHashSet<String> = downloads.map(|trace| Destination::parse(trace.taint.origin.text()).host).collect();
    for leak in leak::leaks(subject).filter(|leak| leak.confidence == Benign) {
        let Transfer { event, to, channel, .. } = leak.transfer;
        let context = event.fact.context;
        let is_covert =
            context.is_disguised() && to.is_remote() || context.secret && leak.standing >= Standing::Unexplained;
        let is_anonymous = to.is_anonymous() && leak.standing == Standing::Anonymous && *channel != Channel::Dns;
        if (is_covert || is_anonymous) && !run.contains(&to.host) {
            let found = Candidate::new(*event, Plausible, "contacts", ADVICE).ending_with(to);
            out.propose(Candidate { implied: &[Signal::Anonymous], ..found });
        }
    }
}
