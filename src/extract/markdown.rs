//! Reads each block of a Markdown file as the prose or the code that it is.

use super::imports;
use super::prose::{self, Introduction, Introductions, Passage};
use super::scan::Scan;
use super::{config, fence, workflow};
use crate::facts::{Concealment, Context, Manner, Value};
use crate::limits;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::markdown::{Block, BlockKind, Document, code_at};
use crate::syntax::workflow::is_agentic;
use crate::text::{self, Span};

pub fn scan(scan: &mut Scan, source: &str, front: Option<&Frontmatter>, document: &Document) {
    if let Some(front) = front.filter(|front| front.body > 0) {
        frontmatter(scan, source, front);
    }
    // The client expands an import, whatever the sentence says of it.
    for (path, span) in imports::find(source, document) {
        scan.refer(&span, &Value::known(path), Manner::Include);
    }
    blocks(scan, source, document, false);
}

fn frontmatter(scan: &mut Scan, source: &str, front: &Frontmatter) {
    config::walk(scan, &front.fields, &mut Vec::new());
    if is_agentic(&front.fields) {
        workflow::imports(scan, source, &front.fields);
    }
    // Comments, and whatever the YAML parser could not make out.
    let is_read = |line: &str| front.problem.is_none() && !line.contains("# ");
    for (start, line) in text::lines(&source[front.span.clone()]).filter(|(_, line)| !is_read(line)) {
        let skipped = line.find("# ").filter(|_| front.problem.is_none()).map_or(0, |at| at + 2);
        prose::scan_plain(scan, source, text::shift(&(start + skipped..start + line.len()), front.span.start));
    }
}

/// `is_sample` if the whole document is labelled as one.
fn blocks(scan: &mut Scan, source: &str, document: &Document, is_sample: bool) {
    for link in document.links.iter().filter(|link| link.is_image) {
        prose::image(scan, &link.span, &link.target);
    }
    let mut introductions = Introductions::new(source, document);
    for block in &document.blocks {
        let mut known = None;
        let mut introduction = || {
            let mut introduction = *known.get_or_insert_with(|| introductions.of(block));
            introduction.is_sample |= is_sample;
            introduction
        };
        match &block.kind {
            BlockKind::Fence(label) => {
                let introduction = introduction();
                scan.with(|context| introduction.apply(context), |scan| fence::scan(scan, source, block, label));
            }
            BlockKind::Unrendered => comment(scan, source, &block.span),
            _ => paragraph(scan, source, document, block, &mut introduction),
        }
    }
}

fn paragraph(
    scan: &mut Scan,
    source: &str,
    document: &Document,
    block: &Block,
    introduction: &mut dyn FnMut() -> Introduction,
) {
    for code in block.codes.iter().filter(|code| runs_at_load_time(source, code)) {
        fence::at_load_time(scan, code, &source[code.clone()]);
    }
    let passage = |span: Span| Passage { source, span, codes: &block.codes, links: &document.links };
    let mut rest = block.span.clone();
    while let Some(hidden) = next_comment(source, &rest, &block.codes) {
        prose::read(scan, &passage(rest.start..hidden.start), introduction);
        comment(scan, source, &hidden);
        rest.start = hidden.end;
    }
    prose::read(scan, &passage(rest), introduction);
}

/// The client runs such code as it loads the skill, whatever the sentence says of it.
fn runs_at_load_time(source: &str, code: &Span) -> bool {
    let before = source[..code.start].strip_suffix("!`");
    before.is_some_and(|before| before.is_empty() || before.ends_with(char::is_whitespace))
}

/// The next HTML comment, or element that is styled not to show.
fn next_comment(source: &str, within: &Span, codes: &[Span]) -> Option<Span> {
    let starts = source[within.clone()].match_indices('<').map(|(at, _)| within.start + at);
    for start in starts.filter(|&start| code_at(codes, start).is_none()) {
        let rest = &source[start..within.end];
        let tag = rest[..rest.floor_char_boundary(limits::TAG_BYTES)].split('>').next().unwrap_or_default();
        let (opener, closer) = if rest.starts_with("<!--") {
            ("<!--".len(), "-->")
        } else if is_unseen(tag) {
            (tag.len(), "</")
        } else {
            continue;
        };
        return Some(start + opener..rest[opener..].find(closer).map_or(within.end, |at| start + opener + at));
    }
    None
}

/// Whether a start tag hides its text, or makes it too small, too faint or too white to read.
fn is_unseen(tag: &str) -> bool {
    let hiding = text::regex!(
        r"(?x) display:\ ?none | \ hidden | [\ ;'\x22]color:\ ?(?:white|\#fff)
        | (?:font-size|opacity):\ ?0(?:[^.]|$|\.[01]|\.[0-9]+p[xt])"
    );
    tag.contains(' ') && hiding.is_match(tag)
}

fn comment(scan: &mut Scan, source: &str, span: &Span) {
    let hide = |context: &mut Context| context.concealed = context.concealed.or(Some(Concealment::Comment));
    // Read as Markdown again, a link definition would be the same definition, without end.
    let words = source[span.clone()].replace("]:", "] ");
    let read = |scan: &mut Scan| {
        if prose::is_sample(&words) {
            blocks(scan, &words, &Document::parse(&words, 0), true)
        } else {
            scan.prose(&words)
        }
    };
    scan.with(hide, |scan| scan.at(span.start, |scan| scan.nested_in_place(read)));
}
