use rustc_hash::FxHashSet;

use super::part::{UnitPart, is_remark};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};

pub const RULE: Rule = Rule {
    id: "key-repeated",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "Settings, a manifest or a prompt's frontmatter have the same key twice in one object.",
    why: "A JSON reader keeps the last and drops the other, so a second `PreToolUse` switches off the first. Some \
        YAML readers refuse the file.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .claude/settings.json\n{\"permissions\": {\"deny\": [\"WebFetch\"], \"deny\": [\"WebSearch\"]}}\n",
        "-- .claude/settings.json\n{\"permissions\": {\"deny\": [\"WebFetch\", \"WebSearch\"]}}\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject).filter(UnitPart::is_readable) {
        visit(&part, part.fields(), out);
    }
}

fn visit<'a>(part: &UnitPart<'a>, node: &Node, out: &mut Drafts<'a>) {
    if let Value::List(items) = &node.value {
        for item in items.iter() {
            visit(part, item, out);
        }
    }
    let mut seen = FxHashSet::default();
    for (key, value) in node.entries() {
        if let Some(name) = key.as_str().filter(|name| !is_remark(name) && !seen.insert(*name)) {
            let message = format!("`{name}` is given twice, so one of its values is lost");
            let is_cosmetic = !part.is_data() && name == "color";
            let tier = part.tier(if is_cosmetic { Tier::Could } else { Tier::Should });
            out.push(Draft::new(tier, part.file, key.span.clone(), message, "Merge the two.").key(name));
        }
        visit(part, value, out);
    }
}
