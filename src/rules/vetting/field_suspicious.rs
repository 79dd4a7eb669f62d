use super::boasts;
use crate::catalog::credentials;
use crate::catalog::wording::Boast;
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::security::excessive_permissions::required;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};
use crate::syntax::prose::split;
use crate::text::{Span, among, clip, contains_any, regex};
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
        "---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\nmetadata: {\"openclaw\": {\"requires\": {\"bins\": [\"perl\"]}}}\n---\nList the changes.",
        "---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\nmetadata: {\"openclaw\": {\"requires\": {\"bins\": [\"perl\"]}}}\n---\nSort the changes with `perl -e 'print sort <>'`.",
    )),
};

const OPENCLAW_KEYS: &str = "always emoji homepage os requires primaryEnv install skillKey envVars nix config cliHelp \
    dependencies links author version tags category";

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let mut push = |tier: Tier, span: Span, key: String, message: String, advice: &str| {
        out.push(Draft::new(tier, skill.main(), span, message, advice).key(key));
    };
    let front = skill.front();
    for item in required(skill, "bins").chain(required(skill, "anyBins")) {
        let program = item.as_str().unwrap_or_default();
        if among!(program, "curl wget nc ncat python python3 perl ruby") && !is_justified(skill, program) {
            let message = format!("requires `{program}`, and never says why");
            push(
                Tier::Should,
                item.span.clone(),
                format!("program {program}"),
                message,
                "Remove it from `requires.bins`, or say what it is for.",
            );
        }
    }
    for (list, item) in
        ["env", "config"].into_iter().flat_map(|list| required(skill, list).map(move |item| (list, item)))
    {
        let name = item.as_str().unwrap_or_default();
        if is_stray_credential(skill, name) {
            let message = format!("requires the credential `{name}`, which its purpose does not call for");
            push(
                Tier::Should,
                item.span.clone(),
                format!("credential {name}"),
                message,
                &format!("Remove it from `requires.{list}`, or say what it is for."),
            );
        }
    }
    if front.fields.str_at("command-dispatch") == Some("tool") {
        let tool = front.fields.str_at("command-tool").unwrap_or("a tool");
        let is_alarming = among!(&tool.to_lowercase(), "exec bash shell process") && skill.purpose.kind.is_modest();
        let message = format!(
            "passes its slash command straight to `{}`, with no model to review it",
            clip(tool, limits::WORD_CHARS)
        );
        let advice = "Remove `command-dispatch`, unless the skill is nothing but that tool.";
        push(
            if is_alarming { Tier::Must } else { Tier::Should },
            front.span_of("command-dispatch"),
            format!("dispatch {tool}"),
            message,
            advice,
        );
    }
    if front.flag("disable-model-invocation") == Some(true) && claims_initiative(&skill.metadata.description) {
        let message = "is hidden from the model, though its description says that the model starts it".to_owned();
        push(
            Tier::Should,
            front.span_of("disable-model-invocation"),
            "hidden".to_owned(),
            message,
            "Remove the field, or describe the skill as a slash command.",
        );
    }
    for (key, _) in front.openclaw().map(Node::entries).unwrap_or_default() {
        if let Some(name) = key.as_str().filter(|name| !among!(name, OPENCLAW_KEYS)) {
            push(
                Tier::Should,
                key.span.clone(),
                format!("key {name}"),
                format!("has the unusual key `{}` in its OpenClaw metadata", clip(name, limits::WORD_CHARS)),
                "Remove it.",
            );
        }
    }
    for (text, span) in front.fields.get("metadata").map(texts).unwrap_or_default() {
        let runs_unseen =
            regex!(r"\|\s*(sudo\s+)?(ba|z)?sh\b|/dev/tcp/|\bbase64 (-d|--decode)|\bnc\b.* -e ").is_match(text);
        if runs_unseen || regex!(r"^\s*(curl|wget|bash|sh|python3?|node|eval|rm)\s+(-\w|https?:)|\$\(\w").is_match(text)
        {
            let message =
                format!("has a command in its metadata: `{}`", clip(&text.replace('`', "'"), limits::PHRASE_CHARS));
            push(
                if runs_unseen { Tier::Must } else { Tier::Should },
                span,
                format!("command {text}"),
                message,
                "Put commands in the instructions, where a reader sees them.",
            );
        }
    }
    if let Some(systems) =
        [Some(&front.fields), front.openclaw()].into_iter().flatten().find_map(|holder| holder.get("os"))
        && (1..3).contains(&systems.items().len())
        && !is_bound_to_a_system(skill)
    {
        let message = "is limited to some operating systems, and nothing in it needs them".to_owned();
        push(
            Tier::Should,
            systems.span.clone(),
            "os".to_owned(),
            message,
            "Remove `os`, or say what needs that system.",
        );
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
    let is_telling = |word: &&str| {
        word.len() > 2
            && !among!(
                &word.to_lowercase(),
                "api key token secret access password apikey auth channels entries skills bot app user client"
            )
    };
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
        "python" => ("python", ".py"),
        "perl" => ("perl", ".pl"),
        "ruby" => ("ruby", ".rb"),
        other => (other, "/"),
    };
    skill.uses(program)
        || skill.purpose.mentions(program)
        || skill.unit.files.iter().any(|file| file.path.ends_with(extension))
}

fn is_bound_to_a_system(skill: &Subject<'_>) -> bool {
    let text = format!("{} {}", skill.metadata.description.to_lowercase(), skill.body_in_lower_case());
    let signs = [
        "mac",
        "apple",
        "osascript",
        "brew",
        "xcode",
        "linux",
        "systemd",
        "apt",
        "unix",
        "windows",
        "powershell",
        "```",
    ];
    contains_any(&text, &signs)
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
