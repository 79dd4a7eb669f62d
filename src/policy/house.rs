//! A repository's own rules: `[require]` and `[[custom]]`.

use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use super::globs::Globs;
use super::vocabulary::{Level, UnitKind};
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

/// Some text of the config, and what is wrong with it.
pub(super) type Fault = (String, String);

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
    pub(super) fn rules(&self) -> impl Iterator<Item = &'static str> {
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
    pub(super) fn tighten(&mut self, other: &Self) {
        let limits = [self.max_file_bytes, other.max_file_bytes];
        let kinds = [
            (&mut self.command, &other.command),
            (&mut self.subagent, &other.subagent),
            (&mut self.instructions, &other.instructions),
            (&mut self.settings, &other.settings),
            (&mut self.plugin, &other.plugin),
            (&mut self.marketplace, &other.marketplace),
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

    pub(super) fn validate(&self) -> Result<(), Fault> {
        let others = [&self.command, &self.subagent, &self.instructions, &self.settings, &self.marketplace];
        if others.iter().any(|kind| !kind.same_fields.is_empty()) {
            return Err(("same-fields".into(), "`same-fields` belongs under `[require.plugin]`".into()));
        }
        if [&self.instructions, &self.settings, &self.marketplace].iter().any(|kind| kind.name_matches) {
            return Err((
                "name-matches".into(),
                "`name-matches` is for skills, commands, subagents and plugins".into(),
            ));
        }
        for kind in UnitKind::ALL {
            let Needs { fields, only_fields, files, max_file_bytes, .. } = self.of(kind);
            let is_allowed = |field: &str| {
                let is_under =
                    |key: &String| field.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
                only_fields.is_none_or(|allowed| allowed.iter().any(is_under))
            };
            if let Some(field) = fields.iter().find(|field| field.trim().is_empty() || !is_allowed(field)) {
                return Err(match field.trim() {
                    "" => ("fields".into(), "a name in `fields` is empty".into()),
                    _ => ("only-fields".into(), format!("`{field}` is required, and `only-fields` leaves it out")),
                });
            }
            if let Some(file) = files.first().filter(|_| !matches!(kind, UnitKind::Skill | UnitKind::Plugin)) {
                return Err((file.clone(), format!("a {} has no folder, so it cannot need `files`", kind.noun())));
            }
            let is_inside = |file: &&String| paths::resolve("", file).is_some_and(|path| !path.is_empty());
            if let Some(file) = files.iter().find(|file| !is_inside(file) || file.contains(['*', '\\'])) {
                return Err((
                    "files".into(),
                    format!("`{file}` is not a plain path inside the unit, such as `docs/usage.md`"),
                ));
            }
            if max_file_bytes == Some(0) {
                return Err(("max-file-bytes".into(), "`max-file-bytes` must be above 0".into()));
            }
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

/// A rule of your own. It needs `forbid`, `expect`, `contains`, `type` or `forbid-files`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Custom {
    /// Its name in reports: lower-case letters, digits and hyphens.
    #[serde(deserialize_with = "lasting")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub id: RuleId,
    /// The files that it applies to. By default, every file of every unit.
    #[serde(default)]
    paths: Globs,
    /// Files that it leaves out.
    #[serde(default)]
    except: Globs,
    /// The kinds of unit that it applies to. By default, all.
    #[serde(default)]
    kinds: Vec<UnitKind>,
    /// Tests this field of the frontmatter, JSON or TOML in place of the text. `*` stands for each key or item.
    pub field: Option<String>,
    /// Whether the field may be absent.
    #[serde(default)]
    pub optional: bool,
    /// A regular expression that must not match.
    pub forbid: Option<Pattern>,
    /// A regular expression that must match.
    pub expect: Option<Pattern>,
    /// A value that the field's list must hold, or several.
    #[serde(default)]
    pub contains: Values,
    /// The types that the field may have.
    #[serde(default, rename = "type")]
    pub types: Vec<FieldType>,
    /// Whether any file at `paths` is a finding, in a unit or not.
    #[serde(default)]
    pub forbid_files: bool,
    /// The default is `should`.
    pub tier: Option<Level>,
    /// What is wrong, as it would follow the unit's name: "names an internal ticket".
    pub message: String,
    /// What to do about it.
    pub advice: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum Values {
    One(String),
    Several(Vec<String>),
    #[default]
    #[serde(skip)]
    None,
}

impl Values {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Several(values) => values,
            Self::None => &[],
        }
    }
}

/// Findings outlive the config, and hold their rule's id as built-in rules do.
type RuleId = &'static str;

fn lasting<'de, D: serde::Deserializer<'de>>(from: D) -> Result<RuleId, D::Error> {
    String::deserialize(from).map(|id| &*id.leak())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    String,
    Number,
    Boolean,
    List,
    Map,
}

/// A regular expression, in the syntax of Rust's regex crate.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Pattern {
    /// `^` and `$` match at each line.
    #[cfg_attr(test, schemars(skip))]
    pub in_text: Regex,
    #[cfg_attr(test, schemars(skip))]
    pub in_value: Regex,
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let build = |by_line: bool| {
            RegexBuilder::new(&written).multi_line(by_line).build().map_err(|error| {
                let cause = error.to_string();
                let cause = cause.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
                format!("this is not a regular expression that can be used ({cause})")
            })
        };
        if written.contains('\u{8}') {
            return Err("between double quotes `\\b` is a backspace; put the expression in single quotes".to_owned());
        }
        Ok(Self { in_text: build(true)?, in_value: build(false)? })
    }
}

impl Custom {
    pub fn covers(&self, path: &str) -> bool {
        (self.paths.is_empty() || self.paths.hold(path)) && !self.except.hold(path)
    }

    pub fn applies_to(&self, kind: UnitKind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
        let tests_field = !self.types.is_empty() || !self.contains.all().is_empty();
        let tests_content = self.forbid.is_some() || self.expect.is_some() || tests_field;
        let faults = [
            (!self.id.split('-').all(is_word), "needs an id of lower-case letters, digits and hyphens"),
            (self.message.trim().is_empty(), "has an empty `message`"),
            (!tests_content && !self.forbid_files, "tests nothing; give it `forbid` or `expect`"),
            (self.forbid.is_some() && self.expect.is_some(), "has both `forbid` and `expect`; make it two rules"),
            (
                self.field.is_none() && (self.optional || tests_field),
                "needs a `field` for `type`, `contains` and `optional`",
            ),
            (self.field.as_ref().is_some_and(|field| field.trim().is_empty()), "has an empty `field`"),
            (self.forbid_files && self.paths.is_empty(), "needs `paths` for `forbid-files`"),
            (
                self.forbid_files && (tests_content || self.field.is_some() || !self.kinds.is_empty()),
                "has `forbid-files`, which goes with `paths` and `except` alone",
            ),
        ];
        let fault = faults.iter().find(|(holds, _)| *holds);
        fault.map_or(Ok(()), |(_, what)| Err((self.id.to_owned(), format!("the custom rule `{}` {what}", self.id))))
    }
}
