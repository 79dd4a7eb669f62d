use indoc::indoc;

use crate::catalog::places;
use crate::dataflow::Event;
use crate::facts::{Act, Limit};
use crate::finding::{Category, Place, Tier};
use crate::registry::BrokenLock;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::paths;
use crate::unit::{Closed, Obstacle};

pub const RULE: Rule = Rule {
    id: "unread-file",
    category: Category::Security,
    tier: Tier::Must,
    summary: "Part of a unit could not be audited.",
    why: "What is not read could do anything, so text past a limit or that cannot be opened is a MUST. A link out of \
        the tree, a submodule or a Git LFS pointer that stands for text is a SHOULD, unless it is the unit's entry, \
        such as SKILL.md: then none of the unit's instructions were read. Links into one outside folder are one item.",
    tags: &["CWE-912", "AST08"],
    check: Check::Unit(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/notes/run.sh
            version https://git-lfs.github.com/spec/v1
            oid sha256:0
            size 9"},
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/notes/logo.png
            version https://git-lfs.github.com/spec/v1
            oid sha256:0
            size 9"},
    )),
};

const MEDIA_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "gif", "webp", "ico", "mp3", "mp4", "mov", "wav", "ttf", "otf", "woff", "woff2", "pdf"];

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for skipped in &subject.unit.skipped {
        let is_media = MEDIA_EXTENSIONS.contains(&paths::extension(&skipped.path).as_str());
        let tier = match skipped.obstacle {
            Obstacle::NotText | Obstacle::Program(_)
                if subject.location.part(&skipped.path).is_none_or(|part| part.form.is_code()) =>
            {
                continue;
            }
            Obstacle::Dangling => continue,
            _ if skipped.path == subject.location.file => Tier::Must,
            Obstacle::Elsewhere(_) | Obstacle::Outside { .. } if is_media => continue,
            Obstacle::Elsewhere(_) | Obstacle::Outside { .. } => Tier::Should,
            _ => Tier::Must,
        };
        let inner = paths::relative(&subject.location.home, &skipped.path);
        let message = format!("has `{inner}`, which was not audited: {}", skipped.reason());
        let advice = "Put its content in the skill as text within the limits, or review it by hand and accept this.";
        let folder = match &skipped.obstacle {
            Obstacle::Outside { target, .. } => outside_folder(&skipped.path, target, Some(&inner)),
            _ => None,
        };
        let draft = Draft::at(tier, Place::file(&skipped.path), message, advice);
        out.push(draft.key(format!("{inner}\n{}", skipped.digest)).owed_to(folder));
    }
    let past_limit = subject.flows.events.iter().filter_map(|&event| match event.act() {
        Act::Unanalysed(limit) => Some((event, *limit)),
        _ => None,
    });
    for (Event { file, fact }, limit) in past_limit.chain(subject.flows.cut_at.map(|event| (event, Limit::Work))) {
        let why = match limit {
            Limit::Work => "following its values takes more steps than the limit",
            Limit::Layers => "it holds more layers of code within code than can be followed",
            Limit::Commands => "its commands are too many (over a million words), or nested too deeply",
            Limit::Brackets => "its brackets are nested too deeply",
        };
        let message = format!("has a file that was not audited to its end: {why}");
        out.push(
            Draft::new(Tier::Must, file, fact.span.clone(), message, "Simplify it, or split it up.")
                .key(file.digest.to_string()),
        );
    }
}

/// A place outside every unit that cannot be looked into.
pub fn closed<'a>(path: &str, why: &Closed) -> Draft<'a> {
    let message = format!("`{path}` may hold what an agent loads, and was not audited: {}", why.reason());
    let detail = match why {
        Closed::Unlistable(detail) | Closed::LeavesTree(detail) => detail,
        Closed::Submodule => "",
    };
    let folder = if let Closed::LeavesTree(target) = why { outside_folder(path, target, None) } else { None };
    Draft::at(Tier::Should, Place::file(path), message, "Audit what it leads to by itself, then accept this.")
        .key(format!("{path}\n{detail}"))
        .owed_to(folder)
}

/// The folder that holds what `link` leads to. `inner` is the link's path in its unit. If the target ends the same way,
/// the link stands for a part of a unit out there, and the folder is the one that holds that unit.
fn outside_folder(link: &str, target: &str, inner: Option<&str>) -> Option<String> {
    let target = paths::of_target(link, target);
    let held = inner.and_then(|inner| paths::strip_tail(&target, inner)).unwrap_or(&target);
    // A link to something private must not be accepted along with its neighbours.
    places::private(&places::normalise(&target)).is_none().then(|| paths::parent(held).to_owned())
}

/// `is_relied_on` says that a closed list of origins is held against the lock.
pub fn broken_lock<'a>(BrokenLock { path, reason, digest }: &BrokenLock, is_relied_on: bool) -> Draft<'a> {
    let (tier, lost) = if is_relied_on {
        (Tier::Must, "neither `origins` nor its digests were checked")
    } else {
        (Tier::Should, "its digests were not checked")
    };
    let message = format!("The lock file `{path}` was not read, so {lost}: {reason}");
    Draft::at(tier, Place::file(path), message, "Mend it, or have its installer write it again.")
        .key(format!("{path}\n{digest}"))
}
