//! The digit solver against a search for another number with the same products.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::io::{self, BufReader, Read, Write};

use itertools::Itertools;
use protocol::Channel;
use solvers::digit_products::solve;

use crate::questions_to_win;

/// Answers questions truthfully, and knows nothing of which numbers can be determined.
struct Oracle {
    digits: Vec<u32>,
    to_solver: VecDeque<u8>,
    heard: String,
}

struct Shared<'o>(&'o RefCell<Oracle>);

impl Read for Shared<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().to_solver.read(buffer)
    }
}

impl Write for Shared<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().heard += std::str::from_utf8(bytes).unwrap();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let oracle = &mut *self.0.borrow_mut();
        if let Some(places) = oracle.heard.lines().last().unwrap().strip_prefix("? ") {
            let (low, high) = places
                .split(' ')
                .map(|it| it.parse::<usize>().unwrap())
                .collect_tuple()
                .unwrap();
            assert!(low < high);
            writeln!(
                oracle.to_solver,
                "{}",
                oracle.digits[low] * oracle.digits[high]
            )?;
        }
        Ok(())
    }
}

fn digits_of(number: u32) -> Vec<u32> {
    number
        .to_string()
        .chars()
        .rev()
        .flat_map(|digit| digit.to_digit(10))
        .collect()
}

fn lines_sent_for(number: u32) -> Vec<String> {
    let digits = digits_of(number);
    let oracle = RefCell::new(Oracle {
        to_solver: format!("{}\n", digits.len()).into_bytes().into(),
        digits,
        heard: String::new(),
    });
    let input = BufReader::with_capacity(8, Shared(&oracle));
    solve(&mut Channel::new(input, Shared(&oracle))).unwrap();
    oracle
        .into_inner()
        .heard
        .lines()
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_number_of_up_to_five_digits() {
    let products_of = |number: u32| {
        let digits = digits_of(number);
        let pairs = (0..digits.len()).flat_map(|high| (0..high).map(move |low| (low, high)));
        pairs
            .map(|(low, high)| digits[low] * digits[high])
            .collect_vec()
    };
    let look_alikes: HashMap<_, usize> = (10..100_000).map(products_of).counts();
    for number in 10..100_000 {
        let lines = lines_sent_for(number);
        let expected = match look_alikes[&products_of(number)] {
            1 => format!("! {number}"),
            _ => "! -1".to_owned(),
        };
        assert_eq!(lines.last(), Some(&expected), "{number}");
        assert!(lines.len() - 1 <= digits_of(number).len(), "{number}");
    }
}

#[test]
fn stock_and_generated_cases() {
    let problem = judges::find("digit-products").unwrap();
    let generated = (0..2_000).map(|index| problem.random_case(1, index));
    for case in problem.stock_cases().into_iter().chain(generated) {
        questions_to_win(&case, |mut channel| solve(&mut channel));
    }
}
