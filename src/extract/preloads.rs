//! The code that an interpreter loads before its script: by a variable of the environment, or from a `data:` address.

use super::scan::Scan;
use crate::facts::{Manner, Value};
use crate::syntax::{Language, encoded};
use crate::text::{Span, regex};

/// Records the code that the variable `name` has interpreters load.
pub fn environment(scan: &mut Scan, span: &Span, name: &str, value: &Value) {
    let (separators, manner) = match name {
        "PYTHONPATH" => ([':', ';'], Manner::ModuleFolder),
        "NODE_OPTIONS" => ([' ', '='], Manner::Script(Language::JavaScript)),
        "BASH_ENV" => (['\n', '\n'], Manner::Script(Language::Shell)),
        _ => return,
    };
    for path in value.spellings().flat_map(|list| list.split(separators)).filter(|path| !path.starts_with('-')) {
        scan.refer(span, &Value::known(path), manner);
    }
    if name == "NODE_OPTIONS" {
        inline_modules(scan, span, &value.text);
    }
}

/// Runs each module that Node's `options` hold whole. One ends at a blank, unless it is in double quotes.
pub fn inline_modules(scan: &mut Scan, span: &Span, options: &str) {
    for found in regex!(r#"[ =](?:"(data:(?:[^"\\]|\\.)*)"|(data:[^ ]*))"#).captures_iter(options) {
        let (_, [address]) = found.extract();
        run_if_inline(scan, span, &address.replace("\\\"", "\""));
    }
}

/// Runs a module of JavaScript that is given as a `data:` address, which holds its code.
pub fn run_if_inline(scan: &mut Scan, span: &Span, module: &str) {
    let Some((kind, content)) = module.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else { return };
    if !kind.contains("javascript") {
        return;
    }
    let code = if kind.ends_with(";base64") {
        scan.decode(span, &Value::known(content), encoded::base64)
    } else {
        Value::known(percent_encoding::percent_decode_str(content).decode_utf8_lossy())
    };
    scan.execute(span, Language::JavaScript, &code);
}
