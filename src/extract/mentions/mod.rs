//! Finds the files that a file links to, runs, reads or names.

mod commands;
mod finder;
mod orders;
mod scripts;
mod texts;
pub mod uses;
