//! The judge hides an integer polynomial P and, for any k up to N, tells us how many roots it has
//! modulo k. We must say for every k up to N how many of P(1), ..., P(k) are coprime to k.
//!
//! By the Chinese remainder theorem that count is multiplicative in k. Whether a prime p divides
//! P(j) depends only on j modulo p, so with r roots modulo p the count at p^e is (p - r) p^(e-1).
//!
//! Only the primes need asking: 9,592 of them up to 10^5, within the 10,000 questions allowed.
//! None depends on an earlier reply, so they travel in batches.

use std::io::{BufRead, Write};

use mathkit::Sieve;
use protocol::Channel;

use crate::Error;

/// Plays one game.
pub fn solve(channel: &mut Channel<impl BufRead, impl Write>) -> Result<(), Error> {
    let limit: u32 = channel.read_in("N", 1..=100_000)?;
    let sieve = Sieve::new(limit);
    let primes = sieve.primes();

    let root_counts = channel.ask_all(
        primes,
        |prime| format!("? {prime}"),
        |channel, &prime| channel.read_in("a number of roots", 0..=prime),
    )?;

    let coprime_counts = sieve.multiplicative_table(1, |prime, exponent| {
        let roots = root_counts[primes.partition_point(|&smaller| u64::from(smaller) < prime)];
        (prime - u64::from(roots)) * prime.pow(exponent - 1)
    });
    Ok(channel.send_list("!", &coprime_counts[1..])?)
}
