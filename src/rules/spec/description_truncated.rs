use indoc::indoc;

use super::quotes;
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};
use crate::text::clip;

pub const RULE: Rule = Rule {
    id: "description-truncated",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A `#` cuts the description short.",
    why: "In YAML, a space and `#` start a comment unless the value is quoted. The skill loads, but the agent never \
        sees the rest.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Drafts the weekly summary for the #shipping channel. Use for a changelog.
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes. Use when the user asks for a changelog. # keep short
            ---
            List the changes."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(Node { value: Value::Text { text, bare: true }, span }) = skill.front().fields.get("description") else {
        return;
    };
    let end = skill.main().text.line_at(span.end).1.end;
    let lost = skill.main().source()[span.end..end].trim();
    // A real comment has a space after its mark, and follows a finished sentence.
    if lost.starts_with('#')
        && (!lost.starts_with("# ") || !text.ends_with(['.', '!', '?', '。']) && lost.split(' ').count() > 6)
    {
        let message = format!(
            "loses the end of its description, which YAML reads as a comment: `{}`",
            clip(lost, limits::LOST_TEXT_CHARS)
        );
        let whole = span.start..span.end + skill.main().source()[span.end..end].trim_end().len();
        let fix = quotes::around(skill.main(), "Quote the description", &[whole]);
        let advice = "Put the description in double quotes.";
        out.push(Draft::new(Tier::Should, skill.main(), span.end + 1..end, message, advice).fixed_by(Some(fix)));
    }
}
