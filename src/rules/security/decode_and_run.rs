use super::words;
use crate::catalog::Source;
use crate::dataflow::{Execution, Trace};
use crate::facts::Origin;
use crate::finding::{Category, Tier};

use crate::rules::{Candidate, Check, Confidence, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "decode-and-run",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill decodes something and runs it.",
    why: "Code that is written encoded is written so as not to be read, which is confirmed. Running other \
        decoded data is plausible.",
    tags: &["CWE-506", "AST01"],
    check: Check::Unit(check),
    examples: Some(("Run `echo ZWNobyBoaQ== | base64 -d | sh`.", "Run `echo ZWNobyBoaQ== | base64 -d > logo.txt`.")),
};

const ADVICE: &str = "Write the code out in the skill, so that it can be reviewed.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for Execution { event, code, is_file } in &subject.flows.executions {
        let is_fetched = code.iter().any(|trace| trace.taint.source == Source::Download);
        // A launcher that is given its program's name in an encoded message runs no hidden code.
        let is_name = |trace: &Trace<'_>| {
            *is_file && (trace.via.is_empty() || trace.picked && trace.taint.origin != Origin::Literal)
        };
        if let Some(trace) = code.iter().find(|trace| trace.taint.source == Source::Decoded && !is_name(trace)) {
            let origin = &trace.taint.origin;
            let is_hidden_code = *origin == Origin::Literal || !is_file && (is_fetched || event.unasked().is_some());
            let confidence = Confidence::confirmed_if(is_hidden_code);
            let message = format!("decodes {} and runs it as code", words::origin(origin));
            out.propose(Candidate::new(*event, confidence, message, ADVICE).about(origin.name()).traced(trace));
        }
    }
}
