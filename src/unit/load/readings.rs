//! Reads a file again in the way that the unit uses it, which its name may not tell.

use std::sync::Arc;

use super::Loader;
use crate::finding::Id;
use crate::syntax::{Format, Language};
use crate::text::Text;
use crate::unit::{Obstacle, opaque};

impl Loader<'_> {
    /// Has a file read as `language` too. Gives its index, if that is news. `is_direct` if no interpreter is named.
    pub fn run_as(&mut self, path: &str, language: Language, is_direct: bool) -> Option<usize> {
        if self.taken.get(path) == Some(&None) && self.salvaged.insert((path.to_owned(), language)) {
            self.salvage(path, language, is_direct);
        }
        let index = self.index_of(path)?;
        let is_typed = |language| matches!(language, Language::JavaScript | Language::TypeScript);
        let is_alike =
            matches!(self.unit.files[index].format, Format::Code(own) if is_typed(own) && is_typed(language));
        (!is_alike && self.read_as(index, Format::Code(language))).then_some(index)
    }

    /// Has a file read as instructions. Gives its index, if that is news.
    pub fn include(&mut self, path: &str) -> Option<usize> {
        let index = self.index_of(path)?;
        self.read_as(index, Format::Markdown);
        (!std::mem::replace(&mut self.unit.files[index].instructs, true)).then_some(index)
    }

    /// Gives whether the file was not yet read so.
    fn read_as(&mut self, index: usize, format: Format) -> bool {
        let file = &self.unit.files[index];
        if file.readings().any(|content| content.format == format) {
            return false;
        }
        let (path, content) = (file.path.clone(), Arc::clone(&file.content));
        if !self.make_room(&path, &content.text, content.marks, format) {
            return false;
        }
        self.unit.files[index].also.push(self.contents.get(content.text.clone(), format));
        true
    }

    /// Reads a file that was passed over for its name or its bytes, since an interpreter minds neither.
    fn salvage(&mut self, path: &str, language: Language, is_direct: bool) -> Option<()> {
        let reach = self.passed_over.get(path)?.clone();
        let bytes = self.tree.read_path(path)?.ok()?;
        let text = match Text::decode(bytes) {
            Ok(text) => text,
            Err(mut bytes) => {
                if language != Language::TypeScript {
                    self.mark_as_program(path, &bytes);
                }
                // Only a shell goes on past bytes that mean nothing to it.
                let is_program = matches!(opaque::classify("", &bytes), Obstacle::Program(_));
                if language != Language::Shell || is_direct && is_program {
                    return None;
                }
                bytes.retain(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
                Text::decode(String::from_utf8_lossy(&bytes).into_owned().into_bytes()).ok()?
            }
        };
        self.admit(path, text, &reach);
        Some(())
    }

    fn mark_as_program(&mut self, path: &str, bytes: &[u8]) {
        let skipped = self.unit.skipped.iter_mut().find(|skipped| skipped.path == path);
        if let Some(skipped) = skipped.filter(|skipped| skipped.obstacle == Obstacle::NotText) {
            skipped.obstacle = Obstacle::Program("it is run, and holds bytes that are not text");
            skipped.digest = Id::of([bytes]).to_string();
        }
    }
}
