use super::outcome::Outcome;
use super::part::{UnitPart, named};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::strictness::{self, Loss};
use crate::finding::{Category, Change, Fix, Tier};
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{self, Error};
use crate::text::{Encoding, paths};
use crate::unit::manifest;

pub const RULE: Rule = Rule {
    id: "config-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A file of settings, hooks or servers is not JSON or TOML that its client can read.",
    why: "The client drops the whole file, with any hook or denial in it, or does not start. Comments, trailing \
        commas and a byte order mark count only where the client takes none, and are a SHOULD where that is \
        unconfirmed. An empty file is a SHOULD.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "-- .claude/settings.json\n{\"model\": \"sonnet\",}\n",
        "-- opencode.jsonc\n{\"share\": \"disabled\",}\n",
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let mut unconfirmed = UnitPart::of_agent_plugin(subject);
    unconfirmed.retain(|part| subject.location.part(&part.file.path).is_some_and(|it| !it.is_confirmed));
    for part in UnitPart::all(subject).chain(unconfirmed).filter(UnitPart::is_data) {
        let (file, Some(form)) = (part.file, part.form) else { continue };
        let is_toml = paths::extension(&file.path) == "toml";
        let broken = if is_toml { data::toml(file.source(), 0) } else { data::json(file.source(), 0) }.err();
        let is_wide = file.text.encoding.is_wide();
        // `manifest-invalid` has these.
        if (is_wide || broken.is_some()) && manifest::is_manifest(&file.path) {
            continue;
        }
        let takes_utf_16 = |client| strictness::dialect(client, form, part.base, &file.path).utf_16;
        let is_read = file.text.encoding == Encoding::Utf16 && part.clients.iter().copied().any(takes_utf_16);
        if is_wide && !is_read {
            let (tier, consequence) = for_any_reader(&part);
            let message = format!("the file is not saved as UTF-8, so {consequence}");
            out.push(Draft::new(tier, file, 0..1, message, "Save it as UTF-8.").key("encoding"));
        } else if file.source().trim().is_empty() && !is_toml {
            let tier = if matches!(form, Form::Settings | Form::Setup) { Tier::Could } else { Tier::Should };
            let message = "the file is empty, which is not valid JSON";
            out.push(Draft::new(part.tier(tier), file, 0..0, message, "Write `{}` in it, or remove it.").key("empty"));
        } else if let Some(error) = broken {
            // With only comments in it, it has nothing to lose.
            if is_toml || !file.source().lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//")) {
                out.push(invalid(&part, if is_toml { "TOML" } else { "JSON" }, &error, for_any_reader(&part)));
            }
        } else {
            let extended = if is_toml { None } else { past_its_dialect(&part, form) };
            for draft in [extended, marked(subject, &part, form)].into_iter().flatten() {
                out.push(draft);
            }
        }
    }
}

/// The tier and the consequence of what no reader can parse, whether it was run or not.
fn for_any_reader(part: &UnitPart<'_>) -> (Tier, String) {
    let outcome = Outcome::unreadable(part, |_| true);
    if part.clients == [ClientId::AgentPlugins] {
        return (Tier::Should, outcome.consequence(part));
    }
    // Other tools use these names too, as do templates.
    let tier = if part.base == Base::Loose && part.clients.is_empty() { Tier::Should } else { Tier::Must };
    let is_known = outcome.0.iter().any(|(_, loss)| *loss >= Loss::File);
    let consequence =
        if is_known { outcome.consequence(part) } else { format!("{} cannot read it", named(&part.clients)) };
    (part.tier(tier), consequence)
}

/// The file is JSON5, which no client takes whole.
fn past_its_dialect<'a>(part: &UnitPart<'a>, form: Form) -> Option<Draft<'a>> {
    let fault = |client| {
        let dialect = strictness::dialect(client, form, part.base, &part.file.path);
        data::json_fault(part.file.source(), dialect.comments, dialect.trailing_commas)
    };
    let error = part.clients.iter().copied().find_map(fault)?;
    let outcome = Outcome::unreadable(part, |client| fault(client).is_some());
    Some(invalid(part, "JSON", &error, (outcome.tier(part), outcome.consequence(part))))
}

fn marked<'a>(subject: &Subject<'a>, part: &UnitPart<'a>, form: Form) -> Option<Draft<'a>> {
    let file = Some(part.file).filter(|file| file.text.encoding == Encoding::Utf8WithMark)?;
    let outcome =
        Outcome::unreadable(part, |client| !strictness::dialect(client, form, part.base, &file.path).byte_order_mark);
    let outcome = Some(outcome).filter(|outcome| outcome.matters(subject, part))?;
    let tier = if outcome.gravest()? == Loss::Unconfirmed { Tier::Could } else { outcome.tier(part) };
    let message = format!("the file starts with a byte order mark, so {}", outcome.consequence(part));
    let fix = file.is_editable().then(|| Fix::new("Remove the byte order mark", &file.path, [Change::RemoveMark]));
    Some(Draft::new(tier, file, 0..1, message, "Save it as UTF-8 without the mark.").key("mark").fixed_by(fix))
}

fn invalid<'a>(part: &UnitPart<'a>, language: &str, error: &Error, (tier, consequence): (Tier, String)) -> Draft<'a> {
    // An error at the very end is shown on the last line that holds something.
    let source = part.file.source();
    let start = source.floor_char_boundary(error.offset.min(source.trim_end().len().saturating_sub(1)));
    let message = format!("the file is not valid {language} ({}), so {consequence}", error.reason);
    Draft::new(tier, part.file, start..source.len(), message, format!("Mend the {language}."))
}
