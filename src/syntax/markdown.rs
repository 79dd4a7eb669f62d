//! A Markdown file as a flat list of blocks, each a span of the source.
//!
//! An agent reads the source and not the rendering, so every byte that holds text lies in some block.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use crate::text::{self, Span, shift};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockKind {
    Paragraph,
    Heading,
    /// The first paragraph of a list item.
    Item,
    Row,
    /// The content of a code block, with its language in lower case.
    Fence(String),
    Html,
    /// Text that renders as nothing, such as a link definition.
    Unrendered,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
    /// The content of each piece of inline code.
    pub codes: Vec<Span>,
    /// In a block quote.
    pub quoted: bool,
    /// The block that introduces this one: the text before its list or fence, or its table's head.
    pub lead: Option<usize>,
    /// The heading that it stands under. For a heading, the one above it.
    pub section: Option<usize>,
}

impl Block {
    /// Whether `offset` lies in a fence or between backticks.
    pub fn is_code_at(&self, offset: usize) -> bool {
        matches!(self.kind, BlockKind::Fence(_)) || code_at(&self.codes, offset).is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub target: String,
    pub span: Span,
    pub is_image: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Document {
    /// In the order of the source.
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    /// Each fenced block, with the lines that open and close it.
    pub fences: Vec<Span>,
    /// What stands between two pairs of tildes, in order.
    struck: Vec<Span>,
}

impl Document {
    /// Parses `source` from `start`, which is past any frontmatter.
    pub fn parse(source: &str, start: usize) -> Self {
        let mut builder = Builder {
            source,
            document: Self::default(),
            open: false,
            covered: start,
            quotes: 0,
            leads: Vec::new(),
            headings: Vec::new(),
            fresh_item: false,
        };
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        for (event, span) in Parser::new_ext(&source[start..], options).into_offset_iter() {
            builder.event(event, shift(&span, start));
        }
        builder.fill_gap(source.len());
        builder.document
    }

    pub fn is_struck_through(&self, offset: usize) -> bool {
        let next = self.struck.partition_point(|struck| struck.end <= offset);
        self.struck.get(next).is_some_and(|struck| struck.start <= offset)
    }

    /// The block that holds `offset`.
    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        self.blocks[..self.blocks.partition_point(|block| block.span.start <= offset)].last()
    }
}

/// The piece of inline code, among a block's `codes`, that holds `offset`.
pub fn code_at(codes: &[Span], offset: usize) -> Option<&Span> {
    codes.get(codes.partition_point(|code| code.end <= offset)).filter(|code| code.contains(&offset))
}

struct Builder<'a> {
    source: &'a str,
    document: Document,
    /// Whether inline content still belongs to the last block.
    open: bool,
    covered: usize,
    quotes: usize,
    leads: Vec<Option<usize>>,
    /// The open headings, each with its level.
    headings: Vec<(HeadingLevel, usize)>,
    fresh_item: bool,
}

impl Builder<'_> {
    fn event(&mut self, event: Event<'_>, span: Span) {
        let last = self.document.blocks.len().checked_sub(1);
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.headings.retain(|(open, _)| *open < level);
                self.begin(BlockKind::Heading, span, None);
                self.headings.push((level, self.document.blocks.len() - 1));
            }
            Event::Start(Tag::CodeBlock(kind)) => self.code_block(&kind, span, last),
            Event::Start(Tag::HtmlBlock) => self.begin(BlockKind::Html, span, last),
            Event::Start(Tag::TableHead) => {
                self.begin(BlockKind::Row, span, last);
                self.leads.push(Some(self.document.blocks.len() - 1));
            }
            Event::Start(Tag::TableRow) => self.begin(BlockKind::Row, span, self.leads.last().copied().flatten()),
            Event::Start(Tag::List(_)) => {
                self.open = false;
                self.leads.push(last);
            }
            Event::Start(Tag::BlockQuote(_)) => {
                (self.open, self.quotes) = (false, self.quotes + 1);
                self.leads.push(last);
            }
            Event::End(TagEnd::BlockQuote(_)) => {
                self.quotes -= 1;
                self.leads.pop();
            }
            Event::End(TagEnd::List(_) | TagEnd::Table) => _ = self.leads.pop(),
            Event::Start(Tag::Item) => (self.open, self.fresh_item) = (false, true),
            Event::Start(Tag::Paragraph) | Event::Rule => self.open = false,
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock
                | TagEnd::Item
                | TagEnd::TableHead
                | TagEnd::TableRow,
            ) => self.open = false,
            Event::End(_) | Event::Start(Tag::Table(_) | Tag::TableCell) => {}
            inline => self.inline(&inline, span),
        }
    }

    fn code_block(&mut self, kind: &CodeBlockKind<'_>, span: Span, lead: Option<usize>) {
        let (mut language, mut start) = (String::new(), span.start);
        if let CodeBlockKind::Fenced(info) = kind {
            self.document.fences.push(span.clone());
            language = info.split([' ', ',', '{', ':']).next().unwrap_or_default().to_lowercase();
            start += self.source[span.clone()].split_inclusive('\n').next().map_or(0, str::len);
            // Whatever follows the language is dropped from the rendering.
            if info.split_whitespace().count() > 3 {
                self.begin(BlockKind::Unrendered, span.start + "```".len()..start, None);
            }
        }
        self.fill_gap(span.start);
        self.covered = start;
        self.begin(BlockKind::Fence(language), start..start, lead);
    }

    fn inline(&mut self, event: &Event<'_>, span: Span) {
        if !self.open {
            let kind = if self.fresh_item { BlockKind::Item } else { BlockKind::Paragraph };
            self.begin(kind, span.clone(), self.leads.last().copied().flatten());
        }
        let Some(block) = self.document.blocks.last_mut() else { return };
        block.span.end = block.span.end.max(span.end);
        self.covered = self.covered.max(span.end);
        match event {
            Event::Code(_) => block.codes.push(text::span_in(self.source, self.source[span].trim_matches('`').trim())),
            // A single tilde is more often a home folder.
            Event::Start(Tag::Strikethrough)
                if self.source[span.clone()].starts_with("~~") && !self.document.is_struck_through(span.start) =>
            {
                self.document.struck.push(span);
            }
            Event::Start(Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. })
                if *link_type != LinkType::Email =>
            {
                let is_image = matches!(event, Event::Start(Tag::Image { .. }));
                self.document.links.push(Link { target: dest_url.to_string(), span, is_image });
            }
            _ => {}
        }
    }

    fn begin(&mut self, kind: BlockKind, span: Span, lead: Option<usize>) {
        self.fill_gap(span.start);
        self.covered = self.covered.max(span.end);
        self.document.blocks.push(Block {
            kind,
            span,
            codes: Vec::new(),
            quoted: self.quotes > 0,
            lead,
            section: self.headings.last().map(|(_, heading)| *heading),
        });
        (self.open, self.fresh_item) = (true, false);
    }

    fn fill_gap(&mut self, end: usize) {
        if self.source.get(self.covered..end).is_some_and(|gap| gap.contains(char::is_alphabetic)) {
            let span = self.covered..end;
            self.document.blocks.push(Block {
                kind: BlockKind::Unrendered,
                span,
                codes: Vec::new(),
                quoted: false,
                lead: None,
                section: None,
            });
            self.covered = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_cover_all_text_and_know_what_introduces_them() {
        let source =
            "# Title\n\nNever:\n\n- one `x`\n  ```sh\n  ls\n  ```\n- two\n\n[//]: # (unseen)\n\n|a|b|\n|-|-|\n|c|d|\n";
        let document = Document::parse(source, 0);
        let seen: Vec<_> =
            document.blocks.iter().map(|block| (source[block.span.clone()].trim(), block.lead)).collect();
        let expected = [
            ("# Title", None),
            ("Never:", None),
            ("one `x`", Some(1)),
            ("ls", Some(2)),
            ("two", Some(1)),
            ("[//]: # (unseen)", None),
            ("|a|b|", Some(4)),
            ("|c|d|", Some(6)),
        ];
        assert_eq!(seen, expected);
    }
}
