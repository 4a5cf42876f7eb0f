//! The runner's own size and the judge's thinking are not charged to the contestant.
//!
//! These are apart from the other tests of the runner, which a swollen process would disturb.
#![cfg(not(judges_portable))]

use std::hint::black_box;
use std::time::{Duration, Instant};

use itertools::Itertools;
use judges::{Limits, Program};

const CONTESTANT: &str = env!("CARGO_BIN_EXE_test-contestant");

#[test]
fn a_large_runner_does_not_make_a_contestant_large() {
    let _ballast = black_box(vec![1_u8; 200 << 20]);
    let case = judges::find("guess-the-modulo")
        .unwrap()
        .parse_case("3 7\n3 5")
        .unwrap();
    let limits = Limits::new(Duration::from_secs(20), 32);
    let report = case
        .run(&Program::new(CONTESTANT).args(["win"]), limits)
        .unwrap();
    assert!(report.outcome.is_accepted(), "{}", report.outcome.reason);
    assert!(
        (1..16 << 10).contains(&report.peak_kib.unwrap()),
        "{:?}",
        report.peak_kib
    );
}

#[test]
fn the_judges_thinking_is_not_the_contestants_time() {
    // The judge finds roots of degree 1,000 modulo 303 primes, while the solver does next to nothing.
    let problem = judges::find("contrived-intelligence").unwrap();
    let case = problem
        .parse_case(&format!("2000 1000\n{}", (1..=1_001).join(" ")))
        .unwrap();
    let solver = Program::new(tests::executable("contrived-intelligence"));
    let started = Instant::now();
    let report = case.run(&solver, problem.limits()).unwrap();
    let elapsed = started.elapsed();
    assert!(report.outcome.is_accepted(), "{}", report.outcome.reason);
    assert!(
        report.wall_time < elapsed / 2,
        "{:?} of {elapsed:?}",
        report.wall_time
    );
    assert!(
        report.cpu_time.unwrap() < elapsed / 2,
        "{:?} of {elapsed:?}",
        report.cpu_time
    );
}
