//! One commit of one repository, through GitHub's REST API.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;

use super::download::{self, Downloader};
use super::{Address, Fetched, Record, Registries, Repository, Warning};
use crate::catalog::files::{is_licence_file, is_skill_file};
use crate::limits;
use crate::net::Failure;
use crate::source::archive::{Member, Members};
use crate::source::{Tree, blob_id};
use crate::text::{count, paths};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
const POPULAR_STARS: u64 = 50;

pub struct Commit<'a> {
    downloader: &'a Downloader,
    /// The repository in the API.
    url: String,
    token: Option<&'a str>,
    repository: Repository,
    about: Value,
    pub id: String,
    date: Option<jiff::Timestamp>,
}

/// One entry of a commit's listing.
#[derive(Deserialize)]
pub struct Listed {
    pub path: String,
    mode: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub sha: String,
    #[serde(default)]
    size: usize,
}

impl Registries {
    /// Finds the commit that an address names.
    pub fn github(&self, repository: &Repository) -> Result<Commit<'_>> {
        let (api, token) = self.servers.api(&repository.server);
        let (downloader, url) = (self.downloader()?, format!("{api}/repos/{}/{}", repository.owner, repository.name));
        let about = downloader.json(&url, token).map_err(|failure| explain(&failure, token))?;
        let mut commit =
            Commit { downloader, url, token, repository: repository.clone(), about, id: String::new(), date: None };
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

fn date_of(commit: &Value) -> Option<jiff::Timestamp> {
    ["committer", "author"].iter().find_map(|who| commit["commit"][who]["date"].as_str()?.parse().ok())
}

impl Commit<'_> {
    fn get(&self, path: &str) -> Result<Value, Failure> {
        self.downloader.json(&format!("{}/{path}", self.url), self.token)
    }

    fn default_branch(&self) -> &str {
        self.about["default_branch"].as_str().unwrap_or("HEAD")
    }

    /// Git allows no branch `a/b` beside a branch `a`, so the shortest name that exists is the one.
    fn find(&mut self) -> Result<()> {
        let first = self.repository.reference.clone().unwrap_or_else(|| self.default_branch().to_owned());
        let (mut reference, mut path) = (first.clone(), self.repository.path.clone());
        for _ in 0..=limits::BRANCH_SLASHES {
            match self.get(&format!("commits/{}", utf8_percent_encode(&reference, ESCAPED))) {
                Ok(commit) => {
                    let id = commit["sha"].as_str().filter(|id| id.bytes().all(|byte| byte.is_ascii_alphanumeric()));
                    self.id = id.context("GitHub named no commit")?.to_owned();
                    self.date = date_of(&commit);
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
        let mut reply =
            self.get(&format!("git/trees/{}?recursive=1", self.id)).map_err(|failure| explain(&failure, self.token))?;
        ensure!(reply["truncated"] != true, "it has more files than GitHub lists");
        serde_json::from_value(reply["tree"].take()).context("GitHub's list of its files cannot be read")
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
            && listing.iter().map(|listed| listed.size).sum::<usize>() < limits::DOWNLOAD_BYTES;
        let mut members = if fits { self.archive()? } else { Members::new() };
        let at: BTreeMap<String, usize> =
            members.iter().enumerate().map(|(index, (path, _))| (path.clone(), index)).collect();
        listing.retain(|listed| match at.get(&listed.path).map(|&index| &members[index].1) {
            Some(Member::File(bytes)) => {
                listed.size > limits::LFS_POINTER_BYTES && blob_id(bytes).is_some_and(|id| id.to_string() != listed.sha)
            }
            Some(_) => false,
            None => listed.kind != "tree",
        });
        let is_wanted = |listed: &Listed| {
            let above = paths::ancestors(&listed.path)
                .skip(1)
                .take(limits::SETTINGS_LEVELS)
                .any(|above| paths::within(above, folder));
            let name = paths::name(&listed.path);
            let is_setting =
                crate::text::among!(name, "plugin.json marketplace.json hooks.json mcp.json .mcp.json .lsp.json");
            paths::within(folder, &listed.path) || above && (is_setting || is_licence_file(name))
        };
        let (wanted, bytes) = listing
            .iter()
            .filter(|listed| is_wanted(listed))
            .fold((0, 0), |(files, bytes), listed| (files + 1, bytes + listed.size));
        ensure!(
            wanted <= limits::SINGLE_DOWNLOADS && bytes <= limits::DOWNLOAD_BYTES,
            "it is over the limit for a download; give the address of one skill, or vet a clone"
        );
        for listed in listing {
            let member = match at.get(&listed.path) {
                _ if listed.kind == "commit" => Member::Submodule,
                _ if is_wanted(&listed) => self.blob(&listed)?,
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
        let blob = self.get(&format!("git/blobs/{}", listed.sha)).map_err(|failure| explain(&failure, self.token))?;
        let content = blob["content"]
            .as_str()
            .and_then(|text| base64::engine::general_purpose::STANDARD.decode(text.replace('\n', "")).ok());
        let bytes = content.with_context(|| format!("GitHub's copy of `{}` cannot be read", listed.path))?;
        Ok(if listed.mode == "120000" {
            Member::Link(String::from_utf8_lossy(&bytes).into_owned())
        } else {
            Member::File(bytes)
        })
    }

    pub fn record(&self) -> Result<Record> {
        let (about, repository) = (&self.about, &self.repository);
        let path = if is_skill_file(&repository.path) { paths::parent(&repository.path) } else { &repository.path };
        let query = format!(
            "commits?sha={}&per_page={}&path={}",
            self.id,
            limits::COMMITS_COUNTED,
            utf8_percent_encode(path, ESCAPED)
        );
        let commits = self.get(query.trim_end_matches("&path=")).unwrap_or_default();
        let history = match commits.as_array().map_or(0, Vec::len) {
            0 => String::new(),
            limits::COMMITS_COUNTED => format!(", {} commits or more", limits::COMMITS_COUNTED),
            commits => format!(", {}", count(commits, "commit")),
        };
        let (stars, issues) = (about["stargazers_count"].as_u64(), about["open_issues_count"].as_u64());
        let numbers =
            [(stars, "star"), (issues, "open issue")].map(|(number, noun)| Some(count(number? as usize, noun)));
        let owner = about["owner"]["login"].as_str().unwrap_or(&repository.owner);
        let warnings = [
            (about["archived"] == true).then_some(Warning::Archived),
            self.is_foreign().then_some(Warning::ForeignCommit),
        ];
        Ok(Record {
            registry: "GitHub",
            owner: Some(owner.to_owned()),
            licence: about["license"]["spdx_id"].as_str().filter(|id| *id != "NOASSERTION").map(str::to_owned),
            source: Some(format!("{} at {:.10}{history}", repository.page(), self.id)),
            popularity: Some(numbers.into_iter().flatten().collect::<Vec<_>>().join(", "))
                .filter(|text| !text.is_empty()),
            is_popular: stars.is_some_and(|stars| stars >= POPULAR_STARS),
            updated: date_of(&commits[0]).or(self.date),
            warnings: warnings.into_iter().flatten().collect(),
            ..Record::default()
        })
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
        let compare = || {
            self.get(&format!(
                "compare/{}...{}?per_page=1",
                self.id,
                utf8_percent_encode(self.default_branch(), ESCAPED)
            ))
        };
        self.repository.reference.as_ref().is_some_and(is_unowned)
            && !compare().is_ok_and(|reply| reply["status"] == "ahead" || reply["status"] == "identical")
    }
}
