use indoc::indoc;

use crate::catalog::agent_files::Form;
use crate::extract::imports;
use crate::finding::{Category, Change, Fix, Tier};
use crate::limits;
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{Span, paths};
use crate::unit::File;
use crate::unit::claims::Answer;

pub const RULE: Rule = Rule {
    id: "import-unintended",
    category: Category::Health,
    tier: Tier::Should,
    summary: "Gemini CLI takes a word that starts with `@` for the import of a file that is not there.",
    why: "In `GEMINI.md`, any such word outside code is an import, up to the next blank. Gemini CLI puts an error in \
        the place of one that it cannot read, so a package's or a person's name is lost, and so is a real import that \
        has a full stop after it.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {"
            -- GEMINI.md
            Dates are formatted with @acme/dates in every view.
        "},
        indoc! {"
            -- GEMINI.md
            Dates are formatted with `@acme/dates` in every view.
        "},
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for (file, part) in subject.unit.parts(subject.location) {
        let is_geminis = part.form == Form::Instructions && part.clients().any(|client| client == ClientId::Gemini);
        let Some(document) = file.document.as_ref().filter(|_| is_geminis) else { continue };
        for (path, span) in imports::find(file.source(), document).into_iter().take(limits::STALE_PATHS) {
            if let Some(draft) = failure(subject, file, &path, &span) {
                out.push(draft);
            }
        }
    }
}

/// `path` is what other clients make of the import at `span`.
fn failure<'a>(subject: &Subject<'a>, file: &'a File, path: &str, span: &Span) -> Option<Draft<'a>> {
    let before = file.source()[..span.start].strip_suffix('@')?;
    let word = file.source()[span.start..].split([' ', '\t', '\n']).next().unwrap_or_default();
    let is_import = (before.is_empty() || before.ends_with([' ', '\t', '\n']))
        && word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.');
    let meant = paths::resolve(paths::parent(&file.path), path).filter(|_| is_import && word.starts_with(path))?;
    let claim = subject.unit.claims.paths.iter().find(|claim| claim.citation.span.end == span.start + path.len());
    let is_there = subject.unit.files.iter().any(|file| file.path == meant)
        || claim.is_some_and(|claim| claim.answer != Answer::Missing);
    // A document that is not there is `missing-file`'s.
    if is_there && word == path || !is_there && path.ends_with(".md") {
        return None;
    }
    let whole = span.start - 1..span.start + path.len();
    let message = format!("has `@{word}`, which Gemini CLI takes for an import and replaces with an error");
    let draft = if is_there {
        Draft::new(Tier::Should, file, whole, message, "Put a blank after the path.")
    } else {
        let quoted = Change::Replace(whole.clone(), format!("`@{path}`"));
        let fix = Fix::new(format!("Put `@{path}` in backticks"), &file.path, [quoted]);
        Draft::new(Tier::Should, file, whole, message, "Put it in backticks, or correct the path.").fixed_by(Some(fix))
    };
    Some(draft.key(word))
}
