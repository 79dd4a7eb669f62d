//! Sends SARIF to code scanning, and waits to hear whether it was taken.

use std::io::Write;
use std::time::Duration;

use base64::Engine;
use flate2::write::GzEncoder;
use http::Method;
use serde_json::json;

use super::Api;
use crate::limits;
use crate::net::retry;

const POLLS: u32 = 5;

/// On failure, gives a sentence that says why and what to do.
pub fn upload(api: &Api, repository: &str, commit: &str, reference: &str, sarif: &str) -> Result<(), String> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::default());
    let packed =
        packed.write_all(sarif.as_bytes()).and_then(|()| packed.finish()).map_err(|error| error.to_string())?;
    let body = json!({"commit_sha": commit, "ref": reference, "sarif": base64::engine::general_purpose::STANDARD.encode(packed), "tool_name": "skilltriage"});
    let path = format!("/repos/{repository}/code-scanning/sarifs");
    let receipt = retry(limits::LONGEST_WAIT, || api.write(Method::POST, &path, &body)).map_err(|failure| match failure.is_denied() {
        true if failure.message.contains("enabled") => format!("The SARIF was not uploaded: code scanning is off in this repository ({failure}). Turn it on, or set `upload-sarif: false`."),
        true if failure.status == 404 && failure.message.to_lowercase().contains(" not found") => format!("The SARIF was not uploaded: GitHub no longer has {commit:.10} at {reference}, which has probably moved ({failure})."),
        true if failure.status == 404 => format!("The SARIF was not uploaded ({failure}). Either this server has no code scanning, or the token lacks `security-events: write`."),
        true => format!("The SARIF was not uploaded: the token lacks `security-events: write`, which a fork's never has ({failure}). Grant it, or set `upload-sarif: false`."),
        false => format!("GitHub did not take the SARIF ({failure})."),
    })?;

    let Some(id) = receipt["id"].as_str() else { return Ok(()) };
    for poll in 0..POLLS {
        // The status may not exist for a moment, and not hearing back is no fault of the upload.
        let status = api.once(Method::GET, &format!("{path}/{id}"), None).unwrap_or_default();
        match status["processing_status"].as_str() {
            Some("failed") => {
                let reasons: Vec<&str> =
                    status["errors"].as_array().into_iter().flatten().filter_map(|error| error.as_str()).collect();
                return Err(format!("GitHub rejected the SARIF: {}.", reasons.join("; ")));
            }
            Some("complete") => break,
            None if poll > 1 => break,
            _ => std::thread::sleep(Duration::from_millis(500 << poll)),
        }
    }
    Ok(())
}
