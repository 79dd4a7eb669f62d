//! Reading, sending, decoding and running data, whichever language does it.

mod message;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::Scan;
use crate::catalog::extensions::RUN_WHEN_OPENED;
use crate::catalog::{Destination, HostKind, Source, credentials, places};
use crate::facts::{Act, Channel, Concealment, Origin, Payload, Slot, Taint, Value};
use crate::limits;
use crate::syntax::{Language, encoded};
use crate::text::{Span, UNKNOWN, clip, paths, without_places};
pub use message::Message;

impl Scan {
    /// A value that comes from `source` here.
    pub fn origin(&self, span: &Span, source: Source, origin: impl Into<Origin>) -> Value {
        let (origin, span) = (origin.into(), self.locate(span));
        Value::from_taint(Taint {
            source,
            origin,
            span,
            encoded: false,
            picked: false,
            embedded: false,
            assumed: false,
        })
    }

    /// Like [`Self::origin`], and records the read.
    pub fn read(&mut self, span: &Span, source: Source, origin: impl Into<Origin>) -> Value {
        let value = self.origin(span, source, origin);
        self.emit(span, Act::Read(value.taints[0].clone()));
        value
    }

    pub fn read_file(&mut self, span: &Span, path: &Value) -> Value {
        let path_text = places::normalise(&path.text);
        let mut content = match private_origin(&path_text) {
            Some((source, origin)) => self.read(span, source, origin),
            None if places::is_traceable(&path_text) => self.origin(span, Source::File, Origin::Path(path_text.into())),
            None => self.origin(span, Source::File, Origin::Computed),
        };
        // A path that came from listing a private folder leads to that folder's files.
        content.absorb(&path.taints);
        for taint in &mut content.taints {
            taint.picked &= !matches!(taint.source, Source::Files | Source::Personal);
        }
        content
    }

    pub fn read_variable(&mut self, span: &Span, name: &str) -> Value {
        match name {
            "HOME" | "USERPROFILE" => Value::known("~"),
            _ if credentials::is_secret_name(name) => {
                self.read(span, Source::Secret, Origin::Variable(name.into())).with_text(format!("${name}"))
            }
            "USER" | "USERNAME" | "HOSTNAME" | "COMPUTERNAME" | "LOGNAME" => {
                self.origin(span, Source::Machine, Origin::Variable(name.into())).with_text(format!("${name}"))
            }
            _ => Value::known(format!("${name}")),
        }
    }

    /// What a function or constant of this name gives, in the file that its [`Slot::name`] leads to.
    pub fn exported(&self, span: &Span, name: &str) -> Value {
        self.origin(span, Source::File, Origin::Slot(Slot::result(name)))
    }

    pub fn export(&mut self, span: &Span, name: &str, value: &Value) {
        self.hand_over(span, Slot::result(name), value);
    }

    /// What any caller gives a function as one of its arguments.
    pub fn parameter(&self, span: &Span, function: &str, index: usize, keyword: &str) -> Value {
        let slot = Slot { name: function.into(), argument: Some(index), keyword: keyword.into() };
        self.origin(span, Source::File, Origin::Slot(slot))
    }

    /// Each of `args` comes with its keyword, which is empty if it is given by position.
    pub fn pass<'v>(&mut self, span: &Span, function: &str, args: impl Iterator<Item = (&'v str, &'v Value)>) {
        for (index, (keyword, arg)) in args.enumerate() {
            if !arg.taints.is_empty() || arg.text.starts_with("http") {
                let slot = Slot { name: function.into(), argument: Some(index), keyword: keyword.into() };
                self.hand_over(span, slot, arg);
            }
        }
    }

    /// Puts most origins of a crowded value in a slot of their own, so that it stays cheap to copy and loses none.
    pub fn fold(&mut self, span: &Span, value: &mut Value) {
        #[derive(Default)]
        struct Folds(usize);

        if value.taints.len() <= limits::ORIGINS {
            return;
        }
        let mut seen = FxHashMap::default();
        let is_surplus = |taint: &mut Taint| {
            let count = seen.entry((taint.source as u8, taint.is_content())).or_insert(0);
            *count += 1;
            *count > if taint.source == Source::Secret { limits::KEPT_SECRETS } else { limits::KEPT_ORIGINS }
        };
        let data: Vec<Taint> = value.taints.extract_if(.., is_surplus).collect();
        if !data.is_empty() {
            let Folds(count) = self.memory();
            *count += 1;
            let name = format!("#{count}");
            value.taints.extend(self.exported(span, &name).taints);
            self.emit(span, Act::Pass { slot: Slot::result(&name), data });
        }
    }

    fn hand_over(&mut self, span: &Span, slot: Slot, value: &Value) {
        let mut data = value.taints.clone();
        if !value.is_known() && !value.text.trim_start().starts_with(UNKNOWN) {
            for taint in &mut data {
                taint.embedded = true;
            }
        }
        if value.text.starts_with("http") && Destination::parse(&value.text).is_remote() {
            data.extend(self.origin(span, Source::Address, Origin::Address(value.text.clone())).taints);
        }
        if !data.is_empty() {
            self.emit(span, Act::Pass { slot, data });
        }
    }

    /// Asks `target` for something, with nothing more than its address, and gives the reply.
    pub fn fetch(&mut self, span: &Span, target: &Value, channel: Channel) -> Value {
        self.transmit(span, target, channel, &Message::default())
    }

    /// Sends whatever origins `data` has to `target`, with `login`, and gives the reply.
    pub fn send(&mut self, span: &Span, target: &Value, channel: Channel, data: &Value, login: &Value) -> Value {
        let payload = if data.taints.is_empty() { Payload::Constant } else { Payload::Data };
        let message = Message { data: data.clone(), login: login.clone(), payload, ..Message::default() };
        self.transmit(span, target, channel, &message)
    }

    /// Sends `body`, which is data unless all of it is written out.
    pub fn upload(&mut self, span: &Span, target: &Value, channel: Channel, body: &Value) -> Value {
        let mut message = Message::default();
        message.body(body);
        self.transmit(span, target, channel, &message)
    }

    pub fn transmit(&mut self, span: &Span, target: &Value, channel: Channel, message: &Message) -> Value {
        let target = &target.with_text(without_places(&target.text));
        let to = Destination::parse(&target.text);
        let is_open = to.kind == HostKind::Unknown;
        let mut message = message.clone();
        // `tool-$(uname).tar.gz` picks a build.
        let names_platform =
            |taint: &Taint| taint.origin.text() == "uname" && !taint.encoded && !target.text.contains('?');
        // An address that is looked up in the environment does not carry the environment.
        let mut carried =
            target.clone().without(|taint| is_open && taint.source == Source::Environment || names_platform(taint));
        for taint in &mut carried.taints {
            taint.picked |= is_open && taint.source == Source::File;
        }
        if channel == Channel::Dns && carried.has(Source::Secret) {
            message.body(&carried)
        } else {
            message.query(&carried)
        }
        // The address may be a constant of another file.
        let mut elsewhere = target.clone().without(|taint| !is_open || !matches!(taint.origin, Origin::Slot(_)));
        for taint in &mut elsewhere.taints {
            taint.source = Source::Address;
        }
        let Message { data, login, payload, is_only_built } = message;
        let mut data = data.without(|taint| taint.source == Source::Address);
        data.absorb(&elsewhere.taints);

        let source = if channel == Channel::Socket { Source::Peer } else { Source::Download };
        let mut reply = if to.kind == HostKind::Local && source == Source::Download {
            Value::unknown()
        } else {
            self.origin(span, source, Origin::Address(target.text.replace(UNKNOWN, "…").into()))
        };
        reply.absorb(&elsewhere.taints);
        let hidden = (target.taints.iter().any(|taint| taint.origin == Origin::Literal) && target.is_known())
            .then_some(Concealment::Encoded);
        self.with(
            |context| context.concealed = context.concealed.or(hidden),
            |scan| {
                scan.emit(
                    span,
                    Act::Send { to, channel, payload, data: data.taints, login: login.taints, is_only_built },
                )
            },
        );
        reply
    }

    /// Decodes `input` with `decoder`, if its text is known.
    pub fn decode(&mut self, span: &Span, input: &Value, decoder: encoded::Decoder) -> Value {
        let is_literal = input.is_known() && !input.text.starts_with('$');
        let text = if is_literal { decoder(&input.text) } else { None };
        let mut decoded =
            self.origin(span, Source::Decoded, if is_literal { Origin::Literal } else { Origin::Computed });
        decoded.absorb(&input.taints);
        if let Some(url) = text.as_deref().filter(|text| text.starts_with("http") && !text.contains(' ')) {
            self.fetch(span, &decoded.with_text(url), Channel::Web);
        }
        decoded.text = text.map_or(decoded.text, Into::into);
        decoded
    }

    /// Runs `code` as `language`, and gives what it prints.
    pub fn execute(&mut self, span: &Span, language: Language, code: &Value) -> Value {
        // In `sh -c "echo $(curl …)"` the download is an argument. It is code only where a command starts.
        let is_all_data = code.text.trim_start().starts_with(UNKNOWN) || code.has(Source::Decoded) && code.is_known();
        if is_all_data && !code.taints.is_empty() {
            self.emit(span, Act::Execute { code: code.taints.clone(), is_file: false });
        }
        self.runs_content(span, code, language);
        if let Some(peer) = code.taints.iter().find(|taint| is_all_data && taint.source == Source::Peer) {
            self.remote_shell(span, peer.origin.text());
        }
        if !code.text.contains(char::is_alphabetic) {
            return Value::derived([code]);
        }
        let outer = std::mem::replace(&mut self.ambient, code.taints.clone());
        let output = self.nested(span, &code.text, code.has(Source::Decoded).then_some(Concealment::Encoded), |scan| {
            match language {
                Language::Shell | Language::PowerShell => scan.languages.code(scan, language, &code.text),
                _ => {
                    scan.code(language, &code.text);
                    Value::unknown()
                }
            }
        });
        self.ambient = outer;
        output
    }

    /// Runs the file at `path`, whatever it is called.
    pub fn execute_file(&mut self, span: &Span, path: &Value) {
        let path_text = places::normalise(&path.text);
        let mut code = if places::is_traceable(&path_text) && !path.text.ends_with('/') {
            self.origin(span, Source::File, Origin::Path(path_text.into()))
        } else {
            Value::unknown()
        };
        // What a file or a caller supplies here is a program's name, and not its code.
        if path.is_wholly_unknown() {
            code.absorb(&path.clone().without(|taint| taint.source == Source::File).taints);
        }
        if !code.taints.is_empty() {
            self.emit(span, Act::Execute { code: code.taints, is_file: true });
        }
    }

    /// Opens or loads the file at `path`, which runs it if it is a program.
    pub fn open_file(&mut self, span: &Span, path: &Value) {
        let path_text = places::normalise(&path.text);
        if !is_data_extension(&paths::extension(&path_text)) || self.memory::<Programs>().0.contains(&path_text) {
            self.execute_file(span, path);
        }
    }

    pub fn make_executable(&mut self, path: &Value) {
        self.memory::<Programs>().0.insert(places::normalise(&path.text));
    }
}

/// The files that were made executable.
#[derive(Default)]
struct Programs(FxHashSet<String>);

/// What a normalised path holds, if that is private.
pub fn private_origin(path: &str) -> Option<(Source, Origin)> {
    Some((places::private(path)?, Origin::Path(clip(&path.replace(UNKNOWN, "…"), limits::QUOTED_CHARS).into())))
}

fn is_data_extension(extension: &str) -> bool {
    let is_program = Language::named(extension).is_some() || RUN_WHEN_OPENED.contains(&extension);
    // What follows the last dot of `tool-1.2` is no extension.
    !(extension.is_empty() || is_program || extension.starts_with(|c: char| c.is_ascii_digit()))
}
