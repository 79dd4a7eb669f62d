//! The names by which a link can lead to a place in a Markdown file.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;

use crate::text::regex;

/// In lower case: each heading's slug as GitHub makes it, each `{#id}`, and each `id` or `name` in HTML.
pub fn anchors(body: &str) -> Vec<String> {
    let (mut titles, mut open) = (Vec::new(), None::<String>);
    for event in Parser::new_ext(body, Options::ENABLE_TABLES) {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { .. }), _) => open = Some(String::new()),
            (Event::Text(text) | Event::Code(text), Some(title)) => title.push_str(&text),
            (Event::End(TagEnd::Heading(_)), _) => titles.extend(open.take()),
            _ => {}
        }
    }
    let in_html = regex!(r"(?i-u:<h[1-6])[^<>]*>([^<]+)<").captures_iter(body).map(|heading| slug(&heading[1]));
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let numbered = titles.iter().map(|title| slug(title)).chain(in_html).map(|slug| {
        match *seen.entry(slug.clone()).and_modify(|earlier| *earlier += 1).or_default() {
            0 => slug,
            earlier => format!("{slug}-{earlier}"),
        }
    });
    let explicit = regex!(r#"(?:[ \t\n](?i-u:id|name) *= *["']?|\{:? *#)([^"' \t\n<>{}]+)"#).captures_iter(body);
    numbered.chain(explicit.map(|id| id[1].to_lowercase())).collect()
}

fn slug(title: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || is_combining_mark(*c) || " -_".contains(*c);
    title.to_lowercase().chars().filter(is_kept).map(|c| if c == ' ' { '-' } else { c }).collect()
}
