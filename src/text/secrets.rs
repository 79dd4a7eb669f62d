//! Finds credentials by the shapes that their issuers give them.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::{Span, contains_any};

/// A credential in a text.
pub struct Secret {
    pub span: Span,
    /// The part after the issuer's prefix, which is never shown.
    pub private: Span,
    pub kind: &'static str,
}

impl Secret {
    pub fn is_key_block(&self) -> bool {
        self.kind == KEY_BLOCK
    }
}

/// Prefix, least number of characters after it, and what it is.
const SHAPES: &[(&str, usize, &str)] = &[
    ("ghp_", 36, "GitHub token"),
    ("gho_", 36, "GitHub token"),
    ("ghs_", 36, "GitHub token"),
    ("ghu_", 36, "GitHub token"),
    ("ghr_", 36, "GitHub token"),
    ("github_pat_", 60, "GitHub token"),
    ("glpat-", 20, "GitLab token"),
    ("AKIA", 16, "AWS access key"),
    ("ASIA", 16, "AWS access key"),
    ("sk-ant-", 40, "Anthropic API key"),
    ("sk-", 32, "API key"),
    ("sk_live_", 20, "Stripe key"),
    ("rk_live_", 20, "Stripe key"),
    ("xoxb-", 24, "Slack token"),
    ("xoxp-", 24, "Slack token"),
    ("AIza", 35, "Google API key"),
    ("npm_", 36, "npm token"),
    ("pypi-AgE", 50, "PyPI token"),
    ("hf_", 34, "Hugging Face token"),
    ("nvapi-", 50, "NVIDIA API key"),
    ("dop_v1_", 64, "DigitalOcean token"),
    ("shpat_", 32, "Shopify token"),
    (PRIVATE_KEY, 64, KEY_BLOCK),
];
const KEY_BLOCK: &str = "private key";
const PRIVATE_KEY: &str = "PRIVATE KEY-----";

static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let prefixes = SHAPES.iter().map(|shape| shape.0);
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(prefixes).expect("the prefixes are constants")
});

/// Everything in `text` that has a credential's shape, real or not.
pub fn find(text: &str) -> impl Iterator<Item = Secret> {
    let mut done = 0;
    PREFIXES.find_iter(text).filter_map(move |found| {
        let (prefix, least, kind) = SHAPES[found.pattern().as_usize()];
        let key = prefix == PRIVATE_KEY;
        if found.start() < done || !key && text[..found.start()].ends_with(|c: char| c.is_ascii_alphanumeric()) {
            return None;
        }
        let extra: &[u8] = if key { b"+/=\n\\ " } else { b"_-" };
        let length = text[found.end()..].bytes().take_while(|b| b.is_ascii_alphanumeric() || extra.contains(b)).count();
        done = found.end() + length;
        (length >= least).then(|| Secret { span: found.start()..done, private: found.end()..done, kind })
    })
}

/// Whether a value was plainly typed for show: a marker, a run or a count, or words.
pub fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let markers = ["example", "xxxx", "your", "sample", "dummy", "fake", "test", "redacted", "replace", "placeholder"];
    let steps = lower.as_bytes().windows(2).filter(|pair| pair[1].wrapping_sub(pair[0]) <= 1).count();
    let longest_run = value.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max().unwrap_or(0);
    let mixed = value.contains(|c: char| c.is_ascii_digit()) || lower != value && value.to_ascii_uppercase() != value;
    contains_any(&lower, &markers)
        || contains_any(&lower, &["123456", "abcdef"])
        || steps * 3 > value.len()
        || longest_run < 12
        || !mixed
}
