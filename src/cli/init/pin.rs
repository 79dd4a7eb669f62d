//! Which commit of skilltriage the workflow and the hook are to use. A tag can be moved, and a commit cannot.

use anyhow::{Context, Result};

use crate::registry::{Address, Registries};
use crate::report::home::Home;
use crate::syntax::data;
use crate::text::is_commit_id;

pub struct Pin {
    pub home: Home,
    /// The tag or branch that the commit was looked up by.
    pub name: Option<String>,
}

impl Pin {
    pub fn is_commit(&self) -> bool {
        is_commit_id(&self.home.revision)
    }

    /// Asks GitHub which commit the revision names.
    pub fn look_up(&mut self) -> Result<()> {
        let Home { repository, revision } = &self.home;
        let registries = Registries::from_environment();
        let Some(Address::GitHub(mut address)) = registries.address(&format!("github.com/{repository}")) else {
            anyhow::bail!("`{repository}` is no repository on GitHub");
        };
        address.reference = Some(revision.clone());
        let commit = registries.github(&address).with_context(|| format!("cannot pin {repository}@{revision}"))?;
        self.name = Some(std::mem::replace(&mut self.home.revision, commit.id));
        Ok(())
    }
}

/// The commit of skilltriage that a workflow or a pre-commit config uses already.
pub fn in_use(yaml: &str) -> Option<Home> {
    let root = data::yaml(yaml, 0).ok()?;
    let hooks = root.get("repos").into_iter().flat_map(data::Node::items).filter_map(|entry| {
        let repository = entry.get("repo")?.as_str()?.strip_prefix("https://github.com/")?.trim_end_matches(".git");
        Some(format!("{repository}@{}", entry.get("rev")?.as_str()?))
    });
    let jobs = root.get("jobs").into_iter().flat_map(data::Node::entries);
    let steps = jobs.filter_map(|(_, job)| job.get("steps")).flat_map(data::Node::items);
    let actions = steps.filter_map(|step| Some(step.get("uses")?.as_str()?.replace("/judge@", "@")));
    let mut homes = hooks.chain(actions).filter_map(|written| written.parse::<Home>().ok());
    homes.find(|home| home.repository.ends_with("/skilltriage") && is_commit_id(&home.revision))
}
