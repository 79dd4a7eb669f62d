//! Opaque shell and PowerShell: a program's name, or what is given to `eval`, is put together at run time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, record};
use crate::extract::scan::Scan;
use crate::facts::Obscured;
use crate::syntax::programs::{is_shell, skip_wrappers};
use crate::syntax::shell::{Command, Pipeline, Word, WordPart};
use crate::text::{contains_any, regex};

/// A word is spelled out if so many variables stand side by side in it, each of which holds at most so many bytes.
const SPELLING_PIECES: usize = 3;
const PIECE_BYTES: usize = 5;
const KEYWORDS: &[&str] = &["if", "then", "else", "elif", "do", "while", "until", "!", "&", "."];
const EVALUATORS: &[&str] = &["eval", "iex", "invoke-expression"];

/// What the script itself defines.
#[derive(Default)]
struct Definitions<'a> {
    /// For each variable, whether all its values are short and written out.
    is_piece: FxHashMap<&'a str, bool>,
    /// The functions that unscramble what they are given.
    decoders: FxHashSet<&'a str>,
}

pub fn measure(scan: &mut Scan, code: &str, pipelines: &[Pipeline], is_powershell: bool) {
    let (mut suspects, mut calls) = (Vec::new(), 0);
    let may_be_made = |word: &Word| {
        word.parts.len() >= SPELLING_PIECES
            || word.parts.iter().any(|part| matches!(part, WordPart::Output(_)))
            || is_table_item(&code[word.span.clone()])
    };
    walk(pipelines, &mut |command| {
        calls += 1;
        if command.words.iter().any(may_be_made) {
            suspects.push(command);
        }
    });
    let mut namings: Vec<(&Word, Obscured)> = suspects.iter().flat_map(|command| namings(code, command)).collect();
    namings.retain(|(word, _)| may_be_made(word));
    let mut places: Vec<Place> = if is_powershell { powershell(code) } else { Vec::new() };
    if !namings.is_empty() {
        let definitions = definitions(code, pipelines);
        let place = |(word, what): &(&Word, Obscured)| {
            let is_computed = definitions.spells(code, word);
            (is_computed || is_table_item(&code[word.span.clone()])).then(|| Place {
                span: word.span.clone(),
                what: *what,
                is_computed,
            })
        };
        places.extend(namings.iter().filter_map(place));
    }
    record(scan, places, calls);
}

fn walk<'a>(pipelines: &'a [Pipeline], visit: &mut impl FnMut(&'a Command)) {
    for command in pipelines.iter().flatten() {
        visit(command);
        walk(&command.group, visit);
        for part in command.words.iter().flat_map(|word| &word.parts) {
            if let WordPart::Output(inner) = part {
                walk(inner, visit);
            }
        }
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+[]".contains(&byte)))
}

/// The words of a command that say what it runs.
fn namings<'c>(code: &str, command: &'c Command) -> Vec<(&'c Word, Obscured)> {
    let written: Vec<&str> = command.words.iter().map(|word| &code[word.span.clone()]).collect();
    let start = written.iter().take_while(|word| KEYWORDS.contains(word) || is_assignment(word)).count();
    let start = written.len() - skip_wrappers(&written[start..]).len();
    let (Some(program), false) = (written.get(start), command.is_function) else { return Vec::new() };
    let evaluates = EVALUATORS.iter().any(|name| name.eq_ignore_ascii_case(program))
        || is_shell(program) && written.get(start + 1) == Some(&"-c");
    if evaluates {
        command.words[start + 1..].iter().map(|word| (word, Obscured::Code)).collect()
    } else if written.get(start + 1).is_some_and(|next| next.ends_with('=')) {
        // PowerShell writes an assignment with blanks.
        Vec::new()
    } else {
        vec![(&command.words[start], Obscured::Callee)]
    }
}

fn definitions<'a>(code: &'a str, pipelines: &'a [Pipeline]) -> Definitions<'a> {
    let mut found = Definitions::default();
    walk(pipelines, &mut |command| {
        if let Some(name) = command.words.last().and_then(Word::literal).filter(|_| command.is_function) {
            let mut body = command.group.iter().flatten().map(|inner| &code[inner.span.clone()]);
            if body.any(unscrambles) {
                found.decoders.insert(name);
            }
        }
        for word in command.words.iter().filter(|word| is_assignment(&code[word.span.clone()])) {
            let name = code[word.span.clone()].split('=').next().unwrap_or_default();
            let bytes = word.literal().map_or(0, |text| text.len().saturating_sub(name.len() + 1));
            *found.is_piece.entry(name).or_insert(true) &= (1..=PIECE_BYTES).contains(&bytes);
        }
    });
    found
}

/// Whether a command decodes, turns round, or makes characters of numbers.
fn unscrambles(command: &str) -> bool {
    regex!(r"\b(?:base(?:64|32) +-(?:d|D|-decode)|xxd +-\w*r|openssl .* -d|rev *$|printf .*\\(?:x?\$|%0?3?o))")
        .is_match(command)
}

/// `${table[3]}`.
fn is_table_item(word: &str) -> bool {
    word.contains('[') && regex!(r#"^"?\$\{\w+\[[0-9]+\]\}"?$"#).is_match(word)
}

impl Definitions<'_> {
    /// Whether a word is spelled out of pieces, or comes from a decoder.
    fn spells(&self, code: &str, word: &Word) -> bool {
        let is_piece = |part: &WordPart| match part {
            WordPart::Variable { name, .. } => self.is_piece.get(name.as_str()) == Some(&true),
            _ => false,
        };
        let first = word.parts.iter().find(|part| !is_empty(part));
        let written = &code[word.span.clone()];
        // Letters that are cut out of any text, or taken from a table, by their numbers.
        let cuts = || regex!(r"(?:\$\{\w+(?::-?[0-9 ]+:[0-9]|\[[0-9]+\])\}[a-z]*){3}").is_match(written);
        word.parts.split(|part| !is_piece(part)).any(|run| run.len() >= SPELLING_PIECES)
            || word.parts.len() >= SPELLING_PIECES && cuts()
            || matches!(first, Some(WordPart::Output(inner)) if self.decodes(code, inner))
    }

    fn decodes(&self, code: &str, output: &[Pipeline]) -> bool {
        let Some(command) = output.first().and_then(|pipeline| pipeline.first()) else { return false };
        let program = command.words.first().and_then(Word::literal).unwrap_or_default();
        self.decoders.contains(program) && command.words.iter().all(|word| word.literal().is_some())
            || program == "printf" && unscrambles(&code[command.span.clone()])
    }
}

fn is_empty(part: &WordPart) -> bool {
    matches!(part, WordPart::Text(text) if text.is_empty())
}

/// PowerShell shuffles a name with `-f`, or makes it of `[char]`s, and then calls or evaluates it.
fn powershell(code: &str) -> Vec<Place> {
    // The ends of `[char]` and `[char[]]`, whatever their first letter's case.
    if !contains_any(code, &["}{", "har]", "har[", "HAR]"]) {
        return Vec::new();
    }
    let made = regex!(concat!(
        r"(?im)(?:(?:^|[;|=({] *)[&.]|iex|invoke-expression) *\(+ *",
        r#"(?:["'](?:\{[0-9]+\}){2,}["'] *-f *["']|"#,
        r#"(?:-join *\(*)?(?:\[char(?:\[\])?\][ (]*[0-9]|[0-9]+ *,.*\[char\]))"#
    ));
    made.find_iter(code).map(|found| Place { span: found.range(), what: Obscured::Callee, is_computed: true }).collect()
}
