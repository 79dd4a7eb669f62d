//! Claude Code's settings. With few exceptions, one value of the wrong kind makes it drop the whole file.

use super::claude::{HOOKS, LOOSE_EVENTS, PERMISSION_MODE};
use super::*;

#[rustfmt::skip]
const SWITCHES: Words = &[
    "agentPushNotifEnabled", "allowAllClaudeAiMcps", "allowClaudeInChromeWithManagedMcp", "allowManagedHooksOnly",
    "allowManagedMcpServersOnly", "allowManagedPermissionRulesOnly", "allowNestedModelAccessUnderForceLogin",
    "alwaysThinkingEnabled", "autoCompactEnabled", "autoContinueAtUsageLimit", "autoDreamEnabled", "autoMemoryEnabled",
    "autoScrollEnabled", "autoUploadSessions", "axScreenReader", "bashEditDiffEnabled", "channelsEnabled",
    "disableAgentView", "disableAllHooks", "disableArtifact", "disableBundledSkills", "disableClaudeAiConnectors",
    "disableCommandPluginSources", "disableDirectMcpSkills", "disableMcpEvents", "disableRemoteControl",
    "disableReplyCheck", "disableSideloadFlags", "disableSkillShellExecution", "disableWindowsBashCommandSplit",
    "disableWorkflows", "emojiCompletionEnabled", "enableAllProjectMcpServers", "enableArtifact", "enableWorkflows",
    "enforceAvailableModels", "fastMode", "fastModePerSessionOptIn", "fileCheckpointingEnabled",
    "forceRemoteSettingsRefresh", "idleCompaction", "includeCoAuthoredBy", "includeGitInstructions",
    "inputNeededNotifEnabled", "isolatePeerMachines", "precomputeCompactionEnabled", "prefersReducedMotion",
    "promptSuggestionEnabled", "remoteControlAtStartup", "respectGitignore", "respondToBashCommands",
    "showClearContextOnPlanAccept", "showMessageTimestamps", "showThinkingSummaries", "showTurnDuration",
    "skipAutoPermissionPrompt", "skipDangerousModePermissionPrompt", "skipWebFetchPreflight", "spinnerTipsEnabled",
    "switchModelsOnFlag", "syncClaudeAiPlugins", "syncClaudeAiSkills", "syntaxHighlightingDisabled",
    "terminalProgressBarEnabled", "terminalTitleFromRename", "todoFeatureEnabled", "useAutoModeDuringPlan", "verbose",
    "voiceEnabled", "wheelScrollAccelerationEnabled", "workflowKeywordTriggerEnabled", "wslInheritsWindowsSettings",
];
#[rustfmt::skip]
const TEXT_KEYS: Words = &[
    "advisorModel", "agent", "apiKeyHelper", "attributionProject", "autoMemoryDirectory", "awsAuthRefresh",
    "awsCredentialExport", "claudeMd", "customHeadersHelper", "downloadsMirrorUrl", "gcpAuthRefresh", "language",
    "minimumVersion", "model", "otelHeadersHelper", "outputStyle", "plansDirectory", "pluginTrustMessage",
    "prUrlTemplate", "processWrapper", "proxyAuthHelper", "requiredMaximumVersion", "requiredMinimumVersion",
    "timeZone",
];
#[rustfmt::skip]
const LIST_KEYS: Words = &[
    "allowedHttpHookUrls", "availableModels", "claudeMdExcludes", "companyAnnouncements", "fallbackModel",
    "httpHookAllowedEnvVars", "pluginSuggestionMarketplaces",
];
const DISABLE: Shape = Word(&["disable"]);
const CHOICES: &[Field] = &[
    may(&["workflowSizeGuideline"], Word(&["unrestricted", "small", "medium", "large"])),
    may(&["defaultShell"], Word(&["bash", "powershell"])),
    may(&["parentSettingsBehavior"], Word(&["first-wins", "merge"])),
    may(&["managedSourcesBehavior"], Word(&["first-wins", "merge"])),
    may(&["feedbackDrafts"], Word(&["notify", "quiet", "off"])),
    may(&["autoUpdatesChannel"], Word(&["latest", "stable", "rc"])),
    may(&["tui"], Word(&["default", "fullscreen"])),
    may(&["disableAutoMode"], DISABLE),
    may(&["daemonColdStart"], Word(&["transient", "ask"])),
    may(&["disableDeepLinkRegistration"], DISABLE),
    may(&["defaultView"], Word(&["chat", "transcript"])),
];
const FILE_TOOLS: Words = &["Read", "Edit", "Write", "Glob", "NotebookEdit"];

/// A name in the wrong letter case is `tool-unknown`'s.
fn is_rule(rule: &str) -> bool {
    let Some((tool, rest)) = rule.split_once('(') else { return !rule.trim().is_empty() };
    let Some(pattern) = rest.strip_suffix(')').filter(|pattern| !pattern.is_empty()) else { return false };
    match tool {
        "WebFetch" => pattern.starts_with("domain:") || pattern == "*",
        "WebSearch" => pattern == "*" || !pattern.contains(['*', '?']),
        _ if FILE_TOOLS.contains(&tool) => !pattern.contains(":*"),
        _ => !tool.starts_with("mcp__"),
    }
}

const RULE_FORMS: &str =
    "a rule like `Bash(git log *)`, `Read(docs/**)`, `WebFetch(domain:example.com)` or `mcp__a__b`";
const PERMISSIONS: Shape = Object(&[&[
    may(&["allow"], List(&Costs(Loss::Value, &Like(|rule| rule != "*" && is_rule(rule), RULE_FORMS)))),
    may(&["ask", "deny"], List(&Costs(Loss::Value, &Like(is_rule, RULE_FORMS)))),
    may(&["additionalDirectories"], TEXTS),
    may(&["defaultMode"], PERMISSION_MODE),
    may(&["disableBypassPermissionsMode", "disableAutoMode"], DISABLE),
]]);
const SANDBOX: Shape = Object(&[&[
    may(&["enabled", "failIfUnavailable", "autoAllowBashIfSandboxed", "allowUnsandboxedCommands"], Flag),
    may(&["excludedCommands"], TEXTS),
    may(
        &["network"],
        Object(&[&[may(&["allowedDomains", "allowUnixSockets"], TEXTS), may(&["allowLocalBinding"], Flag)]]),
    ),
    may(&["filesystem"], Object(&[&[may(&["allowWrite", "denyWrite", "denyRead", "allowRead"], TEXTS)]])),
]]);
const COMMAND: &[Field] = &[must(&["type"], Word(&["command"])), must(&["command"], Text)];
const ATTRIBUTION: Shape = Object(&[&[may(&["commit", "pr"], Text), may(&["sessionUrl"], Flag)]]);
const WORKTREE: Shape =
    Object(&[&[may(&["symlinkDirectories", "sparsePaths"], TEXTS), may(&["baseRef"], Word(&["fresh", "head"]))]]);
const SOURCE_KINDS: Shape =
    Word(&["github", "git", "url", "npm", "file", "directory", "settings", "skills-dir", "hostPattern", "pathPattern"]);
/// It drops any other faulty marketplace by itself, but a kind of source that it does not know costs the file.
const SOURCE: Shape =
    Object(&[&[must(&["source"], Each(&[Costs(Loss::Value, &Text), Costs(Loss::File, &SOURCE_KINDS)]))]]);

const GROUP_WITHOUT_EVENT: Shape =
    Object(&[&[barred(&["hooks"], Loss::File, "Make the outer `hooks` an object, with a key for each event.")]]);

pub const SETTINGS: Shape = Object(&[
    &[
        may(SWITCHES, Flag),
        may(TEXT_KEYS, Text),
        may(LIST_KEYS, TEXTS),
        may(&["permissions"], PERMISSIONS),
        may(&["hooks"], Costs(Loss::Value, &Either(&[HOOKS, List(&GROUP_WITHOUT_EVENT)]))),
        may(&["env"], Map(&Costs(Loss::Value, &Either(&[Text, Number, Flag])))),
        may(&["statusLine"], Object(&[COMMAND, &[may(&["padding"], Number)]])),
        may(&["fileSuggestion"], Object(&[COMMAND])),
        may(&["subagentStatusLine"], Costs(Loss::Value, &Object(&[COMMAND]))),
        may(&["enabledPlugins"], Map(&Either(&[Flag, TEXTS]))),
        may(&["extraKnownMarketplaces"], Costs(Loss::Value, &Map(&Object(&[&[must(&["source"], SOURCE)]])))),
        may(&["enabledMcpjsonServers", "disabledMcpjsonServers"], TEXT_OR_TEXTS),
        may(&["cleanupPeriodDays", "skillListingMaxDescChars"], POSITIVE_COUNT),
        may(&["feedbackSurveyRate"], Number),
        may(&["sandbox"], SANDBOX),
        may(&["attribution"], Either(&[ATTRIBUTION, Flag])),
        may(&["worktree"], WORKTREE),
        may(&["spinnerVerbs"], Object(&[&[must(&["mode"], Word(&["append", "replace"])), must(&["verbs"], TEXTS)]])),
        may(&["skillOverrides"], Map(&Word(&["on", "name-only", "user-invocable-only", "off"]))),
        may(&["modelOverrides"], Map(&Text)),
        stray(&["mcpServers"], "Move the servers to `.mcp.json`."),
        stray(&["allow", "ask", "deny"], "Move it under `permissions`."),
        stray(&["allowedTools"], "Move the list to `permissions.allow`."),
    ],
    CHOICES,
    LOOSE_EVENTS,
]);
