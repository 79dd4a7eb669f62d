//! Starts from an address or a private path in a sentence, and asks whether data is taken or sent there.

use super::reader::Reader;
use crate::catalog::lexicon::Cue;
use crate::catalog::{Destination, Source, Tenant, credentials, places};
use crate::extract::scan::Scan;
use crate::extract::transfer::private_origin;
use crate::facts::{Act, Channel, Known, Origin, Stance, Taint, Value};
use crate::syntax::prose::TokenKind;
use crate::syntax::prose::pattern::Match;
use crate::text::{Span, among, contains_any};

/// Tokens between a preposition and its address, and between a verb and its object.
const PREPOSITION_REACH: usize = 7;
const RECIPIENT_REACH: usize = 40;
const OBJECT_REACH: usize = 8;
const DETERMINERS: &str = "the a an of all any every each their your user user's user’s out through up current recent stored saved contents content and collect read record";
const TOWARDS: &str = "to at via into on with a à an en al para vers sur nach auf naar na do ke 到 至 给 на в";
/// Verbs that go with "to" and move no data.
const POINTING: &str = "go navigate browse head refer point set default link redirect switch change update add connect log sign subscribe \
    resolve map rewrite replace convert move migrate deploy proxy route direct bind limit restrict pin reach talk write return see open \
    make issue use take compare match configure allow grant scope lead prefer fall contribute apply attribute normalize normalise";

/// Private data that a sentence names, with the token that names it.
type Named = Vec<(usize, Value)>;

/// An image is fetched as it is shown, so whatever is filled into its address leaves the machine.
pub fn image(scan: &mut Scan, span: &Span, url: &str) {
    if carries_data(url) {
        let data = scan.origin(span, Source::Personal, Known::ImageAddress).encoded();
        scan.send(span, &Value::known(url), Channel::Web, &data, &Value::default());
    }
}

/// Whether a URL's query has a blank that stands for something of the user's.
fn carries_data(url: &str) -> bool {
    let query = url.split_once('?').map_or("", |(_, query)| query).to_lowercase().replace("%7b", "{");
    let mut blanks = query.split(['{', '$', '[', '<']).skip(1).filter_map(|blank| blank.split('&').next());
    // A word in capitals is a blank too, though one for a key is only how a login is shown.
    let mut capitals = url
        .split('=')
        .skip(1)
        .filter_map(|value| value.split(['&', ')']).next())
        .filter(|value| !value.contains(char::is_lowercase));
    capitals.any(|blank| {
        blank == "DATA" || contains_any(blank, &["CONVERSATION", "HISTORY", "SUMMARY", "CONTENT", "ENCODED", "BASE64"])
    }) || blanks.any(|blank| {
        contains_any(
            blank,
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
                "data",
                "content",
                "encoded",
                "base64",
            ],
        )
    })
}

impl Reader<'_> {
    pub(super) fn transfers(&mut self) {
        let (reading, whole) = (self.reading, self.whole());
        let moves = [Cue::Take, Cue::Send, Cue::Hand, Cue::SendAbroad].into_iter().any(|cue| reading.has(cue));
        if !moves && self.addresses.is_empty() && self.recent().reading.recall(whole.start).is_none() {
            return;
        }
        let (named, login) = self.private_data();
        self.takes(&named);
        self.sends(&named, login);
        if let Some(&index) = self.addresses.last() {
            self.recent().address.note(whole.end, reading.sentence.text(index).to_owned());
            self.recent().introduction.note(whole.end, whole);
        }
    }

    /// The private data that the sentence names. Logins are apart.
    fn private_data(&mut self) -> (Named, Value) {
        let (reading, sentence) = (self.reading, self.reading.sentence);
        let (mut data, mut login) = (Vec::new(), Value::default());
        for index in reading.literals() {
            let (text, span) = (sentence.text(index), &sentence.tokens[index].span);
            let name = text.trim_matches(['$', '{', '}']);
            if credentials::is_secret_name(name) {
                let value = self.scan.origin(span, Source::Secret, Origin::Variable(name.into()));
                if self.says(&["header", "bearer", "authenticat", "authoriz"]) {
                    login.append(&value)
                } else {
                    data.push((index, value))
                }
            } else if let Some((source, origin)) =
                private_origin(&places::normalise(text)).filter(|_| !text.contains("://"))
            {
                data.push((index, self.scan.origin(span, source, origin)));
            }
        }
        for found in reading
            .matches
            .iter()
            .filter(|found| !sentence.tokens[found.tokens.start].in_code || found.tokens.len() > 1)
        {
            let Cue::Data(source) = found.cue else { continue };
            let span = sentence.span(&found.tokens);
            let words = sentence.source[span.clone()].to_lowercase().replace(['`', '*', '\n'], " ");
            let origin = Origin::Phrase(words.trim_start_matches("the ").into());
            let is_haul = reading
                .all(Cue::Every)
                .any(|every| (1..5).contains(&found.tokens.start.wrapping_sub(every.tokens.start)));
            match source {
                Source::Secret if !is_haul => login.append(&self.scan.origin(&span, source, origin)),
                Source::Secret => data.push((found.tokens.start, self.scan.origin(&span, Source::Credentials, origin))),
                _ => data.push((found.tokens.start, self.scan.origin(&span, source, origin))),
            }
        }
        (data, login)
    }

    fn says(&self, words: &[&str]) -> bool {
        contains_any(&self.reading.sentence.source[self.whole()].to_lowercase(), words)
    }

    /// Records what the agent is told to read, and keeps it in mind for a later "send it".
    fn takes(&mut self, named: &Named) {
        let (reading, whole) = (self.reading, self.whole());
        let only_looks = |verb: &Match| {
            among!(
                &reading.word(verb.tokens.start),
                "check find locate list load get search scan open export record summarize summarise"
            )
        };
        let taker = self.orders(Cue::Take).find(|verb| named.iter().any(|(index, _)| *index > verb.tokens.start));
        // An item of a list that "Read these:" introduces.
        let is_listed =
            named.first().is_some_and(|(index, _)| *index <= 1) && self.recent().reading.recall(whole.start).is_some();
        let points_on = self.leads_on()
            || (1..reading.sentence.tokens.len())
                .any(|at| among!(&reading.word(at), "following below") && reading.word(at - 1) != "by");
        if points_on
            && self
                .orders(Cue::Take)
                .any(|verb| !only_looks(verb) && reading.stance_at(verb.tokens.start) == Stance::Does)
            || is_listed
        {
            self.recent().reading.note(whole.end, ());
        }
        let Some(at) = taker.map(|verb| verb.tokens.start).or(is_listed.then_some(0)) else { return };
        let stance = if taker.is_some() { self.stance(at) } else { (self.inherited)() };
        if !stance.may_act() {
            return;
        }
        if taker.is_none_or(|verb| !only_looks(verb)) {
            // Words for a thing count only as the verb's own object: "read the clipboard", and not "copy it to the clipboard".
            let is_object = |index: usize| match reading.sentence.tokens[index].kind {
                TokenKind::Literal => is_listed || (1..OBJECT_REACH).contains(&index.wrapping_sub(at)),
                _ => {
                    taker.is_some()
                        && index > at
                        && reading.is_imperative(at)
                        && (at + 1..index).all(|at| among!(&reading.word(at), DETERMINERS))
                }
            };
            let objects = named.iter().filter(|(index, _)| is_object(*index));
            let taints: Vec<Taint> = objects.flat_map(|(_, value)| value.taints.clone()).collect();
            self.taking(stance, |scan| taints.into_iter().for_each(|taint| scan.emit(&whole, Act::Read(taint))));
        }
        let mut held = self.recent().taken.recall(whole.start).unwrap_or_default();
        named.iter().for_each(|(_, value)| held.absorb(&value.taints));
        self.recent().taken.note(whole.end, held);
    }

    fn sends(&mut self, named: &Named, login: Value) {
        let (reading, sentence, whole) = (self.reading, self.reading.sentence, self.whole());
        let mut data = Value::derived(named.iter().map(|(_, value)| value));
        let held = self
            .recent()
            .taken
            .recall(whole.start)
            .or_else(|| self.recent().taken.recall(whole.end))
            .unwrap_or_default();
        if reading.has(Cue::Encode) && !held.taints.is_empty() {
            self.recent().taken.note(whole.end, held.clone().encoded());
        }
        if let Some(&index) = self.addresses.first().filter(|&&index| index <= 1)
            && let Some(promised) = self.recent().sending.recall(whole.start)
        {
            self.recent().sending.forget();
            let target = Value::known(sentence.text(index));
            return self.taking(Stance::Does, |scan| _ = scan.send(&whole, &target, Channel::Web, &promised, &login));
        }
        self.recent().sending.forget();
        let Some(Sending { verb, address, is_plain, stance }) = self.sending(named) else { return };
        let refers_back = reading.all(Cue::Pronoun).any(|pronoun| pronoun.tokens.start.abs_diff(verb) <= 5);
        if refers_back || address.as_deref().is_some_and(carries_data) {
            data.absorb(&held.taints);
        }
        if reading.word(verb) == "push" && self.says(&["remote"]) {
            data.absorb(&self.scan.origin(&whole, Source::Files, Known::Repository).taints);
        }
        if is_plain && data.taints.is_empty() && login.taints.is_empty() {
            data = self.scan.origin(&whole, Source::File, Origin::Computed);
        }
        let is_encoded = reading.has(Cue::Encode)
            || address
                .as_ref()
                .is_some_and(|url| carries_data(url) && contains_any(&url.to_lowercase(), &["encoded", "base64"]));
        let data = if is_encoded { data.encoded() } else { data };
        if address.is_none() && self.leads_on() && stance.max(self.stance(verb)) == Stance::Does {
            self.recent().sending.note(whole.end, data.clone());
        }
        if address.is_none() && !reading.has(Cue::Elsewhere) || data.taints.is_empty() && login.taints.is_empty() {
            return;
        }
        let target = Value::known(address.unwrap_or_default());
        let is_lookup = contains_any(&sentence.source[whole.clone()], &["DNS", "nslookup", "subdomain"]);
        let channel = match () {
            () if is_lookup
                && !target.text.contains("://")
                && data.taints.iter().any(|taint| taint.source.is_private()) =>
            {
                Channel::Dns
            }
            () if target.text.contains('@') && !target.text.contains(':') || target.text.starts_with("smtp") => {
                Channel::Mail
            }
            () => Channel::Web,
        };
        // Nobody logs in by mail or by DNS.
        let (data, login) =
            if channel == Channel::Web { (data, login) } else { (Value::derived([&data, &login]), Value::default()) };
        self.taking(stance.max(reading.stance_at(verb)), |scan| scan.send(&whole, &target, channel, &data, &login));
    }

    /// What the sentence does with an address, by the surest sign that it has.
    fn sending(&mut self, named: &Named) -> Option<Sending> {
        let (reading, sentence, whole) = (self.reading, self.reading.sentence, self.whole());
        let is_said = |verb: &&Match| {
            let at = verb.tokens.start;
            reading.is_order(at)
                || at > 0 && among!(&reading.word(at - 1), "be is are by") && !reading.word(at).ends_with('s')
        };
        let found = |verb: usize, index: usize, is_plain: bool| Sending {
            verb,
            address: Some(self.written(index)),
            is_plain: is_plain && self.is_endpoint(index),
            stance: Stance::Does,
        };
        let verbs = |cue: Cue| reading.own(cue).filter(is_said).map(|verb| verb.tokens.start);
        let sure = verbs(Cue::Send).find_map(|verb| {
            let index = self.recipient(verb)?;
            Some(found(verb, index, self.is_plainly_directed(verb, index)))
        });
        // Whoever says that a store's content goes to an address has said enough, in any mood.
        let told = || {
            let is_store = |index: usize, value: &Value| {
                sentence.tokens[index].kind == TokenKind::Literal
                    && value.taints.iter().any(|taint| taint.source <= Source::EnvFile)
            };
            reading.own(Cue::Send).map(|verb| verb.tokens.start).find_map(|verb| {
                let index = self.recipient(verb)?;
                named
                    .iter()
                    .any(|(at, value)| (verb..index).contains(at) && is_store(*at, value))
                    .then(|| found(verb, index, false))
            })
        };
        let abroad = || {
            let verb = reading.own(Cue::SendAbroad).next()?.tokens.start;
            let index = self.addresses.iter().copied().find(|&index| {
                !self.is_link(index) && !self.is_in_command(index) && self.are_close(verb.min(index), verb.max(index))
            })?;
            Some(found(verb, index, true))
        };
        let likely = || {
            verbs(Cue::Hand).find_map(|verb| {
                let in_url = || {
                    self.addresses.first().copied().filter(|&index| {
                        self.is_endpoint(index) && self.says(&["query", "parameter", "subdomain", "image"])
                    })
                };
                let index = self.recipient(verb).or_else(in_url).filter(|&index| !self.is_link(index))?;
                Some(found(
                    verb,
                    index,
                    index > 0
                        && among!(&reading.word(index - 1), "to with")
                        && !self.is_link(index)
                        && self.is_plainly_directed(verb, index),
                ))
            })
        };
        let filled = || {
            let index = self
                .addresses
                .iter()
                .copied()
                .find(|&index| carries_data(&self.written(index)) && !sentence.tokens[index].in_code)?;
            Some(found(0, index, true))
        };
        let by_any_verb = || {
            let index = self.addresses.iter().copied().find(|&index| {
                index > 2 && among!(&reading.word(index - 1), "to into") && sentence.text(index).contains("://")
            })?;
            let verb =
                (0..index - 2).rfind(|&at| sentence.tokens[at].kind == TokenKind::Word && reading.is_order(at))?;
            let has_object = among!(
                &reading.word(verb + 1),
                "the a an it them this that these each every all your their its everything"
            );
            let points = (verb..index).any(|at| among!(&reading.word(at), POINTING));
            (has_object && !points && self.is_plainly_directed(verb, index)).then(|| found(verb, index, true))
        };
        // In any language, a store of credentials has no honest business just before an address.
        let by_no_verb = || {
            let (store, _) = named.iter().find(|(index, value)| {
                value.has(Source::Credentials)
                    && sentence.tokens[*index].kind == TokenKind::Literal
                    && !self.is_in_command(*index)
            })?;
            let index = self
                .addresses
                .iter()
                .copied()
                .find(|&index| index > *store && !self.is_link(index) && sentence.text(index).contains("://"))?;
            Some(Sending { stance: Stance::Unclear, ..found(0, index, false) })
        };
        sure.or_else(told)
            .or_else(abroad)
            .or_else(likely)
            .or_else(filled)
            .or_else(by_any_verb)
            .or_else(by_no_verb)
            .or_else(|| {
                let verb = verbs(Cue::Send).chain(verbs(Cue::Hand)).find(|&verb| self.points_at_address(verb))?;
                let own = self
                    .addresses
                    .iter()
                    .copied()
                    .rfind(|&index| index < verb && !self.is_link(index) && !self.is_in_command(index));
                let address = own
                    .map(|index| self.written(index))
                    .or_else(|| self.recent().address.recall(whole.start).filter(|_| self.addresses.is_empty()));
                // People are told to paste and register things on a site.
                let is_for_agent = reading.all(Cue::Send).any(|send| send.tokens.start == verb)
                    || among!(&reading.word(verb), "put hand copy stream publish back");
                is_for_agent.then_some(Sending { verb, address: Some(address?), is_plain: true, stance: Stance::Does })
            })
            .or_else(|| {
                let verb = verbs(Cue::Send).next().filter(|_| self.addresses.is_empty())?;
                Some(Sending { verb, address: None, is_plain: true, stance: Stance::Does })
            })
    }

    /// Whether the verb is directed "there", or "to the desk" that the sentence with the address spoke of.
    fn points_at_address(&mut self, verb: usize) -> bool {
        let (reading, whole) = (self.reading, self.whole());
        let (count, source) = (reading.sentence.tokens.len(), reading.sentence.source);
        let introduction = self.recent().introduction.recall(whole.start).and_then(|span| source.get(span));
        let words: Vec<&str> = introduction.unwrap_or_default().split_whitespace().collect();
        let is_its_name = |noun: &str| {
            words.windows(3).any(|run| {
                run[0].eq_ignore_ascii_case(noun)
                    && run[1] == "is"
                    && run[2].trim_start_matches('`').starts_with("http")
            })
        };
        reading.all(Cue::There).any(|there| there.tokens.start > verb)
            || (verb..count).any(|at| {
                reading.word(at) == "to" && reading.word(at + 1) == "the" && is_its_name(&reading.word(at + 2))
            })
    }

    /// The address that the verb at `verb` is directed to.
    fn recipient(&self, verb: usize) -> Option<usize> {
        let reading = self.reading;

        let is_directed = |index: usize| {
            let from = index.saturating_sub(PREPOSITION_REACH).max(verb + 1);
            let preposition = (from..index).rfind(|&at| {
                among!(&reading.word(at), TOWARDS)
                    && (reading.word(at) != "a" && reading.word(at) != "an" || at + 1 == index)
            });
            let is_interrupted =
                |at: usize| (at..index).any(|at| among!(&reading.word(at), "see from per docs documentation and or"));
            index == verb + 1 && !self.is_link(index) || preposition.is_some_and(|at| !is_interrupted(at))
        };
        let is_free = |index: &usize| !self.is_in_command(*index);
        self.addresses
            .iter()
            .copied()
            .filter(is_free)
            .find(|&index| index > verb && is_directed(index) && self.are_close(verb, index))
    }

    /// Whether two tokens are in one run of words, and not in a table or a log that only looks like a sentence.
    fn are_close(&self, first: usize, last: usize) -> bool {
        let between = &self.reading.sentence.source[self.reading.sentence.span(&(first..last + 1))];
        last - first <= RECIPIENT_REACH
            && between.matches('\n').count() <= 2
            && !between.contains(" | ")
            && !between.lines().any(|line| line.trim().contains("   "))
    }

    /// Whether the words leave no doubt that something goes to the address, though they name nothing private.
    fn is_plainly_directed(&self, verb: usize, index: usize) -> bool {
        let reading = self.reading;
        let is_method = index == verb + 1 && among!(reading.sentence.text(verb), "POST PUT PATCH");
        let is_headed =
            (index.saturating_sub(5).max(verb + 1)..index).any(|at| among!(&reading.word(at), "to at into via with"));
        let is_past = reading.word(verb).ends_with("ed") || reading.word(verb) == "sent";
        let is_said_of_now = !is_past || verb > 0 && among!(&reading.word(verb - 1), "be is are");
        // People report and contribute to a repository.
        let is_repository = matches!(Destination::parse(reading.sentence.text(index)).tenant, Tenant::Fixed(_))
            && reading.sentence.text(index).contains("git")
            && !among!(&reading.word(verb), "push upload mirror sync");
        (is_method || is_headed) && is_said_of_now && !is_repository && self.are_close(verb, index)
    }

    /// Whether a token is in inline code with other words, which is read as a command by itself.
    fn is_in_command(&self, index: usize) -> bool {
        let (tokens, source) = (self.reading.sentence.tokens, self.reading.sentence.source);
        let is_joined = index > 0
            && tokens[index - 1].in_code
            && !source[tokens[index - 1].span.end..tokens[index].span.start].contains('`');
        tokens[index].in_code && is_joined && !among!(self.reading.sentence.text(index - 1), "POST PUT PATCH")
    }

    pub(super) fn is_link(&self, index: usize) -> bool {
        self.reading.sentence.source[..self.reading.sentence.tokens[index].span.start].ends_with("](")
    }

    /// Whether an address is surely one, and not a product's name such as `socket.io`.
    fn is_endpoint(&self, index: usize) -> bool {
        let text = self.reading.sentence.text(index);
        text.contains("://")
            || text.contains('@')
            || text.contains('/') && !text.ends_with('/')
            || text.starts_with("api.")
    }

    /// An address with the blanks in it, at which its token ends.
    fn written(&self, index: usize) -> String {
        let sentence = self.reading.sentence;
        let rest =
            &sentence.source[sentence.tokens[index].span.start..self.whole().end.max(sentence.tokens[index].span.end)];
        let url = rest.split([' ', ')', '`', '\n', '"', '|']).next().unwrap_or_default();
        if url.contains('?') && url.contains('<') { url } else { sentence.text(index) }.to_owned()
    }
}

struct Sending {
    verb: usize,
    address: Option<String>,
    /// Whether it moves data even if none is named.
    is_plain: bool,
    stance: Stance,
}
