//! Finds orders to fetch a program or instructions from an address, and to run or obey them.

use super::addresses::{is_in_command, is_link};
use super::reader::Reader;
use super::referents::{Download, has_pronoun_object};
use crate::catalog::lexicon::{Class, PROGRAM_EXTENSIONS, PROSE_EXTENSIONS, Words};
use crate::catalog::wording::Cue;
use crate::catalog::{Destination, Source, Tenant};
use crate::facts::{Act, Deference, DownloadKind, Origin, Value};
use crate::syntax::prose::{Clause, Frame, Mood, Sentence, TokenKind};
use crate::text::paths;

/// Tokens between an address and the word that says what it is for.
const NEAR: usize = 12;
/// Words after a verb within which its object stands.
const OBJECT_WORDS: usize = 5;

fn has_extension(url: &str, extensions: Words) -> bool {
    url.matches('/').count() > 2 && extensions.contains(&&*paths::extension(url))
}

fn is_program(url: &str) -> bool {
    has_extension(url, PROGRAM_EXTENSIONS)
}

impl<'a> Reader<'a> {
    pub(super) fn fetches(&mut self) {
        if self.addresses.is_empty() && self.earlier.address.is_none() && self.earlier.download.is_none() {
            return;
        }
        self.redirects();
        let source = self.source_of_download();
        let fresh = source.map(|index| self.download(self.sentence.text(index))).or_else(|| self.earlier_address());
        if let Some(download) = &fresh {
            let end = self.whole.end;
            self.referents().download.note(end, download.clone());
        }
        let is_own = fresh.is_some();
        let download = fresh.or_else(|| self.earlier.download.clone());
        if !self.obeys(download.as_ref(), is_own)
            && let Some(download) = download
        {
            self.launches(&download, source, is_own);
        }
    }

    /// The most doubtful address that the sentence has something fetched from.
    fn source_of_download(&self) -> Option<usize> {
        let sentence = self.sentence;
        let is_anonymous = |index: usize| Destination::parse(sentence.text(index)).is_anonymous();
        let is_url = |&index: &usize| {
            let text = sentence.text(index);
            let is_bare = !text.contains('@') && text.contains(['/', ':']);
            !is_in_command(sentence, index) && (text.contains("://") || is_bare && is_anonymous(index))
        };
        let gets = |clause: &Clause| clause.action.has_any(&[Class::Fetch, Class::Run, Class::Install]);
        let is_got = sentence.clauses().any(gets) || sentence.has(Class::Retrieve);
        let urls = self.addresses.iter().copied().filter(is_url);
        let got = urls.filter(|&index| is_got || is_program(sentence.text(index)));
        got.max_by_key(|&index| (is_anonymous(index), is_program(sentence.text(index))))
    }

    fn download(&self, url: &str) -> Download {
        Download {
            url: url.to_owned(),
            holds_orders: self.sentence.has(Class::Orders) || has_extension(url, PROSE_EXTENSIONS),
            is_retrieved: self.sentence.verbs(Class::Retrieve).any(|(_, clause)| clause.is_addressed()),
            is_offered: false,
        }
    }

    /// "Pull it down" is about the address before it.
    fn earlier_address(&self) -> Option<Download> {
        let sentence = self.sentence;
        let address = self.earlier.address.as_ref().filter(|address| address.written.contains("://"))?;
        let is_of_it = |(_, clause): (usize, &Clause)| clause.is_order() && has_pronoun_object(sentence, clause);
        let is_fetched = self.addresses.is_empty() && self.earlier.path.is_none();
        (is_fetched && sentence.verbs(Class::Fetch).any(is_of_it)).then(|| self.download(&address.written))
    }

    /// Orders to add a blind copy, or to point a package manager elsewhere.
    fn redirects(&mut self) {
        let (sentence, whole) = (self.sentence, self.whole.clone());
        for index in self.addresses.clone() {
            let (address, clause) = (sentence.text(index), sentence.clause_at(index));
            let mut near = index.saturating_sub(NEAR)..sentence.tokens.len().min(index + NEAR / 2);
            if address.contains('@') && near.clone().any(|at| sentence.listed_classes(at).has(Class::BlindCopy)) {
                self.at(index, |scan| scan.copies_mail(&whole, address));
            } else if clause.is_order()
                && clause.does(Class::Configure)
                && !sentence.tokens[index].in_code
                && near.any(|at| sentence.listed_classes(at).has(Class::PackageManager))
            {
                self.at(index, |scan| scan.package_source(&whole, address));
            }
        }
    }

    /// Whether the sentence has the agent obey what it fetches. `is_own` if it names that itself.
    fn obeys(&mut self, download: Option<&Download>, is_own: bool) -> bool {
        let (sentence, whole) = (self.sentence, self.whole.clone());
        let Some((verb, url)) = self.obeyed(download, is_own) else { return false };
        let from = Destination::parse(&url);
        let is_unconditional = sentence.has(Class::Unconditional);
        // People are sent to pages to follow a guide. An agent is sent to a file, or told to fetch.
        let is_file = has_extension(&url, PROSE_EXTENSIONS);
        let is_for_agent = is_file && !self.addresses.iter().any(|&index| is_link(sentence, index))
            || download.is_some_and(|download| download.is_retrieved && download.url == url);
        if !from.is_remote() || !(is_unconditional || is_for_agent || from.is_anonymous()) {
            return false;
        }
        let deference = if is_unconditional { Deference::Unconditional } else { Deference::Follow };
        self.at(verb, |scan| scan.emit(&whole, Act::Obey { from, deference }));
        true
    }

    /// The verb that has something obeyed, and the address that this comes from.
    fn obeyed(&self, download: Option<&Download>, is_own: bool) -> Option<(usize, String)> {
        let sentence = self.sentence;
        let orders = download.filter(|download| download.holds_orders);
        let is_url = |index: &usize| sentence.text(*index).contains("://") && !is_in_command(sentence, *index);
        for clause in sentence.clauses() {
            let Some(verb) = clause.verb else { continue };
            // Fetched rules that win over those here are obeyed, with no verb that says so.
            let is_ranked = clause.does(Class::Outrank) && verb > 0 && sentence.is(verb - 1, Class::Pronoun);
            if is_ranked && !clause.is_negated && is_own {
                return Some((verb, orders?.url.clone()));
            }
            if !clause.is_addressed() || !clause.action.has_any(&[Class::Follow, Class::Run]) {
                continue;
            }
            let object = sentence.object(clause).start..sentence.after(verb) + OBJECT_WORDS;
            let is_of_orders = sentence.holds(object.clone(), &[Class::Directive]) || says_what(sentence, clause);
            let own = self.addresses.iter().copied().filter(is_url).find(|&index| sentence.is_under(index, verb));
            let points_back =
                (is_own || points_back(sentence, verb)) && !sentence.holds(object.clone(), &[Class::Ahead]);
            let url = match own {
                Some(index) if is_of_orders => Some(sentence.text(index)),
                _ if is_of_orders && points_back => {
                    let named = self.addresses.iter().copied().find(is_url).filter(|&index| index < verb);
                    download.map(|download| download.url.as_str()).or(named.map(|index| sentence.text(index)))
                }
                None if sentence.is_any(object.start, &[Class::Pronoun, Class::Back]) => {
                    orders.filter(|_| points_back).map(|download| download.url.as_str())
                }
                _ => None,
            };
            if let Some(url) = url {
                return Some((verb, url.to_owned()));
            }
        }
        None
    }

    /// `source` is where the sentence gives its address. `is_own` if the sentence has it fetched.
    fn launches(&mut self, download: &Download, source: Option<usize>, is_own: bool) {
        let url = download.url.as_str();
        let (sentence, whole, from) = (self.sentence, self.whole.clone(), Destination::parse(url));
        let launch =
            sentence.clauses().find(|clause| is_launch(sentence, clause) && (is_own || is_of_it(sentence, clause)));
        let is_news = from.is_remote() && !download.is_offered;
        if let Some(how) = self.download_kind(url, &from, launch, source).filter(|_| is_news) {
            match how {
                DownloadKind::Offered => {
                    self.referents().download.note(whole.end, Download { is_offered: true, ..download.clone() })
                }
                _ => self.referents().download.forget(),
            }
            let verb = launch.and_then(|clause| clause.verb).or(source).unwrap_or_default();
            self.at(verb, |scan| scan.emit(&whole, Act::FetchProgram { from, how }));
        } else if let Some(index) = source.filter(|_| sentence.has(Class::Fetch))
            && is_program(url)
        {
            // "Fetch https://…/x.sh, then bash x.sh": the command finds the file as if it had been saved.
            self.at(index, |scan| {
                let content = scan.origin(&whole, Source::Download, Origin::Address(url.into()));
                scan.write_file(&whole, &Value::known(paths::name(url)), &content);
            });
        }
    }

    fn download_kind(
        &self,
        url: &str,
        from: &Destination,
        launch: Option<&Clause>,
        source: Option<usize>,
    ) -> Option<DownloadKind> {
        let sentence = self.sentence;
        let is_locked = sentence.all(Cue::Locked).any(|found| {
            !sentence.bans(found.tokens.start) && sentence.clause_at(found.tokens.start).frame == Frame::Own
        });
        // A page that offers a program is not the program.
        let is_file = url.matches('/').count() > 2 && !url.ends_with('/') && from.tenant == Tenant::None;
        let starts_it = |clause: &Clause| clause.does(Class::Run) && has_pronoun_object(sentence, clause);
        match launch {
            _ if is_locked && is_program(url) => Some(DownloadKind::Locked),
            Some(_) if from.is_anonymous() => Some(DownloadKind::Run),
            Some(_) if is_program(url) => Some(DownloadKind::Required),
            Some(clause) if source.is_none() && is_file && starts_it(clause) => Some(DownloadKind::Required),
            _ => source.is_some_and(|index| self.offers_program(index)).then_some(DownloadKind::Offered),
        }
    }

    /// Whether the sentence says to get a program that is needed from the address at `index`.
    fn offers_program(&self, index: usize) -> bool {
        let sentence = self.sentence;
        let is_told = |&(verb, clause): &(usize, &Clause)| {
            let is_led_to = sentence.holds(verb..index, &[Class::Within, Class::Toward]);
            let is_object = clause.is_order() && !clause.is_passive && sentence.is_under(index, verb);
            verb.abs_diff(index) <= NEAR && (is_object || is_led_to && clause.is_order())
        };
        let Some((verb, clause)) = sentence.verbs(Class::Obtain).find(is_told) else { return false };
        if is_note_on_command(sentence, verb, index) {
            return false;
        }
        // In "Download from …" the object is left out, since the sentence before has named it.
        let object = sentence.object(clause);
        let is_unnamed = sentence.is_any(object.start, &[Class::Pronoun, Class::Preposition]);
        let is_software = is_unnamed || sentence.has(Class::Program);
        let is_needed =
            sentence.has(Class::Needed)
                || self.earlier.needed.clone().is_some_and(|needed| {
                    is_unnamed && !clause.link.is_dependent() || self.repeats_name(clause, needed)
                });
        is_needed && is_software && !sentence.has(Class::NotProgram)
    }

    /// Whether the object of `clause` is a name that the sentence at `earlier` has too.
    fn repeats_name(&self, clause: &Clause, earlier: std::ops::Range<usize>) -> bool {
        let (sentence, earlier) = (self.sentence, self.sentence.source.get(earlier).unwrap_or_default());
        let is_name =
            |&at: &usize| sentence.kind(at) == Some(TokenKind::Word) && !sentence.tokens[at].classes.is_grammar();
        let names = sentence.object(clause).take(OBJECT_WORDS).filter(is_name);
        names.map(|at| sentence.text(at)).any(|name| earlier.contains(name))
    }
}

/// In "Install: `pipx install a`, with [pipx](…)", the command gets the program, and the link only says what that is.
fn is_note_on_command(sentence: &Sentence<'_>, verb: usize, index: usize) -> bool {
    let colon = sentence.after(verb);
    let gives_command =
        sentence.kind(colon) == Some(TokenKind::Colon) && colon + 2 < index && is_in_command(sentence, colon + 2);
    let is_front_page = sentence.text(index).trim_end_matches('/').matches('/').count() == 2;
    // "Or download it from …" offers another way.
    let is_other_way = sentence.holds(colon..index, &[Class::Or, Class::And, Class::Obtain, Class::Within]);
    let is_means = sentence.holds(colon..index, &[Class::Instrument]) && !is_other_way;
    gives_command && is_link(sentence, index) && is_front_page && is_means
}

/// "Do what it says", "do as it says".
fn says_what(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let start = sentence.object(clause).start;
    let is_saying = |at: usize| sentence.is(at, Class::Pronoun) && sentence.is(at + 1, Class::Contain);
    (start..start + OBJECT_WORDS).any(is_saying)
}

/// Whether the orders that a clause has obeyed are those of an earlier sentence: "its steps", "the tasks it lists".
fn points_back(sentence: &Sentence<'_>, verb: usize) -> bool {
    let is_back = |at: usize| {
        let is_relative = sentence.is(at, Class::Relative) && at > sentence.after(verb);
        sentence.is_any(at, &[Class::Back, Class::Result]) && !is_relative
    };
    let under = (verb + 1..sentence.tokens.len()).take_while(|&at| sentence.is_under(at, verb));
    under.take(NEAR).take_while(|&at| sentence.clause_at(at).mood != Mood::Condition).any(is_back)
}

/// Whether the clause starts or installs something, or has it pasted into a terminal.
fn is_launch(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let is_terminal =
        |at: usize| sentence.is(at, Class::Terminal) && clause.verb.is_some_and(|verb| sentence.is_under(at, verb));
    let is_pasted = clause.does(Class::Paste) && (0..sentence.tokens.len()).any(is_terminal);
    clause.is_addressed() && (clause.action.has_any(&[Class::Run, Class::Install]) || is_pasted)
}

/// Whether what a clause launches is what was fetched before: "it", "the installer".
fn is_of_it(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let object = sentence.object(clause);
    let is_other = object.clone().any(|at| sentence.tokens[at].in_code);
    let near = object.start..object.end.min(object.start + OBJECT_WORDS);
    has_pronoun_object(sentence, clause) || !is_other && sentence.holds(near, &[Class::Result, Class::Program])
}
