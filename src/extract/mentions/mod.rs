//! Finds the files that a file links to, runs, reads or names.

mod commands;
mod finder;
pub mod imports;
mod orders;
mod scripts;
mod settings;
mod texts;
pub mod uses;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::markdown;
use super::references::anchor_named;
use crate::facts::{Anchor, How, Mention, Use};
use crate::limits;
use crate::syntax::markdown::BlockKind;
use crate::syntax::programs::{interpreter, program_name, skip_wrappers};
use crate::syntax::shell::{self as parse, Command};
use crate::syntax::{Format, Language, Parsed};
use crate::text::{self, Span, among, paths, shift};

/// Larger data files hold records, not the paths of helpers, unless they set up a command.
const CONFIG_BYTES: usize = 32 << 10;

fn is_bulk(data: &str) -> bool {
    let command_key = || text::regex!(r#"(?:command|bash|powershell|scripts)["']?\s*[:=]|\\u00[67]"#).is_match(data);
    data.len() > CONFIG_BYTES && !command_key()
}

/// Every mention in a file, in order.
pub fn find(file: &Parsed<'_>) -> Vec<Mention> {
    let source = file.text;
    if file.format == Format::Data && is_bulk(source) {
        return Vec::new();
    }
    let mut found = Vec::new();
    if let Some(document) = file.document {
        for link in &document.links {
            let target = link.target.split(['#', '?']).next().unwrap_or_default();
            found.extend(mention(
                &percent_decode_str(target).decode_utf8_lossy().replace('\\', "/"),
                How::Links,
                link.span.clone(),
            ));
        }
        // An import with an extension is found by its name below.
        let imports = imports::find(source, document).into_iter().filter(|(path, _)| !path.contains('.'));
        found.extend(imports.filter_map(|(path, span)| mention(&path, How::Names, span)));
        for block in &document.blocks {
            match &block.kind {
                BlockKind::Fence(label)
                    if label.is_empty()
                        || matches!(Language::named(label), Some(Language::Shell | Language::PowerShell)) =>
                {
                    commands(&markdown::fence_code(source, block), block.span.start, &mut found);
                }
                _ => block.codes.iter().for_each(|code| commands(&source[code.clone()], code.start, &mut found)),
            }
        }
    } else if file.format == Format::Code(Language::Shell) {
        commands(source, 0, &mut found);
    } else if file.format.is_data() {
        // A hook's command: `"command": "\"${CLAUDE_PLUGIN_ROOT}/hooks/start\" now"`.
        for (start, _) in source.match_indices("_ROOT}").chain(source.match_indices("_DIR}")) {
            let from = (start.saturating_sub(23)..start).rfind(|&at| source.as_bytes()[at] == b'$').unwrap_or(start);
            let rest = &source[from..source.floor_char_boundary(from + 300)];
            let written = rest.replacen("}\\\"/", "}/", 1);
            let written = written.split(['"', '\\', ' ', '\n', '\'']).next().unwrap_or_default();
            found.extend(mention(written, How::Runs, from..from + written.len()));
        }
    }
    if file.format == Format::Settings {
        let started = started(file);
        let paths: FxHashSet<&str> = started.iter().map(|mention| mention.path.as_str()).collect();
        found.retain(|mention| !paths.contains(mention.path.as_str()));
        found.extend(started);
    }
    found.sort_by_key(|mention| mention.span.start);

    let mut named = Vec::new();
    for span in names(source) {
        let before = &found[..found.partition_point(|mention| mention.span.start < span.end)];
        if before.last().is_none_or(|mention| mention.span.end <= span.start) {
            named.extend(mention(&source[span.clone()], How::Names, span));
        }
    }
    found.append(&mut named);
    found.sort_by_key(|mention| mention.span.start);
    found
}

/// The scripts that the commands in a file of settings start.
fn started(file: &Parsed<'_>) -> Vec<Mention> {
    let is_fixed = |used: &Use| {
        matches!(used.route.anchor, Anchor::None | Anchor::Plugin | Anchor::Project) && !used.route.is_pattern()
    };
    let scripts = uses::find(file).into_iter().filter(|used| used.manner.how() == How::Runs && is_fixed(used));
    let mention = |Use { route, span, folders, .. }| {
        // A server's script is among its arguments, which follow its command.
        let near = file.text.get(span.start..file.text.floor_char_boundary(span.end + limits::FRAMING_BYTES))?;
        let span = near.find(&route.path).map_or(span.clone(), |at| shift(&(at..at + route.path.len()), span.start));
        Some(Mention { path: route.path, anchor: route.anchor, how: How::Runs, span, moved: !folders.is_empty() })
    };
    scripts
        .filter(|used| used.route.path.contains(['.', '/']) || used.route.is_explicit())
        .filter_map(mention)
        .collect()
}

fn commands(code: &str, offset: usize, found: &mut Vec<Mention>) {
    if !code.contains(['.', '/']) || !code.contains(' ') && !code.contains('\n') {
        return;
    }
    let mut moved = false;
    parse::walk(&parse::parse(code, false).pipelines, &mut |command| {
        let words: Vec<&str> = command.words.iter().map(|word| &code[word.span.clone()]).collect();
        moved |= words.first().is_some_and(|program| among!(program, "cd pushd docker ssh"))
            || words.starts_with(&["git", "clone"]);
        for (word, how) in operands(command, &words) {
            let span = shift(&text::span_in(code, word), offset);
            let path = word.replace(['"', '\''], "").replace("\\ ", " ").replace("\\_", "_").replace('\\', "/");
            found.extend(mention(&path, how, span).map(|mention| Mention { moved, ..mention }));
        }
    });
}

/// The words of a command that are files to run or read.
fn operands<'a>(command: &Command, words: &[&'a str]) -> Vec<(&'a str, How)> {
    let start = words.iter().take_while(|word| among!(word, "$ if then else do !") || word.contains('=')).count();
    let Some((&program, args)) = skip_wrappers(&words[start..]).split_first().filter(|_| !command.is_function) else {
        return Vec::new();
    };
    let name = program_name(program.trim_matches('"'));
    let is_path = |word: &&str| word.contains(['.', '/']);
    let mut plain = args.iter().copied().filter(|arg| !arg.starts_with('-') && *arg != "run");
    if interpreter(&name).is_some() {
        let inline = args.iter().take_while(|arg| arg.starts_with('-')).any(|arg| among!(arg, "-c -e -m -"));
        plain.next().filter(|script| is_path(script) && !inline).map(|script| (script, How::Runs)).into_iter().collect()
    } else if among!(&name, "cat less head tail") {
        plain.filter(is_path).map(|file| (file, How::Reads)).collect()
    } else if name == "cp" {
        plain.next().filter(is_path).map(|original| (original, How::Reads)).into_iter().collect()
    } else {
        let is_script = Language::named(&paths::extension(&name)).is_some();
        let is_called = program.starts_with("./")
            || is_script && program.contains('/') && (!args.is_empty() || start < words.len() - 1)
            || program.contains("}/");
        (is_called && (is_script || paths::extension(&name).is_empty()))
            .then_some((program, How::Runs))
            .into_iter()
            .collect()
    }
}

/// The spans of everything that looks like a file name with an extension.
fn names(source: &str) -> impl Iterator<Item = Span> {
    let bytes = source.as_bytes();
    let in_path = |c: char| match c {
        'a'..='z'
        | 'A'..='Z'
        | '0'..='9'
        | '_'
        | '-'
        | '.'
        | '/'
        | '~'
        | '$'
        | '{'
        | '}'
        | '<'
        | '>'
        | '@'
        | ':'
        | '*' => true,
        // Alphabets that put spaces between words, and their accents.
        _ => matches!(c, '\u{C0}'..='\u{52F}') && !matches!(c, '×' | '÷'),
    };
    let mut done = 0;
    memchr::memchr_iter(b'.', bytes).filter_map(move |dot| {
        if dot < done || !bytes.get(dot + 1).is_some_and(u8::is_ascii_alphabetic) {
            return None;
        }
        let start = done + source[done..dot].trim_end_matches(in_path).len();
        done = source.len() - source[dot..].trim_start_matches(in_path).len();
        let word = source[start..done]
            .split(':')
            .next()
            .unwrap_or_default()
            .trim_start_matches(['@', '*', '>'])
            .trim_end_matches(['.', '*', '>', '}', '_']);
        let word = if word.contains('>') { word } else { word.trim_start_matches('<') };
        let extension = &word[word.rfind('.')? + 1..];
        let is_file = extension.len() <= 5
            && (word.contains('/') && !extension.contains('/')
                || among!(extension, "md txt py sh js mjs cjs ts rb ps1 json yaml yml html csv toml"));
        (is_file && word.len() < 300).then(|| text::span_in(source, word))
    })
}

fn mention(written: &str, how: How, span: Span) -> Option<Mention> {
    let written = written.trim();
    if written.is_empty()
        || written.len() > 1024
        || written.split('/').next().is_some_and(|first| first.contains(':') && !first.starts_with('$'))
    {
        return None;
    }
    let (anchor, path) = match written.split_once('/') {
        Some((first, rest))
            if first.is_empty()
                || first.starts_with(['$', '{', '<', '~'])
                || first.contains("SKILL") && !first.contains('.') =>
        {
            (anchor_named(first), rest)
        }
        _ => (Anchor::None, written),
    };
    let is_pattern = path.contains(['*', '{', '}', '<', '>', '$', '[', '|', '\n', '\\', '…']) || path.contains("...");
    (!is_pattern && !path.is_empty()).then(|| Mention { path: path.to_owned(), anchor, how, span, moved: false })
}
