//! The paths that a document cites: in links, in code, in drawings of folders and in its frontmatter.
//!
//! A citation brings no file into a unit. It is only held against the tree, so it may be a folder or a bare name.

use percent_encoding::percent_decode_str;

use crate::catalog::keys::GLOBS;
use crate::catalog::lexicon::PROSE_LABELS;
use crate::catalog::projects::{FILE_EXTENSIONS, FILE_NAMES, FOLDER_WORDS, OUTPUT_WORDS};
use crate::facts::{Anchor, How, Mention};
use crate::limits;
use crate::syntax::Language;
use crate::syntax::markdown::{BlockKind, Document, Link};
use crate::text::{self, Span, paths};

/// Where a path stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    /// The target of a link.
    Link,
    /// After an `@`.
    Import,
    /// A command runs it.
    Run,
    /// By itself, in backticks or in a sentence.
    Alone,
    /// Any other word of a command, or the fixed start of a pattern.
    Word,
    /// A line in a drawing of folders.
    Drawing,
    /// A command makes it.
    Output,
    /// A script imports, sources or starts it.
    Module,
}

#[derive(Clone, Debug)]
pub struct Citation {
    /// With no `./` before it and no `/` after it.
    pub path: String,
    /// Of the path. In a drawing, of its last names.
    pub span: Span,
    pub setting: Setting,
    /// It is written with a `/` after it, or is entered.
    pub is_folder: bool,
    /// It starts at the top of the project, as a link with `mdc:` does.
    pub is_from_top: bool,
    /// It may be meant in some other project: a `cd` comes before it, or it is a website's address.
    pub may_be_elsewhere: bool,
}

impl Citation {
    pub fn new(path: String, span: Span, setting: Setting) -> Self {
        Self { path, span, setting, is_folder: false, is_from_top: false, may_be_elsewhere: false }
    }
}

/// In the order of the text. `front` is the span of the frontmatter.
pub fn find(source: &str, front: &Span, document: &Document, mentions: &[Mention]) -> Vec<Citation> {
    let mut found: Vec<Citation> = document.links.iter().filter_map(|link| linked(source, link)).collect();
    globs(source, front, &mut found);
    for block in &document.blocks {
        let BlockKind::Fence(label) = &block.kind else {
            for code in &block.codes {
                words(source, &source[code.clone()], true, &mut found);
            }
            continue;
        };
        let (code, is_plain) = (&source[block.span.clone()], PROSE_LABELS.contains(&label.as_str()));
        if code.contains(['├', '└']) || is_plain && is_indented_listing(code) {
            drawing(source, code, &mut found);
        } else if is_plain || Language::named(label) == Some(Language::Shell) {
            for line in code.lines() {
                words(source, line, false, &mut found);
            }
        }
    }
    found.sort_by_key(|citation| citation.span.start);
    add_mentions(source, document, mentions, &mut found);
    found.sort_by_key(|citation| citation.span.start);
    found.truncate(limits::CLAIMS);
    found
}

/// Marks what commands run, and adds the paths that stand in sentences with no backticks.
fn add_mentions(source: &str, document: &Document, mentions: &[Mention], found: &mut Vec<Citation>) {
    let known = found.len();
    for mention in mentions.iter().filter(|mention| mention.anchor == Anchor::None && mention.how != How::Links) {
        let next = found[..known].partition_point(|citation| citation.span.end <= mention.span.start);
        if let Some(citation) = found[..known].get_mut(next).filter(|citation| citation.span.start < mention.span.end) {
            citation.may_be_elsewhere |= mention.moved;
            if mention.how == How::Runs && citation.setting == Setting::Word {
                citation.setting = Setting::Run;
            }
            continue;
        }
        let Some(block) = document.block_at(mention.span.start) else { continue };
        let Some(word) = source.get(mention.span.clone()).filter(|_| !block.is_code_at(mention.span.start)) else {
            continue;
        };
        if source[..mention.span.start].ends_with('@') {
            found.extend(cited(source, word, Setting::Import));
        } else if word.contains('/') {
            found.extend(cited(source, word, Setting::Alone));
        }
    }
}

fn linked(source: &str, link: &Link) -> Option<Citation> {
    let target = link.target.split(['#', '?']).next().unwrap_or_default();
    let inner = target.strip_prefix("mdc:").unwrap_or(target);
    let written = inner.trim_start_matches("./").trim_matches('/');
    let path = percent_decode_str(written).decode_utf8_lossy().replace('\\', "/");
    if path.is_empty() || path.len() > limits::PATH_BYTES || inner.starts_with("//") || path.contains(NOT_IN_LINK) {
        return None;
    }
    // The target of a link by reference stands in its definition.
    let at = source[link.span.clone()].rfind(written).map(|at| link.span.start + at);
    Some(Citation {
        path,
        span: at.map_or(link.span.clone(), |at| at..at + written.len()),
        setting: Setting::Link,
        is_folder: inner.ends_with('/'),
        is_from_top: inner.len() < target.len() || inner.starts_with('/'),
        may_be_elsewhere: inner.starts_with('/'),
    })
}

const NOT_IN_LINK: &[char] = &[':', '*', '{', '<', '$', '~', '…', '|'];

/// The folders and files that a rule is for.
fn globs(source: &str, front: &Span, found: &mut Vec<Citation>) {
    let mut is_in_globs = false;
    for line in source[front.clone()].lines() {
        if line.starts_with(char::is_alphabetic) {
            is_in_globs = GLOBS.contains(&line.split(':').next().unwrap_or_default());
        }
        if is_in_globs {
            let globs = line.split([',', ' ', '"', '\'']).map(|glob| glob.trim_start_matches('['));
            found.extend(globs.filter(|glob| glob.contains('/')).filter_map(|glob| cited(source, glob, Setting::Word)));
        }
    }
}

fn words(source: &str, code: &str, is_inline: bool, found: &mut Vec<Citation>) {
    let mut all = code.split_whitespace().peekable();
    let (mut program, mut previous) = ("", "");
    while let Some(whole) = all.next() {
        if matches!(previous, "" | "$" | "&&" | "|" | ";") {
            program = whole;
        }
        let (before, word) = whole.split_once('=').unwrap_or((previous, whole));
        let word = word.trim_start_matches(['"', '\'', '(']).trim_end_matches(['"', '\'', ')', ',', ';']);
        let is_last = all.peek().is_none_or(|next| matches!(*next, "&&" | "|" | ";" | "#"));
        let is_made = OUTPUT_WORDS.contains(&before) || program == "mkdir" || matches!(program, "cp" | "mv") && is_last;
        let setting = match (is_made, is_inline && word.len() == code.len()) {
            (true, _) => Setting::Output,
            (false, true) => Setting::Alone,
            (false, false) => Setting::Word,
        };
        if FOLDER_WORDS.contains(&before) {
            found.extend(cited(source, word, Setting::Word).map(|folder| Citation { is_folder: true, ..folder }));
        } else if word.contains('/') || is_file_name(word.split(':').next().unwrap_or_default()) {
            found.extend(cited(source, word, setting));
        }
        previous = whole;
    }
}

/// Whether a name is a file's, and not a method's or a host's.
pub fn is_file_name(name: &str) -> bool {
    if !name.contains('.') {
        return FILE_NAMES.contains(&name);
    }
    let extension = paths::extension(name);
    FILE_EXTENSIONS.contains(&extension.as_str()) || Language::named(&extension).is_some()
}

/// `word` is a slice of `source`. Of a pattern, this gives the folder that it starts in.
fn cited(source: &str, word: &str, setting: Setting) -> Option<Citation> {
    if word.contains("://") || word.len() > limits::PATH_BYTES {
        return None;
    }
    let word = word.split([':', '#']).next().unwrap_or_default().trim_start_matches("./");
    let is_in_name = |c: char| c.is_alphanumeric() || "_-./@+[]()".contains(c);
    let (word, setting) = match word.find(|c| !is_in_name(c)).or_else(|| word.find("...")) {
        Some(at) if setting == Setting::Output => (&word[..=word[..at].rfind('/')?], setting),
        Some(at) => (&word[..=word[..at].rfind('/')?], Setting::Word),
        None => (word, setting),
    };
    let path = word.trim_end_matches('/');
    let is_path = path.contains(char::is_alphabetic) && !path.starts_with(['/', '-', '@']) && !path.contains("//");
    is_path.then(|| Citation {
        is_folder: path.len() < word.len(),
        ..Citation::new(path.to_owned(), text::span_in(source, path), setting)
    })
}

/// A folder on one line, and what it holds indented below it.
fn is_indented_listing(code: &str) -> bool {
    let mut lines = code.lines().filter(|line| !line.trim().is_empty());
    let is_folder = |line: &str| line.split_whitespace().next().is_some_and(|word| word.ends_with('/'));
    lines.next().is_some_and(is_folder) && lines.any(|line| line.starts_with(' '))
}

/// Each line of a drawing names something in the nearest folder above it that stands further left.
fn drawing(source: &str, code: &str, found: &mut Vec<Citation>) {
    let is_line = |c: char| c.is_whitespace() || ('\u{2500}'..='\u{257F}').contains(&c) || "|`+-".contains(c);
    let mut open: Vec<(usize, String)> = Vec::new();
    for line in code.lines() {
        let rest = line.trim_start_matches(is_line);
        let Some(word) = rest.split_whitespace().next().filter(|word| !word.starts_with('#')) else { continue };
        let column = line[..line.len() - rest.len()].chars().count();
        open.truncate(open.partition_point(|(above, _)| *above < column));
        let Some(mut citation) = cited(source, word, Setting::Drawing) else { continue };
        let is_top = open.is_empty();
        citation.path = paths::join(open.last().map_or("", |(_, folder)| folder), &citation.path);
        if citation.path.len() <= limits::PATH_BYTES {
            open.push((column, citation.path.clone()));
        }
        if !is_top || citation.is_folder || is_file_name(word) {
            found.push(Citation { setting: Setting::Drawing, ..citation });
        }
    }
}
