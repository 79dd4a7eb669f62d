//! `skilltriage guard`

use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::vet_target::{self, Lookup, Vetter};
use super::{Exit, org, output};
use crate::guard::{self, Client, Host};
use crate::limits;
use crate::registry::Registries;

#[derive(clap::Args)]
#[command(after_help = "It reads one event as JSON from standard input. Exit codes: 0 answered, 1 could not answer.")]
pub struct Args {
    /// Whose event it is, and so how to answer
    #[arg(long, value_name = "NAME", value_enum)]
    client: Client,
    /// How long vetting may take before the user is asked [default: 25, or 8 for openclaw]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
}

/// To a client, exit code 2 means that the tool must not run, so a failure here gives 1.
pub fn run(args: &Args) -> Exit {
    let answered = catch_unwind(AssertUnwindSafe(|| answer(args))).unwrap_or_else(|_| Err(anyhow!("the guard failed")));
    if let Err(error) = &answered {
        output::say(&format!("error: cannot answer that event: {error:#}"));
    }
    Exit::failing_if(answered.is_err())
}

fn answer(args: &Args) -> Result<()> {
    let mut input = Vec::new();
    std::io::stdin().take(limits::EVENT_BYTES as u64).read_to_end(&mut input)?;
    let registries = Registries::from_environment();
    let vetter = Vetter { registries: &registries, lookup: Lookup::Offline, judge: None };
    let host = Host {
        org: org::config(),
        registries: &registries,
        vet_path: &|path| vet_target::of_path(path, vetter),
        vet_address: &|address| vet_target::of_address("", address, vetter),
        patience: args.timeout.map(|seconds| Duration::from_secs(seconds.into())),
        give_up,
    };
    guard::answer(args.client, &input, host)?.map_or(Ok(()), |answer| output::print_commands(&format!("{answer}\n")))
}

fn give_up(answer: &Value) -> ! {
    std::process::exit(i32::from(output::print_commands(&format!("{answer}\n")).is_err()))
}
