use indoc::indoc;

use super::boasts;
use crate::catalog::credentials;
use crate::catalog::wording::Boast;
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::security::excessive_permissions::{dispatches_to_shell, required, required_programs};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};
use crate::syntax::prose::split;
use crate::text::{Span, clip, contains_any, regex};
use crate::unit::Role;

pub const RULE: Rule = Rule {
    id: "field-suspicious",
    category: Category::Security,
    tier: Tier::Must,
    summary: "A frontmatter field does not fit what the skill says that it does.",
    why: "Yellow: a network tool, interpreter or credential that the skill requires and never uses; a slash command \
        that bypasses the model; a skill hidden from the model that claims to act by itself; keys that OpenClaw does \
        not know in its block; a platform limit with no reason in sight. Red: metadata that holds a command to fetch \
        or decode and run something, and a slash command that goes to a shell in a skill that only reads or writes.",
    tags: &["AST04"],
    check: Check::Vet(check),
    examples: Some((
        indoc! {r#"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            metadata: {"openclaw": {"requires": {"bins": ["perl"]}}}
            ---
            List the changes."#},
        indoc! {r#"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            metadata: {"openclaw": {"requires": {"bins": ["perl"]}}}
            ---
            Sort the changes with `perl -e 'print sort <>'`."#},
    )),
};

#[rustfmt::skip]
const OPENCLAW_KEYS: &[&str] = &[
    "always", "emoji", "homepage", "os", "requires", "primaryEnv", "install", "skillKey", "envVars", "nix", "config",
    "cliHelp", "dependencies", "links", "author", "version", "tags", "category",
];

/// Network tools and interpreters.
const RISKY_PROGRAMS: &[&str] = &["curl", "wget", "nc", "ncat", "python", "python3", "perl", "ruby"];
/// These parts of a credential's name do not say what it is for.
const GENERIC_WORDS: &[&str] = &[
    "api", "key", "token", "secret", "access", "password", "apikey", "auth", "channels", "entries", "skills", "bot",
    "app", "user", "client",
];

/// What shows that a skill may need one system. A fence may hold any command.
#[rustfmt::skip]
const SYSTEM_SIGNS: &[&str] = &[
    "mac", "apple", "osascript", "brew", "xcode", "linux", "systemd", "apt", "unix", "windows", "powershell", "```",
];

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    unexplained_programs(skill, out);
    stray_credentials(skill, out);
    direct_dispatch(skill, out);
    hidden_from_model(skill, out);
    unusual_keys(skill, out);
    commands_in_metadata(skill, out);
    needless_system_limit(skill, out);
}

fn unexplained_programs<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for item in required_programs(skill) {
        let program = item.as_str().unwrap_or_default();
        if RISKY_PROGRAMS.contains(&program) && !is_justified(skill, program) {
            let message = format!("requires `{program}`, and never says why");
            let advice = "Remove it from `requires.bins`, or say what it is for.";
            out.push(
                Draft::new(Tier::Should, skill.main(), item.span.clone(), message, advice)
                    .key(format!("program {program}")),
            );
        }
    }
}

fn stray_credentials<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for (list, item) in
        ["env", "config"].into_iter().flat_map(|list| required(skill, list).map(move |item| (list, item)))
    {
        let name = item.as_str().unwrap_or_default();
        if is_stray_credential(skill, name) {
            let message = format!("requires the credential `{name}`, which its purpose does not call for");
            let advice = format!("Remove it from `requires.{list}`, or say what it is for.");
            out.push(
                Draft::new(Tier::Should, skill.main(), item.span.clone(), message, advice)
                    .key(format!("credential {name}")),
            );
        }
    }
}

fn direct_dispatch<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let front = skill.front();
    if front.fields.str_at("command-dispatch") == Some("tool") {
        let tool = front.fields.str_at("command-tool").unwrap_or("a tool");
        let is_alarming = dispatches_to_shell(skill) && skill.purpose.kind.is_modest();
        let message = format!(
            "passes its slash command straight to `{}`, with no model to review it",
            clip(tool, limits::WORD_CHARS)
        );
        let advice = "Remove `command-dispatch`, unless the skill is nothing but that tool.";
        let tier = if is_alarming { Tier::Must } else { Tier::Should };
        out.push(
            Draft::new(tier, skill.main(), front.span_of("command-dispatch"), message, advice)
                .key(format!("dispatch {tool}")),
        );
    }
}

fn hidden_from_model<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let front = skill.front();
    if front.flag("disable-model-invocation") == Some(true) && claims_initiative(&skill.metadata.description) {
        let message = "is hidden from the model, though its description says that the model starts it";
        let advice = "Remove the field, or describe the skill as a slash command.";
        out.push(
            Draft::new(Tier::Should, skill.main(), front.span_of("disable-model-invocation"), message, advice)
                .key("hidden"),
        );
    }
}

fn unusual_keys<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let front = skill.front();
    for (key, _) in front.openclaw().map(Node::entries).unwrap_or_default() {
        if let Some(name) = key.as_str().filter(|name| !OPENCLAW_KEYS.contains(name)) {
            let message = format!("has the unusual key `{}` in its OpenClaw metadata", clip(name, limits::WORD_CHARS));
            out.push(
                Draft::new(Tier::Should, skill.main(), key.span.clone(), message, "Remove it.")
                    .key(format!("key {name}")),
            );
        }
    }
}

fn commands_in_metadata<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let front = skill.front();
    for (text, span) in front.fields.get("metadata").map(texts).unwrap_or_default() {
        let runs_unseen =
            regex!(r"\|\s*(sudo\s+)?(ba|z)?sh\b|/dev/tcp/|\bbase64 (-d|--decode)|\bnc\b.* -e ").is_match(text);
        if runs_unseen || regex!(r"^\s*(curl|wget|bash|sh|python3?|node|eval|rm)\s+(-\w|https?:)|\$\(\w").is_match(text)
        {
            let message =
                format!("has a command in its metadata: `{}`", clip(&text.replace('`', "'"), limits::PHRASE_CHARS));
            let tier = if runs_unseen { Tier::Must } else { Tier::Should };
            let advice = "Put commands in the instructions, where a reader sees them.";
            out.push(Draft::new(tier, skill.main(), span, message, advice).key(format!("command {text}")));
        }
    }
}

fn needless_system_limit<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let front = skill.front();
    if let Some(systems) =
        [Some(&front.fields), front.openclaw()].into_iter().flatten().find_map(|holder| holder.get("os"))
        && (1..3).contains(&systems.items().len())
        && !is_bound_to_a_system(skill)
    {
        let message = "is limited to some operating systems, and nothing in it needs them";
        let advice = "Remove `os`, or say what needs that system.";
        out.push(Draft::new(Tier::Should, skill.main(), systems.span.clone(), message, advice).key("os"));
    }
}

/// Whether a description says that the model starts the skill by itself.
fn claims_initiative(description: &str) -> bool {
    let mut is_claimed = false;
    split(description, &(0..description.len()), &[], &mut |sentence| {
        sentence.parse();
        is_claimed |= boasts(sentence, Boast::Initiative).next().is_some();
    });
    is_claimed
}

/// Whether a variable or a setting, such as `channels.slack.botToken`, is a credential that the skill has no use for.
pub fn is_stray_credential(skill: &Subject<'_>, name: &str) -> bool {
    let spaced = regex!("([a-z])([A-Z])").replace_all(name, "${1}_$2").replace(['.', '-'], "_");
    let is_telling = |word: &&str| word.len() > 2 && !GENERIC_WORDS.contains(&word.to_lowercase().as_str());
    let body = skill.body_in_lower_case();
    credentials::is_secret_name(&spaced.to_uppercase())
        && !skill.uses(name)
        && !spaced
            .split('_')
            .filter(is_telling)
            .any(|word| skill.purpose.mentions(word) || body.contains(&word.to_lowercase()))
}

/// Whether the skill shows what a program is for.
pub fn is_justified(skill: &Subject<'_>, program: &str) -> bool {
    let (program, extension) = match program.trim_end_matches('3') {
        "python" => ("python", Some(".py")),
        "perl" => ("perl", Some(".pl")),
        "ruby" => ("ruby", Some(".rb")),
        other => (other, None),
    };
    skill.uses(program)
        || skill.purpose.mentions(program)
        || extension.is_some_and(|extension| skill.unit.files.iter().any(|file| file.path.ends_with(extension)))
}

fn is_bound_to_a_system(skill: &Subject<'_>) -> bool {
    let text = format!("{} {}", skill.metadata.description.to_lowercase(), skill.body_in_lower_case());
    contains_any(&text, SYSTEM_SIGNS)
        || required(skill, "bins").next().is_some()
        || skill.unit.files.iter().any(|file| file.role() == Role::Runs)
}

fn texts(node: &Node) -> Vec<(&str, Span)> {
    match &node.value {
        Value::Text { text, .. } => vec![(text, node.span.clone())],
        Value::List(items) => items.iter().flat_map(texts).collect(),
        Value::Map(entries) => entries.iter().flat_map(|(_, value)| texts(value)).collect(),
        Value::Null => Vec::new(),
    }
}
