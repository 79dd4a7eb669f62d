//! Finds everything that a script runs, imports or has read.

use super::finder::Finder;
use super::scripts;
use crate::facts::Use;
use crate::syntax::{Format, Language, Parsed};

pub fn find(file: &Parsed<'_>) -> Vec<Use> {
    let mut finder = Finder::default();
    match file.format {
        Format::Code(Language::Shell | Language::PowerShell | Language::Make | Language::Just) => {}
        Format::Code(language) => scripts::find(&mut finder, language, file.text, 0),
        _ => {}
    }
    finder.found
}
