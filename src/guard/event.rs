//! One hook event, in the shape of any of the clients.
//!
//! The shape is told from the event itself, since Codex and Copilot also run the hooks of Claude Code's plugins.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::edits::{self, Earlier, Replacement, Write};
use super::steps::CommandLine;
use crate::syntax::data;

const SHELL_TOOLS: &[&str] =
    &["bash", "exec_command", "local_shell", "powershell", "run_shell_command", "shell", "shell_command"];
const FILE_TOOLS: &[&str] =
    &["create", "edit", "insert", "multiedit", "replace", "str_replace", "str_replace_editor", "write", "write_file"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    SessionStart,
    Before,
    After,
    Other,
}

/// What a tool is about to do, or has done.
pub enum Action {
    Command(CommandLine),
    Writes(Vec<Write>),
    Other,
}

pub struct Event {
    /// As the client calls it, which its answer must repeat.
    pub name: String,
    pub moment: Moment,
    pub session: String,
    pub folder: PathBuf,
    pub action: Action,
}

/// The first of `keys` that `object` has.
fn field<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().find_map(|key| object.get(key)).unwrap_or(&Value::Null)
}

fn text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    field(object, keys).as_str()
}

/// A client may cut a text between the halves of a character, which strict JSON refuses.
pub fn parse_json(input: &[u8]) -> Result<Value> {
    let input = String::from_utf8_lossy(input);
    let input = input.trim_start_matches('\u{FEFF}');
    let halves = || crate::text::regex!(r"(?i)\\ud[89a-f][0-9a-f]{2}").replace_all(input, r"\uFFFD");
    let value: Value = serde_json::from_str(input).or_else(|_| serde_json::from_str(&halves()))?;
    ensure!(value.is_object(), "it is no JSON object");
    Ok(value)
}

impl Event {
    pub fn parse(input: &[u8]) -> Result<Self> {
        let event = parse_json(input)?;
        let (tool, result) =
            (text(&event, &["tool_name", "toolName"]), field(&event, &["tool_response", "toolResult"]));
        // Copilot's own events have no name.
        let unnamed = tool.map(|_| if result.is_null() { "PreToolUse" } else { "PostToolUse" });
        let name = text(&event, &["hook_event_name", "hookEventName"]).or(unnamed);
        let name = name.or(event.get("source").map(|_| "SessionStart")).context("it names no event and no tool")?;
        let moment = match name.to_ascii_lowercase().as_str() {
            "sessionstart" => Moment::SessionStart,
            "pretooluse" | "beforetool" => Moment::Before,
            "posttooluse" | "posttoolusefailure" | "aftertool" => Moment::After,
            _ => Moment::Other,
        };
        let folder = std::path::absolute(text(&event, &["cwd"]).filter(|it| !it.is_empty()).unwrap_or("."))?;
        let arguments = field(&event, &["tool_input", "toolArgs"]);
        let unquoted = arguments.as_str().and_then(|json| data::json_value(json).ok()).filter(Value::is_object);
        let tool = tool.unwrap_or_default().to_ascii_lowercase();
        Ok(Self {
            name: name.to_owned(),
            moment,
            session: text(&event, &["session_id", "sessionId"]).unwrap_or_default().to_owned(),
            action: action(&tool, unquoted.as_ref().unwrap_or(arguments), result, &folder).unwrap_or(Action::Other),
            folder,
        })
    }
}

fn action(tool: &str, arguments: &Value, result: &Value, folder: &Path) -> Option<Action> {
    if SHELL_TOOLS.contains(&tool) {
        let text = match field(arguments, &["command", "cmd"]) {
            Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok()?,
            command => command.as_str()?.to_owned(),
        };
        let folder = folder.join(self::text(arguments, &["dir_path", "workdir"]).unwrap_or_default());
        return Some(Action::Command(CommandLine { text, folder, is_powershell: tool == "powershell" }));
    }
    let patch = arguments.as_str().or(text(arguments, &["command", "input", "patch"]));
    if let Some(patch) = patch.filter(|patch| patch.contains(edits::PATCH_START)) {
        return Some(Action::Writes(edits::of_patch(patch, folder)));
    }
    let is_writing = FILE_TOOLS.contains(&tool) && text(arguments, &["command"]) != Some("view");
    let path = folder.join(text(arguments, &["file_path", "path"]).filter(|_| is_writing)?);
    Some(Action::Writes(vec![Write { earlier: earlier(arguments, result, &path), path }]))
}

fn earlier(arguments: &Value, result: &Value, path: &Path) -> Earlier {
    if let Some(original) = text(result, &["originalFile", "originalFileContents"]) {
        return Earlier::Text(original.to_owned());
    }
    if text(result, &["type"]) == Some("create") {
        return Earlier::Absent;
    }
    let replacement = |edit: &Value| {
        let (old, new) = (text(edit, &["old_string", "old_str"])?, text(edit, &["new_string", "new_str"])?);
        Some(Replacement { old: old.to_owned(), new: new.to_owned() })
    };
    let edits = arguments["edits"].as_array().map_or(std::slice::from_ref(arguments), Vec::as_slice);
    let replacements: Option<Vec<Replacement>> = edits.iter().map(replacement).collect();
    replacements.map_or(Earlier::Unknown, |replacements| Earlier::Undone(path.to_owned(), replacements))
}
