//! Fetches commits into scratch repositories, over git's smart HTTP protocol.
//!
//! libgit2's own HTTPS would bring OpenSSL, so its requests go through our client.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use git2::transport::{Service, SmartSubtransport, SmartSubtransportStream, Transport};
use git2::{AutotagOption, FetchOptions, Repository};
use parking_lot::Mutex;
use reqwest::Method;
use reqwest::redirect::Policy;

use super::{Repo, git};
use crate::disk::Scratch;
use crate::limits;
use crate::net::{Body, Client, Failure, retry};

const SCHEME: &str = "skilltriage";

/// One repository on a server. A process has at most one, since libgit2's transports are global.
#[derive(Clone)]
pub struct Remote(Arc<Connection>);

struct Connection {
    url: String,
    token: Option<String>,
    scratch: PathBuf,
    client: Client,
    /// libgit2 keeps only the words of an error, and a retry needs its status too.
    failure: Mutex<Option<Failure>>,
}

impl Remote {
    /// Scratch repositories are made under the folder `scratch`.
    #[expect(unsafe_code, reason = "libgit2's transports are global")]
    pub fn new(url: &str, token: Option<&str>, scratch: PathBuf) -> Result<Self> {
        // Neither the token nor the commits are for any other server.
        let same_server = Policy::custom(|attempt| match attempt.previous() {
            [first, rest @ ..] if first.origin() == attempt.url().origin() && rest.len() < limits::GIT_REDIRECTS => {
                attempt.follow()
            }
            _ => attempt.stop(),
        });
        let remote = Self(Arc::new(Connection {
            url: url.to_owned(),
            token: token.map(str::to_owned),
            scratch,
            client: Client::new(same_server)?,
            failure: Mutex::default(),
        }));
        git::configure();
        let shared = remote.clone();
        // SAFETY: only `fetch` makes transports, and it cannot be called until this has returned.
        unsafe { git2::transport::register(SCHEME, move |git| Transport::smart(git, true, shared.clone()))? };
        Ok(remote)
    }

    /// A new repository with `depth` commits of the history of each of `wanted`, or all of it for 0.
    /// Each is an id or the whole name of a ref, which keeps that name.
    pub fn fetch(&self, wanted: &[String], depth: i32) -> Result<Repo> {
        let specs: Vec<String> = wanted
            .iter()
            .map(|name| if name.starts_with("refs/") { format!("+{name}:{name}") } else { name.clone() })
            .collect();
        let scratch = &self.0.scratch;
        let attempt = || -> Result<Repo> {
            let folder = Scratch::new_in(scratch);
            let folder = folder.with_context(|| format!("cannot make a folder in {}", scratch.display()))?;
            let git = Repository::init_bare(folder.path())?;
            let mut options = FetchOptions::new();
            options.depth(depth).download_tags(AutotagOption::None).update_fetchhead(false);
            let fetched = git.remote_anonymous(&format!("{SCHEME}://origin"))?.fetch(&specs, Some(&mut options), None);
            fetched.map_err(|error| anyhow!("{}", error.message()))?;
            // Opened again, so that it knows where its history now ends.
            Repo::new(Repository::open_bare(folder.path())?, Some(folder))
        };
        retry(limits::LONGEST_WAIT, || {
            let fetched = attempt();
            self.0.failure.lock().take().map_or(Ok(fetched), Err)
        })?
    }
}

impl SmartSubtransport for Remote {
    fn action(&self, _: &str, service: Service) -> Result<Box<dyn SmartSubtransportStream>, git2::Error> {
        let is_listing = service == Service::UploadPackLs;
        Ok(Box::new(Exchange { connection: Arc::clone(&self.0), is_listing, request: Vec::new(), reply: None }))
    }

    fn close(&self) -> Result<(), git2::Error> {
        Ok(())
    }
}

/// One request, which is sent when libgit2 first reads its reply.
struct Exchange {
    connection: Arc<Connection>,
    is_listing: bool,
    request: Vec<u8>,
    reply: Option<Body>,
}

impl Exchange {
    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize, Failure> {
        let Connection { url, token, client, .. } = &*self.connection;
        let reply = match self.reply.take() {
            Some(reply) => reply,
            None => {
                let request = if self.is_listing {
                    client.request(Method::GET, &format!("{url}/info/refs?service=git-upload-pack"))
                } else {
                    client
                        .request(Method::POST, &format!("{url}/git-upload-pack"))
                        .header("content-type", "application/x-git-upload-pack-request")
                        .header("accept", "application/x-git-upload-pack-result")
                        .body(std::mem::take(&mut self.request))
                };
                client.send(
                    token.iter().fold(request, |request, token| request.basic_auth("x-access-token", Some(token))),
                )?
            }
        };
        self.reply.insert(reply).read(buffer).map_err(|error| Failure::unanswered(&error))
    }
}

impl Read for Exchange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.receive(buffer).map_err(|failure| {
            *self.connection.failure.lock() = Some(failure);
            io::ErrorKind::Other.into()
        })
    }
}

impl Write for Exchange {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.request.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
