//! The uses in code and in Markdown, whether that is a whole file or a string in one.

use super::commands::Commands;
use super::finder::Finder;
use super::{orders, scripts};
use crate::extract::imports;
use crate::extract::markdown::fence_code;
use crate::facts::Manner;
use crate::syntax::Language;
use crate::syntax::markdown::{BlockKind, Document};
use crate::text::{self, among, regex};

pub fn code(finder: &mut Finder, language: Language, code: &str, offset: usize) {
    match language {
        Language::Shell | Language::PowerShell => {
            Commands { finder, inline: scripts::inline }.code(code, offset, language)
        }
        _ => scripts::find(finder, language, code, offset),
    }
}

pub fn markdown(finder: &mut Finder, source: &str, document: &Document) {
    for (path, span) in imports::find(source, document) {
        finder.stand_at(span);
        finder.emit(&path, Manner::Include);
    }
    for block in &document.blocks {
        let inherited = || {
            let lead = &document.blocks[block.lead.filter(|_| block.kind == BlockKind::Item)?];
            orders::of_lead(&source[lead.span.clone()])
        };
        let BlockKind::Fence(label) = &block.kind else {
            orders::find(finder, source, &block.span, &document.links, &inherited);
            continue;
        };
        let (text, start) = (fence_code(source, block), block.span.start);
        let language = Language::named(label).or_else(|| Language::guess(&text));
        code(finder, language.unwrap_or(Language::Shell), &text, start);
        if !matches!(language, Some(Language::Shell | Language::PowerShell)) {
            stray_commands(finder, &text, start);
        }
        if label.is_empty() || among!(label, "text txt plain plaintext markdown md") {
            for (at, line) in text::lines(&source[block.span.clone()]) {
                orders::find(finder, source, &(start + at..start + at + line.len()), &[], &|| None);
            }
        }
    }
}

/// An agent runs a command whatever its fence is labelled, and whatever stands before it on its line.
pub fn stray_commands(finder: &mut Finder, text: &str, offset: usize) {
    let commands = regex!(
        r#"(?m)(?:(?:^|[ \t"'`>+])(?:(?:ba|z|da|k|pw)?sh|python[0-9.]*|node|ruby|perl|cd)[ \t]|(?:^[+> \t]*|run: |RUN )(?:\.\.?/|source )).*"#
    );
    for line in commands.find_iter(text) {
        let command = line.as_str().trim_start_matches([' ', '\t', '"', '\'', '`', '>', '+']);
        let command = command.trim_start_matches("run: ").trim_start_matches("RUN ");
        let quote = line.as_str().chars().next().filter(|c| "\"'`".contains(*c));
        let command = quote.and_then(|quote| command.split(quote).next()).unwrap_or(command);
        code(finder, Language::Shell, command, offset + text::offset_in(text, command));
    }
}
