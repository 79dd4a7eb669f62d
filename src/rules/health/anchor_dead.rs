use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::maintained::is_loaded;
use crate::finding::{Category, Change, Fix, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{self, paths};
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "anchor-dead",
    category: Category::Health,
    tier: Tier::Should,
    summary: "A link leads to a section that is not there.",
    why: "The agent is sent to instructions that were renamed or removed. Headings get GitHub's slugs, and HTML ids \
        and `{#id}` count too. It is a SHOULD in a unit's entry. It is a COULD in other files, and where a heading or \
        a table's row has the link's words, so that an agent would still find the place.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "Keep to [the house style](#house-style).\n\n## Tone\n\nBe brief.",
        "Keep to [the house style](#tone).\n\n## Tone\n\nBe brief.",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let by_path = std::cell::LazyCell::new(|| {
        let documents = subject
            .unit
            .files
            .iter()
            .filter(|file| matches!(paths::extension(&file.path).as_str(), "md" | "markdown" | "mdc"));
        documents.map(|file| (file.path.as_str(), file)).collect::<FxHashMap<_, _>>()
    });
    let mut anchors: FxHashMap<&str, FxHashSet<String>> = FxHashMap::default();
    let mut known: FxHashMap<&str, Sections> = FxHashMap::default();
    for (file, document) in subject.maintained_documents() {
        for link in &document.links {
            let Some((path, written)) = link.target.split_once('#').filter(|(path, _)| !path.contains(':')) else {
                continue;
            };
            let anchor = percent_decode_str(written).decode_utf8_lossy().to_lowercase();
            let anchor = anchor.trim_start_matches("user-content-");
            let linked = match path {
                "" => Some(file.path.clone()),
                _ => paths::resolve(paths::parent(&file.path), &percent_decode_str(path).decode_utf8_lossy()),
            };
            let Some(&target) = linked.filter(|_| names_a_section(anchor)).and_then(|path| by_path.get(path.as_str()))
            else {
                continue;
            };
            let anchors = anchors.entry(&target.path).or_insert_with(|| target.anchors().into_iter().collect());
            if anchors.contains(anchor) {
                continue;
            }
            let sections = known.entry(&target.path).or_insert_with(|| Sections::of(target, anchors));
            let is_lost = is_loaded(file) && !sections.has_label_with(anchor);
            let meant = sections.by_letters.get(&letters(anchor)).and_then(Option::as_deref);
            let holder = if path.is_empty() { "this file".to_owned() } else { format!("`{path}`") };
            let advice = meant.map_or_else(
                || "Link to a heading that is there, or restore the section.".to_owned(),
                |meant| format!("Write `#{meant}`."),
            );
            // Links into a file break together, when it is rewritten.
            let key = format!("{}#{}", subject.inner(target), if path.is_empty() { anchor } else { "" });
            let tier = if is_lost { Tier::Should } else { Tier::Could };
            let message = format!("links to `#{written}`, and {holder} has no such section");
            let at = file.source().get(link.span.clone()).and_then(|link| link.rfind(&format!("#{written}")));
            let fix = meant.zip(at).filter(|_| file.is_editable()).map(|(meant, at)| {
                let start = link.span.start + at + 1;
                Fix::new(
                    "Link to the heading that is meant",
                    &file.path,
                    [Change::Replace(start..start + written.len(), meant.to_owned())],
                )
            });
            out.push(Draft::new(tier, file, link.span.clone(), message, advice).about(&key).fixed_by(fix));
        }
    }
}

/// What a dead link into one file may have meant.
struct Sections {
    /// The anchor that has those letters. `None` if several have.
    by_letters: FxHashMap<String, Option<String>>,
    /// The letters of each heading, even in a fence, and of the start of each table row.
    labels: String,
    searches: usize,
}

impl Sections {
    fn of(file: &File, anchors: &FxHashSet<String>) -> Self {
        let mut by_letters = FxHashMap::default();
        for anchor in anchors {
            by_letters.entry(letters(anchor)).and_modify(|only| *only = None).or_insert_with(|| Some(anchor.clone()));
        }
        let lines = text::lines(file.source()).map(|(_, line)| line).filter(|line| line.starts_with(['#', '|']));
        let labels =
            lines.map(|line| letters(&line.split(" | ").take(2).collect::<String>().to_lowercase()) + "\n").collect();
        Self { by_letters, labels, searches: 0 }
    }

    /// Whether an agent that searches for the anchor's words finds the place. After very many searches, none does.
    fn has_label_with(&mut self, anchor: &str) -> bool {
        self.searches += 1;
        self.searches <= limits::FINDINGS_PER_RULE && self.labels.contains(&letters(anchor))
    }
}

/// Without punctuation, and without the number of a section.
fn letters(anchor: &str) -> String {
    anchor.chars().filter(|c| c.is_alphanumeric()).skip_while(char::is_ascii_digit).collect()
}

/// Not the top of the page, a line's number, a page's route or a blank to fill in.
fn names_a_section(anchor: &str) -> bool {
    let is_line = anchor.starts_with('l') && anchor.chars().all(|c| c.is_ascii_digit() || "lc-".contains(c));
    !(letters(anchor).is_empty()
        || is_line
        || matches!(anchor, "top" | "readme" | "anchor" | "link" | "section")
        || anchor.contains(['/', ':', '=', '{', '<', '[', '$']))
}
