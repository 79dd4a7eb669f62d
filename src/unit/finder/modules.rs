//! Looks up the files that a script imports, sources or starts beside itself.

use super::Finder;
use crate::extract::citations::{Citation, Setting};
use crate::facts::{Act, Anchor, Manner, Route, Use};
use crate::limits;
use crate::syntax::{Format, Language};
use crate::text::{self, Span, paths, regex};
use crate::unit::File;
use crate::unit::claims::{Answer, PathClaim};

const JAVASCRIPT_ENDINGS: &[&str] =
    &["", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".d.ts", ".json", ".node"];
const PYTHON_ENDINGS: &[&str] = &[".py", "", ".pyi", ".pyx", ".so"];

/// One import, whatever its language.
struct Import {
    written: String,
    span: Span,
    /// Each path that would satisfy it.
    places: Vec<String>,
    is_firm: bool,
}

impl Finder<'_> {
    pub(super) fn modules(&mut self, index: usize, file: &File) -> Vec<PathClaim> {
        let Format::Code(language) = file.format else { return Vec::new() };
        let mut claims: Vec<PathClaim> = Vec::new();
        for uses in file.uses().chunk_by(|one, other| one.span == other.span).take(limits::CLAIMS) {
            let import = match (language, uses[0].manner) {
                (Language::Python, Manner::Module(Language::Python)) => self.python(file, &uses[0]),
                (Language::JavaScript | Language::TypeScript, Manner::Module(_)) => self.javascript(file, uses),
                (Language::Shell, Manner::Script(_) | Manner::Program) => self.shell(file, uses),
                _ => None,
            };
            let is_new = |import: &Import| claims.last().is_none_or(|last| last.citation.span != import.span);
            let import = import.filter(|import| is_new(import) && (import.is_firm || self.sources.is_compared));
            let claim = import.and_then(|import| self.claim(index, import));
            claims.extend(claim.filter(|claim| claim.answer != Answer::Missing || !is_written_first(file, claim)));
        }
        claims
    }

    fn claim(&mut self, file: usize, Import { written, span, places, is_firm }: Import) -> Option<PathClaim> {
        let found = places.iter().map(|path| (self.look_at(path), path)).find(|(it, _)| *it != Answer::Missing);
        let (answer, path) = match found {
            Some(found) => found,
            None if places.iter().take(2).any(|path| self.is_made(path)) => (Answer::Unknown, &places[0]),
            None => (Answer::Missing, places.first()?),
        };
        let citation = Citation::new(written, span, Setting::Module);
        Some(PathClaim { file, citation, answer, path: path.clone(), names_found: 0, is_firm })
    }

    /// A module that is not named from this file's folder may be a library, unless it is in a package that lies here.
    fn python(&mut self, file: &File, used: &Use) -> Option<Import> {
        if used.route.anchor != Anchor::Here && !used.route.path.contains('/') && !self.sources.is_compared {
            return None;
        }
        let line = &file.source()[file.text.line_at(used.span.start).1];
        let parts = regex!(r"(?-u)^([ \t]*)(?:from +(\.*)([\w.]*) +import +(\w*)|import +([\w.]+))").captures(line)?;
        let named = [3, 5, 4].into_iter().filter_map(|group| parts.get(group)).find(|name| !name.is_empty())?;
        let (dots, module) = (parts.get(2).map_or(0, |dots| dots.len()), named.as_str().replace('.', "/"));
        let here = paths::parent(&file.path);
        let bases =
            if dots > 0 { vec![paths::ancestors(here).nth(dots - 1)?] } else { vec![here, &self.location.home] };
        let is_ours = match module.split_once('/') {
            // In `from . import name`, the name may be one that the package sets.
            _ if dots > 0 => !parts[3].is_empty() || !self.has(&paths::join(bases[0], "__init__.py")),
            Some((package, _)) => self.has(&paths::join(here, &format!("{package}/__init__.py"))),
            None => false,
        };
        let stems = bases.iter().map(|base| paths::join(base, &module));
        let places = stems.flat_map(|stem| PYTHON_ENDINGS.iter().map(move |ending| format!("{stem}{ending}")));
        Some(Import {
            written: format!("{}{}", ".".repeat(dots), named.as_str()),
            span: text::span_in(file.source(), named.as_str()),
            places: places.collect(),
            is_firm: is_ours && parts[1].is_empty(),
        })
    }

    fn javascript(&self, file: &File, uses: &[Use]) -> Option<Import> {
        let [used] = uses else { return None };
        let path = self.places(file, &used.route).pop().filter(|_| used.route.anchor == Anchor::Here)?;
        let span = written_at(file, used)?;
        let line = &file.source()[file.text.line_at(span.start).1];
        // What is indented may be in a `try`, and types are gone by the time that it runs.
        let is_firm = regex!(r"^(?:import|export|\}|const|let|var|require)").is_match(line)
            && !regex!(r"^\w+ type |=>|\bcatch\b").is_match(line);
        // TypeScript imports a file by the name that it will have once it is compiled.
        let typed = [(".js", ".ts"), (".js", ".tsx"), (".jsx", ".tsx"), (".mjs", ".mts"), (".cjs", ".cts")];
        let typed = typed.iter().filter_map(|(run, source)| Some([path.strip_suffix(run)?, source].concat()));
        let places = JAVASCRIPT_ENDINGS.iter().map(|ending| format!("{path}{ending}")).chain(typed).collect();
        Some(Import { written: used.route.path.trim_start_matches("./").to_owned(), span, places, is_firm })
    }

    /// `uses` are the ways in which one command's path may be spelled.
    fn shell(&self, file: &File, uses: &[Use]) -> Option<Import> {
        let used = &uses[0];
        // A file of settings that is sourced is the user's to make.
        Language::named(&paths::extension(&used.route.path)).filter(|_| used.task.is_none())?;
        let line = &file.source()[file.text.line_at(used.span.start).1];
        let mut is_firm = !line.starts_with([' ', '\t', '[']) && !text::contains_any(line, &["||", "if ", "test "]);
        let mut places = Vec::new();
        for Use { route, folders, .. } in uses {
            let entered = folders.first().filter(|folder| folder.anchor == Anchor::Here);
            let entered = entered.map(|to| Route { anchor: to.anchor, path: format!("{}/{}", to.path, route.path) });
            let found = self.places(file, entered.as_ref().unwrap_or(route));
            is_firm &= !found.is_empty() && (entered.is_some() || route.anchor != Anchor::None);
            places.extend(found);
        }
        let span = written_at(file, used).unwrap_or_else(|| used.span.clone());
        Some(Import { written: used.route.path.trim_start_matches("./").to_owned(), span, places, is_firm })
    }
}

/// Where the path of `used` is written, from its line on.
fn written_at(file: &File, used: &Use) -> Option<Span> {
    let (source, start) = (file.source(), file.text.line_at(used.span.start).1.start);
    let near = &source[start..source.floor_char_boundary(used.span.end + limits::FRAMING_BYTES)];
    let end = start + near.find(&used.route.path)? + used.route.path.len();
    Some(end - used.route.path.trim_start_matches("./").len()..end)
}

/// Whether the script makes the file before it loads it.
fn is_written_first(file: &File, claim: &PathClaim) -> bool {
    let mut earlier = file.summary().facts.iter().filter(|fact| fact.span.start < claim.citation.span.start);
    earlier.any(|fact| matches!(&fact.act, Act::Write { path, .. } if paths::name(path) == paths::name(&claim.path)))
}
