//! The polynomial solver against its judge and against the statement's samples.

use protocol::Channel;
use solvers::contrived_intelligence::solve;

use crate::questions_to_win;

fn dialogue(judge_says: &str) -> String {
    let mut sent = Vec::new();
    let mut channel = Channel::new(judge_says.as_bytes(), &mut sent);
    solve(&mut channel).unwrap();
    String::from_utf8(sent).unwrap()
}

#[test]
fn the_samples_get_their_published_answers() {
    assert_eq!(dialogue("3 1 0"), "? 2\n? 3\n! 1 1 3\n");
    // 3x^3 + 2 has one root modulo 2, none modulo 3 and one modulo 5.
    assert_eq!(dialogue("6 1 0 1"), "? 2\n? 3\n? 5\n! 1 1 3 2 4 3\n");
    assert_eq!(dialogue("1"), "! 1\n");
}

#[test]
fn stock_and_generated_cases() {
    let problem = judges::find("contrived-intelligence").unwrap();
    let generated = (0..100).map(|index| problem.random_case(1, index));
    let cases = problem.stock_cases().into_iter().chain(generated);
    let questions = cases.map(|case| questions_to_win(&case, |mut channel| solve(&mut channel)));
    assert_eq!(questions.max(), Some(9_592));
}
