use crate::catalog::files::is_test_data;
use crate::finding::{Category, Place, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::source::Resolved;
use crate::text::paths;
use crate::unit::{Location, UnitKind};

pub const RULE: Rule = Rule {
    id: "required-file-missing",
    category: Category::House,
    tier: Tier::Must,
    summary: "A skill or a plugin lacks a file that the config requires.",
    why: "`files` under `[require]` or `[require.plugin]` names it.",
    tags: &[],
    check: Check::Library(check),
    examples: None,
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let missing = |kind: UnitKind, dir: &'a str| {
        library.config.require.of(kind).files.iter().filter(move |name| {
            let path = paths::resolve(dir, name).unwrap_or_default();
            !matches!(library.tree.resolve(&path, &mut |_| {}), Resolved::Entry(_) | Resolved::Folder(_))
        })
    };
    let draft = |at: &str, lack: String, dir: &str, name: &str| {
        let advice = format!("Add `{}`.", paths::join(dir, name));
        Draft::at(Tier::Must, Place::file(at), format!("{lack} `{name}`, which this repository requires"), advice)
    };
    // A folder that is only laid out like a plugin has not been declared one.
    let is_declared = |unit: &Location| unit.is_skill() || library.layout.manifests.plugins.contains_key(&unit.dir);
    for &member @ (unit, _) in library.units.iter().filter(|(unit, _)| is_declared(unit)) {
        for name in missing(unit.kind, &unit.dir) {
            out.push(draft(&unit.file, "has no".to_owned(), &unit.dir, name).key(name).of(member));
        }
    }
    // A plugin that only a marketplace describes may be no unit.
    let plugins = library.layout.manifests.plugins.keys().filter(|_| library.config.audits(UnitKind::Plugin));
    for dir in plugins.filter(|dir| library.layout.location(dir).is_none() && !is_test_data(dir)) {
        for name in missing(UnitKind::Plugin, dir) {
            let Some(first) = library.tree.under(dir).first().cloned() else { continue };
            let lack = format!("the plugin in `{}` has no", paths::shown(dir));
            out.push(draft(&first.path, lack, dir, name).about(&paths::join(dir, name)));
        }
    }
}
