//! The kinds of data that are followed.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    /// A store of keys, passwords, cookies or coins.
    Credentials,
    /// Every variable of the environment.
    Environment,
    /// A `.env` file, or another loose file of secrets.
    EnvFile,
    /// One secret, by the name of its variable.
    Secret,
    /// The user's own history, clipboard, mail, documents or conversation.
    Personal,
    /// Whatever files a folder holds.
    Files,
    /// Facts about the machine, such as its name.
    Machine,
    /// What came from a URL.
    Download,
    /// What a peer sends over a socket.
    Peer,
    Decoded,
    /// A URL, on its way to another file.
    Address,
    /// Whatever was written to a path, or passed through a slot.
    File,
}

impl Source {
    /// Whether it is the user's to keep.
    pub fn is_private(self) -> bool {
        self <= Self::Machine
    }
}
