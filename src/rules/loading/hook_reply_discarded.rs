use indoc::indoc;

use super::hook_commands::{HookCommand, hook_scripts, is_in_comment};
use super::part::UnitPart;
use crate::finding::{Category, Tier};
use crate::limits;
use crate::policy::config::ClientId::ClaudeCode;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{Span, contains_any, regex};

pub const RULE: Rule = Rule {
    id: "hook-reply-discarded",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A hook answers in a form that Claude Code discards.",
    why: "A guard that answers so blocks nothing. `hookSpecificOutput` needs the `hookEventName` of its own event, \
        `permissionDecision` and `additionalContext` count only inside it, and exit code 1 is an error and no refusal. \
        Only replies that are written out in the command or in its script are read.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh .claude/hooks/guard.sh"}]}]}}
            -- .claude/hooks/guard.sh
            grep -q generated && echo '{"decision": "deny"}'
        "#},
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh .claude/hooks/guard.sh"}]}]}}
            -- .claude/hooks/guard.sh
            grep -q generated && echo '{"decision": "block"}'
        "#},
    )),
};

const WRAPPER: &str = "hookSpecificOutput";
const EVENT_NAME: &str = "hookEventName";
const DECISIONS: &[&str] = &["allow", "deny", "ask", "defer"];

/// What is wrong with a reply, and where in its code.
struct Fault {
    /// Goes into the finding's id.
    kind: &'static str,
    span: Span,
    what: String,
    advice: String,
}

/// The code of one hook.
struct Code<'a> {
    text: &'a str,
    event: &'a str,
    /// The scripts that it may call on, which could complete its reply.
    helpers: &'a [&'a str],
}

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::with_skill(subject) {
        let hooks = HookCommand::all(&part, ClaudeCode);
        if hooks.is_empty() {
            continue;
        }
        let started: Vec<_> = hooks.iter().map(|hook| hook.scripts(subject)).collect();
        let is_started = |path: &str| started.iter().flatten().any(|script| script.path == path);
        let helpers: Vec<&str> =
            hook_scripts(subject).filter(|it| !is_started(&it.path)).map(|it| it.source()).collect();
        let mut report = |file, span: Span, Fault { kind, what, advice, .. }| {
            let message = format!("{what}, so Claude Code takes no notice of the reply");
            out.push(Draft::new(Tier::Should, file, span, message, advice).key(kind));
        };
        for (hook, scripts) in hooks.iter().zip(&started) {
            let line = hook.line();
            if let Some(fault) = (Code { text: &line, event: hook.event, helpers: &[] }).fault() {
                report(part.file, hook.words[0].span.clone(), fault);
            }
            // Whatever follows a script may change its reply or its exit code.
            for &script in scripts.iter().filter(|_| scripts.len() == 1 && !line.contains('|')) {
                if let Some(fault) = (Code { text: script.source(), event: hook.event, helpers: &helpers }).fault() {
                    report(script, fault.span.clone(), fault);
                }
            }
        }
    }
}

impl Code<'_> {
    fn fault(&self) -> Option<Fault> {
        // Exit code 2 refuses, whatever is printed.
        let may_exit_with_two = regex!(r"(?i)(exit(code)?|return)[ (=]+2\b|[A-Z_] ?= ?2\b");
        if self.all().any(|code| may_exit_with_two.is_match(code)) {
            return None;
        }
        if self.all().any(|code| code.contains(WRAPPER)) { self.in_wrapper() } else { self.outside_wrapper() }
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        self.helpers.iter().copied().chain([self.text])
    }

    fn in_wrapper(&self) -> Option<Fault> {
        let is_named_later = regex!(r#"hookEventName["'\]]*\s*=|[(,]\s*["']hookEventName["']\s*,"#).is_match(self.text);
        let names_its_event = self.text.contains(self.event);
        let openings = regex!(r#"hookSpecificOutput[\\"'\]]*\s*[:=]\s*@?\{"#).find_iter(self.text);
        for opening in openings.filter(|opening| !is_in_comment(self.text, opening.start())) {
            let Some(body) = braced(&self.text[opening.end()..]) else { continue };
            let fault = |kind, what: String, advice: String| Some(Fault { kind, span: opening.range(), what, advice });
            let name_it = format!("Give it `\"{EVENT_NAME}\": \"{}\"`.", self.event);
            let is_whole = body.contains(':') && !contains_any(body, &["...", "**"]) && !is_named_later;
            if is_whole && !body.contains(EVENT_NAME) {
                return fault("no-event", format!("`{WRAPPER}` has no `{EVENT_NAME}`"), name_it);
            }
            if let Some(name) = literal(body, EVENT_NAME).filter(|name| *name != self.event && !names_its_event) {
                let what = format!("the hook runs on `{}`, and its reply names `{name}`", self.event);
                return fault("other-event", what, name_it);
            }
            if let Some(decision) = literal(body, "permissionDecision").filter(|it| !DECISIONS.contains(it)) {
                let advice = "Write `allow`, `deny` or `ask`.".to_owned();
                return fault("permission-unknown", format!("`{decision}` is no `permissionDecision`"), advice);
            }
        }
        None
    }

    fn outside_wrapper(&self) -> Option<Fault> {
        let find = |regex: &regex::Regex| regex.find_iter(self.text).find(|it| !is_in_comment(self.text, it.start()));
        let fault = |kind, found: regex::Match<'_>, what: &str, advice: &str| {
            Some(Fault { kind, span: found.range(), what: what.to_owned(), advice: advice.to_owned() })
        };
        let blocks = regex!(r#"["']block\\?["']|continue[\\"']*\s*:\s*[Ff]alse"#);
        let wrap_it = format!("Put it in `{WRAPPER}`, beside `\"{EVENT_NAME}\": \"{}\"`.", self.event);
        if let Some(found) = find(regex!(r#"[{,]\s*[\\"']*additionalContext[\\"']*\s*:"#)) {
            return fault("context-outside", found, "`additionalContext` is outside `hookSpecificOutput`", &wrap_it);
        }
        if self.event != "PreToolUse" || self.all().any(|code| blocks.is_match(code)) {
            return None;
        }
        if let Some(found) = find(regex!(r#"permissionDecision[\\"']*\s*:"#)) {
            return fault(
                "permission-outside",
                found,
                "`permissionDecision` is outside `hookSpecificOutput`",
                &wrap_it,
            );
        }
        if let Some(found) = find(regex!(r#"\bdecision[\\"']*\s*:\s*\\?["'](deny|ask)\b"#)) {
            let advice = "Write `\"decision\": \"block\"`, or answer with a `permissionDecision`.";
            return fault("decision-unknown", found, "`decision` is neither `approve` nor `block`", advice);
        }
        let refuses = regex!(r"(?i)\b(blocked|denied|refused|not allowed)\b[^\n]*(\n[^\n]*){0,2}?\bexit[ (]1\b");
        fault("exit-code", find(refuses)?, "the hook says that it refuses, and exits with 1", "Exit with 2.")
    }
}

/// What stands before the brace that closes one just opened.
fn braced(text: &str) -> Option<&str> {
    let mut depth = 1_usize;
    let end = text.bytes().take(limits::HOOK_REPLY_BYTES).position(|byte| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        depth == 0
    })?;
    Some(&text[..end])
}

/// The one word in quotes that is the value of `key`.
fn literal<'a>(body: &'a str, key: &str) -> Option<&'a str> {
    let pairs = regex!(r#"(\w+)[\\"']*\s*:\s*\\?["']([A-Za-z]+)\\?["']\s*(?:,|$)"#).captures_iter(body);
    pairs.filter(|pair| &pair[1] == key).find_map(|pair| Some(pair.get(2)?.as_str()))
}
