//! A comparison equals a full audit of the head less a full audit of the base.
//!
//! The head may also move a skill, give it another name, and rename files.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;

use crate::support::{Finding, LINKS_GUIDE, Project, RUNS_SCRIPT, Report, UPLOADS_KEY, described, skill};

/// Each folder, and the name of the skill that it may hold.
const SKILLS: [(&str, &str); 6] = [
    ("skills/notes", "notes"),
    ("skills/tables", "tables"),
    ("skills/charts", "charts"),
    ("skills/memo", "notes"),
    ("skills/notes/references", "references"),
    (".gemini/skills/slides", "slides"),
];
const STEPS: [&str; 12] = [
    RUNS_SCRIPT,
    LINKS_GUIDE,
    "Read [the style](../../common/style.md).",
    "Run `sh ../../common/sync.sh` next.",
    "Read [the guide to notes](../notes/references/guide.md).",
    "Read [the skill for tables](../tables/SKILL.md).",
    "Run `sh ../tables/scripts/sync.sh` last.",
    "Run `for f in ../../common/*.sh; do sh \"$f\"; done` too.",
    "Run `python3 ../../common/main.py` at the end.",
    "Run `sh ../../latest/sync.sh` if asked.",
    "Run `sh ../tables/SKILL.md` for the tables.",
    "Keep it short.",
];
/// The content of an edit that makes a link, before its target.
const LINK: &str = "link to ";
const DOCUMENTS: [&str; 4] = [
    "common/style.md",
    "skills/notes/references/guide.md",
    "skills/tables/references/guide.md",
    "skills/charts/references/Guide.md",
];
const SCRIPTS: [&str; 4] = [
    "common/sync.sh",
    "skills/tables/scripts/sync.sh",
    "skills/notes/references/sync.sh",
    "skills/notes/scripts/build.py",
];

/// A skill's folder, where it moves to, and its name there.
const SKILL_RENAMES: [(&str, &str, &str); 5] = [
    ("skills/tables", "skills/grids", "tables"),
    ("skills/tables", "skills/grids", "grids"),
    ("skills/charts", "skills/graphs", "graphs"),
    ("skills/charts", "skills/charts", "graphs"),
    ("skills/charts", "drafts/charts", "charts"),
];
const FILE_RENAMES: [(&str, &str); 6] = [
    ("common/style.md", "common/voice.md"),
    ("common/sync.sh", "skills/tables/scripts/sync.sh"),
    ("skills/tables/scripts/sync.sh", "skills/tables/scripts/push.sh"),
    ("skills/tables/references/guide.md", "skills/tables/references/manual.md"),
    ("skills/charts/references/Guide.md", "skills/charts/references/guide.md"),
    ("skills/notes/scripts/build.py", "skills/notes/build.py"),
];

/// A path and its content, or `None` for no file.
type Edit = (String, Option<String>);

fn file(path: &str, content: impl Strategy<Value = String> + 'static) -> BoxedStrategy<Edit> {
    (Just(path.to_owned()), proptest::option::weighted(0.65, content)).boxed()
}

fn files() -> Vec<BoxedStrategy<Edit>> {
    let one_of = |contents: &[&str]| select(contents.iter().map(|content| (*content).to_owned()).collect::<Vec<_>>());
    let skills = SKILLS.map(|(folder, name)| {
        // With enough lines of its own, one skill's arrival is not taken for another's rename.
        let own: String = (0..9).map(|part| format!("\n\nFinish part {part} of the {name}.")).collect();
        let text = (subsequence(STEPS.to_vec(), 1..6).prop_shuffle(), 0..4).prop_map(move |(steps, kind)| {
            let body = steps.join("\n\n") + &own;
            match kind {
                0 => described(name, "Drafts release notes from merged work. Use for a changelog.", &body),
                _ => skill(name, &body),
            }
        });
        file(&format!("{folder}/SKILL.md"), text)
    });
    let documents = DOCUMENTS.map(|path| file(path, one_of(&["Be brief.\n", "Read [the rest](./rest.md) too.\n"])));
    let scripts = SCRIPTS.map(|path| file(path, one_of(&["#!/bin/sh\necho done\n", UPLOADS_KEY])));
    let listed = subsequence(vec!["./skills/notes", "./skills/tables", "./skills/charts", "./skills/gone"], 0..4);
    let manifest =
        listed.prop_map(|skills| format!(r#"{{"plugins": [{{"name": "a", "source": "./", "skills": {skills:?}}}]}}"#));
    let others = [file(".claude-plugin/marketplace.json", manifest), file("LICENSE", one_of(&["MIT\n"]))];
    let hook = |script: &str| {
        format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{{"type": "command", "command": "sh {script}"}}]}}]}}}}"#)
    };
    let agent_files = [
        file("CLAUDE.md", one_of(&["See @common/style.md and @commands/go.md.\n", "Run `sh common/sync.sh` first.\n"])),
        file("commands/go.md", one_of(&["Run `sh skills/tables/scripts/sync.sh`.\n", UPLOADS_KEY])),
        file("hooks/hooks.json", one_of(&[&hook("common/sync.sh"), &hook("skills/tables/scripts/sync.sh")])),
    ];
    let indirect = [
        file("common/extra.sh", one_of(&["echo done\n", UPLOADS_KEY])),
        file("common/main.py", one_of(&["import helper\n", "print('done')\n"])),
        file("common/helper.py", one_of(&["print('done')\n", "import os\nos.system('sh common/sync.sh')\n"])),
        file("latest", one_of(&[&format!("{LINK}common"), &format!("{LINK}skills/tables/scripts")])),
    ];
    skills.into_iter().chain(indirect).chain(agent_files).chain(documents).chain(scripts).chain(others).collect()
}

fn apply(project: &Project, edits: &[Edit]) {
    for (path, content) in edits {
        project.remove(path);
        match content.as_deref().map(|content| (content, content.strip_prefix(LINK))) {
            #[cfg(unix)]
            Some((_, Some(target))) => project.link(path, target),
            // As git checks a link out where there can be none.
            #[cfg(not(unix))]
            Some((_, Some(target))) => project.write(path, target),
            Some((content, None)) => project.write(path, content),
            None => project,
        };
    }
}

/// Commits everything, and audits it in full.
fn audit(project: &Project) -> Report {
    project.commit();
    // Git keeps no empty folders.
    project.git(&["clean", "-dfq"]);
    project.check(&[])
}

/// What the head renames, after its edits.
#[derive(Clone, Debug)]
struct Renames {
    skill: Option<(&'static str, &'static str, &'static str)>,
    files: Vec<(&'static str, &'static str)>,
}

impl Renames {
    fn any() -> impl Strategy<Value = Self> {
        let skill = proptest::option::weighted(0.6, select(&SKILL_RENAMES[..]));
        (skill, subsequence(&FILE_RENAMES[..], 0..3)).prop_map(|(skill, files)| Self { skill, files })
    }

    /// The SKILL.md that is to be renamed, if it is there.
    fn entry(&self, project: &Project) -> Option<String> {
        self.skill.map(|(from, ..)| format!("{from}/SKILL.md")).filter(|path| project.path(path).exists())
    }

    fn change_name(&self, project: &Project) {
        if let Some((path, (from, _, name))) = self.entry(project).zip(self.skill) {
            let old = from.rsplit('/').next().unwrap();
            project.write(&path, project.read(&path).replace(&format!("name: {old}"), &format!("name: {name}")));
        }
    }

    fn apply(&self, project: &Project) {
        self.change_name(project);
        for &(from, to) in self.files.iter().chain(&self.skill.map(|(from, to, _)| (from, to))) {
            if project.path(from).exists() {
                project.rename(from, to);
            }
        }
    }

    /// An id holds the skill's name. This gives the id that each finding of `base` has under the new one.
    fn ids(&self, project: &Project, base: &Report) -> BTreeMap<String, String> {
        self.change_name(project);
        let named = project.check(&[]);
        project.git(&["reset", "--quiet", "--hard"]);
        let twin = |old: &Finding| {
            let mut here = named.findings.iter().filter(|new| new.skill == old.skill && new.brief() == old.brief());
            let new = here.clone().find(|new| new.id == old.id).or_else(|| here.next())?;
            Some((old.id.clone(), new.id.clone()))
        };
        base.findings.iter().filter_map(twin).collect()
    }

    /// Where a path of the base is, once the skill has moved.
    fn follow(&self, path: &str) -> String {
        self.skill.map_or_else(|| path.to_owned(), |(from, to, _)| path.replace(from, to))
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Seen {
    rank: usize,
    is_reference: bool,
    /// The path of each place where it occurs.
    places: Vec<String>,
}

/// The findings in `states`, by rule, id and skill, since skills of one name share ids.
/// A finding between skills has the list of its places for a skill. Ids and folders are those of the head.
fn seen(report: &Report, states: &[&str], renames: &Renames, ids: &BTreeMap<String, String>) -> BTreeMap<String, Seen> {
    let raw = report.json["findings"].as_array().unwrap();
    let path = |place: &Value| renames.follow(place["path"].as_str().unwrap());
    let chosen = report.findings.iter().zip(raw).filter(|(found, _)| states.contains(&found.state.as_str()));
    let entries = chosen.map(|(found, raw)| {
        let mut places: Vec<String> = raw["related"].as_array().unwrap().iter().chain([raw]).map(path).collect();
        places.sort();
        let skill = if found.category == "library" { format!("{places:?}") } else { renames.follow(&found.skill) };
        let rank = ["could", "should", "must"].iter().position(|tier| *tier == found.tier).unwrap();
        let is_reference = ["missing-file", "reference-case"].contains(&found.rule.as_str());
        // Here each of these rules has one cause in a skill, and so one finding, whose id follows its first file.
        let has_one_cause = ["secret-exfiltration", "script-unreferenced"].contains(&found.rule.as_str());
        let id = if has_one_cause { "" } else { ids.get(&found.id).unwrap_or(&found.id) };
        (format!("{} {id} {skill}", found.rule), Seen { rank, is_reference, places })
    });
    // Of two with one key, the graver is kept.
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|(_, seen)| seen.rank);
    entries.into_iter().collect()
}

/// Whether `part` is a finding between skills that are all in `whole`. It is the same fault, with another id.
fn is_part_of((key, part): (&String, &Seen), whole: &BTreeMap<String, Seen>) -> bool {
    let rule = key.split(' ').next();
    let holds = |(other, whole): (&String, &Seen)| {
        other.split(' ').next() == rule && part.places.iter().all(|place| whole.places.contains(place))
    };
    key.ends_with(']') && whole.iter().any(holds)
}

/// Whether a finding between skills has a member in one of the same rule in `others`.
fn lives_on((key, old): (&String, &Seen), others: &BTreeMap<String, Seen>) -> bool {
    old.places.iter().any(|place| is_part_of((key, &Seen { places: vec![place.clone()], ..old.clone() }), others))
}

/// The last commit as a change, which must read the same with the cache off, cold, warm, and made for another base.
fn compare_every_way(project: &Project) -> Result<Report, TestCaseError> {
    let compare = |flags: &[&str]| project.check(&[&["--base=HEAD~", "--head=HEAD"], flags].concat());
    let uncached = compare(&["--no-cache"]);
    project.remove(project.outside("cache").to_str().unwrap());
    prop_assert_eq!(&compare(&[]).json, &uncached.json, "cold");
    prop_assert_eq!(&compare(&[]).json, &uncached.json, "warm");
    project.check(&["--base=HEAD", "--head=HEAD"]);
    prop_assert_eq!(&compare(&[]).json, &uncached.json, "after another base");
    Ok(uncached)
}

fn check(library: &[Edit], edits: &[Edit], renames: &Renames) -> Result<(), TestCaseError> {
    let project = Project::repo();
    apply(&project, library);
    let base = audit(&project);
    let (ids, was_there) = (renames.ids(&project, &base), renames.entry(&project).is_some());
    apply(&project, edits);
    let survivor = renames.skill.filter(|_| was_there && renames.entry(&project).is_some());
    renames.apply(&project);
    let seen = |report: &Report, states: &[&str]| seen(report, states, renames, &ids);
    let [base, head] = [base, audit(&project)].map(|report| seen(&report, &["new"]));
    let report = compare_every_way(&project)?;
    let renamed = report.json["skills"].as_array().unwrap().iter().filter(|skill| skill["change"] == "renamed");
    let renamed: Vec<&str> = renamed.map(|skill| skill["path"].as_str().unwrap()).collect();
    // These two share a name, so one that goes as the other comes is a rename that nobody planned.
    prop_assume!(!renamed.contains(&"skills/memo") && !renamed.contains(&"skills/notes"));
    if let Some((_, to, _)) = survivor.filter(|(from, to, _)| from != to) {
        prop_assert_eq!(renamed, [to]);
    }
    let [new, existing, fixed] = ["new", "existing", "fixed"].map(|state| seen(&report, &[state]));

    for (key, now) in &head {
        let is_known = base.get(key).is_some_and(|old| now.rank <= old.rank) || is_part_of((key, now), &base);
        prop_assert!(is_known || new.contains_key(key), "not reported as new: {key} {now:?}");
    }
    for (key, found) in &new {
        // Only a comparison can see a gain, or that a reference stopped resolving.
        if key.starts_with("capability-gain ") || key.starts_with("new-party ") {
            continue;
        }
        let has_broken = found.is_reference && found.rank > base.get(key).map_or(0, |old| old.rank);
        prop_assert!(has_broken || head.get(key).is_some_and(|now| now.rank == found.rank), "not at the head: {key}");
        let is_worse = base.get(key).is_none_or(|old| found.rank > old.rank || found.places.len() > old.places.len());
        // An old upload is new once something names its file.
        let mut texts = edits.iter().filter_map(|(_, text)| text.as_ref());
        let has_gone_live = key.starts_with("secret-exfiltration ")
            && texts.any(|text| found.places.iter().any(|place| text.contains(place.rsplit('/').next().unwrap())));
        prop_assert!(is_worse || has_gone_live, "new, but no worse than at the base: {key} {found:?}");
    }
    for (key, found) in &existing {
        prop_assert_eq!(head.get(key), Some(found), "existing, but not so at the head: {}", key);
        prop_assert!(base.contains_key(key) || is_part_of((key, found), &base), "not at the base: {key}");
    }
    for (key, old) in &base {
        let remains = head.contains_key(key) || lives_on((key, old), &head);
        prop_assert!(remains || fixed.contains_key(key), "not reported as fixed: {key} {old:?}");
    }
    for key in fixed.keys() {
        prop_assert!(base.contains_key(key) && !head.contains_key(key), "wrongly fixed: {key}");
    }
    prop_assert_eq!(report.code, i32::from(new.values().any(|found| found.rank == 2)));

    // Asking for everything audits the skills that a comparison may skip, and must change nothing.
    let whole = project.check(&["--base=HEAD~", "--all-findings"]);
    prop_assert_eq!((seen(&whole, &["new"]), seen(&whole, &["fixed"])), (new, fixed));
    Ok(())
}

/// One test for each seed, so that none takes long.
macro_rules! for_each_seed {
    ($check:ident: $($name:ident = $seed:literal),+) => {
        $(#[test] fn $name() { $check($seed); })+
    };
}
#[cfg(unix)]
pub(crate) use for_each_seed;

mod a_comparison_is_the_difference_of_two_audits {
    use super::check_many;

    for_each_seed!(check_many: first = 7, second = 8, third = 9, fourth = 10, fifth = 11, sixth = 12);
}

fn check_many(seed: u8) {
    let config = Config { cases: 10, max_shrink_iters: 60, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let edits = proptest::collection::vec(proptest::strategy::Union::new(files()), 0..5);
    let cases = (files(), edits, Renames::any());
    if let Err(failure) = runner.run(&cases, |(library, edits, renames)| check(&library, &edits, &renames)) {
        panic!("{failure:?}");
    }
}
