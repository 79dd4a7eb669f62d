//! The sentences in which `vet` says what a skill would collide with, and what it would cost.

use super::{quoted, quoted_path};
use crate::audit::Tokens;
use crate::limits;
use crate::text::{count, thousands};
use crate::vet::Review;
use crate::vet::fit::{Collision, Likeness, Listing};

fn collision(Collision { kind, name, path, percent }: &Collision) -> String {
    let (name, path) = (quoted(name), quoted_path(path));
    match kind {
        Likeness::Name => format!("It collides with the different {name} in {path}: an agent reaches only one of them"),
        Likeness::Triggers => {
            format!("It collides with {name} in {path}: they share {percent}% of their trigger words")
        }
        Likeness::Copy => format!("The same SKILL.md is installed already, in {path}"),
    }
}

pub fn collisions(review: &Review) -> Vec<String> {
    let Some(fit) = &review.fit else { return Vec::new() };
    let mut lines: Vec<String> = fit.collisions.iter().take(limits::PLACES_SHOWN).map(collision).collect();
    match fit.collisions.len() - lines.len() {
        0 if fit.compared_with == 0 => lines.push("No collision, since no other skill is installed".to_owned()),
        0 if lines.is_empty() => lines.push(format!("No collision with your {}", count(fit.compared_with, "skill"))),
        0 => {}
        rest => lines.push(format!("and {}, which `--format json` lists", count(rest, "more skill"))),
    }
    lines
}

fn listing(Listing { without, with }: &Listing) -> String {
    let state = match (without.is_over(), with.is_over()) {
        (_, false) => "",
        (false, true) => ", and so go over its budget",
        (true, true) => ", and is over its budget already",
    };
    format!("{}'s list of skills would take {}{state}", with.name, with.describe())
}

/// There are none for a skill that its registry no longer serves.
pub fn costs(review: &Review) -> Vec<String> {
    let Tokens { always_loaded, on_activation, on_demand } = review.skill.tokens;
    if review.skill.tokens == Tokens::default() {
        return Vec::new();
    }
    let (always, used) = (count(always_loaded, "token"), thousands(on_activation));
    let mut own = format!("About {always} in every conversation, and {used} more when it is used");
    if on_demand > 0 {
        own += &format!(". Its other documents hold {}", count(on_demand, "token"));
    }
    [own].into_iter().chain(review.fit.iter().flat_map(|fit| &fit.listings).map(listing)).collect()
}
