//! Remembers which pattern each listing of a folder stands for, so that deleting its items is deleting that pattern.

use rustc_hash::FxHashMap;

use crate::catalog::Source;
use crate::extract::scan::Scan;
use crate::extract::script::object::is_blank;
use crate::facts::{Taint, Value};
use crate::text::{Span, UNKNOWN};

/// By where the listing is made, which its origin tells too.
#[derive(Default)]
struct Listings(FxHashMap<usize, Listing>);

struct Listing {
    pattern: String,
    /// Its items' names or ages are looked at, so perhaps only some are used.
    is_chosen_from: bool,
}

/// Lists `folder`, which may be a pattern itself.
pub fn list(scan: &mut Scan, span: &Span, folder: &Value, pattern: Option<&str>) -> Value {
    let whole = match folder.text.trim_end_matches('/') {
        "" if folder.text.is_empty() => "./*".to_owned(),
        path if path.contains('*') => path.to_owned(),
        path => format!("{path}/{}", pattern.unwrap_or("*")),
    };
    let start = scan.locate(span).start;
    scan.memory::<Listings>().0.insert(start, Listing { pattern: whole, is_chosen_from: false });
    scan.list_folder(span, folder, pattern)
}

fn may_be_listed(taint: &&Taint) -> bool {
    matches!(taint.source, Source::Files | Source::Personal | Source::Credentials)
}

/// Records that `value` is tested, and so any listing that it comes from.
pub fn note_choice(scan: &mut Scan, value: &Value) {
    for taint in value.taints.iter().filter(may_be_listed) {
        if let Some(listing) = scan.memory::<Listings>().0.get_mut(&taint.span.start) {
            listing.is_chosen_from = true;
        }
    }
}

/// `path`, with the pattern of the listing that it comes from in place of what is unknown.
pub fn matches(scan: &mut Scan, path: &Value) -> Value {
    let listings = &scan.memory::<Listings>().0;
    let listing = path.taints.iter().filter(may_be_listed).find_map(|taint| listings.get(&taint.span.start));
    let is_item = is_blank(path) || path.text.strip_suffix(UNKNOWN).is_some_and(|folder| folder.ends_with('/'));
    match listing.filter(|_| is_item) {
        Some(listing) if listing.is_chosen_from => path.with_text(listing.pattern.replace('*', "\u{FFFC}")),
        Some(listing) => path.with_text(listing.pattern.as_str()),
        None => path.clone(),
    }
}
