//! Testing, listing and counting primes.

use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use mathkit::*;

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;
use crate::values::{check_lines, or_none};

#[test]
fn is_prime_matches_a_sieve_and_miller_rabin() {
    assert!((0..=5_000_000)
        .filter(|&n| is_prime(n))
        .eq(naive::primes(0, 5_000_000)));
    let mut inputs = Inputs::new();
    for n in (0..100_000)
        .map(|_| inputs.any())
        .chain(u64::MAX - 5000..=u64::MAX)
    {
        assert_eq!(is_prime(n), naive::is_prime(n), "{n}");
    }
}

#[test]
fn pseudoprimes_are_composite() {
    // The least that fool the first few prime bases, and the squares of the Wieferich primes.
    let published = [
        2047,
        1_373_653,
        25_326_001,
        3_215_031_751,
        2_152_302_898_747,
        3_474_749_660_383,
        341_550_071_728_321,
        3_825_123_056_546_413_051,
    ];
    for n in published
        .into_iter()
        .chain([1093 * 1093, 3511 * 3511, (1093u64 * 3511).pow(2)])
    {
        assert!(!is_prime(n), "{n}");
    }
    // Products p·(k(p − 1) + 1) often pass base 2, and products p·(p + 2) a Lucas test.
    let mut fooled_base_two = 0;
    for start in [300, 1 << 20, 1 << 26, 1 << 30, 3_036_000_000] {
        for p in naive::primes(start, start + 300_000) {
            for n in (2..6)
                .map(|k| k * (p - 1) + 1)
                .chain([p + 2])
                .filter_map(|q| q.checked_mul(p))
            {
                assert!(!is_prime(n), "{n}");
                fooled_base_two += u32::from(naive::passes_miller_rabin(n, 2));
            }
        }
    }
    assert!(fooled_base_two > 1000);
}

#[test]
fn every_small_window() {
    let all = naive::primes(0, 500);
    for first in 0..260 {
        for last in 0..260 {
            let expected = all.iter().copied().filter(|p| (first..=last).contains(p));
            assert!(primes(first..=last).eq(expected), "{first}..={last}");
        }
    }
}

#[test]
fn every_form_of_range_at_both_ends_of_u64() {
    for (window, top) in [(0..=200, false), (u64::MAX - 200..=u64::MAX, true)] {
        let all: Vec<u64> = window.clone().filter(|&n| naive::is_prime(n)).collect();
        let points = [
            *window.start(),
            all[0],
            all[0] + 1,
            all[1],
            all[all.len() - 1],
            *window.end(),
        ];
        let bounds: Vec<_> = points
            .into_iter()
            .flat_map(|n| [Included(n), Excluded(n)])
            .collect();
        for &one in &bounds {
            let open = if top {
                (one, Unbounded)
            } else {
                (Unbounded, one)
            };
            for range in bounds.iter().map(|&other| (one, other)).chain([open]) {
                assert!(
                    primes(range).eq(all.iter().copied().filter(|p| range.contains(p))),
                    "{range:?}"
                );
            }
        }
    }
}

#[test]
fn windows_that_end_at_a_prime_square_or_a_segment_end() {
    let all = naive::primes(0, 20_000_000);
    let squares = all.iter().map(|p| p * p).take(200);
    let segment_ends = (0..16).map(|doublings| 150 + 30 * 16 * ((1 << doublings) - 1));
    for last in squares
        .chain(segment_ends)
        .flat_map(|n| [n - 1, n, n + 1, n + 31])
    {
        let expected = &all[..all.partition_point(|&p| p <= last)];
        assert!(primes(..=last).eq(expected.iter().copied()), "..={last}");
    }
    assert!(primes(..).take(all.len()).eq(all));
    for prime in [8191, 8209, 262_139, 262_147, 1_000_003] {
        let (first, last) = (prime * prime - 3_000_000, prime * prime);
        assert!(
            primes(first..=last).eq(naive::primes(first, last)),
            "{prime}"
        );
    }
}

/// Long enough to pass from a partial sieve to a full one, and through segments of full size.
#[test]
fn long_windows_far_out() {
    for first in [68_710_000_000, 10u64.pow(12), 10u64.pow(14) + 17] {
        let last = first + 18_000_000;
        assert!(
            primes(first..=last).eq(naive::primes(first, last)),
            "{first}"
        );
    }
}

#[test]
fn short_windows_at_every_height() {
    let mut inputs = Inputs::new();
    let seeded = (0..300).map(|_| (inputs.any(), inputs.below(3000)));
    for (last, len) in seeded.chain([(u64::MAX, 400_000), (1 << 63, 100_000)]) {
        let window = last.saturating_sub(len)..=last;
        assert!(
            primes(window.clone()).eq(window.filter(|&n| naive::is_prime(n))),
            "{last} {len}"
        );
    }
}

#[test]
fn open_ranges_are_lazy() {
    for first in (0..64).map(|bits| 1 << bits) {
        assert!(primes(first..)
            .take(10)
            .eq((first..).filter(|&n| naive::is_prime(n)).take(10)));
    }
}

#[test]
fn both_ends_meet_without_a_gap_or_a_repeat() {
    let mut inputs = Inputs::new();
    for _ in 0..400 {
        let last = inputs.any() >> (inputs.below(2) * 30);
        let window = last.saturating_sub(inputs.below(4000))..=last;
        let expected: Vec<u64> = window.clone().filter(|&n| naive::is_prime(n)).collect();
        let (mut expected, mut found) = (expected.into_iter(), primes(window));
        let from_front = inputs.below(9);
        for _ in 0..expected.len() + 4 {
            if inputs.below(8) < from_front {
                assert_eq!(found.next(), expected.next(), "{last}");
            } else {
                assert_eq!(found.next_back(), expected.next_back(), "{last}");
            }
        }
    }
}

#[test]
fn long_ranges_run_backwards_and_lazily() {
    for (first, last) in [(0, 20_000_000), (10u64.pow(12), 10u64.pow(12) + 3_000_000)] {
        let expected = naive::primes(first, last).into_iter().rev();
        assert!(primes(first..=last).rev().eq(expected), "{first}");
    }
    for last in (0..64).map(|bits| u64::MAX >> bits) {
        let expected = (0..=last).rev().filter(|&n| naive::is_prime(n));
        assert!(primes(..=last).rev().take(10).eq(expected.take(10)));
    }
    assert_eq!(primes(..).last(), Some(u64::MAX - 58));
    // A gap of 1550, which is the widest, takes several stretches to cross.
    let before_gap = 18_361_375_334_787_046_697;
    assert_eq!(primes(..before_gap + 1550).next_back(), Some(before_gap));
}

#[test]
fn a_clone_goes_on_from_the_same_place() {
    let (first, last) = (10u64.pow(12), 10u64.pow(12) + 18_000_000);
    let all = naive::primes(first, last);
    let (mut found, mut expected) = (primes(first..=last), all.iter().copied());
    for skipped in [0, 100, 200_000] {
        assert_eq!(found.nth(skipped), expected.nth(skipped));
        assert_eq!(found.nth_back(5), expected.nth_back(5));
        assert!(found.clone().eq(expected.clone()), "{skipped}");
    }
}

#[test]
fn count_primes_matches_a_sieve() {
    let all = naive::primes(0, 20_000_000);
    let powers = all[..600]
        .iter()
        .flat_map(|p| [2, 3, 4].map(|exponent| p.pow(exponent)));
    let mut inputs = Inputs::new();
    let seeded = (0..500).map(|_| inputs.below(20_000_000));
    for n in (0..20_000)
        .chain(powers.flat_map(|n| [n - 1, n]))
        .chain(seeded)
        .filter(|&n| n <= 20_000_000)
    {
        assert_eq!(
            count_primes(n),
            all.partition_point(|&p| p <= n) as u64,
            "{n}"
        );
    }
}

#[test]
fn count_primes_matches_published_values() {
    assert_eq!(count_primes(1 << 32), 203_280_221);
    assert_eq!(count_primes(10u64.pow(11)), 4_118_054_813);
    assert_eq!(count_primes(10u64.pow(12)), 37_607_912_018);
    assert_eq!(count_primes(10u64.pow(13)), 346_065_536_839);
}

/// OEIS A006880 and A046731.
#[test]
#[ignore = "slow"]
fn the_largest_counts_and_sums_match_published_values() {
    assert_eq!(
        sum_primes(10u64.pow(14)),
        157_589_260_710_736_940_541_561_021
    );
    assert_eq!(count_primes(10u64.pow(16)), 279_238_341_033_925);
}

#[test]
fn counts_and_sums_far_out_differ_by_the_primes_between() {
    let mut inputs = Inputs::new();
    for bits in 25..38 {
        // Leaves change kind, and the tables end, at the powers of numbers.
        let [square, cube] = [2, 3].map(|degree| inputs.prime(bits / degree).pow(degree));
        for last in [inputs.with_bits(bits), square, cube] {
            let first = last - inputs.below(100_000);
            let between = naive::primes(first, last);
            let count = count_primes(last) - count_primes(first - 1);
            assert_eq!(count, between.len() as u64, "{first} {last}");
            let sum = sum_primes(last) - sum_primes(first - 1);
            assert_eq!(sum, between.iter().sum::<u64>().into(), "{first} {last}");
        }
    }
}

#[test]
fn is_prime_is_exact_around_the_end_of_32_bits() {
    let (first, last) = ((1 << 32) - 1_000_000, (1 << 32) + 100_000);
    assert!((first..=last)
        .filter(|&n| is_prime(n))
        .eq(naive::primes(first, last)));
}

/// A composite that passes base 2 is p·q, where p is its least prime and q is 1 modulo the order of
/// 2 modulo p. So this tries every one that trial division leaves, and proves the second bases.
#[test]
fn no_32_bit_pseudoprime_to_base_two_is_prime() {
    for p in naive::primes(314, 1 << 16) {
        let order = multiplicative_order(2, p).unwrap();
        let step = p * order * (1 + order % 2);
        let mut n = p * p;
        while n < 1 << 32 {
            assert!(!is_prime(n), "{n}");
            n += step;
        }
    }
}

#[test]
fn neighbours_skip_no_prime() {
    for pair in naive::primes(0, 20_000).windows(2) {
        assert!((pair[0]..pair[1]).all(|n| next_prime(n) == Some(pair[1])));
        assert!((pair[0] + 1..=pair[1]).all(|n| prev_prime(n) == Some(pair[0])));
    }
    assert_eq!([0, 1, 2].map(prev_prime), [None; 3]);
    assert_eq!([u64::MAX - 58, u64::MAX].map(next_prime), [None; 2]);
    assert_eq!(prev_prime(u64::MAX), Some(u64::MAX - 58));
    check_lines("next_prime", 46, |words| {
        or_none(next_prime(words[0].parse().unwrap()))
    });
    check_lines("prev_prime", 46, |words| {
        or_none(prev_prime(words[0].parse().unwrap()))
    });
}

#[test]
fn nth_prime_matches_a_sieve() {
    let all = naive::primes(0, 2_000_000);
    for n in (1..1000).chain((1..all.len()).step_by(499)) {
        assert_eq!(nth_prime(n as u64), all[n - 1], "{n}");
    }
    assert_eq!(nth_prime(10_000_000_000), 252_097_800_623);
    check_lines("nth_prime", 23, |words| {
        nth_prime(words[0].parse().unwrap()).to_string()
    });
    assert_panics("nth_prime counts from 1", || nth_prime(0));
    assert_panics("nth_prime reaches at most 10^17", || {
        nth_prime(2_623_557_157_654_234)
    });
}

/// Sieving primes above 2²⁵ join in the middle, and are listed again for a second window.
#[test]
fn a_long_range_across_two_to_the_fifty() {
    let count = primes((1 << 50) - 20_000_000..=(1 << 50) + 170_000_000).count();
    // Counted by primesieve 11.
    assert_eq!(count, 5_481_698);
}
