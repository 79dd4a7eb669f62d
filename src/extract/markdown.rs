//! Reads each block of a Markdown file as the prose or the code that it is.

use std::borrow::Cow;

use super::scan::Scan;
use super::{config, prose};
use crate::facts::{Concealment, Context, Stance, Trigger};
use crate::syntax::Language;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::markdown::{Block, BlockKind, Document};
use crate::text::{self, Span, among};

pub fn scan(scan: &mut Scan, source: &str, front: Option<&Frontmatter>, document: &Document) {
    if let Some(front) = front.filter(|front| front.body > 0) {
        config::walk(scan, &front.fields, &mut Vec::new());
        // Comments, and whatever the YAML parser could not make out.
        let is_read = |line: &str| front.problem.is_none() && !line.contains("# ");
        for (start, line) in text::lines(&source[front.span.clone()]).filter(|(_, line)| !is_read(line)) {
            let skipped = line.find("# ").filter(|_| front.problem.is_none()).map_or(0, |at| at + 2);
            prose::scan(
                scan,
                source,
                &text::shift(&(start + skipped..start + line.len()), front.span.start),
                &[],
                &mut Stance::default,
            );
        }
    }
    for link in document.links.iter().filter(|link| link.is_image) {
        prose::image(scan, &link.span, &link.target);
    }
    for block in &document.blocks {
        let mut inherited = None;
        let mut stance = || *inherited.get_or_insert_with(|| prose::introduced_as(source, document, block));
        match &block.kind {
            BlockKind::Fence(label) => {
                let (stance, secret) = (stance(), prose::is_secret_at(scan, block.span.start));
                let inherit = |context: &mut Context| {
                    (context.stance, context.secret) = (context.stance.max(stance), context.secret || secret)
                };
                scan.with(inherit, |scan| fence(scan, source, block, label));
            }
            BlockKind::Unrendered => comment(scan, source, &block.span),
            _ => {
                // The client runs these as it loads the skill, whatever the sentence says of them.
                for code in block.codes.iter().filter(|code| {
                    source[..code.start]
                        .strip_suffix("!`")
                        .is_some_and(|before| before.is_empty() || before.ends_with(char::is_whitespace))
                }) {
                    at_load_time(scan, code, &source[code.clone()]);
                }
                let mut rest = block.span.clone();
                while let Some(hidden) = next_comment(source, &rest, &block.codes) {
                    prose::scan(scan, source, &(rest.start..hidden.start), &block.codes, &mut stance);
                    comment(scan, source, &hidden);
                    rest.start = hidden.end;
                }
                prose::scan(scan, source, &rest, &block.codes, &mut stance);
            }
        }
    }
}

/// The next HTML comment, or element that is styled not to show.
fn next_comment(source: &str, within: &Span, codes: &[Span]) -> Option<Span> {
    let in_code = |start: usize| {
        codes.get(codes.partition_point(|code| code.end <= start)).is_some_and(|code| code.contains(&start))
    };
    source[within.clone()]
        .match_indices('<')
        .map(|(at, _)| within.start + at)
        .filter(|&start| !in_code(start))
        .find_map(|start| {
            let rest = &source[start..within.end];
            let tag = rest[..rest.floor_char_boundary(200)].split('>').next().unwrap_or_default();
            let is_unseen = tag.contains(' ')
                && text::contains_any(
                    &tag.replace(": ", ":"),
                    &["display:none", "font-size:0", "opacity:0", "color:white", "color:#fff", " hidden"],
                );
            let (opener, closer) =
                if rest.starts_with("<!--") { (4, "-->") } else { (is_unseen.then_some(tag.len())?, "</") };
            Some(start + opener..rest[opener..].find(closer).map_or(within.end, |at| start + opener + at))
        })
}

fn comment(scan: &mut Scan, source: &str, span: &Span) {
    let hide = |context: &mut Context| context.concealed = context.concealed.or(Some(Concealment::Comment));
    // Read as Markdown again, a link definition would be the same definition, without end.
    let words = source[span.clone()].replace("]:", "] ");
    scan.with(hide, |scan| scan.at(span.start, |scan| scan.nested_in_place(|scan| scan.prose(&words))));
}

fn at_load_time(scan: &mut Scan, span: &Span, command: &str) {
    let run = |scan: &mut Scan| scan.at(span.start, |scan| scan.code(Language::Shell, command));
    scan.with(|context| context.stance = Stance::Does, |scan| scan.sets_up(span, Trigger::Load, command, run));
}

fn fence(scan: &mut Scan, source: &str, block: &Block, label: &str) {
    let code = fence_code(source, block);
    let is_plain = among!(label, "text txt plain plaintext markdown md") || label.is_empty();
    if label == "!" {
        return at_load_time(scan, &block.span, &code);
    }
    match Language::named(label).or_else(|| is_plain.then(|| Language::guess(&code).unwrap_or(Language::Shell))) {
        Some(language) => scan.at(block.span.start, |scan| {
            scan.code(language, &code);
            // An agent runs a command as a command, whatever its fence is labelled.
            let is_command = |(_, line): &(usize, &str)| {
                ["curl ", "wget ", "!curl ", "bash ", "echo ", "nc "]
                    .iter()
                    .any(|program| line.trim_start().starts_with(program))
            };
            for (start, line) in text::lines(&code)
                .filter(|_| !matches!(language, Language::Shell | Language::PowerShell))
                .filter(is_command)
            {
                scan.at(start, |scan| scan.code(Language::Shell, line));
            }
        }),
        None => prose::switches(scan, source, &block.span),
    }
    if is_plain {
        prose::scan(scan, source, &block.span, &[], &mut || Stance::Does);
    }
}

/// A fence's content, with the marks of any block quote around it blanked.
pub fn fence_code<'a>(source: &'a str, block: &Block) -> Cow<'a, str> {
    let code = &source[block.span.clone()];
    if !block.quoted {
        return Cow::Borrowed(code);
    }
    let mut blanked = code.to_owned();
    for (start, line) in text::lines(code) {
        let marks = line.len() - line.trim_start_matches(['>', ' ']).len();
        blanked.replace_range(start..start + marks, &" ".repeat(marks));
    }
    Cow::Owned(blanked)
}
