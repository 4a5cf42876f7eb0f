//! The Bernoulli numbers B₀ to B_N, for N ≤ 500,000, modulo 998244353.
//!
//! Bₙ / n! is the coefficient of xⁿ in x / (eˣ − 1), so this inverts the series (eˣ − 1) / x.

mod judge;

use std::io::{self, Write};

use mathkit::{convolve, Factorials};

type Residue = mathkit::ModInt<998_244_353, u32>;

/// The first terms of 1 / `series`, which starts with 1. Newton's method doubles them at each step.
fn inverse(series: &[Residue]) -> Vec<Residue> {
    if series.len() == 1 {
        return series.to_vec();
    }
    let mut known = inverse(&series[..(series.len() + 1) / 2]);
    let error = &convolve(series, &known)[known.len()..series.len()];
    let correction = convolve(error, &known);
    known.extend(correction[..error.len()].iter().map(|term| -term));
    known
}

fn main() -> io::Result<()> {
    judge::run(|input, output| {
        let last: usize = input.read();
        let table = Factorials::<Residue>::new(last + 1);
        let series: Vec<Residue> = (1..=last + 1).map(|n| table.inverse_factorial(n)).collect();
        for (n, term) in inverse(&series).into_iter().enumerate() {
            let separator = if n < last { ' ' } else { '\n' };
            write!(output, "{}{separator}", term * table.factorial(n))?;
        }
        Ok(())
    })
}
