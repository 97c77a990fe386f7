//! What the unit tests share.

use std::{cell::RefCell, io};

/// Configures a property test to run the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let cases =
        std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(cases);
    Config {
        cases,
        rng_seed: RngSeed::Fixed(20_270_105),
        failure_persistence: None,
        ..Config::default()
    }
}

type CheckpointAction = Box<dyn FnMut() -> io::Result<()>>;

thread_local! {
    /// What happens at each point at which a write could be cut short.
    pub static AT_CHECKPOINT: RefCell<Option<CheckpointAction>> = const { RefCell::new(None) };
}

/// Runs the action that the test has put in [`AT_CHECKPOINT`], if any.
pub fn checkpoint() -> io::Result<()> {
    AT_CHECKPOINT.with_borrow_mut(|hook| hook.as_mut().map_or(Ok(()), |hook| hook()))
}
