//! Calls to GitHub's REST API, with bounded retries.

use anyhow::Context;
use http::Method;
use octocrab::Octocrab;
use serde_json::Value;

use crate::limits;
use crate::net::{self, Failure, retry};

const PAGE: usize = 100;

pub struct Api {
    client: Octocrab,
    runtime: tokio::runtime::Runtime,
}

impl Api {
    pub fn new(url: &str, token: &str) -> anyhow::Result<Self> {
        let runtime = net::runtime()?;
        let _inside = runtime.enter();
        let builder = Octocrab::builder().base_uri(url).context("GITHUB_API_URL is not a URL")?;
        let client = builder.personal_token(token.to_owned()).build_with_reqwest(net::builder().build()?)?;
        Ok(Self { client, runtime })
    }

    /// One try. Octocrab's own retries are left out of the build, since they would repeat a POST.
    pub fn once(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value, Failure> {
        let exchange = async {
            let request = http::Request::builder()
                .method(method)
                .uri(path)
                .header(http::header::ACCEPT, "application/vnd.github+json");
            let response = self.client.execute(self.client.build_request(request, body)?).await?;
            let (status, headers) = (response.status(), response.headers().clone());
            Ok::<_, octocrab::Error>((status, headers, self.client.body_to_string(response).await?))
        };
        let (status, headers, text) = self.runtime.block_on(exchange).map_err(|error| Failure::unanswered(&error))?;
        let value: Value = serde_json::from_str(&text).unwrap_or_default();
        if status.is_success() {
            return if value.is_object() || value.is_array() { Ok(value) } else { Err(unexpected()) };
        }
        let details = value["errors"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|error| error.as_str().or(error["message"].as_str()));
        let message = std::iter::once(value["message"].as_str().unwrap_or(text.trim()))
            .chain(details)
            .collect::<Vec<_>>()
            .join("; ");
        Err(Failure::refused(status.as_u16(), &headers, &message))
    }

    /// A call that is safe to repeat.
    pub fn call(&self, method: &Method, path: &str, body: Option<&Value>) -> Result<Value, Failure> {
        retry(limits::LONGEST_WAIT, || self.once(method.clone(), path, body))
    }

    /// One try at making or changing something, which the reply must then name.
    pub fn write(&self, method: Method, path: &str, body: &Value) -> Result<Value, Failure> {
        let made = self.once(method, path, Some(body))?;
        if made["id"].is_null() { Err(unexpected()) } else { Ok(made) }
    }

    /// Every item of a list, with one try for each page.
    pub fn list(&self, path: &str) -> Result<Vec<Value>, Failure> {
        let (mut items, mark) = (Vec::new(), if path.contains('?') { '&' } else { '?' });
        for page in 1..=limits::API_PAGES {
            match self.once(Method::GET, &format!("{path}{mark}per_page={PAGE}&page={page}"), None)? {
                Value::Array(listed) if listed.iter().all(Value::is_object) => items.extend(listed),
                _ => return Err(unexpected()),
            }
            if items.len() < page * PAGE {
                return Ok(items);
            }
        }
        Err(Failure::refused(200, &http::HeaderMap::new(), "the list is too long to read"))
    }
}

/// A proxy's page, or a reply that was cut short. It may pass, like no reply at all.
pub(super) fn unexpected() -> Failure {
    Failure::refused(0, &http::HeaderMap::new(), "what came back is not GitHub's JSON")
}
