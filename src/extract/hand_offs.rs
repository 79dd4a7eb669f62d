//! Finds the skills, commands and subagents that a file calls by name.
//!
//! A comparison asks this of every entry in a tree, so it starts from a few literals and parses nothing.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::facts::HandOff;
use crate::limits;
use crate::syntax::data::Node;
use crate::text;

static CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::new(["skill", "Skill", "agent", "Agent", "command", "`/", " /", "`$"])
        .expect("the words are constants")
});

/// What sets a name off from the word before it.
const OPENERS: &[&str] = &["`", "\"", "'", "(", "(\"", "('", "=\"", "='", "\">"];

/// In the order of the text. `fields` is its frontmatter.
pub fn find(source: &str, fields: &Node) -> Vec<HandOff> {
    let cued = CUES.find_iter(source).flat_map(|cue| {
        let (before, after) = (&source[..cue.start()], &source[cue.end()..]);
        match &source[cue.range()] {
            "`/" | "`$" => [leading(after), None],
            " /" => [leading(after).filter(|name| name.contains(['-', ':'])), None],
            // A bare word beside "command" is most often the shell's.
            "command" => [named_before(before, after).filter(|name| name.contains(':')), None],
            _ => [named_before(before, after), named_after(after)],
        }
    });
    let qualified = memchr::memchr_iter(b':', source.as_bytes()).filter_map(|colon| {
        let is_inside = source[colon + 1..].starts_with(|c: char| c.is_ascii_lowercase());
        let start = is_inside.then(|| source[..colon].trim_end_matches(is_word).len())?;
        // With no cue beside it, only a name of several words is told from a label or a script's name.
        let is_whole = start < colon && !source[..start].ends_with([':', '/', '.', '@']);
        is_whole.then(|| leading(&source[start..]))?.filter(|name| name[colon - start..].contains('-'))
    });
    let list = |key: &str| fields.get(key).map(Node::items).unwrap_or_default();
    // Copilot offers these as buttons once the subagent has answered.
    let successors = list("handoffs").iter().filter_map(|hand_off| hand_off.get("agent"));
    let preloaded = list("skills").iter().chain(successors).filter_map(|item| {
        let written = source.get(item.span.clone())?.trim_matches(['"', '\'']);
        leading(written).filter(|name| *name == written)
    });
    let names = cued.flatten().chain(qualified).chain(preloaded);
    let mut found: Vec<HandOff> = names.take(limits::HAND_OFFS).map(|name| hand_off(source, name)).collect();
    found.sort_by_key(|found| found.span.start);
    found.dedup_by_key(|found| found.span.start);
    found
}

fn hand_off(source: &str, written: &str) -> HandOff {
    let (plugin, name) = written.split_once(':').map_or((None, written), |(plugin, name)| (Some(plugin), name));
    // A command in a folder is called `plugin:folder:name`.
    let name = name.rsplit(':').next().unwrap_or(name);
    HandOff { plugin: plugin.map(str::to_owned), name: name.to_owned(), span: text::span_in(source, written) }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// The name that `text` starts with, unless it is the start of a path or a pattern.
fn leading(text: &str) -> Option<&str> {
    let near = &text[..text.floor_char_boundary(limits::NAME_BYTES)];
    let rest = near.trim_start_matches(|c| is_word(c) || c == ':');
    let name = near[..near.len() - rest.len()].trim_end_matches(':');
    let goes_on = rest.starts_with(['/', '<', '{', '[', '$', '='])
        || rest.starts_with('*') && !rest.starts_with("**")
        || rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word));
    let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
        && !name.contains(|c: char| c.is_ascii_uppercase());
    (is_name && !goes_on).then_some(name)
}

/// As in "the `tidy` skill" and "the style-check subagent".
fn named_before<'a>(before: &'a str, after: &str) -> Option<&'a str> {
    let before = before.trim_end_matches("sub-").trim_end_matches("sub").trim_end_matches("slash ");
    let marked = before.strip_suffix(' ').filter(|_| !after.starts_with(is_word))?;
    let bare = marked.trim_end_matches(['`', '*', '"', '\'']);
    let start = bare.trim_end_matches(|c| is_word(c) || c == ':').len();
    let is_alone = !bare[..start].strip_suffix('/').unwrap_or(&bare[..start]).ends_with(|c| is_word(c) || c == '.');
    let name = leading(&bare[start..]).filter(|_| is_alone)?;
    (bare.len() < marked.len() || name.contains(['-', ':'])).then_some(name)
}

/// As in "skill `tidy`", `Skill(tidy)`, `subagent_type: "tidy"`.
fn named_after(after: &str) -> Option<&str> {
    let after = after.strip_prefix("_type").unwrap_or(after);
    let rest = after.trim_start_matches([' ', '`', '*', '"', '\'', ':', '=', '(', '>']);
    let between = &after[..after.len() - rest.len()];
    let name = leading(rest)?;
    let is_set_off = OPENERS.contains(&between.trim_matches([' ', '*']))
        && (between.starts_with([' ', '(', '=']) || between == "\">");
    (is_set_off || between.contains([':', '=']) && (name.contains(['-', ':']) || between.ends_with(['"', '\'', '`'])))
        .then_some(name)
}
