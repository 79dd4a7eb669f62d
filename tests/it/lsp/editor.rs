//! A stand-in for an editor, which speaks to the real server.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use crate::support::Project;

pub struct Editor {
    server: Child,
    messages: Receiver<Value>,
    root: PathBuf,
    pub capabilities: Value,
    /// The latest for each path.
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// Whatever else the server has sent.
    pub others: Vec<Value>,
    count: i32,
}

fn read_message(from: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        from.read_line(&mut header).ok().filter(|&read| read > 0)?;
    }
    let length = header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap();
    Some(serde_json::from_reader(from.take(length)).unwrap())
}

impl Editor {
    /// One that watches the disk, so that the server does not.
    pub fn start(project: &Project) -> Self {
        Self::with(project, json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}))
    }

    pub fn with(project: &Project, capabilities: Value) -> Self {
        let mut editor = Self::spawn(project);
        let params = json!({"processId": null, "rootUri": editor.uri(""), "capabilities": capabilities});
        editor.capabilities = editor.ask("initialize", params)["result"]["capabilities"].take();
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn spawn(project: &Project) -> Self {
        let mut server = project.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || while read_message(&mut output).is_some_and(|it| sender.send(it).is_ok()) {});
        let (root, capabilities) = (project.root(), Value::Null);
        Self { server, messages, root, capabilities, diagnostics: BTreeMap::new(), others: Vec::new(), count: 0 }
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.root.join(path)).unwrap().into()
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    fn send(&mut self, message: &Value) {
        let body = message.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Takes in one message from the server.
    pub fn listen(&mut self) -> Value {
        let message = self.messages.recv_timeout(Duration::from_secs(120)).expect("the server has fallen silent");
        if message["method"] == "textDocument/publishDiagnostics" {
            let file = Url::parse(message["params"]["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
            let path = file.strip_prefix(&self.root).unwrap_or(&file).to_str().unwrap().replace('\\', "/");
            self.diagnostics.insert(path, message["params"]["diagnostics"].as_array().unwrap().clone());
        } else {
            self.others.push(message.clone());
        }
        message
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}));
        loop {
            let message = self.listen();
            if message["id"] == self.count && message.get("method").is_none() {
                return message;
            }
        }
    }

    pub fn open(&mut self, path: &str, text: &str) -> &mut Self {
        let document = json!({"uri": self.uri(path), "languageId": "markdown", "version": 0, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
        self
    }

    pub fn change(&mut self, path: &str, change: Value) -> &mut Self {
        self.count += 1;
        let document = json!({"uri": self.uri(path), "version": self.count});
        self.tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        self
    }

    pub fn retype(&mut self, path: &str, text: &str) -> &mut Self {
        self.change(path, json!({"text": text}))
    }

    pub fn close(&mut self, path: &str) -> &mut Self {
        self.tell("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
        self
    }

    pub fn changed_on_disk(&mut self, path: &str) -> &mut Self {
        self.tell("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": self.uri(path), "type": 2}]}));
        self
    }

    /// The server publishes what it owes before it answers any request.
    pub fn diagnostics(&mut self) -> &BTreeMap<String, Vec<Value>> {
        self.ask("test/wait", Value::Null);
        &self.diagnostics
    }

    /// Each diagnostic as `TIER RULE PATH:LINE`, in order.
    pub fn brief(&mut self) -> Vec<String> {
        let mut all = Vec::new();
        for (path, diagnostics) in self.diagnostics() {
            for one in diagnostics {
                let tier = ["", "must", "should"][one["severity"].as_u64().unwrap() as usize];
                let line = one["range"]["start"]["line"].as_u64().unwrap() + 1;
                all.push(format!("{tier} {} {path}:{line}", one["code"].as_str().unwrap()));
            }
        }
        all.sort();
        all
    }

    pub fn actions(&mut self, path: &str, line: usize) -> Vec<Value> {
        let at = json!({"line": line, "character": 0});
        let (document, range) = (json!({"uri": self.uri(path)}), json!({"start": at, "end": at}));
        let params = json!({"textDocument": document, "range": range, "context": {"diagnostics": []}});
        self.ask("textDocument/codeAction", params)["result"].as_array().unwrap().clone()
    }

    pub fn exit(mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// The offset of a position, worked out by the protocol's own words.
pub fn offset(text: &str, position: &Value, encoding: &str) -> usize {
    let (line, character) = (position["line"].as_u64().unwrap(), position["character"].as_u64().unwrap() as usize);
    let (mut lines, mut column) = (0, 0);
    for (at, letter) in text.char_indices() {
        if (lines, column) == (line, character) {
            return at;
        }
        column += match encoding {
            "utf-8" => letter.len_utf8(),
            "utf-16" => letter.len_utf16(),
            _ => 1,
        };
        if letter == '\n' || letter == '\r' && !text[at..].starts_with("\r\n") {
            (lines, column) = (lines + 1, 0);
        }
    }
    assert_eq!((lines, column), (line, character), "there is no such position");
    text.len()
}

/// `text` after the edits of an action, which must all be in one file.
pub fn applied(text: &str, action: &Value, encoding: &str) -> String {
    let (mut edited, files) = (text.to_owned(), action["edit"]["changes"].as_object().unwrap());
    assert_eq!(files.len(), 1);
    for edit in files.values().flat_map(|edits| edits.as_array().unwrap()).rev() {
        let [start, end] = ["start", "end"].map(|side| offset(text, &edit["range"][side], encoding));
        edited.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    edited
}
