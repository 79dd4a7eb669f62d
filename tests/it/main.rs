//! Runs the real binary on real git repositories, and on servers that the tests start on loopback.

#![allow(clippy::unwrap_used)]

mod action;
mod approvals;
mod breakage;
mod cache;
mod cases;
mod changes;
mod check;
mod checkouts;
mod clients;
mod commands;
mod comment;
mod compare;
mod events;
mod exceptions;
mod formats;
mod governance;
mod guard;
mod hook;
#[cfg(target_os = "linux")]
mod hostile;
mod house;
mod indirection;
mod init;
mod installed;
mod judge;
mod leaks;
mod library;
mod loading;
mod lsp;
mod manual;
mod mentions;
mod online;
mod outputs;
mod policy;
mod property;
mod prose;
mod reach;
mod real_clients;
mod recall;
mod released;
mod remedies;
mod rules;
mod sarif;
mod saved;
mod scripts;
mod security;
mod shortcuts;
mod sources;
mod stale;
mod suggestions;
mod support;
mod tasks;
mod unfinished;
mod units;
mod vet;
mod width;
#[cfg(windows)]
mod windows;
mod work_tree;
mod workflow_run;
