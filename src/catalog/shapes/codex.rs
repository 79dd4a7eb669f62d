//! Codex's files. It reads each into typed structures, so one wrong type costs the whole file.

use super::*;

const TEXT_OR_NULL: Shape = Either(&[Text, Null]);
/// Its YAML reader takes any scalar for text.
pub const SKILL: Shape =
    Object(&[&[may(&["metadata"], Object(&[&[may(&["short-description"], Either(&[Text, Number, Flag, Null]))]]))]]);

const HANDLER: Shape = Tagged(
    "type",
    &[
        (
            &["command"],
            &[
                must(&["command"], Each(&[Text, Costs(Loss::Hook, &FILLED)])),
                may(&["timeout"], Either(&[COUNT, Null])),
                may(&["async"], Flag),
                may(&["statusMessage"], TEXT_OR_NULL),
            ],
        ),
        (&["prompt", "agent"], &[barred(&["prompt"], Loss::Value, "Give Codex a handler of the type `command`.")]),
        (&["mcp_tool"], &[]),
        (&[""], &[ADD_TYPE]),
    ],
);
const GROUP: Shape = Each(&[
    Costs(Loss::Hook, &Either(&[Object(&[&[needs(&["hooks"], Any, IN_A_GROUP)]]), Text, Null])),
    Object(&[&[may(&["matcher"], TEXT_OR_NULL), may(&["hooks"], List(&HANDLER))]]),
]);

const HOOKS: Shape = Events(|_| Loss::File, &GROUP);
const HOOKS_FILE: Shape = Closed(&[&[needs(&["hooks"], HOOKS, UNDER_HOOKS), may(&["description"], Any)]]);

const SERVER: &[Field] = &[
    may(&["enabled"], Flag),
    may(&["startup_timeout_sec", "tool_timeout_sec"], Amount(|seconds| seconds >= 0.0, "a number of 0 or more")),
    may(&["enabled_tools", "disabled_tools"], TEXTS),
    barred(&["bearer_token"], Loss::Start, "Name a variable in `bearer_token_env_var`."),
];
const EITHER_WAY: &str = "Give a server a `command` or a `url`, with only the keys that go with it.";
const LOCAL_SERVER: &[Field] = &[
    may(&["command", "cwd"], Text),
    may(&["args"], TEXTS),
    may(&["env"], Map(&Text)),
    barred(&["url", "bearer_token_env_var", "http_headers"], Loss::Start, EITHER_WAY),
];
const REMOTE_SERVER: &[Field] = &[
    // With only a switch, it may amend a server of the user's own config.
    must(&["url", "command", "enabled", "enabled_tools", "disabled_tools", "tools"], Any),
    may(&["url", "bearer_token_env_var"], Text),
    may(&["http_headers"], Map(&Text)),
    barred(&["args", "env", "cwd"], Loss::Start, EITHER_WAY),
];
const SERVERS: Shape = Map(&Having(&["command"], &Object(&[SERVER, LOCAL_SERVER]), &Object(&[SERVER, REMOTE_SERVER])));

const ENVIRONMENT: Shape = Object(&[&[
    may(&["inherit"], Word(&["core", "all", "none"])),
    may(&["set"], Map(&Text)),
    may(&["exclude", "include_only"], TEXTS),
]]);
const AGENTS: Shape = Object(&[&[may(&["max_threads"], POSITIVE_COUNT), may(&["max_depth"], WHOLE)]]);
/// Its reader also takes a list for a table, and fills the fields in their order.
const WORKSPACE: Shape =
    Either(&[Object(&[&[may(&["network_access"], Flag), may(&["writable_roots"], TEXTS)]]), List(&Any)]);
const HISTORY: Shape = Either(&[Object(&[&[may(&["persistence"], Word(&["save-all", "none"]))]]), List(&Any)]);
/// What a subagent's file may set too.
const CONFIG: &[Field] = &[
    may(&["model", "developer_instructions", "model_reasoning_effort"], Text),
    may(&["sandbox_mode"], Word(&["read-only", "workspace-write", "danger-full-access"])),
    may(&["web_search"], Word(&["disabled", "cached", "indexed", "live"])),
    may(&["model_reasoning_summary"], Word(&["auto", "concise", "detailed", "none"])),
    may(&["model_verbosity"], Word(&["low", "medium", "high"])),
    may(&["personality"], Word(&["none", "friendly", "pragmatic"])),
    may(&["file_opener"], Word(&["vscode", "vscode-insiders", "windsurf", "cursor", "none"])),
    may(&["model_context_window"], WHOLE),
    may(&["project_doc_max_bytes"], COUNT),
    may(&["project_doc_fallback_filenames"], TEXTS),
    may(&["hide_agent_reasoning"], Flag),
    may(&["features"], Map(&Either(&[Flag, TABLE]))),
    may(&["sandbox_workspace_write"], WORKSPACE),
    may(&["shell_environment_policy"], ENVIRONMENT),
    may(&["history"], HISTORY),
    may(&["agents"], AGENTS),
    may(&["tools", "skills"], TABLE),
    may(&["mcp_servers"], SERVERS),
    may(&["hooks"], Costs(Loss::Unconfirmed, &HOOKS)),
];
const APPROVAL: Shape = Either(&[Word(&["on-request", "never", "on-failure"]), TABLE]);
const SETTINGS: Shape = Object(&[CONFIG, &[may(&["approval_policy"], APPROVAL)]]);
/// The other keys of its config.
#[rustfmt::skip]
const OTHER_KEYS: Words = &[
    "allow_login_shell", "allow_symlinked_codex_home", "analytics", "approval_policy", "approvals_reviewer", "apps",
    "apps_mcp_product_sku", "audio", "auto_review", "background_terminal_max_timeout", "browser_use",
    "chatgpt_base_url", "check_for_update_on_startup", "cli_auth_credentials_store", "cloud", "code_mode",
    "compact_prompt", "computer_use", "daybreak", "default_permissions", "desktop", "disable_paste_burst",
    "experimental_compact_prompt_file", "experimental_realtime_start_instructions",
    "experimental_realtime_webrtc_call_base_url", "experimental_realtime_ws_backend_prompt",
    "experimental_realtime_ws_base_url", "experimental_realtime_ws_model", "experimental_realtime_ws_startup_context",
    "experimental_thread_store", "experimental_thread_store_endpoint", "experimental_use_unified_exec_tool", "feedback",
    "forced_chatgpt_workspace_id", "forced_login_method", "ghost_snapshot", "goals", "include_apps_instructions",
    "include_collaboration_mode_instructions", "include_environment_context", "include_environment_context_time",
    "include_permissions_instructions", "instructions", "js_repl_node_module_dirs", "js_repl_node_path", "log_dir",
    "marketplaces", "mcp_enterprise_managed_auth", "mcp_oauth_callback_port", "mcp_oauth_callback_url",
    "mcp_oauth_credentials_store", "mcp_optional_startup_grace_ms", "memories", "model_auto_compact_token_limit",
    "model_auto_compact_token_limit_scope", "model_catalog_json", "model_instructions_file",
    "model_post_turn_compact_threshold_percent", "model_provider", "model_providers", "notice", "notify",
    "openai_base_url", "orchestrator", "oss_provider", "otel", "permissions", "plan_mode_reasoning_effort", "plugins",
    "profile", "profiles", "project_root_markers", "projects", "realtime", "responses", "responses_api_metadata",
    "review_model", "rollout_trace", "service_tier", "show_raw_agent_reasoning", "sqlite_home",
    "suppress_unstable_features_warning", "thread_unload_delay_secs", "tool_output_token_limit", "tool_suggest", "tui",
    "windows",
];
const SUBAGENT: Shape = Closed(&[
    CONFIG,
    &[may(&["name", "description"], Text), may(&["nickname_candidates"], List(&FILLED)), may(OTHER_KEYS, Any)],
]);

const INTERFACE: Shape = Object(&[&[may(&["displayName"], TEXT_OR_NULL), may(&["capabilities"], TEXTS)]]);
const PLUGIN: Shape = Object(&[&[
    must(&["name"], Costs(Loss::Value, &Any)),
    may(&["name"], Text),
    may(&["version", "description"], TEXT_OR_NULL),
    may(&["keywords"], TEXTS),
    may(&["interface"], Either(&[INTERFACE, List(&Any), Null])),
    may(&["skills", "agents", "rules"], Costs(Loss::Value, &TEXT_OR_TEXTS)),
]]);

fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

const PLAIN_NAME: Shape =
    Each(&[Text, Costs(Loss::Value, &Like(is_plain_name, "a name of letters, digits, `-` and `_`"))]);
const SOURCE: Shape = Tagged(
    "source",
    &[
        (&["local"], &[must(&["path"], FILLED)]),
        (&["url", "git-subdir", "npm"], &[]),
        (&[""], &[needs(&["source"], Text, "Say what kind it is, as in `\"source\": \"local\"`.")]),
    ],
);
const POLICY: Shape = Object(&[&[
    may(&["installation"], Word(&["AVAILABLE", "INSTALLED_BY_DEFAULT", "NOT_AVAILABLE"])),
    may(&["authentication"], Word(&["ON_INSTALL", "ON_USE"])),
]]);
const ENTRY_FIELDS: &[Field] = &[
    must(&["name"], Each(&[Text, Costs(Loss::Value, &FILLED)])),
    may(&["category"], TEXT_OR_NULL),
    may(&["policy"], Either(&[POLICY, List(&Any)])),
];
/// A faulty source costs its entry, and a missing one the marketplace.
const ENTRY: Shape = Having(
    &["source"],
    &Object(&[ENTRY_FIELDS, &[must(&["source"], Costs(Loss::Entry, &Either(&[FILLED, SOURCE])))]]),
    &Object(&[ENTRY_FIELDS, &[must(&["source"], Any)]]),
);

pub fn of(form: Form) -> Shape {
    match form {
        Form::Settings => SETTINGS,
        Form::Subagent => SUBAGENT,
        Form::Hooks => HOOKS_FILE,
        Form::Servers => PLUGIN_SERVERS,
        Form::Manifest => PLUGIN,
        Form::Marketplace => const { Object(&[&[must(&["name"], PLAIN_NAME), must(&["plugins"], List(&ENTRY))]]) },
        _ => Any,
    }
}
