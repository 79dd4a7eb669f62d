//! The `@path` imports of a prompt, which a client replaces with the file's text.

use crate::syntax::markdown::{BlockKind, Document};
use crate::text::{Span, regex, shift};

/// Each path, as it is written. Those in code are only text.
pub fn find(source: &str, document: &Document) -> Vec<(String, Span)> {
    let mut found = Vec::new();
    for block in document.blocks.iter().filter(|block| !matches!(block.kind, BlockKind::Fence(_))) {
        let text = &source[block.span.clone()];
        if !text.contains('@') {
            continue;
        }
        let imports = regex!(r"(?:^|[\s*_(>|])@(?:\{([^}\n]+)\}|((?:\\ |[^\s`*)|])+))").captures_iter(text);
        for path in imports.filter_map(|import| import.get(1).or(import.get(2))) {
            let span = shift(&path.range(), block.span.start);
            if !block.is_code_at(span.start) {
                let written = path.as_str().split('#').next().unwrap_or_default();
                found.push((written.trim_end_matches(['.', ',', ';', ':', '!', '?']).replace("\\ ", " "), span));
            }
        }
    }
    found
}
