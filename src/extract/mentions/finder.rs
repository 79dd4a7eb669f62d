//! Collects one file's uses, and remembers the variables and the folder that its paths depend on.

use rustc_hash::FxHashMap;

use crate::extract::references::anchor_named;
use crate::facts::{Anchor, Context, Manner, Route, Use};
use crate::limits;
use crate::text::{Span, among};

/// Stands for the file that is being read. Only its folder matters.
pub const THIS_FILE: &str = "${.}/_";
pub const PROJECT: &str = "${CLAUDE_PROJECT_DIR}";
/// Stands between the values that one word may have, as in a loop. No decoded text holds it.
pub const OR: &str = "\0";

#[derive(Default)]
pub struct Finder {
    pub found: Vec<Use>,
    /// Where the uses that are found now stand in the file.
    pub span: Span,
    /// Levels of code within code. Within one, `span` stays that of the outermost.
    pub layers: usize,
    variables: FxHashMap<String, String>,
    /// For the path of a copy, the path of its original.
    copies: FxHashMap<String, String>,
    /// Where all the `cd`s lead, and where the last one does alone, since we do not see which are undone.
    folders: Vec<Route>,
    recalled_bytes: usize,
}

impl Finder {
    pub fn stand_at(&mut self, span: Span) {
        if self.layers == 0 {
            self.span = span;
        }
    }

    pub fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.layers < limits::LAYERS {
            self.layers += 1;
            read(self);
            self.layers -= 1;
        }
    }

    pub fn assign(&mut self, name: &str, value: String) {
        if value.len() <= limits::VALUE_BYTES {
            self.variables.insert(name.to_owned(), value);
        }
    }

    pub fn recall(&mut self, name: &str) -> Option<String> {
        let value = self.variables.get(name)?;
        self.recalled_bytes += value.len();
        (self.recalled_bytes <= limits::WORK_PER_FILE).then(|| value.clone())
    }

    pub fn copy(&mut self, from: &str, to: &str) {
        self.copies.insert(to.trim_start_matches("./").to_owned(), from.to_owned());
    }

    pub fn enter(&mut self, written: &str) {
        let Some(alone) = route(written).filter(|route| route.anchor != Anchor::Machine) else { return };
        let onward = self.folders.first().filter(|_| alone.anchor == Anchor::None).and_then(|before| {
            let path = format!("{}/{}", before.path, alone.path);
            (path.len() <= limits::NAME_BYTES).then_some(Route { anchor: before.anchor, path })
        });
        self.folders = onward.into_iter().chain([alone]).collect();
    }

    pub fn emit(&mut self, written: &str, manner: Manner) {
        self.emit_sweeping(written, manner, false);
    }

    pub fn emit_sweeping(&mut self, written: &str, manner: Manner, is_sweeping: bool) {
        let original = self.copies.get(written.trim_start_matches("./")).map(|path| path.split(OR).take(1));
        for route in written.split(OR).chain(original.into_iter().flatten()).filter_map(route) {
            let folders = if route.anchor == Anchor::None { self.folders.clone() } else { Vec::new() };
            self.found.push(Use {
                route,
                manner,
                span: self.span.clone(),
                folders,
                is_sweeping,
                context: Context::default(),
                task: None,
            });
        }
    }
}

/// Adds `more` to each value that `word` may have.
pub fn append(word: &mut String, more: &str) {
    if word.contains(OR) || more.contains(OR) {
        let all = word.split(OR).flat_map(|start| more.split(OR).map(move |end| [start, end, OR].concat()));
        let mut room = limits::VALUE_BYTES;
        let fits = |value: &String| room.checked_sub(value.len() + 64).inspect(|left| room = *left).is_some();
        *word = all.take_while(fits).collect();
        word.pop();
    } else {
        word.push_str(more);
    }
}

/// `None` for an address, and for a path that tells nothing.
fn route(written: &str) -> Option<Route> {
    if written.is_empty() || written.len() > 1024 || written.contains(['\n', ':']) {
        return None;
    }
    let written = written.replace('\\', "/");
    let (first, rest) = written.split_once('/').unwrap_or((&written, "."));
    let (anchor, path) = match first {
        "${.}" => (Anchor::Here, rest),
        _ if among!(first, "${PWD} ${pwd}") => (Anchor::None, rest),
        _ if first.is_empty() || among!(first, "~ ${HOME} $HOME") => {
            return Some(match rest.contains("skills/") {
                true => Route { anchor: Anchor::Elsewhere, path: rest.to_owned() },
                false => Route {
                    anchor: Anchor::Machine,
                    path: format!("{}/{rest}", if first.is_empty() { "" } else { "~" }),
                },
            });
        }
        _ if first.starts_with(['$', '<']) || first.starts_with('{') && !first.contains(',') => {
            (anchor_named(first), rest)
        }
        _ if first.contains("SKILL") && !first.contains('.') => (anchor_named(first), rest),
        _ => (Anchor::None, written.as_str()),
    };
    if !path.contains(['$', '<']) {
        return Some(Route { anchor, path: path.to_owned() });
    }
    // A blank in a path could be anything, but a path that starts with blanks tells nothing.
    let filled = crate::text::regex!(r"\$\{[^}]*\}|\$\w+|<[^>]*>").replace_all(path, "*");
    (!filled.starts_with('*')).then(|| Route { anchor, path: filled.into_owned() })
}
