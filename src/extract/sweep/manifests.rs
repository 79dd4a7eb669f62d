//! The packages that a list of dependencies holds. A manifest is known by its shape, so one in a fence counts too.

use super::{line_before, names};
use crate::catalog::installers::Registry;
use crate::facts::{Entry, Usage};
use crate::limits;
use crate::text::{self, span_in};

struct Found<'a> {
    text: &'a str,
    entries: &'a mut Vec<Entry>,
}

pub fn find(text: &str, entries: &mut Vec<Entry>) {
    let mut found = Found { text, entries };
    // The end of both `dependencies` and `devDependencies`.
    let (key_end, mut read_to) = ("ependencies", 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), key_end) {
        if at >= read_to {
            read_to = at + found.dependencies(at + key_end.len());
        }
    }
    for (_, line) in text::lines(text) {
        found.line(line.trim_start());
    }
    found.requirements();
}

impl Found<'_> {
    fn add(&mut self, registry: Registry, written: &str, at: &str, usage: Usage) {
        self.entries.extend(names::entry(registry, written, usage, span_in(self.text, at)));
    }

    /// Reads what follows a key that ends in "dependencies", and gives how many bytes that took.
    fn dependencies(&mut self, end: usize) -> usize {
        let after = &self.text[end..];
        if let Some(object) = after.strip_prefix('"').and_then(|rest| opened(rest, ':', '{')) {
            let object = object.split('}').next().unwrap_or_default();
            self.npm(object);
            object.len()
        } else if let Some(list) = opened(after, '=', '[') {
            self.python_list(list)
        } else if let Some(table) = after.strip_prefix("]\n")
            && let header = line_before(self.text, end).trim_start()
            && header.starts_with('[')
        {
            let table = table.split("\n[").next().and_then(|table| table.split("```").next()).unwrap_or_default();
            let is_python = header.starts_with("[tool.") || header.starts_with("[project.");
            self.table(table, if is_python { Registry::Pypi } else { Registry::Cargo });
            table.len()
        } else {
            0
        }
    }

    fn npm(&mut self, object: &str) {
        for pair in object.split(',') {
            let mut strings = pair.split('"').skip(1).step_by(2);
            let (Some(name), Some(range)) = (strings.next(), strings.next()) else { continue };
            if ["workspace:", "file:", "link:", "."].iter().any(|local| range.starts_with(local)) {
                continue;
            }
            // An alias or a repository is what is really installed.
            let is_other = range.contains([':', '/']);
            let written = if is_other { range.to_owned() } else { format!("{name}@{range}") };
            self.add(Registry::Npm, &written, name, Usage::Installed);
        }
    }

    /// Reads quoted requirements up to the list's closing bracket, and gives how many bytes that took.
    fn python_list(&mut self, list: &str) -> usize {
        let mut rest = list;
        while let Some(open) = rest.find(['"', '\'', ']']).filter(|&at| !rest[at..].starts_with(']'))
            && let Some((requirement, after)) = rest[open + 1..].split_once(&rest[open..=open])
        {
            self.add(Registry::Pypi, requirement, requirement, Usage::Installed);
            rest = after;
        }
        list.len() - rest.len()
    }

    fn table(&mut self, table: &str, registry: Registry) {
        let mut rest = table;
        while let Some((line, after)) = rest.split_once('\n').or((!rest.is_empty()).then_some((rest, ""))) {
            let (key, value) = line.split_once('=').map_or(("", ""), |(key, value)| (key.trim(), value.trim()));
            if value.starts_with('[') && registry == Registry::Pypi {
                let list = &rest[text::offset_in(rest, value) + 1..];
                rest = &list[self.python_list(list)..];
                continue;
            }
            if key != "python" && !key.contains('.') && !value.contains("path") && !value.contains("workspace") {
                self.add(registry, key, if key.is_empty() { line } else { key }, Usage::Installed);
            }
            rest = after;
        }
    }

    /// A line of a Gemfile, a Brewfile, a Dockerfile, a compose file, a `go.mod` or a `setup.py`.
    fn line(&mut self, line: &str) {
        if !line.starts_with(['g', 'b', 'c', 't', 'F', 'i', 'r']) {
            return;
        }
        if let Some(list) = line.strip_prefix("install_requires").and_then(|rest| opened(rest, '=', '[')) {
            let start = text::offset_in(self.text, list);
            self.python_list(&self.text[start..self.text.floor_char_boundary(start + limits::SWEEP_COMMAND_BYTES)]);
        }
        let mut words = line.split(' ');
        let (Some(first), Some(second)) = (words.next(), words.next()) else { return };
        let (name, is_quoted) = (second.trim_matches(['"', '\'', ',']), second.starts_with(['"', '\'']));
        let is_module = |version: &str| version.starts_with('v') && crate::catalog::packages::is_exact(version);
        match first {
            "gem" if is_quoted => self.add(Registry::Gem, name, name, Usage::Installed),
            "brew" | "cask" | "tap" if is_quoted => self.add(Registry::Brew, name, name, Usage::Installed),
            "FROM" | "image:" if name.contains(':') => self.add(Registry::Docker, name, name, Usage::Run),
            "require" if words.next().is_some_and(is_module) => self.add(Registry::Go, name, name, Usage::Installed),
            _ if first.contains('/') && is_module(second) => {
                self.add(Registry::Go, &format!("{first}@{second}"), first, Usage::Installed);
            }
            _ => {}
        }
    }

    /// A file that holds nothing but one requirement to a line, as pip reads it.
    fn requirements(&mut self) {
        let lines = text::lines(self.text).map(|(_, line)| line.split(" #").next().unwrap_or(line).trim());
        let mut listed = Vec::new();
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '-']) && !line.contains("://")) {
            let after_name = line.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_.".contains(c));
            let is_requirement = after_name.len() < line.len()
                && (after_name.is_empty() || after_name.trim_start().starts_with(['=', '<', '>', '~', '!', '[', ';']));
            if !is_requirement && !line.starts_with(['.', '/']) {
                return;
            }
            listed.push(line);
        }
        for line in listed {
            self.add(Registry::Pypi, line, line, Usage::Listed);
        }
    }
}

/// What follows `sign` and `bracket`, if `text` starts with those.
fn opened(text: &str, sign: char, bracket: char) -> Option<&str> {
    text.trim_start_matches(' ').strip_prefix(sign)?.trim_start_matches(' ').strip_prefix(bracket)
}
