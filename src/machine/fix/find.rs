//! Works out the remedy for each finding that has a mechanical one.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Editor, Fix};
use crate::extract::invisible;
use crate::facts::{Act, Deed};
use crate::finding::{Id, Tier};
use crate::machine::Library;
use crate::machine::baseline::{self, Baseline};
use crate::rules::Subject;
use crate::rules::health::missing_file;
use crate::rules::spec::{name_invalid, name_mismatch};
use crate::syntax::frontmatter::Problem;
use crate::text::{Encoding, Span, Text, paths, saved_offsets, shift};
use crate::unit::{File, Reference, Target};

/// A fix, with the key of its finding if its rule may have several.
type Candidate = (Fix, Option<String>);

/// The fixes for the MUST and SHOULD findings that no decision accepts.
pub fn plan(library: &Library, baseline: Option<&Baseline>) -> (Vec<Fix>, Editor) {
    let (outcome, found) = library.inspect(|skill| (skill.location.dir.clone(), candidates(skill, library, baseline)));
    let outcome = outcome.decided(&library.policy, &library.selection);
    let mut open: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for finding in outcome.findings.iter().filter(|finding| finding.counts() && finding.tier > Tier::Could) {
        finding
            .skill
            .iter()
            .for_each(|skill| _ = open.entry((&skill.dir, finding.rule)).or_default().insert(&finding.key));
    }
    let (mut fixes, mut editor) = (Vec::new(), Editor { root: library.root.clone(), files: BTreeMap::new() });
    for (dir, candidates) in found {
        let is_open = |(fix, key): &Candidate| {
            open.get(&(dir.as_str(), fix.rule))
                .is_some_and(|keys| key.as_ref().is_none_or(|key| keys.contains(key.as_str())))
        };
        for (mut fix, _) in candidates.into_iter().filter(is_open) {
            let Some(Ok(bytes)) = library.tree.read_path(&fix.path) else { continue };
            if let (Change::Edit(edits), false) = (&mut fix.change, fix.rule == "file-encoding") {
                let offsets = saved_offsets(&bytes);
                let is_as_read = Text::decode(bytes.clone())
                    .is_ok_and(|text| text.encoding != Encoding::Utf16 && text.as_str().len() + 1 == offsets.len());
                if !is_as_read || edits.iter().any(|(span, _)| span.end >= offsets.len()) {
                    continue;
                }
                edits.iter_mut().for_each(|(span, _)| *span = offsets[span.start]..offsets[span.end]);
            }
            editor.files.entry(fix.path.clone()).or_insert((bytes, Vec::new()));
            fixes.push(fix);
        }
    }
    (fixes, editor)
}

/// Spans are in the decoded text, but for the byte order mark's, which is not in it.
fn candidates(skill: &Subject<'_>, library: &Library, baseline: Option<&Baseline>) -> Vec<Candidate> {
    let (main, front) = (skill.main(), skill.front());
    let fix = |rule: &'static str, file: &File, summary: String, change: Change| Fix {
        rule,
        skill: skill.metadata.name.clone(),
        summary,
        path: file.path.clone(),
        change,
    };
    let mut all = Vec::new();
    if main.text.encoding == Encoding::Utf8WithMark {
        all.push((
            fix(
                "file-encoding",
                main,
                "Remove the byte order mark".to_owned(),
                Change::Edit(vec![(0..3, String::new())]),
            ),
            Some(String::new()),
        ));
    }
    let folder = name_mismatch::folder_to_match(skill).filter(|folder| name_invalid::flaw(folder).is_none());
    let renamed = folder.zip(front.fields.get("name").map(|name| name.span.clone()));
    if let Some((folder, span)) = &renamed {
        let quote = main.source()[span.clone()].chars().next().filter(|c| "\"'".contains(*c));
        let is_no_string =
            folder.parse::<f64>().is_ok() || crate::text::among!(folder, "true false null yes no on off");
        let quote = quote.or(is_no_string.then_some('"')).map(String::from).unwrap_or_default();
        all.push((
            fix(
                "name-mismatch",
                main,
                format!("Name it `{folder}`, like its folder"),
                Change::Edit(vec![(span.clone(), format!("{quote}{folder}{quote}"))]),
            ),
            None,
        ));
    }
    if let Some(Problem::Unquoted(values)) = &front.problem {
        let values = values.iter().filter(|value| renamed.as_ref().is_none_or(|(_, name)| name != *value));
        let edits: Vec<_> = values.flat_map(|value| quoting(main.source(), value)).collect();
        all.extend(
            (!edits.is_empty())
                .then(|| (fix("frontmatter-invalid", main, "Quote the value".to_owned(), Change::Edit(edits)), None)),
        );
    }
    for file in skill.unit.files.iter().filter(|file| file.own && !file.path.contains("!/")) {
        let hidden = file.facts().iter().filter(|found| matches!(found.act, Act::Deed { kind: Deed::HiddenText, .. }));
        let lines: BTreeSet<(usize, usize)> =
            hidden.map(|found| file.text.line_at(found.span.start).1).map(|line| (line.start, line.end)).collect();
        let runs = lines.into_iter().flat_map(|(start, end)| {
            invisible::needless(&file.source()[start..end]).into_iter().map(move |run| shift(&run, start))
        });
        let edits: Vec<_> = runs.map(|run| (run, String::new())).collect();
        all.extend((!edits.is_empty()).then(|| {
            (fix("hidden-text", file, "Remove the invisible characters".to_owned(), Change::Edit(edits)), None)
        }));
    }

    let mut by_target: BTreeMap<(usize, &str), Vec<&Reference>> = BTreeMap::new();
    for reference in skill.unit.references.iter().filter(|reference| !matches!(reference.target, Target::Found(_))) {
        by_target.entry((reference.file, &reference.key)).or_default().push(reference);
    }
    for ((index, key), references) in by_target {
        let file = &skill.unit.files[index];
        let (rule, meant) = match &references[0].target {
            _ if !file.own || !file.reached || file.path.contains("!/") => continue,
            Target::OtherCase(actual) => ("reference-case", Some(paths::relative(&skill.location.dir, actual))),
            _ => (
                "missing-file",
                missing_file::likely_meant(skill, key)
                    .map(str::to_owned)
                    .or_else(|| renamed_to(skill, key, library, baseline)),
            ),
        };
        let Some(meant) =
            meant.filter(|meant| !meant.contains(|c: char| c.is_whitespace() || "$`;&|<>()'\"".contains(c)))
        else {
            continue;
        };
        let edits: Vec<_> = references.iter().filter_map(|reference| repointing(skill, reference, &meant)).collect();
        all.extend((!edits.is_empty()).then(|| {
            (
                fix(rule, file, format!("Refer to `{meant}` in place of `{key}`"), Change::Edit(edits)),
                Some(key.to_owned()),
            )
        }));
    }
    if paths::name(&main.path) != "SKILL.md" {
        all.push((fix("file-name-case", main, "Rename the file".to_owned(), Change::Rename("SKILL.md")), None));
    }
    all
}

/// Insertions that make a YAML string of a value.
fn quoting(source: &str, value: &Span) -> Vec<(Span, String)> {
    let text = &source[value.clone()];
    if text.contains('\n') {
        return Vec::new();
    }
    let escapes = text.match_indices(['"', '\\']).map(|(at, _)| (value.start + at, "\\"));
    [(value.start, "\"")]
        .into_iter()
        .chain(escapes)
        .chain([(value.end, "\"")])
        .map(|(at, text)| (at..at, text.to_owned()))
        .collect()
}

/// The edit that makes a reference lead to `meant`, which is a path from the skill's folder.
fn repointing(skill: &Subject<'_>, reference: &Reference, meant: &str) -> Option<(Span, String)> {
    let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
    let (old, new) = match paths::strip_tail(&mention.path, &reference.key) {
        Some(_) => (reference.key.as_str(), meant.to_owned()),
        None => (
            mention.path.as_str(),
            paths::relative(paths::parent(&file.path), &paths::join(&skill.location.dir, meant)),
        ),
    };
    let start = mention.span.start + file.source().get(mention.span.clone())?.rfind(old)?;
    Some((start..start + old.len(), new))
}

/// The one file that now holds what the baseline or git remembers under a missing path.
fn renamed_to(skill: &Subject<'_>, key: &str, library: &Library, baseline: Option<&Baseline>) -> Option<String> {
    let dir = &skill.location.dir;
    let recorded = baseline.and_then(|baseline| baseline.skills.get(&library.absolute(dir))?.files.get(key));
    let committed = baseline::repository_of(library, dir)
        .filter(|_| key.contains('/'))
        .and_then(|(repo, inside)| repo.last_content(&paths::resolve(&inside, key)?));
    let entries = (recorded.is_some() || committed.is_some()).then(|| library.tree.under(dir))?;
    let mut same = entries.iter().filter(|entry| {
        recorded.is_some_and(|old| Id::of([baseline::content(library, entry)]).to_string() == old.id)
            || committed.is_some() && library.tree.content_id(entry) == committed
    });
    same.next().filter(|_| same.next().is_none()).map(|entry| paths::relative(dir, &entry.path))
}
