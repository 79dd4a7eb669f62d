//! A party that a file names, whether or not we understand what is done with it.

use serde::{Deserialize, Serialize};

use crate::catalog::Destination;
use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Canonical: a host, `github.com/owner/name`, a mail address, or a package such as `npm:@acme/tool`.
    pub name: String,
    pub party: Party,
    pub usage: Usage,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Party {
    Address(Destination),
    /// With its version, if one release is asked for.
    Package(Option<String>),
}

/// What the text right around a name shows of its use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Usage {
    /// The reader is pointed to it.
    Link,
    Named,
    /// A command or a manifest installs it.
    Installed,
    /// A command fetches it and starts it.
    Run,
    /// It stands in a bare list, which is a manifest only if something installs from the file.
    Listed,
}

impl Entry {
    /// Equal for two entries of one party: a package, a registrable domain, or a tenant of a shared host.
    pub fn party_key(&self) -> String {
        match &self.party {
            Party::Address(address) => address.site(),
            Party::Package(_) => self.name.clone(),
        }
    }
}
