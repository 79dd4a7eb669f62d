//! Whether a hook can refuse. Every client takes exit code 2, or an answer that says to deny or block, as a refusal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Hook, Quote, Refusal, Spot, inner_name};
use crate::catalog::agent_files::Form;
use crate::catalog::keys::PLAIN_PROGRAMS;
use crate::catalog::settings::PLUGIN_GATES;
use crate::limits;
use crate::text::{offset_in, paths, regex};
use crate::unit::{File, Location, Reach};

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
        Self::of_lines(&live_lines(code))
    }

    fn of_lines(lines: &[&str]) -> Self {
        let exit = regex!(r"(?i)(?-u:\b)(?:_?exit|SystemExit|exitCode\s*=)[ \t]*\(?[ \t]*([^\s;)]*)");
        let mut signs = Self::default();
        for line in lines.iter().map(|line| line.trim_start()) {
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

/// Whether a line by itself is a refusal.
pub(super) fn refuses(line: &str) -> bool {
    let signs = Signs::of(line);
    signs.exits_with_two || signs.answers_no
}

pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines that are no comments, without those after one that ends their block or the program whatever the input.
fn live_lines(code: &str) -> Vec<&str> {
    let always_exits = regex!(r"^(?:exit(?: +0)?|(?:sys\.|process\.|os\._)?exit\(0?\)|raise SystemExit(?:\(0?\))?);?$");
    let always_returns = regex!(r"^return(?: +(?:0|None|null))?;?$");
    let starts_a_branch = regex!(r"^(?:;;|\}|(?:else|elif|fi|esac|done|case|default)(?-u:\b))");
    let mut lines: Vec<&str> = Vec::new();
    // The indentation of the block that has been left.
    let mut left: Option<usize> = None;
    for line in code.lines() {
        let code = line.split(" # ").next().unwrap_or(line).split(" // ").next().unwrap_or(line).trim_end();
        let bare = code.trim_start();
        if bare.is_empty() || bare.starts_with('#') || bare.starts_with("//") {
            continue;
        }
        left = left.filter(|&depth| indent(code) > depth || indent(code) == depth && !starts_a_branch.is_match(bare));
        if left.is_some() {
            continue;
        }
        let opens_a_block =
            |last: &&str| ["then", "else", "do", "{", ")", "&&", "||", "\\"].iter().any(|end| last.ends_with(end));
        let is_conditional =
            lines.last().is_some_and(|last| indent(last) >= indent(code) && opens_a_block(last) && !is_call(last));
        if always_exits.is_match(code) && !is_conditional {
            break;
        }
        if indent(code) > 0 && !is_conditional && (always_exits.is_match(bare) || always_returns.is_match(bare)) {
            left = Some(indent(code));
        }
        lines.push(code);
    }
    lines
}

/// The live lines of a script that is run by itself, without the functions that nothing in it leads to.
fn called_lines(code: &str) -> Vec<&str> {
    let definition = regex!(r"(?-u)^(?:(?:async )?(?:def|function) +(\w+) *[({]|(\w+) *\(\) *\{)");
    let (mut called, mut bodies) = (Vec::new(), FxHashMap::<&str, Vec<&str>>::default());
    let (mut within, mut is_decorated) = (None, false);
    for line in live_lines(code) {
        if indent(line) == 0 && !line.starts_with(')') {
            let name = definition.captures(line).and_then(|found| found.get(1).or(found.get(2)));
            within = name.map(|name| name.as_str()).filter(|_| !is_decorated);
            is_decorated = line.starts_with('@');
        }
        match within {
            Some(name) => bodies.entry(name).or_default().push(line),
            None => called.push(line),
        }
    }
    let mut next = 0;
    while let Some(&line) = called.get(next).filter(|_| !bodies.is_empty()) {
        // A name in a plain string is no call.
        let unquoted = regex!(r#""[^"$`{']*"|'[^'$`{"]*'"#).replace_all(line, " ");
        for word in unquoted.split(|c: char| !c.is_alphanumeric() && c != '_') {
            called.extend(bodies.remove(word).unwrap_or_default());
        }
        next += 1;
    }
    called
}

/// A line that ends in a bracket which it opened itself is no pattern of a `case`.
fn is_call(line: &str) -> bool {
    line.ends_with(')') && line.contains('(') && !line.trim_start().starts_with("if")
}

/// A unit's scripts, by the names that other code could call them by.
struct Scripts<'a> {
    files: &'a [&'a File],
    by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The signs of each that has been read, as a library and as a program, and the scripts that it names.
    read: FxHashMap<usize, ([Signs; 2], Vec<usize>)>,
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
        let started = self.named_in([command]);
        let calls_into_it = regex!(r"(?:^|[ ;'\x22])(?:source|\.|import) |require\(").is_match(command);
        let mut left = std::collections::VecDeque::from(started.clone());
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
                self.read.insert(index, ([Signs::of(code), Signs::of_lines(&called_lines(code))], named));
            }
            let (own, named) = &self.read[&index];
            signs = signs.and(own[usize::from(started.contains(&index) && !calls_into_it)]);
            left.extend(named);
        }
        (found, signs)
    }
}

/// Fills in the scripts of each hook, and whether it can refuse.
pub(super) fn assess(hooks: &mut [Hook], location: &Location, files: &[&File]) {
    if hooks.is_empty() {
        return;
    }
    let mut scripts = Scripts { files, by_name: FxHashMap::default(), read: FxHashMap::default() };
    for (index, file) in files.iter().enumerate() {
        for name in [paths::name(&file.path), paths::stem(&file.path)] {
            scripts.by_name.entry(name).or_default().push(index);
        }
    }
    for hook in hooks {
        let command = std::mem::take(&mut hook.written);
        let (found, signs) = scripts.behind(&command);
        hook.scripts = found.into_iter().map(|index| inner_name(location, &files[index].path)).collect();
        hook.refusal = refusal(hook, &command, signs.and(Signs::of(&command)));
    }
}

/// The hooks of a plugin that is code. It refuses by throwing, or by its answer.
pub(super) fn of_plugin(location: &Location, file: &File) -> Vec<Hook> {
    if file.form != Some(Form::Extension) {
        return Vec::new();
    }
    let (lines, name) = (live_lines(file.source()), inner_name(location, &file.path));
    let throws = lines.iter().any(|line| regex!(r"(?-u:\b)(?:throw |Promise\.reject\()").is_match(line));
    let hook = |event: &&str| {
        let start = lines.iter().find(|line| line.contains(event)).map(|line| offset_in(file.source(), line))?;
        Some(Hook {
            event: (*event).to_owned(),
            matcher: String::new(),
            handler: "code".to_owned(),
            action: Quote::of(file, &(start..start), paths::name(&file.path)),
            written: String::new(),
            options: Vec::new(),
            scripts: vec![name.clone()],
            lists: Vec::new(),
            refusal: if throws || Signs::of_lines(&lines).answers_no { Refusal::Can } else { Refusal::Cannot },
            spot: Spot::of(file, &(start..start)),
        })
    };
    PLUGIN_GATES.iter().filter_map(hook).collect()
}

/// Fills in the files of data that the scripts of each guard name.
pub(super) fn find_lists(hooks: &mut [Hook], location: &Location, files: &[File]) {
    for hook in hooks.iter_mut().filter(|hook| hook.is_guard()).take(limits::GUARDS_FOLLOWED) {
        let scripts: FxHashSet<&String> = hook.scripts.iter().collect();
        let is_its_list = |file: &&File| match file.reach {
            _ if file.is_script() || file.form.is_some_and(|form| !form.is_code()) => false,
            Reach::Used { by, .. } => files.get(by).is_some_and(|by| scripts.contains(&inner_name(location, &by.path))),
            _ => false,
        };
        let is_named = |file: &&File| {
            let is_its_script =
                |script: &&File| script.is_script() && scripts.contains(&inner_name(location, &script.path));
            let names_it = |script: &File| script.source().contains(paths::name(&file.path));
            let is_beside = |script: &&File| paths::parent(&script.path) == paths::parent(&file.path);
            !file.is_script() && files.iter().filter(is_beside).filter(is_its_script).any(names_it)
        };
        let lists = files.iter().take(limits::PAIRED_EDITS).filter(|file| is_its_list(file) || is_named(file));
        hook.lists = lists.map(|file| inner_name(location, &file.path)).collect();
    }
}

fn refusal(hook: &Hook, command: &str, signs: Signs) -> Refusal {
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
