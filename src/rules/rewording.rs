//! Lets a test replace every word that findings show to people.

use std::cell::Cell;

thread_local! {
    pub static IS_ON: Cell<bool> = const { Cell::new(false) };
}

pub fn apply(text: &str) -> String {
    if IS_ON.get() { "in other words".to_owned() } else { text.to_owned() }
}
