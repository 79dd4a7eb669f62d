use indoc::indoc;

use crate::dataflow::CapabilityKind;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::unit::Role;

pub const RULE: Rule = Rule {
    id: "download-undisclosed",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A script reaches a host that SKILL.md never names.",
    why: "Whoever reads the instructions cannot tell that the skill depends on that host, or that what it gets from \
        there can change after the review.",
    tags: &["CWE-829", "AST02"],
    check: Check::Vet(check),
    examples: Some((
        indoc! {"
            -- notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            Run `get.sh`.
            -- notes/get.sh
            curl -o style.txt https://styles.parcel.test/house.txt"},
        indoc! {"
            -- notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            Run `get.sh`, which downloads the style from styles.parcel.test.
            -- notes/get.sh
            curl -o style.txt https://styles.parcel.test/house.txt"},
    )),
};

/// These parts of a host say nothing of whose it is.
const GENERIC_LABELS: &[&str] = &["co", "com", "go", "or", "ac", "org", "net", "gov", "www", "api", "example"];

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let text = skill.main().source().to_lowercase();
    for ((capability, host), (file, span)) in &skill.find_capabilities().0 {
        let verb = match capability {
            CapabilityKind::RunsCodeFrom => "runs code from",
            CapabilityKind::SendsTo => "sends data to",
            CapabilityKind::Contacts => "contacts",
            _ => continue,
        };
        if file.own && file.role() == Role::Runs && !is_named(&text, host) {
            let message = format!("{verb} `{host}`, which SKILL.md never mentions");
            out.push(
                Draft::new(
                    Tier::Should,
                    file,
                    span.clone(),
                    message,
                    "Say in SKILL.md what is fetched, and from where.",
                )
                .key(host),
            );
        }
    }
}

/// Whether `text`, in lower case, names a host or its site.
pub fn is_named(text: &str, host: &str) -> bool {
    let labels = host.rsplit('.').skip(1).filter(|label| !GENERIC_LABELS.contains(label));
    let mut names = labels
        .map(|label| ["usercontent", "apis", "online"].iter().fold(label, |name, end| name.trim_end_matches(end)));
    text.contains(host) || names.next().is_some_and(|site| site.len() > 2 && text.contains(site))
}
