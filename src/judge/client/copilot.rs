//! GitHub Copilot's command line. It runs the hooks and servers in its home, so it gets one that holds only the login.

use std::fs;
use std::path::Path;

use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::{Map, Value};

use super::{Client, Fault, Reply, Request, home_of, instructions, total, write};

const FLAGS: &[&str] = &[
    "-s",
    // An empty list would leave every tool on.
    "--available-tools=no-such-tool",
    "--no-custom-instructions",
    "--disable-builtin-mcps",
    "--no-ask-user",
    "--no-auto-update",
    "--no-remote-export",
];
/// Variables that would grant it something, or have it load more.
const UNWANTED: &[&str] = &["COPILOT_ALLOW_ALL", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "COPILOT_SKILLS_DIRS"];
/// The keys of its files that hold the login and the choice of model. Older releases put `_` between the words.
const KEPT_KEYS: &[&str] =
    &["loggedinusers", "lastloggedinuser", "copilottokens", "authtokens", "storetokenplaintext", "model"];

pub fn ask(client: &Client, request: &Request, scratch: &Path) -> Result<Reply, Fault> {
    for name in ["config.json", "settings.json"] {
        if let Some(kept) = kept_from(name) {
            write(scratch, name, &Value::from(kept).to_string())?;
        }
    }
    let (mut command, usage) = (client.command()?, scratch.join("usage.json"));
    command.args(FLAGS).args(client.model_flag()).arg("--usage-output-file").arg(&usage).env("COPILOT_HOME", scratch);
    for name in UNWANTED {
        command.env_remove(name);
    }
    // It has no flag for a system prompt or for a schema.
    let ended = client.run(&mut command, &format!("{}\n{}", instructions(request), request.prompt))?;
    if !ended.status.success() || ended.output.trim().is_empty() {
        return Err(client.failure(&ended, None));
    }
    let usage: Value = fs::read(usage).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    let models = || usage["modelMetrics"].as_object().into_iter().flat_map(Map::values);
    let [read, written] = ["inputTokens", "outputTokens"].map(|key| total(models().map(|it| &it["usage"][key])));
    Reply::of(request, &ended.output, (read, written))
}

fn kept_from(name: &str) -> Option<Map<String, Value>> {
    let text = fs::read_to_string(home_of("COPILOT_HOME", ".copilot")?.join(name)).ok()?;
    let parsed = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &ParseOptions::default()).ok()?;
    let Value::Object(mut all) = parsed.value?.into() else { return None };
    all.retain(|key, _| KEPT_KEYS.contains(&key.replace('_', "").to_lowercase().as_str()));
    Some(all)
}
