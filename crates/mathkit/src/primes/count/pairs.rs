//! The products up to x of two primes above y.

use super::prime_table::PrimeTable;
use super::tally::Tally;
use super::weight::Weight;
use crate::arithmetic::isqrt;
use crate::primes::sieving::{Pace, Segments, PRESIEVED_UP_TO};

/// The sum of g(p)·(S(x / p) − S(p − 1)) over the primes with y < p ≤ √x, given a table up to √x.
#[inline(always)]
pub(super) fn total<W: Weight>(x: u64, y: u64, table: &PrimeTable<W>) -> i128 {
    let root = isqrt(x);
    let with_partners = |p: u64, up_to_bound: u64| {
        i128::from(W::of(p)) * i128::from(up_to_bound - table.up_to(p - 1))
    };
    let larger = table.primes_down_from(root).take_while(|&p| p > y);
    let mut bounds = larger.map(|p| (p, x / p)).peekable();
    let (tabled, mut total) = (root.max(PRESIEVED_UP_TO), 0);
    while let Some((p, bound)) = bounds.next_if(|&(_, bound)| bound <= tabled) {
        total += with_partners(p, table.up_to(bound));
    }
    let (mut found, mut tally) = (table.up_to(tabled), Tally::<W>::new(Vec::new()));
    let mut segments = Segments::new(tabled + 1, x / y, Pace::Eager);
    while segments.advance() {
        tally.start = segments.base();
        segments.bytes().clone_into(&mut tally.bytes);
        let end = tally.start + 30 * tally.bytes.len() as u64;
        found = tally.add_up(found);
        while let Some((p, bound)) = bounds.next_if(|&(_, bound)| bound < end) {
            total += with_partners(p, tally.up_to(bound));
        }
    }
    total
}
