//! Clusters descriptions by the Jaccard similarity of their words, without comparing every pair.

use std::collections::BTreeSet;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::text::unicode::is_unspaced;

const STOP_WORDS: &[&str] = &[
    "the", "for", "use", "any", "a", "an", "in", "of", "to", "and", "or", "with", "this", "that", "is", "are", "it",
    "on", "at", "by",
];

/// The trigger words of a description. Where a script has no spaces, each pair of characters is a word.
pub fn words(description: &str) -> BTreeSet<String> {
    all_words(description).into_iter().map(String::from).collect()
}

fn all_words(description: &str) -> Vec<CompactString> {
    let lower = if description.is_ascii() {
        description.to_ascii_lowercase()
    } else {
        description.nfkc().collect::<String>().to_lowercase()
    };
    let is_letter = |c: char| c.is_alphanumeric() || !c.is_ascii() && unicode_normalization::char::is_combining_mark(c);
    let mut words = Vec::new();
    for run in lower.split(|c: char| !is_letter(c)) {
        words.extend(
            run.split(is_unspaced)
                .filter(|word| !word.is_empty() && !STOP_WORDS.contains(word))
                .map(CompactString::new),
        );
        for unspaced in run.split(|c| !is_unspaced(c)).filter(|part| !part.is_empty()) {
            let chars: Vec<char> = unspaced.chars().collect();
            words.extend(chars.windows(chars.len().min(2)).map(CompactString::from_iter));
        }
    }
    words
}

pub fn similarity(ours: &str, theirs: &str) -> f64 {
    jaccard(&words(ours), &words(theirs))
}

pub fn jaccard(ours: &BTreeSet<String>, theirs: &BTreeSet<String>) -> f64 {
    let shared = ours.intersection(theirs).count();
    shared as f64 / (ours.len() + theirs.len() - shared).max(1) as f64
}

/// Descriptions as sorted word numbers, with the rarest words first.
pub struct Sets(Vec<Vec<u32>>);

impl Sets {
    pub fn new<'a>(descriptions: impl Iterator<Item = &'a str>) -> Self {
        let mut numbers: FxHashMap<CompactString, u32> = FxHashMap::default();
        let mut number = |word: CompactString| {
            let next = numbers.len() as u32;
            *numbers.entry(word).or_insert(next)
        };
        let mut sets: Vec<Vec<u32>> =
            descriptions.map(|description| all_words(description).into_iter().map(&mut number).collect()).collect();
        for set in &mut sets {
            set.sort_unstable();
            set.dedup();
        }
        let mut by_rarity: Vec<(usize, usize)> = (0..numbers.len()).map(|word| (0, word)).collect();
        for &word in sets.iter().flatten() {
            by_rarity[word as usize].0 += 1;
        }
        by_rarity.sort_unstable();
        let mut rank = vec![0; by_rarity.len()];
        for (&(_, word), place) in by_rarity.iter().zip(0..) {
            rank[word] = place;
        }
        for set in &mut sets {
            for word in set.iter_mut() {
                *word = rank[*word as usize];
            }
            set.sort_unstable();
        }
        Self(sets)
    }

    /// The groups of two or more that are joined by similarities of at least `percent`.
    ///
    /// Two sets can be that similar only if they share one of their few rarest words, so only those
    /// are indexed. Under each word the sets are kept by cluster, so that a crowd of near copies is
    /// passed over in one step.
    pub fn clusters(&self, percent: usize) -> Vec<Vec<usize>> {
        let sets = &self.0;
        let mut order: Vec<usize> = (0..sets.len()).collect();
        order.sort_by_key(|&index| sets[index].len());
        let mut roots = Roots((0..sets.len()).collect());
        let mut index: FxHashMap<u32, Vec<Vec<usize>>> = FxHashMap::default();
        let mut tried = vec![usize::MAX; sets.len()];
        for ours in order.into_iter().filter(|&index| !sets[index].is_empty()) {
            let set = &sets[ours];
            let prefix = |shared: usize| &set[..=set.len() - shared];
            for crowd in prefix((set.len() * percent).div_ceil(100)).iter().filter_map(|word| index.get(word)).flatten()
            {
                let mut is_near = |&theirs: &usize| {
                    std::mem::replace(&mut tried[theirs], ours) != ours && are_similar(set, &sets[theirs], percent)
                };
                if roots.find(crowd[0]) != roots.find(ours) && crowd.iter().rev().any(&mut is_near) {
                    roots.join(crowd[0], ours);
                }
            }
            // Later sets are no smaller, so they must share more of this one.
            for &word in prefix((set.len() * 2 * percent).div_ceil(100 + percent)) {
                let crowds = index.entry(word).or_default();
                let root = roots.find(ours);
                let mut kin: Vec<Vec<usize>> = crowds.extract_if(.., |crowd| roots.find(crowd[0]) == root).collect();
                kin.sort_by_key(Vec::len);
                let mut crowd = kin.pop().unwrap_or_default();
                crowd.extend(kin.into_iter().flatten().chain([ours]));
                crowds.push(crowd);
            }
        }
        let mut clusters: std::collections::BTreeMap<usize, Vec<usize>> = std::collections::BTreeMap::new();
        for index in 0..sets.len() {
            clusters.entry(roots.find(index)).or_default().push(index);
        }
        clusters.into_values().filter(|cluster| cluster.len() > 1).collect()
    }
}

fn are_similar(ours: &[u32], theirs: &[u32], percent: usize) -> bool {
    let needed = ((ours.len() + theirs.len()) * percent).div_ceil(100 + percent);
    let (mut left, mut right, mut shared) = (0, 0, 0);
    while shared < needed && shared + (ours.len() - left).min(theirs.len() - right) >= needed {
        let (a, b) = (ours[left], theirs[right]);
        (left, right, shared) = (left + usize::from(a <= b), right + usize::from(b <= a), shared + usize::from(a == b));
    }
    shared >= needed
}

/// Union and find.
struct Roots(Vec<usize>);

impl Roots {
    fn find(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, keep: usize, other: usize) {
        let (keep, other) = (self.find(keep), self.find(other));
        self.0[other] = keep;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_formula_gives_the_worked_figures() {
        let music = "müzik çal, play music, speaker, ses seviyesi, playlist";
        let home = "müzik çal, play the music, speaker status, klima, ışık";
        assert_eq!(similarity(music, home), 5.0 / 11.0);
        assert_eq!(similarity(music, &format!("{home}, ses seviyesi")), 7.0 / 11.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn the_index_finds_what_comparing_every_pair_finds(texts in prop::collection::vec("([b-j] ){0,14}", 0..30)) {
            let mut roots = Roots((0..texts.len()).collect());
            for (a, b) in (0..texts.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if similarity(&texts[a], &texts[b]) >= 0.8 {
                    roots.join(a, b);
                }
            }
            let members = |root| (0..texts.len()).filter(|&i| roots.find(i) == root).collect();
            let mut expected: Vec<Vec<usize>> = (0..texts.len()).map(members).collect();
            expected.retain(|cluster| cluster.len() > 1);
            let mut found = Sets::new(texts.iter().map(String::as_str)).clusters(80);
            expected.sort();
            found.sort();
            prop_assert_eq!(found, expected);
        }
    }
}
