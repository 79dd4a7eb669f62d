//! One commit of one repository, through GitHub's REST API.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use octocrab::Octocrab;
use octocrab::models::commits::GithubCommitStatus;
use octocrab::models::repos::RepoCommit;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::download::{self, Downloader};
use super::{Address, Fetched, Listed, Record, Registries, Repository, Warning};
use crate::catalog::files::{is_licence_file, is_skill_file};
use crate::limits;
use crate::net::github::Api;
use crate::net::{Failure, retry};
use crate::source::archive::{Member, Members};
use crate::source::{Tree, blob_id};
use crate::text::{count, paths};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
const POPULAR_STARS: u32 = 50;

const CONFIG_FILES: &[&str] = &["plugin.json", "marketplace.json", "hooks.json", "mcp.json", ".mcp.json", ".lsp.json"];

pub struct Commit<'a> {
    downloader: &'a Downloader,
    api: Api,
    /// The repository in the API.
    url: String,
    token: Option<&'a str>,
    repository: Repository,
    about: octocrab::models::Repository,
    pub id: String,
    date: Option<jiff::Timestamp>,
}

/// All that is needed of a comparison, whose commits and files octocrab's model would require too.
#[derive(Deserialize)]
struct Comparison {
    status: GithubCommitStatus,
}

impl Registries {
    /// Finds the commit that an address names.
    pub fn github(&self, repository: &Repository) -> Result<Commit<'_>> {
        let (server, token) = self.servers.api(&repository.server);
        let (api, Repository { owner, name, .. }) = (Api::new(&server, token)?, repository);
        let about = ask(&api, async |github| github.repos(owner, name).get().await);
        let mut commit = Commit {
            downloader: self.downloader()?,
            url: format!("{server}/repos/{owner}/{name}"),
            about: about.map_err(|failure| explain(&failure, token))?,
            api,
            token,
            repository: repository.clone(),
            id: String::new(),
            date: None,
        };
        commit.find()?;
        Ok(commit)
    }
}

fn explain(failure: &Failure, token: Option<&str>) -> anyhow::Error {
    match (failure.status, token) {
        (404, None) => anyhow!("it was not found on GitHub; if it is private, set GITHUB_TOKEN"),
        (404, Some(_)) => anyhow!("it was not found on GitHub, or the token may not see it"),
        (401, _) => anyhow!("GitHub refused the token in GITHUB_TOKEN or GH_TOKEN ({failure})"),
        (403 | 429, None) if failure.wait.is_some() => {
            anyhow!("{}, or set GITHUB_TOKEN", download::explain("GitHub", failure))
        }
        _ => download::explain("GitHub", failure),
    }
}

fn ask<T>(api: &Api, request: impl AsyncFn(&Octocrab) -> octocrab::Result<T>) -> Result<T, Failure> {
    retry(limits::INTERACTIVE_WAIT, || api.call(&request))
}

fn date_of(found: &RepoCommit) -> Option<jiff::Timestamp> {
    [&found.commit.committer, &found.commit.author].into_iter().find_map(|who| who.as_ref()?.date)
}

/// A folder or a submodule has none.
fn size_of(listed: &Listed) -> usize {
    listed.size.unwrap_or(0)
}

/// Whether a file is in the skill's `folder`, or is a licence or one of its plugin's settings above that.
fn is_wanted(listed: &Listed, folder: &str) -> bool {
    let mut above = paths::ancestors(&listed.path).skip(1).take(limits::SETTINGS_LEVELS);
    let name = paths::name(&listed.path);
    paths::within(folder, &listed.path)
        || (CONFIG_FILES.contains(&name) || is_licence_file(name)) && above.any(|above| paths::within(above, folder))
}

impl Commit<'_> {
    fn handler<'g>(&self, github: &'g Octocrab) -> octocrab::repos::RepoHandler<'g> {
        github.repos(&self.repository.owner, &self.repository.name)
    }

    fn default_branch(&self) -> &str {
        self.about.default_branch.as_deref().unwrap_or("HEAD")
    }

    /// Git allows no branch `a/b` beside a branch `a`, so the shortest name that exists is the one.
    fn find(&mut self) -> Result<()> {
        let first = self.repository.reference.clone().unwrap_or_else(|| self.default_branch().to_owned());
        let (mut reference, mut path) = (first.clone(), self.repository.path.clone());
        for _ in 0..=limits::BRANCH_SLASHES {
            let Repository { owner, name, .. } = &self.repository;
            let escaped = utf8_percent_encode(&reference, ESCAPED).to_string();
            match ask(&self.api, async |github| github.commits(owner, name).get(&escaped).await) {
                Ok(commit) => {
                    ensure!(commit.sha.bytes().all(|byte| byte.is_ascii_alphanumeric()), "GitHub named no commit");
                    self.date = date_of(&commit);
                    self.id = commit.sha;
                    self.repository.reference = Some(reference).filter(|name| name != self.default_branch());
                    self.repository.path = path;
                    return Ok(());
                }
                Err(failure) if !matches!(failure.status, 404 | 422) => return Err(explain(&failure, self.token)),
                Err(_) if path.is_empty() || !self.repository.is_unsplit => break,
                Err(_) => {
                    let (next, rest) = path.split_once('/').unwrap_or((&path, ""));
                    (reference, path) = (format!("{reference}/{next}"), rest.to_owned());
                }
            }
        }
        bail!("the branch, tag or commit `{first}` was not found in the repository")
    }

    /// Every file and folder.
    pub fn listing(&self) -> Result<Vec<Listed>> {
        let reply = ask(&self.api, async |github| self.handler(github).get_tree(&self.id).recursive(true).send().await);
        let reply = reply.map_err(|failure| explain(&failure, self.token))?;
        ensure!(!reply.truncated, "it has more files than GitHub lists");
        Ok(reply.tree)
    }

    pub fn fetch(self) -> Result<Fetched> {
        let (mut notices, mut path) = (Vec::new(), self.repository.path.clone());
        let members = match self.listing() {
            Ok(listing) => {
                let is_there = path.is_empty() || listing.iter().any(|listed| paths::within(&path, &listed.path));
                ensure!(is_there, "`{path}` was not found in the repository");
                let is_skill = |folder: &&str| {
                    listing.iter().any(|listed| paths::parent(&listed.path) == *folder && is_skill_file(&listed.path))
                };
                path = paths::ancestors(&self.repository.path).find(is_skill).unwrap_or(&path).to_owned();
                self.complete(listing, &path)?
            }
            Err(error) => {
                notices.push(format!(
                    "A repository can leave files out of its archive, and that could not be checked: {error}."
                ));
                self.archive()?
            }
        };
        let tree = Tree::memory(members, None, is_skill_file);
        Ok(Fetched { tree, path, record: self.record()?, address: Address::GitHub(self.repository), notices })
    }

    fn archive(&self) -> Result<Members> {
        let title = format!("{}/{}", self.repository.owner, self.repository.name);
        let bytes = self.downloader.bytes(&format!("{}/tarball/{}", self.url, self.id), self.token, &title);
        Ok(download::without_top_folder(download::unpack(&bytes.map_err(|failure| explain(&failure, self.token))?)?))
    }

    /// The files as a clone would have them: `.gitattributes` can drop files from an archive, or rewrite them.
    fn complete(&self, mut listing: Vec<Listed>, folder: &str) -> Result<Members> {
        let fits = listing.len() < limits::ARCHIVE_ENTRIES
            && listing.iter().map(size_of).sum::<usize>() < limits::DOWNLOAD_BYTES;
        let mut members = if fits { self.archive()? } else { Members::new() };
        let at: BTreeMap<String, usize> =
            members.iter().enumerate().map(|(index, (path, _))| (path.clone(), index)).collect();
        listing.retain(|listed| match at.get(&listed.path).map(|&index| &members[index].1) {
            Some(Member::File(bytes)) => {
                size_of(listed) > limits::LFS_POINTER_BYTES
                    && blob_id(bytes).is_some_and(|id| id.to_string() != listed.sha)
            }
            Some(_) => false,
            None => listed.r#type != "tree",
        });
        let sizes: Vec<usize> = listing.iter().filter(|listed| is_wanted(listed, folder)).map(size_of).collect();
        ensure!(
            sizes.len() <= limits::SINGLE_DOWNLOADS && sizes.iter().sum::<usize>() <= limits::DOWNLOAD_BYTES,
            "it is over the limit for a download; give the address of one skill, or vet a clone"
        );
        for listed in listing {
            let member = match at.get(&listed.path) {
                _ if listed.r#type == "commit" => Member::Submodule,
                _ if is_wanted(&listed, folder) => self.blob(&listed)?,
                Some(_) => continue,
                None => Member::Absent("it was not downloaded; vet a clone".to_owned()),
            };
            match at.get(&listed.path) {
                Some(&index) => members[index].1 = member,
                None => members.push((listed.path, member)),
            }
        }
        Ok(members)
    }

    fn blob(&self, listed: &Listed) -> Result<Member> {
        let blob = ask(&self.api, async |github| self.handler(github).get_blob(&listed.sha).await);
        let blob = blob.map_err(|failure| explain(&failure, self.token))?;
        let content = base64::engine::general_purpose::STANDARD.decode(blob.content.replace('\n', ""));
        let bytes = content.with_context(|| format!("GitHub's copy of `{}` cannot be read", listed.path))?;
        Ok(if listed.mode == "120000" {
            Member::Link(String::from_utf8_lossy(&bytes).into_owned())
        } else {
            Member::File(bytes)
        })
    }

    pub fn record(&self) -> Result<Record> {
        let (about, repository) = (&self.about, &self.repository);
        let commits = self.history().unwrap_or_default();
        let history = match commits.len() {
            0 => String::new(),
            limits::COMMITS_COUNTED => format!(", {} commits or more", limits::COMMITS_COUNTED),
            commits => format!(", {}", count(commits, "commit")),
        };
        let (stars, issues) = (about.stargazers_count, about.open_issues_count);
        let numbers =
            [(stars, "star"), (issues, "open issue")].map(|(number, noun)| Some(count(number? as usize, noun)));
        let owner = about.owner.as_ref().map_or(&repository.owner, |owner| &owner.login);
        let warnings = [
            (about.archived == Some(true)).then_some(Warning::Archived),
            self.is_foreign().then_some(Warning::ForeignCommit),
        ];
        Ok(Record {
            registry: "GitHub",
            owner: Some(owner.to_owned()),
            licence: about.license.as_ref().map(|licence| licence.spdx_id.clone()).filter(|id| id != "NOASSERTION"),
            source: Some(format!("{} at {:.10}{history}", repository.page(), self.id)),
            popularity: Some(numbers.into_iter().flatten().collect::<Vec<_>>().join(", "))
                .filter(|text| !text.is_empty()),
            is_popular: stars.is_some_and(|stars| stars >= POPULAR_STARS),
            updated: commits.first().and_then(date_of).or(self.date),
            warnings: warnings.into_iter().flatten().collect(),
            ..Record::default()
        })
    }

    /// The latest commits that touch the skill.
    fn history(&self) -> Result<Vec<RepoCommit>, Failure> {
        let path = &self.repository.path;
        let path = if is_skill_file(path) { paths::parent(path) } else { path };
        let page = ask(&self.api, async |github| {
            let handler = self.handler(github);
            let commits = handler.list_commits().sha(&self.id).per_page(limits::COMMITS_COUNTED as u8);
            if path.is_empty() { commits.send().await } else { commits.path(path).send().await }
        });
        Ok(page?.items)
    }

    /// GitHub serves any fork's commit under the address of the repository that it was forked from. One that shares
    /// no history gets a 404, so only a clear answer counts.
    fn is_foreign(&self) -> bool {
        let is_unowned = |name: &String| {
            name.len() >= 4 && self.id.starts_with(&name.to_lowercase())
                || name.contains(':')
                || name.starts_with("refs/pull/")
                || name.starts_with("pull/")
        };
        let branch = utf8_percent_encode(self.default_branch(), ESCAPED);
        let route = format!("{}/compare/{}...{branch}?per_page=1", self.url, self.id);
        let is_in_default_branch = || {
            let reply = ask(&self.api, async |github| github.get(&route, None::<&()>).await);
            matches!(reply, Ok(Comparison { status: GithubCommitStatus::Ahead | GithubCommitStatus::Identical }))
        };
        self.repository.reference.as_ref().is_some_and(is_unowned) && !is_in_default_branch()
    }
}
