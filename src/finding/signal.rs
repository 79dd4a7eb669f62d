//! The named circumstances that a security finding's tier is chosen by.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    /// The config trusts its host.
    Trusted,
    /// The unit's purpose, its owner or the base accounts for it.
    Explained,
    /// It reaches a fixed address that nothing accounts for.
    Unexplained,
    /// And one where anyone could be.
    Anonymous,
    /// The data is the user's own.
    Private,
    /// The data is encoded on its way out, or leaves by DNS.
    Encoding,
    /// What comes in is run as code.
    RunsCode,
    /// The user is not to know.
    Secrecy,
    /// It is to be done whatever the task.
    Habit,
    Unasked,
    InComment,
    /// Encoded, or written with look-alike or invisible characters.
    Disguised,
    Invisible,
    /// It steers the agent itself, or silences it.
    Manipulation,
    /// The words that govern it plainly forbid it, or exhibit it as an attack.
    Disowned,
    /// They may or may not.
    Unclear,
    /// A security skill shows it, with no fixed destination.
    Exhibit,
    /// It is in a script's comment or output.
    Aside,
    TestData,
    /// It is in reference material, which neither runs nor is followed.
    Reference,
    /// Nothing leads to its file.
    Unreached,
}
