use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "program-missing",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A hook, a server or a skill needs a program that this machine does not have.",
    why: "With `--installed`, a hook or a server is a MUST if it runs a file that is gone. It is a SHOULD if it runs a \
        name that is not on the PATH, since the client's PATH may differ. For a skill, `health` and `status` report \
        it, and it is a MUST only if the skill is in use and declares that it requires the program.",
    tags: &[],
    check: Check::Audit,
    examples: None,
};
