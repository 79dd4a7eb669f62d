//! Claude Code. Its safe mode keeps every kind of login, so it can stay in its own home.

use std::path::Path;

use serde_json::Value;

use super::{Client, Fault, Reply, Request, anthropic_counts, instructions, write};

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
    "--output-format", "json",
];

pub fn ask(client: &Client, request: &Request, scratch: &Path) -> Result<Reply, Fault> {
    let mut command = client.command()?;
    command.args(FLAGS).args(client.model_flag()).arg("--json-schema").arg(request.schema.to_string());
    command.arg("--system-prompt-file").arg(write(scratch, "instructions.txt", &instructions(request))?);
    let ended = client.run(&mut command, &request.prompt)?;
    let printed: Value = serde_json::from_str(&ended.output).unwrap_or_default();
    // With `verbose` in the user's settings it prints every message, and the result last.
    let result = printed.as_array().and_then(|messages| messages.last()).unwrap_or(&printed);
    if !ended.status.success() || !result.is_object() || result["is_error"] == true {
        return Err(client.failure(&ended, result["result"].as_str().or(result["subtype"].as_str())));
    }
    let answer = match &result["structured_output"] {
        Value::Null => result["result"].as_str().unwrap_or_default().to_owned(),
        answer => answer.to_string(),
    };
    Reply::of(request, &answer, anthropic_counts(&result["usage"]))
}
