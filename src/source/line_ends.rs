//! Tells the carriage returns that a checkout added from those that git stores.

use git2::{AttrCheckFlags, AttrValue};

use super::Tree;

impl Tree {
    /// Whether `path`, which has CRLF on the disk, has LF in git or will have once it is added.
    pub fn is_stored_with_lf(&self, path: &str) -> bool {
        let Some(git) = self.checkout.as_ref().map(|git| git.lock()) else { return false };
        let has_crlf = |oid| git.find_blob(oid).is_ok_and(|blob| blob.content().windows(2).any(|pair| pair == b"\r\n"));
        if let Some(unchanged) = self.get(path).and_then(|entry| entry.oid()) {
            return !has_crlf(unchanged);
        }
        let attribute = |name| {
            AttrValue::from_string(git.get_attr(path.as_ref(), name, AttrCheckFlags::default()).unwrap_or_default())
        };
        let converts_all = || {
            let Ok(config) = git.config() else { return false };
            config
                .get_bool("core.autocrlf")
                .unwrap_or_else(|_| config.get_string("core.autocrlf").is_ok_and(|mode| mode == "input"))
        };
        // Left to decide for itself, git does not convert a file that it already has with CRLF.
        let was_stored_so = || {
            git.index().ok().and_then(|index| index.get_path(path.as_ref(), 0)).is_some_and(|item| has_crlf(item.id))
        };
        match attribute("text") {
            AttrValue::False => false,
            AttrValue::True => true,
            AttrValue::Unspecified if attribute("eol") != AttrValue::Unspecified => true,
            AttrValue::Unspecified => converts_all() && !was_stored_so(),
            _ => !was_stored_so(),
        }
    }
}
