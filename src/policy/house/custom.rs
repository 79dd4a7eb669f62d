//! `[[custom]]`: a rule that a config defines.

use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use super::Fault;
use crate::policy::globs::Globs;
use crate::policy::vocabulary::{Level, UnitKind};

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

    pub(in crate::policy) fn validate(&self) -> Result<(), Fault> {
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
