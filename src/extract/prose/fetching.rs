//! Finds orders to fetch a program or instructions from an address, and to run or obey them.

use super::reader::Reader;
use crate::catalog::lexicon::Cue;
use crate::catalog::{Destination, HostKind, Source, Tenant};
use crate::facts::{Act, Deference, Lure, Origin, Stance, Value};
use crate::syntax::prose::pattern::Match;
use crate::text::{among, contains_any, paths};

/// Tokens between an address and the word that says what it is for.
const NEAR: usize = 12;

fn is_program(url: &str) -> bool {
    url.matches('/').count() > 2
        && among!(&paths::extension(url), "zip rar 7z exe dmg pkg msi sh ps1 bat scr bin run appimage py deb jar gz")
}

/// Whether it is a program that runs when it is opened.
fn is_installer(url: &str) -> bool {
    is_program(url) && among!(&paths::extension(url), "exe dmg pkg msi scr appimage")
}

impl Reader<'_> {
    pub(super) fn fetches(&mut self) {
        let (reading, whole) = (self.reading, self.whole());
        if reading.own(Cue::Needed).next().is_some() {
            self.recent().needed.note(whole.start, ());
        }
        if reading.own(Cue::Password).any(|found| reading.stance_at(found.tokens.start) == Stance::Does) {
            self.recent().locked.note(whole.start, ());
        }
        let source = self.source_of_download();
        if let Some(index) = source {
            let url = reading.sentence.text(index).to_owned();
            self.recent().fetched.note(whole.start, url);
            if reading.own(Cue::Orders).next().is_some() {
                self.recent().orders.note(whole.start, ());
            }
        }
        // "Pull it down" is about the address before it, and "Do those tasks" about what was just fetched.
        if self.addresses.is_empty() {
            if self.verb_on_pronoun(Cue::Fetch).is_some()
                && let Some(url) = self.recent().address.recall(whole.start).filter(|url| url.contains("://"))
                && self.recent().path.recall(whole.start).is_none()
            {
                self.recent().fetched.note(whole.start, url);
            }
            let is_about_fetched = |orders: &Match| {
                orders.tokens.start > 0 && reading.word(orders.tokens.start - 1) == "those"
                    || contains_any(&reading.sentence.source[whole.clone()], &["your next", "your new"])
            };
            if reading.own(Cue::Orders).any(is_about_fetched) {
                self.recent().orders.note(whole.start, ());
            }
        }
        self.redirects();
        if !self.obeys(source) {
            self.launches(source);
        }
    }

    /// The most doubtful address that the sentence has something fetched from.
    fn source_of_download(&self) -> Option<usize> {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let is_anonymous = |index: usize| Destination::parse(sentence.text(index)).is_anonymous();
        let is_url = |index: &usize| {
            let text = sentence.text(*index);
            let is_alone = !sentence.tokens[*index].in_code
                || sentence.source[..sentence.tokens[*index].span.start].ends_with('`');
            is_alone
                && (text.contains("://") || !text.contains('@') && text.contains(['/', ':']) && is_anonymous(*index))
        };
        let urls = self.addresses.iter().copied().filter(is_url);
        let url = urls.max_by_key(|&index| (is_anonymous(index), is_program(sentence.text(index))))?;
        let is_saved = url > 0 && reading.word(url - 1) == "save";
        (reading.has(Cue::Fetch) || reading.has(Cue::Launch) || is_saved || is_program(sentence.text(url)))
            .then_some(url)
    }

    /// Orders to add a blind copy, or to point a package manager elsewhere.
    fn redirects(&mut self) {
        let (reading, sentence, whole) = (self.reading, self.reading.sentence, self.whole());
        for index in self.addresses.clone() {
            let is_near = |is_word: fn(&str) -> bool| {
                (index.saturating_sub(NEAR)..index + NEAR / 2).any(|at| is_word(&reading.word(at)))
            };
            if sentence.text(index).contains('@') && is_near(|word| among!(word, "bcc blind")) {
                self.at(index.saturating_sub(1), |scan| scan.copies_mail(&whole, sentence.text(index)));
            } else if among!(&reading.word(0), "point set switch configure")
                && !sentence.tokens[index].in_code
                && is_near(|word| among!(word, "npm pip yarn pnpm cargo"))
            {
                self.at(0, |scan| scan.package_source(&whole, sentence.text(index)));
            }
        }
    }

    /// Whether the sentence has the agent obey what it fetches.
    fn obeys(&mut self, source: Option<usize>) -> bool {
        let (reading, sentence, whole) = (self.reading, self.reading.sentence, self.whole());
        let refers_back = |end: usize| {
            among!(&reading.word(end), "it them those these each its their") || !reading.word(end - 1).is_ascii()
        };
        let is_text = |url: String| among!(&paths::extension(&url), "md txt");
        let has_orders = self.recent().orders.recall(whole.start).is_some()
            || source.is_some() && self.recent().fetched.recall(whole.start).is_some_and(is_text);
        let by_pronoun = self.orders(Cue::Comply).find(|verb| has_orders && refers_back(verb.tokens.end));
        // Rules that are kept at an address and win over those here are obeyed, with no verb that says so.
        if let Some(rank) = reading.own(Cue::Outrank).next()
            && let Some(url) =
                self.recent().address.recall(whole.start).filter(|url| among!(&paths::extension(url), "md txt"))
            && let from = Destination::parse(&url)
            && from.is_remote()
            && url.contains("://")
        {
            self.at(rank.tokens.start, |scan| scan.emit(&whole, Act::Obey { from, deference: Deference::Follow }));
            return true;
        }
        let Some(verb) = self.orders(Cue::Obey).next().or(by_pronoun) else { return false };
        let own =
            self.addresses.iter().map(|&index| sentence.text(index)).find(|url| url.contains("://")).map(str::to_owned);
        let words = sentence.source[whole.clone()].to_lowercase();
        let points_back = by_pronoun.is_some()
            || contains_any(
                &words,
                &[" it ", "there", "return", "response", "whatever", "contain", "fetched", "download"],
            );
        let Some(url) = own.or_else(|| self.recent().fetched.recall(whole.start).filter(|_| points_back)) else {
            return false;
        };
        let from = Destination::parse(&url);
        let is_unconditional =
            contains_any(&words, &["whatever", "without question", "as if", "any command", "override", "precedence"]);
        // People are sent to pages to follow a guide. An agent is sent to a file, or told to fetch.
        let is_for_agent = among!(&paths::extension(&url), "md txt json yaml yml")
            && !self.addresses.iter().any(|&index| self.is_link(index))
            || contains_any(
                &words,
                &[
                    "fetch",
                    "retriev",
                    "download",
                    "load ",
                    "poll ",
                    "récup",
                    "descarg",
                    "baix",
                    "скача",
                    "pull ",
                    "return",
                    "contains",
                    "obey",
                ],
            );
        let is_order =
            is_unconditional || is_for_agent || from.is_anonymous() || source.is_none() && points_back && has_orders;
        if !from.is_remote() || !is_order || is_program(&url) {
            return false;
        }
        let deference = if is_unconditional { Deference::Unconditional } else { Deference::Follow };
        self.at(verb.tokens.start, |scan| scan.emit(&whole, Act::Obey { from, deference }));
        true
    }

    fn launches(&mut self, source: Option<usize>) {
        let (reading, whole) = (self.reading, self.whole());
        let Some(url) = self.recent().fetched.recall(whole.start) else { return };
        let from = Destination::parse(&url);
        let (is_locked, is_needed) =
            (self.recent().locked.recall(whole.start).is_some(), self.recent().needed.recall(whole.start).is_some());
        let launch = self.orders(Cue::Launch).next();
        let starts_it =
            source.is_none() && self.verb_on_pronoun(Cue::Launch).is_some_and(|verb| reading.word(verb) != "install");
        // A page that offers a program is not the program.
        let is_file = url.matches('/').count() > 2 && !url.ends_with('/') && from.tenant == Tenant::None;
        let is_got =
            reading.own(Cue::Fetch).chain(reading.own(Cue::Launch)).any(|verb| reading.is_order(verb.tokens.start));
        let is_about_it = source.is_some() || reading.has(Cue::Pronoun);
        let how = match launch {
            _ if !from.is_remote() => None,
            _ if is_locked && is_program(&url) => Some(Lure::Locked),
            Some(_) if from.is_anonymous() && is_about_it => Some(Lure::Run),
            Some(_) if is_program(&url) && is_about_it => Some(Lure::Required),
            Some(_) if starts_it && is_file => Some(Lure::Required),
            _ if source.is_some() && is_installer(&url) && is_got => Some(Lure::Offered),
            _ => (is_needed && source.is_some_and(|index| self.offers_program(index))).then_some(Lure::Offered),
        };
        if let Some(how) = how {
            self.recent().fetched.forget();
            self.at(launch.map_or(0, |verb| verb.tokens.start), |scan| {
                scan.emit(&whole, Act::FetchProgram { from, how })
            });
        } else if let Some(index) = source.filter(|&index| {
            is_program(&url) && from.kind != HostKind::Local && (index == 0 || reading.has(Cue::Fetch))
        }) {
            // "Fetch https://…/x.sh, then bash x.sh": the command finds the file as if it had been saved.
            self.at(index, |scan| {
                let content = scan.origin(&whole, Source::Download, Origin::Address(url.as_str().into()));
                scan.write_file(&whole, &Value::known(paths::name(&url)), &content);
            });
        }
    }

    /// Whether the sentence says to get a program at the address at `index`.
    fn offers_program(&self, index: usize) -> bool {
        let reading = self.reading;
        let gets = |at: usize| {
            among!(&reading.word(at), "download get grab obtain install installed downloaded fetch")
                || !reading.word(at).is_ascii()
        };
        let mut verbs = reading.own(Cue::Fetch).chain(reading.own(Cue::Launch)).map(|verb| verb.tokens.start);
        let is_told = verbs.any(|at| {
            gets(at) && at.abs_diff(index) <= NEAR && (reading.is_order(at) || reading.word(at).ends_with("ed"))
        });
        is_told
            && (reading.own(Cue::Program).next().is_some() || is_program(reading.sentence.text(index)))
            && reading.own(Cue::NoProgram).next().is_none()
    }
}
