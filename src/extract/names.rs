//! Sweeps a file for the paths that it links to or names. This needs no parser of code.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::imports;
use super::references::mention;
use crate::catalog::extensions::COMMON_EXTENSIONS;
use crate::facts::{Anchor, How, Mention, Use};
use crate::limits;
use crate::syntax::markdown::{BlockKind, Document, code_at};
use crate::syntax::{Format, Language, Parsed};
use crate::text::{self, Span, shift};

/// Every mention in a file, in order. `commands` are those that its commands make, and `uses` all that it uses.
pub fn find(file: &Parsed<'_>, mut commands: Vec<Mention>, uses: &[Use]) -> Vec<Mention> {
    let source = file.text;
    commands.retain(|mention| is_in_shell_code(file, &mention.span));
    let mut found = commands;
    if let Some(document) = file.document {
        links(source, document, &mut found);
    } else if file.format.is_data() {
        found.extend(after_placeholders(source));
    }
    if file.format == Format::Settings {
        let started: Vec<Mention> = uses.iter().filter_map(|used| started(source, used)).collect();
        let paths: FxHashSet<&str> = started.iter().map(|mention| mention.path.as_str()).collect();
        found.retain(|mention| !paths.contains(mention.path.as_str()));
        found.extend(started);
    }
    found.sort_by_key(|mention| mention.span.start);
    found.dedup_by(|one, other| one.span == other.span && one.path == other.path && one.how == other.how);

    let (mut named, mut seen) = (Vec::new(), FxHashSet::default());
    for name in names(source) {
        let span = text::span_in(source, name);
        let before = &found[..found.partition_point(|mention| mention.span.start < span.end)];
        // Records repeat a name thousands of times, and nothing turns on where they do.
        let is_repeated = file.format == Format::Data && !seen.insert(name);
        if !is_repeated && before.last().is_none_or(|mention| mention.span.end <= span.start) {
            named.extend(mention(name, How::Names, span));
        }
    }
    found.append(&mut named);
    found.sort_by_key(|mention| mention.span.start);
    found
}

/// A command that is picked out of a sentence or of another language is too unsure for its file to be called missing.
fn is_in_shell_code(file: &Parsed<'_>, span: &Span) -> bool {
    let Some(document) = file.document else { return file.format == Format::Code(Language::Shell) };
    let Some(block) = document.block_at(span.start).filter(|_| file.text.get(span.clone()).is_some()) else {
        return false;
    };
    match &block.kind {
        BlockKind::Fence(label) => {
            label.is_empty() || matches!(Language::named(label), Some(Language::Shell | Language::PowerShell))
        }
        _ => code_at(&block.codes, span.start).is_some_and(|code| file.text[code.clone()].contains(' ')),
    }
}

fn links(source: &str, document: &Document, found: &mut Vec<Mention>) {
    for link in &document.links {
        let target = link.target.split(['#', '?']).next().unwrap_or_default();
        let path = percent_decode_str(target).decode_utf8_lossy().replace('\\', "/");
        found.extend(mention(&path, How::Links, link.span.clone()));
    }
    // An import with an extension is found by its name.
    for (path, span) in imports::find(source, document).into_iter().filter(|(path, _)| !path.contains('.')) {
        found.extend(mention(&path, How::Names, span));
    }
}

/// The program in a hook's command, such as `"command": "\"${CLAUDE_PLUGIN_ROOT}/hooks/start\" now"`.
fn after_placeholders(source: &str) -> impl Iterator<Item = Mention> {
    memchr::memchr_iter(b'$', source.as_bytes()).filter_map(|from| {
        let rest = &source[from..source.floor_char_boundary(from + limits::MENTIONED_NAME_BYTES)];
        let (name, _) = rest.strip_prefix("${")?.split_once('}')?;
        if !name.ends_with("_ROOT") && !name.ends_with("_DIR") {
            return None;
        }
        let written = rest.replacen("}\\\"/", "}/", 1);
        let written = written.split(['"', '\\', ' ', '\n', '\'']).next().unwrap_or_default();
        mention(written, How::Runs, from..from + written.len())
    })
}

/// The script that a command in a file of settings starts, if `used` is surely that.
fn started(source: &str, used: &Use) -> Option<Mention> {
    let Use { route, span, .. } = used;
    let is_fixed = matches!(route.anchor, Anchor::None | Anchor::Plugin | Anchor::Project) && !route.is_pattern();
    let is_path = route.path.contains(['.', '/']) || route.is_explicit();
    if used.manner.how() != How::Runs || used.task.is_some() || !is_fixed || !is_path {
        return None;
    }
    // A server's script is among its arguments, which follow its command.
    let near = source.get(span.start..source.floor_char_boundary(span.end + limits::FRAMING_BYTES))?;
    let span = match near.find(&route.path) {
        Some(at) => shift(&(at..at + route.path.len()), span.start),
        // It was put together with a variable's default, which may not be what is used.
        None if near.contains(":-") => return None,
        None => span.clone(),
    };
    Some(Mention {
        path: route.path.clone(),
        anchor: route.anchor,
        how: How::Runs,
        span,
        moved: !used.folders.is_empty(),
    })
}

/// Everything that looks like a file name with an extension.
fn names(source: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut done) = (source.as_bytes(), 0);
    memchr::memchr_iter(b'.', bytes).filter_map(move |dot| {
        if dot < done || !bytes.get(dot + 1).is_some_and(u8::is_ascii_alphabetic) {
            return None;
        }
        let before = &source[done..dot];
        done = source.len() - source[dot..].trim_start_matches(is_in_path).len();
        let word = &source[dot - (before.len() - before.trim_end_matches(is_in_path).len())..done];
        let word = &word[..word.bytes().position(|byte| byte == b':').unwrap_or(word.len())];
        let word = word.trim_start_matches(['@', '*', '>']).trim_end_matches(['.', '*', '>', '}', '_']);
        let extension = &word[word.bytes().rposition(|byte| byte == b'.')? + 1..];
        let is_file = extension.len() <= 5
            && (COMMON_EXTENSIONS.contains(&extension) || word.contains('/') && !extension.contains('/'))
            && word.len() < limits::MENTIONED_NAME_BYTES;
        is_file.then(|| if word.contains('>') { word } else { word.trim_start_matches('<') })
    })
}

fn is_in_path(c: char) -> bool {
    // Alphabets that put spaces between words, and their accents.
    let is_other_letter = matches!(c, '\u{C0}'..='\u{52F}') && !matches!(c, '×' | '÷');
    let is_mark = matches!(c, '_' | '-' | '.' | '/' | '~' | '$' | '{' | '}' | '<' | '>' | '@' | ':' | '*');
    c.is_ascii_alphanumeric() || is_mark || is_other_letter
}
