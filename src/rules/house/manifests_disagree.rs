use super::fields::{self, Found};
use crate::catalog::agent_files::Form;
use crate::changes::flatten;
use crate::finding::{Category, Tier};
use crate::rules::security::words::code;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Node;
use crate::text::paths;
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "manifests-disagree",
    category: Category::House,
    tier: Tier::Must,
    summary: "A plugin's manifests for different clients differ in a field that the config requires them to share.",
    why: "`same-fields` under `[require.plugin]` names it. A manifest that lacks the field is left to `fields`.",
    tags: &[],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for name in subject.config.require.same_fields() {
        // A plugin that lies in a skill's folder is a part of that skill.
        let mut given: Vec<(&str, &File, &Node, String)> = Vec::new();
        for (file, part) in subject.unit.parts(subject.location).filter(|(_, part)| part.form == Form::Manifest) {
            let values = fields::find(&file.front.fields, name).into_iter().filter_map(|found| match found {
                Found::Value(node) => Some(node),
                Found::Absent(_) => None,
            });
            let values: Vec<&Node> = values.collect();
            let whole = values.iter().map(|node| flatten(node)).collect::<Vec<_>>().join(", ");
            given.extend(values.first().map(|&node| (part.root.as_str(), file, node, whole)));
        }
        for (root, file, node, value) in &given {
            let Some((_, first, first_node, expected)) = given.iter().find(|(other, ..)| other == root) else {
                continue;
            };
            if value != expected {
                let [here, there] = [file, first].map(|file| paths::relative(root, &file.path));
                let expected = first.place(&first_node.span).shown(expected);
                let message =
                    format!("has the `{name}` {} in `{here}`, and {} in `{there}`", code(value), code(&expected));
                let draft = Draft::new(Tier::Must, file, node.span.clone(), message, "Make its manifests agree.");
                out.push(draft.key(name));
            }
        }
    }
}
