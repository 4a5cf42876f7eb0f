//! The judge of Contrived Intelligence (Codeforces Gym 105461 G).
//!
//! P is a hidden polynomial. `? k` counts the values among P(1), …, P(k) that k divides. The
//! answer gives, for each k up to N, how many of those values are coprime to k.

mod cases;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use crate::author::{Contestant, Fault, Judge, Limits, Problem};

pub(super) const PROBLEM: Problem = Problem::new::<Hidden>(NAME, Limits::of_statement(2, 512));

const NAME: &str = "contrived-intelligence";
const SIZES: RangeInclusive<u64> = 1..=100_000;
const DEGREES: RangeInclusive<usize> = 0..=1_000;
const QUESTION_LIMIT: usize = 10_000;

struct Hidden {
    /// N, the largest k.
    size: u64,
    /// The coefficients of P, from the constant term up.
    coefficients: Vec<i64>,
}

struct ResidueCounter {
    coefficients: Vec<i128>,
    /// The number of roots modulo each k, once something has needed it.
    root_counts: Vec<Option<u64>>,
}

impl ResidueCounter {
    fn new(hidden: &Hidden) -> Self {
        Self {
            coefficients: hidden.coefficients.iter().map(|&c| c.into()).collect(),
            root_counts: vec![None; hidden.size as usize + 1],
        }
    }

    fn root_count(&mut self, modulus: u64) -> u64 {
        *self.root_counts[modulus as usize]
            .get_or_insert_with(|| mathkit::count_roots(&self.coefficients, modulus))
    }

    /// Each prime factor p of k independently rules out the residues that are roots modulo p.
    ///
    /// The factors come from trial division, so that no table is shared with the solver.
    fn coprime_count(&mut self, k: u64) -> u64 {
        let (mut count, mut unfactored) = (k, k);
        let mut divisor = 2;
        while unfactored > 1 {
            if divisor * divisor > unfactored {
                divisor = unfactored;
            }
            if unfactored.is_multiple_of(divisor) {
                count = count / divisor * (divisor - self.root_count(divisor));
                while unfactored.is_multiple_of(divisor) {
                    unfactored /= divisor;
                }
            }
            divisor += 1 + divisor % 2;
        }
        count
    }
}

impl Judge for Hidden {
    async fn play(&self, contestant: &mut Contestant) -> Result<(), Fault> {
        contestant.limit_questions(QUESTION_LIMIT);
        contestant.tell(self.size);

        let mut counter = ResidueCounter::new(self);
        while let Some([k]) = contestant.question(["k"]).await {
            contestant.tell(counter.root_count(k.within(1..=self.size)?));
        }
        for k in 1..=self.size {
            let answer = contestant.integer("a count").await;
            let count = counter.coprime_count(k);
            if !answer.equals(count) {
                let truth = format!("P(j) is coprime to {k} for {count} of j = 1..{k}");
                let reason = format!("answered {answer} for k = {k}, but {truth}");
                return Err(Fault::wrong(reason));
            }
        }
        Ok(())
    }
}
