//! What may be done with each member of a cluster, so that no client is the worse for it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use is_executable::IsExecutable;

use super::{Cluster, Kind, Member};
use crate::finding::{Category, Finding};
use crate::machine::{LoadState, Status};
use crate::policy::config::ClientId;
use crate::rules::library::{overlap, similar_names};
use crate::text::paths;

/// Skills of one name whose descriptions are less alike than this are not copies.
const ALIKE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Keep,
    /// Retire it, and put a link to the kept one in its place.
    Link,
    Retire,
    Leave,
    /// It is for the user to say.
    Choose,
}

impl Action {
    pub fn moves(self) -> bool {
        matches!(self, Self::Link | Self::Retire)
    }
}

pub struct Step<'a> {
    pub action: Action,
    pub member: &'a Member<'a>,
    pub why: String,
}

impl Member<'_> {
    /// The least is the likeliest to be kept.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let (entry, is_leftover) = (self.entry, similar_names::is_leftover(paths::name(self.path)));
        let is_local = entry.custody.project.is_some();
        (self.faults.len(), is_leftover, is_local, Reverse(entry.usage.last()), Reverse(entry.loaders().len()))
    }

    /// Why it can be neither moved nor linked to.
    fn why_untouchable(&self) -> Option<&'static str> {
        if self.is_harmful() {
            Some("harm is confirmed in it")
        } else if self.entry.load_states.iter().any(LoadState::is_off) {
            Some("it is switched off")
        } else {
            None
        }
    }

    /// Its executable files.
    fn programs(&self) -> BTreeSet<String> {
        let is_program = |path: &&str| self.entry.folder.join(path).is_executable();
        self.files().entries().iter().map(|file| file.path.as_str()).filter(is_program).map(str::to_owned).collect()
    }

    /// Whether one of its files spells out where `other` is installed.
    fn names_place_of(&self, other: &Self) -> bool {
        let ends: Vec<&str> = other.path.rsplit('/').take(3).collect();
        let (place, tree) = (ends.into_iter().rev().collect::<Vec<_>>().join("/") + "/", self.files());
        let texts = tree.entries().iter().filter_map(|file| tree.read_path(&file.path)?.ok());
        texts.into_iter().any(|bytes| memchr::memmem::find(&bytes, place.as_bytes()).is_some())
    }

    /// One of its faults that `other` does not have.
    fn fault_beyond(&self, other: &Self) -> Option<&Finding> {
        let is_shared = |ours: &Finding| {
            other
                .faults
                .iter()
                .any(|theirs| (ours.rule, &ours.cause) == (theirs.rule, &theirs.cause) && ours.tier <= theirs.tier)
        };
        self.faults.iter().copied().find(|fault| !is_shared(fault))
    }
}

impl Cluster<'_> {
    /// What becomes of each member if the one at `kept` is kept, or if none has been chosen.
    pub fn steps(&self, kept: Option<usize>) -> Vec<Step<'_>> {
        let choices = if kept.is_none() { self.choices() } else { Vec::new() };
        let step = |(index, member)| {
            let (action, why) = match kept {
                Some(kept) if kept == index => (Action::Keep, String::new()),
                Some(kept) => self.fate(member, &self.members[kept]).unwrap_or_else(|why| (Action::Leave, why)),
                None if choices.contains(&index) => (Action::Choose, String::new()),
                None => (Action::Leave, self.why_not(member)),
            };
            Step { action, member, why }
        };
        self.members.iter().enumerate().map(step).collect()
    }

    /// Why keeping a member would let no other go.
    fn why_not(&self, member: &Member<'_>) -> String {
        let mut others = self.members.iter().filter(|other| other.path != member.path);
        let fault = others.clone().find_map(|other| member.fault_beyond(other));
        (member.why_untouchable().or(member.entry.custody.pin()).map(str::to_owned))
            .or_else(|| fault.map(|fault| format!("only this one {}", fault.message)))
            .or_else(|| others.find_map(|other| self.fate(member, other).err()))
            .unwrap_or_else(|| "it cannot stand in for the others".to_owned())
    }

    /// `Err` says why `going` must stay as it is.
    fn fate(&self, going: &Member<'_>, kept: &Member<'_>) -> Result<(Action, String), String> {
        self.may_give_way(going, kept)?;
        let how = if going.entry.content == kept.entry.content { "identical" } else { "differs" };
        if self.is_covered(going, kept) && !going.entry.is_linked && !kept.names_place_of(going) {
            return Ok((Action::Retire, format!("{how}, and not needed here")));
        }
        self.may_link(going, kept)?;
        Ok((Action::Link, format!("{how}; a link keeps the two in step")))
    }

    fn may_give_way(&self, going: &Member<'_>, kept: &Member<'_>) -> Result<(), String> {
        let (ours, theirs) = (going.entry, kept.entry);
        let is_same = ours.content == theirs.content;
        if let Some(why) = going.why_untouchable().or(ours.custody.pin()) {
            return Err(why.to_owned());
        }
        if let Some(why) = kept.why_untouchable() {
            return Err(format!("it cannot give way to the other, since {why}"));
        }
        if let Some(fault) = kept.fault_beyond(going) {
            let kind = if fault.category == Category::Security { "security finding" } else { "MUST" };
            return Err(format!("the other has a {kind} that it lacks, {}", fault.rule));
        }
        let is_copy = self.kind == Kind::Copies;
        if is_copy && !is_same && overlap::similarity(&ours.metadata.description, &theirs.metadata.description) < ALIKE
        {
            return Err("it is a different skill; give it a name of its own".to_owned());
        }
        if going.is_needed {
            return Err("another skill uses its files".to_owned());
        }
        if going.uses_outside_files {
            return Err("it uses files outside its folder".to_owned());
        }
        if let Some(file) = going.programs().difference(&kept.programs()).find(|file| theirs.folder.join(file).exists())
        {
            return Err(format!("the other's `{file}` is not executable"));
        }
        if let Some(folder) = ours.installed.iter().find(|folder| !theirs.installed.contains(folder)) {
            return Err(format!("the other has no dependencies installed in `{folder}`"));
        }
        let is_everywhere = theirs.custody.project.is_none() || theirs.custody.project == ours.custody.project;
        if !is_everywhere {
            return Err("the other is only in this project".to_owned());
        }
        // It may be meant for the project's other users, and git has no copy of it yet.
        if ours.custody.project != theirs.custody.project {
            return Err("it is this project's own copy".to_owned());
        }
        Ok(())
    }

    /// Whether each client that looks where `going` is finds `kept` too, or a twin of it.
    fn is_covered(&self, going: &Member<'_>, kept: &Member<'_>) -> bool {
        let (ours, theirs) = (going.entry, kept.entry);
        let finds_other =
            |state: &LoadState| theirs.loaded_in(state.client).is_some() || matches!(state.status, Status::Refused(_));
        let is_twin = |third: &Member<'_>| {
            let place = ours.folder.with_file_name(theirs.folder.file_name().unwrap_or_default());
            third.path != going.path
                && third.entry.folder == place
                && third.entry.content == theirs.content
                && third.why_untouchable().is_none()
        };
        self.members.iter().any(is_twin)
            || ours.load_states.iter().all(finds_other)
                && (!ours.load_states.is_empty() || ours.folder.parent() == theirs.folder.parent())
    }

    fn may_link(&self, going: &Member<'_>, kept: &Member<'_>) -> Result<(), String> {
        let (ours, theirs) = (going.entry, kept.entry);
        let is_same = ours.content == theirs.content;
        let is_refused = ours
            .load_states
            .iter()
            .any(|state| theirs.refusers.contains(&state.client) != ours.refusers.contains(&state.client));
        let is_like_it = |third: &Member<'_>| {
            third.path != going.path
                && third.path != kept.path
                && third.entry.meets(ours)
                && third.entry.content != theirs.content
        };
        if self.kind != Kind::Copies || ours.folder.file_name() != theirs.folder.file_name() {
            Err("a client would lose it".to_owned())
        } else if !theirs.custody.outlasts(&ours.custody) {
            Err("a link to the other might not last".to_owned())
        } else if ours.loaded_in(ClientId::Openclaw).is_some() && going.path.contains("/workspace") {
            Err("OpenClaw follows no link out of its workspace".to_owned())
        } else if is_refused {
            Err("a client loads only one of the two".to_owned())
        } else if !is_same && self.members.iter().any(is_like_it) {
            Err("it would clash with a third copy".to_owned())
        } else {
            Ok(())
        }
    }
}
