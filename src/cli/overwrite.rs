//! A report or a file of requests may replace an earlier one, and never what is audited or the policy.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::target::{Target, current_folder, skill_holding};
use crate::audit::{self, Detail, Selection};
use crate::catalog::files::is_skill_file;
use crate::disk::RealPath;
use crate::limits;
use crate::machine::Installed;
use crate::policy::Config;
use crate::policy::state::State;
use crate::source::{Tree, path_in_tree, tree_path};
use crate::text::{paths, regex};
use crate::unit::Layout;

/// `inputs` are the paths that the command was given to read.
pub fn refuse_audited(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(file) = output.real_path().ok().filter(|file| file.is_file()) else { return Ok(()) };
    ensure!(
        is_replaceable(&file) || !is_kept(&file, inputs),
        "{} is audited or obeyed, and was left as it is; write to another file",
        output.display()
    );
    Ok(())
}

/// Whether it is empty, or starts as one of our own outputs does.
fn is_replaceable(file: &Path) -> bool {
    let bytes = std::fs::read(file).unwrap_or_default();
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(limits::REPORT_HEAD_BYTES)]);
    let as_data =
        regex!(r#"\A\s*(\z|\[\]\s*\z|\{\s*"schema":\s*1\b|\{"id":"[0-9a-f]{32}","system":|\[\s*\{[^}]*"check_name":)"#);
    let as_text = regex!(
        r"\A(::(error|warning) file=|[#* ]*(No action required|.*needs? attention|.{0,3}Skill Security Report))"
    );
    let path = tree_path(file);
    let is_sarif = || start.contains("sarif-") && memchr::memmem::find(&bytes, b"\"skilltriage\"").is_some();
    !is_skill_file(&path) && (as_data.is_match(&start) || as_text.is_match(&start) || is_sarif())
}

fn is_kept(file: &Path, inputs: &[PathBuf]) -> bool {
    let path = tree_path(file);
    let is_policy = paths::name(paths::parent(&path)) == ".skilltriage"
        && matches!(paths::name(&path), "config.toml" | "decisions.jsonl");
    is_policy
        || State::locate().is_ok_and(|state| state.holds(file))
        || inputs.iter().any(|input| input.real_path().is_ok_and(|input| input == file))
        || skill_holding(file).is_some()
        || is_in_a_unit(file, inputs)
}

/// This takes an audit of its own, so it is asked last.
fn is_in_a_unit(file: &Path, inputs: &[PathBuf]) -> bool {
    let mut places: Vec<PathBuf> = inputs.iter().filter(|input| input.exists()).cloned().collect();
    // With no path given, what is audited is the current folder, unless that is the whole of the user's home.
    let is_home = current_folder().is_ok_and(|here| std::env::home_dir().is_some_and(|home| home.starts_with(here)));
    if inputs.is_empty() && !is_home {
        places.push(PathBuf::from("."));
    }
    places.push(file.to_owned());
    let targets = Target::find(&places).unwrap_or_default();
    let near = targets.iter().filter(|target| file.starts_with(&target.root));
    let mut libraries = near.filter_map(|target| target.library().ok());
    libraries.any(|it| reads(&it.tree, it.layout, &it.policy.config, &it.root, file)) || is_installed(file)
}

fn is_installed(file: &Path) -> bool {
    let config = Config::default();
    Installed::open(None, &config).is_ok_and(|it| reads(&it.tree, it.layout, &config, &it.loading.machine.top, file))
}

/// `root` is the folder that the tree's paths start from.
fn reads(tree: &Tree, layout: Layout, config: &Config, root: &Path, file: &Path) -> bool {
    let Some(path) = path_in_tree(root, file) else { return false };
    if layout.manifests.all.iter().any(|manifest| manifest.path == path) {
        return true;
    }
    let (_, holds) = audit::inspect(tree, layout, config, &Selection::all(), Detail::Findings, |subject| {
        let skipped = subject.unit.skipped.iter().map(|skipped| &skipped.path);
        let mut all = subject.unit.files.iter().map(|file| &file.path).chain(skipped);
        all.any(|held| held.split("!/").next() == Some(&path))
    });
    holds.contains(&true)
}
