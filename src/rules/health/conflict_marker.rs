use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::markdown::BlockKind;
use crate::text::{Span, contains_any};
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "conflict-marker",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A file holds the markers of an unresolved merge.",
    why: "The agent gets both versions of an instruction, and a script does not parse. It is a MUST in a script that \
        a hook or a command runs, and a COULD in a file that nothing leads to. \
        A conflict that is shown as an example is left alone.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "<<<<<<< HEAD\nSort by date.\n=======\nSort by author.\n>>>>>>> topic",
        "A conflict looks like this:\n\n```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n```",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for file in subject.maintained_files() {
        let Some(span) = leftover(file) else { continue };
        let tier = match (file.is_script() && subject.surely_runs(file), file.reached) {
            (true, _) => Tier::Must,
            (false, true) => Tier::Should,
            (false, false) => Tier::Could,
        };
        let advice = "Keep the right version, and remove the markers.";
        out.push(
            Draft::new(tier, file, span, "holds the marker of an unresolved merge", advice).key(subject.inner(file)),
        );
    }
}

/// The first marker that git left.
pub fn leftover(file: &File) -> Option<Span> {
    let source = file.source();
    let (opening, closing) = (markers(file, "<<<<<<< "), markers(file, ">>>>>>> "));
    let is_whole = !opening.is_empty() && !closing.is_empty() && source.contains("\n=======\n");
    let is_topic = |text: &str| contains_any(&text.to_lowercase(), &["conflict", "marker"]);
    let is_about_conflicts = std::cell::LazyCell::new(|| is_topic(source));
    opening.into_iter().chain(closing).find(|line| match &file.document {
        Some(document) => match document.block_at(line.start).map(|block| &block.kind) {
            Some(BlockKind::Fence(_)) => is_whole && !*is_about_conflicts,
            // Half a conflict is what a careless resolution leaves.
            _ => true,
        },
        None => {
            let start = source.floor_char_boundary(line.start.saturating_sub(limits::FRAMING_BYTES));
            is_whole && !is_topic(&source[start..line.start])
        }
    })
}

/// The lines that start with `marker`, less those of the edit formats that borrow it.
fn markers(file: &File, marker: &str) -> Vec<Span> {
    let source = file.source();
    let found = memchr::memmem::find_iter(source.as_bytes(), marker);
    let lines = found.filter(|&at| at == 0 || source[..at].ends_with('\n')).map(|at| file.text.line_at(at).1);
    let is_gits = |line: &Span| {
        let label = source[line.start + marker.len()..line.end].trim();
        !matches!(label, "SEARCH" | "REPLACE" | "ORIGINAL" | "UPDATED") && !label.ends_with(['<', '>'])
    };
    lines.filter(is_gits).take(limits::FINDINGS_PER_RULE).collect()
}
