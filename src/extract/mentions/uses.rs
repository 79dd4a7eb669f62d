//! Finds everything that a file runs, imports or has read, in whatever form it says so.

use super::finder::Finder;
use super::orders;
use super::texts::{code, markdown};
use crate::facts::Use;
use crate::syntax::{Format, Language, Parsed};

pub fn find(file: &Parsed<'_>) -> Vec<Use> {
    let (mut finder, source) = (Finder::default(), file.text);
    match (file.format, file.document) {
        (_, Some(document)) => {
            orders::find(&mut finder, source, &(0..file.front.map_or(0, |front| front.body)), &[], &|| None);
            markdown(&mut finder, source, document);
        }
        (Format::Code(Language::Shell | Language::PowerShell | Language::Make | Language::Just), _) => {}
        (Format::Code(language), _) => code(&mut finder, language, source, 0),
        _ => {}
    }
    finder.found
}
