use crate::catalog::files::is_test_data;
use crate::finding::{Category, Id, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{paths, secrets};
use crate::unit::Role;

pub const RULE: Rule = Rule {
    id: "committed-secret",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A file holds what looks like a real credential.",
    why: "Everyone who gets the skill gets the key. Obvious placeholders are benign, and a key in reference material \
        or test data is a COULD.",
    tags: &["CWE-798", "AST04"],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for file in subject.unit.files.iter().filter(|file| file.has_key_shape()) {
        for secret in secrets::find(file.source()) {
            if secrets::is_placeholder(&file.source()[secret.private.clone()]) && secret.kind != "private key" {
                out.benign += 1;
                continue;
            }
            let is_sample = file.role() == Role::Informs && file.document.is_some()
                || is_test_data(&paths::relative(&subject.location.dir, &file.path));
            let message = format!("holds what looks like a real {}", secret.kind);
            let key = Id::of([&file.source()[secret.span.clone()]]).to_string();
            let tier = if is_sample { Tier::Could } else { Tier::Should };
            let advice = "Revoke it, and read it from the environment instead.";
            out.push(Draft::new(tier, file, secret.span, message, advice).key(key));
        }
    }
}
