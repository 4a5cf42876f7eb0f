//! Times 9,592 one-at-a-time exchanges through the runner against two programs joined directly by
//! pipes, and how soon a missing flush is named.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use runner::{CaseFiles, Interactor, Markers, Program, Report, Style, Verdict};

const CONTESTANT: &str = env!("CARGO_BIN_EXE_test-contestant");
const INTERACTOR: &str = env!("CARGO_BIN_EXE_test-interactor");
const ROUNDS: usize = 15;

fn main() {
    let problem = judges::find("contrived-intelligence").unwrap();
    let case = problem.parse_case("1 0\n1").unwrap();
    let contestant = Program::new(CONTESTANT).args(["exchanges"]);
    let interactor = Interactor::new(Program::new(INTERACTOR).args(["exchanges"]), Style::Testlib)
        .with_markers(Markers::USUAL);
    let check = |report: Report| {
        assert_eq!(
            (report.outcome.verdict, report.outcome.questions),
            (Verdict::Accepted, 9_592)
        );
    };
    let ways: [(&str, &dyn Fn()); 4] = [
        ("joined directly", &joined_directly),
        ("our judge", &|| {
            check(case.run(&contestant, problem.limits()).unwrap())
        }),
        ("an interactor", &|| {
            check(
                interactor
                    .play(&CaseFiles::default(), &contestant, problem.limits())
                    .unwrap(),
            );
        }),
        ("missing flush", &missing_flush),
    ];

    // The ways take turns, so that a change in the machine's load falls on all of them.
    let mut times = ways.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for ((_, way), times) in ways.iter().zip(&mut times) {
            let started = Instant::now();
            way();
            times.push(started.elapsed());
        }
    }
    times
        .iter_mut()
        .for_each(|times: &mut Vec<Duration>| times.sort());
    let direct = times[0][ROUNDS / 2];
    for ((name, _), times) in ways.iter().zip(&times) {
        let (least, median, most) = (times[0], times[ROUNDS / 2], times[ROUNDS - 1]);
        print!("{name:<16} median {median:>5.0?} (from {least:.0?} to {most:.0?})");
        match *name {
            "missing flush" => println!(),
            _ => println!(", {:.2} times direct", median.div_duration_f64(direct)),
        }
    }
}

fn joined_directly() {
    let mut judge = Command::new(INTERACTOR)
        .arg("exchanges")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let contestant = Command::new(CONTESTANT)
        .arg("exchanges")
        .stdin(judge.stdout.take().unwrap())
        .stdout(judge.stdin.take().unwrap())
        .status();
    assert!(judge.wait().unwrap().success() && contestant.unwrap().success());
}

fn missing_flush() {
    let problem = judges::find("guess-the-modulo").unwrap();
    let contestant = Program::new(CONTESTANT).args(["no-flush"]);
    let report = problem.stock_cases()[0]
        .run(&contestant, problem.limits())
        .unwrap();
    assert_eq!(report.outcome.verdict, Verdict::IdlenessLimitExceeded);
}
