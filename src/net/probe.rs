//! Asks whether URLs still answer: many hosts at once, and one request at a time for each.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use reqwest::Method;
use reqwest::redirect::Policy;
use tokio::sync::Semaphore;
use url::Url;

use super::guard::{self, Guard, Lookup, Refusal};
use crate::limits;

/// If this many hosts are tried and none answers, the fault is at our end.
const OFFLINE_HOSTS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Alive,
    /// A placeholder, a private address, or a host that has asked us to slow down.
    Skipped,
    Gone(u16),
    /// The text completes "it ...".
    Silent(&'static str),
}

impl Answer {
    /// Completes "it ...", if the URL is dead.
    pub fn fault(&self) -> Option<String> {
        match self {
            Self::Gone(status) => Some(format!("returned {status}")),
            Self::Silent(how) => Some((*how).to_owned()),
            Self::Alive | Self::Skipped => None,
        }
    }
}

pub struct Prober {
    client: reqwest::Client,
    guard: Guard,
}

fn is_placeholder(host: &str) -> bool {
    let labels: Vec<&str> = host.split('.').collect();
    let is_made_up = |label: &&str| {
        label.starts_with("your") || matches!(*label, "example" | "mydomain" | "mycompany" | "myapp" | "myserver")
    };
    labels.len() < 2 && !host.starts_with('[')
        || labels.iter().any(is_made_up)
        || labels.last().is_some_and(|last| matches!(*last, "test" | "invalid" | "localhost" | "local"))
}

impl Prober {
    /// `allowed` holds the hosts that may be contacted though they are private.
    pub fn new(allowed: &[String]) -> Result<Self> {
        Self::with_lookup(allowed, guard::system_lookup)
    }

    fn with_lookup(allowed: &[String], lookup: Lookup) -> Result<Self> {
        let host = |written: &String| {
            let url =
                Url::parse(&if written.contains("://") { written.clone() } else { format!("http://{written}") }).ok();
            url.as_ref().and_then(Url::host_str).unwrap_or(written).trim_matches(['[', ']']).to_owned()
        };
        let guard = Guard { allowed: Arc::new(allowed.iter().map(host).collect()), lookup };
        let on_the_way = guard.clone();
        let redirects = Policy::custom(move |attempt| {
            if !on_the_way.admits(attempt.url()) {
                attempt.error(Refusal::Private)
            } else if attempt.previous().len() > limits::REDIRECTS {
                attempt.stop()
            } else {
                attempt.follow()
            }
        });
        // A proxy would resolve names for itself, out of the guard's sight.
        let builder = super::builder().no_proxy().referer(false).timeout(limits::PROBE_TIME).redirect(redirects);
        Ok(Self { client: builder.dns_resolver(guard.clone()).build()?, guard })
    }

    /// `None` if this machine seems to be offline.
    pub fn probe(&self, urls: BTreeSet<&str>) -> Option<BTreeMap<String, Answer>> {
        let mut by_server: BTreeMap<String, Vec<(String, Url)>> = BTreeMap::new();
        for (written, url) in urls.iter().filter_map(|&written| Some((written, Url::parse(written).ok()?))) {
            let host = url.host_str().unwrap_or_default();
            let has_login = !url.username().is_empty() || url.password().is_some();
            if self.guard.admits(&url) && !has_login && (self.guard.allows(host) || !is_placeholder(host)) {
                by_server.entry(host.to_owned()).or_default().push((written.to_owned(), url));
            }
        }
        let (hosts, turns) = (by_server.len(), Arc::new(Semaphore::new(limits::HOSTS_AT_ONCE)));
        let progress = ProgressBar::new(by_server.values().map(|urls| urls.len() as u64).sum());
        let runtime = super::runtime().ok()?;
        let spawn = |urls| runtime.spawn(ask_host(self.client.clone(), urls, Arc::clone(&turns), progress.clone()));
        let tasks: Vec<_> = by_server.into_values().map(spawn).collect();
        let answers: BTreeMap<_, _> =
            tasks.into_iter().flat_map(|task| runtime.block_on(task).unwrap_or_default()).collect();
        // A lookup that hangs must not hold up the report.
        runtime.shutdown_background();
        progress.finish_and_clear();
        let is_offline =
            hosts >= OFFLINE_HOSTS && !answers.values().any(|answer| matches!(answer, Answer::Alive | Answer::Gone(_)));
        (!is_offline).then_some(answers)
    }
}

async fn ask_host(
    client: reqwest::Client,
    urls: Vec<(String, Url)>,
    turns: Arc<Semaphore>,
    progress: ProgressBar,
) -> Vec<(String, Answer)> {
    let _turn = turns.acquire().await;
    let (mut answers, mut silences, mut is_limited) = (Vec::new(), 0, false);
    for (written, url) in urls {
        // A host that has stopped answering, or has asked us to slow down, is left in peace.
        let is_left_in_peace = silences >= limits::PROBE_SILENCES || is_limited;
        let reply = if is_left_in_peace { Err(Answer::Skipped) } else { ask(&client, url).await };
        let answer = match reply {
            Ok(status @ (404 | 410 | 500..=599)) => Answer::Gone(status),
            Ok(status) => {
                is_limited = status == 429;
                Answer::Alive
            }
            Err(answer) => answer,
        };
        if answer != Answer::Skipped {
            silences = if matches!(answer, Answer::Silent(_)) { silences + 1 } else { 0 };
        }
        answers.push((written, answer));
        progress.inc(1);
    }
    answers
}

/// Live pages refuse HEAD, so GET confirms a failure. Its body is never read.
async fn ask(client: &reqwest::Client, url: Url) -> Result<u16, Answer> {
    let reply = match client.request(Method::HEAD, url.clone()).send().await {
        Ok(reply) if reply.status().as_u16() < 400 || reply.status() == 429 => Ok(reply),
        Err(error) if error.is_connect() || error.is_redirect() => Err(error),
        _ => client.get(url).send().await,
    };
    reply.map(|reply| reply.status().as_u16()).map_err(|error| {
        let mut causes = std::iter::successors(Some(&error as &(dyn Error + 'static)), |&error| error.source());
        match causes.find_map(|cause| cause.downcast_ref()) {
            Some(Refusal::Private) => Answer::Skipped,
            Some(Refusal::NoSuchHost) => Answer::Silent("has a host that is not found"),
            None if error.is_timeout() => Answer::Silent("did not answer in 5 seconds"),
            None => Answer::Silent("refused the connection"),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every name leads to the test's own server, which redirects `/to/HOST` to itself under that host.
    fn paths_reached(allowed: &[&str], urls: &[&str]) -> Vec<String> {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let (port, serving) = (server.server_addr().to_ip().unwrap().port(), Arc::clone(&server));
        let answer = move |request: tiny_http::Request| {
            let path = request.url().to_owned();
            let location = path.strip_prefix("/to/").map(|host| format!("http://{host}:{port}/landed"));
            let mut reply = tiny_http::Response::empty(if location.is_some() { 302 } else { 200 });
            if let Some(to) = location {
                reply.add_header(tiny_http::Header::from_bytes("location", to).unwrap());
            }
            request.respond(reply).unwrap();
            path
        };
        let thread = std::thread::spawn(move || serving.incoming_requests().map(answer).collect());
        let allowed: Vec<String> = allowed.iter().map(|&host| host.to_owned()).collect();
        let prober = Prober::with_lookup(&allowed, |_| Ok(vec![[127, 0, 0, 1].into()])).unwrap();
        for url in urls {
            let url = format!("http://{}", url.replacen('/', &format!(":{port}/"), 1));
            assert!(
                prober.probe([url.as_str()].into()).unwrap().values().all(|answer| answer.fault().is_none()),
                "{url}"
            );
        }
        server.unblock();
        thread.join().unwrap()
    }

    #[test]
    fn a_private_address_is_not_contacted_however_it_is_written() {
        let urls = [
            "127.0.0.1/a",
            "2130706433/b",
            "0x7f.1/c",
            "[::ffff:127.0.0.1]/d",
            "localhost/e",
            "docs.parcel.internal/f",
        ];
        assert_eq!(paths_reached(&[], &urls), [""; 0]);
    }

    #[test]
    fn a_listed_host_is_contacted_and_cannot_redirect_to_another() {
        let urls = [
            "docs.parcel.internal/to/127.0.0.1",
            "docs.parcel.internal/to/other.parcel.internal",
            "docs.parcel.internal/to/docs.parcel.internal",
        ];
        let reached = paths_reached(&["docs.parcel.internal"], &urls);
        assert_eq!(reached, ["/to/127.0.0.1", "/to/other.parcel.internal", "/to/docs.parcel.internal", "/landed"]);
    }

    #[test]
    fn placeholders_and_private_ranges_are_known_without_asking() {
        assert!(["api.example.com", "your-domain.com", "localhost", "a.test"].into_iter().all(is_placeholder));
        let private = ["192.168.1.2", "10.0.0.1", "169.254.1.1", "fe80::1", "64:ff9b::a00:1"];
        assert!(private.iter().all(|address| super::super::is_local(address.parse().unwrap())));
    }
}
