use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Library, Rule};
use crate::text::{join_and, paths};
use crate::unit::{Scope, listing};

pub const RULE: Rule = Rule {
    id: "listing-over-budget",
    category: Category::Library,
    tier: Tier::Could,
    summary: "The descriptions in one load scope pass a target client's budget for its list of skills.",
    why: "The client then shortens or drops descriptions, and the agent stops choosing those skills.",
    tags: &[],
    check: Check::Library(check),
    examples: None,
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    for (scope, members) in library.by_listing() {
        let metadata: Vec<_> = members.iter().map(|(_, metadata)| *metadata).collect();
        let is_installed = library.layout.visibility.is_some();
        let sees_them = |client: &ClientId| {
            !is_installed || members.iter().all(|(location, _)| library.layout.clients_of(location).contains(client))
        };
        let clients: Vec<ClientId> = library.layout.clients.iter().copied().filter(sees_them).collect();
        let listings = listing::measure(&metadata, &clients, library.config.budgets.context_tokens);
        let over: Vec<String> = listings
            .iter()
            .filter(|listing| listing.is_over())
            .map(|listing| format!("{} ({})", listing.name, listing.describe()))
            .collect();
        if let (Some(longest), false) =
            (metadata.iter().max_by_key(|metadata| metadata.description.len()), over.is_empty())
        {
            let (Scope::Folder(folder) | Scope::Client(folder, _)) = scope;
            let skills = match scope {
                Scope::Client("", _) if is_installed => "the installed skills".to_owned(),
                _ => format!("installed together, the skills in `{}`", paths::shown(folder)),
            };
            let message = format!("{skills} pass the listing budget of {}", join_and(over));
            let advice = "Shorten the descriptions, starting with this one, or split the library into plugins.";
            out.push(Draft::at(Tier::Could, longest.description_place.clone(), message, advice).key(folder));
        }
    }
}
