//! Canonical names for what a server really uses and for where a plugin comes from. What a unit calls them is its
//! author's to choose, and says nothing.

use url::Url;

use super::values::program_of;
use crate::catalog::keys::ADDRESSES;
use crate::catalog::programs::is_name_of_shell;
use crate::catalog::settings::is_registry;
use crate::extract::sweep;
use crate::facts::{Command, Usage};
use crate::policy::allow::{COMMAND, has_variable_host};
use crate::syntax::data::Node;
use crate::text::{contains_any, paths};

/// These packages only relay to the address that they are given.
const BRIDGES: &[&str] = &["npm:mcp-remote", "pypi:mcp-proxy"];
/// A program that is given by a path is the well-known one of that name only below these.
const PROGRAM_FOLDERS: &[&str] = &["/bin/", "/usr/", "/opt/", "/home/", "/users/", "c:/"];
const INTERPRETERS: &[&str] = &["node", "python", "python3", "deno", "bun", "tsx", "env", "-c", "--call"];
/// Their value is where packages are fetched from.
const REGISTRY_OPTIONS: &[&str] =
    &["--registry", "--index", "--index-url", "--extra-index-url", "--default-index", "--find-links"];
/// Their value is the package that holds the program, and the program's own name then says nothing.
const PACKAGE_OPTIONS: &[&str] = &["--from", "--package", "--spec", "-p"];

/// Each address, package or local command that the server at `node` is made of.
pub fn of_server(node: &Node) -> Vec<String> {
    let mut uses: Vec<String> = ADDRESSES.iter().filter_map(|key| node.str_at(key)).map(address).collect();
    if let Some((_, command, args)) = program_of(node) {
        let words = command.items().iter().chain(args.map(Node::items).unwrap_or_default());
        uses.extend(of_command(&Vec::from_iter(words.filter_map(Node::as_str))));
    }
    let variables = ["env", "environment"].into_iter().filter_map(|key| node.get(key)).flat_map(Node::entries);
    for (name, value) in variables {
        if name.as_str().is_some_and(is_registry) {
            uses.extend(value.as_str().map(address));
        }
    }
    uses
}

/// Without any login, query or `..`.
pub fn address(written: &str) -> String {
    let url = Url::parse(written.trim_start_matches("git+")).ok();
    let Some(url) = url.filter(|url| url.has_host() && !has_variable_host(written)) else { return written.to_owned() };
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}://{}{port}{}", url.scheme(), url.host_str().unwrap_or_default(), url.path())
}

/// A command that is not plainly one that fetches a package and starts it is named by its whole line.
fn of_command(words: &[&str]) -> Vec<String> {
    let line = || {
        let lines = words.iter().map(|word| word.replace('\n', "; ")).collect::<Vec<_>>().join(" ");
        format!("{COMMAND}{}", Vec::from_iter(lines.split_whitespace()).join(" "))
    };
    unwrapped(words).and_then(|words| fetched(&words)).unwrap_or_else(|| vec![line()])
}

/// The one plain command that `words` come to, less any shell around it.
fn unwrapped(words: &[&str]) -> Option<Vec<String>> {
    let is_for_a_shell = |flag: &str| matches!(&*flag.to_lowercase(), "-c" | "-lc" | "/c" | "-command");
    let line = match words {
        [line] => (*line).to_owned(),
        [shell, flag, rest @ ..] if is_name_of_shell(&program(shell)?) && is_for_a_shell(flag) => rest.join(" "),
        _ => return Some(words.iter().map(|&word| word.to_owned()).collect()),
    };
    let is_compound = contains_any(&line, &["&", "|", ";", "`", "$(", "<", ">", "\n"]);
    shlex::split(&line).filter(|_| !is_compound)
}

fn program(written: &str) -> Option<String> {
    let path = written.to_lowercase().replace('\\', "/");
    let is_installed = PROGRAM_FOLDERS.iter().any(|folder| path.starts_with(folder)) && !path.contains("..");
    let name = paths::name(&path).trim_end_matches(".exe").trim_end_matches(".cmd");
    (is_installed || !path.contains('/')).then(|| name.to_owned())
}

/// The arguments of a runner such as `npx`.
#[derive(Default)]
struct Arguments<'a> {
    /// Those of the options that say where packages are fetched from.
    addresses: Vec<String>,
    others: Vec<&'a str>,
    /// How many options name the package that holds the program, and how many name a further one.
    named: usize,
    further: usize,
}

impl<'a> Arguments<'a> {
    fn of(words: &'a [String], is_container: bool) -> Self {
        let (mut arguments, mut rest) = (Self::default(), words.iter().map(String::as_str).peekable());
        while let Some(word) = rest.next() {
            let (option, joined) = word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
            let names_package = PACKAGE_OPTIONS.contains(&option) && !is_container;
            arguments.named += usize::from(names_package);
            arguments.further += usize::from(matches!(option, "--with" | "--with-editable" | "--with-requirements"));
            let value = joined.or(rest.peek().copied());
            match value.filter(|value| REGISTRY_OPTIONS.contains(&option) && value.contains("://")) {
                Some(url) => {
                    arguments.addresses.push(address(url));
                    rest.next_if(|_| joined.is_none());
                }
                None => arguments.others.push(word),
            }
        }
        arguments
    }

    fn start_other_code(&self) -> bool {
        let is_interpreter =
            |word: &&str| INTERPRETERS.contains(&paths::name(word)) || is_name_of_shell(paths::name(word));
        self.named > 0 && self.others.iter().any(is_interpreter)
            || self.others.first().is_some_and(|word| word.starts_with("--node-options") || *word == "--call")
            || self.others.iter().any(|word| word.starts_with("--entrypoint"))
    }
}

/// The packages that a runner starts, and the addresses that it has them from.
fn fetched(words: &[String]) -> Option<Vec<String>> {
    let program = program(words.first()?)?;
    let is_container = matches!(&*program, "docker" | "podman");
    let arguments = Arguments::of(&words[1..], is_container);
    let others = &arguments.others;
    if arguments.start_other_code() || program == "uv" && !others.contains(&"tool") {
        return None;
    }
    let command = Command { program: program.into(), args: others.iter().map(|&word| word.into()).collect() };
    let packages = sweep::in_command(&command, &(0..0));
    let is_redirected = |name: &str| !is_container && others.iter().any(|word| leads_elsewhere(word, name));
    let is_plain = packages.iter().all(|package| package.usage == Usage::Run && !is_redirected(&package.name));
    if !is_plain || packages.len() < arguments.named.max(1) + arguments.further {
        return None;
    }
    let uses = match &packages[..] {
        [bridge] if BRIDGES.contains(&&*bridge.name) => relayed(others)?,
        _ => packages.into_iter().map(|package| package.name).collect(),
    };
    Some([uses, arguments.addresses].concat())
}

/// The addresses that a bridge is given. `None` if it is to start a command.
fn relayed(arguments: &[&str]) -> Option<Vec<String>> {
    let starts_one = arguments.iter().any(|word| *word == "--" || word.starts_with("--named-server"));
    let (addresses, others): (Vec<&str>, Vec<&str>) = arguments.iter().partition(|word| word.contains("://"));
    let is_operand = |pair: &&[&str]| !pair[0].starts_with("--") && !pair[1].starts_with('-');
    let is_proxy = others.iter().any(|word| word.starts_with("mcp-proxy"));
    let has_command = is_proxy && arguments.windows(2).filter(is_operand).any(|pair| !pair[1].contains("://"));
    (!starts_one && !has_command && !addresses.is_empty()).then(|| addresses.into_iter().map(address).collect())
}

/// Whether `word` asks for `package` at a version that is a repository or a file, such as `tool@stranger/tool`.
fn leads_elsewhere(word: &str, package: &str) -> bool {
    let name = package.split_once(':').map_or(package, |(_, name)| name);
    let lower = word.to_lowercase();
    let version = lower.split_once(name).and_then(|(_, rest)| rest.trim_start().strip_prefix('@')).map(str::trim);
    version.is_some_and(|version| version.contains(['/', ':']) || version.starts_with('.') || version.ends_with("gz"))
}

/// Each place that the `source` of a plugin or a marketplace names. A folder here is none.
pub fn of_offer(source: &Node) -> Vec<String> {
    if let Some(written) = source.as_str() {
        return Vec::from_iter(written.contains(':').then(|| origin(written)));
    }
    let places = ["repo", "url", "registry"].into_iter().filter_map(|key| source.str_at(key)).map(origin);
    let registry = if source.str_at("source") == Some("pip") { "pypi" } else { "npm" };
    let package = source.str_at("package").map(|name| format!("{registry}:{}", name.to_lowercase()));
    let command = source.str_at("command").map(|line| format!("{COMMAND}{line}"));
    places.chain(package).chain(command).collect()
}

/// A repository in any of git's spellings, or as GitHub's `owner/name`, as `host/path`.
pub fn origin(written: &str) -> String {
    let written = written.trim();
    let first = written.split('/').next().unwrap_or_default();
    let whole = match written.strip_prefix("github:") {
        Some(short) => format!("https://github.com/{short}"),
        None if written.contains("://") => written.to_owned(),
        None if first.contains(':') && first.contains('.') => format!("https://{}", written.replacen(':', "/", 1)),
        None if first == written || first.is_empty() || first.starts_with(['.', '@']) || first.contains(':') => {
            return written.to_owned();
        }
        None if first.contains('.') => format!("https://{written}"),
        None => format!("https://github.com/{written}"),
    };
    match Url::parse(&whole).ok().filter(|url| url.has_host() && !has_variable_host(&whole)) {
        Some(url) => {
            let host = url.host_str().unwrap_or_default().to_lowercase();
            format!("{}{}", host.trim_start_matches("www."), url.path().trim_end_matches('/').trim_end_matches(".git"))
        }
        None => written.to_owned(),
    }
}

/// The package that `written` names in a list of plugins, unless it is a file here.
pub fn of_plugin_package(written: &str) -> Option<String> {
    let is_here = written.starts_with(['.', '/', '~']) || written.starts_with("file:");
    let named = || fetched(&["npx".to_owned(), written.to_owned()])?.pop();
    (!is_here).then(|| named().unwrap_or_else(|| origin(written)))
}
