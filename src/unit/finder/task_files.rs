//! The tasks that a `package.json`, a Makefile or a justfile defines, read once for all units.

use std::sync::Arc;

use crate::facts::{Runner, Task};
use crate::finding::Id;
use crate::limits;
use crate::source::{Need, Resolved};
use crate::syntax::{Format, Language};
use crate::text::{self, Text, paths, regex};
use crate::unit::Sources;
use crate::unit::claims::{TaskFile, TaskFiles};

impl TaskFiles {
    pub(super) fn get(&self, sources: Sources<'_>, path: &str, runner: Runner) -> Arc<TaskFile> {
        let key = (path.to_owned(), runner);
        if let Some(known) = self.0.lock().get(&key).filter(|_| *text::SHORTCUTS) {
            return Arc::clone(known);
        }
        let mut file = TaskFile { path: path.to_owned(), ..TaskFile::default() };
        let read = match runner {
            Runner::Package => file.read_package(sources),
            Runner::Make => file.read_rules(sources, path, Language::Make),
            Runner::Just => file.read_rules(sources, path, Language::Just),
        };
        file.is_open |= read.is_none();
        let file = Arc::new(file);
        if *text::SHORTCUTS { Arc::clone(self.0.lock().entry(key).or_insert(file)) } else { file }
    }
}

impl TaskFile {
    fn text(&mut self, sources: Sources<'_>, path: &str) -> Option<Text> {
        let resolved = sources.tree.resolve(path, &mut |path| self.looked_at.push(path.to_owned()));
        let Resolved::Entry(entry) = resolved else { return None };
        let text = Text::decode(sources.tree.read_for(&entry, Need::Listed).ok()?).ok()?;
        (!sources.tree.is_ignored(path) && text::excess(text.as_str(), limits::TEXT_MARKS).is_none()).then_some(text)
    }

    fn read_package(&mut self, sources: Sources<'_>) -> Option<()> {
        let text = self.text(sources, &self.path.clone())?;
        let manifest = crate::syntax::data::json(text.as_str(), 0).ok()?;
        let entries = |key: &str| manifest.get(key).map(|table| table.entries()).unwrap_or_default();
        for (name, script) in entries("scripts") {
            let (name, script) = (name.as_str()?, script.as_str());
            self.tasks.insert(name.to_owned(), script.map(|script| Id::of([script])));
            if script.is_some_and(|script| script.split(' ').next() == Some(name)) {
                self.programs.insert(name.to_owned());
            }
        }
        for (name, _) in entries("dependencies").iter().chain(entries("devDependencies")) {
            self.dependencies.insert(paths::name(name.as_str()?).to_owned());
        }
        self.package = manifest.str_at("name").map(str::to_owned);
        Some(())
    }

    fn read_rules(&mut self, sources: Sources<'_>, path: &str, language: Language) -> Option<()> {
        let content = sources.contents.get(self.text(sources, path)?, Format::Code(language));
        let source = content.source();
        self.is_open |= regex!(r"(?m)^\s*[-s]?include .*[$*]|\$[({]eval ").is_match(source);
        // The last two stand for what always runs, and for the default.
        let [tasks @ .., _, _] = content.summary().tasks.as_slice() else { return None };
        for task in tasks {
            if task.name == Task::ALWAYS {
                self.is_open = true;
            } else if task.name.contains('*') {
                self.patterns.push(task.name.to_string());
            } else {
                let commands = task.spans.first().and_then(|span| source.get(span.clone())).map(|text| Id::of([text]));
                let known = self.tasks.entry(task.name.to_string()).or_default();
                *known = known.or(commands);
            }
        }
        for used in content.uses().iter().filter(|used| used.includes_tasks()) {
            // Make looks in the folder that it was started in.
            let from = if language == Language::Make { &self.path } else { path };
            let included = paths::resolve(paths::parent(from), &used.route.path)?;
            if !self.looked_at.contains(&included) {
                let is_read =
                    self.looked_at.len() < limits::NESTING && self.read_rules(sources, &included, language).is_some();
                self.is_open |= !is_read;
            }
        }
        Some(())
    }
}
