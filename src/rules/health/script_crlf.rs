use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::{Format, Language};
use crate::text::paths;
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "script-crlf",
    category: Category::Health,
    tier: Tier::Should,
    summary: "A shell script is saved with Windows line ends.",
    why: "A shell on Linux, macOS or WSL takes each carriage return for part of a command, and the script fails. In a \
        repository only what git stores counts, so a checkout that converts line ends is left alone. It is a COULD in \
        a script that nothing leads to.",
    tags: &[],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for file in subject.maintained_files().filter(|file| file.text.has_crlf && is_shell_script(file)) {
        let (tier, inner) = (if file.reached { Tier::Should } else { Tier::Could }, subject.inner(file));
        let message = format!("has `{inner}` saved with CRLF line ends, which a shell cannot run");
        let advice = "Save it with LF line ends. `*.sh text eol=lf` in `.gitattributes` keeps it so.";
        // A line end of the decoded text stands for both bytes of the saved one.
        let ends = file.source().match_indices('\n').map(|(at, end)| Change::Replace(at..at + 1, end.to_owned()));
        let fix = file.is_editable().then(|| Fix::new("End its lines with LF", &file.path, ends));
        out.push(Draft::new(tier, file, file.text.line_at(0).1, message, advice).key(inner).fixed_by(fix));
    }
}

/// Any file of an unknown kind is read as shell, and only some of those are meant for one.
fn is_shell_script(file: &File) -> bool {
    file.format == Format::Code(Language::Shell)
        && (file.source().starts_with("#!")
            || matches!(paths::extension(&file.path).as_str(), "sh" | "bash" | "zsh" | "ksh"))
}
