//! Audits each unit that a change affects, at the base and at the head.

use super::edits::{self, Version};
use super::sides::Sides;
use super::states::Follower;
use super::{Comparing, vendored, versions};
use crate::audit::links::Links;
use crate::audit::outcome::{Audited, Carried};
use crate::audit::{Change, Past, at_configured_tier};
use crate::finding::{Finding, Place, State, Tier};
use crate::judge::{Earlier, JudgeInput, Task};
use crate::registry::{Locks, Provenance};
use crate::rules::security::{capability_gain, digest_mismatch};
use crate::rules::{BaseUnit, Denials, Drafts, Subject};
use crate::text::SHORTCUTS;
use crate::unit::{Location, Room, TooLarge, Unit, UnitId, room};

/// One unit's part in a comparison.
pub struct Compared {
    pub audited: Audited,
    pub carried: Vec<Carried>,
    pub links: Links,
    pub judge_input: Option<JudgeInput>,
}

impl From<Audited> for Compared {
    fn from(audited: Audited) -> Self {
        Self { audited, carried: Vec::new(), links: Links::default(), judge_input: None }
    }
}

/// What is kept of a unit at the base, once its files have been let go.
#[derive(Default)]
struct Remembered {
    unit: BaseUnit,
    links: Links,
    record: Option<Provenance>,
    version: Version,
    for_judge: Option<Earlier>,
}

/// A unit of the head, and the same unit at the base.
#[derive(Clone, Copy)]
struct Pair<'a> {
    new: &'a Location,
    old: Option<&'a Location>,
}

pub struct Units<'a> {
    request: &'a Comparing<'a>,
    sides: &'a Sides<'a>,
    follower: &'a Follower<'a>,
    edits_a_lock: bool,
    /// Set if the config wants a version raised with each change.
    versions: Option<versions::Sides<'a>>,
}

impl<'a> Units<'a> {
    pub fn new(request: &'a Comparing<'a>, sides: &'a Sides<'a>, follower: &'a Follower<'a>) -> Self {
        let (base, head) = (sides.base, sides.head);
        let tier = if request.is_staged { Tier::Should } else { Tier::Must };
        let versions = head.config.require.version_bump.then_some(versions::Sides { base, head, tier });
        Self { request, sides, follower, edits_a_lock: sides.changes.paths().any(Locks::is_lock), versions }
    }

    pub fn plugin_versions(&self) -> Vec<Finding> {
        let Some(versions) = &self.versions else { return Vec::new() };
        let changed = self.sides.changes.paths().filter(|path| self.request.selection.holds(path));
        versions.of_plugins(&changed.collect::<Vec<_>>())
    }

    pub fn compare_all(&self) -> Vec<Compared> {
        let Sides { base, head, .. } = self.sides;
        let mut kept: Vec<(&Location, Option<UnitId>)> =
            head.layout.locations.iter().zip(self.sides.pairs.iter().copied()).collect();
        kept.retain(|(new, _)| self.sides.head_chosen.units.contains(new.dir.as_str()));
        let mut removed = Vec::from_iter(&base.layout.locations);
        removed.retain(|old| self.sides.base_chosen.units.contains(old.dir.as_str()));
        removed.retain(|old| !self.sides.moves.contains_key(old.dir.as_str()));

        let kept = room::for_each(&kept, |&(new, old), room| self.compare_kept(new, old, room));
        let removed = room::for_each(&removed, |old, room| self.compare_removed(old, room));
        kept.into_iter().flatten().chain(removed).collect()
    }

    /// `None` if the unit is the same on both sides, and need not be reported.
    fn compare_kept(&self, new: &Location, old_id: Option<UnitId>, room: Room) -> Result<Option<Compared>, TooLarge> {
        let Sides { base, head, changes, .. } = self.sides;
        let pair = Pair { new, old: old_id.map(|id| &base.layout.locations[id]) };
        if let Some(change) = changes.by_listing(base, pair.old, head, new) {
            return self.compare_changed(pair, change, room).map(Some);
        }
        if old_id.is_some_and(|id| self.is_locked_otherwise(new, id)) {
            return self.compare_changed(pair, Change::Affected, room).map(Some);
        }
        if !self.request.whole && !old_id.is_some_and(|id| self.sides.may_affect(id)) {
            return Ok(None);
        }
        // If loading the unit looks at nothing that changed, it loads the same on both sides.
        let unit = head.load(new, room)?;
        let is_touched = !*SHORTCUTS || unit.dependencies.may_be_touched_by(&changes.folded);
        if is_touched && base.load(new, room)?.digest() != unit.digest() {
            drop(unit);
            return self.compare_changed(pair, Change::Affected, room).map(Some);
        }
        Ok(self.request.whole.then(|| self.audit_unchanged(pair, &unit)))
    }

    /// A lock file can send a skill's next update elsewhere, and leave its files as they are.
    fn is_locked_otherwise(&self, location: &Location, old: UnitId) -> bool {
        let entry = |locks: &Locks<'_>| {
            locks.locked(location, Some(&self.sides.base_metadata[old].name)).map(|record| record.entry)
        };
        self.edits_a_lock && entry(&self.sides.base.locks) != entry(&self.sides.head.locks)
    }

    fn audit_unchanged(&self, pair: Pair<'_>, unit: &Unit) -> Compared {
        let past = Past { owners: self.owners_at_base(pair), unit: None };
        let (_, mut audited, ()) = self.sides.head.audit(pair.new, unit, past, |_| ());
        set_state(&mut audited, State::Existing);
        audited.summary.change = Some(Change::Unchanged);
        audited.summary.changes = Some(Vec::new());
        audited.into()
    }

    fn compare_changed(&self, pair: Pair<'_>, change: Change, room: Room) -> Result<Compared, TooLarge> {
        let (Sides { base, head, .. }, Pair { new, old }) = (self.sides, pair);
        let (mut before, mut remembered) = (None, Remembered::default());
        if let Some(old) = old {
            let (_, audited, seen) = base.audit(old, &base.load(old, room)?, Past::default(), |it| self.remember(it));
            (before, remembered) = (Some(audited), seen);
        }
        let past = Past { owners: self.owners_at_base(pair), unit: Some(&remembered.unit) };
        let look = |unit: &Subject<'_>| {
            let links = self.links_of(unit).after(&remembered.links);
            let version = Version::of(unit, head.installers_record(unit).as_ref());
            (links, version, self.vendored_drift(unit, change, &remembered), self.judge_input(unit, old, &remembered))
        };
        let (_, mut audited, (links, version, drift, judge_input)) =
            head.audit(new, &head.load(new, room)?, past, look);

        let has_drifted = !drift.is_empty();
        audited.findings.extend(drift);
        edits::add(&mut audited, head, new, &remembered.version, Some(&version));
        if let (Some(versions), Some(old)) = (&self.versions, old.filter(|_| new.is_skill() && !new.fixture)) {
            audited.findings.extend(versions.of_skill(old, new).into_iter().filter(|found| head.is_reported(found)));
        }
        audited.summary.change = Some(change);
        audited.summary.base_tokens = before.as_ref().map(|before| before.summary.tokens);
        audited.summary.base_path = old.filter(|old| old.dir != new.dir).map(|old| old.dir.clone());
        let old_findings = before.map(|before| before.findings).unwrap_or_default();
        let carried = self.follower.settle(old_findings, &mut audited.findings);
        if let Some(input) = &judge_input {
            input.settle(&mut audited.findings);
        }
        // Drift says the same of this edit, and says which files it is in.
        audited.findings.retain(|found| !has_drifted || found.rule != digest_mismatch::RULE.id);
        Ok(Compared { audited, carried, links, judge_input })
    }

    fn compare_removed(&self, old: &Location, room: Room) -> Result<Compared, TooLarge> {
        let base = self.sides.base;
        let look = |unit: &Subject<'_>| (unit.denials(), Version::of(unit, base.installers_record(unit).as_ref()));
        let (metadata, mut audited, (denials, version)) =
            base.audit(old, &base.load(old, room)?, Past::default(), look);
        set_state(&mut audited, State::Fixed);
        edits::add(&mut audited, self.sides.head, old, &version, None);
        let lifted = capability_gain::lifted(&denials, &Denials::new(), Place::file(&old.file));
        if let Some(draft) = lifted.filter(|_| !old.fixture) {
            let mut drafts = Drafts::default();
            drafts.push(draft);
            audited.findings.extend(base.finish(&capability_gain::RULE, drafts, Some(&metadata.owner(old))));
        }
        audited.summary.change = Some(Change::Removed);
        audited.summary.capabilities.clear();
        audited.summary.base_tokens = Some(std::mem::take(&mut audited.summary.tokens));
        Ok(Audited { unread: Vec::new(), benign: 0, ..audited }.into())
    }

    /// `None` for a new unit that is in no plugin of the base.
    fn owners_at_base(&self, Pair { new, old }: Pair<'_>) -> Option<Vec<&str>> {
        let base = self.sides.base;
        let known = old.or_else(|| base.layout.manifests.plugin_of(&new.dir).map(|_| new))?;
        Some(base.owners(known))
    }

    fn remember(&self, unit: &Subject<'_>) -> Remembered {
        let record = self.sides.base.installers_record(unit);
        Remembered {
            version: Version::of(unit, record.as_ref()),
            unit: BaseUnit::of(unit),
            links: self.links_of(unit),
            record,
            for_judge: self.heeds_judge().then(|| Earlier::of(unit)),
        }
    }

    fn links_of(&self, unit: &Subject<'_>) -> Links {
        self.request.asking.prober.map(|_| Links::of(unit)).unwrap_or_default()
    }

    /// Reports a vendored unit that was edited while its installer's record stayed the same.
    fn vendored_drift(&self, unit: &Subject<'_>, change: Change, before: &Remembered) -> Vec<Finding> {
        let Sides { base, head, changes, .. } = self.sides;
        let Some(old) = before.record.as_ref().filter(|_| change == Change::Modified) else { return Vec::new() };
        let Some(origin) = head.installers_record(unit).filter(|new| new.entry == old.entry) else {
            return Vec::new();
        };
        let changed: Vec<&str> = changes.own(base, head, unit.location).collect();
        at_configured_tier(vendored::drift(unit, head.tree, &origin, &changed), head.config)
    }

    fn judge_input(&self, unit: &Subject<'_>, old: Option<&Location>, before: &Remembered) -> Option<JudgeInput> {
        // A fixture that is now loaded is as new as a unit that was added.
        let was_as_live = old.is_some_and(|old| !old.fixture || unit.location.fixture);
        let earlier = before.for_judge.as_ref().filter(|_| was_as_live);
        self.heeds_judge().then(|| JudgeInput::of(unit, earlier, Task::Audit, false))
    }

    /// Whether a judge is to be asked, or one has confirmed harm before.
    fn heeds_judge(&self) -> bool {
        self.request.asking.judge.is_some() || !self.sides.head.confirmed.is_empty()
    }
}

fn set_state(audited: &mut Audited, state: State) {
    for finding in &mut audited.findings {
        finding.state = state;
    }
}
