//! What the library functions of script languages do, by their qualified names.
//!
//! | A row's name | Matches |
//! |---|---|
//! | `os.system` | Just that. A name with no dot is a builtin, or one that a fragment never imported |
//! | `*.read_text` | That function or method of anything, in any letter case |
//! | `fs.*.rm` | The same, of anything that is reached from `fs` |
//! | `rookiepy.*` | Everything that is reached from `rookiepy` |

mod files;
mod modules;
mod network;
mod processes;
mod values;
pub mod words;

use std::sync::LazyLock;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

pub use files::FileCall;
pub use modules::{Constant, constant, is_http_client, is_standard};
pub use network::{NetworkCall, Sender};
pub use processes::{Loader, Process};
pub use values::{Conversion, Encoding, Private, SystemCall};

/// The names of objects that library calls make. No script can spell one.
pub mod handles {
    pub const SOCKET: &str = "<socket>";
    /// An open connection to one web server.
    pub const CONNECTION: &str = "<connection>";
    /// A request that is written to after it is made.
    pub const REQUEST: &str = "<request>";
    /// A request that holds all that it sends.
    pub const PREPARED: &str = "<prepared>";
    pub const WRITER: &str = "<writer>";
    pub const ARCHIVE: &str = "<archive>";
    pub const PROCESS: &str = "<process>";
    pub const PATH: &str = "<path>";
    /// The function that settles a promise.
    pub const RESOLVE: &str = "<resolve>";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Load(Loader),
    Process(Process),
    Send(Sender),
    Network(NetworkCall),
    Private(Private),
    File(FileCall),
    System(SystemCall),
    Convert(Conversion),
}

type Table<T> = &'static [(T, &'static [&'static str])];

enum Owner {
    Any,
    Root(&'static str),
    /// The whole name.
    Exact(&'static str),
}

#[derive(Default)]
struct Index {
    /// By the last part of the name, in lower case.
    by_method: FxHashMap<CompactString, Vec<(Owner, Function)>>,
    by_root: FxHashMap<&'static str, Function>,
}

impl Index {
    fn add<T: Copy>(&mut self, table: Table<T>, wrap: fn(T) -> Function) {
        for (kind, name) in table.iter().flat_map(|(kind, names)| names.iter().map(move |name| (*kind, *name))) {
            let (owner, method) = name.rsplit_once('.').unwrap_or(("", name));
            if method == "*" {
                self.by_root.insert(owner, wrap(kind));
                continue;
            }
            let owner = match owner.strip_suffix(".*") {
                Some(root) => Owner::Root(root),
                None if owner == "*" => Owner::Any,
                None => Owner::Exact(name),
            };
            self.by_method.entry(method.to_ascii_lowercase().into()).or_default().push((owner, wrap(kind)));
        }
    }
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index::default();
    index.add(processes::LOADERS, Function::Load);
    index.add(processes::PROCESSES, Function::Process);
    index.add(network::SENDERS, Function::Send);
    index.add(network::NETWORK, Function::Network);
    index.add(values::PRIVATE, Function::Private);
    index.add(files::FILES, Function::File);
    index.add(values::SYSTEM, Function::System);
    index.add(values::CONVERSIONS, Function::Convert);
    index
});

/// The first part of a qualified name.
pub fn root(name: &str) -> &str {
    &name[..name.bytes().take_while(|byte| !matches!(byte, b'.' | b'(')).count()]
}

/// The last part.
pub fn method(name: &str) -> &str {
    &name[name.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]
}

/// What the function called `name` may be. Where its name does not settle that, the first that fits its arguments is.
pub fn lookup(name: &str) -> impl Iterator<Item = Function> {
    let (root, mut method) = (root(name), CompactString::new(method(name)));
    method.make_ascii_lowercase();
    let rows = INDEX.by_method.get(&method).into_iter().flatten().filter(move |(owner, _)| match owner {
        Owner::Any => true,
        Owner::Root(known) => *known == root,
        Owner::Exact(known) => *known == name,
    });
    INDEX.by_root.get(root).copied().into_iter().chain(rows.map(|(_, function)| *function))
}

/// Whether a row has just this name.
pub fn is_listed(name: &str) -> bool {
    let rows = INDEX.by_method.get(method(name).to_ascii_lowercase().as_str());
    rows.into_iter().flatten().any(|(owner, _)| matches!(owner, Owner::Exact(known) if *known == name))
}
