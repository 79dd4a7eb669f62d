//! Why a place cannot be looked into.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closed {
    /// With the system's error.
    Unlistable(String),
    Submodule,
    /// With the link's target.
    LeavesTree(String),
}

impl Closed {
    pub fn reason(&self) -> String {
        match self {
            Self::Unlistable(error) => format!("it cannot be listed: {error}"),
            Self::Submodule => "it is a submodule, whose files are in another repository".to_owned(),
            Self::LeavesTree(target) => format!("it is a link to `{target}`, outside what is being audited"),
        }
    }
}
