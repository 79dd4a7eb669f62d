//! One skill on ClawHub, through its HTTP API.

use anyhow::{Context, Result, anyhow};
use jiff::Timestamp;
use serde_json::Value;

use super::address::is_same_origin;
use super::{Address, Blocked, Fetched, Listing, Record, Registries, Repository, Warning, Withdrawn, download};
use crate::catalog::files::is_skill_file;
use crate::limits;
use crate::net::Failure;
use crate::source::Tree;
use crate::text::{clip, count, join_and, paths};

const POPULAR_DOWNLOADS: u64 = 1_000;
const PENDING: &str = "ClawHub's own scan of it is still pending; try again later";

impl Registries {
    fn clawhub_url(&self, path: &str, query: &[(&str, Option<&str>)]) -> String {
        let pairs = query.iter().filter_map(|(name, value)| Some((name, (*value)?)));
        let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        format!("{}/api/v1/{path}?{query}", self.servers.clawhub).trim_end_matches('?').to_owned()
    }

    pub(super) fn listing_record(&self, listing: &Listing) -> Result<Record> {
        let url = self.clawhub_url(&format!("skills/{}", listing.slug), &[("ownerHandle", listing.owner.as_deref())]);
        let about = match self.downloader()?.json(&url, None) {
            Err(failure) if failure.status == 404 => return self.hidden_record(listing, &failure),
            answer => answer.map_err(|failure| explain(&failure, listing))?,
        };
        let (stats, moderation) = (&about["skill"]["stats"], &about["moderation"]);
        let number = |noun: &str| Some(count(stats[format!("{noun}s")].as_f64()? as usize, noun));
        let owner = about["owner"]["handle"].as_str().or(listing.owner.as_deref());
        let summary = moderation["summary"]
            .as_str()
            .map(|summary| format!(" ({})", clip(summary, limits::PASSAGE_CHARS)))
            .unwrap_or_default();
        let is = |flag: &str, verdict: &str| moderation[flag] == true || moderation["verdict"] == verdict;
        let name = Listing::new(owner, &listing.slug).unwrap_or_else(|| listing.clone()).name();
        Ok(Record {
            registry: "ClawHub",
            owner: owner.map(str::to_owned),
            version: about["latestVersion"]["version"].as_str().map(str::to_owned),
            licence: None,
            blanket_licence: Some("MIT-0"),
            source: Some(format!(
                "{name}{}",
                number("version").map(|versions| format!(", {versions}")).unwrap_or_default()
            )),
            popularity: Some(join_and(["download", "install", "star"].into_iter().filter_map(number)))
                .filter(|text| !text.is_empty()),
            is_popular: stats["downloads"].as_f64().is_some_and(|downloads| downloads as u64 >= POPULAR_DOWNLOADS),
            updated: about["skill"]["updatedAt"].as_f64().and_then(|ms| Timestamp::from_millisecond(ms as i64).ok()),
            warnings: Vec::from_iter(is("isSuspicious", "suspicious").then(|| Warning::Suspicious(summary.clone()))),
            malware: is("isMalwareBlocked", "malicious").then(|| format!("is flagged as malware by ClawHub{summary}")),
        })
    }

    /// The page of blocked malware is "not found", as is one whose scan is pending. Only `verify` says which.
    fn hidden_record(&self, listing: &Listing, not_found: &Failure) -> Result<Record> {
        let path = format!("skills/{}/verify", listing.slug);
        let url = self.clawhub_url(&path, &[("ownerHandle", listing.owner.as_deref())]);
        let answer = self.downloader()?.json(&url, None).map_err(|failure| explain(&failure, listing))?;
        let has_reason =
            |reason: &str| answer["reasons"].as_array().is_some_and(|all| all.iter().any(|it| it == reason));
        if has_reason("moderation.malware_blocked") || answer["security"]["status"] == "malicious" {
            return Ok(Record {
                registry: "ClawHub",
                owner: answer["publisherHandle"].as_str().or(listing.owner.as_deref()).map(str::to_owned),
                version: answer["version"].as_str().map(str::to_owned),
                source: Some(listing.name()),
                malware: Some("is flagged as malware by ClawHub, which has blocked it".to_owned()),
                ..Record::default()
            });
        }
        Err(if answer["security"]["status"] == "pending" { anyhow!(PENDING) } else { explain(not_found, listing) })
    }

    pub(super) fn fetch_listing(&self, listing: &Listing) -> Result<Fetched> {
        let record = self.listing_record(listing)?;
        let listing = Listing::new(record.owner.as_deref(), &listing.slug).unwrap_or_else(|| listing.clone());
        let query = [
            ("slug", Some(listing.slug.as_str())),
            ("ownerHandle", listing.owner.as_deref()),
            ("version", record.version.as_deref()),
        ];
        let reply = self.downloader()?.bytes(&self.clawhub_url("download", &query), None, &listing.name());
        let bytes = reply.map_err(|failure| match &record.malware {
            Some(_) => Blocked { name: listing.slug.clone(), record: record.clone() }.into(),
            // The slug has been resolved by now, so this is about the skill's source.
            None if failure.status == 409 && failure.details["matches"].is_null() => {
                download::explain("ClawHub", &failure)
            }
            None => explain(&failure, &listing),
        })?;
        let (tree, path, notices) = match serde_json::from_slice(&bytes) {
            Ok(pointer) => self.follow(&pointer, &listing)?,
            Err(_) => (
                Tree::memory(download::unpack(&bytes)?, Some(listing.slug.clone()), is_skill_file),
                String::new(),
                Vec::new(),
            ),
        };
        Ok(Fetched { tree, path, address: Address::ClawHub(listing), record, notices })
    }

    /// ClawHub only lists some skills, and answers with where on GitHub they are.
    fn follow(&self, pointer: &Value, listing: &Listing) -> Result<(Tree, String, Vec<String>)> {
        let path = pointer["path"].as_str().unwrap_or_default();
        let repository =
            pointer["repo"].as_str().and_then(|name| Repository::named(name, pointer["commit"].as_str(), path));
        let repository = repository.context("ClawHub sent JSON that is neither a skill nor the place of one")?;
        let (api, _) = self.servers.api(&repository.server);
        let trusted = [&self.servers.clawhub, &api, &repository.server, "https://codeload.github.com"];
        let is_trusted = |url: &&str| trusted.iter().any(|origin| is_same_origin(origin, url));
        match pointer["archiveUrl"].as_str().filter(is_trusted) {
            // The installer unpacks this very archive.
            Some(url) => {
                let bytes = self
                    .downloader()?
                    .bytes(url, None, &listing.name())
                    .map_err(|failure| download::explain("GitHub", &failure))?;
                let members = download::without_top_folder(download::unpack(&bytes)?);
                Ok((
                    Tree::memory(members, None, is_skill_file),
                    paths::resolve("", path).unwrap_or_default(),
                    Vec::new(),
                ))
            }
            None => self.github(&repository)?.fetch().map(|fetched| (fetched.tree, fetched.path, fetched.notices)),
        }
    }
}

fn explain(failure: &Failure, listing: &Listing) -> anyhow::Error {
    let slug = &listing.slug;
    match failure.status {
        404 => Withdrawn(format!("`{}` was not found on ClawHub", listing.name())).into(),
        409 => {
            let matches = failure.details["matches"].as_array().into_iter().flatten();
            let names =
                join_and(matches.filter_map(|found| Some(format!("`@{}/{slug}`", found["ownerHandle"].as_str()?))));
            let among = if names.is_empty() { names } else { format!(" between {names}") };
            anyhow!("the slug `{slug}` is ambiguous{among}; give the owner too, as in clawhub.ai/OWNER/skills/{slug}")
        }
        403 if failure.wait.is_none() => {
            Withdrawn(format!("ClawHub has withdrawn it as malware or hidden it ({failure}). Do not install it")).into()
        }
        410 => Withdrawn(format!("it has been removed from ClawHub ({failure})")).into(),
        423 => anyhow!(PENDING),
        _ => download::explain("ClawHub", failure),
    }
}
