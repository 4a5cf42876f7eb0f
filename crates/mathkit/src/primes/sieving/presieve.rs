//! Crosses out the multiples of the smallest primes with repeating patterns, many bytes at a time.

use std::iter;
use std::sync::OnceLock;

use super::wheel::cross_out;
use crate::primes::trial_division::SMALL_PRIMES;

/// Every prime up to this is crossed out by the wheel or a pattern, the prime itself included.
pub(crate) const PRESIEVED_UP_TO: u64 = 163;

/// The primes that the sieve takes for granted, and so never reports.
pub(crate) fn presieved_primes() -> impl Iterator<Item = u64> {
    let odd = SMALL_PRIMES.iter().map(|small| small.prime);
    iter::once(2)
        .chain(odd)
        .take_while(|&prime| prime <= PRESIEVED_UP_TO)
}

/// The primes of each pattern. Its period in bytes is their product.
const GROUPS: [&[usize]; 16] = [
    &[7, 23, 37],
    &[11, 19, 31],
    &[13, 17, 29],
    &[41, 163],
    &[43, 157],
    &[47, 151],
    &[53, 149],
    &[59, 139],
    &[61, 137],
    &[67, 131],
    &[71, 127],
    &[73, 113],
    &[79, 109],
    &[83, 107],
    &[89, 103],
    &[97, 101],
];

/// Applies every pattern to `bytes`, which start at byte `position` of the whole number line.
pub(super) fn presieve(bytes: &mut [u8], position: u64) {
    static PATTERNS: OnceLock<[Vec<u8>; 16]> = OnceLock::new();
    // Four at a time, to load and store each byte a quarter as often.
    for four in PATTERNS.get_or_init(|| GROUPS.map(pattern)).chunks_exact(4) {
        let mut done = 0;
        while done < bytes.len() {
            let [a, b, c, d] = [0, 1, 2, 3].map(|index| {
                let phase = (position + done as u64) % four[index].len() as u64;
                &four[index][phase as usize..]
            });
            let run = bytes[done..].iter_mut().zip(a).zip(b).zip(c).zip(d);
            done += run.len();
            run.for_each(|((((byte, a), b), c), d)| *byte &= a & b & c & d);
        }
    }
}

fn pattern(primes: &[usize]) -> Vec<u8> {
    let mut bytes = vec![u8::MAX; primes.iter().product()];
    for &prime in primes {
        cross_out(&mut bytes, 0, prime);
    }
    bytes
}
