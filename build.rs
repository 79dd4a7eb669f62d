//! Lays the cl100k vocabulary out as a table that the program can use with no start-up work.

#[path = "src/syntax/tokens/table.rs"]
mod table;

use std::error::Error;
use std::path::Path;

/// The tokens that ordinary text can give.
const TOKENS: u32 = 100_256;

fn main() -> Result<(), Box<dyn Error>> {
    let vocabulary = tiktoken_rs::cl100k_base()?;
    let mut slots = vec![0; table::SLOTS];
    for rank in 0..TOKENS {
        let (mut places, mark) = table::places(&vocabulary.decode_bytes(&[rank])?);
        let free = places.find(|&place| slots[place] == 0).ok_or("the table is full")?;
        slots[free] = mark | u64::from(rank) & table::RANK;
    }
    let bytes: Vec<u8> = slots.into_iter().flat_map(u64::to_le_bytes).collect();
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("cl100k"), bytes)?;
    println!("cargo::rerun-if-changed=src/syntax/tokens/table.rs");
    Ok(())
}
