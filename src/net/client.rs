//! Requests whose replies are read as streams, for downloads and git's protocol.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder, Response};
use tokio::runtime::Runtime;

use super::Failure;
use crate::limits;

#[derive(Clone)]
pub struct Client {
    inner: reqwest::Client,
    runtime: Arc<Runtime>,
}

pub struct Body {
    response: Response,
    runtime: Arc<Runtime>,
    chunk: Cursor<Vec<u8>>,
}

impl Client {
    pub fn new(redirects: Policy) -> anyhow::Result<Self> {
        let inner = super::builder()
            .timeout(limits::TRANSFER_TIME)
            .read_timeout(limits::STALL_TIME)
            .redirect(redirects)
            .build()?;
        Ok(Self { inner, runtime: Arc::new(super::runtime()?) })
    }

    /// For a server that says nothing until it has finished thinking. It follows no redirect, so a key stays with
    /// its host.
    pub fn patient(timeout: std::time::Duration, is_nearby: bool) -> anyhow::Result<Self> {
        let builder = super::builder().timeout(timeout).redirect(Policy::none());
        let inner = if is_nearby { builder.no_proxy() } else { builder }.build()?;
        Ok(Self { inner, runtime: Arc::new(super::runtime()?) })
    }

    pub fn request(&self, method: Method, url: &str) -> RequestBuilder {
        self.inner.request(method, url)
    }

    /// One try. Anything but success is a failure.
    pub fn send(&self, request: RequestBuilder) -> Result<Body, Failure> {
        let response = self.runtime.block_on(async { request.send().await });
        let response = response.map_err(|error| Failure::unanswered(&error))?;
        let status = response.status();
        let mut body = Body { response, runtime: Arc::clone(&self.runtime), chunk: Cursor::default() };
        if status.is_success() {
            return Ok(body);
        }
        let mut reason = Vec::new();
        let _ = body.by_ref().take(limits::REFUSAL_BYTES).read_to_end(&mut reason);
        let reason = String::from_utf8_lossy(&reason);
        let json: serde_json::Value = serde_json::from_str(&reason).unwrap_or_default();
        let message = json["message"].as_str().unwrap_or(if reason.starts_with('<') { "" } else { &reason });
        let failure = Failure::refused(status.as_u16(), body.response.headers(), message);
        Err(Failure { details: Box::new(json), ..failure })
    }
}

impl Body {
    /// In bytes, if the server says.
    pub fn length(&self) -> Option<u64> {
        self.response.content_length()
    }
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            match self.runtime.block_on(self.response.chunk()) {
                Ok(Some(chunk)) => self.chunk = Cursor::new(chunk.into()),
                Ok(None) => return Ok(0),
                Err(error) => return Err(io::Error::other(Failure::unanswered(&error).message)),
            }
        }
        self.chunk.read(buffer)
    }
}
