//! Codex. No flag keeps it from the user's `AGENTS.md` and skills, so it gets a home that holds only the login.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{Client, Fault, Reply, Request, home_of, instructions, total, write};

#[rustfmt::skip]
const FLAGS: &[&str] = &["exec", "--skip-git-repo-check", "--json", "--ephemeral", "--ignore-rules", "-s", "read-only"];
const SETTINGS: &[&str] = &[
    r#"web_search="disabled""#,
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "agents.enabled=false",
    "tools.update_plan.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
];
#[rustfmt::skip]
const FEATURES_OFF: &[&str] = &[
    "shell_tool", "unified_exec", "view_image", "apps", "plugins", "hooks", "multi_agent", "goals", "image_generation",
    "browser_use", "computer_use", "sleep_tool", "tool_suggest", "shell_snapshot", "memories", "code_mode_host",
];
/// The user's settings that say which model answers, and where. Without them the files would go to another server.
#[rustfmt::skip]
const KEPT_SETTINGS: &[&str] = &[
    "model", "model_provider", "model_providers", "model_reasoning_effort", "openai_base_url", "chatgpt_base_url",
    "forced_login_method", "forced_chatgpt_workspace_id",
];
/// The items of a turn in which no tool was used.
const WORDS_ONLY: &[&str] = &["agent_message", "reasoning", "error"];

/// What is worked out once for all requests.
pub struct Setup {
    user: User,
    /// Its list of models, without the tools that each would bring whatever the settings say.
    catalog: String,
}

struct User {
    login: Option<PathBuf>,
    settings: toml::Table,
}

impl User {
    fn find() -> Result<Self, Fault> {
        let home = home_of("CODEX_HOME", ".codex").unwrap_or_default();
        let config = home.join("config.toml");
        let text = if config.is_absolute() && config.exists() { fs::read_to_string(&config)? } else { String::new() };
        let mut settings: toml::Table = toml::from_str(&text)
            .map_err(|error| Fault::Fatal(format!("{} is not valid: {}", config.display(), error.message())))?;
        let profile =
            settings.get("profile").and_then(|name| settings.get("profiles")?.get(name.as_str()?)?.as_table());
        settings.extend(profile.cloned().unwrap_or_default());
        settings.retain(|key, _| KEPT_SETTINGS.contains(&key));
        Ok(Self { login: Some(home.join("auth.json")).filter(|file| file.is_absolute() && file.is_file()), settings })
    }

    /// Codex, at home in `scratch`.
    fn command(&self, client: &Client, scratch: &Path) -> Result<Command, Fault> {
        let home = scratch.join(".codex");
        fs::create_dir(&home)?;
        if let Some(login) = &self.login {
            link(login, &home.join("auth.json"))?;
        }
        if !self.settings.is_empty() {
            write(&home, "config.toml", &self.settings.to_string())?;
        }
        let mut command = client.command()?;
        command.env("HOME", scratch).env("USERPROFILE", scratch).env("CODEX_HOME", home);
        Ok(command)
    }
}

/// Codex renews its login in place. With a copy, the user's own would be left with a token that is spent.
fn link(original: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(original, link);
    #[cfg(not(unix))]
    return fs::hard_link(original, link);
}

impl Setup {
    fn new(client: &Client) -> Result<Self, Fault> {
        let user = User::find()?;
        let run = |args: &[&str]| {
            let scratch = tempfile::tempdir()?;
            client.run(user.command(client, scratch.path())?.args(args), "")
        };
        let listed = run(&["debug", "models", "--bundled"])?;
        let mut catalog: Value = serde_json::from_str(&listed.output).unwrap_or_default();
        let Some(models) = catalog.get_mut("models").and_then(Value::as_array_mut) else {
            let why =
                "`codex` does not list its models, so its tools cannot be taken away; upgrade it if it is too old";
            return Err(match client.failure(&listed, None) {
                Fault::Failed(said) => Fault::Fatal(format!("{why} ({said})")),
                fault => fault,
            });
        };
        for model in models.iter_mut().filter_map(Value::as_object_mut) {
            for key in ["tool_mode", "apply_patch_tool_type", "multi_agent_version"] {
                model.insert(key.to_owned(), Value::Null);
            }
            model.insert("experimental_supported_tools".to_owned(), json!([]));
        }
        // With no login it would send the files all the same.
        let has_own_provider = user.settings.get("model_provider").is_some_and(|name| name.as_str() != Some("openai"));
        if !has_own_provider && !client.has_variable("CODEX_API_KEY") && !run(&["login", "status"])?.status.success() {
            return Err(client.logged_out("a login in a keyring cannot be used"));
        }
        Ok(Self { user, catalog: catalog.to_string() })
    }
}

pub fn ask(client: &Client, request: &Request, scratch: &Path) -> Result<Reply, Fault> {
    let Setup { user, catalog } = client.codex.get_or_init(|| Setup::new(client)).as_ref().map_err(Fault::clone)?;
    let mut command = user.command(client, scratch)?;
    command.args(FLAGS).args(user.settings.is_empty().then_some("--ignore-user-config")).args(client.model_flag());
    command.arg("--output-schema").arg(write(scratch, "schema.json", &request.schema.to_string())?);
    let file = |key: &str, path: PathBuf| format!("{key}={}", toml::Value::from(path.to_string_lossy().as_ref()));
    let files = [
        file("model_instructions_file", write(scratch, "instructions.txt", &instructions(request))?),
        file("model_catalog_json", write(scratch, "models.json", catalog)?),
    ];
    let features = FEATURES_OFF.iter().map(|feature| format!("features.{feature}=false"));
    for setting in SETTINGS.iter().map(|setting| (*setting).to_owned()).chain(files).chain(features) {
        command.arg("-c").arg(setting);
    }
    let ended = client.run(command.arg("-"), &request.prompt)?;

    let events: Vec<Value> = ended.output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let mut kinds = events.iter().filter_map(|event| event["item"]["type"].as_str());
    if let Some(kind) = kinds.find(|kind| !WORDS_ONLY.contains(kind)) {
        let kind = client.quoted(kind);
        return Err(Fault::Fatal(format!(
            "`codex` used a tool ({kind}) though all were switched off; upgrade skilltriage"
        )));
    }
    let last = |kind: &str| events.iter().rfind(|event| event["type"] == kind || event["item"]["type"] == kind);
    match last("agent_message").zip(last("turn.completed")).filter(|_| ended.status.success()) {
        Some((message, turn)) => {
            let counted = (total([&turn["usage"]["input_tokens"]]), total([&turn["usage"]["output_tokens"]]));
            Reply::of(request, message["item"]["text"].as_str().unwrap_or_default(), counted)
        }
        None => Err(client.failure(&ended, last("turn.failed").and_then(|turn| turn["error"]["message"].as_str()))),
    }
}
