//! Where a unit is, and how agent files make up units.

use std::collections::BTreeMap;

use super::{AgentFile, UnitKind};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::files::is_test_data;
use crate::source::{Need, Resolved, Tree};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{Text, paths};

/// Where a unit is, as far as the listing tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub kind: UnitKind,
    /// A skill's or a plugin's folder, and for any other unit its file. No two units have the same.
    pub dir: String,
    /// The folder that its paths start from: a skill's own, or else that of its plugin or project.
    pub home: String,
    /// The files that a client loads by itself, other than a SKILL.md.
    pub parts: Vec<AgentFile>,
    /// The path of its entry, such as SKILL.md in whatever letter case.
    pub file: String,
    /// The folder's name, or what a file is called. `None` at the root of a repository.
    pub folder: Option<String>,
    pub plugin: Option<String>,
    /// Other paths at which links show the same folder.
    pub aliases: Vec<String>,
    /// Inside another skill.
    pub nested: bool,
    /// Test data, which no client would load.
    pub fixture: bool,
    /// Whether the repository or the plugin has a licence file.
    pub licensed_above: bool,
}

impl Location {
    /// Where a unit was, whose entry `file` is no longer there.
    pub fn vacant(kind: UnitKind, file: String, home: String) -> Self {
        Self {
            kind,
            dir: if kind == UnitKind::Skill { home.clone() } else { file.clone() },
            home,
            parts: Vec::new(),
            file,
            folder: None,
            plugin: None,
            aliases: Vec::new(),
            nested: false,
            fixture: false,
            licensed_above: false,
        }
    }

    /// Its folder, and each path at which a link shows it.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.dir).chain(&self.aliases).map(String::as_str)
    }

    pub fn is_skill(&self) -> bool {
        self.kind == UnitKind::Skill
    }

    pub fn part(&self, path: &str) -> Option<&AgentFile> {
        self.parts.iter().find(|part| part.path == path)
    }

    /// The fields of its entry, whose text is `source`.
    pub fn fields(&self, source: &str) -> Frontmatter {
        let is_data = self.part(&self.file).is_some_and(|part| part.form.is_data(&part.path));
        if is_data { Frontmatter::of_data(source) } else { Frontmatter::parse(source) }
    }

    /// Its entry, or nothing if that cannot be read.
    pub fn text(&self, tree: &Tree) -> Text {
        let Resolved::Entry(entry) = tree.resolve(&self.file, &mut |_| {}) else { return Text::default() };
        let bytes = tree.read_for(&entry, if self.is_skill() { Need::Vital } else { Need::Listed });
        let text = bytes.ok().and_then(|bytes| Text::decode(bytes).ok());
        text.filter(|text| crate::text::excess(text.as_str(), crate::limits::TEXT_MARKS).is_none()).unwrap_or_default()
    }

    /// Whether `name` is its own, or its folder's.
    pub fn is_called(&self, tree: &Tree, name: &str) -> bool {
        self.folders().any(|dir| paths::name(dir) == name) || self.fields(self.text(tree).as_str()).name() == Some(name)
    }
}

/// The units that `files` make up. A plugin's settings and programs are one, and any other file is one by itself.
pub(super) fn of_agent_files(files: Vec<AgentFile>) -> Vec<Location> {
    let is_of_plugin = |file: &AgentFile| file.base == Base::Plugin && !file.form.is_prompt();
    let (scripts, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.form == Form::Script);
    let mut units: BTreeMap<String, Vec<AgentFile>> = BTreeMap::new();
    let mut hosts: BTreeMap<(String, String), String> = BTreeMap::new();
    for file in files {
        let dir = if is_of_plugin(&file) { file.root.clone() } else { file.path.clone() };
        if is_of_plugin(&file) || matches!(file.form, Form::Settings | Form::Hooks) {
            hosts.entry(host_of(&file)).or_insert(dir.clone());
        }
        units.entry(dir).or_default().push(file);
    }
    for script in scripts {
        if let Some(parts) = hosts.get(&host_of(&script)).and_then(|dir| units.get_mut(dir)) {
            parts.push(script);
        }
    }
    let location = |(dir, mut parts): (String, Vec<AgentFile>)| {
        parts.sort_by_key(|part| part.form);
        let entry = &parts[0];
        Location {
            kind: if is_of_plugin(entry) { UnitKind::Plugin } else { entry.form.kind() },
            file: entry.path.clone(),
            home: entry.root.clone(),
            folder: Some(name_of(entry, is_of_plugin(entry))).filter(|name| !name.is_empty()),
            plugin: (entry.base == Base::Plugin).then(|| entry.root.clone()),
            aliases: entry.paths().filter(|path| *path != entry.path).map(str::to_owned).collect(),
            nested: false,
            fixture: is_test_data(&entry.root),
            licensed_above: false,
            dir,
            parts,
        }
    };
    units.into_iter().map(location).collect()
}

/// The project or plugin of a file, and in a project the client's folder, such as `.claude`.
fn host_of(file: &AgentFile) -> (String, String) {
    let inner = file.paths().filter_map(|path| paths::below(&file.root, path)).last();
    let folder = inner.filter(|_| file.base != Base::Plugin).and_then(|inner| inner.split('/').next());
    (file.root.clone(), folder.unwrap_or_default().to_owned())
}

/// What a unit is called if it declares no name. It goes into ids.
fn name_of(entry: &AgentFile, is_plugin: bool) -> String {
    let name = paths::name(&entry.path);
    match entry.form {
        _ if is_plugin => paths::name(&entry.root).to_owned(),
        Form::Command | Form::Subagent => {
            let stem = paths::stem(name);
            [".prompt", ".agent", ".chatmode"].iter().find_map(|end| stem.strip_suffix(end)).unwrap_or(stem).to_owned()
        }
        _ => paths::below(paths::parent(&entry.root), &entry.path).unwrap_or(&entry.path).to_owned(),
    }
}
