use crate::catalog::clients;
use crate::finding::{Category, Change, Fix, Tier};
use crate::limits;
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::markdown::{Block, BlockKind};
use crate::text::{Span, regex};
use crate::unit::UnitKind;

pub const RULE: Rule = Rule {
    id: "dollar-replaced",
    category: Category::Health,
    tier: Tier::Should,
    summary: "A literal `$1` will be replaced by an argument.",
    why: "Claude Code puts the arguments of a skill or command in place of `$0`, `$1` and so on, even in code. An awk \
        field, a shell function's parameter or a price then reaches the model as some other word. It is a SHOULD for \
        `$0` to `$2` where the unit takes arguments. Otherwise it is a COULD in code, since the model may pass \
        arguments unasked.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        "List the authors of $ARGUMENTS with `git shortlog -s | awk '{print $2}'`.",
        "List the changes from tag $0 to tag $1.",
    )),
};

/// Arguments that a short request fills.
const USUAL_ARGUMENTS: u8 = 3;

/// What a `$` and a digit were meant as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    AwkField,
    Parameter,
    Price,
}

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let file = subject.main();
    let Some(document) = file.document.as_ref().filter(|_| is_filled_in(subject)) else { return };
    let source = file.source();
    let dollars =
        memchr::memchr_iter(b'$', source.as_bytes()).filter(|&at| at >= file.front.body && is_placeholder(source, at));
    let found: Vec<(usize, &Block, Meaning)> = dollars
        .take(limits::FINDINGS_PER_RULE)
        .filter_map(|at| document.block_at(at).and_then(|block| Some((at, block, meaning(source, block, at)?))))
        .collect();
    let takes_arguments = !found.is_empty()
        && (source.contains("$ARGUMENTS")
            || ["argument-hint", "arguments"].iter().any(|key| file.front.fields.get(key).is_some()));
    for (at, block, meaning) in found {
        let (written, digit) = (&source[at..at + 2], source.as_bytes()[at + 1] - b'0');
        let tier = match meaning {
            Meaning::Price if !takes_arguments => continue,
            // In code, a price is a sample of some output.
            Meaning::Price if code_around(block, at).is_some() => Tier::Could,
            _ if takes_arguments && digit < USUAL_ARGUMENTS => Tier::Should,
            _ => Tier::Could,
        };
        // Other clients would pass a backslash on, so code gets a spelling that means the same to all.
        let (key, what, safe) = match meaning {
            Meaning::AwkField => ("awk", "an awk field", format!("$({digit})")),
            Meaning::Parameter => ("shell", "a shell parameter", format!("${{{digit}}}")),
            Meaning::Price => ("price", "part of a price", format!("\\{written}")),
        };
        let is_safe = file.is_editable() && (meaning != Meaning::Price || code_around(block, at).is_none());
        let fix = Fix::new(
            format!("Keep {what} from being replaced"),
            &file.path,
            [Change::Replace(at..at + 2, safe.clone())],
        );
        let message = format!("has `{written}` as {what}, and Claude Code puts an argument in its place");
        out.push(
            Draft::new(tier, file, at..at + 2, message, format!("Write `{safe}`."))
                .key(key)
                .fixed_by(is_safe.then_some(fix)),
        );
    }
}

/// Whether Claude Code loads the unit, and gives it arguments.
fn is_filled_in(subject: &Subject<'_>) -> bool {
    let is_anothers = |folder: &str| folder.split('/').any(clients::keeps_skills_in) && !folder.contains(".claude/");
    matches!(subject.location.kind, UnitKind::Skill | UnitKind::Command)
        && subject.clients().contains(&ClientId::ClaudeCode)
        && !subject.location.folders().all(is_anothers)
}

/// Numbers past 9 are replaced too, but hardly a call has so many arguments.
fn is_placeholder(source: &str, at: usize) -> bool {
    let bytes = source.as_bytes();
    bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
        && !bytes.get(at + 2).is_some_and(|next| next.is_ascii_alphanumeric() || *next == b'_')
        && !source[..at].ends_with('\\')
}

fn code_around(block: &Block, at: usize) -> Option<&Span> {
    match block.kind {
        BlockKind::Fence(_) => Some(&block.span),
        _ => block.codes.iter().find(|code| code.contains(&at)),
    }
}

/// `None` where it may well stand for an argument.
fn meaning(source: &str, block: &Block, at: usize) -> Option<Meaning> {
    let code = code_around(block, at);
    let start = code.unwrap_or(&block.span).start.max(at.saturating_sub(limits::VALUE_BYTES)).min(at);
    let (before, after) = (&source[source.ceil_char_boundary(start)..at], &source[at + 2..]);
    let is_amount = || {
        let rest_of_price = regex!(concat!(
            r"^(?:\.[0-9]|,[0-9]{3}",
            r"|/(?:mo|month|yr|year|hr|hour|day|user|seat|GB)(?-u:\b)",
            r"| (?:per|each|million|billion|USD|a month|a year)(?-u:\b))",
        ));
        rest_of_price.is_match(after)
    };
    // An entry that has no other way to get its arguments may mean them to land in its script.
    let is_in_whole_script = || before.starts_with("#!") && source.contains("$ARGUMENTS");
    if before.contains("awk")
        && regex!(r#"(?-u:\b)[gmn]?awk(?: (?:[^'"|\n]|\\\n|"[^"\n]*"|(?:-F ?|=)'[^'\n]*')*)? '[^']*$"#)
            .find(before)
            .is_some_and(|call| !is_option_value(call.as_str()))
    {
        Some(Meaning::AwkField)
    } else if code.is_some() && (is_in_whole_script() || is_in_function(before)) && !is_in_single_quotes(before) {
        Some(Meaning::Parameter)
    } else {
        is_amount().then_some(Meaning::Price)
    }
}

/// Whether the quote that is open at the end of an awk command follows `-F` or `-v`.
fn is_option_value(call: &str) -> bool {
    call.rsplit_once('\'').is_some_and(|(start, _)| start.ends_with("-F ") || start.ends_with("-v "))
}

fn is_in_single_quotes(before: &str) -> bool {
    before.rsplit('\n').next().unwrap_or_default().matches('\'').count() % 2 == 1
}

fn is_in_function(before: &str) -> bool {
    let heads =
        regex!(r"(?m)^[ \t]*(?:function +[A-Za-z_][A-Za-z0-9_:-]*(?: *\(\))?|[A-Za-z_][A-Za-z0-9_:-]* *\(\))[ \n]*\{");
    heads.find_iter(before).last().is_some_and(|head| {
        let mut depths = before[head.end()..].chars().scan(1, |depth, c| {
            *depth += i32::from(c == '{') - i32::from(c == '}');
            Some(*depth)
        });
        depths.all(|depth| depth > 0)
    })
}
