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
//! | A variable from outside | `$NAME`, as [`Scan::read_variable`] gives it |
//! | Any other unknown part | [`Value::unknown`], which matches as `*` does |
//!
//! These are only text, so they survive joining, formatting and being passed to a shell. A command that goes through
//! [`Scan::execute`] or `Languages::command` makes its own references.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scan::Scan;
use crate::catalog::placeholders;
use crate::facts::{Anchor, How, Limit, Manner, Mention, Origin, Route, Stance, Task, Use, Value};
use crate::limits;
use crate::syntax::Language;
use crate::text::{PROJECT_ROOT, Span, THIS_FILE, THIS_FOLDER, TOO_MANY, UNKNOWN, regex};

/// Where all the `cd`s lead, and where the last one does alone, since we do not see which are undone.
#[derive(Clone, Default)]
pub struct Folders {
    in_tree: Option<Rc<[Route]>>,
    /// The last that was given by its whole path, or from the home folder.
    on_machine: Option<Rc<Route>>,
}

impl Folders {
    pub fn all(&self) -> &[Route] {
        self.in_tree.as_deref().unwrap_or_default()
    }

    /// Where a relative path leads from the folder on the machine.
    fn lead_on_machine(&self, route: &Route) -> Option<Route> {
        let folder = self.on_machine.as_ref().filter(|_| route.anchor == Anchor::None)?;
        let path = format!("{}/{}", folder.path, route.path);
        (path.len() <= limits::PATH_BYTES).then_some(Route { anchor: Anchor::Machine, path })
    }
}

/// For the path of a copy, its original.
#[derive(Default)]
struct Copies(FxHashMap<String, Value>);

impl Scan {
    /// Records that the file at `path` is used. What is forbidden, or only said in a comment, reaches nothing.
    pub fn refer(&mut self, span: &Span, path: &Value, manner: Manner) {
        self.record_use(span, path, manner, false, None);
    }

    /// Like [`Self::refer`], for everything in a folder, or everything that a document links to.
    pub fn refer_to_all(&mut self, span: &Span, path: &Value, manner: Manner) {
        self.record_use(span, path, manner, true, None);
    }

    /// Like [`Self::refer`], for one task of a Makefile, a justfile or a `package.json`.
    pub fn refer_to_task(&mut self, span: &Span, path: &Value, manner: Manner, task: &str) {
        self.record_use(span, path, manner, false, Some(task));
    }

    /// Records that the files which `code` was read from are run as `language`.
    pub fn runs_content(&mut self, span: &Span, code: &Value, language: Language) {
        if code.is_wholly_unknown() && code.spelled.is_some() {
            return self.refer(span, code, Manner::Script(language));
        }
        for taint in code.taints.iter().filter(|taint| !taint.picked && code.text.trim_start().starts_with(UNKNOWN)) {
            if let Origin::Path(path) = &taint.origin {
                self.refer(span, &Value::known(path.as_str()), Manner::Script(language));
            }
        }
    }

    /// Changes the working folder for the rest of the file. Paths are still looked for in the first one too.
    pub fn enter(&mut self, folder: &Value) {
        let before = self.folders();
        let (mut entered, mut on_machine) = (Vec::new(), None);
        for alone in folder.spellings().filter_map(route) {
            if alone.anchor == Anchor::Machine {
                on_machine = Some(alone);
                continue;
            }
            on_machine = on_machine.or_else(|| before.lead_on_machine(&alone));
            if let Some(before) = before.all().first().filter(|_| alone.anchor == Anchor::None) {
                let path = format!("{}/{}", before.path, alone.path);
                if path.len() <= limits::NAME_BYTES {
                    entered.push(Route { anchor: before.anchor, path });
                }
            }
            entered.push(alone);
        }
        let in_tree = if entered.is_empty() { before.in_tree } else { Some(entered.into()) };
        self.return_to(Folders { in_tree, on_machine: on_machine.map(Rc::new) });
    }

    pub fn folders(&mut self) -> Folders {
        self.memory::<Folders>().clone()
    }

    pub fn return_to(&mut self, folders: Folders) {
        *self.memory() = folders;
    }

    /// Reads with another working folder, as for `cwd=`.
    pub fn in_folder<T>(&mut self, folder: &Value, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.folders();
        self.enter(folder);
        let result = read(self);
        self.return_to(outer);
        result
    }

    /// From here on, a use of `copy` is a use of `original` too.
    pub fn copied(&mut self, original: &Value, copy: &Value) {
        self.memory::<Copies>().0.insert(copy.text.trim_start_matches("./").to_owned(), original.clone());
    }

    fn record_use(&mut self, span: &Span, path: &Value, manner: Manner, is_sweeping: bool, task: Option<&str>) {
        let context = self.context();
        if context.stance == Stance::Forbids || context.aside {
            return;
        }
        let original = self.memory::<Copies>().0.get(path.text.trim_start_matches("./")).cloned();
        let folders = self.folders();
        for written in path.spellings().chain(original.iter().flat_map(Value::spellings)) {
            if written.contains(TOO_MANY) && manner.how() == How::Runs {
                self.unanalysed(span, Limit::Work);
            }
            // A variable by itself may be any file at all.
            let is_telling = |route: &Route| route.anchor != Anchor::Elsewhere || route.path != ".";
            let Some(route) = route(written).filter(is_telling) else { continue };
            let is_one_script = manner.how() == How::Runs && !route.is_pattern() && !is_sweeping;
            let on_machine = if is_one_script { folders.lead_on_machine(&route) } else { None };
            let in_tree = if route.anchor == Anchor::None { folders.all().to_vec() } else { Vec::new() };
            let on_machine = on_machine.map(|route| (route, Vec::from_iter(folders.on_machine.as_deref().cloned())));
            for (route, folders) in [(route, in_tree)].into_iter().chain(on_machine) {
                let task = task.map(Task::pattern);
                self.add_use(span, Use { route, manner, span: self.locate(span), folders, is_sweeping, context, task });
            }
        }
    }
}

/// `None` for an address, and for a path that tells nothing.
pub fn route(written: &str) -> Option<Route> {
    let is_on_drive = matches!(written.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic());
    let past_drive = if is_on_drive { &written[2..] } else { written };
    if written.is_empty() || written.len() > limits::PATH_BYTES || past_drive.contains(['\n', ':']) {
        return None;
    }
    let written = written.replace('\\', "/");
    if is_on_drive {
        return Some(Route { anchor: Anchor::Machine, path: written });
    }
    let (first, rest) = written.split_once('/').unwrap_or((&written, "."));
    let (anchor, path) = match first {
        THIS_FOLDER => (Anchor::Here, rest),
        THIS_FILE => (Anchor::Here, rest.strip_prefix("..").map(|above| above.trim_start_matches('/'))?),
        PROJECT_ROOT => (Anchor::Project, rest),
        "$PWD" | "${PWD}" | "$pwd" => (Anchor::None, rest),
        _ if (first.is_empty() || is_home(first)) && rest.contains("skills/") => (Anchor::Elsewhere, rest),
        "" => return Some(Route { anchor: Anchor::Machine, path: format!("/{rest}") }),
        _ if is_home(first) => return Some(Route { anchor: Anchor::Machine, path: format!("~/{rest}") }),
        _ if is_placeholder(first) => (anchor_named(first), rest),
        _ => (Anchor::None, written.as_str()),
    };
    if !path.contains(['$', '<', UNKNOWN]) {
        return Some(Route { anchor, path: if path.is_empty() { "." } else { path }.to_owned() });
    }
    // A blank in a path could be anything, but a path that starts with blanks tells nothing.
    let filled = regex!(r"(?:\$\{[^}]*\}|\$[\w@]+|<[^>]*>|\x{FFFC}[\x{FDD0}-\x{FDD3}]?)+").replace_all(path, "*");
    (!filled.starts_with('*')).then(|| Route { anchor, path: filled.into_owned() })
}

fn is_home(first: &str) -> bool {
    matches!(first, "~" | "$HOME" | "${HOME}" | "$USERPROFILE" | "${USERPROFILE}" | "%USERPROFILE%")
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

/// `None` for an address or a pattern, which names no one file.
pub fn mention(written: &str, how: How, span: Span) -> Option<Mention> {
    let written = written.trim();
    if written.is_empty()
        || written.len() > limits::PATH_BYTES
        || written.split('/').next().is_some_and(|first| first.contains(':') && !first.starts_with('$'))
    {
        return None;
    }
    let (anchor, path) = match written.split_once('/') {
        Some((first, rest))
            if first.is_empty()
                || first.starts_with(['$', '{', '<', '~'])
                || first.contains("SKILL") && !first.contains('.') =>
        {
            (anchor_named(first), rest)
        }
        _ => (Anchor::None, written),
    };
    let is_pattern = path.contains(['*', '{', '}', '<', '>', '$', '[', '|', '\n', '\\', '…']) || path.contains("...");
    (!is_pattern && !path.is_empty()).then(|| Mention { path: path.to_owned(), anchor, how, span, moved: false })
}
