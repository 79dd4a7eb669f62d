//! The Action's inputs, and what the runner says of the job.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;

use crate::audit::Selection;
use crate::cli::judging::{self, Judging};
use crate::github::runner;
use crate::report::{FailOn, sarif};
use crate::source::tree_path;
use crate::text::paths;

pub const SARIF_FILE: &str = "skilltriage.sarif";

pub struct Settings {
    pub token: Option<String>,
    pub selection: Selection,
    pub fail_on: FailOn,
    pub comment: bool,
    pub suggest: bool,
    pub sarif_file: String,
    pub sarif_tool: String,
    pub upload_sarif: bool,
    pub online: bool,
    pub judging: Judging,
    pub category: String,
    pub workspace: PathBuf,
    pub repository: String,
    pub server: String,
    pub api_url: String,
}

impl Settings {
    pub fn read() -> Result<Self> {
        let workspace = PathBuf::from(runner::variable("GITHUB_WORKSPACE").unwrap_or_else(|| ".".to_owned()));
        let inside = |path: &str| {
            let relative = Path::new(path).strip_prefix(&workspace).map_or(path.to_owned(), tree_path);
            paths::resolve("", &relative)
                .filter(|_| !relative.starts_with('/'))
                .with_context(|| format!("the input `path` is `{path}`, which is outside the repository"))
        };
        let paths = runner::input("path").unwrap_or_else(|| ".".to_owned());
        let fail_on = runner::input("fail-on").map(|tier| {
            FailOn::from_str(&tier, true)
                .map_err(|_| anyhow!("the input `fail-on` is `{tier}`; it must be `must`, `should` or `never`"))
        });
        Ok(Self {
            judging: judging(&workspace)?,
            token: runner::input("github-token"),
            selection: Selection(
                paths.lines().map(str::trim).filter(|path| !path.is_empty()).map(inside).collect::<Result<_>>()?,
            ),
            fail_on: fail_on.transpose()?.unwrap_or_default(),
            comment: runner::switch("comment")?.unwrap_or(true),
            suggest: runner::switch("suggest")?.unwrap_or(false),
            sarif_file: runner::input("sarif-file").unwrap_or_else(|| SARIF_FILE.to_owned()),
            sarif_tool: runner::input("sarif-tool").unwrap_or_else(|| sarif::TOOL.to_owned()),
            upload_sarif: runner::switch("upload-sarif")?.unwrap_or(true),
            online: runner::switch("online")?.unwrap_or(false),
            category: runner::input("category").unwrap_or_default(),
            repository: runner::required("GITHUB_REPOSITORY")?,
            server: runner::variable("GITHUB_SERVER_URL")
                .unwrap_or_else(|| "https://github.com".to_owned())
                .trim_end_matches('/')
                .to_owned(),
            api_url: runner::variable("GITHUB_API_URL").unwrap_or_else(|| "https://api.github.com".to_owned()),
            workspace,
        })
    }

    /// `path` as the repository names it, if it is in the workspace.
    pub fn inside(&self, path: &Path) -> Option<String> {
        paths::resolve("", &tree_path(path.strip_prefix(&self.workspace).ok()?))
    }
}

fn judging(workspace: &Path) -> Result<Judging> {
    let model = runner::input("judge")
        .map(|model| model.parse().map_err(|why| anyhow!("the input `judge` is `{model}`; {why}")));
    let number = |name: &str| {
        let parse = |text: String| {
            text.parse::<u32>().map_err(|_| anyhow!("the input `{name}` is `{text}`; it must be a number of tokens"))
        };
        runner::input(name).map(parse).transpose()
    };
    let parameter = runner::input("judge-token-parameter").map(|name| {
        judging::parameter(&name).map_err(|why| anyhow!("the input `judge-token-parameter` is `{name}`; {why}"))
    });
    let cache = runner::input("judge-cache").map(|folder| workspace.join(folder));
    Ok(Judging {
        judge: model.transpose()?,
        judge_budget: number("judge-budget")?.map(|tokens| tokens as usize),
        judge_answer_tokens: number("judge-answer-tokens")?.and_then(|tokens| NonZeroUsize::new(tokens as usize)),
        judge_token_parameter: parameter.transpose()?,
        judge_quick: runner::switch("judge-quick")?.unwrap_or(false),
        no_judge_cache: cache.is_none(),
        judge_cache: cache,
        judge_may_lower: runner::switch("judge-may-lower")?.unwrap_or(false),
        is_on_runner: true,
        ..Judging::default()
    })
}
