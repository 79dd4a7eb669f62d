//! The named circumstances that a security finding's tier is chosen by.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    /// The config trusts its host.
    Trusted,
    /// The unit's purpose, its owner or the base accounts for it, or it is the unit's service.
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
    /// Its own sentence asks for secrecy.
    Secrecy,
    /// Its own sentence makes it a standing order.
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
    /// It is in the project's own source or tooling, which the agent is merely told to build, test or read, or which a
    /// document only describes.
    Tooling,
    /// Nothing leads to its file.
    Unreached,
    /// A part is sent of a value that holds the data and more, and we did not see which.
    MayHold,
    /// It is a setting that the client ignores where it stands.
    Ignored,
}
