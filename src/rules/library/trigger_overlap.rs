use std::collections::BTreeSet;

use indoc::indoc;

use super::{groups, overlap};
use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Draft, Drafts, Library, Member, Rule};
use crate::unit::Location;

pub const RULE: Rule = Rule {
    id: "trigger-overlap",
    category: Category::Library,
    tier: Tier::Should,
    summary: "Skills in one load scope have nearly the same description.",
    why: "An agent chooses by description, so it cannot choose between them. Similarity is the Jaccard index of their \
        words, less stop words. From 0.80 it is a SHOULD, or a COULD when each names a different product. From 0.70 \
        it is a COULD. One cluster is one finding.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/memo/SKILL.md
            ---
            name: memo
            description: Writes release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "},
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/launch/SKILL.md
            ---
            name: launch
            description: Writes a short launch post for a new version. Use for an announcement.
            ---
            List the changes.
        "},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let mut clusters: [Vec<Vec<Member<'a>>>; 2] = Default::default();
    for (_, mut members) in library.by_listing() {
        // Skills of one name are a clash or copies, which have rules of their own.
        let mut names = BTreeSet::new();
        let plugin = |location: &'a Location| location.plugin.as_ref().filter(|_| library.layout.visibility.is_some());
        members.retain(|(location, metadata)| metadata.listed && names.insert((plugin(location), &metadata.name)));
        let sets = overlap::Sets::new(members.iter().map(|(_, metadata)| metadata.description.as_str()));
        for (found, percent) in clusters.iter_mut().zip([80, 70]) {
            found.extend(
                sets.clusters(percent).iter().map(|cluster| cluster.iter().map(|&index| members[index]).collect()),
            );
        }
    }
    let [high, lesser] = clusters.map(groups::distinct);
    let reported: BTreeSet<&str> = high.iter().flatten().map(|(location, _)| location.dir.as_str()).collect();
    let lesser =
        lesser.iter().filter(|cluster| !cluster.iter().any(|(location, _)| reported.contains(location.dir.as_str())));
    for (cluster, is_high) in high.iter().map(|cluster| (cluster, true)).chain(lesser.map(|cluster| (cluster, false))) {
        let tier = if is_high && !name_different_products(cluster) { Tier::Should } else { Tier::Could };
        let closest = cluster[1..]
            .iter()
            .take(limits::GROUP_MEMBERS)
            .map(|(_, metadata)| overlap::similarity(&cluster[0].1.description, &metadata.description))
            .fold(0.0, f64::max);
        let up_to = if cluster.len() > 2 { "up to " } else { "" };
        let consequence = if tier == Tier::Should { ", so an agent cannot choose" } else { "" };
        let message = format!(
            "{} share {up_to}{:.0}% of their trigger words{consequence}",
            groups::names(cluster),
            closest * 100.0
        );
        out.push(Draft::among(
            tier,
            cluster,
            |metadata| &metadata.description_place,
            message,
            "Say in each description what it is not for, or merge them.",
        ));
    }
}

/// Whether the words that each skill's name and description have in common are different for every skill.
fn name_different_products(cluster: &[Member<'_>]) -> bool {
    let described: Vec<BTreeSet<String>> =
        cluster.iter().map(|(_, metadata)| overlap::words(&metadata.description)).collect();
    let common: BTreeSet<&String> =
        described[0].iter().filter(|word| described.iter().all(|words| words.contains(*word))).collect();
    let mut products = BTreeSet::new();
    cluster.iter().zip(&described).all(|((_, metadata), words)| {
        let name = metadata.name.to_lowercase().replace(['-', '_'], "");
        let is_product = |word: &&String| {
            !common.contains(word)
                && name.contains(word.as_str())
                && !metadata.description.split([' ', ',', '.']).any(|written| written == *word && is_ordinary(word))
        };
        let product: Vec<&String> = words.iter().filter(is_product).collect();
        !product.is_empty() && products.insert(product)
    })
}

/// A product's name has a capital or a digit.
fn is_ordinary(word: &str) -> bool {
    word.chars().all(char::is_lowercase)
}
