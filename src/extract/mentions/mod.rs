//! Finds the files that a file links to, runs, reads or names.

mod commands;
mod finder;
mod scripts;
pub mod uses;
