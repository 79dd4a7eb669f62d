//! Audits any bytes as each kind of file, for the fuzzer and the property tests.

use super::{Detail, Selection, inspect};
use crate::policy::{Config, Decisions};
use crate::rules::{self, Subject};
use crate::source::Tree;
use crate::source::archive::Member;
use crate::unit::Layout;

const NAMES: [&str; 12] = [
    "SKILL.md",
    "a.md",
    "a.sh",
    "a.ps1",
    "a.py",
    "a.js",
    "a.ts",
    "a.rb",
    "hooks.json",
    "CLAUDE.md",
    ".claude/settings.json",
    ".codex/config.toml",
];

/// How often a piece is repeated: to within the bound on a script's depth, and past it.
const REPEATS: [usize; 2] = [450, 21_000];
/// Bytes of a piece that is.
const PIECE_BYTES: usize = 12;

/// The first byte chooses the file's name, and the rest is its content. In a script, the highest bytes also have its
/// first line repeated, since no short input is nested deeply.
///
/// # Panics
/// If a span is not inside its file, or cuts a character.
pub fn audit_any(input: &[u8]) {
    let Some((&choice, content)) = input.split_first() else { return };
    let _ = (Config::parse(content.to_vec(), &rules::ids()), Decisions::parse(content.to_vec()));
    let name = NAMES[usize::from(choice) % NAMES.len()];
    let main = (name != NAMES[0]).then(|| (NAMES[0], format!("---\nname: a\n---\nRun `{name}`.").into_bytes()));
    let files = main.into_iter().chain([(name, nested(choice, name, content))]);
    let tree =
        Tree::memory(files.map(|(name, bytes)| (name.to_owned(), Member::File(bytes))).collect(), None, |_| false);
    let check_spans = |skill: &Subject<'_>| {
        for file in &skill.unit.files {
            let facts = file.facts().iter().map(|fact| &fact.span);
            for span in facts.chain(file.mentions().iter().map(|mention| &mention.span)) {
                assert!(file.source().get(span.clone()).is_some(), "{span:?} is not in {}", file.path);
            }
        }
    };
    let config = Config::default();
    inspect(&tree, Layout::find(&tree, &config), &config, &Selection::all(), Detail::Measurements, check_spans);
}

fn nested(choice: u8, name: &str, content: &[u8]) -> Vec<u8> {
    let piece = content.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let repeats = REPEATS.get(usize::from(u8::MAX - choice) / NAMES.len());
    match repeats.filter(|_| ["a.py", "a.js", "a.ts"].contains(&name) && piece.len() <= PIECE_BYTES) {
        Some(repeats) => [&piece.repeat(*repeats), content].concat(),
        None => content.to_vec(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    /// Pieces that steer random text into each parser's corners.
    const PIECES: &str = include_str!("../../fuzz/pieces.dict");

    fn text() -> impl Strategy<Value = Vec<u8>> {
        let unescaped =
            |line: &str| percent_encoding::percent_decode_str(&line[1..line.len() - 1].replace("\\x", "%")).collect();
        let piece = prop::sample::select(PIECES.lines().map(unescaped).collect::<Vec<Vec<u8>>>());
        let noise = any::<u8>().prop_map(|byte| vec![byte]);
        prop::collection::vec(prop_oneof![30 => piece, 1 => noise], 0..60).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3_000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]
        #[test]
        fn nothing_panics_and_every_span_is_in_its_file(choice: u8, text in text()) {
            super::audit_any(&[&[choice], text.as_slice()].concat());
        }
    }
}
