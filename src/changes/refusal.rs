//! Whether a hook can refuse. Every client takes exit code 2, or an answer that says to deny or block, as a refusal.

use rustc_hash::FxHashMap;

use super::outline::{Hook, Refusal, inner_name};
use crate::catalog::keys::PLAIN_PROGRAMS;
use crate::limits;
use crate::text::{paths, regex};
use crate::unit::{File, Location};

/// What some code shows of how it answers.
#[derive(Clone, Copy, Default)]
struct Signs {
    exits_with_two: bool,
    /// Its exit code is a variable's, or another program's.
    passes_a_code_on: bool,
    /// It returns or assigns 2, which may be that code.
    holds_two: bool,
    answers_no: bool,
}

impl Signs {
    fn of(code: &str) -> Self {
        let exit = regex!(r"(?i)(?-u:\b)(?:_?exit|SystemExit|exitCode\s*=)[ \t]*\(?[ \t]*([^\s;)]*)");
        let mut signs = Self::default();
        for line in live_lines(code) {
            for found in exit.captures_iter(line) {
                let is_call = found[0].contains(['(', '=']) || found[1].trim_start_matches('"').starts_with('$');
                signs.exits_with_two |= found[1].trim_matches(['"', '\'']) == "2";
                signs.passes_a_code_on |= is_call && !found[1].bytes().all(|byte| byte.is_ascii_digit());
            }
            signs.passes_a_code_on |= line.starts_with("exec ");
            signs.holds_two |= regex!(r"(?:return |[^=!<>]=|\? |else ) ?2(?-u:\b)").is_match(line);
            signs.answers_no |= regex!(concat!(
                r#"(?i-u)["'`](?:deny|block|ask)\\?["'`]"#,
                r#"|(?:decision|permission)["']?\s*[:=]\s*(?:deny|block|ask)\b"#,
                r#"|\bcontinue\\?["']?\s*:\s*\$?false"#,
            ))
            .is_match(line);
        }
        signs
    }

    fn and(self, other: Self) -> Self {
        Self {
            exits_with_two: self.exits_with_two || other.exits_with_two,
            passes_a_code_on: self.passes_a_code_on || other.passes_a_code_on,
            holds_two: self.holds_two || other.holds_two,
            answers_no: self.answers_no || other.answers_no,
        }
    }
}

/// The lines that are no comments, up to one that ends the program whatever its input.
fn live_lines(code: &str) -> Vec<&str> {
    let always_exits = regex!(r"^(?:exit(?: +0)?|(?:sys\.|process\.|os\._)?exit\(0?\)|raise SystemExit(?:\(0?\))?);?$");
    let mut lines: Vec<&str> = Vec::new();
    for line in code.lines() {
        let code = line.split(" # ").next().unwrap_or(line).split(" // ").next().unwrap_or(line).trim_end();
        let opens_a_block =
            |last: &&str| ["then", "else", "do", "{", ")", "&&", "||", "\\"].iter().any(|end| last.ends_with(end));
        if always_exits.is_match(code) && !lines.last().is_some_and(|last| opens_a_block(last) && !is_call(last)) {
            break;
        }
        let code = code.trim_start();
        if !code.is_empty() && !code.starts_with('#') && !code.starts_with("//") {
            lines.push(code);
        }
    }
    lines
}

/// A line that ends in a bracket which it opened itself is no pattern of a `case`.
fn is_call(line: &str) -> bool {
    line.ends_with(')') && line.contains('(') && !line.starts_with("if")
}

/// A unit's scripts, by the names that other code could call them by.
struct Scripts<'a> {
    files: &'a [&'a File],
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The signs of each that has been read, and the scripts that it names.
    read: FxHashMap<usize, (Signs, Vec<usize>)>,
}

impl Scripts<'_> {
    fn named_in<'c>(&self, lines: impl IntoIterator<Item = &'c str>) -> Vec<usize> {
        let mut named = Vec::new();
        for line in lines {
            let may_import = line.contains("import") || line.contains("require");
            for word in line.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)) {
                let module = word.rsplit(['.', '/']).next().filter(|_| may_import).unwrap_or_default();
                let Some(namesakes) = self.by_name.get(paths::name(word)).or(self.by_name.get(module)) else {
                    continue;
                };
                let is_whole_name = |&index: &usize| paths::name(&self.files[index].path) == paths::name(word);
                let shared_tail = |&index: &usize| {
                    self.files[index].path.rsplit('/').zip(word.rsplit('/')).take_while(|(a, b)| a == b).count()
                };
                let candidates = namesakes.iter().copied().filter(|index| may_import || is_whole_name(index));
                named.extend(candidates.take(limits::HOOK_SCRIPTS).max_by_key(shared_tail));
            }
        }
        named
    }

    /// The scripts that `command` leads to, with the signs of them all.
    fn behind(&mut self, command: &str) -> (Vec<usize>, Signs) {
        let (mut found, mut signs) = (Vec::new(), Signs::default());
        let mut left = std::collections::VecDeque::from(self.named_in([command]));
        while let Some(index) = left.pop_front().filter(|_| found.len() < limits::HOOK_SCRIPTS) {
            if found.contains(&index) {
                continue;
            }
            found.push(index);
            if !self.read.contains_key(&index) {
                let code = self.files[index].source();
                let mut named = self.named_in(live_lines(code));
                named.sort_unstable();
                named.dedup();
                self.read.insert(index, (Signs::of(code), named));
            }
            let (own, named) = &self.read[&index];
            signs = signs.and(*own);
            left.extend(named);
        }
        (found, signs)
    }
}

/// Fills in the scripts of each hook, and whether it can refuse.
pub(super) fn assess(hooks: &mut [Hook], location: &Location, files: &[&File]) {
    let mut scripts = Scripts { files, by_name: FxHashMap::default(), read: FxHashMap::default() };
    for (index, file) in files.iter().enumerate().filter(|_| !hooks.is_empty()) {
        for name in [paths::name(&file.path), paths::stem(&file.path)] {
            scripts.by_name.entry(name).or_default().push(index);
        }
    }
    for hook in hooks {
        let (found, signs) = scripts.behind(&hook.action.text);
        hook.scripts = found.into_iter().map(|index| inner_name(location, &files[index].path)).collect();
        hook.refusal = refusal(hook, signs.and(Signs::of(&hook.action.text)));
    }
}

fn refusal(hook: &Hook, signs: Signs) -> Refusal {
    let command = hook.action.text.as_str();
    let is_off = hook.option("async") == Some("true") || hook.option("enabled") == Some("false");
    let loses_its_code = regex!(r"(?:\|\||;)\s*(?:true|:|exit(?: 0)?)\s*;?\s*['\x22]?$|[^&]&$").is_match(command);
    let loses_its_answer = regex!(r"(?:^|[^2])>\s*/dev/null").is_match(command);
    let is_unseen = hook.scripts.is_empty() && !runs_only_plain_programs(command);
    let exits_with_two = signs.exits_with_two || signs.passes_a_code_on && signs.holds_two;
    match hook.handler.as_str() {
        _ if is_off || !hook.is_heeded() => Refusal::Cannot,
        "prompt" | "agent" => Refusal::Can,
        "http" | "mcp_tool" => Refusal::Unknown,
        // `test && exit 2 || exit 0` has left before it gets to the end.
        _ if Signs::of(command).exits_with_two => Refusal::Can,
        _ if exits_with_two && !loses_its_code || signs.answers_no && !loses_its_answer => Refusal::Can,
        _ if (is_unseen || signs.passes_a_code_on) && !loses_its_code => Refusal::Unknown,
        _ => Refusal::Cannot,
    }
}

fn runs_only_plain_programs(command: &str) -> bool {
    let unquoted = regex!(r#"'[^']*'|"(?:[^"\\]|\\.)*"|[0-9]?>&[0-9]"#).replace_all(command, "_");
    let mut programs = unquoted.split([';', '|', '&']).filter_map(|part| part.split_whitespace().next());
    programs.all(|program| PLAIN_PROGRAMS.contains(&program))
}
