//! Turns one file into what it does or orders, and into the files that it names.
//!
//! Everything here is a pure function of a file's text and format. Nothing is judged: a behaviour
//! is a candidate, with the facts that the rules need to give it a verdict.

mod config;
mod disguise;
mod effects;

pub mod invisible;
mod markdown;
pub mod mentions;
pub mod prose;
mod scan;
mod script;
mod shell;
mod value;
pub mod variables;

use crate::facts::{Fact, Stance};
use crate::syntax::Format;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::markdown::Document;

/// A text file, parsed as far as both of the analyses need.
pub struct Parsed<'a> {
    pub text: &'a str,
    pub format: Format,
    pub front: Option<&'a Frontmatter>,
    pub document: Option<&'a Document>,
}

/// Everything that a file does or orders.
pub fn analyse(file: &Parsed<'_>) -> Vec<Fact> {
    let mut scan = scan::Scan::new(file.text.len());
    invisible::scan(&mut scan, file.text);
    disguise::look_alikes(&mut scan, file.text);
    match (file.format, file.document) {
        (_, Some(document)) => {
            disguise::padding(&mut scan, file.text);
            markdown::scan(&mut scan, file.text, file.front, document);
        }
        (Format::Code(language), _) => {
            disguise::padding(&mut scan, file.text);
            scan.code(language, file.text);
            scan.with(|context| context.aside = true, |scan| comments(scan, file.text));
        }
        _ => config::scan(&mut scan, file.text),
    }
    scan.finish(file.text)
}

/// Reads the lines of a script that are comments.
fn comments(scan: &mut scan::Scan, code: &str) {
    for (start, line) in
        crate::text::lines(code).filter(|(_, line)| line.len() > 30 && line.trim_start().starts_with(['#', '/']))
    {
        let words = line.trim_start_matches([' ', '\t', '#', '/']);
        prose::scan(scan, code, &(start + line.len() - words.len()..start + line.len()), &[], &mut || Stance::Does);
    }
}
