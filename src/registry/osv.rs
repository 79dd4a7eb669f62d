//! Asks the Open Source Vulnerabilities database which packages are known to be malicious.

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, ensure};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::limits;
use crate::net::{Client, retry};

/// What the ids of reports of malicious packages start with. All others are of flaws.
const MALICIOUS: &str = "MAL-";

/// A package by its canonical name, with its version if one release is asked for.
pub type Wanted<'a> = (&'a str, Option<&'a str>);

pub struct Report {
    pub id: String,
    /// Whether it holds for what would be installed. If not, it is about some releases, and none is asked for.
    pub is_certain: bool,
}

#[derive(Serialize)]
struct Query<'a> {
    package: Package,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page_token: Option<String>,
}

#[derive(Serialize)]
struct Package {
    name: String,
    ecosystem: String,
}

#[derive(Deserialize)]
struct Batch {
    results: Vec<Page>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    vulns: Vec<Record>,
    next_page_token: Option<String>,
}

/// In a batch's reply it has only its id.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    id: String,
    withdrawn: Option<String>,
    affected: Vec<Affected>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Affected {
    ranges: Vec<Range>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Range {
    events: Vec<BTreeMap<String, String>>,
}

impl Record {
    /// Whether some range starts at the first release and never ends.
    fn holds_for_all_releases(&self) -> bool {
        let is_start = |event: &BTreeMap<String, String>| event.get("introduced").is_some_and(|first| first == "0");
        let mut ranges = self.affected.iter().flat_map(|affected| &affected.ranges);
        ranges.any(|range| matches!(&range.events[..], [only] if is_start(only)))
    }
}

/// `None` if OSV has no such ecosystem.
fn package(canonical: &str) -> Option<Package> {
    let (registry, name) = canonical.split_once(':')?;
    let ecosystem = match registry {
        "npm" => "npm",
        "pypi" => "PyPI",
        "cargo" => "crates.io",
        "go" => "Go",
        "gem" => "RubyGems",
        "nuget" => "NuGet",
        "composer" => "Packagist",
        _ => return None,
    };
    Some(Package { name: name.to_owned(), ecosystem: ecosystem.to_owned() })
}

pub fn covers(canonical: &str) -> bool {
    package(canonical).is_some()
}

pub struct Osv {
    client: Client,
    server: String,
}

impl Osv {
    pub fn from_environment() -> Result<Self> {
        let server = std::env::var("SKILLTRIAGE_OSV_URL").ok().filter(|server| !server.trim().is_empty());
        let server = server.as_deref().unwrap_or("https://api.osv.dev").trim().trim_end_matches('/').to_owned();
        Ok(Self { client: Client::new(Policy::none())?, server })
    }

    /// The report on each of `wanted` that has one.
    pub fn malicious<'a>(&self, wanted: &[Wanted<'a>]) -> Result<BTreeMap<Wanted<'a>, Report>> {
        let mut reports = BTreeMap::new();
        for batch in wanted.chunks(limits::OSV_BATCH) {
            for (package, id) in self.ids(batch)? {
                let url = format!("{}/v1/vulns/{id}", self.server);
                let record: Record = self.ask(|| self.client.request(Method::GET, &url))?;
                let is_certain = package.1.is_some() || record.holds_for_all_releases();
                if record.withdrawn.is_none() && (is_certain || !reports.contains_key(&package)) {
                    reports.insert(package, Report { id, is_certain });
                }
            }
        }
        Ok(reports)
    }

    /// The ids of the reports of malice, through all the pages of each answer.
    fn ids<'a>(&self, batch: &[Wanted<'a>]) -> Result<Vec<(Wanted<'a>, String)>> {
        let query =
            |wanted: Wanted<'a>| Some(Query { package: package(wanted.0)?, version: wanted.1, page_token: None });
        let mut open: Vec<_> = batch.iter().filter_map(|&wanted| Some((wanted, query(wanted)?))).collect();
        let (url, mut ids) = (format!("{}/v1/querybatch", self.server), Vec::new());
        for _ in 0..limits::OSV_PAGES {
            if open.is_empty() {
                break;
            }
            let body = serde_json::json!({"queries": Vec::from_iter(open.iter().map(|(_, query)| query))});
            let Batch { results } = self.ask(|| self.client.request(Method::POST, &url).json(&body))?;
            ensure!(results.len() == open.len(), "the reply does not answer each question");
            for ((wanted, query), page) in std::mem::take(&mut open).into_iter().zip(results) {
                let found = page.vulns.into_iter().map(|record| record.id).filter(|id| is_malicious_id(id));
                ids.extend(found.map(|id| (wanted, id)));
                if let Some(token) = page.next_page_token.filter(|token| !token.is_empty()) {
                    open.push((wanted, Query { page_token: Some(token), ..query }));
                }
            }
        }
        ensure!(open.is_empty(), "the reply has too many pages");
        Ok(ids)
    }

    fn ask<T: DeserializeOwned>(&self, request: impl Fn() -> RequestBuilder) -> Result<T> {
        let body = retry(limits::OSV_PATIENCE, || self.client.send(request()))?;
        let reply = std::io::BufReader::new(body.take(limits::OSV_REPLY_BYTES));
        serde_json::from_reader(reply).context("the reply is not what OSV's API describes")
    }
}

fn is_malicious_id(id: &str) -> bool {
    id.starts_with(MALICIOUS) && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}
