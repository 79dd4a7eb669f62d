//! One file of another repository.

use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use crate::limits;
use crate::net::github::{Api, unexpected};
use crate::net::{Failure, retry};

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// `OWNER/REPO/PATH@REF`
pub struct Address<'a> {
    owner: &'a str,
    name: &'a str,
    path: &'a str,
    reference: &'a str,
}

/// The two fields that are needed. A folder's listing has neither.
#[derive(Deserialize)]
struct File {
    encoding: String,
    content: String,
}

impl<'a> Address<'a> {
    pub fn parse(written: &'a str) -> Option<Self> {
        let (place, reference) = written.split_once('@')?;
        let (owner, rest) = place.split_once('/')?;
        let (name, path) = rest.split_once('/')?;
        let is_account = !owner.is_empty() && owner.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let is_plain = rest.split('/').all(|part| !matches!(part, "" | "." | ".."));
        (is_account && is_plain && !reference.is_empty()).then_some(Self { owner, name, path, reference })
    }

    pub fn read(&self, api: &Api) -> Result<Vec<u8>, Failure> {
        let Self { owner, name, path, reference } = *self;
        let [name, path] = [name, path].map(|part| utf8_percent_encode(part, IN_A_PATH));
        let route = format!("/repos/{owner}/{name}/contents/{path}");
        let get = || api.call(async |github| github.get(&route, Some(&[("ref", reference)])).await);
        let File { encoding, content } = retry(limits::LONGEST_WAIT, get)?;
        // A file over 1 MB comes with no content.
        let content = Some(content.replace(['\n', '\r'], "")).filter(|_| encoding == "base64");
        let bytes = content.and_then(|content| base64::engine::general_purpose::STANDARD.decode(content).ok());
        bytes.ok_or_else(|| unexpected(&"it holds no file's content"))
    }
}
