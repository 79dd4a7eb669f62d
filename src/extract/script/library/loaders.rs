//! Imports, and other ways to reach a module or a function by its name.

use super::Call;
use crate::catalog::library::Loader;
use crate::extract::preloads;
use crate::extract::scan::Scan;
use crate::extract::script::Setting;
use crate::extract::script::object::{Object, is_blank};
use crate::facts::{Channel, Manner, Value};
use crate::syntax::Language;
use crate::text::{Span, THIS_FOLDER, UNKNOWN};

pub fn call(scan: &mut Scan, call: &Call<'_>, loader: Loader) -> Option<Object> {
    let (span, first) = (call.span, call.argument(&["name"], 0));
    match loader {
        Loader::Import if first.text.starts_with("http") && first.text.contains("://") => {
            let code = scan.fetch(span, first, Channel::Web);
            return Some(scan.execute(span, call.language(), &code).into());
        }
        Loader::Import => {
            scan.open_file(span, installed_package(first, call.language()).as_ref().unwrap_or(first));
            for module in first.spellings() {
                import(scan, span, call.setting, module, None);
            }
            return Some(if is_blank(first) {
                Object::unknown()
            } else {
                Object::module(&first.text, call.language())
            });
        }
        Loader::File => return load_file(scan, call),
        Loader::MakeRequire => return Some(Object::global(scan, span, "require")),
        Loader::Member if call.arg(1).is_known() => return Some(call.object(0)?.member(scan, span, &call.arg(1).text)),
        Loader::Member => return None,
        Loader::Namespace => {
            return Some(call.object(0).cloned().unwrap_or_else(|| Object::global(scan, span, "builtins")));
        }
        // With arguments bound, it is no longer called as the function itself is.
        Loader::Wrap => return call.object(0).filter(|_| call.positional().count() == 1).cloned(),
        Loader::AddModuleFolder => add_module_folders(scan, span, call.positional().last()?),
        Loader::ChangeFolder => scan.enter(first),
    }
    Some(Object::unknown())
}

/// Node looks for a bare name among the installed packages, and never in the working folder.
fn installed_package(module: &Value, language: Language) -> Option<Value> {
    let is_bare =
        module.text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '@') && !module.text.contains(':');
    let is_package = language == Language::JavaScript && module.is_known() && is_bare;
    is_package.then(|| module.with_text(format!("node_modules/{}", module.text)))
}

fn load_file(scan: &mut Scan, call: &Call<'_>) -> Option<Object> {
    let path = match call.language() {
        // Those that take a module's name take its path after that.
        Language::Python => call.argument(&["location", "path"], call.positional().count().clamp(1, 2) - 1),
        _ => call.arg(0),
    };
    // Only Ruby's `load` is this one.
    if call.name == "load" && call.language() != Language::Other || path.text.is_empty() {
        return None;
    }
    scan.execute_file(call.span, path);
    scan.refer(call.span, path, Manner::Script(call.language()));
    if path.text.starts_with('.') {
        scan.refer(call.span, &beside(&path.text), Manner::Script(call.language()));
    }
    // What is loaded from a file is known by that file's name.
    let stem = crate::text::paths::stem(&path.text);
    Some(if stem.contains(UNKNOWN) { Object::unknown() } else { Object::module(stem, call.language()) })
}

fn beside(path: &str) -> Value {
    Value::known(format!("{THIS_FOLDER}/{path}"))
}

/// `folders` is one folder or a list of them.
pub fn add_module_folders(scan: &mut Scan, span: &Span, folders: &Object) {
    for folder in folders.items().chain([folders]) {
        scan.refer(span, &folder.value, Manner::ModuleFolder);
    }
}

/// Records the files that importing `module` may load. In Python, its `member` may be a file too.
pub fn import(scan: &mut Scan, span: &Span, setting: Setting, module: &str, member: Option<&str>) {
    let manner = Manner::Module(setting.language);
    if setting.language == Language::Python {
        scan.refer(span, &python_path(module, member), manner);
    } else if module.starts_with("data:") {
        preloads::run_if_inline(scan, span, module);
    } else if module.starts_with(['$', '/', '~', UNKNOWN]) {
        scan.refer(span, &Value::known(module), manner);
    } else if module.starts_with('.') || setting.language == Language::Other {
        scan.refer(span, &beside(module), manner);
        // Code that is given on a command line imports from the working folder.
        if !setting.is_whole_file || setting.language == Language::Other {
            scan.refer(span, &Value::known(module), manner);
        }
    }
}

/// `../a/b` for `from ..a import b`, from this file's folder. Without dots, it may be in any module folder.
fn python_path(module: &str, member: Option<&str>) -> Value {
    let inner = module.trim_start_matches('.');
    let mut path = String::new();
    if inner.len() < module.len() {
        path = format!("{THIS_FOLDER}/{}", "../".repeat(module.len() - inner.len() - 1));
    }
    let member = member.map(|member| if member == "*" { "__init__" } else { member });
    for name in inner.split('.').chain(member).filter(|name| !name.is_empty()) {
        path.extend([name, "/"]);
    }
    Value::known(path.trim_end_matches('/'))
}
