//! Reports go to standard output or a file, and everything else to standard error.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::overwrite;
use crate::disk::{self, RealPath};
use crate::machine::{Paths, files};
use crate::report::{FailOn, inert, layout};
use crate::source::tree_path;
use crate::text::visible;

pub const NO_SKILLS: &str = "No SKILL.md was found there. For the skills on this machine, add --installed.";

/// Names of files that are already open, which must be written through.
const STREAMS: &[&str] = &["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
const IMMOVABLE: &[ErrorKind] = &[ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem, ErrorKind::ResourceBusy];

/// For commands whose report is for people or for programs, and has no other form.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Plain {
    #[default]
    Text,
    Json,
}

/// The flags of such a command's report.
#[derive(clap::Args)]
pub struct Report {
    #[arg(long, short, value_enum, default_value_t)]
    format: Plain,
    #[command(flatten)]
    destination: Destination,
}

impl Report {
    pub fn paths(&self) -> Paths {
        if self.format == Plain::Json { Paths::ForPrograms } else { Paths::ForPeople }
    }

    pub fn write(&self, text: impl FnOnce() -> String, json: impl FnOnce() -> String) -> Result<()> {
        self.destination.refuse_audited(&[])?;
        self.destination.write(&if self.format == Plain::Json { json() } else { text() })
    }
}

#[derive(clap::Args)]
pub struct Gate {
    /// The least tier that gives exit code 1
    #[arg(long, value_name = "TIER", value_enum, default_value_t, ignore_case = true)]
    pub fail_on: FailOn,
}

#[derive(clap::Args)]
pub struct Destination {
    /// Write the report to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    /// `inputs` are the paths that the command was given to read.
    pub fn refuse_audited(&self, inputs: &[PathBuf]) -> Result<()> {
        self.output.as_deref().map_or(Ok(()), |output| overwrite::refuse_audited(output, inputs))
    }

    pub fn write(&self, report: &str) -> Result<()> {
        self.write_commands(&inert(report))
    }

    /// For a report that is meant for the runner, and has escaped its own text.
    pub fn write_commands(&self, report: &str) -> Result<()> {
        match self.output.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) => write_file(path, &anstream::adapter::strip_str(report).to_string()),
            None => print_commands(report),
        }
    }
}

/// A full disk or a kill leaves the old file whole.
pub fn write_file(path: &Path, text: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        let real = path.real_path().unwrap_or_else(|_| path.to_owned());
        let is_stream = STREAMS.iter().any(|start| path.starts_with(start)) || real.exists() && !real.is_file();
        if is_stream || real.is_symlink() {
            return std::fs::write(path, text);
        }
        if real.exists() {
            // To rename over a file needs no leave to write to it.
            std::fs::File::options().append(true).open(&real)?;
        }
        let draft = files::beside(&real, &std::process::id().to_string());
        match files::replace_by(&draft, &real, text.as_bytes()) {
            // A container may have the file mounted by itself, in a folder that cannot be written to.
            Err(error) if IMMOVABLE.contains(&error.kind()) => std::fs::write(path, text),
            written => written,
        }
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn print(report: &str) -> Result<()> {
    print_commands(&inert(report))
}

/// For annotations, which are meant for the runner, and have escaped their own text.
pub fn print_commands(report: &str) -> Result<()> {
    // Stripping styles writes each plain stretch by itself, which is slow when there is nothing to strip.
    let written = if report.contains('\x1b') {
        anstream::stdout().lock().write_all(report.as_bytes())
    } else {
        std::io::stdout().lock().write_all(report.as_bytes())
    };
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the report"),
    }
}

/// A whole path as a person would type it, made safe to show.
pub fn typed(path: &Path) -> String {
    let home = disk::real_home().filter(|home| home.parent().is_some());
    let inside = home.and_then(|home| Some(format!("~/{}", tree_path(path.strip_prefix(home).ok()?))));
    visible(&inside.unwrap_or_else(|| path.display().to_string()))
}

/// What to call the unit at `place`. Settings and instructions have no name but the end of their path.
pub fn unit_name(name: &str, place: &Path) -> String {
    if name.contains('/') { typed(place) } else { name.to_owned() }
}

/// A message on standard error.
pub fn say(message: &str) {
    let _ = write!(std::io::stderr(), "{}", inert(&layout::hanging(&visible(message), "  ")));
}

/// Lines to copy into a file, where a break would change their meaning.
pub fn say_as_they_are(lines: &str) {
    for line in lines.lines() {
        let _ = writeln!(std::io::stderr(), "{}", inert(&visible(line)));
    }
}

/// clap fits its help to the terminal, and not its errors.
pub fn say_misuse(error: &clap::Error) {
    let message = error.render().ansi().to_string();
    let lines: String = message.lines().map(|line| layout::hanging(line, "  ")).collect();
    let _ = write!(anstream::stderr(), "{lines}");
}
