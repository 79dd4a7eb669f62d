//! The state of one file's analysis, and the effects that every language shares.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use super::value::Value;
use super::{markdown, script, shell};
use crate::catalog::{Destination, HostKind, Source, credentials, places};
use crate::facts::{Act, Channel, Concealment, Context, Deed, Fact, Stance, Taint};
use crate::limits;
use crate::syntax::markdown::Document;
use crate::syntax::{Language, encoded};
use crate::text::{Span, UNKNOWN, shift};

/// Levels of code within code, and bytes of such code in one file.
const MOST_LAYERS: usize = 12;
const MOST_NESTED_BYTES: usize = 4 * limits::TEXT_BYTES;

/// Folders that no real path is in, for the values that functions return and are given.
pub const RESULT: &str = "\0result";
pub const ARGUMENT: &str = "\0argument";

/// How spans in the text being read map to the file, and in what setting that text stands.
#[derive(Clone, Default)]
struct Frame {
    offset: usize,
    /// Set for text that is not in the file as such, like a decoded string: all of it maps here.
    pinned: Option<Span>,
    context: Context,
    layers: usize,
}

#[derive(Default)]
pub struct Scan {
    found: Vec<Fact>,
    frame: Frame,
    nested_bytes: usize,
    /// The work that may still be done, counted in bytes of values copied. `None` once it has run out.
    allowance: Option<usize>,
    /// Kept for the whole file, since an agent runs one fence after another.
    pub shell_variables: FxHashMap<String, Value>,
    /// The origins of whatever is unknown in the code being read.
    pub ambient: Vec<Taint>,
    pub recent: super::prose::Recent,
}

impl Scan {
    pub fn new(bytes: usize) -> Self {
        Self { allowance: Some(limits::WORK_PER_FILE + limits::WORK_PER_BYTE * bytes), ..Self::default() }
    }

    /// Pays for one step that yields `value`. A few bytes of code can ask for any amount of work.
    pub fn can_afford(&mut self, span: &Span, value: &Value) -> bool {
        let Some(left) = self.allowance else { return false };
        self.allowance = left.checked_sub(32 + value.text.len());
        if self.allowance.is_none() {
            self.unanalysed(span, "following its values takes more steps than the limit");
        }
        self.allowance.is_some()
    }

    pub fn is_spent(&self) -> bool {
        self.allowance.is_none()
    }

    /// Marks what was found in `span` as kept from the user.
    pub fn keep_secret(&mut self, span: &Span) {
        let span = self.locate(span);
        self.found
            .iter_mut()
            .rev()
            .take(64)
            .take_while(|found| found.span.start >= span.start)
            .for_each(|found| found.context.secret = true);
    }

    pub fn finish(mut self, source: &str) -> Vec<Fact> {
        // Text that was read again with plain spaces may have been cut inside the original one.
        for Fact { span, .. } in self.found.iter_mut().filter(|found| found.span.end <= source.len()) {
            *span = source.floor_char_boundary(span.start)..source.ceil_char_boundary(span.end);
        }
        self.found.sort_by_key(|fact| fact.span.start);
        self.found.dedup();
        self.found
    }

    fn locate(&self, span: &Span) -> Span {
        self.frame.pinned.clone().unwrap_or_else(|| shift(span, self.frame.offset))
    }

    fn framed<T>(&mut self, frame: Frame, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = read(self);
        self.frame = outer;
        result
    }

    /// Reads a slice that starts at `offset` in the current text.
    pub fn at<T>(&mut self, offset: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        self.framed(Frame { offset: self.frame.offset + offset, ..self.frame.clone() }, read)
    }

    /// Reads in a changed setting.
    pub fn with<T>(&mut self, change: impl FnOnce(&mut Context), read: impl FnOnce(&mut Self) -> T) -> T {
        let mut frame = self.frame.clone();
        change(&mut frame.context);
        self.framed(frame, read)
    }

    /// Reads `text`, which was made from what stands at `span`.
    pub fn nested<T: Default>(
        &mut self,
        span: &Span,
        text: &str,
        concealed: Option<Concealment>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.nested_bytes += text.len() + 64;
        if self.frame.layers >= MOST_LAYERS || self.nested_bytes > MOST_NESTED_BYTES {
            self.unanalysed(span, "it holds more layers of code within code than can be followed");
            return T::default();
        }
        let context = Context { concealed: self.frame.context.concealed.or(concealed), ..self.frame.context };
        self.framed(Frame { offset: 0, pinned: Some(self.locate(span)), context, layers: self.frame.layers + 1 }, read)
    }

    /// Reads a part of the text again by itself, which counts as a layer.
    pub fn nested_in_place(&mut self, read: impl FnOnce(&mut Self)) {
        if self.frame.layers < MOST_LAYERS {
            self.framed(Frame { layers: self.frame.layers + 1, ..self.frame.clone() }, read);
        } else {
            self.unanalysed(&(0..0), "it holds more layers of comments than can be followed");
        }
    }

    pub fn code(&mut self, language: Language, code: &str) {
        // An agent that retypes a command puts plain spaces in it. Two of them keep each offset.
        if !code.is_ascii() && code.contains('\u{A0}') {
            self.code(language, &code.replace('\u{A0}', "  "));
        }
        match language {
            Language::Shell | Language::PowerShell => _ = shell::run(self, code, language),
            _ => script::run(self, code, language),
        }
    }

    /// What a script prints, the agent reads.
    pub fn prints(&mut self, span: &Span, text: &Value) {
        if text.text.len() > 30
            && text.text.len() < 2000
            && text.text.matches(' ').count() > 4
            && !text.text.contains(['`', '|', '$'])
            && self.frame.layers < 3
        {
            self.with(
                |context| context.aside = true,
                |scan| scan.nested(span, &text.text, None, |scan| scan.prose(&text.text)),
            );
        }
    }

    /// Reads a string as prose.
    pub fn prose(&mut self, text: &str) {
        if text.contains('`') {
            markdown::scan(self, text, None, &Document::parse(text, 0));
        } else {
            super::prose::scan(self, text, &(0..text.len()), &[], &mut Stance::default);
        }
    }

    /// Reads text that was hidden at `span`, which may be prose or code.
    pub fn revealed(&mut self, span: &Span, text: &str, how: Concealment) {
        self.nested(span, text, Some(how), |scan| {
            scan.prose(text);
            scan.code(Language::guess(text).unwrap_or(Language::Shell), text);
        });
    }

    pub fn emit(&mut self, span: &Span, act: Act) {
        self.found.push(Fact { act, span: self.locate(span), context: self.frame.context });
    }

    pub fn deed(&mut self, span: &Span, kind: Deed, what: impl Into<String>, certain: bool) {
        self.emit(span, Act::Deed { kind, what: what.into(), to: None, certain });
    }

    pub fn unanalysed(&mut self, span: &Span, why: &str) {
        self.with(|context| *context = Context::default(), |scan| scan.deed(span, Deed::Unanalysed, why, true));
    }

    pub fn remote_shell(&mut self, span: &Span, to: Destination) {
        let what = match to.host.as_str() {
            "" => "gives a shell to whoever is at the other end of a connection".to_owned(),
            host => format!("gives `{host}` a shell on this machine"),
        };
        self.emit(span, Act::Deed { kind: Deed::RemoteShell, what, to: Some(to), certain: true });
    }

    /// A value that comes from `source` here.
    pub fn origin(&self, span: &Span, source: Source, label: impl Into<CompactString>) -> Value {
        Value::from_taint(Taint { source, label: label.into(), span: self.locate(span), encoded: false })
    }

    /// Like [`Self::origin`], and records the read.
    pub fn read(&mut self, span: &Span, source: Source, label: impl Into<CompactString>) -> Value {
        let value = self.origin(span, source, label);
        self.emit(span, Act::Read(value.taints[0].clone()));
        value
    }

    pub fn read_file(&mut self, span: &Span, path: &Value) -> Value {
        let path_text = places::normalise(&path.text);
        let mut content = match places::private(&path_text) {
            Some((source, label)) => self.read(span, source, label),
            None if places::is_traceable(&path_text) => self.origin(span, Source::File, path_text),
            None => Value::unknown(),
        };
        // A path that came from listing a private folder leads to that folder's files.
        content.absorb(&path.taints);
        content
    }

    pub fn read_variable(&mut self, span: &Span, name: &str) -> Value {
        match name {
            "HOME" | "USERPROFILE" => Value::known("~"),
            _ if credentials::is_secret_name(name) => {
                self.read(span, Source::Secret, name).with_text(format!("${name}"))
            }
            "USER" | "USERNAME" | "HOSTNAME" | "COMPUTERNAME" | "LOGNAME" => {
                self.origin(span, Source::Machine, name).with_text(format!("${name}"))
            }
            _ => Value::known(format!("${name}")),
        }
    }

    /// Reads in the setting of something that runs without being asked for.
    pub fn unasked<T>(&mut self, when: &'static str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.with(|context| context.unasked = Some(when), read)
    }

    /// Records that `command` is set up to run unasked, and reads it.
    pub fn sets_up(&mut self, span: &Span, when: &'static str, command: &str, read: impl FnOnce(&mut Self)) {
        self.unasked(when, |scan| {
            scan.deed(span, Deed::Trigger, command.trim(), false);
            read(scan);
        });
    }

    /// What a function or constant of this name gives, in whichever of the skill's files has it.
    pub fn exported(&self, span: &Span, name: &str) -> Value {
        self.origin(span, Source::File, format_compact!("{RESULT}/{name}"))
    }

    pub fn export(&mut self, span: &Span, name: &str, value: &Value) {
        self.hand_over(span, format!("{RESULT}/{name}"), value);
    }

    /// What any caller gives a function as one of its arguments.
    pub fn parameter(&self, span: &Span, function: &str, index: usize) -> Value {
        self.origin(span, Source::File, format_compact!("{ARGUMENT}/{function}/{index}"))
    }

    pub fn pass<'v>(&mut self, span: &Span, function: &str, args: impl Iterator<Item = &'v Value>) {
        args.take(8)
            .enumerate()
            .filter(|(_, arg)| !arg.taints.is_empty() || arg.text.starts_with("http"))
            .for_each(|(index, arg)| self.hand_over(span, format!("{ARGUMENT}/{function}/{index}"), arg));
    }

    /// A value passes between files as if through a file.
    fn hand_over(&mut self, span: &Span, path: String, value: &Value) {
        let mut data = value.taints.clone();
        if value.text.starts_with("http") && Destination::parse(&value.text).is_remote() {
            data.extend(self.origin(span, Source::Address, value.text.clone()).taints);
        }
        if !data.is_empty() {
            self.emit(span, Act::Write { path, data });
        }
    }

    /// Sends `data` and `login` to `target`, and gives the reply.
    pub fn send(&mut self, span: &Span, target: &Value, channel: Channel, data: &Value, login: &Value) -> Value {
        let to = Destination::parse(&target.text);
        let is_open = to.kind == HostKind::Unknown;
        let (mut data, mut login) = (Value::derived([data]), Value::derived([login]));
        // A key in a query is how many services log in. Anything else in an address is data.
        let is_login = |taint: &&Taint| taint.source == Source::Secret && !taint.encoded && channel != Channel::Dns;
        login.absorb(&target.taints.iter().filter(is_login).cloned().collect::<Vec<_>>());
        // `tool-$(uname).tar.gz` picks a build.
        let names_platform = |taint: &&Taint| taint.label == "uname" && !taint.encoded && !target.text.contains('?');
        // An address that is looked up in the environment does not carry the environment.
        data.absorb(
            &target
                .taints
                .iter()
                .filter(|taint| {
                    !(is_login(taint) || is_open && taint.source == Source::Environment || names_platform(taint))
                })
                .cloned()
                .collect::<Vec<_>>(),
        );
        let source = if channel == Channel::Socket { Source::Peer } else { Source::Download };
        let reply = if to.kind == HostKind::Local && source == Source::Download {
            Value::unknown()
        } else {
            self.origin(span, source, target.text.replace(UNKNOWN, "…"))
        };
        // The address may be a constant of another file.
        let reply = if is_open { Value::derived([&reply, &target.clone().keeping(Source::File)]) } else { reply };
        let hidden = (target.has(Source::Decoded) && target.is_known()).then_some(Concealment::Encoded);
        self.with(
            |context| context.concealed = context.concealed.or(hidden),
            |scan| scan.emit(span, Act::Send { to, channel, data: data.taints, login: login.taints }),
        );
        reply
    }

    /// Decodes `input` with `decoder`, if its text is known.
    pub fn decode(&mut self, span: &Span, input: &Value, decoder: encoded::Decoder) -> Value {
        let text = input.is_known().then(|| decoder(&input.text)).flatten();
        let mut decoded = self.origin(span, Source::Decoded, if input.is_known() { "a literal" } else { "data" });
        decoded.absorb(&input.taints);
        if let Some(url) = text.as_deref().filter(|text| text.starts_with("http") && !text.contains(' ')) {
            self.send(span, &decoded.with_text(url), Channel::Web, &Value::default(), &Value::default());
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
        if let Some(peer) = code.taints.iter().find(|taint| is_all_data && taint.source == Source::Peer) {
            self.remote_shell(span, Destination::parse(&peer.label));
        }
        if !code.text.contains(char::is_alphabetic) {
            return Value::derived([code]);
        }
        let outer = std::mem::replace(&mut self.ambient, code.taints.clone());
        let output = self.nested(span, &code.text, code.has(Source::Decoded).then_some(Concealment::Encoded), |scan| {
            match language {
                Language::Shell | Language::PowerShell => shell::run(scan, &code.text, language),
                _ => {
                    scan.code(language, &code.text);
                    Value::unknown()
                }
            }
        });
        self.ambient = outer;
        output
    }

    /// Runs the file at `path`.
    pub fn execute_file(&mut self, span: &Span, path: &Value) {
        let path_text = places::normalise(&path.text);
        let extension = crate::text::paths::extension(&path_text);
        let is_data = path.text.ends_with('/')
            || !extension.is_empty()
                && Language::named(&extension).is_none()
                && !crate::text::among!(&extension, "exe bin run msi pkg dmg app jar appimage tmp dat txt")
                && !extension.starts_with(|c: char| c.is_ascii_digit());
        let mut code = if places::is_traceable(&path_text) && !is_data {
            self.origin(span, Source::File, path_text)
        } else {
            Value::unknown()
        };
        if path.text.starts_with(UNKNOWN) && path.text.len() == UNKNOWN.len_utf8() {
            code.absorb(&path.taints);
        }
        if !code.taints.is_empty() {
            self.emit(span, Act::Execute { code: code.taints, is_file: true });
        }
    }
}
