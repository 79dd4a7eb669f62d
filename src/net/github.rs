//! GitHub's REST API through octocrab, for callers that block. The Action and `vet` share it.

use anyhow::ensure;
use http::{HeaderValue, Uri};
use octocrab::{Error, GitHubError, Octocrab, Page};
use serde::de::DeserializeOwned;

use super::Failure;
use crate::limits;

/// The most items that GitHub puts on a page.
pub const PAGE: u8 = 100;

/// Each call is one try. Octocrab's own retries are left out of the build, since they would repeat a POST.
pub struct Api {
    client: Octocrab,
    runtime: tokio::runtime::Runtime,
}

impl Api {
    pub fn new(url: &str, token: Option<&str>) -> anyhow::Result<Self> {
        // Octocrab panics on either.
        let is_web_address = url.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        ensure!(is_web_address, "GITHUB_API_URL is not a URL that starts with https:// or http://");
        let is_sendable = token.is_none_or(|token| HeaderValue::from_str(token).is_ok());
        ensure!(is_sendable, "the token for GitHub holds a line break or another control character");
        let runtime = super::runtime()?;
        let _inside = runtime.enter();
        let transport = super::builder()
            .https_only(url.starts_with("https:"))
            .timeout(limits::TRANSFER_TIME)
            .read_timeout(limits::REQUEST_TIME);
        let mut builder = Octocrab::builder().base_uri(url)?;
        if let Some(token) = token {
            builder = builder.personal_token(token.to_owned());
        }
        Ok(Self { client: builder.build_with_reqwest(transport.build()?)?, runtime })
    }

    pub fn call<T>(&self, ask: impl AsyncFnOnce(&Octocrab) -> octocrab::Result<T>) -> Result<T, Failure> {
        self.runtime.block_on(ask(&self.client)).map_err(|error| match error {
            Error::GitHub { source, .. } => refusal(*source),
            Error::Json { source, .. } => unexpected(&source),
            Error::Serde { source, .. } => unexpected(&source),
            Error::Other { source, .. } => unexpected(&source),
            error => Failure::unanswered(&error),
        })
    }

    /// Every item of the list whose first page is asked for. Octocrab's `all_pages` has no bound.
    pub fn list<T: DeserializeOwned>(
        &self,
        first: impl AsyncFnOnce(&Octocrab) -> octocrab::Result<Page<T>>,
    ) -> Result<Vec<T>, Failure> {
        let (mut items, mut page) = (Vec::new(), self.call(first)?);
        for _ in 0..limits::API_PAGES {
            items.append(&mut page.items);
            match self.call(async |github| github.get_page(&page.next).await)? {
                Some(next) => page = next,
                None => return Ok(items),
            }
        }
        Err(Failure::found(200, "the list is too long to read"))
    }
}

fn refusal(error: GitHubError) -> Failure {
    let details = error.errors.iter().flatten().filter_map(|detail| detail.as_str().or(detail["message"].as_str()));
    let message: Vec<&str> = std::iter::once(error.message.as_str()).chain(details).collect();
    Failure::refused(error.status_code.as_u16(), &error.headers.unwrap_or_default(), &message.join("; "))
}

/// A proxy's page, or a reply that was cut short. It may pass, like no reply at all.
pub fn unexpected(why: &dyn std::fmt::Display) -> Failure {
    Failure::found(0, &format!("what came back is not GitHub's JSON: {why}"))
}
