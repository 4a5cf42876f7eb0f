//! The prefix sums of a Dirichlet inverse at each quotient of N ≤ 10¹², modulo 998244353.

mod judge;

use std::io::{self, Write};

use mathkit::{ModInt, QuotientSums};

fn main() -> io::Result<()> {
    judge::run(|input, output| {
        for _ in 0..input.read::<u32>() {
            let n = input.read();
            let sums = QuotientSums::new(n, |_| input.read::<ModInt<998_244_353, u32>>());
            for (quotient, sum) in sums.inverse().iter() {
                write!(output, "{sum}{}", if quotient < n { ' ' } else { '\n' })?;
            }
        }
        Ok(())
    })
}
