//! Follows values through Python, JavaScript and TypeScript, and more loosely through other languages.

mod call;
mod calls;
mod lexical;
mod network;
mod object;
mod private;
mod senders;
mod syntax;
mod tree;

use super::scan::Scan;
use crate::syntax::Language;

pub fn run(scan: &mut Scan, code: &str, language: Language) {
    let is_whole = language != Language::Other && {
        let syntax = crate::syntax::script::parse(code, language);
        tree::run(scan, code, &syntax, language) && syntax.is_whole
    };
    if !is_whole {
        lexical::run(scan, code);
    }
}
