//! Whether someone with write access has approved a pull request's present head.

use std::collections::BTreeMap;

use http::Method;

use super::Api;
use crate::limits;
use crate::net::{Failure, retry};

pub fn is_approved(api: &Api, repository: &str, (number, head): (u64, &str)) -> Result<bool, Failure> {
    let reviews = retry(limits::LONGEST_WAIT, || api.list(&format!("/repos/{repository}/pulls/{number}/reviews")))?;
    // Each person's last verdict stands. A plain comment is none.
    let verdicts = reviews.iter().filter(|review| review["state"] != "COMMENTED" && review["state"] != "PENDING");
    let last: BTreeMap<&str, _> =
        verdicts.filter_map(|review| Some((review["user"]["login"].as_str()?, review))).collect();
    for (login, _) in last.iter().filter(|(_, review)| review["state"] == "APPROVED" && review["commit_id"] == head) {
        let login = percent_encoding::utf8_percent_encode(login, BRACKETS);
        match api.call(&Method::GET, &format!("/repos/{repository}/collaborators/{login}/permission"), None) {
            Ok(reply) if matches!(reply["permission"].as_str(), Some("admin" | "write")) => return Ok(true),
            Err(failure) if failure.status != 404 => return Err(failure),
            _ => {}
        }
    }
    Ok(false)
}

/// An app's login ends in `[bot]`.
const BRACKETS: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b'[').add(b']');
