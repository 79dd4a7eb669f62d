//! The layout of the vocabulary, shared with `build.rs`: a hash table whose slots hold a mark and a rank.

pub const SLOTS: usize = 1 << 18;
pub const RANK: u64 = (1 << 17) - 1;

/// The slots in which to look for a token, and the bits above [`RANK`] that tell it from others.
pub fn places(token: &[u8]) -> (impl Iterator<Item = usize> + use<>, u64) {
    // Not a crate's hash, which may differ between the machine that builds and the one that runs.
    let mix = |hash: u64, &byte: &u8| (hash.rotate_left(23) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let hash = token.iter().fold(1, mix);
    let first = (hash >> 46) as usize;
    ((first..first + SLOTS).map(|place| place % SLOTS), (hash | 1) << 17)
}
