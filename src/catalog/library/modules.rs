//! Which modules are well known, and the names in them that stand for a value.

/// Modules that are neither another of the unit's files nor the client of some service.
#[rustfmt::skip]
const PYTHON: &[&str] = &[
    "__future__", "abc", "argparse", "ast", "base64", "bisect", "calendar", "collections", "concurrent", "configparser",
    "contextlib", "copy", "csv", "dataclasses", "datetime", "decimal", "difflib", "enum", "fnmatch", "fractions",
    "functools", "glob", "gzip", "hashlib", "heapq", "hmac", "http", "importlib", "inspect", "io", "itertools", "json",
    "logging", "math", "matplotlib", "numpy", "operator", "os", "pandas", "pathlib", "platform", "random", "re",
    "requests", "shlex", "shutil", "signal", "socket", "statistics", "string", "struct", "subprocess", "sys", "tarfile",
    "tempfile", "textwrap", "threading", "time", "traceback", "typing", "unicodedata", "urllib", "uuid", "warnings",
    "yaml", "zipfile", "zlib",
];
/// The same, for JavaScript.
#[rustfmt::skip]
const NODE: &[&str] = &[
    "assert", "buffer", "child_process", "crypto", "events", "fs", "glob", "http", "https", "module", "os", "path",
    "process", "react", "readline", "stream", "url", "util", "yaml", "zlib",
];

/// What is reached from these makes requests.
#[rustfmt::skip]
const HTTP_CLIENTS: &[&str] = &[
    "requests", "httpx", "aiohttp", "urllib", "urllib3", "axios", "got", "ky", "superagent", "needle", "http", "https",
    "undici", "node-fetch", "cross-fetch", "fetch", "Net", "HTTParty", "Faraday", "RestClient", "reqwest", "ureq",
    "LWP",
];

pub fn is_standard(module: &str, is_python: bool) -> bool {
    if is_python { PYTHON } else { NODE }.contains(&module)
}

pub fn is_http_client(root: &str) -> bool {
    HTTP_CLIENTS.contains(&root)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Environment,
    /// What holds the builtins, so that its members are those.
    Globals,
    ThisFile,
    ThisFolder,
    Text(&'static str),
}

pub fn constant(name: &str) -> Option<Constant> {
    Some(match name {
        "os.environ" | "process.env" | "Bun.env" | "Deno.env" | "import.meta.env" | "ENV" | "_ENV" | "_SERVER" => {
            Constant::Environment
        }
        "globalThis" | "global" | "window" | "builtins" | "__builtins__" => Constant::Globals,
        "__file__" | "__filename" | "__FILE__" | "import.meta.url" | "import.meta.filename" | "import.meta.path" => {
            Constant::ThisFile
        }
        "__dirname" | "__dir__" | "__DIR__" | "import.meta.dirname" | "import.meta.dir" => Constant::ThisFolder,
        "sys.executable" => Constant::Text("python"),
        "process.execPath" => Constant::Text("node"),
        "os.sep" | "os.path.sep" | "path.sep" => Constant::Text("/"),
        "os.pardir" | "os.path.pardir" => Constant::Text(".."),
        _ => return None,
    })
}
