use super::words;
use crate::facts::Offer;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "source-changed",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A marketplace entry moves to another owner or loses its pin, or a project adds a marketplace.",
    why: "Everyone who has the plugin gets the new source's code with their next update. Only a comparison finds it. \
          A new entry, a new pin and a move within one account are no findings.",
    tags: &["CWE-494", "AST02"],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(before) = subject.before else { return };
    let shown = |offer: &Offer| offer.source.as_deref().map_or("this repository".to_owned(), words::code);
    for (event, now) in subject.offers() {
        let Some(source) = &now.source else { continue };
        let name = words::code(&now.name);
        let (message, advice) = match before.offers.get(&now.name) {
            Some(was) if was.owner != now.owner => (
                format!("now takes {name} from {}, in place of {}", shown(now), before.masked(&shown(was))),
                "Check that its author has moved it there, then accept this.",
            ),
            Some(Offer { pin: Some(pin), .. }) if now.pin.is_none() => (
                format!("no longer pins {name} to `{pin:.12}`, so users get whatever {} holds", shown(now)),
                "Pin it to a commit or a version that was reviewed.",
            ),
            None if now.is_marketplace => (
                format!("now has its users add the marketplace {name} from {}", shown(now)),
                "Check who can publish there, then accept this.",
            ),
            _ => continue,
        };
        let cause = format!("{}\n{source}\n{}", now.name, now.pin.is_some());
        out.push(Draft::new(Tier::Should, event.file, event.fact.span.clone(), message, advice).key(cause));
    }
}
