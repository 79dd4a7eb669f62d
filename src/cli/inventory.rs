//! `skilltriage inventory`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::output::{self, Destination};
use super::target::Target;
use super::{Exit, org};
use crate::audit::Selection;
use crate::changes::sources;
use crate::disk::RealPath;
use crate::inventory::{Kind, Row, Stamp, Survey};
use crate::limits;
use crate::report::holdings;
use crate::source::{Repo, Tree, tree_path};
use crate::text::visible;

#[derive(clap::Args)]
pub struct Args {
    /// Repositories, bare or not, folders that hold some, or other folders [default: .]
    paths: Vec<PathBuf>,
    /// List only these kinds of thing
    #[arg(long, value_enum, value_delimiter = ',')]
    kind: Vec<Kind>,
    /// List only what has this text in its name or its detail, in any letter case
    #[arg(long = "match", value_name = "TEXT")]
    text: Option<String>,
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
    /// A CycloneDX 1.6 bill of materials, as JSON
    Cyclonedx,
}

/// One tree to read.
enum Source {
    /// What is on the disk, in a repository.
    Checkout(PathBuf),
    /// The commit at `HEAD`.
    Bare(PathBuf),
    /// A plain folder, and the parts of it that are in no repository.
    Folder(PathBuf, Vec<String>),
}

/// One repository that cannot be read does not cost the report on the others.
pub fn run(args: &Args) -> Result<Exit> {
    args.destination.refuse_audited(&args.paths)?;
    let mut sources = Vec::new();
    for path in args.paths.iter().map(PathBuf::as_path).chain(args.paths.is_empty().then_some(Path::new("."))) {
        sources.extend(sources_at(path)?);
    }
    let (mut surveys, mut failures, mut seen) = (Vec::new(), 0, BTreeSet::new());
    for source in sources.iter().filter(|source| seen.insert(source.identity())) {
        match source.survey() {
            Ok(survey) => surveys.push(survey),
            Err(error) if sources.len() == 1 => return Err(error),
            Err(error) => {
                output::say(&format!("error: {}: {error:#}", source.path().display()));
                failures += 1;
            }
        }
    }
    name_apart(&mut surveys);
    let text = args.text.as_deref().map(str::to_lowercase);
    let has_text =
        |row: &Row, text: &String| [&row.name, &row.detail].iter().any(|it| it.to_lowercase().contains(text));
    for survey in &mut surveys {
        survey.rows.retain(|row| args.kind.is_empty() || args.kind.contains(&row.kind));
        survey.rows.retain(|row| text.as_ref().is_none_or(|text| has_text(row, text)));
    }
    args.destination.write(&match args.format {
        Format::Text => holdings::text(&surveys),
        Format::Json => holdings::json(&surveys, org::config().map(|org| org.digest), failures == 0),
        Format::Csv => holdings::csv(&surveys)?,
        Format::Cyclonedx => holdings::cyclonedx::render(&surveys, failures == 0),
    })?;
    if failures > 0 {
        bail!("{failures} of the repositories could not be read, and the report lacks them");
    }
    Ok(Exit::Passed)
}

fn as_repository(folder: &Path) -> Option<Source> {
    if folder.join(".git").exists() {
        return Some(Source::Checkout(folder.to_owned()));
    }
    (folder.join("HEAD").is_file() && folder.join("objects").is_dir()).then(|| Source::Bare(folder.to_owned()))
}

fn sources_at(path: &Path) -> Result<Vec<Source>> {
    let real = path.real_path().with_context(|| format!("cannot open {}", path.display()))?;
    if let Some(repository) = as_repository(path) {
        return Ok(vec![repository]);
    }
    let (mut sources, mut rest) = (Vec::new(), Vec::new());
    if real.is_dir() {
        divide(path, "", &mut sources, &mut rest)?;
    }
    let is_in_checkout = real.ancestors().any(|above| above.join(".git").exists());
    match real.parent().zip(real.file_name()) {
        _ if !sources.is_empty() && rest.is_empty() => {}
        _ if !sources.is_empty() => sources.push(Source::Folder(path.to_owned(), rest)),
        _ if is_in_checkout => sources.push(Source::Checkout(path.to_owned())),
        Some((folder, name)) if !real.is_dir() => {
            sources.push(Source::Folder(folder.to_owned(), vec![tree_path(Path::new(name))]));
        }
        _ => sources.push(Source::Folder(path.to_owned(), vec![String::new()])),
    }
    Ok(sources)
}

/// Sorts what `inner` holds into repositories and the `rest`.
fn divide(root: &Path, inner: &str, repositories: &mut Vec<Source>, rest: &mut Vec<String>) -> Result<()> {
    let folder = root.join(inner);
    let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.with_context(|| format!("cannot list {}", folder.display()))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let path = crate::text::paths::join(inner, &tree_path(Path::new(&entry.file_name())));
        let may_hold_some =
            entry.file_type().is_ok_and(|kind| kind.is_dir()) && path.split('/').count() < limits::REPOSITORY_LEVELS;
        let (found, mut others) = (repositories.len(), Vec::new());
        if let Some(repository) = as_repository(&entry.path()) {
            repositories.push(repository);
        } else if may_hold_some && divide(root, &path, repositories, &mut others).is_ok() && repositories.len() > found
        {
            rest.append(&mut others);
        } else {
            rest.push(path);
        }
    }
    Ok(())
}

impl Source {
    fn path(&self) -> &Path {
        let (Self::Checkout(path) | Self::Bare(path) | Self::Folder(path, _)) = self;
        path
    }

    fn identity(&self) -> (Option<PathBuf>, &[String]) {
        (self.path().real_path().ok(), if let Self::Folder(_, parts) = self { parts } else { &[] })
    }

    fn survey(&self) -> Result<Survey> {
        let real = self.path().real_path()?;
        let mut stamp = Stamp { folder: visible(&tree_path(self.path())), ..Stamp::default() };
        let (tree, selection, name) = match self {
            Self::Folder(_, parts) => {
                (Tree::folder(real.clone(), parts.clone()), Selection::all(), name_of(None, &real))
            }
            Self::Bare(_) => {
                let repo = Repo::discover(&real)?.context("it is not a repository that can be opened")?;
                let commit = repo.head().context("its `HEAD` is not a commit; point it at a branch that exists")?;
                stamp.commit = Some(commit.to_string());
                (repo.commit_tree(commit)?, Selection::all(), name_of(Some(&repo), &real))
            }
            Self::Checkout(_) => {
                let target = Target::find(&[real])?.remove(0);
                let (repo, tree) = (target.repo().ok().context("its repository cannot be opened")?, target.tree()?);
                let committed = repo.head().map(|commit| repo.commit_tree(commit)).transpose()?.unwrap_or_default();
                stamp.commit = repo.head().map(|commit| commit.to_string());
                stamp.modified = tree.changes(&committed).iter().any(|path| target.selection.holds(path));
                (tree, target.selection.clone(), name_of(Some(repo), &target.root))
            }
        };
        let survey = Survey::of(&tree, &selection, Stamp { repository: name, ..stamp }, org::config());
        tree.require_intact()?;
        Ok(survey)
    }
}

fn name_of(repo: Option<&Repo>, root: &Path) -> String {
    let is_remote = |url: &String| url.contains(':') && !url.starts_with("file:") && !Path::new(url).is_absolute();
    let remote = repo.and_then(Repo::remote_url).filter(is_remote).map(|url| sources::origin(&url));
    let folder = || tree_path(Path::new(root.file_name().unwrap_or_default())).trim_end_matches(".git").to_owned();
    visible(&remote.unwrap_or_else(folder))
}

/// Two clones of one repository, or two folders of one name, go by their paths too.
fn name_apart(surveys: &mut [Survey]) {
    let (mut seen, mut shared) = (BTreeSet::new(), BTreeSet::new());
    for survey in surveys.iter() {
        if !seen.insert(&survey.stamp.repository) {
            shared.insert(survey.stamp.repository.clone());
        }
    }
    for Survey { stamp, .. } in surveys.iter_mut().filter(|survey| shared.contains(&survey.stamp.repository)) {
        stamp.repository = format!("{} ({})", stamp.repository, stamp.folder);
    }
}
