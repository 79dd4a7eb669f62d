//! What the server knows of the editor, and how it answers each message.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gen_lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, DidSaveTextDocumentParams, ExecuteCommandParams,
    HoverParams, PublishDiagnosticsParams, Uri,
};
use lsp_server::{ErrorCode, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use super::audited::{Audited, Stale};
use super::documents::{Document, file_of};
use super::positions::Columns;
use super::view::View;
use super::{Host, actions, wire};
use crate::audit::group;
use crate::finding::{Id, Tier};
use crate::machine::project::Project;
use crate::policy::is_placeholder;

pub struct Server<'a> {
    host: Host<'a>,
    columns: Columns,
    can_rename: bool,
    /// Whether the editor can say when files change on disk.
    pub can_watch: bool,
    folders: Vec<PathBuf>,
    /// By URI.
    documents: BTreeMap<String, Document>,
    projects: BTreeMap<Project, Audited>,
    /// The documents that are owed diagnostics, even if those are the same as before.
    edited: BTreeSet<String>,
    /// For each URI that has diagnostics: their project and their fingerprint.
    published: BTreeMap<String, (Project, Id)>,
    /// Each is shown once, and not at every key.
    complaints: BTreeSet<String>,
}

impl<'a> Server<'a> {
    /// Gives the answer to `initialize` too. What the editor does not say plainly, it is taken to lack.
    pub fn new(host: Host<'a>, params: &Value) -> (Self, Value) {
        let (general, workspace) = (&params["capabilities"]["general"], &params["capabilities"]["workspace"]);
        let items = |list: &'_ Value| list.as_array().cloned().unwrap_or_default();
        let (columns, encoding) =
            Columns::choose(items(&general["positionEncodings"]).iter().filter_map(Value::as_str));
        let named = items(&params["workspaceFolders"]);
        let uris = named.iter().map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        let server = Self {
            host,
            columns,
            can_rename: items(&workspace["workspaceEdit"]["resourceOperations"]).contains(&json!("rename")),
            can_watch: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            folders: uris.filter_map(|uri| file_of(&uri.as_str()?.into())).collect(),
            documents: BTreeMap::new(),
            projects: BTreeMap::new(),
            edited: BTreeSet::new(),
            published: BTreeMap::new(),
            complaints: BTreeSet::new(),
        };
        let capabilities = json!({
            "positionEncoding": encoding,
            // Whole texts, so that one lost message does not garble all that follow.
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "hoverProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "executeCommandProvider": {"commands": [actions::ACCEPT]},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        });
        let about = json!({"name": "skilltriage", "version": env!("CARGO_PKG_VERSION")});
        (server, json!({"capabilities": capabilities, "serverInfo": about}))
    }

    pub fn note(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            "initialized" if self.can_watch => {
                let options = json!({"watchers": [{"globPattern": "**/*"}]});
                let watch =
                    json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
                let method = "client/registerCapability".to_owned();
                wire::send(Request::new(0.into(), method, json!({"registrations": [watch]})));
            }
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document } = from_value(params)?;
                if let Some(document) = Document::open(text_document, &self.folders) {
                    let uri = document.uri.0.clone();
                    self.documents.insert(uri.clone(), document);
                    self.touch(&uri, Stale::Disk)?;
                }
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = from_value(params)?;
                let columns = self.columns;
                let document = self.touch(&text_document.text_document_identifier.uri.0, Stale::Buffers)?;
                document.version = text_document.version;
                for change in content_changes {
                    document.change(change, columns);
                }
            }
            "textDocument/didSave" => {
                let DidSaveTextDocumentParams { text_document, .. } = from_value(params)?;
                self.touch(&text_document.uri.0, Stale::Disk)?.note_saved();
            }
            "textDocument/didClose" => {
                let DidCloseTextDocumentParams { text_document } = from_value(params)?;
                self.touch(&text_document.uri.0, Stale::Disk)?;
                self.documents.remove(&text_document.uri.0);
            }
            "workspace/didChangeWatchedFiles" => self.note_files(&from_value(params)?),
            "workspace/didChangeWorkspaceFolders" => self.note_folders(&from_value(params)?),
            _ => {}
        }
        Ok(())
    }

    /// Notes that an open document's project must be audited again.
    fn touch(&mut self, uri: &str, stale: Stale) -> Result<&mut Document> {
        let document = self.documents.get_mut(uri).with_context(|| format!("{uri} is not an open file"))?;
        let project = self.projects.entry(document.project.clone());
        let audited = project.or_insert_with_key(|project| Audited::new(project.clone()));
        audited.stale = audited.stale.max(stale);
        self.edited.insert(uri.to_owned());
        Ok(document)
    }

    fn note_files(&mut self, params: &DidChangeWatchedFilesParams) {
        let files: Vec<PathBuf> = params.changes.iter().filter_map(|change| file_of(&change.uri)).collect();
        for audited in self.projects.values_mut().filter(|audited| files.iter().any(|file| audited.minds(file))) {
            audited.stale = Stale::Disk;
        }
    }

    fn note_folders(&mut self, DidChangeWorkspaceFoldersParams { event }: &DidChangeWorkspaceFoldersParams) {
        let removed: Vec<PathBuf> = event.removed.iter().filter_map(|folder| file_of(&folder.uri)).collect();
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(event.added.iter().filter_map(|folder| file_of(&folder.uri)));
        for audited in self.projects.values_mut() {
            audited.stale = Stale::Disk;
        }
        for uri in Vec::from_iter(self.documents.keys().cloned()) {
            if let Some(document) = self.documents.get_mut(&uri) {
                document.project = Project::around(&document.file, &self.folders);
            }
            let _ = self.touch(&uri, Stale::Disk);
        }
    }

    pub fn look_at_disk(&mut self) {
        for (project, audited) in &mut self.projects {
            audited.look_at_disk(&open_in(&self.documents, project));
        }
    }

    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        self.refresh();
        let result = match method.as_str() {
            "textDocument/hover" => from_value(params).map(|params| Ok(self.hover(&params))),
            "textDocument/codeAction" => from_value(params).map(|params| Ok(self.code_actions(&params))),
            "workspace/executeCommand" => from_value(params).map(|params| self.execute(params)),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("{method} is not served")),
        };
        match result {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(error)) => Response::new_err(id, ErrorCode::RequestFailed as i32, format!("{error:#}")),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    /// The view of an open document's project, and its path there.
    fn view_of(&self, uri: &Uri) -> Option<(View<'_>, String)> {
        let Document { project, file, .. } = self.documents.get(&uri.0)?;
        let view = View::new(self.projects.get(project)?, &open_in(&self.documents, project), self.columns);
        Some((view, project.inside(file)?))
    }

    fn hover(&self, params: &HoverParams) -> Value {
        let asked = self.view_of(&params.text_document_position_params.text_document.uri);
        json!(asked.and_then(|(view, path)| view.hover(&path)))
    }

    fn code_actions(&self, params: &CodeActionParams) -> Value {
        let asked = self.view_of(&params.text_document.uri);
        json!(asked.map(|(view, path)| actions::at(&view, &path, params, self.can_rename)).unwrap_or_default())
    }

    /// Accepts a finding, and those that are one item with it, as the command line does.
    fn execute(&mut self, ExecuteCommandParams { command, arguments, .. }: ExecuteCommandParams) -> Result<Value> {
        ensure!(command == actions::ACCEPT, "there is no command `{command}`");
        let arguments = from_value::<(String, String)>(json!(arguments));
        let (id, reason) = arguments.map_err(|_| anyhow!("give a finding's id and a reason"))?;
        ensure!(!reason.trim().is_empty() && !is_placeholder(&reason), "say why the finding is intended");
        for audited in self.projects.values_mut() {
            let items = group(audited.findings.iter());
            let mut items = items.into_iter().map(|item| [vec![item.finding], item.copies].concat());
            if let Some(item) = items.find(|item| item.iter().any(|finding| finding.id.to_string() == id)) {
                (self.host.accept)(&audited.decisions_file()?, &item, &reason)?;
                audited.stale = Stale::Disk;
                return Ok(Value::Null);
            }
        }
        bail!("that finding is no longer there; nothing was recorded")
    }

    /// Audits what is stale, and publishes the diagnostics that have changed.
    pub fn refresh(&mut self) {
        let stale = self.projects.values().filter(|audited| audited.stale > Stale::No);
        for project in Vec::from_iter(stale.map(|audited| audited.project.clone())) {
            let (open, org) = (open_in(&self.documents, &project), self.host.org);
            let Some(mut audited) = self.projects.remove(&project) else { continue };
            let is_workspace = project.is_repository || self.folders.contains(&project.root);
            if open.is_empty() && !is_workspace {
                self.publish(&project);
                continue;
            }
            // A panic has said what went wrong. One odd buffer must not end the session.
            let refreshed = catch_unwind(AssertUnwindSafe(|| audited.refresh(&open, org)));
            match refreshed.unwrap_or_else(|_| Err(anyhow!("that is a fault in skilltriage"))) {
                Ok(()) => {
                    self.projects.insert(project.clone(), audited);
                }
                Err(error) => {
                    let message = format!("skilltriage cannot audit {}: {error:#}", project.folder().display());
                    if self.complaints.insert(message.clone()) {
                        wire::notify("window/showMessage", json!({"type": 1, "message": message}));
                    }
                }
            }
            self.publish(&project);
        }
    }

    fn publish(&mut self, project: &Project) {
        let mut former: BTreeMap<_, _> = self.published.extract_if(.., |_, (of, _)| of == project).collect();
        let open = open_in(&self.documents, project);
        let mut changed = BTreeMap::new();
        if let Some(audited) = self.projects.get(project) {
            let view = View::new(audited, &open, self.columns);
            let mut files = view.by_file();
            for shown in files.values_mut() {
                shown.retain(|(finding, _)| finding.tier > Tier::Could);
            }
            files.retain(|_, shown| !shown.is_empty());
            if let Some(invalid) = &audited.invalid {
                files.entry(invalid.path).or_default();
            }
            for (path, shown) in files {
                let Some(Uri(uri)) = view.uri(path) else { continue };
                let now = (project.clone(), view.fingerprint(path, &shown));
                if former.remove(&uri).as_ref() != Some(&now) || self.edited.contains(&uri) {
                    changed.insert(uri.clone(), view.diagnostics(path, &shown));
                }
                self.published.insert(uri, now);
            }
        }
        let owed = open.iter().map(|document| &document.uri.0).filter(|uri| self.edited.contains(*uri));
        for uri in former.keys().chain(owed) {
            changed.entry(uri.clone()).or_default();
        }
        // The edited files come last, so that an editor that has theirs has all.
        let mut changed = Vec::from_iter(changed);
        changed.sort_by_key(|(uri, _)| self.edited.contains(uri));
        for (uri, diagnostics) in changed {
            self.edited.remove(&uri);
            let version = self.documents.get(&uri).map(|document| document.version);
            wire::notify(
                "textDocument/publishDiagnostics",
                PublishDiagnosticsParams { uri: Uri(uri), version, diagnostics },
            );
        }
    }
}

fn open_in<'d>(documents: &'d BTreeMap<String, Document>, project: &Project) -> Vec<&'d Document> {
    documents.values().filter(|document| document.project == *project).collect()
}
