//! Decides which findings are new, existing or fixed, following skills through renames.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::audit::matching::Matcher;
use crate::audit::outcome::Carried;
use crate::finding::{Finding, State};
use crate::policy::Decisions;
use crate::text::visible;

pub struct Follower<'a> {
    /// The folder at the head of each skill of the base that is still there.
    pub moves: &'a BTreeMap<&'a str, &'a str>,
    pub decisions: &'a Decisions,
}

impl Follower<'_> {
    /// Sets the state of each of `after`, and adds those of `before` that were fixed. Gives the decisions that
    /// it followed through a rename.
    pub fn settle(&self, before: Vec<Finding>, after: &mut Vec<Finding>) -> Vec<Carried> {
        // A fault between skills is found by any of them, and any other by its cause.
        let mut by_cause: BTreeMap<(&str, String, &str), Vec<usize>> = BTreeMap::new();
        for (index, old) in before.iter().enumerate() {
            let dirs = self.members_now(old);
            for dir in dirs.iter().copied().chain(old.members.is_empty().then_some("")) {
                by_cause.entry((old.rule, old.cause.key().into_owned(), dir)).or_default().push(index);
            }
        }
        let matcher = LazyCell::new(|| Matcher::new(self.decisions, &before));
        let (mut kept, mut carried) = (BTreeSet::<usize>::new(), Vec::new());
        for new in after.iter_mut() {
            let dirs =
                new.members.iter().map(|(member, _)| member.dir.as_str()).chain(new.members.is_empty().then_some(""));
            let key = new.cause.key().into_owned();
            let olds: BTreeSet<usize> =
                dirs.filter_map(|dir| by_cause.get(&(new.rule, key.clone(), dir))).flatten().copied().collect();
            kept.extend(&olds);
            let known: Vec<BTreeSet<&str>> = olds.iter().map(|&old| self.members_now(&before[old])).collect();
            let covers = |(old, known): &(&Finding, &BTreeSet<&str>)| {
                new.tier <= old.tier
                    && new.liveness <= old.liveness
                    && new.instances <= old.instances
                    && new.members.iter().all(|(member, _)| known.contains(member.dir.as_str()))
            };
            match olds.iter().map(|&old| &before[old]).zip(&known).find(covers) {
                Some((old, _)) => {
                    new.state = State::Existing;
                    if old.id != new.id {
                        carried.extend(carry_decision(&matcher, old, new));
                    }
                }
                None => self.point_at_news(new, olds.first().map(|&old| &before[old]), &known),
            }
        }
        let fixed = before.into_iter().enumerate().filter(|(index, _)| !kept.contains(index));
        after.extend(fixed.map(|(_, old)| Finding { state: State::Fixed, ..old }));
        carried
    }

    fn members_now(&self, old: &Finding) -> BTreeSet<&str> {
        old.members.iter().filter_map(|(member, _)| self.moves.get(member.dir.as_str()).copied()).collect()
    }

    /// Moves a finding's primary place to the part of it that the change brought.
    fn point_at_news(&self, new: &mut Finding, old: Option<&Finding>, known: &[BTreeSet<&str>]) {
        let survivors: BTreeSet<&str> =
            if new.members.is_empty() { BTreeSet::new() } else { self.moves.values().copied().collect() };
        let newcomers =
            new.members.iter().filter(|(member, _)| !known.iter().any(|known| known.contains(member.dir.as_str())));
        // Of skills that were all there before, the one whose name is not its folder's has most likely changed.
        let likeliest = newcomers.max_by_key(|(member, _)| {
            (!survivors.contains(member.dir.as_str()), !member.dir.ends_with(&format!("/{}", member.name)))
        });
        if let Some((member, place)) = likeliest.cloned() {
            (new.skill, new.place) = (Some(member), place);
        } else if let Some(old) = old {
            let was_there =
                |excerpt: &str| std::iter::once(&old.place).chain(&old.repeats).any(|place| place.excerpt == excerpt);
            let is_later = new.instances > old.instances && was_there(&new.place.excerpt);
            let at =
                new.repeats.iter().position(|place| !was_there(&place.excerpt)).or(new.repeats.len().checked_sub(1));
            if let Some(at) = at.filter(|_| is_later) {
                std::mem::swap(&mut new.place, &mut new.repeats[at]);
            }
        }
    }
}

/// A rename changes the id. The decision holds for this comparison, and needs recording anew.
fn carry_decision(matcher: &Matcher<'_>, old: &Finding, new: &mut Finding) -> Option<Carried> {
    let decision = matcher.in_force(old).filter(|_| matcher.in_force(new).is_none())?;
    new.accepted = Some(visible(&decision.reason));
    let advice = format!("to keep it after the merge, run `skilltriage accept {} --reason ...`", new.id.short());
    let notice = visible(&format!("The decision {} was followed through a rename; {advice}.", decision.label()));
    Some(Carried { decision: decision.id.clone(), notice })
}
