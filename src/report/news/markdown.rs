//! The part of the comment that says what changed. What does not fit on a screen is folded, and not dropped.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::{Entry, Line, Rank, minor_title};
use crate::limits;
use crate::report::escape::{code, prose};
use crate::text::{clip, count, paths, visible};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Placing {
    Open,
    Folded,
    /// There is no room for it.
    Left,
}

pub struct Section<'a> {
    entries: Vec<Entry<'a>>,
    /// Each line of each entry, as Markdown.
    items: Vec<Vec<String>>,
    /// Entries from here on changed only in wording or version.
    minor: usize,
    open_lines: usize,
}

impl<'a> Section<'a> {
    /// `diff_url` is the page that shows the change. At most `open_lines` are shown unfolded.
    pub fn new(entries: Vec<Entry<'a>>, diff_url: Option<&str>, open_lines: usize) -> Self {
        let items = entries.iter().map(|entry| entry.lines.iter().map(|line| item(line, diff_url)).collect()).collect();
        Self { minor: entries.partition_point(|entry| !entry.is_minor()), entries, items, open_lines }
    }

    pub fn render(&self, room: usize) -> String {
        let mut placings = self.fit(room);
        // With nothing graver to tell, the words that changed are the news.
        let open = if self.minor == 0 { self.entries.len() } else { self.minor };
        self.unfold(&mut placings[..open]);
        let mut out = String::new();
        if self.minor == 0 && !self.entries.is_empty() {
            let _ = write!(out, "{}.\n\n", minor_title(&self.entries, true));
        }
        out += &self.list(&placings, 0..open, Placing::Open);
        let hidden = placings[..open].iter().filter(|lines| lines[0] != Placing::Open).count();
        let folded = placings[..open].iter().flat_map(|lines| &lines[1..]).filter(|it| **it == Placing::Folded).count();
        let title = match (folded, hidden) {
            (_, 0) => count(folded, "more line"),
            _ => format!("{}, and {}", count(hidden, "more unit"), count(folded, "more line")),
        };
        out += &details(&title, &self.list(&placings, 0..open, Placing::Folded));
        if open < self.entries.len() {
            let title = minor_title(&self.entries[open..], false);
            out += &details(&title, &self.list(&placings, open..self.entries.len(), Placing::Folded));
        }
        let left = placings.iter().flatten().filter(|placing| **placing == Placing::Left).count();
        if left > 0 {
            let _ =
                write!(out, "… and {} that do not fit. `--format json` has them all.\n\n", count(left, "more line"));
        }
        out
    }

    /// Places the title and then each line of each entry. What the change brings in has the first claim on `room`.
    fn fit(&self, room: usize) -> Vec<Vec<Placing>> {
        let mut placings: Vec<_> = self.entries.iter().map(|it| vec![Placing::Left; 1 + it.lines.len()]).collect();
        let titles: Vec<usize> = self.entries.iter().map(|entry| title(entry).len()).collect();
        let mut order = self.by_rank(self.entries.len());
        order.sort_by_key(|&(_, entry, at)| at == 0 || !self.entries[entry].lines[at - 1].is_gain);
        // An open entry's title may stand in the fold too.
        let mut room =
            room.saturating_sub(limits::COMMENT_FRAME_BYTES + titles.iter().take(self.open_lines).sum::<usize>());
        for (_, entry, at) in order {
            let own = at.checked_sub(1).map_or(0, |line| self.items[entry][line].len());
            let bytes = own + if placings[entry][0] == Placing::Left { titles[entry] + 1 } else { 0 };
            if let Some(rest) = room.checked_sub(bytes) {
                (room, placings[entry][0], placings[entry][at]) = (rest, Placing::Folded, Placing::Folded);
            }
        }
        placings
    }

    /// The rank, entry and place of each line of the first `entries`. An entry with no line has its title's, 0.
    fn by_rank(&self, entries: usize) -> Vec<(Rank, usize, usize)> {
        let mut order = Vec::new();
        for (index, entry) in self.entries[..entries].iter().enumerate() {
            order.push((entry.rank(), index, entry.lines.len().min(1)));
            order.extend(entry.lines.iter().zip(1..).skip(1).map(|(line, at)| (line.rank, index, at)));
        }
        order.sort();
        order
    }

    /// Opens the riskiest lines. Each unit, and each rank within it, gets a few before any gets more.
    fn unfold(&self, placings: &mut [Vec<Placing>]) {
        let (order, mut left) = (self.by_rank(placings.len()), self.open_lines);
        let few = limits::OPEN_LINES_OF_A_UNIT;
        let share = (self.open_lines / placings.len().max(1)).max(few);
        for is_first_round in [true, false] {
            let (mut of_entry, mut of_rank) = (vec![0; placings.len()], FxHashMap::default());
            for &(rank, entry, at) in &order {
                let alike = of_rank.entry((entry, rank)).or_insert(0);
                let has_had_its_turn = if is_first_round {
                    of_entry[entry] >= share || *alike >= few
                } else {
                    matches!(rank, Rank::Sample | Rank::Aside | Rank::Label)
                };
                let cost = 1 + usize::from(at > 0 && placings[entry][0] != Placing::Open);
                if placings[entry][at] != Placing::Folded || has_had_its_turn || cost > left {
                    continue;
                }
                (placings[entry][0], placings[entry][at]) = (Placing::Open, Placing::Open);
                left -= cost;
                of_entry[entry] += 1;
                *alike += 1;
            }
        }
        // A fold takes a line itself, and a click.
        let folded: Vec<_> = placings.iter_mut().flatten().filter(|it| **it == Placing::Folded).collect();
        if folded.len() <= 2 {
            for placing in folded {
                *placing = Placing::Open;
            }
        }
    }

    fn list(&self, placings: &[Vec<Placing>], entries: std::ops::Range<usize>, wanted: Placing) -> String {
        let mut out = String::new();
        for index in entries.filter(|&index| placings[index].contains(&wanted)) {
            out += &title(&self.entries[index]);
            let items = self.items[index].iter().zip(&placings[index][1..]);
            out.extend(items.filter(|(_, placing)| **placing == wanted).map(|(item, _)| item.as_str()));
            out.push('\n');
        }
        out
    }
}

fn title(entry: &Entry<'_>) -> String {
    format!("**{}** ({})\n", prose(&entry.names()), prose(&entry.status()))
}

fn details(title: &str, inside: &str) -> String {
    if inside.is_empty() {
        String::new()
    } else {
        format!("<details><summary>{title}</summary>\n\n{inside}</details>\n\n")
    }
}

fn item(line: &Line, diff_url: Option<&str>) -> String {
    let Some(spot) = &line.spot else { return format!("- {}\n", prose(&line.text)) };
    let label = code(&format!("{}:{}", clip(&visible(paths::name(&spot.path)), limits::WORD_CHARS), spot.line));
    let place = diff_url.map_or_else(
        || label.clone(),
        |url| {
            // GitHub names a file in a diff by the hash of its path.
            let hash: String = Sha256::digest(&spot.path).iter().map(|byte| format!("{byte:02x}")).collect();
            format!("[{label}]({url}#diff-{hash}{}{})", if line.is_at_base { 'L' } else { 'R' }, spot.line)
        },
    );
    format!("- {} <sub>{place}</sub>\n", prose(&line.text))
}
