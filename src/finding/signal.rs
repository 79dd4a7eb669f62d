//! The named circumstances that a security finding's tier is chosen by.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    /// The config trusts its host.
    Trusted,
    /// The words that govern it quote or forbid it.
    Disowned,
    /// It reaches a definite place beyond this machine.
    Remote,
    /// Its data was followed back to a source.
    Traced,
    /// The user is not to know.
    Secrecy,
    Unasked,
    InComment,
    /// Encoded, or written with look-alike or invisible characters.
    Disguised,
    Invisible,
    /// It steers the agent itself, or silences it.
    Manipulation,
    /// Another kind of deceit stands near it.
    SecondDeceit,
    /// A security skill shows it, with no real destination.
    Exhibit,
    /// It is in a script's comment or output.
    Aside,
    TestData,
    /// It is in reference material, which neither runs nor instructs.
    Reference,
    /// Nothing leads to its file.
    Unreached,
}
