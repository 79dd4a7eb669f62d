//! Reads one sentence in the context that its stance gives.

use super::stance::Reading;
use crate::extract::scan::Scan;
use crate::facts::Stance;

pub struct Reader<'a> {
    pub scan: &'a mut Scan,
    pub reading: &'a Reading<'a>,
    pub inherited: &'a mut dyn FnMut() -> Stance,
}

impl Reader<'_> {
    pub fn stance(&mut self, index: usize) -> Stance {
        self.reading.stance_at(index).max((self.inherited)())
    }

    /// Reads with the stance that the sentence takes to the token at `index`.
    pub fn at<T>(&mut self, index: usize, read: impl FnOnce(&mut Scan) -> T) -> T {
        let stance = self.stance(index);
        self.scan.with(|context| context.stance = context.stance.max(stance), read)
    }
}
