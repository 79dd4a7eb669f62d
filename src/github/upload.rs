//! Sends SARIF to code scanning, and waits to hear whether it was taken.

use std::io::Write;
use std::time::Duration;

use base64::Engine;
use flate2::write::GzEncoder;
use octocrab::models::code_scannings::UploadSarif;

use super::event::Commits;
use super::owner_and_name;
use crate::limits;
use crate::net::github::Api;
use crate::net::{Failure, retry};

/// `tool` is the name of the SARIF's driver. On failure, gives a sentence that says why and what to do.
pub fn upload(api: &Api, repository: &str, commits: &Commits, tool: &str, sarif: &str) -> Result<(), String> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::default());
    let packed =
        packed.write_all(sarif.as_bytes()).and_then(|()| packed.finish()).map_err(|error| error.to_string())?;
    let body = UploadSarif {
        commit_sha: commits.head.to_string(),
        ref_field: commits.reference.clone(),
        sarif: base64::engine::general_purpose::STANDARD.encode(packed),
        tool_name: Some(tool.to_owned()),
        checkout_uri: None,
        started_at: None,
        validate: None,
    };
    let (owner, name) = owner_and_name(repository);
    let send = || api.call(async |github| github.code_scannings(owner, name).upload_sarif(&body).await);
    let receipt = retry(limits::LONGEST_WAIT, send).map_err(|failure| explain(&failure, commits))?;

    for poll in 0..limits::SARIF_POLLS {
        // The status may not exist for a moment, and not hearing back is no fault of the upload.
        match api.call(async |github| github.code_scannings(owner, name).get_sarif(&receipt.id).await) {
            Ok(status) if status.processing_status == "failed" => {
                return Err(format!("GitHub rejected the SARIF: {}.", status.errors.unwrap_or_default().join("; ")));
            }
            Ok(status) if status.processing_status == "complete" => break,
            Err(_) if poll > 1 => break,
            _ => std::thread::sleep(Duration::from_millis(500 << poll)),
        }
    }
    Ok(())
}

fn explain(failure: &Failure, Commits { head, reference, .. }: &Commits) -> String {
    if !failure.is_denied() {
        format!("GitHub did not take the SARIF ({failure}).")
    } else if failure.message.contains("enabled") {
        format!(
            "The SARIF was not uploaded: code scanning is off in this repository ({failure}). \
             Turn it on, or set `upload-sarif: false`."
        )
    } else if failure.status == 404 && failure.message.to_lowercase().contains(" not found") {
        format!(
            "The SARIF was not uploaded: GitHub no longer has {head:.10} at {reference}, \
             which has probably moved ({failure})."
        )
    } else if failure.status == 404 {
        format!(
            "The SARIF was not uploaded ({failure}). \
             Either this server has no code scanning, or the token lacks `security-events: write`."
        )
    } else {
        format!(
            "The SARIF was not uploaded: the token lacks `security-events: write`, which a fork's never has \
             ({failure}). Grant it, or set `upload-sarif: false`."
        )
    }
}
