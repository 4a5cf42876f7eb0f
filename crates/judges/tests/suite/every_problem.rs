//! What holds for every problem, through the public interface: syntax, case files and generators.

use std::collections::HashSet;
use std::io::{self, Write};

use judges::Verdict::{self, *};
use judges::{Case, PROBLEMS};

/// The answer to this case is `1 1 3`.
fn sample() -> Case {
    judges::find("contrived-intelligence")
        .unwrap()
        .parse_case("3 2\n1 0 1")
        .unwrap()
}

/// The verdict on a script, which must not depend on how the script is cut into writes.
#[track_caller]
fn verdict(script: &[u8], then_crash: bool) -> Verdict {
    let [whole, bytewise] = [usize::MAX, 1].map(|size| {
        sample().play(|_, output| {
            for piece in script.chunks(size) {
                output.write_all(piece)?;
                output.flush()?;
            }
            if then_crash {
                return Err(io::Error::other("crash"));
            }
            Ok(())
        })
    });
    assert_eq!(whole, bytewise);
    whole.verdict
}

#[test]
fn each_script_has_one_verdict_with_a_clean_exit_and_one_with_a_crash() {
    let long_number = format!("? {}\n", "9".repeat(500));
    let endless_token = format!("? {}", "9".repeat(70_000));
    let endless_space = " ".repeat(70_000);
    let scripts: &[(&[u8], Verdict, Verdict)] = &[
        (b"? 2\n! 1 1 3\n", Accepted, RuntimeError),
        (
            b"\r\n \t?\t2 \r\n\r\n!  1\t1 3 \r\n\n",
            Accepted,
            RuntimeError,
        ),
        (b"!\n1\n1\n3\n", Accepted, RuntimeError),
        (b"! 1 1 3", Accepted, RuntimeError),
        (b"! 1 1 2\n", WrongAnswer, WrongAnswer),
        (b"! 1 1 2\njunk\n", WrongAnswer, WrongAnswer),
        (b"! 1 1 -3\n", WrongAnswer, WrongAnswer),
        (b"! 1 1 18446744073709551619\n", WrongAnswer, WrongAnswer),
        // A crash may have cut the last number short.
        (b"! 1 1 2", WrongAnswer, RuntimeError),
        (b"? -1\n", WrongAnswer, WrongAnswer),
        (long_number.as_bytes(), WrongAnswer, WrongAnswer),
        (b"", PresentationError, RuntimeError),
        (b"? 2\n", PresentationError, RuntimeError),
        (b"? -", PresentationError, RuntimeError),
        (b"! 1 1\n", PresentationError, RuntimeError),
    ];
    for &(script, clean, crashed) in scripts {
        let shown = script.escape_ascii();
        assert_eq!(
            (verdict(script, false), verdict(script, true)),
            (clean, crashed),
            "{shown}"
        );
    }
    let malformed: &[&[u8]] = &[
        b"? 02\n",
        b"? +2\n",
        b"? -0\n",
        b"? 2.0\n",
        b"? 2e0\n",
        b"?2\n",
        b"?\n",
        b"? 2 3\n",
        b"? 9 x\n",
        b"? 1 ? 2\n",
        b"2\n",
        b"? \xff\n",
        b"? \xd9\xa2\n",
        b"\xef\xbb\xbf? 2\n",
        b"? 2\0\n",
        b"! 1 1 03\n",
        b"! 1 1 3 4\n",
        b"! 1 1 3\n? 1\n",
        b"! 1 1 3\n.",
        b"prompt:",
        b"? 2x",
        endless_token.as_bytes(),
        endless_space.as_bytes(),
    ];
    for script in malformed {
        let verdicts = [verdict(script, false), verdict(script, true)];
        assert_eq!(
            verdicts,
            [PresentationError; 2],
            "{}",
            script.escape_ascii()
        );
    }
}

#[test]
fn a_missing_flush_is_idleness() {
    let outcome = sample().play(|input, output| {
        let mut line = String::new();
        input.read_line(&mut line)?;
        writeln!(output, "? 2")?;
        input.read_line(&mut line).map(drop)
    });
    assert_eq!(
        (outcome.verdict, outcome.questions),
        (IdlenessLimitExceeded, 0)
    );
}

#[test]
fn every_case_reads_back_from_its_file_however_it_is_saved() {
    for problem in PROBLEMS {
        let random = (0..200).map(|index| problem.random_case(7, index));
        for case in problem.stock_cases().into_iter().chain(random) {
            let text = case.to_string();
            let untidy = format!(
                "\u{feff}\r\n{}",
                text.replace(' ', " \t").replace('\n', "\r\n\r\n")
            );
            for saved in [&text, &untidy, text.trim_end()] {
                assert_eq!(problem.parse_case(saved).unwrap().to_string(), text);
            }
        }
    }
}

#[test]
fn simpler_cases_are_legal_and_lead_to_an_end() {
    for problem in PROBLEMS {
        for index in 0..10 {
            let mut case = problem.random_case(3, index);
            let mut seen = HashSet::new();
            loop {
                assert!(
                    seen.insert(case.to_string()),
                    "{case:?} leads back to itself"
                );
                let simpler = case.simpler();
                for candidate in simpler.iter().step_by(1 + simpler.len() / 20) {
                    problem.parse_case(&candidate.to_string()).unwrap();
                }
                let Some(next) = simpler.get(simpler.len() / 50) else {
                    break;
                };
                case = next.clone();
            }
        }
    }
}

#[test]
fn stock_names_are_distinct() {
    for problem in PROBLEMS {
        let stock = problem.stock_cases();
        assert_eq!(
            stock.iter().map(Case::name).collect::<HashSet<_>>().len(),
            stock.len()
        );
    }
}

/// People keep seeds, so these may never change.
#[test]
fn a_seed_names_the_same_cases_in_every_release() {
    let digest = |name| {
        let problem = judges::find(name).unwrap();
        let text: String = (1..=500)
            .map(|index| problem.random_case(42, index).to_string())
            .collect();
        text.bytes().fold(0_u64, |digest, byte| {
            digest.wrapping_mul(131).wrapping_add(byte.into())
        })
    };
    let digests = [
        "guess-the-modulo",
        "digit-products",
        "contrived-intelligence",
    ]
    .map(digest);
    assert_eq!(
        digests,
        [
            8690864995132062552,
            18437657736428357969,
            15507606058632578060
        ]
    );
}

#[test]
fn a_bad_case_is_refused_with_its_line_and_cause() {
    for (problem, text, message) in [
        ("guess-the-modulo", "", "line 1: the case ends before N"),
        (
            "guess-the-modulo",
            "4 7\n\n1 2\n",
            "line 3: the case ends before number 3 of 3",
        ),
        (
            "guess-the-modulo",
            "2 7\n1\n2",
            "line 3: too many values: the case is complete before `2`",
        ),
        (
            "guess-the-modulo",
            "2\r\n1\r\n1",
            "line 2: M must be an integer from 2 to 1000000000, but is `1`",
        ),
        (
            "guess-the-modulo",
            "101 7",
            "line 1: N must be an integer from 2 to 100, but is `101`",
        ),
        (
            "digit-products",
            "3\n12",
            "line 2: X must have N = 3 digits, but is `12`",
        ),
        (
            "digit-products",
            "2\n01",
            "line 2: X must not start with 0, but is `01`",
        ),
        (
            "digit-products",
            "2\n-1",
            "line 2: X must hold only digits, but is `-1`",
        ),
        (
            "contrived-intelligence",
            "5 1001",
            "line 1: D must be an integer from 0 to 1000, but is `1001`",
        ),
        (
            "contrived-intelligence",
            "5 0\n9223372036854775808",
            "line 2: coefficient 1 of 1 must be",
        ),
    ] {
        let error = judges::find(problem)
            .unwrap()
            .parse_case(text)
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_file_that_is_too_large_or_not_text_is_refused() {
    let problem = judges::find("digit-products").unwrap();
    let padded = |size: usize| [b"2\n11", &*vec![b' '; size - 4]].concat();
    let read = |bytes: &[u8]| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        let path = file.path().display().to_string();
        problem
            .read_case(file.path())
            .map_err(|error| error.to_string().replace(&path, "FILE"))
    };
    assert_eq!(read(&padded(1 << 20)).unwrap().to_string(), "2\n11\n");
    assert_eq!(
        read(&padded((1 << 20) + 1)).unwrap_err(),
        "FILE: line 2: the file goes past 1 MiB, the limit for a case"
    );
    assert_eq!(
        read(b"2\n\n\xff").unwrap_err(),
        "FILE: line 3: the file is not UTF-8 or UTF-16 text"
    );
}
