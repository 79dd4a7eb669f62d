//! Collects the fixes that findings carry, as edits of the files as they are saved.

use std::collections::{BTreeMap, BTreeSet};

use super::editor::{Editor, Step, StepKind};
use super::guard::Guard;
use super::naming::{self, Callers};
use crate::finding::{Change, Finding, Fix, Id, Tier};
use crate::machine::Library;
use crate::machine::baseline::{self, Baseline};
use crate::rules::History;
use crate::rules::spec::frontmatter_invalid;
use crate::text::{Span, Text, paths, saved_offsets};

pub struct Plan {
    /// One for each file of each fix, with a step for each identical copy of that file's skill.
    pub changes: Vec<Vec<Step>>,
    pub editor: Editor,
    /// The folder of each unit that has a fix and is left as it is, and why. A command may follow on a line of its own.
    pub left: BTreeMap<String, String>,
}

/// YAML that only lenient clients read is a COULD, but `health` warns of it.
fn is_worth_fixing(finding: &Finding) -> bool {
    finding.counts() && (finding.tier > Tier::Could || finding.rule == frontmatter_invalid::RULE.id)
}

/// The fixes of the findings that need attention, and that no decision accepts.
pub fn plan(library: &Library, installed: Option<&Library>, baseline: Option<&Baseline>) -> Plan {
    let outcome = library.audit_with(&Remembered { library, baseline }).decided(&library.policy, &library.selection);
    let guard = Guard::new(library, installed, &outcome);
    let editor = Editor::new(library.root.clone());
    let mut planner = Planner { library, guard: &guard, steps: Vec::new(), editor, left: BTreeMap::new() };
    for finding in outcome.findings.iter().filter(|finding| is_worth_fixing(finding)) {
        let Some(fix) = &finding.fix else { continue };
        let dir = finding.skill.as_ref().map_or(&finding.place.path, |unit| &unit.dir);
        planner.add(finding, fix, dir, dir);
        // The clients that load a copy may not mind the fault, so that it has no such finding of its own.
        for copy in guard.copies.chosen(library, dir) {
            let is_its = |other: &&Finding| other.skill.as_ref().is_some_and(|unit| unit.dir == copy);
            if !outcome.findings.iter().filter(is_its).any(|other| other.rule == finding.rule && !other.counts()) {
                planner.add(finding, fix, dir, copy);
            }
        }
    }
    let Planner { mut steps, editor, mut left, .. } = planner;
    // A file is edited under the name that it has now.
    steps.sort_by_key(|step| (step.dir.clone(), matches!(step.kind, StepKind::Rename(_))));
    let libraries: Vec<&Library> = [library].into_iter().chain(installed).collect();
    keep_names_in_use(&mut steps, &editor, &libraries, &mut left);
    for step in &mut steps {
        if let Some((_, name)) = editor.renaming(step) {
            step.decisions = naming::decisions_under(&name, &step.dir, &outcome, &library.policy.decisions);
        }
    }
    let mut changes = guard.copies.together(library, steps, &mut left);
    changes.sort_by_key(|change| matches!(change[0].kind, StepKind::Rename(_)));
    Plan { changes, editor, left }
}

struct Planner<'a> {
    library: &'a Library,
    guard: &'a Guard<'a>,
    steps: Vec<Step>,
    editor: Editor,
    left: BTreeMap<String, String>,
}

impl Planner<'_> {
    /// Plans for the unit at `dir` a fix that was worked out for the one at `from`.
    fn add(&mut self, finding: &Finding, fix: &Fix, from: &str, dir: &str) {
        let mut by_file: BTreeMap<String, Vec<&Change>> = BTreeMap::new();
        for edit in &fix.edits {
            let path =
                paths::below(from, &edit.path).map_or_else(|| edit.path.clone(), |inner| paths::join(dir, inner));
            by_file.entry(path).or_default().push(&edit.change);
        }
        if let Some(why) = by_file.keys().find_map(|path| self.guard.objection(finding, dir, path)) {
            self.left.insert(dir.to_owned(), why);
            return;
        }
        for (path, changes) in by_file {
            let Some(Ok(bytes)) = self.library.tree.read_path(&path) else { continue };
            let Some(kind) = as_saved(&changes, &bytes) else { continue };
            if self.editor.remember(&path, bytes, &kind) {
                let skill = finding.skill.as_ref().map_or(&finding.place.path, |unit| &unit.name).clone();
                let (rule, summary) = (finding.rule, fix.summary.clone());
                self.steps.push(Step { rule, skill, dir: dir.to_owned(), summary, path, kind, decisions: Vec::new() });
            }
        }
    }
}

/// Leaves out each step that would rename a skill which something calls by its present name.
fn keep_names_in_use(
    steps: &mut Vec<Step>,
    editor: &Editor,
    libraries: &[&Library],
    left: &mut BTreeMap<String, String>,
) {
    let names: Vec<Option<String>> = steps.iter().map(|step| Some(editor.renaming(step)?.0)).collect();
    let given_up: BTreeSet<&str> = names.iter().flatten().map(String::as_str).collect();
    if given_up.is_empty() {
        return;
    }
    let callers = Callers::find(libraries, &given_up);
    for (step, name) in std::mem::take(steps).into_iter().zip(&names) {
        if let Some(why) = name.as_ref().and_then(|name| callers.objection(&step.dir, name)) {
            left.insert(step.dir, why);
        } else {
            steps.push(step);
        }
    }
}

/// `None` if a range of the decoded text cannot be found again in `bytes`.
fn as_saved(changes: &[&Change], bytes: &[u8]) -> Option<StepKind> {
    let offsets = saved_offsets(bytes);
    let as_read = Text::decode(bytes.to_vec()).ok();
    let as_read = as_read.filter(|text| !text.encoding.is_wide() && text.as_str().len() + 1 == offsets.len());
    let mut edits: Vec<(Span, String)> = Vec::new();
    for change in changes {
        match change {
            Change::Rename(name) => return Some(StepKind::Rename(name)),
            Change::MakeExecutable => return Some(StepKind::MakeExecutable),
            Change::RemoveMark => edits.push((0..'\u{FEFF}'.len_utf8(), String::new())),
            Change::Replace(span, text) => edits.push((
                *offsets.get(span.start)?..*offsets.get(span.end)?,
                Change::written(span, text, as_read.as_ref()?),
            )),
        }
    }
    Some(StepKind::Edit(edits))
}

/// What the baseline and git know of a library's files.
struct Remembered<'a> {
    library: &'a Library,
    baseline: Option<&'a Baseline>,
}

impl History for Remembered<'_> {
    fn renamed_to(&self, dir: &str, key: &str) -> Option<String> {
        let Self { library, baseline } = *self;
        let snapshot = baseline.and_then(|baseline| baseline.skills.get(&library.absolute(dir)));
        let recorded = snapshot.and_then(|snapshot| Some((&snapshot.files, snapshot.files.get(key)?)));
        let repository = baseline::repository_of(library, dir).filter(|_| key.contains('/'));
        let committed = repository.as_ref().and_then(|(repo, inside)| repo.last_content(&paths::resolve(inside, key)?));
        let entries = (recorded.is_some() || committed.is_some()).then(|| library.tree.under(dir))?;
        // A twin that was there all along is another file.
        let mut same = entries.iter().filter(|entry| {
            let inner = paths::relative(dir, &entry.path);
            let by_baseline = recorded.is_some_and(|(files, old)| {
                !files.contains_key(&inner) && Id::of([library.content(entry)]).to_string() == old.id
            });
            by_baseline
                || repository.as_ref().zip(committed).is_some_and(|((repo, inside), (commit, content))| {
                    library.tree.stored_id(entry) == Some(content) && !repo.had(commit, &paths::join(inside, &inner))
                })
        });
        same.next().filter(|_| same.next().is_none()).map(|entry| paths::relative(dir, &entry.path))
    }
}
