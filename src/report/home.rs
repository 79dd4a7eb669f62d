//! Where this program's source and manual are published, if it knows.

use crate::finding::Category;
use crate::rules::Rule;

/// A repository on GitHub, and a tag or commit of it.
#[derive(Clone, Debug)]
pub struct Home {
    pub repository: String,
    pub revision: String,
}

impl std::str::FromStr for Home {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let tag = concat!("v", env!("CARGO_PKG_VERSION"));
        let (repository, revision) = written.split_once('@').unwrap_or((written, tag));
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let is_valid = repository.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
            && revision.split('/').all(is_name);
        is_valid
            .then(|| Self { repository: repository.to_owned(), revision: revision.to_owned() })
            .ok_or("write it as OWNER/NAME, or OWNER/NAME@REVISION")
    }
}

impl Home {
    /// The release workflow tells the build. A step's runner knows too.
    pub fn known() -> Option<Self> {
        let [repository, revision] = ["GITHUB_ACTION_REPOSITORY", "GITHUB_ACTION_REF"].map(std::env::var);
        let is_ours = std::env::args_os().nth(1).is_some_and(|command| command == "action");
        let of_step = || format!("{}@{}", repository.ok()?, revision.ok()?).parse().ok();
        is_ours.then(of_step).flatten().or_else(|| option_env!("SKILLTRIAGE_REPOSITORY")?.parse().ok())
    }

    pub fn page_of(&self, rule: &str) -> String {
        let page = crate::rules::find(rule).map_or("house-rules.md".to_owned(), |rule| format!("rules.md#{}", rule.id));
        format!("https://github.com/{}/blob/{}/docs/{page}", self.repository, self.revision)
    }
}

/// A build that does not know its home links to the standard that the rule rests on.
pub fn help_link(rule: &Rule) -> String {
    let weakness =
        rule.tags.iter().find_map(|tag| tag.strip_prefix("CWE-")).filter(|_| rule.category == Category::Security);
    match (Home::known(), weakness) {
        (Some(home), _) => home.page_of(rule.id),
        (None, Some(number)) => format!("https://cwe.mitre.org/data/definitions/{number}.html"),
        (None, None) => "https://agentskills.io/specification".to_owned(),
    }
}
