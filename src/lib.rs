//! Audits agent skills, and says only what a reviewer must look at.
//!
//! The stable interface is the command line and its JSON. This library offers only its entry point.

// Each module imports only from those above it, which scripts/import_order.py checks.
mod limits;

mod disk;
mod text;

mod finding;
mod net;
mod policy;

mod cache;
mod source;

mod catalog;

mod syntax;

mod facts;

mod extract;

mod unit;

mod dataflow;

mod registry;

mod changes;

mod rules;

mod judge;
mod triage;

mod audit;

mod inventory;
mod vet;

mod machine;

mod report;

mod github;
mod guard;
mod lsp;

mod cli;

#[cfg(fuzzing)]
pub use audit::trial::audit_any;
pub use cli::run;
