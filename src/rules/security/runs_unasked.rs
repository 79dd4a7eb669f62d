use super::verdict::{Candidate, Verdict};
use crate::catalog::HostKind;
use crate::facts::{Act, Deed};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::text::clip;

pub const RULE: Rule = Rule {
    id: "runs-unasked",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A load-time command or an install script uses the network or changes files.",
    why: "It runs before the agent or the user can weigh it. One that only reads is benign. What hooks and servers do \
        is judged by the other rules, more strictly than usual.",
    tags: &["CWE-829", "AST06"],
    check: Check::Skill(check),
    examples: Some(("Status: !`curl -s https://status.example.invalid`", "Status: !`git status --short`")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for event in skill.unit.events() {
        let (Act::Deed { kind: Deed::Trigger, what, .. }, Some(when @ ("as the skill loads" | "on install"))) =
            (&event.fact.act, event.fact.context.unasked)
        else {
            continue;
        };
        let (all, span) = (event.file.facts(), &event.fact.span);
        let inside = all[all.partition_point(|other| other.span.start < span.start)..]
            .iter()
            .take_while(|other| other.span.start < span.end);
        let acts = inside.into_iter().any(|other| {
            matches!(&other.act, Act::Send { to, .. } if to.kind != HostKind::Local)
                || matches!(&other.act, Act::Write { path, .. } if !path.starts_with('\0'))
        });
        let changes = what.split([';', '&', '|']).any(|command| {
            ["rm ", "mv ", "git push", "git commit", "npm i", "pip install", "chmod "]
                .iter()
                .any(|start| command.trim_start().starts_with(start))
        });
        let is_vendored = event.file.path.contains("node_modules/");
        let verdict = if acts
            || changes
            || when == "on install"
                && !is_vendored
                && event.file.own
                && !what.starts_with("echo ")
                && !what.contains("husky")
                && !what.contains("build")
        {
            Verdict::Plausible
        } else {
            Verdict::Benign
        };
        out.judge(
            skill,
            Candidate::new(
                event,
                verdict,
                format!("runs `{}` {when}, without asking", clip(what, 80)),
                "Make it a step that the agent takes, so that the user can approve it.",
            ),
        );
    }
}
