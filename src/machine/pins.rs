//! The versions that lock files and manifests name for each package, whatever their layout.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pins(BTreeMap<String, BTreeSet<String>>);

impl Pins {
    pub fn read(&mut self, text: &str) {
        if let Ok(json) = serde_json::from_str(text) {
            return self.read_json("", &json);
        }
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut package = "";
        for line in lines {
            // Yarn, uv and Poetry give the version on a line below the name.
            if !line.starts_with("version") {
                package = leading_name(line.strip_prefix("name = ").unwrap_or(line));
            }
            self.add(package, line);
        }
    }

    fn read_json(&mut self, key: &str, value: &Value) {
        if let Some(version) = value.as_str() {
            self.add(key, version);
        }
        for (inner, value) in value.as_object().into_iter().flatten() {
            self.read_json(if ["version", "resolved"].contains(&inner.as_str()) { key } else { inner }, value);
        }
    }

    fn add(&mut self, package: &str, words: &str) {
        for word in words.split(|c: char| !c.is_ascii_alphanumeric() && !".#".contains(c)) {
            // A package from git is pinned by the commit after `#`.
            let version = word.split_once('#').map(|(_, commit)| commit).unwrap_or(word.trim_end_matches(".tgz"));
            if word.contains('#') || version.starts_with(|c: char| c.is_ascii_digit()) {
                self.0.entry(normal(package)).or_default().insert(version.to_owned());
            }
        }
    }

    /// Whether `now` asks for another version of `package`. One that nothing names may come with any other.
    pub fn is_moved_by(&self, now: &Self, package: &str) -> bool {
        let name = normal(package);
        if self.0.contains_key(&name) || now.0.contains_key(&name) {
            return self.has_news(now, &name);
        }
        now.0.keys().any(|other| self.has_news(now, other))
    }

    fn has_news(&self, now: &Self, name: &str) -> bool {
        now.0.get(name).is_some_and(|versions| self.0.get(name).is_none_or(|known| !versions.is_subset(known)))
    }

    /// What `now` no longer says is kept, so that to delete a lock file and put it back asks for nothing new.
    pub fn followed_by(&self, now: &Self) -> Self {
        let news = now.0.iter().filter(|(name, _)| self.has_news(now, name));
        Self(self.0.iter().chain(news).map(|(name, versions)| (name.clone(), versions.clone())).collect())
    }
}

/// `@acme/trim` for `"@acme/trim@^1":`, and `six` for `six==1.16`.
fn leading_name(line: &str) -> &str {
    let line = line.trim_start_matches(['"', '\'', '/']);
    let is_end = |&(at, c): &(usize, char)| !(c.is_alphanumeric() || "-_./".contains(c) || c == '@' && at == 0);
    &line[..line.char_indices().find(is_end).map_or(line.len(), |(at, _)| at)]
}

fn normal(package: &str) -> String {
    package.rsplit("node_modules/").next().unwrap_or(package).to_lowercase().replace(['-', '.'], "_")
}
