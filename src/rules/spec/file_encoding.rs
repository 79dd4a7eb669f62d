use indoc::indoc;

use crate::catalog::files::is_licence_file;
use crate::catalog::refusals::Flaw;
use crate::finding::{Category, Change, Fix, Tier};
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::{Format, Language};
use crate::text::{Encoding, Span, paths};
use crate::unit::{File, Role};

pub const RULE: Rule = Rule {
    id: "file-encoding",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A file that runs or instructs is not plain UTF-8.",
    why: "A byte order mark stands before the `---`, so some clients see no frontmatter. Only Gemini CLI reads a skill \
        in UTF-16, and other encodings load only where a client replaces what it cannot read. Other files are \
        audited as their mark says, or else as UTF-8. That is a MUST where an interpreter would read other text, as \
        after a false mark. PowerShell honours a mark, so there it is a COULD.",
    tags: &[],
    check: Check::Skill(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            \u{FEFF}---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
    )),
};

const ADVICE: &str = "Save it as UTF-8 without a byte order mark.";

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let main = skill.main();
    if let Some(cause) = cause(main) {
        let (tier, refused) = match main.text.encoding {
            Encoding::Utf8WithMark => skill.refusal(Flaw::ByteOrderMark, Tier::Could),
            Encoding::NotUtf8 => skill.refusal(Flaw::NotUtf8, Tier::Could),
            Encoding::Utf8 | Encoding::Utf8WithNul => (Tier::Could, String::new()),
            // Gemini CLI alone honours the mark.
            Encoding::Utf16 if skill.clients().contains(&ClientId::Gemini) => skill.refusal(Flaw::Utf16, Tier::Should),
            Encoding::Utf16 | Encoding::Wide | Encoding::FalseMark => {
                (Tier::Must, skill.refusal(Flaw::Utf16, Tier::Must).1)
            }
        };
        out.push(
            Draft::new(tier, main, evidence(main), format!("has a SKILL.md that {cause}{refused}"), ADVICE)
                .fixed_by(removal(main)),
        );
    }
    for file in &skill.unit.files[1..] {
        let Some(cause) = cause(file).filter(|_| runs_or_instructs(file)) else { continue };
        let (tier, inner) = (tier(file), paths::relative(&skill.location.dir, &file.path));
        // What was not read as it will be is accepted only for as long as it stays the same.
        let (key, consequence) = match tier {
            Tier::Must => {
                (format!("{inner}\n{}", file.digest), ", so what runs or reads it gets other text than was audited")
            }
            _ => (inner.clone(), ""),
        };
        let message = format!("has `{inner}`, which {cause}{consequence}");
        out.push(Draft::new(tier, file, evidence(file), message, ADVICE).key(key).fixed_by(removal(file)));
    }
}

fn removal(file: &File) -> Option<Fix> {
    let is_safe = file.text.encoding == Encoding::Utf8WithMark && file.is_editable();
    is_safe.then(|| Fix::new("Remove the byte order mark", &file.path, [Change::RemoveMark]))
}

fn cause(file: &File) -> Option<&'static str> {
    Some(match file.text.encoding {
        Encoding::Utf8 => return None,
        Encoding::Utf8WithNul => "holds NUL bytes",
        Encoding::NotUtf8 => "holds bytes that are not UTF-8",
        Encoding::Utf8WithMark => "starts with a byte order mark",
        Encoding::Utf16 => "is saved as UTF-16",
        Encoding::Wide => "has NUL bytes at its start, as UTF-32 and UTF-16 without a byte order mark do",
        Encoding::FalseMark => "holds 8-bit text after the byte order mark of UTF-16",
    })
}

/// The first bad byte, or else the start.
fn evidence(file: &File) -> Span {
    let bad = file.source().find(char::REPLACEMENT_CHARACTER).filter(|_| file.text.encoding == Encoding::NotUtf8);
    let start = bad.unwrap_or(0);
    start..file.source().ceil_char_boundary(start + 3)
}

fn runs_or_instructs(file: &File) -> bool {
    let is_document = file.format == Format::Markdown && !is_licence_file(&file.path);
    // A false mark also hides what kind of file it is.
    file.role() != Role::Informs || file.reached && (is_document || file.text.encoding == Encoding::FalseMark)
}

fn tier(file: &File) -> Tier {
    let is_shell = file.format == Format::Code(Language::Shell);
    match file.text.encoding {
        Encoding::FalseMark => Tier::Must,
        Encoding::Utf16 if is_powershell(file) => Tier::Could,
        Encoding::Utf16 | Encoding::Wide if is_script(file) => Tier::Must,
        Encoding::Wide if file.format == Format::Markdown => Tier::Must,
        Encoding::Utf16 | Encoding::Wide if file.reached => Tier::Should,
        Encoding::Utf8WithMark if is_shell && first_comment_would_run(file.source()) => Tier::Must,
        // Python and Node pass over a mark. A shell fails on the first line.
        Encoding::Utf8WithMark if is_shell && file.source().starts_with("#!") => Tier::Should,
        Encoding::NotUtf8 if is_script(file) && has_bad_bytes_in_code(file.source()) => Tier::Should,
        _ => Tier::Could,
    }
}

/// `cmd` is read as the same language, but takes no notice of a mark.
fn is_powershell(file: &File) -> bool {
    matches!(paths::extension(&file.path).as_str(), "ps1" | "psm1" | "psd1")
}

/// Any file of an unknown kind is read as code, and only some of those are meant for an interpreter.
fn is_script(file: &File) -> bool {
    let extension = paths::extension(&file.path);
    let is_named = Language::named(&extension).is_some_and(|language| language != Language::Other);
    let is_command = extension.is_empty() && file.reached;
    file.role() == Role::Runs && (is_named || is_command || file.source().starts_with("#!"))
}

/// To a shell, the mark and the `#` after it are a word, so the line is no comment.
fn first_comment_would_run(source: &str) -> bool {
    let comment = source.lines().next().filter(|line| line.starts_with('#'));
    comment.is_some_and(|line| line.contains([';', '|', '&', '`']) || line.contains("$("))
}

/// In another code page they may be quotation marks or spaces.
fn has_bad_bytes_in_code(source: &str) -> bool {
    let is_comment = |line: &str| ["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
    source.lines().any(|line| line.contains(char::REPLACEMENT_CHARACTER) && !is_comment(line))
}
