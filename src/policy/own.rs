//! The one setting that only the user's own config may have. No repository's config is read through this.

use serde::Deserialize;
use toml::Spanned;

use crate::text::Text;

#[derive(Deserialize)]
struct Own {
    judge: Option<Spanned<toml::Value>>,
}

/// Takes `judge` out of a config, and gives its value. The other lines keep their numbers. A config that is not valid
/// stays as it is, for its own parser to explain.
pub fn take_judge(config: &mut Vec<u8>) -> Option<toml::Value> {
    let text = Text::decode(config.clone()).ok()?;
    let source = text.as_str();
    let judge = toml::from_str::<Own>(source).ok()?.judge.filter(|judge| !judge.get_ref().is_table())?;
    let (start, end) = (text.line_at(judge.span().start).1.start, judge.span().end);
    let blank = "\n".repeat(source[start..end].matches('\n').count());
    *config = [&source[..start], &blank, &source[end..]].concat().into_bytes();
    Some(judge.into_inner())
}
