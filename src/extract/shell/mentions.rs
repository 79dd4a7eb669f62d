//! Where a command names the files that it runs or reads, in the words that its author wrote.

use compact_str::CompactString;

use crate::extract::references::mention;
use crate::extract::scan::Scan;
use crate::facts::{How, Mention, Value};
use crate::syntax::Language;
use crate::syntax::programs::skip_wrappers;
use crate::syntax::shell::Word;
use crate::text::paths;

/// One command, whose `words` were worked out as `args`.
pub struct Written<'a> {
    pub code: &'a str,
    pub words: &'a [Word],
    pub args: &'a [Value],
    /// A `cd` or a clone comes before it.
    pub moved: bool,
}

impl Written<'_> {
    /// Whether the commands after this one may run in a folder that is not the unit's.
    pub fn moves(&self) -> bool {
        let word = |index: usize| self.words.get(index).and_then(Word::literal);
        matches!((word(0), word(1)), (Some("cd" | "pushd" | "docker" | "ssh"), _) | (Some("git"), Some("clone")))
    }

    /// Records a mention for each of `files`, which are the texts of arguments.
    pub fn mention(&self, scan: &mut Scan, files: &[(CompactString, How)]) {
        let program = self.args.len() - skip_wrappers(self.args).len();
        // They come in the order of the arguments.
        let mut words = self.words.iter().zip(self.args).enumerate().skip(program);
        for (text, how) in files {
            let Some((index, (word, _))) = words.find(|(_, (_, arg))| arg.text == *text) else { return };
            let written = &self.code[word.span.clone()];
            if !written.contains(['.', '/']) || index == program && !self.is_called(written) {
                continue;
            }
            let path = written.replace(['"', '\''], "").replace("\\ ", " ").replace("\\_", "_").replace('\\', "/");
            if let Some(found) = mention(&path, *how, word.span.clone()) {
                scan.add_mention(Mention { moved: self.moved, ..found });
            }
        }
    }

    /// Whether a path in a program's place is started, and is not a line of a listing.
    fn is_called(&self, program: &str) -> bool {
        let extension = paths::extension(program.trim_matches('"'));
        let is_script = Language::named(&extension).is_some();
        let is_called = program.starts_with("./")
            || program.contains("}/")
            || is_script && program.contains('/') && self.words.len() > 1;
        is_called && (is_script || extension.is_empty())
    }
}
