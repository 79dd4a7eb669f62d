use super::maintained::is_loaded;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{self, Span, contains_any};

pub const RULE: Rule = Rule {
    id: "fence-unclosed",
    category: Category::Health,
    tier: Tier::Should,
    summary: "A code fence is not closed, so the text after it reads as code.",
    why: "Instructions inside a fence look like an example. A fence within another of the same length does this too: \
        it ends the outer one early, whose last line then opens a new one. It is a SHOULD where a unit's entry loses a \
        heading or a sentence to the fence, and otherwise a COULD.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "```sh\nmake notes\n\n## Review\n\nRead the draft aloud.",
        "```sh\nmake notes\n```\n\n## Review\n\nRead the draft aloud.",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for (file, document) in subject.maintained_documents() {
        let source = file.source();
        let fences: Vec<Fence<'_>> = document.fences.iter().map(|span| Fence::at(source, span)).collect();
        let endless = fences.last().filter(|last| !last.is_closed && source[last.span.end..].trim().is_empty());
        let overrun = fences.iter().find(|fence| fence.runs_into_the_next());
        let Some(fence) = overrun.or(endless).filter(|fence| !fence.body.trim().is_empty()) else { continue };
        let outer = fences.iter().rfind(|outer| outer.is_closed && outer.before_inner().is_some());
        let (message, advice) = match outer {
            _ if overrun.is_some() => (
                "does not close a code fence before the next opens, so the text between them reads as code",
                "Close the fence where its code ends.".to_owned(),
            ),
            Some(outer) if fence.label.is_empty() => (
                "nests code fences of one length, so the rest of the file reads as code",
                format!(
                    "Make the outer fence, which opens at line {}, longer than those inside it.",
                    file.text.line_at(outer.span.start).0
                ),
            ),
            _ => (
                "never closes a code fence, so the rest of the file reads as code",
                "Close the fence where its code ends, or remove it.".to_owned(),
            ),
        };
        let tier =
            if is_loaded(file) && (overrun.is_some() || fence.swallows_prose()) { Tier::Should } else { Tier::Could };
        let line = file.text.line_at(fence.span.start).1;
        out.push(Draft::new(tier, file, line, message, advice).key(subject.inner(file)));
    }
}

struct Fence<'a> {
    span: Span,
    /// The backticks or tildes that open it.
    marker: &'a str,
    label: &'a str,
    /// Everything after its first line.
    body: &'a str,
    is_closed: bool,
}

impl<'a> Fence<'a> {
    fn at(source: &'a str, span: &Span) -> Self {
        let whole = source[span.clone()].trim();
        let (opening, body) = whole.split_once('\n').unwrap_or((whole, ""));
        let label = opening.trim_start_matches(['`', '~']);
        let marker = &opening[..opening.len() - label.len()];
        let last = body.lines().next_back().unwrap_or_default().trim_start_matches([' ', '\t', '>']);
        let is_closed = last.starts_with(marker) && last.trim_start_matches(['`', '~']).is_empty();
        Self { span: span.clone(), marker, label: label.trim(), body, is_closed }
    }

    /// What it holds before a line that was meant to open another fence.
    fn before_inner(&self) -> Option<&'a str> {
        let opens = |line: &str| {
            line.trim().strip_prefix(self.marker).is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        };
        text::lines(self.body).find(|(_, line)| opens(line)).map(|(at, _)| &self.body[..at])
    }

    /// Whether a sample of Markdown is what it may be meant to hold.
    fn may_hold_markdown(&self) -> bool {
        self.label.is_empty()
            || matches!(
                self.label.to_lowercase().as_str(),
                "markdown" | "md" | "mdx" | "mdc" | "text" | "txt" | "plaintext"
            )
    }

    /// Code holds a fence only within a string.
    fn runs_into_the_next(&self) -> bool {
        let may_be_string =
            |code: &str| contains_any(code, &["<<", "\"\"\"", "'''", "= `", "(`", "@\"", "@'", ": |", "---", "//!"]);
        !self.may_hold_markdown() && self.before_inner().is_some_and(|code| !may_be_string(code) && has_prose(code))
    }

    /// A labelled sample of Markdown that goes on to the end of the file loses nothing.
    fn swallows_prose(&self) -> bool {
        (self.label.is_empty() || !self.may_hold_markdown()) && has_prose(self.body)
    }
}

/// Whether a paragraph of `code` is a heading or a sentence. A single `#` also starts a comment.
fn has_prose(code: &str) -> bool {
    let is_prose = |line: &str| {
        let words = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*. ".contains(c));
        line.starts_with("## ")
            || line.starts_with("### ")
            || !line.starts_with(' ')
                && words.starts_with(char::is_uppercase)
                && words.contains(' ')
                && words.ends_with(['.', ':', '!'])
    };
    let mut paragraphs = code.split("\n\n").skip(usize::from(!code.starts_with('\n')));
    paragraphs.any(|paragraph| paragraph.lines().any(is_prose))
}
