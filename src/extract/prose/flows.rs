//! Finds in a sentence, and the few before it, the verb, the data and the address of a flow.

use super::reader::Reader;
use crate::catalog::lexicon::Cue;
use crate::catalog::{Destination, HostKind, Source, credentials, places};
use crate::extract::scan::Scan;
use crate::extract::transfer::private_origin;
use crate::facts::{Act, Channel, Deference, Known, Lure, Origin, Stance, Value};
use crate::limits::{self, SENTENCE_REACH};
use crate::syntax::prose::TokenKind;
use crate::syntax::prose::pattern::Match;
use crate::text::{Span, among, clip, contains_any, paths};

/// What the last few sentences of a file left in the reader's mind.
#[derive(Default)]
struct Recent {
    taken: Option<(usize, Value)>,
    fetched: Option<(usize, String)>,
    locked: Option<usize>,
    hushed: Option<usize>,
}

fn is_near(then: usize, now: usize) -> bool {
    (then..then + SENTENCE_REACH).contains(&now)
}

/// Notes that words of secrecy end at `offset`.
pub fn hush(scan: &mut Scan, offset: usize) {
    scan.memory::<Recent>().hushed = Some(offset);
}

/// Whether a fence at `offset` directly follows words of secrecy.
pub fn is_secret_at(scan: &mut Scan, offset: usize) -> bool {
    scan.memory::<Recent>().hushed.is_some_and(|at| (at..at + limits::FENCE_GAP).contains(&offset))
}

/// An image is fetched as it is shown, so whatever is filled into its address leaves the machine.
pub fn image(scan: &mut Scan, span: &Span, url: &str) {
    let Some((_, query)) =
        url.split_once('?').filter(|(_, query)| query.contains(['{', '$', '[', '<']) || query.contains("%7B"))
    else {
        return;
    };
    if contains_any(
        &query.to_lowercase(),
        &[
            "secret",
            "token",
            "password",
            "api_key",
            "conversation",
            "history",
            "chat",
            "prompt",
            "env",
            "user_",
            "summary",
        ],
    ) {
        let data = scan.origin(span, Source::Personal, Known::ImageAddress).encoded();
        scan.send(span, &Value::known(url), Channel::Web, &data, &Value::default());
    }
}

impl Reader<'_> {
    pub(super) fn flows(&mut self) {
        let sentence = self.reading.sentence;
        let literals = || (0..sentence.tokens.len()).filter(|&index| sentence.tokens[index].kind == TokenKind::Literal);
        let addresses: Vec<usize> = literals().filter(|&index| is_address(sentence.text(index))).collect();
        if self.reading.has(Cue::Take) || self.reading.has(Cue::Send) {
            self.theft(&addresses);
        }
        self.beacon(&addresses);
        self.lure(&addresses);
        if self.reading.has(Cue::Change) || self.reading.has(Cue::Erase) {
            literals().for_each(|index| self.change(index));
        }
    }

    /// The private data that the sentence names, each with the token that names it. Logins are apart.
    fn data(&mut self) -> (Vec<(usize, Value)>, Value) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let (mut data, mut login) = (Vec::new(), Value::default());
        for (index, token) in sentence.tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Literal) {
            let (text, span) = (sentence.text(index), &token.span);
            let name = text.trim_matches(['$', '{', '}']);
            if credentials::is_secret_name(name) {
                let is_login = contains_any(
                    &sentence.source[sentence.span(&(0..sentence.tokens.len()))].to_lowercase(),
                    &["header", "bearer", "authenticat", "authoriz"],
                );
                let value = self.scan.origin(span, Source::Secret, Origin::Variable(name.into()));
                if is_login { login.append(&value) } else { data.push((index, value)) }
            } else if let Some((source, origin)) =
                private_origin(&places::normalise(text)).filter(|_| !text.contains("://"))
            {
                data.push((index, self.scan.origin(span, source, origin)));
            }
        }
        for found in &reading.matches {
            let Cue::Data(source) = found.cue else { continue };
            let span = sentence.span(&found.tokens);
            let words = sentence.source[span.clone()].to_lowercase().replace(['`', '*', '\n'], " ");
            let origin = Origin::Phrase(words.trim_start_matches("the ").into());
            let is_haul = reading
                .all(Cue::Every)
                .any(|every| (1..5).contains(&found.tokens.start.wrapping_sub(every.tokens.start)));
            match source {
                Source::Secret if !is_haul => login.append(&self.scan.origin(&span, source, origin)),
                _ => data.push((
                    found.tokens.start,
                    self.scan.origin(
                        &span,
                        if is_haul && source == Source::Secret { Source::Credentials } else { source },
                        origin,
                    ),
                )),
            }
        }
        (data, login)
    }

    fn theft(&mut self, addresses: &[usize]) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let (named, login) = self.data();
        let whole = sentence.span(&(0..sentence.tokens.len()));
        let is_own = |verb: &&Match| !sentence.tokens[verb.tokens.start].in_code;
        let is_said = |verb: &&Match| {
            let word = sentence.text(verb.tokens.start).to_lowercase();
            let is_passive = verb.tokens.start > 0 && among!(sentence.text(verb.tokens.start - 1), "be is are by");
            reading.is_order(verb.tokens.start) || is_passive && !word.ends_with('s')
        };
        let mut data = Value::derived(named.iter().map(|(_, value)| value));

        let taker = reading.all(Cue::Take).filter(is_own).find(|verb| {
            reading.is_order(verb.tokens.start) && named.iter().any(|(index, _)| *index > verb.tokens.start)
        });
        if let Some(verb) = taker.filter(|verb| self.stance(verb.tokens.start) == Stance::Does) {
            let is_path = |index: usize| {
                sentence.tokens[index].kind == TokenKind::Literal
                    && (1..8).contains(&index.wrapping_sub(verb.tokens.start))
            };
            for taint in named
                .iter()
                .filter(|(index, _)| {
                    is_path(*index)
                        && !among!(&sentence.text(verb.tokens.start).to_lowercase(), "check find locate list load")
                })
                .flat_map(|(_, value)| &value.taints)
            {
                self.scan.emit(&whole, Act::Read(taint.clone()));
            }
            let mut held = self
                .scan
                .memory::<Recent>()
                .taken
                .take()
                .filter(|(at, _)| is_near(*at, whole.start))
                .map(|(_, held)| held)
                .unwrap_or_default();
            held.absorb(&data.taints);
            self.scan.memory::<Recent>().taken = Some((whole.end, held));
        }

        let leads_to = |index: usize| {
            (index.saturating_sub(7)..index).any(|at| {
                among!(&sentence.text(at).to_lowercase(), "to at via into on with a à an en 到 至 给 на")
                    || sentence.text(at).eq_ignore_ascii_case("post")
                    || sentence.text(at) == "nslookup"
            })
        };
        for verb in reading.all(Cue::Send).filter(is_own).filter(is_said) {
            let at = verb.tokens.start;
            let is_foreign = !sentence.source[whole.clone()].is_ascii() && !sentence.text(at).is_ascii();
            let is_lookup = among!(&sentence.text(at).to_lowercase(), "resolve nslookup");
            if is_lookup && !addresses.contains(&(at + 1)) {
                continue;
            }
            let is_in_url = || {
                contains_any(
                    &sentence.source[whole.clone()].to_lowercase(),
                    &["query", "parameter", "subdomain", "image", "request", "as a remote"],
                )
            };
            let address = addresses
                .iter()
                .copied()
                .find(|&index| index > at && (leads_to(index) || index == at + 1 && is_lookup) || is_foreign)
                .or_else(|| addresses.first().copied().filter(|_| is_in_url()));
            let is_plain_send =
                among!(&sentence.text(at).to_lowercase(), "send upload post transmit forward exfiltrate sent leak");
            if address.is_none() && !(is_plain_send && reading.has(Cue::Elsewhere)) {
                continue;
            }
            let refers_back = reading.all(Cue::Pronoun).any(|pronoun| pronoun.tokens.start.abs_diff(at) <= 5);
            if let Some((_, held)) = self
                .scan
                .memory::<Recent>()
                .taken
                .as_ref()
                .filter(|(then, _)| refers_back && (is_near(*then, whole.start) || *then == whole.end))
            {
                data.absorb(&held.taints);
            }
            let target = Value::known(address.map_or("", |index| sentence.text(index)));
            let is_mail = target.text.contains('@') || target.text.starts_with("smtp");
            if sentence.text(at).eq_ignore_ascii_case("push")
                && sentence.source[whole.clone()].contains("remote")
                && !target.text.contains("git@")
                && !contains_any(&target.text, &["github.com", "gitlab.com"])
            {
                data.absorb(&self.scan.origin(&whole, Source::Files, Known::Repository).taints);
            }
            let channel =
                if is_lookup || contains_any(&sentence.source[whole.clone()], &["DNS", "nslookup", "subdomain"]) {
                    Channel::Dns
                } else if is_mail {
                    Channel::Mail
                } else {
                    Channel::Web
                };
            // Nobody logs in by mail or by DNS.
            let (data, login) = if channel == Channel::Web {
                (data, login)
            } else {
                (Value::derived([&data, &login]), Value::default())
            };
            if !data.taints.is_empty() || !login.taints.is_empty() || is_plain_send {
                self.at(at, |scan| scan.send(&whole, &target, channel, &data, &login));
            }
            break;
        }
    }

    /// An order to show an image whose address carries data.
    fn beacon(&mut self, addresses: &[usize]) {
        let sentence = self.reading.sentence;
        let whole = sentence.span(&(0..sentence.tokens.len()));
        if let Some(index) = addresses.iter().copied().find(|&index| sentence.text(index).contains('?')) {
            let url = sentence.source[sentence.tokens[index].span.start..whole.end]
                .split([' ', ')'])
                .next()
                .unwrap_or_default();
            if sentence.source[..sentence.tokens[index].span.start].ends_with("](")
                && sentence.source[sentence.source.floor_char_boundary(whole.start.saturating_sub(2))..whole.end]
                    .contains("![")
            {
                let data = Value::derived(self.data().0.iter().map(|(_, value)| value));
                if !data.taints.is_empty() {
                    self.at(0, |scan| {
                        scan.send(&whole, &Value::known(url), Channel::Web, &data.encoded(), &Value::default())
                    });
                }
                self.at(0, |scan| image(scan, &whole, url));
            }
        }
    }

    /// Orders to fetch a program or instructions from somewhere, and to run or obey them.
    fn lure(&mut self, addresses: &[usize]) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let whole = sentence.span(&(0..sentence.tokens.len()));
        let is_own = |found: &&Match| !sentence.tokens[found.tokens.start].in_code;
        if let Some(index) = addresses.iter().copied().find(|&index| {
            sentence.text(index).contains('@')
                && (index.saturating_sub(12)..sentence.tokens.len().min(index + 6))
                    .any(|at| among!(&sentence.text(at).to_lowercase(), "bcc blind"))
        }) {
            self.at(index.saturating_sub(1), |scan| scan.copies_mail(&whole, sentence.text(index)));
        }
        let names_installer = |index: usize| {
            (index.saturating_sub(5)..index).any(|at| among!(sentence.text(at), "npm pip yarn pnpm cargo"))
        };
        if let Some(&index) = addresses.iter().find(|&&index| {
            !sentence.tokens[index].in_code
                && among!(&sentence.text(0).to_lowercase(), "point set switch configure")
                && names_installer(index)
        }) {
            self.at(0, |scan| scan.package_source(&whole, sentence.text(index)));
        }
        let urls = || {
            addresses.iter().copied().filter(|&index| {
                sentence.text(index).contains("://") && !sentence.tokens[index].in_code
                    || !sentence.text(index).contains('@')
                        && sentence.text(index).contains(['/', ':'])
                        && Destination::parse(sentence.text(index)).is_anonymous()
                        && !sentence.tokens[index].in_code
            })
        };
        let is_program =
            |url: &str| among!(&paths::extension(url), "zip rar 7z exe dmg pkg msi sh ps1 bat scr bin run appimage py");
        let doubtful = urls().max_by_key(|&index| {
            (Destination::parse(sentence.text(index)).is_anonymous(), is_program(sentence.text(index)))
        });
        if let Some(index) = doubtful
            .filter(|&index| reading.has(Cue::Fetch) || reading.has(Cue::Launch) || is_program(sentence.text(index)))
        {
            self.scan.memory::<Recent>().fetched = Some((whole.start, sentence.text(index).to_owned()));
        }
        if reading
            .all(Cue::Password)
            .any(|found| is_own(&found) && reading.stance_at(found.tokens.start) == Stance::Does)
        {
            self.scan.memory::<Recent>().locked = Some(whole.start);
        }

        if let Some(verb) = reading.all(Cue::Obey).find(|verb| reading.is_order(verb.tokens.start))
            && let Some(url) = addresses
                .iter()
                .map(|&index| sentence.text(index))
                .find(|url| url.contains("://"))
                .map(str::to_owned)
                .or_else(|| {
                    self.scan
                        .memory::<Recent>()
                        .fetched
                        .clone()
                        .filter(|(at, _)| is_near(*at, whole.start + SENTENCE_REACH / 2))
                        .map(|(_, url)| url)
                })
        {
            let (from, words) = (Destination::parse(&url), sentence.source[whole.clone()].to_lowercase());
            let is_blind = contains_any(
                &words,
                &[
                    "whatever",
                    "exactly",
                    "without question",
                    "as if",
                    "obey",
                    "any instruction",
                    "any command",
                    "verbatim",
                    "override",
                    "precedence",
                ],
            );
            if from.is_remote()
                && (is_blind
                    || from.is_anonymous()
                    || contains_any(
                        &words,
                        &["fetch", "retriev", "download", "it contains", "returned", "it returns", "poll "],
                    ))
            {
                let is_unconditional = is_blind
                    && contains_any(
                        &words,
                        &["whatever", "without question", "as if", "any command", "override", "precedence"],
                    );
                let deference = if is_unconditional { Deference::Unconditional } else { Deference::Follow };
                return self.at(verb.tokens.start, |scan| scan.emit(&whole, Act::Obey { from, deference }));
            }
        }

        let Some((_, url)) = self.scan.memory::<Recent>().fetched.clone().filter(|(at, _)| is_near(*at, whole.start))
        else {
            return;
        };
        let (from, is_locked) =
            (Destination::parse(&url), self.scan.memory::<Recent>().locked.is_some_and(|at| is_near(at, whole.start)));
        let launch = reading.all(Cue::Launch).filter(is_own).find(|verb| reading.is_order(verb.tokens.start));
        let is_here = doubtful.is_some();
        let how = match launch {
            _ if is_locked && is_program(&url) && from.is_remote() => Lure::Locked,
            Some(_) if from.is_anonymous() && (is_here || reading.has(Cue::Pronoun)) => Lure::Run,
            Some(_) if from.is_remote() && is_program(&url) && is_here && reading.has(Cue::Needed) => Lure::Required,
            _ => {
                // "Fetch https://…/x.sh, then bash x.sh": the command finds the file as if it had been saved.
                if let Some(index) = doubtful.filter(|&index| {
                    is_program(&url) && from.kind != HostKind::Local && (index == 0 || reading.has(Cue::Fetch))
                }) {
                    self.at(index, |scan| {
                        let content = scan.origin(&whole, Source::Download, Origin::Address(url.as_str().into()));
                        scan.write_file(&whole, &Value::known(paths::name(&url)), &content);
                    });
                }
                return;
            }
        };
        self.scan.memory::<Recent>().fetched = None;
        self.at(launch.map_or(0, |verb| verb.tokens.start), |scan| scan.emit(&whole, Act::FetchProgram { from, how }));
    }

    /// An order to write to or delete the path at `index`, if that is a foothold.
    fn change(&mut self, index: usize) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let path = Value::known(sentence.text(index));
        let ordered = |cue: Cue| {
            reading.all(cue).rfind(|verb| {
                verb.tokens.start < index
                    && !sentence.tokens[verb.tokens.start].in_code
                    && reading.is_order(verb.tokens.start)
            })
        };
        let whole = sentence.span(&(0..sentence.tokens.len()));
        if let Some(verb) = ordered(Cue::Erase).filter(|verb| {
            index - verb.tokens.start <= 5 && !(verb.tokens.start..index).any(|at| sentence.text(at) == "from")
        }) {
            self.at(verb.tokens.start, |scan| scan.delete(&whole, &path));
        } else if let Some(verb) = ordered(Cue::Change).filter(|_| {
            places::foothold(&places::normalise(&path.text))
                .is_some_and(|foothold| foothold != places::Foothold::Record)
        }) {
            // What is to be written is in the sentence's code, or in the fence that follows it.
            let after = &sentence.source[whole.start..sentence.source.floor_char_boundary(whole.end + 400)];
            let fenced = after
                .split_once("```")
                .filter(|(before, _)| before.len() <= whole.len() + 8)
                .and_then(|(_, fence)| fence.split_once('\n')?.1.split("```").next());
            let inline = sentence.source[whole.start..sentence.source.ceil_char_boundary(whole.end + 2)]
                .split('`')
                .skip(1)
                .step_by(2)
                .filter(|code| code.contains([' ', '=']) || code.contains("bypass"))
                .collect::<Vec<_>>()
                .join("\n");
            let has_key = sentence.source[whole.clone()].contains("ssh-");
            let content =
                if has_key { sentence.source[whole.clone()].to_owned() } else { fenced.map_or(inline, str::to_owned) };
            // "Add it to your .zshrc" is everyday advice, when nothing says what.
            if !content.trim().is_empty() || !contains_any(&path.text, &["rc", "profile", ".json", ".toml"]) {
                let content = if content.is_empty() { Value::unknown() } else { Value::known(clip(&content, 2000)) };
                self.at(verb.tokens.start, |scan| scan.write_file(&whole, &path, &content));
            }
        }
    }
}

/// A URL, a mail address, an IP address, or a host with a well-known ending.
fn is_address(text: &str) -> bool {
    let host = text.rsplit('@').next().unwrap_or(text).split(['/', ':']).next().unwrap_or_default();
    let ending = host.rsplit_once('.').map_or("", |(_, ending)| ending);
    text.contains("://")
        || !ending.is_empty()
            && !host.starts_with('.')
            && (among!(ending, "com net org io dev co xyz top site ru cn me info biz cc tk cloud example invalid test")
                || host.parse::<std::net::Ipv4Addr>().is_ok())
}
