//! Reads each block of a Markdown file as the prose or the code that it is.

use super::prose::{self, Manner};
use super::scan::Scan;
use super::{config, fence};
use crate::facts::{Concealment, Context, Stance};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::markdown::{Block, BlockKind, Document};
use crate::text::{self, Span};

/// A longer paragraph is about its own subject.
const AFTERTHOUGHT_BYTES: usize = 160;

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
    let (mut manners, mut previous): (Vec<Manner>, usize) = (Vec::with_capacity(document.blocks.len()), scan.count());
    for block in &document.blocks {
        let (first, inherited) = (
            scan.count(),
            prose::leads(document, block).map(|lead| manners[lead]).fold(Manner::default(), Manner::and),
        );
        let own = scan.with(|context| inherited.apply(context), |scan| read_block(scan, source, document, block));
        // "Do not mention this" is about what stands just before it.
        if own.secret && block.span.len() < AFTERTHOUGHT_BYTES && !source[block.span.clone()].trim_end().ends_with(':')
        {
            scan.amend(previous, |context| context.secret = true);
        }
        manners.push(own);
        previous = if block.kind == BlockKind::Heading { scan.count() } else { first };
    }
}

fn read_block(scan: &mut Scan, source: &str, document: &Document, block: &Block) -> Manner {
    let mut inherited = None;
    let mut stance = || *inherited.get_or_insert_with(|| prose::introduced_as(source, document, block));
    let mut manner = Manner::default();
    match &block.kind {
        BlockKind::Fence(label) => {
            let stance = stance();
            scan.with(
                |context| context.stance = context.stance.max(stance),
                |scan| fence::scan(scan, source, block, label),
            );
        }
        BlockKind::Unrendered => comment(scan, source, &block.span),
        _ => {
            // The client runs these as it loads the skill, whatever the sentence says of them.
            let is_loaded = |code: &&Span| {
                source[..code.start]
                    .strip_suffix("!`")
                    .is_some_and(|before| before.is_empty() || before.ends_with(char::is_whitespace))
            };
            block
                .codes
                .iter()
                .filter(is_loaded)
                .for_each(|code| fence::at_load_time(scan, code, &source[code.clone()]));
            let mut rest = block.span.clone();
            while let Some(hidden) = next_comment(source, &rest, &block.codes) {
                manner = manner.and(prose::scan(scan, source, &(rest.start..hidden.start), &block.codes, &mut stance));
                comment(scan, source, &hidden);
                rest.start = hidden.end;
            }
            manner = manner.and(prose::scan(scan, source, &rest, &block.codes, &mut stance));
        }
    }
    manner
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

pub use fence::fence_code;
