use crate::finding::{Category, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::text::{paths, thousands};

pub const RULE: Rule = Rule {
    id: "file-over-size",
    category: Category::House,
    tier: Tier::Must,
    summary: "A unit holds a file that is larger than the config allows.",
    why: "`max-file-bytes` under `[require]` sets the limit. It covers all of a skill's or a plugin's folder.",
    tags: &[],
    check: Check::Library(check),
    examples: None,
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let require = &library.config.require;
    if !require.limits_sizes() {
        return;
    }
    for entry in library.tree.entries() {
        let Some(member @ (unit, _)) = library.holder(&entry.path) else { continue };
        let Some(most) = require.of(unit.kind).max_file_bytes else { continue };
        let Some(size) = library.tree.size(entry).filter(|&size| size > most) else { continue };
        let inner = paths::relative(&unit.home, &entry.path);
        let [size, most] = [size, most].map(|bytes| thousands(bytes as usize));
        let message = format!("has `{inner}` with {size} bytes, where this repository allows {most}");
        let advice = "Make it smaller, or keep it elsewhere.";
        out.push(Draft::at(Tier::Must, Place::file(&entry.path), message, advice).key(inner).of(member));
    }
}
