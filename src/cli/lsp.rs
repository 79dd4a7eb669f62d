//! `skilltriage lsp`

use super::{Exit, accept, org};
use crate::lsp::{self, Host};

#[derive(clap::Args)]
pub struct Args {
    /// Speak on standard input and output, which is the only way. Some editors always pass this
    #[arg(long)]
    stdio: bool,
}

/// The protocol asks for exit code 1 where no `shutdown` came before the end.
pub fn run() -> Exit {
    let host =
        Host { org: org::config(), accept: |file, findings, reason| accept::record(file, findings, reason, None) };
    Exit::failing_if(!lsp::serve(host))
}
