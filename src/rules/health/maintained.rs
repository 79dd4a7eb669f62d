//! The files whose breakage is a unit's own fault.

use crate::catalog::files::is_test_data;
use crate::rules::Subject;
use crate::syntax::markdown::Document;
use crate::text::{among, contains_any, paths};
use crate::unit::{File, Reach};

impl<'a> Subject<'a> {
    /// Its own files, less test data.
    pub(super) fn maintained_files(&self) -> impl Iterator<Item = &'a File> {
        self.unit.files.iter().filter(|file| file.own && !is_test_data(&self.inner(file)))
    }

    /// Those of them that are Markdown and that the entry leads to, less samples.
    pub(super) fn maintained_documents(&self) -> impl Iterator<Item = (&'a File, &'a Document)> {
        let is_read = |file: &&File| {
            file.reached && among!(&paths::extension(&file.path), "md markdown mdc") && !self.is_sample(file)
        };
        self.maintained_files().filter(is_read).filter_map(|file| Some((file, file.document.as_ref()?)))
    }

    /// A file's path as seen from the unit.
    pub(super) fn inner(&self, file: &File) -> String {
        paths::relative(&self.location.dir, &file.path)
    }

    /// Whether what a file names belongs to some other project, or to the past.
    pub(super) fn is_sample(&self, file: &File) -> bool {
        contains_any(&self.inner(file).to_lowercase(), &["template", "example", "changelog"])
    }

    pub(super) fn is_setting(&self, file: &File) -> bool {
        file.reach == Reach::Plugin
    }
}
