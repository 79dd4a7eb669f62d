use super::part::{UnitPart, named};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::loaders::{self, Dialect};
use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{self, Error};
use crate::text::{Encoding, paths};
use crate::unit::manifest;

pub const RULE: Rule = Rule {
    id: "config-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A file of settings, hooks or servers is not JSON or TOML that its client can read.",
    why: "The client drops the whole file, with any hook or denial in it. Comments and trailing commas count only \
        where the client takes none, and are a SHOULD where that is unconfirmed. A byte order mark and an empty file \
        are SHOULDs.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .claude/settings.json\n{\"model\": \"sonnet\",}\n",
        "-- opencode.jsonc\n{\"share\": \"disabled\",}\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject).filter(UnitPart::is_data) {
        let (file, Some(form)) = (part.file, part.form) else { continue };
        let is_toml = paths::extension(&file.path) == "toml";
        let language = if is_toml { "TOML" } else { "JSON" };
        let broken = if is_toml { data::toml(file.source(), 0) } else { data::json(file.source(), 0) }.err();
        let (is_wide, who) = (file.text.encoding.is_wide(), named(&part.clients));
        // `manifest-invalid` has these.
        if (is_wide || broken.is_some()) && manifest::is_manifest(&file.path) {
            continue;
        }
        // Other tools use these names too, as do templates.
        let dropped = if part.base == Base::Loose && part.clients.is_empty() { Tier::Should } else { Tier::Must };
        if is_wide {
            let message = format!("the file is not saved as UTF-8, so {who} cannot read it");
            out.push(Draft::new(part.tier(dropped), file, 0..1, message, "Save it as UTF-8.").key("encoding"));
        } else if file.source().trim().is_empty() && !is_toml {
            let tier = if matches!(form, Form::Settings | Form::Setup) { Tier::Could } else { Tier::Should };
            let message = "the file is empty, which is not valid JSON";
            out.push(Draft::new(part.tier(tier), file, 0..0, message, "Write `{}` in it, or remove it.").key("empty"));
        } else if let Some(error) = broken {
            // With only comments in it, it has nothing to lose.
            if is_toml || !file.source().lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//")) {
                out.push(unreadable(&part, dropped, language, &error, &who));
            }
        } else if !is_toml {
            check_dialects(&part, form, out);
        }
    }
}

/// The file is JSON5, which no client takes whole.
fn check_dialects<'a>(part: &UnitPart<'a>, form: Form, out: &mut Drafts<'a>) {
    let file = part.file;
    for &client in &part.clients {
        let dialect = loaders::dialect(client, form, &file.path);
        let (takes_comments, takes_commas) =
            (matches!(dialect, Dialect::Comments | Dialect::Jsonc), dialect == Dialect::Jsonc);
        if let Some(error) = data::json_fault(file.source(), takes_comments, takes_commas) {
            let tier = if dialect == Dialect::Unconfirmed { Tier::Should } else { Tier::Must };
            out.push(unreadable(part, tier, "JSON", &error, &named(&[client])));
        }
        if file.text.encoding == Encoding::Utf8WithMark && matches!(dialect, Dialect::Strict | Dialect::Comments) {
            let message =
                format!("the file starts with a byte order mark, which some releases of {} refuse", named(&[client]));
            let fix =
                file.is_editable().then(|| Fix::new("Remove the byte order mark", &file.path, [Change::RemoveMark]));
            let draft = Draft::new(part.tier(Tier::Should), file, 0..1, message, "Save it as UTF-8 without the mark.");
            out.push(draft.key("mark").fixed_by(fix));
        }
    }
}

fn unreadable<'a>(part: &UnitPart<'a>, tier: Tier, language: &str, error: &Error, who: &str) -> Draft<'a> {
    // An error at the very end is shown on the last line that holds something.
    let source = part.file.source();
    let start = source.floor_char_boundary(error.offset.min(source.trim_end().len().saturating_sub(1)));
    let message = format!("the file is not valid {language} ({}), so {who} will load none of it", error.reason);
    Draft::new(part.tier(tier), part.file, start..source.len(), message, format!("Mend the {language}."))
}
