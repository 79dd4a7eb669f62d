//! `[require]`: what every unit of a kind must have.

use serde::Deserialize;

use super::Fault;
use crate::policy::vocabulary::UnitKind;
use crate::text::paths;

/// What every skill must have. The tables inside say the same of the other kinds of unit.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Require {
    /// Fields that each skill's frontmatter must have. A dot leads into a map, as in `metadata.version`.
    fields: Vec<String>,
    /// The only top-level fields that it may have.
    only_fields: Option<Vec<String>>,
    /// Files or folders that each skill's folder must hold.
    files: Vec<String>,
    /// Whether a changed skill or plugin that has a version must raise it.
    pub version_bump: bool,
    /// Whether each skill's name must be that of its folder.
    name_matches: bool,
    /// Whether each skill must link to, run and import only what its own folder holds.
    pub self_contained: bool,
    /// The size of the largest file that a unit of any kind may hold.
    #[cfg_attr(test, schemars(range(min = 1)))]
    max_file_bytes: Option<u64>,
    command: KindRequire,
    subagent: KindRequire,
    instructions: KindRequire,
    settings: KindRequire,
    plugin: KindRequire,
    marketplace: KindRequire,
    workflow: KindRequire,
}

/// What every unit of one kind must have.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct KindRequire {
    /// Fields that its frontmatter, or its JSON or TOML, must have.
    fields: Vec<String>,
    /// The only top-level fields that it may have.
    only_fields: Option<Vec<String>>,
    /// For plugins: files or folders that each one's folder must hold.
    files: Vec<String>,
    /// For commands, subagents and plugins: whether a declared name must be that of its file or folder.
    name_matches: bool,
    /// For plugins: fields that must be the same in each of a plugin's manifests.
    same_fields: Vec<String>,
    /// The size of the largest file that it may hold.
    #[cfg_attr(test, schemars(range(min = 1)))]
    max_file_bytes: Option<u64>,
}

/// What `[require]` asks of one kind of unit.
pub struct Needs<'a> {
    pub fields: &'a [String],
    pub only_fields: Option<&'a [String]>,
    pub files: &'a [String],
    pub name_matches: bool,
    pub max_file_bytes: Option<u64>,
}

impl Require {
    pub fn of(&self, kind: UnitKind) -> Needs<'_> {
        let other = match kind {
            UnitKind::Skill => {
                let Self { fields, files, max_file_bytes, .. } = self;
                return Needs {
                    fields,
                    only_fields: self.only_fields.as_deref(),
                    files,
                    name_matches: self.name_matches,
                    max_file_bytes: *max_file_bytes,
                };
            }
            UnitKind::Command => &self.command,
            UnitKind::Subagent => &self.subagent,
            UnitKind::Instructions => &self.instructions,
            UnitKind::Settings => &self.settings,
            UnitKind::Plugin => &self.plugin,
            UnitKind::Marketplace => &self.marketplace,
            UnitKind::Workflow => &self.workflow,
        };
        Needs {
            fields: &other.fields,
            only_fields: other.only_fields.as_deref(),
            files: &other.files,
            name_matches: other.name_matches,
            max_file_bytes: other.max_file_bytes.or(self.max_file_bytes),
        }
    }

    pub fn same_fields(&self) -> &[String] {
        &self.plugin.same_fields
    }

    /// The ids of the rules that it asks anything of.
    pub(in crate::policy) fn rules(&self) -> impl Iterator<Item = &'static str> {
        let any = |asks: fn(Needs<'_>) -> bool| UnitKind::ALL.into_iter().any(|kind| asks(self.of(kind)));
        let all = [
            ("required-field-missing", any(|needs| !needs.fields.is_empty())),
            ("field-not-allowed", any(|needs| needs.only_fields.is_some())),
            ("required-file-missing", any(|needs| !needs.files.is_empty())),
            ("name-differs", any(|needs| needs.name_matches)),
            ("file-over-size", self.limits_sizes()),
            ("version-not-raised", self.version_bump),
            ("reference-outside", self.self_contained),
            ("manifests-disagree", !self.same_fields().is_empty()),
        ];
        all.into_iter().filter(|(_, is_asked)| *is_asked).map(|(id, _)| id)
    }

    /// Adds all that `other` asks for.
    pub(in crate::policy) fn tighten(&mut self, other: &Self) {
        let limits = [self.max_file_bytes, other.max_file_bytes];
        let kinds = [
            (&mut self.command, &other.command),
            (&mut self.subagent, &other.subagent),
            (&mut self.instructions, &other.instructions),
            (&mut self.settings, &other.settings),
            (&mut self.plugin, &other.plugin),
            (&mut self.marketplace, &other.marketplace),
            (&mut self.workflow, &other.workflow),
        ];
        for (ours, theirs) in kinds {
            unite(&mut ours.fields, &theirs.fields);
            unite(&mut ours.files, &theirs.files);
            unite(&mut ours.same_fields, &theirs.same_fields);
            intersect(&mut ours.only_fields, theirs.only_fields.as_deref());
            ours.name_matches |= theirs.name_matches;
            let both = [ours.max_file_bytes.or(limits[0]), theirs.max_file_bytes.or(limits[1])];
            ours.max_file_bytes = both.into_iter().flatten().min();
        }
        unite(&mut self.fields, &other.fields);
        unite(&mut self.files, &other.files);
        intersect(&mut self.only_fields, other.only_fields.as_deref());
        self.name_matches |= other.name_matches;
        self.self_contained |= other.self_contained;
        self.version_bump |= other.version_bump;
        self.max_file_bytes = limits.into_iter().flatten().min();
    }

    pub fn limits_sizes(&self) -> bool {
        UnitKind::ALL.iter().any(|&kind| self.of(kind).max_file_bytes.is_some())
    }

    pub(in crate::policy) fn validate(&self) -> Result<(), Fault> {
        let unnamed = [&self.instructions, &self.settings, &self.marketplace, &self.workflow];
        if unnamed.iter().chain(&[&self.command, &self.subagent]).any(|kind| !kind.same_fields.is_empty()) {
            return Err(("same-fields".into(), "`same-fields` belongs under `[require.plugin]`".into()));
        }
        if unnamed.iter().any(|kind| kind.name_matches) {
            let why = "`name-matches` is for skills, commands, subagents and plugins";
            return Err(("name-matches".into(), why.into()));
        }
        for kind in UnitKind::ALL {
            self.of(kind).validate(kind)?;
        }
        Ok(())
    }
}

impl Needs<'_> {
    fn validate(&self, kind: UnitKind) -> Result<(), Fault> {
        for field in self.fields {
            let is_under =
                |key: &String| field.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
            if field.trim().is_empty() {
                return Err(("fields".into(), "a name in `fields` is empty".into()));
            }
            if self.only_fields.is_some_and(|allowed| !allowed.iter().any(is_under)) {
                return Err(("only-fields".into(), format!("`{field}` is required, and `only-fields` leaves it out")));
            }
        }
        for file in self.files {
            if !matches!(kind, UnitKind::Skill | UnitKind::Plugin) {
                return Err((file.clone(), format!("a {} has no folder, so it cannot need `files`", kind.noun())));
            }
            if paths::resolve("", file).is_none_or(|path| path.is_empty()) || file.contains(['*', '\\']) {
                let why = format!("`{file}` is not a plain path inside the unit, such as `docs/usage.md`");
                return Err(("files".into(), why));
            }
        }
        if self.max_file_bytes == Some(0) {
            return Err(("max-file-bytes".into(), "`max-file-bytes` must be above 0".into()));
        }
        Ok(())
    }
}

fn unite(ours: &mut Vec<String>, theirs: &[String]) {
    for item in theirs {
        if !ours.contains(item) {
            ours.push(item.clone());
        }
    }
}

fn intersect(ours: &mut Option<Vec<String>>, theirs: Option<&[String]>) {
    if let Some(theirs) = theirs {
        ours.get_or_insert_with(|| theirs.to_vec()).retain(|item| theirs.contains(item));
    }
}
