//! Follows values through Python, JavaScript and TypeScript, and more loosely through other languages.

mod evaluator;
mod library;
mod loose;
mod object;

use super::scan::Scan;
use crate::facts::{Act, Limit};
use crate::syntax::Language;
use crate::syntax::script::{self, SyntaxError};

/// What kind of code is being read.
#[derive(Clone, Copy)]
pub struct Setting {
    language: Language,
    /// It is a file of its own, and no fence or string in another.
    is_whole_file: bool,
}

pub fn run(scan: &mut Scan, code: &str, language: Language) {
    let setting = Setting { language, is_whole_file: scan.is_whole_file(code) };
    let mut script = script::parse(code, language);
    if let Some(SyntaxError { span, message }) = script.error.filter(|_| setting.is_whole_file) {
        scan.emit(&span, Act::SyntaxError { message });
    }
    if let Some(at) = script.tree.and_then(|tree| evaluator::run(scan, &tree, setting)) {
        let whole = 0..code.len();
        (script.too_deep, script.unparsed) = (Some(at), vec![whole]);
    }
    if let Some(at) = script.too_deep {
        scan.unanalysed(&(at..at), Limit::Brackets);
    }
    loose::run(scan, code, &script.unparsed, setting);
}
