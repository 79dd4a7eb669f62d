//! What the runner tells a step, and the files through which the step answers.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

/// A variable that is set and not blank.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn required(name: &str) -> Result<String> {
    variable(name).with_context(|| {
        format!("{name} is not set; `action` runs inside GitHub Actions, so elsewhere use `skilltriage check`")
    })
}

/// The runner keeps hyphens in the names of inputs. A shell that stands in for it cannot.
pub fn input(name: &str) -> Option<String> {
    let name = format!("INPUT_{}", name.to_uppercase());
    variable(&name).or_else(|| variable(&name.replace('-', "_")))
}

pub fn switch(name: &str) -> Result<Option<bool>> {
    match input(name).map(|value| value.to_lowercase()).as_deref() {
        None => Ok(None),
        Some("true") => Ok(Some(true)),
        Some("false") => Ok(Some(false)),
        Some(other) => bail!("the input `{name}` is `{other}`; it must be `true` or `false`"),
    }
}

/// Appends to the file that the variable `name` points to, if it is set.
pub fn append(name: &str, text: &str) -> Result<()> {
    let Some(path) = variable(name).map(PathBuf::from) else { return Ok(()) };
    let file = std::fs::OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write {name} at {}", path.display()))
}

pub fn set_outputs(outputs: &[(&str, String)]) -> Result<()> {
    let lines: String =
        outputs.iter().map(|(name, value)| format!("{name}={}\n", value.replace(['\n', '\r'], " "))).collect();
    append("GITHUB_OUTPUT", &lines)
}
