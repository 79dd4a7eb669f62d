//! `skilltriage action`: the container's entry point.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;

use super::judging::{Access, Judging};
use super::target::require_paths;
use super::{Exit, output};
use crate::audit::{self, Asking, Comparing, Outcome, PolicyFrom, Selection};
use crate::finding::Tier;
use crate::github::comment::{IfAbsent, Posted, Thread};
use crate::github::event::{Commits, Event};
use crate::github::{Api, History, approval, runner, upload};
use crate::limits;
use crate::net::Prober;
use crate::policy::DECISIONS_PATH;
use crate::report::comment::Options;
use crate::report::{self, FailOn, Verbosity, annotations, sarif, terminal};
use crate::source::{Remote, Tree};
use crate::text::paths;
use crate::unit::Layout;

struct Settings {
    token: Option<String>,
    selection: Selection,
    fail_on: FailOn,
    comment: bool,
    sarif_file: String,
    upload_sarif: bool,
    online: bool,
    judging: Judging,
    category: String,
    workspace: PathBuf,
    repository: String,
    server: String,
}

impl Settings {
    fn read() -> Result<Self> {
        let workspace = PathBuf::from(runner::variable("GITHUB_WORKSPACE").unwrap_or_else(|| ".".to_owned()));
        let inside = |path: &str| {
            let relative = Path::new(path).strip_prefix(&workspace).map_or(path.to_owned(), crate::source::tree_path);
            paths::resolve("", &relative)
                .filter(|_| !relative.starts_with('/'))
                .with_context(|| format!("the input `path` is `{path}`, which is outside the repository"))
        };
        let paths = runner::input("path").unwrap_or_else(|| ".".to_owned());
        let fail_on = runner::input("fail-on").map(|tier| {
            FailOn::from_str(&tier, true)
                .map_err(|_| anyhow!("the input `fail-on` is `{tier}`; it must be `must`, `should` or `never`"))
        });
        let model = runner::input("judge")
            .map(|model| model.parse().map_err(|why| anyhow!("the input `judge` is `{model}`; {why}")));
        let number = |name: &str| {
            let parse = |text: String| {
                text.parse::<u32>()
                    .map_err(|_| anyhow!("the input `{name}` is `{text}`; it must be a number of tokens"))
            };
            runner::input(name).map(parse).transpose()
        };
        let cache = runner::input("judge-cache").map(|folder| workspace.join(folder));
        let judging = Judging {
            judge: model.transpose()?,
            judge_budget: number("judge-budget")?.map(|tokens| tokens as usize),
            no_judge_cache: cache.is_none(),
            judge_cache: cache,
            judge_may_lower: runner::switch("judge-may-lower")?.unwrap_or(false),
            ..Judging::default()
        };
        Ok(Self {
            judging,
            token: runner::input("github-token"),
            selection: Selection(
                paths.lines().map(str::trim).filter(|path| !path.is_empty()).map(inside).collect::<Result<_>>()?,
            ),
            fail_on: fail_on.transpose()?.unwrap_or_default(),
            comment: runner::switch("comment")?.unwrap_or(true),
            sarif_file: runner::input("sarif-file").unwrap_or_else(|| "skilltriage.sarif".to_owned()),
            upload_sarif: runner::switch("upload-sarif")?.unwrap_or(true),
            online: runner::switch("online")?.unwrap_or(false),
            category: runner::input("category").unwrap_or_default(),
            repository: runner::required("GITHUB_REPOSITORY")?,
            server: runner::variable("GITHUB_SERVER_URL")
                .unwrap_or_else(|| "https://github.com".to_owned())
                .trim_end_matches('/')
                .to_owned(),
            workspace,
        })
    }
}

pub fn run() -> Result<Exit> {
    gate().inspect_err(|error| drop(output::print(&annotations::general("error", &format!("{error:#}")))))
}

fn gate() -> Result<Exit> {
    let (event, settings) = (Event::read()?, Settings::read()?);
    let api_url = runner::variable("GITHUB_API_URL").unwrap_or_else(|| "https://api.github.com".to_owned());
    let api = settings.token.as_deref().map(|token| Api::new(&api_url, token)).transpose()?;
    if event.is_deletion() {
        let nothing = Outcome::default();
        output::print(&format!("{}\nThe push deleted its ref, so there is nothing to audit.\n", nothing.verdict()))?;
        return set_outputs(&nothing, "").map(|()| Exit::Passed);
    }
    let scratch = runner::variable("RUNNER_TEMP").map(PathBuf::from).filter(|folder| folder.is_dir());
    let remote = Remote::new(
        &format!("{}/{}.git", settings.server, settings.repository),
        settings.token.as_deref(),
        scratch.unwrap_or_else(std::env::temp_dir),
    )?;
    let mut history = History::new(&settings.workspace, remote);
    let commits = event.commits(&mut history)?;
    let outcome = audit(&mut history, &commits, &event, api.as_ref(), &settings)?;

    let sarif = sarif::render(&outcome, settings.fail_on, &settings.category);
    write_sarif(&settings, &sarif)?;
    output::print(&terminal::render(&outcome, Verbosity::Normal))?;
    output::print(&annotations::render(&outcome))?;
    set_outputs(&outcome, &settings.sarif_file)?;

    // What GitHub refuses changes how the verdict is told, and never the verdict.
    let blob_url = format!("{}/{}/blob/{}", settings.server, settings.repository, commits.head);
    let markdown = |most_bytes: usize| {
        report::comment::render(
            &outcome,
            Options { blob_url: Some(&blob_url), most_bytes, verbosity: Verbosity::Normal },
        )
    };
    let api = api.as_ref().ok_or("there is no `github-token`");
    let mut troubles = Vec::new();
    if settings.comment
        && let Some(pull) = event.pull()
    {
        let if_absent = if outcome.is_affected() { IfAbsent::Create } else { IfAbsent::Skip };
        let posted = api
            .map_err(str::to_owned)
            .and_then(|api| post(api, &settings, pull, &markdown(limits::COMMENT_BYTES), if_absent));
        troubles.extend(
            posted.err().map(|why| format!("The comment was not posted: {why}. The report is in the job summary.")),
        );
    }
    if settings.upload_sarif {
        let api = api.map_err(|why| format!("The SARIF was not uploaded: {why}."));
        troubles.extend(
            api.and_then(|api| {
                upload::upload(api, &settings.repository, &commits.head.to_string(), &commits.reference, &sarif)
            })
            .err(),
        );
    }
    troubles.iter().try_for_each(|trouble| output::print(&annotations::general("warning", trouble)))?;
    let notes: String =
        troubles.iter().map(|trouble| format!("\n{}", report::comment::note(&crate::text::visible(trouble)))).collect();
    runner::append("GITHUB_STEP_SUMMARY", &(markdown(limits::JOB_SUMMARY_BYTES) + &notes))?;
    outcome.require_judged()?;
    Ok(Exit::failing_if(settings.fail_on.is_met(&outcome)))
}

fn set_outputs(outcome: &Outcome, sarif_file: &str) -> Result<()> {
    runner::set_outputs(&[
        ("verdict", outcome.verdict()),
        ("must", outcome.count(Tier::Must).to_string()),
        ("should", outcome.count(Tier::Should).to_string()),
        ("sarif-file", sarif_file.to_owned()),
    ])
}

fn audit(
    history: &mut History,
    commits: &Commits,
    event: &Event,
    api: Option<&Api>,
    settings: &Settings,
) -> Result<Outcome> {
    let mut tree_of = |commit| {
        let mut tree = history.tree(commit)?;
        tree.owner = crate::source::repository_owner(&settings.repository).map(str::to_owned);
        anyhow::Ok(tree)
    };
    let (head, selection) = (tree_of(commits.head)?, &settings.selection);
    let prober = settings.online.then(|| Prober::new(&[])).transpose()?;
    require_own_cache(settings, &head)?;
    let judge = settings.judging.judge(|model| {
        let usual = Access::from_environment(model);
        let (key, base_url) =
            (runner::input("judge-api-key").or(usual.key), runner::input("judge-base-url").or(usual.base_url));
        Access { key, base_url, holder: "the input `judge-api-key`, which is empty on a fork's pull request" }
    })?;
    let asking = Asking { prober: prober.as_ref(), judge: judge.as_ref() };
    let base = commits.base.map(tree_of).transpose()?;
    require_paths(selection, &[&head, base.as_ref().unwrap_or(&head)])?;
    let (mut outcome, notice) = match &base {
        Some(base) => {
            let (policy, notice) = whose_policy(event, api, &settings.repository, [base, &head]);
            (audit::compare(&Comparing { base, head: &head, selection, policy, whole: true, asking })?, notice)
        }
        None => {
            let policy = audit::read_policy(&head)?;
            let layout = Layout::find(&head, &policy.config);
            audit::require_roots(&head, &layout, &policy.config)?;
            (audit::audit(&head, layout, &policy, selection, audit::Detail::Measurements, asking), None)
        }
    };
    head.require_intact()?;
    outcome.close(judge.as_ref());
    outcome.notices.extend(commits.notice.clone().into_iter().chain(notice));
    Ok(outcome)
}

/// A change that could write to the cache could answer for the judge.
fn require_own_cache(settings: &Settings, head: &Tree) -> Result<()> {
    let inside = settings.judging.judge_cache.as_ref().and_then(|folder| folder.strip_prefix(&settings.workspace).ok());
    let Some(folder) = inside.and_then(|inside| paths::resolve("", &crate::source::tree_path(inside))) else {
        return Ok(());
    };
    let is_committed = head.is_folder(&folder) || paths::ancestors(&folder).any(|above| head.get(above).is_some());
    ensure!(
        !is_committed,
        "the input `judge-cache` is `{}`, where the commit has files of its own; remove them, or choose another folder",
        paths::shown(&folder)
    );
    Ok(())
}

/// A stranger's decisions count only once someone with write access has approved that very commit.
fn whose_policy(event: &Event, api: Option<&Api>, repository: &str, trees: [&Tree; 2]) -> (PolicyFrom, Option<String>) {
    let Some(pull) = event.pull() else { return (PolicyFrom::Head, None) };
    let [before, after] = trees.map(|tree| tree.read_path(DECISIONS_PATH).and_then(Result::ok));
    if before == after || event.is_from(repository) {
        return (PolicyFrom::TrustedDecisions, None);
    }
    let notice = match api.map_or(Ok(false), |api| approval::is_approved(api, repository, pull)) {
        Ok(true) => return (PolicyFrom::TrustedDecisions, None),
        Ok(false) => "A fork's decisions count once someone with write access approves its latest commit.".to_owned(),
        Err(failure) => format!(
            "This fork's decisions were not counted, since its approvals cannot be read ({failure}). The token needs `pull-requests: read`."
        ),
    };
    (PolicyFrom::Base, Some(crate::text::visible(&notice)))
}

/// The workspace may be a stranger's checkout, so no link in it is written through.
fn write_sarif(settings: &Settings, sarif: &str) -> Result<()> {
    let path = settings.workspace.join(&settings.sarif_file);
    if path.is_symlink() {
        std::fs::remove_file(&path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    let mut folders = path
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(&settings.workspace) && *folder != settings.workspace);
    ensure!(!folders.any(Path::is_symlink), "the input `sarif-file` leads through a link; choose another folder");
    output::write_file(&path, sarif)
}

fn post(
    api: &Api,
    settings: &Settings,
    (number, head): (u64, &str),
    report: &str,
    if_absent: IfAbsent,
) -> Result<(), String> {
    let run = runner::variable("GITHUB_RUN_ID").and_then(|id| id.parse().ok()).unwrap_or(0);
    let graphql_url = runner::variable("GITHUB_GRAPHQL_URL");
    let thread = Thread {
        api,
        repository: &settings.repository,
        number,
        category: &settings.category,
        head,
        run,
        graphql_url: graphql_url.as_deref(),
    };
    match thread.post(report, if_absent) {
        Ok(Posted::Superseded) => output::say("The comment is about a later commit, and was left as it is."),
        Ok(_) => {}
        Err(failure) if failure.is_denied() => {
            return Err(format!("the token lacks `pull-requests: write`, which a fork's never has ({failure})"));
        }
        Err(failure) => return Err(failure.to_string()),
    }
    Ok(())
}
