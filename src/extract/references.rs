//! Records the other files that a file runs, imports or has read, whichever language says so.
//!
//! An evaluator works a path out as a [`Value`], like any other string, and hands it to [`Scan::refer`]:
//!
//! | The path | Its value |
//! |---|---|
//! | `tools/a.sh`, from the working folder | That text |
//! | `__file__`, `$0` | [`Value::this_file`] |
//! | `__dirname`, `$(dirname "$0")` | [`Value::this_folder`], or [`Value::parent`] of the file |
//! | `$(git rev-parse --show-toplevel)` | [`Value::project_root`] |
//! | A variable from outside | `$NAME`, as [`Scan::read_variable`] gives it. A client's placeholders are known by name |
//! | Any other unknown part | [`Value::unknown`], which matches as `*` does |
//!
//! These are only text, so they survive joining, formatting and being passed to a shell. A command that goes through
//! [`Scan::execute`] or `Languages::command` makes its own references.
#![allow(dead_code)]

use rustc_hash::FxHashMap;

use super::scan::Scan;
use crate::catalog::placeholders;
use crate::facts::{Anchor, Manner, Route, Stance, Use, Value};
use crate::limits;
use crate::text::{PROJECT_ROOT, Span, THIS_FILE, THIS_FOLDER, UNKNOWN, regex};

/// What the relative paths of one file depend on.
#[derive(Default)]
struct Whereabouts {
    /// Where all the `cd`s lead, and where the last one does alone, since we do not see which are undone.
    folders: Vec<Route>,
    /// For the path of a copy, the path of its original.
    copies: FxHashMap<String, String>,
}

impl Scan {
    /// Records that the file at `path` is used. What is forbidden, or only said in a comment, reaches nothing.
    pub fn refer(&mut self, span: &Span, path: &Value, manner: Manner) {
        self.record_use(span, &path.text, manner, false);
    }

    /// Like [`Self::refer`], for everything in a folder, or everything that a document links to.
    pub fn refer_to_all(&mut self, span: &Span, path: &Value, manner: Manner) {
        self.record_use(span, &path.text, manner, true);
    }

    /// Changes the working folder for the rest of the file. Paths are still looked for in the first one too.
    pub fn enter(&mut self, folder: &Value) {
        let Some(alone) = route(&folder.text).filter(|route| route.anchor != Anchor::Machine) else { return };
        let folders = &mut self.memory::<Whereabouts>().folders;
        let onward = folders.first().filter(|_| alone.anchor == Anchor::None).and_then(|before| {
            let path = format!("{}/{}", before.path, alone.path);
            (path.len() <= limits::NAME_BYTES).then_some(Route { anchor: before.anchor, path })
        });
        *folders = onward.into_iter().chain([alone]).collect();
    }

    /// Reads with another working folder, as for `cwd=`.
    pub fn in_folder<T>(&mut self, folder: &Value, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.memory::<Whereabouts>().folders.clone();
        self.enter(folder);
        let result = read(self);
        self.memory::<Whereabouts>().folders = outer;
        result
    }

    /// From here on, a use of `copy` is a use of `original` too.
    pub fn copied(&mut self, original: &Value, copy: &Value) {
        let copy = copy.text.trim_start_matches("./").to_owned();
        self.memory::<Whereabouts>().copies.insert(copy, original.text.to_string());
    }

    fn record_use(&mut self, span: &Span, written: &str, manner: Manner, is_sweeping: bool) {
        let context = self.context();
        if context.stance == Stance::Forbids || context.aside {
            return;
        }
        let original = self.memory::<Whereabouts>().copies.get(written.trim_start_matches("./"));
        let original = original.and_then(|original| route(original));
        for route in route(written).into_iter().chain(original) {
            let is_relative = route.anchor == Anchor::None;
            let folders = if is_relative { self.memory::<Whereabouts>().folders.clone() } else { Vec::new() };
            self.add_use(span, Use { route, manner, span: self.locate(span), folders, is_sweeping, context });
        }
    }
}

/// `None` for an address, and for a path that tells nothing.
fn route(written: &str) -> Option<Route> {
    if written.is_empty() || written.len() > limits::PATH_BYTES || written.contains(['\n', ':']) {
        return None;
    }
    let written = written.replace('\\', "/");
    let (first, rest) = written.split_once('/').unwrap_or((&written, "."));
    let (anchor, path) = match first {
        THIS_FOLDER => (Anchor::Here, rest),
        THIS_FILE => (Anchor::Here, rest.strip_prefix("..").map(|above| above.trim_start_matches('/'))?),
        PROJECT_ROOT => (Anchor::Project, rest),
        "$PWD" | "${PWD}" | "$pwd" => (Anchor::None, rest),
        "" | "~" | "$HOME" | "${HOME}" if rest.contains("skills/") => (Anchor::Elsewhere, rest),
        "" => return Some(Route { anchor: Anchor::Machine, path: format!("/{rest}") }),
        "~" | "$HOME" | "${HOME}" => return Some(Route { anchor: Anchor::Machine, path: format!("~/{rest}") }),
        _ if is_placeholder(first) => (anchor_named(first), rest),
        _ => (Anchor::None, written.as_str()),
    };
    if anchor == Anchor::Elsewhere && path == "." && first.starts_with(UNKNOWN) {
        return None;
    }
    if !path.contains(['$', '<', UNKNOWN]) {
        return Some(Route { anchor, path: if path.is_empty() { "." } else { path }.to_owned() });
    }
    // A blank in a path could be anything, but a path that starts with blanks tells nothing.
    let filled = regex!(r"(?:\$\{[^}]*\}|\$[\w@]+|<[^>]*>|\x{FFFC}[\x{FDD0}-\x{FDD2}]?)+").replace_all(path, "*");
    (!filled.starts_with('*')).then(|| Route { anchor, path: filled.into_owned() })
}

/// Whether the first component of a path stands for some folder.
fn is_placeholder(first: &str) -> bool {
    first.starts_with(['$', '<', UNKNOWN])
        || first.starts_with('{') && !first.contains(',')
        || first.contains("SKILL") && !first.contains('.')
}

pub fn anchor_named(placeholder: &str) -> Anchor {
    let name = placeholder.trim_matches(['$', '{', '}', '<', '>']);
    if placeholders::SKILL.contains(&name) {
        Anchor::Skill
    } else if placeholders::PLUGIN.contains(&name) {
        Anchor::Plugin
    } else if placeholders::PROJECT.contains(&name) {
        Anchor::Project
    } else if placeholders::is_made_up_for_skill(name) {
        Anchor::LikelySkill
    } else {
        Anchor::Elsewhere
    }
}
