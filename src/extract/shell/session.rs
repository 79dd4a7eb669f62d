//! What one shell remembers from command to command.

use rustc_hash::FxHashMap;

use crate::facts::Value;

#[derive(Default)]
pub struct Session {
    pub variables: FxHashMap<String, Value>,
    /// The entries of each of PowerShell's tables, as the options that they give a command.
    pub tables: FxHashMap<String, Vec<Value>>,
    /// What comes over the connection that `exec` opened.
    pub connection: Value,
    /// The address of each of git's remotes, and the content of its index.
    pub remotes: FxHashMap<String, Value>,
    pub staged: Value,
}
