//! The runner's own size and the judge's thinking are not charged to the contestant.
//!
//! These are apart from the other tests of the runner, which a swollen process would disturb.

use std::hint::black_box;
use std::time::{Duration, Instant};

use runner::{EmbeddedJudge, Limits, OutputState, Program};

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

const QUESTIONS: u32 = 50;
const TIME_FOR_A_REPLY: Duration = Duration::from_millis(10);

/// Echoes each line after a pause, and accepts anything.
#[derive(Default)]
struct SlowJudge {
    replies: Vec<u8>,
}

impl EmbeddedJudge for SlowJudge {
    fn hear(&mut self, bytes: &[u8]) {
        std::thread::sleep(TIME_FOR_A_REPLY);
        self.replies.extend(bytes);
    }

    fn hear_end(&mut self, _is_whole: bool) {}

    fn take_replies(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.replies)
    }

    fn has_fault(&self) -> bool {
        false
    }

    fn has_answer(&self) -> bool {
        false
    }

    fn has_refused(&self) -> bool {
        false
    }

    fn output_state(&self) -> OutputState {
        OutputState::Answered
    }

    fn questions(&self) -> usize {
        0
    }
}

#[test]
fn the_judges_thinking_is_not_the_contestants_time() {
    let contestant = Program::new(CONTESTANT).args([format!("ask-{QUESTIONS}-times")]);
    let started = Instant::now();
    let report = runner::play_embedded(
        SlowJudge::default(),
        &contestant,
        Limits::of_statement(20, 64),
    )
    .unwrap();
    assert!(report.outcome.is_accepted(), "{}", report.outcome.reason);
    // The two share the time that has passed, however long a loaded machine makes that.
    let (thinking, passed) = (TIME_FOR_A_REPLY * QUESTIONS, started.elapsed());
    assert!(
        report.wall_time + thinking <= passed,
        "{:?} of {passed:?}",
        report.wall_time
    );
}
