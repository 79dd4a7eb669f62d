//! Lets one thread at a time hold something that takes much memory, so that more threads do not need more.

use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

static TURN: ReentrantMutex<()> = ReentrantMutex::new(());

pub type Turn = ReentrantMutexGuard<'static, ()>;

/// Waits for the turn. Its holder may take it again.
pub fn take() -> Turn {
    TURN.lock()
}

/// The holder must not hand work to other threads, which may be waiting for the turn.
pub fn is_held() -> bool {
    TURN.is_owned_by_current_thread()
}
