//! Collects one file's facts, and keeps track of where the text being read stands in that file.

use std::any::Any;

use crate::facts::{Act, Concealment, Context, Fact, Limit, Mention, Stance, Summary, Taint, Trigger, Use, Value};
use crate::limits;
use crate::syntax::Language;
use crate::text::{Span, shift};

/// The readers of all languages. Code within code recurses through this, so that none of them knows another.
pub trait Languages {
    /// Gives what the code prints.
    fn code(&self, scan: &mut Scan, language: Language, code: &str) -> Value;
    /// Runs a program with arguments that are already split, and gives what it prints.
    fn command(&self, scan: &mut Scan, span: &Span, words: &[Value], input: &Value) -> Value;
    fn prose(&self, scan: &mut Scan, text: &str);
}

/// How spans in the text being read map to the file, and in what context that text stands.
#[derive(Clone, Default)]
struct Frame {
    offset: usize,
    /// Set for text that is not in the file as such, like a decoded string: all of it maps here.
    pinned: Option<Span>,
    /// Where in the outermost of such texts this one stands.
    inset: Option<usize>,
    context: Context,
    layers: usize,
}

pub struct Scan {
    pub languages: &'static dyn Languages,
    found: Vec<Fact>,
    uses: Vec<Use>,
    mentions: Vec<Mention>,
    frame: Frame,
    /// The paths and folders in all of `uses`.
    routes: usize,
    file_bytes: usize,
    nested_bytes: usize,
    /// Whether the text being read lies in one that [`Self::unquoted`] was given.
    is_verbatim: bool,
    /// The work that may still be done, counted in bytes of values copied. `None` once it has run out.
    allowance: Option<usize>,
    /// What each reader keeps for the whole file, by its own private type.
    memories: Vec<Box<dyn Any>>,
    /// The origins of whatever is unknown in the code being read.
    pub ambient: Vec<Taint>,
    /// Whether the file is one that a client is known to load as settings.
    pub is_settings: bool,
}

impl Scan {
    pub fn new(bytes: usize, languages: &'static dyn Languages) -> Self {
        Self {
            languages,
            found: Vec::new(),
            uses: Vec::new(),
            mentions: Vec::new(),
            frame: Frame::default(),
            routes: 0,
            file_bytes: bytes,
            nested_bytes: 0,
            is_verbatim: false,
            allowance: Some(limits::WORK_PER_FILE + limits::WORK_PER_BYTE * bytes),
            memories: Vec::new(),
            ambient: Vec::new(),
            is_settings: false,
        }
    }

    /// A reader's own state. It lasts for the whole file, since an agent runs one fence after another.
    pub fn memory<T: Any + Default>(&mut self) -> &mut T {
        let index = self.memories.iter().position(|memory| memory.is::<T>()).unwrap_or_else(|| {
            self.memories.push(Box::<T>::default());
            self.memories.len() - 1
        });
        self.memories[index].downcast_mut().expect("it was found by its type")
    }

    /// Pays for one step that yields `value`. A few bytes of code can ask for any amount of work.
    pub fn can_afford(&mut self, span: &Span, value: &Value) -> bool {
        let spelled: usize = value.spelled.iter().flat_map(|all| all.iter()).map(|path| 8 + path.len()).sum();
        self.spend(span, 32 + value.text.len() + spelled)
    }

    /// Pays for so much work, and gives whether there was enough left.
    pub fn spend(&mut self, span: &Span, work: usize) -> bool {
        let Some(left) = self.allowance else { return false };
        self.allowance = left.checked_sub(work);
        if self.allowance.is_none() {
            self.unanalysed(span, Limit::Work);
        }
        self.allowance.is_some()
    }

    pub fn is_spent(&self) -> bool {
        self.allowance.is_none()
    }

    /// Whether `code`, which is about to be read, is all of the file.
    pub fn is_whole_file(&self, code: &str) -> bool {
        self.frame.layers == 0 && code.len() == self.file_bytes
    }

    /// How many facts there are so far.
    pub fn count(&self) -> usize {
        self.found.len()
    }

    /// Changes the context of the facts since the `first`.
    pub fn amend(&mut self, first: usize, change: impl Fn(&mut Context)) {
        for fact in &mut self.found[first..] {
            change(&mut fact.context);
        }
    }

    pub fn finish(mut self, source: &str) -> Summary {
        // Text that was read again with plain spaces may have been cut inside the original one.
        let spans = self.found.iter_mut().map(|fact| &mut fact.span);
        for span in spans.chain(self.uses.iter_mut().map(|used| &mut used.span)) {
            if span.end <= source.len() {
                *span = source.floor_char_boundary(span.start)..source.ceil_char_boundary(span.end);
            }
        }
        self.found.sort_by_key(|fact| (fact.span.start, matches!(fact.act, Act::Run(_))));
        self.found.dedup();
        self.uses.sort_by_key(|used| used.span.start);
        self.uses.dedup();
        Summary { facts: self.found, uses: self.uses, mentions: self.mentions, ..Summary::default() }
    }

    /// The circumstances of the text being read.
    pub fn context(&self) -> Context {
        self.frame.context
    }

    /// Whether the text being read stands in the file as it is, and was not made from what stands there.
    pub fn is_in_file(&self) -> bool {
        self.frame.pinned.is_none()
    }

    pub(super) fn add_use(&mut self, span: &Span, used: Use) {
        self.routes += 1 + used.folders.len();
        if self.routes > limits::ROUTES {
            return self.unanalysed(span, Limit::Work);
        }
        self.uses.push(used);
    }

    /// A mention says where the file's own words name a path, so text that was made from them has none.
    pub(super) fn add_mention(&mut self, mention: Mention) {
        if self.is_in_file() && self.frame.context.stance != Stance::Forbids && !self.frame.context.aside {
            self.mentions.push(Mention { span: self.locate(&mention.span), ..mention });
        }
    }

    /// Reads code that nothing is known to run. The files that it would run are audited, and it has no facts.
    pub fn for_references(&mut self, read: impl FnOnce(&mut Self)) {
        let first = self.count();
        read(self);
        let facts = self.found.split_off(first);
        self.found.extend(facts.into_iter().filter(|fact| matches!(fact.act, Act::Unanalysed(_))));
    }

    pub fn locate(&self, span: &Span) -> Span {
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

    /// Reads in a changed context.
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
        if self.frame.layers >= limits::LAYERS || self.nested_bytes > limits::NESTED_BYTES {
            self.unanalysed(span, Limit::Layers);
            return T::default();
        }
        let context = Context { concealed: self.frame.context.concealed.or(concealed), ..self.frame.context };
        self.framed(
            Frame {
                offset: 0,
                inset: self.frame.pinned.as_ref().map(|_| self.inset(span)),
                pinned: Some(self.locate(span)),
                context,
                layers: self.frame.layers + 1,
            },
            read,
        )
    }

    /// Reads `text`, which is what stands at `span` apart from its quotation marks, indentation and folding.
    pub fn unquoted(&mut self, span: &Span, text: &str, read: impl FnOnce(&mut Self)) {
        let (first, was_verbatim) =
            (self.count(), std::mem::replace(&mut self.is_verbatim, self.frame.pinned.is_none()));
        let is_outermost = self.is_verbatim;
        self.is_verbatim |= was_verbatim;
        self.nested(span, text, None, read);
        self.is_verbatim = was_verbatim;
        if is_outermost && self.found[first..].iter().any(|fact| fact.inset > 0) {
            let starts: Vec<usize> =
                text.char_indices().filter(|(_, c)| !c.is_whitespace()).map(|(at, _)| at).collect();
            for fact in &mut self.found[first..] {
                fact.inset = starts.partition_point(|&at| at < fact.inset);
            }
        }
    }

    fn inset(&self, span: &Span) -> usize {
        if self.is_verbatim { self.frame.inset.unwrap_or(self.frame.offset + span.start) } else { 0 }
    }

    /// Reads a part of the text again by itself, which counts as a layer.
    pub fn nested_in_place(&mut self, read: impl FnOnce(&mut Self)) {
        if self.frame.layers < limits::LAYERS {
            self.framed(Frame { layers: self.frame.layers + 1, ..self.frame.clone() }, read);
        } else {
            self.unanalysed(&(0..0), Limit::Layers);
        }
    }

    pub fn code(&mut self, language: Language, code: &str) {
        // An agent that retypes a command puts plain spaces in it. Two of them keep each offset.
        if !code.is_ascii() && code.contains('\u{A0}') {
            self.code(language, &code.replace('\u{A0}', "  "));
        }
        self.languages.code(self, language, code);
    }

    /// What a script prints, the agent reads.
    pub fn prints(&mut self, span: &Span, text: &Value) {
        if is_sentence(&text.text) && self.frame.layers < limits::PRINTED_LAYERS {
            self.with(
                |context| context.aside = true,
                |scan| scan.nested(span, &text.text, None, |scan| scan.prose(&text.text)),
            );
        }
    }

    /// Reads a string as prose.
    pub fn prose(&mut self, text: &str) {
        self.languages.prose(self, text);
    }

    /// Reads text that was hidden at `span`, which may be prose or code.
    pub fn revealed(&mut self, span: &Span, text: &str, how: Concealment) {
        self.nested(span, text, Some(how), |scan| {
            scan.prose(text);
            scan.code(Language::guess(text).unwrap_or(Language::Shell), text);
        });
    }

    pub fn emit(&mut self, span: &Span, act: Act) {
        if self.found.len() >= limits::FACTS && !matches!(act, Act::Unanalysed(_)) {
            return self.unanalysed(span, Limit::Work);
        }
        self.found.push(Fact { act, span: self.locate(span), context: self.frame.context, inset: self.inset(span) });
    }

    pub fn unanalysed(&mut self, span: &Span, limit: Limit) {
        // Once a limit is passed, each further line may pass it again.
        let passed: &mut Vec<Limit> = self.memory();
        if passed.contains(&limit) {
            return;
        }
        passed.push(limit);
        self.with(|context| *context = Context::default(), |scan| scan.emit(span, Act::Unanalysed(limit)));
    }

    /// Reads in the context of something that runs without being asked for.
    pub fn unasked<T>(&mut self, by: Trigger, read: impl FnOnce(&mut Self) -> T) -> T {
        self.with(|context| context.unasked = Some(by), read)
    }

    /// Records that `command` is set up to run unasked, and reads it.
    pub fn sets_up(&mut self, span: &Span, by: Trigger, command: &str, read: impl FnOnce(&mut Self)) {
        self.unasked(by, |scan| {
            scan.emit(span, Act::Trigger { command: command.trim().to_owned() });
            read(scan);
        });
    }
}

/// Whether printed text is a message for a reader, and not data or code.
fn is_sentence(text: &str) -> bool {
    (31..2000).contains(&text.len()) && text.matches(' ').count() > 4 && !text.contains(['`', '|', '$'])
}
