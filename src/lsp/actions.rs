//! Fixes and decisions as code actions.

use std::collections::{BTreeMap, HashMap};

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Command, DocumentChange, RenameFile, TextEdit, WorkspaceEdit,
};
use serde_json::json;

use super::documents::uri_of;
use super::view::{Shown, View};
use crate::finding::{Change, Edit, Finding, Fix, Tier};
use crate::text::paths;

/// Its arguments are a finding's id and the reason.
pub const ACCEPT: &str = "skilltriage.accept";

/// The protocol has no way to ask for text, so the user picks a reason: its name, and what is recorded.
const REASONS: [(&str, &str); 2] = [
    ("intended", "It is intended, as reviewed in the editor."),
    ("a false alarm", "It is a false alarm, as reviewed in the editor."),
];

/// For the findings on the lines that are asked about.
pub fn at(view: &View<'_>, path: &str, asked: &CodeActionParams, can_rename: bool) -> Vec<CodeAction> {
    let wants = |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
    if asked.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(wants)) {
        return Vec::new();
    }
    let is_there = |(finding, place): &Shown<'_>| {
        let mut places = finding.repeats.iter().filter(|other| other.path == path).chain([*place]);
        places.any(|place| (asked.range.start.line..=asked.range.end.line).contains(&view.range(place).start.line))
    };
    let (mut fixes, mut decisions) = (Vec::new(), Vec::new());
    for shown @ (finding, _) in view.by_file().remove(path).unwrap_or_default().into_iter().filter(is_there) {
        let is_diagnosed = finding.tier > Tier::Could;
        let action = |title: String| CodeAction {
            title,
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: is_diagnosed.then(|| vec![view.diagnostic(shown)]),
            ..CodeAction::default()
        };
        if let Some(fix) = &finding.fix
            && let Some(edit) = edit_of(view, fix, can_rename)
        {
            fixes.push(CodeAction { edit: Some(edit), is_preferred: Some(true), ..action(fix.summary.clone()) });
        }
        let is_required = view.audited.policy.config.org().is_some_and(|org| org.requires(finding.rule));
        for (name, reason) in REASONS.into_iter().filter(|_| is_diagnosed && !is_required) {
            let title = format!("Accept {} as {name}", finding.rule);
            decisions.push(CodeAction { command: Some(accepting(finding, &title, reason)), ..action(title) });
        }
    }
    fixes.append(&mut decisions);
    fixes
}

fn accepting(finding: &Finding, title: &str, reason: &str) -> Command {
    let arguments = Some(vec![json!(finding.id), json!(reason)]);
    Command { title: title.to_owned(), tooltip: None, command: ACCEPT.to_owned(), arguments }
}

/// `None` if the editor cannot make the whole of it.
fn edit_of(view: &View<'_>, fix: &Fix, can_rename: bool) -> Option<WorkspaceEdit> {
    let mut files: BTreeMap<&str, Vec<TextEdit>> = BTreeMap::new();
    for Edit { path, change } in &fix.edits {
        let positions = view.positions(path);
        let edit = match change {
            Change::Rename(name) => return renaming(view, path, name).filter(|_| can_rename),
            Change::RemoveMark => TextEdit { range: positions.mark()?, new_text: String::new() },
            Change::MakeExecutable => return None,
            Change::Replace(span, new) => {
                positions.decoded.as_str().get(span.clone())?;
                // A fix that mends line ends writes the very ones that it means.
                let new_text = if span.is_empty() { new.replace('\n', positions.line_end()) } else { new.clone() };
                TextEdit { range: positions.of_span(span), new_text }
            }
        };
        files.entry(path).or_default().push(edit);
    }
    let mut changes = HashMap::new();
    for (path, mut edits) in files {
        edits.sort_by_key(|edit| (edit.range.start.line, edit.range.start.character));
        edits.dedup();
        changes.insert(view.uri(path)?, edits);
    }
    Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() })
}

fn renaming(view: &View<'_>, path: &str, name: &str) -> Option<WorkspaceEdit> {
    let new_uri = uri_of(&view.audited.project.root.join(paths::parent(path)).join(name))?;
    let rename = RenameFile { old_uri: view.uri(path)?, new_uri, options: None, annotation_id: None };
    Some(WorkspaceEdit { document_changes: Some(vec![DocumentChange::RenameFile(rename)]), ..WorkspaceEdit::default() })
}
