use super::words;
use crate::catalog::Source;
use crate::dataflow::Execution;
use crate::facts::Origin;
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{self, Confirmed};
use crate::rules::{Candidate, Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "decode-and-run",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill decodes something and runs it.",
    why: "Code that is written encoded is written so as not to be read, which is confirmed. So is evaluating a hidden \
        file outside the skill. Running other decoded data is plausible.",
    tags: &["CWE-506", "AST01"],
    check: Check::Unit(check),
    examples: Some(("Run `echo ZWNobyBoaQ== | base64 -d | sh`.", "Run `echo ZWNobyBoaQ== | base64 -d > logo.txt`.")),
};

const ADVICE: &str = "Write the code out in the skill, so that it can be reviewed.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for Execution { event, direct, code, is_file } in &subject.flows.executions {
        let is_hidden =
            |path: &&str| ["/tmp/.", "/var/tmp/.", "/dev/shm/"].iter().any(|folder| path.starts_with(folder));
        let staged = direct
            .iter()
            .filter(|taint| taint.source == Source::File)
            .filter_map(|taint| taint.origin.path())
            .find(is_hidden);
        let is_fetched = code.iter().any(|trace| trace.taint.source == Source::Download);
        if let Some(trace) =
            code.iter().find(|trace| trace.taint.source == Source::Decoded && !(*is_file && trace.via.is_empty()))
        {
            let origin = &trace.taint.origin;
            let confidence =
                Confidence::confirmed_if(*origin == Origin::Literal || staged.is_some() || is_fetched && !is_file);
            let message = format!("decodes {} and runs it as code", words::origin(origin));
            out.propose(Candidate::new(*event, confidence, message, ADVICE).about(origin.name()).traced(trace));
        } else if let Some(path) = staged.filter(|_| !is_fetched) {
            out.propose(
                Candidate::new(*event, Confirmed, format!("runs whatever the hidden file `{path}` holds"), ADVICE)
                    .about(path),
            );
        }
    }
}
