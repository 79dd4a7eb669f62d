//! Works on many units at once, in such a way that more threads do not need more memory.

use rayon::prelude::*;

use crate::limits;

/// How much text a unit may hold while it is loaded, counted in punctuation marks and lines.
#[derive(Clone, Copy)]
pub enum Room {
    /// One thread's share, while the others have units of their own.
    Shared(usize),
    /// No other unit is loaded, so only the limits on any unit apply.
    Whole,
}

/// A unit needs more than its thread's share.
#[derive(Debug)]
pub struct TooLarge;

/// Plain text has about one mark in so many bytes.
const BYTES_PER_MARK: usize = 8;

impl Room {
    pub fn holds(self, marks: usize, bytes: usize) -> bool {
        match self {
            Self::Shared(most) => marks.max(bytes / BYTES_PER_MARK) <= most,
            Self::Whole => true,
        }
    }
}

/// Does `work` on each item, in parallel. Those that are too large for that are then done one at a time.
pub fn for_each<I: Sync, T: Send>(items: &[I], work: impl Fn(&I, Room) -> Result<T, TooLarge> + Sync) -> Vec<T> {
    let room = match rayon::current_num_threads().min(items.len()) {
        0 | 1 => Room::Whole,
        threads => Room::Shared(limits::TEXT_MARKS / threads),
    };
    let tried: Vec<Result<T, TooLarge>> = items.par_iter().with_max_len(1).map(|item| work(item, room)).collect();
    let finish = |(tried, item): (Result<T, TooLarge>, &I)| tried.unwrap_or_else(|_| alone(|room| work(item, room)));
    tried.into_iter().zip(items).map(finish).collect()
}

/// Does `work` with all the room there is.
pub fn alone<T>(work: impl FnOnce(Room) -> Result<T, TooLarge>) -> T {
    work(Room::Whole).expect("no unit is too large for the whole room")
}
