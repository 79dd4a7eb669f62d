//! Appends to a decisions file, without ever losing or garbling what is there.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::files;
use crate::disk::RealPath;
use crate::policy::{Decision, Decisions};
use crate::text::{Encoding, Text};

pub fn append(path: &Path, decisions: &[Decision]) -> Result<()> {
    let failed = || format!("cannot write {}", path.display());
    fs::create_dir_all(path.parent().unwrap_or(path)).with_context(failed)?;
    let mut file = locked(path).with_context(failed)?;
    let mut before = Vec::new();
    file.read_to_end(&mut before).with_context(failed)?;
    Decisions::parse(before.clone())
        .with_context(|| format!("{} is damaged, and was left as it is", path.display()))?;

    let misencoded = || format!("{} was left as it is; save it as UTF-8, and try again", path.display());
    let more = continuation(&before, decisions).with_context(misencoded)?;
    let after = [before.as_slice(), &more].concat();
    Decisions::parse(after.clone()).with_context(misencoded)?;
    if cfg!(windows) {
        // It may refuse to replace a file that is open. Its lock keeps readers out until the lines are whole.
        let written = file.write_all(&more).and_then(|()| file.sync_all());
        if written.is_err() {
            let _ = file.set_len(before.len() as u64);
        }
        return written.with_context(failed);
    }
    files::replace(&path.real_path().with_context(failed)?, &after)
}

/// Whoever held the lock may have put a longer file in this one's place.
fn locked(path: &Path) -> io::Result<File> {
    loop {
        let file = File::options().create(true).truncate(false).read(true).write(true).open(path)?;
        file.lock()?;
        if file.metadata()?.len() == path.metadata()?.len() {
            return Ok(file);
        }
    }
}

/// The new lines, in the encoding and with the line ends of what is there. `None` if no mark tells the encoding.
fn continuation(before: &[u8], decisions: &[Decision]) -> Option<Vec<u8>> {
    let text = Text::decode(before.to_vec()).unwrap_or_default();
    let is_wide = text.encoding.is_wide();
    let has = |end: u8| {
        if is_wide {
            before.chunks(2).any(|unit| unit.contains(&end) && unit.contains(&0))
        } else {
            before.contains(&end)
        }
    };
    let end = match (has(b'\r'), has(b'\n')) {
        (true, true) => "\r\n",
        (true, false) => "\r",
        _ => "\n",
    };
    let mut lines = String::from(if text.as_str().is_empty() || text.as_str().ends_with('\n') { "" } else { end });
    lines.extend(decisions.iter().map(|decision| decision.to_line() + end));
    match before.first() {
        _ if text.encoding == Encoding::Wide => None,
        Some(0xFE) if is_wide => Some(lines.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        _ if is_wide => Some(lines.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        _ => Some(lines.into_bytes()),
    }
}
