//! Finds the line that a model means by a quote.

use rustc_hash::FxHashSet;

use super::page::Page;

/// A shorter quote is in nearly any file.
const LEAST_CHARS: usize = 4;
/// A quote that is not exact is compared by its runs of this many letters. It must have some, and most must match.
const RUN_CHARS: usize = 4;
const LEAST_RUNS: usize = 10;
const LEAST_SHARED_PERCENT: usize = 60;

/// The line from 1 at which the quote starts, however it is wrapped. Of several, a new one.
pub fn exact_line(quote: &str, page: &Page) -> Option<usize> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let unmarked: String = quote.lines().map(|line| squeezed(line.strip_prefix('+').unwrap_or(line))).collect();
    let quotes = [squeezed(quote), unmarked];
    let mut found = Vec::new();
    for text in [page.shown(), page.text.as_str()] {
        let (mut joined, mut ends) = (String::new(), Vec::new());
        for line in text.split('\n') {
            joined += &squeezed(line);
            ends.push(joined.len());
        }
        let line_of = |at: usize| ends.partition_point(|&end| end <= at) + 1;
        for quote in quotes.iter().filter(|quote| quote.chars().count() >= LEAST_CHARS) {
            let lines = joined.match_indices(quote.as_str()).map(|(at, _)| line_of(at)..=line_of(at + quote.len() - 1));
            found.extend(lines.map(|mut lines| (*lines.start(), lines.find(|&line| page.is_new(line)))));
        }
    }
    found.iter().find_map(|(_, new)| *new).or(found.first().map(|(line, _)| *line))
}

/// The line that holds most of a quote which a model has got slightly wrong. The rest may be on the lines beside it.
pub fn nearest_line(quote: &str, page: &Page) -> Option<usize> {
    let quote = letters(quote);
    let wanted: FxHashSet<&[char]> = quote.windows(RUN_CHARS).collect();
    if wanted.len() < LEAST_RUNS {
        return None;
    }
    let shared = |text: &str| {
        let letters = letters(text);
        letters.windows(RUN_CHARS).filter(|run| wanted.contains(run)).collect::<FxHashSet<_>>().len()
    };
    let lines: Vec<&str> = page.shown().split('\n').collect();
    let best = (0..lines.len()).max_by_key(|&index| (shared(lines[index]), page.is_new(index + 1)))?;
    let passage = lines[best.saturating_sub(1)..lines.len().min(best + 2)].concat();
    (shared(&passage) * 100 >= wanted.len() * LEAST_SHARED_PERCENT).then_some(best + 1)
}

fn letters(text: &str) -> Vec<char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
