//! Finds what a script imports, starts and opens.
//!
//! It goes by tokens, since a comparison asks this of every script in a tree and analyses only a few.

use super::commands::Commands;
use super::finder::{Finder, OR, THIS_FILE};
use crate::facts::Manner;
use crate::syntax::Language;
use crate::text::{among, regex, shift};

/// Bytes of one call or assignment that are looked through for a path.
const EXPRESSION_BYTES: usize = 1000;
const STRING: &str = r#"(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`"#;
const STARTERS: &str = "run call check_call check_output Popen popen system getoutput getstatusoutput create_subprocess_exec \
    create_subprocess_shell execv execvp execl execlp exec execSync execFile execFileSync spawn spawnSync execa execaSync \
    shell_exec passthru Command";
const LOADERS: &str =
    "require require_relative import fork Worker run_path spec_from_file_location SourceFileLoader load_source";

pub fn inline(finder: &mut Finder, language: Language, code: &str) {
    find(finder, language, code, 0);
}

pub fn find(finder: &mut Finder, language: Language, code: &str, offset: usize) {
    // Comments and strings are matched so as to be passed over.
    let tokens = match language {
        Language::Python => regex!(&format!(
            r"#.*|{STRING}|\bfrom[ \t]+[.a-zA-Z0-9_]+[ \t]+import\b|\bimport[ \t]|[a-zA-Z_][a-zA-Z0-9_.]*(?:\(|[ \t]*\+?=)"
        )),
        _ => regex!(&format!(
            r#"//.*|(?s:/\*.*?\*/)|(?:from|import|require|require_relative|load)\s*["'][^"'\n]*["']|{STRING}|[a-zA-Z_][a-zA-Z0-9_.]*(?:\(|[ \t]*=)"#
        )),
    };
    for token in tokens.find_iter(code).filter(|token| !token.as_str().starts_with(['#', '/', '"', '\'', '`'])) {
        let (text, rest) =
            (token.as_str(), &code[token.end()..code.floor_char_boundary(token.end() + EXPRESSION_BYTES)]);
        finder.stand_at(shift(&token.range(), offset));
        if let Some(callee) = text.strip_suffix('(') {
            call(finder, language, callee, rest);
        } else if let Some(name) = text.strip_suffix('=') {
            assignment(finder, name.trim_end_matches([' ', '\t', '+']), rest);
        } else if let Some(specifier) = text.split(['"', '\'']).nth(1) {
            import(finder, language, specifier);
        } else {
            python_import(finder, text.split_whitespace().nth(1).unwrap_or_default(), rest);
        }
    }
}

fn import(finder: &mut Finder, language: Language, path: &str) {
    if path.starts_with('$') {
        finder.emit(path, Manner::Module(language));
    } else if path.starts_with('.') || path.contains('.') && language == Language::Python || language == Language::Other
    {
        finder.emit(&format!("{THIS_FILE}/../{path}"), Manner::Module(language));
        // Code that is given on a command line imports from the working folder. What it imports as data does not run.
        finder.emit(path, if path.ends_with(".json") { Manner::Module(language) } else { Manner::Script(language) });
    }
}

/// `package` is empty for a plain `import`.
fn python_import(finder: &mut Finder, package: &str, rest: &str) {
    let names = match rest.trim_start().strip_prefix('(') {
        Some(listed) => listed.split(')').next(),
        None => rest.split(['\n', ';', '#']).next(),
    };
    let inner = package.trim_start_matches('.');
    let start = match package.len() - inner.len() {
        0 => String::new(),
        levels => format!("{THIS_FILE}/{}", "../".repeat(levels)),
    };
    for name in names.unwrap_or_default().split(',').filter_map(|name| name.split_whitespace().next()) {
        let dotted = format!("{inner}.{}", if name == "*" { "__init__" } else { name });
        let path = dotted.trim_start_matches('.').replace('.', "/");
        finder.emit(&format!("{start}{path}"), Manner::Module(Language::Python));
    }
}

fn assignment(finder: &mut Finder, name: &str, rest: &str) {
    let is_continued =
        rest.trim_start().starts_with(['[', '(']) || rest.lines().next().is_some_and(|line| line.ends_with('('));
    let statement = if is_continued { rest } else { rest.lines().next().unwrap_or_default() };
    if rest.starts_with(['=', '>']) || !statement.contains(['"', '\'', '`', '_', '.']) {
        return;
    }
    let values = arguments(finder, statement);
    match name {
        "sys.path" => values.iter().for_each(|folder| finder.emit(folder, Manner::ModuleFolder)),
        _ => finder.assign(name, values.join(OR)),
    }
}

fn call(finder: &mut Finder, language: Language, callee: &str, rest: &str) {
    let name = callee.rsplit('.').next().unwrap_or_default();
    let is_reader = among!(name, "open readFile readFileSync");
    let is_evaluated = among!(callee, "eval exec") && regex!(r"^[^\n]*(open\(|readFile|read_text)").is_match(rest);
    if callee.starts_with("sys.path.") || name == "addsitedir" {
        arguments(finder, rest).iter().for_each(|folder| finder.emit(folder, Manner::ModuleFolder));
    } else if among!(name, "import_module __import__ run_module") {
        arguments(finder, rest).iter().take(1).for_each(|module| python_import(finder, "", module));
    } else if name == "chdir" {
        arguments(finder, rest).iter().for_each(|folder| finder.enter(folder));
    } else if among!(name, LOADERS) || is_evaluated {
        for path in arguments(finder, rest) {
            import(finder, language, &path);
            if is_evaluated || name == "fork" {
                finder.emit(&path, Manner::Script(language));
            }
        }
    } else if is_reader {
        arguments(finder, rest).iter().take(1).for_each(|path| finder.emit(path, Manner::Read));
    } else if among!(name, STARTERS) {
        if let Some(folder) = regex!(r"\bcwd\s*[=:]").find(rest) {
            arguments(finder, &rest[folder.end()..]).iter().take(1).for_each(|folder| finder.enter(folder));
        }
        // A variable may hold a whole list of words.
        let words: Vec<String> = arguments(finder, rest).join(OR).split(OR).map(str::to_owned).collect();
        finder.nested(|finder| {
            let mut commands = Commands { finder, inline };
            match words.first().filter(|line| line.contains(' ')) {
                Some(line) => commands.code(line, 0, Language::Shell),
                None => _ = commands.words(&words, String::new()),
            }
        });
    }
}

/// What each argument spells, up to the bracket that closes the call. The items of a list count as arguments.
fn arguments(finder: &mut Finder, code: &str) -> Vec<String> {
    let tokens = regex!(&format!(
        r"[fr]?(?:{STRING})|parents\[[0-9]\]|import\.meta\.[a-z]+|sys\.executable|[a-zA-Z_][a-zA-Z0-9_]*|[(),;+]|[\])][ \t]*\n"
    ));
    let (mut values, mut value, mut is_glued) = (Vec::new(), String::new(), false);
    // For each open call: whether it gives the folder above its argument, and whether it joins its arguments.
    let (mut calls, mut previous) = (Vec::<(bool, bool)>::new(), "");
    let mut is_skipping = false;
    for token in tokens.find_iter(code).map(|token| token.as_str()) {
        let piece = match token {
            "(" => {
                calls.push((previous == "dirname", among!(previous, "join resolve Path joinpath")));
                None
            }
            ";" => break,
            _ if token.starts_with(']') && calls.is_empty() => break,
            _ if token.starts_with(')') => {
                let Some((is_parent, _)) = calls.pop() else { break };
                is_skipping = false;
                if is_parent {
                    value.push_str("/..");
                }
                if calls.is_empty() && token.ends_with('\n') {
                    break;
                }
                None
            }
            "," => {
                match calls.last() {
                    None => values.push(std::mem::take(&mut value)),
                    Some((_, joins)) => is_skipping = !joins,
                }
                None
            }
            _ if is_skipping => None,
            "+" => {
                is_glued = true;
                None
            }
            "__file__" | "__filename" | "import.meta.url" => Some(THIS_FILE.to_owned()),
            "__dirname" | "__dir__" | "import.meta.dirname" => Some(format!("{THIS_FILE}/..")),
            "sys.executable" => Some("python".to_owned()),
            "execPath" => Some("node".to_owned()),
            "parent" if !value.is_empty() => Some("..".to_owned()),
            _ if token.starts_with("parents[") => {
                Some(vec![".."; usize::from(token.as_bytes()[8] - b'0') + 1].join("/"))
            }
            _ if token.ends_with(['"', '\'', '`']) => Some(literal(finder, token)),
            _ => finder.recall(token).filter(|known| !known.is_empty()),
        };
        if let Some(piece) = piece {
            let is_whole = value.is_empty() || std::mem::take(&mut is_glued);
            value.push_str(if is_whole { "" } else { "/" });
            value.push_str(&piece);
        }
        previous = token;
    }
    values.push(value);
    values.retain(|value| !value.is_empty());
    values
}

/// A string's text, with the variables that it holds filled in.
fn literal(finder: &mut Finder, token: &str) -> String {
    let quoted = token.trim_start_matches(['f', 'r']);
    let text = quoted.trim_matches(|c| quoted.starts_with(c)).replace("\\\"", "\"");
    if !token.starts_with(['f', '`']) {
        return text;
    }
    let fill = |blank: &regex::Captures<'_>| match &blank[1] {
        "__dirname" => format!("{THIS_FILE}/.."),
        name => finder.recall(name).unwrap_or_else(|| "${_}".to_owned()),
    };
    regex!(r"\$?\{([^{}]*)\}").replace_all(&text, fill).into_owned()
}
