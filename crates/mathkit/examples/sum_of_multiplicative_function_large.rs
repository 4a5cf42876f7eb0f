//! The sum up to N ≤ 10¹³ of the multiplicative function with f(pᵉ) = ae + bp, modulo 469762049.

mod judge;

use std::io::{self, Write};

type Residue = mathkit::ModInt<469_762_049, u32>;

fn main() -> io::Result<()> {
    judge::run(|input, output| {
        for _ in 0..input.read::<u32>() {
            let (n, a, b): (u64, Residue, Residue) = (input.read(), input.read(), input.read());
            let at_power = |p, e| a * Residue::from(e) + b * Residue::from(p);
            let sum = mathkit::sum_multiplicative(n, Residue::from, &[a, b], at_power);
            writeln!(output, "{sum}")?;
        }
        Ok(())
    })
}
