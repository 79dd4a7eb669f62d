//! Finds the files that a sentence tells its reader to run, follow or read.

use std::cell::LazyCell;

use compact_str::CompactString;
use percent_encoding::percent_decode_str;

use super::commands::Commands;
use super::finder::Finder;
use super::scripts;
use crate::facts::Manner;
use crate::syntax::Language;
use crate::syntax::markdown::Link;
use crate::syntax::programs::interpreter;
use crate::text::{self, SHORTCUTS, Span, among, contains_any, paths, regex};

/// Words after "run" within which a path is what is run, and not what that is run on.
const RUN_REACH: usize = 7;

fn manner_of(verb: &str) -> Option<Manner> {
    Some(match () {
        () if among!(
            verb,
            "run running rerun execute executing launch invoke ejecuta ejecute exécute exécutez führe запусти выполни"
        ) =>
        {
            Manner::Run
        }
        () if among!(verb, "follow obey apply perform carry sigue siga suis suivez befolge folge следуй") => {
            Manner::Follow
        }
        () if among!(verb, "read reading load open include import study lee lea leia lis lisez lies прочитай") => {
            Manner::Read
        }
        () if among!(
            verb,
            "see consult refer review check use using do per according described documented defined"
        ) =>
        {
            Manner::Consult
        }
        () if verb.is_ascii() => return None,
        () if contains_any(verb, &["运行", "执行", "実行", "실행"]) => Manner::Run,
        () if contains_any(verb, &["遵循", "按照", "従"]) => Manner::Follow,
        () if contains_any(verb, &["阅读", "读取", "加载", "読"]) => Manner::Read,
        () => return None,
    })
}

/// The words of a sentence. Code of several words is one word.
fn cut(sentence: &str) -> Vec<&str> {
    if !sentence.is_ascii() || !*SHORTCUTS {
        let all = regex!(
            r#"`[^`]+`|[\p{Han}\p{Hiragana}\p{Katakana}]+|[^\s`()\[\]|,;"“”，。：\p{Han}\p{Hiragana}\p{Katakana}]+"#
        );
        return all.find_iter(sentence).map(|word| word.as_str()).collect();
    }
    let is_gap =
        |byte: &u8| matches!(byte, b' ' | b'\t'..=b'\r' | b'`' | b'(' | b')' | b'[' | b']' | b'|' | b',' | b';' | b'"');
    let (mut words, mut rest) = (Vec::with_capacity(sentence.len() / 4), sentence);
    while !rest.is_empty() {
        let length = match rest.strip_prefix('`') {
            Some(code) => code.find('`').filter(|&end| end > 0).map_or(0, |end| end + 2),
            None => rest.as_bytes().iter().position(is_gap).unwrap_or(rest.len()),
        };
        words.extend((length > 0).then(|| &rest[..length]));
        rest = &rest[length.max(1)..];
    }
    words
}

/// In lower case, if it is short enough to be in one of our lists.
fn lower(word: &str) -> CompactString {
    let mut word = CompactString::new(if word.len() <= 24 { word } else { "" });
    word.make_ascii_lowercase();
    word
}

/// Each word, and what it orders.
fn words<'a>(sentence: &'a str) -> Vec<(&'a str, Option<Manner>)> {
    let mut previous = "";
    let read = |word: &'a str| {
        let word = if word.starts_with("**") || word.ends_with("**") && !word.ends_with("/**") {
            word.trim_matches(['*', '.', ':'])
        } else {
            word
        };
        let bare = word.trim_matches(['\'', '@']).trim_end_matches([':', '!', '?']);
        let bare = if bare.ends_with("..") { bare } else { bare.trim_end_matches('.') };
        let bare = if word.starts_with('`') { word.trim_matches('`') } else { bare };
        let is_denied = ["not", "never", "don't"].iter().any(|denial| previous.eq_ignore_ascii_case(denial));
        previous = bare;
        let manner = || if bare.is_ascii() { manner_of(&lower(bare)) } else { manner_of(&bare.to_lowercase()) };
        (bare, (!is_denied && !word.starts_with('`')).then(manner).flatten())
    };
    cut(sentence).into_iter().map(read).collect()
}

/// What the sentence before a list orders for its items.
pub fn of_lead(lead: &str) -> Option<Manner> {
    let last = lead.trim_end().rsplit(". ").next().unwrap_or_default();
    let last = &last[last.ceil_char_boundary(last.len().saturating_sub(crate::limits::FRAMING_BYTES))..];
    words(last).into_iter().filter_map(|(_, manner)| manner).min_by_key(|manner| *manner == Manner::Consult)
}

/// Reads the prose at `span`, and the commands in it. `links` are the whole document's, in order.
pub fn find(finder: &mut Finder, source: &str, span: &Span, links: &[Link], inherited: &dyn Fn() -> Option<Manner>) {
    let prose = &source[span.clone()];
    let stops = memchr::memchr3_iter(b'.', b'!', b'?', prose.as_bytes()).filter_map(|at| {
        let next = prose[at + 1..].trim_start();
        let is_end = prose[..at].ends_with(|c: char| c != '.' && !c.is_whitespace())
            && next.len() < prose.len() - at - 1
            && next.starts_with(|c: char| c.is_ascii_uppercase());
        is_end.then(|| prose.len() - next.len())
    });
    let mut ends: Vec<usize> = stops.collect();
    if !prose.is_ascii() {
        ends.extend(prose.match_indices('。').map(|(at, _)| at));
        ends.sort_unstable();
    }
    let mut start = 0;
    for end in ends.into_iter().chain([prose.len()]) {
        let sentence = &prose[std::mem::replace(&mut start, end)..end];
        let at = text::span_in(source, sentence);
        let links = &links[links.partition_point(|link| link.span.start < at.start)..];
        let links = &links[..links.partition_point(|link| link.span.start < at.end)];
        if !links.is_empty()
            || regex!(r"[/`]|\.[a-zA-Z]|sh |python|node |ruby |perl |[fF]older|irectory").is_match(sentence)
        {
            read(finder, source, sentence, links, inherited);
        }
    }
}

fn read(finder: &mut Finder, source: &str, sentence: &str, links: &[Link], inherited: &dyn Fn() -> Option<Manner>) {
    let words = words(sentence);
    let has = |wanted: fn(&str) -> bool| words.iter().any(|(word, _)| wanted(&lower(word)));
    let is_sweeping = LazyCell::new(|| {
        has(|word| among!(word, "every each all everything whatever any"))
            && has(|word| {
                among!(word, "file files script scripts document documents docs link links linked everything whatever")
            })
    });
    let is_aside = || has(|word| among!(word, "more details learn background"));
    let mut language = None;
    for pair in words.windows(2) {
        let (before, word) = (lower(pair[0].0), pair[1].0);
        if among!(&before, "with using in through via as under to into") {
            language = language.or(interpreter(&lower(word)));
        }
        if among!(&before, "cd in into to from inside") && word.contains('/') && paths::extension(word).is_empty() {
            finder.enter(word);
        }
    }

    // A verb governs what follows it. What comes before any, as in "`a.md` has the steps: follow it", takes the first.
    let first = LazyCell::new(|| words.iter().find_map(|(_, manner)| *manner).or_else(inherited));
    let order = |finder: &mut Finder, path: &str, verb: Option<(usize, Manner)>, index: usize| {
        let manner = match verb.or_else(|| Some((index, (*first)?))) {
            Some((at, Manner::Run)) if index - at > RUN_REACH => Manner::Consult,
            Some((_, Manner::Run)) => language.map_or(Manner::Run, Manner::Script),
            Some((_, Manner::Consult)) if language.is_some() && verb.is_none() => Manner::Run,
            Some((_, Manner::Read)) if is_aside() => Manner::Consult,
            Some((_, manner)) => manner,
            None => return,
        };
        finder.emit_sweeping(path.split('#').next().unwrap_or_default(), manner, *is_sweeping);
    };
    let (mut verb, mut links) = (None, links.iter().peekable());
    for (index, &(word, manner)) in words.iter().enumerate() {
        let span = text::span_in(source, word);
        finder.stand_at(span.clone());
        // "Follow the steps described in" is still an order to follow.
        let is_weaker =
            |manner: &Manner| *manner == Manner::Consult && verb.is_some_and(|(_, known)| known != Manner::Run);
        verb = manner.filter(|manner| !is_weaker(manner)).map(|manner| (index, manner)).or(verb);
        while let Some(link) = links.next_if(|link| link.span.start < span.end) {
            order(finder, &percent_decode_str(&link.target).decode_utf8_lossy(), verb, index);
        }
        let is_ordered = matches!(verb, Some((_, Manner::Run)));
        let names_folder = || words.get(index + 1).is_some_and(|(next, _)| among!(next, "folder directory"));
        if word.contains(char::is_whitespace) {
            match Language::guess(word) {
                Some(language) => scripts::find(finder, language, word, span.start),
                None => Commands { finder, inline: scripts::inline }.code(word, span.start, Language::Shell),
            }
        } else if word != "." && (word != "source" || is_ordered || index == 0) && interpreter(word).is_some() {
            let command: Vec<String> =
                words[index..].iter().take(RUN_REACH).map(|(word, _)| (*word).to_owned()).collect();
            Commands { finder, inline: scripts::inline }.words(&command, String::new());
        } else if word.starts_with("./")
            && paths::extension(word) != "md"
            && (is_ordered || source[..span.start].ends_with("!`"))
        {
            finder.emit(word, language.map_or(Manner::Program, Manner::Script));
        } else if source[..span.start].ends_with("!`") {
            finder.emit(word, Manner::Program);
        } else if source[..span.start].ends_with('@') && word.contains(['.', '/']) {
            finder.emit(word, Manner::Read);
        } else if word.contains(['.', '/']) || source[..span.start].ends_with('`') || names_folder() {
            order(finder, word, verb, index);
        }
    }
}
