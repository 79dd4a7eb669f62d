//! The files whose breakage is a unit's own fault.

use crate::catalog::agent_files::Form;
use crate::catalog::clients;
use crate::catalog::files::is_test_data;
use crate::catalog::projects::SCAFFOLD_WORDS;
use crate::facts::How;
use crate::rules::Subject;
use crate::syntax::markdown::Document;
use crate::text::{Span, contains_any, paths};
use crate::unit::{File, Reach, Reference, Target};

impl<'a> Subject<'a> {
    /// Its own files less test data, what a client loads with it, and the scripts that are kept for it to run.
    pub(super) fn maintained_files(&self) -> impl Iterator<Item = &'a File> {
        self.unit.files.iter().filter(move |file| self.is_maintained(file))
    }

    pub(super) fn is_maintained(&self, file: &File) -> bool {
        let is_helper = || file.is_script() && (file.unasked.is_some() || self.is_kept_for_agents(&file.path));
        is_loaded(file) || (file.own || file.reached && is_helper()) && !is_test_data(&self.inner(file))
    }

    /// Whether the client loads the script, or a command in something that it loads runs it.
    pub(super) fn surely_runs(&self, script: &File) -> bool {
        let runs_it = |reference: &Reference| {
            matches!(&reference.target, Target::Found(path) if *path == script.path)
                && reference.mention(self.unit).how == How::Runs
                && is_loaded(&self.unit.files[reference.file])
        };
        script.form == Some(Form::Extension) || self.unit.references.iter().any(runs_it)
    }

    /// Whether the file is there to be read or copied into another project, and may hold blanks until then.
    pub(super) fn is_for_copying(&self, file: &File) -> bool {
        let inner = self.inner(file).to_lowercase();
        let is_material = matches!(inner.split('/').next(), Some("assets" | "references" | "reference"));
        !is_loaded(file) && file.unasked.is_none() && (is_material || contains_any(&inner, SCAFFOLD_WORDS))
    }

    /// The reference that stands at `span` in the file with this index.
    pub(super) fn reference_at(&self, file: usize, span: &Span) -> Option<&'a Reference> {
        let (unit, references) = (self.unit, &self.unit.references);
        let before = references.partition_point(|it| (it.file, it.mention(unit).span.start) < (file, span.end));
        references[..before].last().filter(|it| it.file == file && it.mention(unit).span.end > span.start)
    }

    /// Those of them that are Markdown and that the entry leads to, less samples.
    pub(super) fn maintained_documents(&self) -> impl Iterator<Item = (&'a File, &'a Document)> {
        let is_read = |file: &&File| {
            file.reached
                && matches!(paths::extension(&file.path).as_str(), "md" | "markdown" | "mdc")
                && !self.is_sample(file)
        };
        self.maintained_files().filter(is_read).filter_map(|file| Some((file, file.document.as_ref()?)))
    }

    /// A file's path as seen from the unit.
    pub(super) fn inner(&self, file: &File) -> String {
        paths::relative(&self.location.home, &file.path)
    }

    /// Whether what a file names belongs to some other project, or to the past.
    pub(super) fn is_sample(&self, file: &File) -> bool {
        !is_loaded(file) && contains_any(&self.inner(file).to_lowercase(), &["template", "example", "changelog"])
    }

    /// Whether `path` is in the unit's plugin or in a client's folder, and so is no ordinary file of a project.
    pub(super) fn is_kept_for_agents(&self, path: &str) -> bool {
        // A plugin at the root of a repository shares it with everything else.
        let plugin = self.location.plugin.as_deref().filter(|plugin| !plugin.is_empty());
        plugin.is_some_and(|plugin| paths::within(plugin, path)) || is_in_clients_folder(path)
    }
}

/// Whether a client reads the file by itself.
pub fn is_loaded(file: &File) -> bool {
    file.reach == Reach::Entry || file.instructs || file.form.is_some_and(|form| !form.is_code())
}

pub fn is_in_clients_folder(path: &str) -> bool {
    let is_a_clients = |folder: &str| clients::own_folders().any(|own| paths::strip_tail(folder, own).is_some());
    path.contains(".github/hooks/") || paths::ancestors(path).any(is_a_clients)
}
