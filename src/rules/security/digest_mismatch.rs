use super::drift;
use crate::finding::{Category, Place, Tier};
use crate::registry::digests::{Mismatch, Witness};
use crate::rules::{Check, Draft, Rule, Subject};
use crate::text::{join_and, paths};

pub const RULE: Rule = Rule {
    id: "digest-mismatch",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A unit's files are not those that its lock entry or its signature has the digests of.",
    why: "It was changed after it was installed or signed. `skills-lock.json`, APM's lock and `skill.oms.sig` are \
          checked. Line ends do not count. Who signed it is not checked, and a signature that fits lowers no finding. \
          One that lists no files is a COULD.",
    tags: &["CWE-354", "AST07"],
    check: Check::Audit,
    examples: None,
};

/// `record` is the file that holds the digests.
pub fn draft<'a>(unit: &Subject<'a>, witness: Witness, record: &str, mismatch: &Mismatch) -> Draft<'a> {
    let entry = Place::file(&unit.location.file);
    let inner = |path: &String| format!("`{}`", paths::relative(&unit.location.home, path));
    let (subject, advice) = match witness {
        Witness::Lock => (
            format!("its entry in `{record}`"),
            "Install it again with its installer, or accept this as a local patch.",
        ),
        Witness::Signature => ("its signature".to_owned(), "Get the signed files again, or have these signed."),
    };
    match mismatch {
        // Nothing says what differs, and the installer's own copy may. So one decision holds for later versions too.
        Mismatch::Folder => {
            let advice = format!("{advice} The installer hashes a `metadata.json` too, and does not install it.");
            let message = format!("does not have the hash of {subject}");
            Draft::at(Tier::Should, entry, message, advice).key("folder").owed_to(Some(record.to_owned()))
        }
        Mismatch::Unreadable(why) => {
            let message = format!("cannot be held against {subject}, since {why}");
            Draft::at(Tier::Should, entry, message, advice).key(format!("{witness:?} unreadable"))
        }
        // That says no less than having no signature does.
        Mismatch::Unitemised => {
            let message = format!("was not held against {subject}, which lists no files");
            Draft::at(Tier::Could, entry, message, "Verify it with the signer's own tool.").key("unitemised")
        }
        Mismatch::Files { changed, added, missing, id } => {
            let lists = [(changed, "changed"), (added, "added"), (missing, "missing")];
            let lists = lists.into_iter().filter(|(paths, _)| !paths.is_empty());
            let parts: Vec<String> =
                lists.map(|(paths, how)| format!("{} {how}", join_and(paths.iter().map(inner)))).collect();
            let present = || changed.iter().chain(added);
            let first = present().find(|path| drift::runs(unit, path)).or(present().next());
            let message = format!("does not match {subject}: {}", parts.join("; "));
            Draft::at(Tier::Should, first.map_or(entry, |path| Place::file(path)), message, advice)
                .about(&format!("{witness:?} {id}"))
        }
    }
}
