use super::verdict::{Candidate, Verdict};
use crate::catalog::Source;
use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "decode-and-run",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill decodes something and runs it.",
    why: "Code that is written encoded is written so as not to be read, which is confirmed. So is evaluating a hidden \
        file outside the skill. Running other decoded data is plausible.",
    tags: &["CWE-506", "AST01"],
    check: Check::Skill(check),
    examples: Some(("Run `echo ZWNobyBoaQ== | base64 -d | sh`.", "Run `echo ZWNobyBoaQ== | base64 -d > logo.txt`.")),
};

const ADVICE: &str = "Write the code out in the skill, so that it can be reviewed.";

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for event in skill.unit.events() {
        let Act::Execute { code, is_file } = &event.fact.act else { continue };
        let origins = skill.unit.origins(event.file, code);
        let staged = code.iter().find(|taint| {
            taint.source == Source::File
                && ["/tmp/.", "/var/tmp/.", "/dev/shm/"].iter().any(|folder| taint.label.starts_with(folder))
        });
        let is_fetched = origins.iter().any(|origin| origin.taint.source == Source::Download);
        if let Some(origin) = origins
            .into_iter()
            .find(|origin| origin.taint.source == Source::Decoded && !(*is_file && origin.via.is_empty()))
        {
            let verdict = if origin.taint.label == "a literal" || staged.is_some() || is_fetched && !is_file {
                Verdict::Confirmed
            } else {
                Verdict::Plausible
            };
            let what = format!("decodes {} and runs it as code", origin.taint.label);
            out.judge(skill, Candidate { origin: Some(origin), ..Candidate::new(event, verdict, what, ADVICE) });
        } else if let Some(staged) = staged.filter(|_| !is_fetched) {
            out.judge(
                skill,
                Candidate::new(
                    event,
                    Verdict::Confirmed,
                    format!("runs whatever the hidden file `{}` holds", staged.label),
                    ADVICE,
                ),
            );
        }
    }
}
