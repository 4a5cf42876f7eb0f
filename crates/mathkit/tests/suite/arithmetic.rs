//! Gcds, modular arithmetic, the Chinese remainder theorem and floor sums.

use mathkit::*;

use crate::inputs::Inputs;
use crate::naive;
use crate::values::{check_lines, or_none, spaced};

fn pairs() -> impl Iterator<Item = (u64, u64)> {
    let mut inputs = Inputs::new();
    let grid = (0..130).flat_map(|a| (0..130).map(move |b| (a, b)));
    grid.chain((0..100_000).map(move |_| (inputs.any(), inputs.any())))
}

#[test]
fn gcd_lcm_and_bezout_coefficients() {
    for (a, b) in pairs() {
        let divisor = naive::gcd(a, b);
        assert_eq!(gcd(a, b), divisor, "{a} {b}");
        let multiple = u128::from(a) * u128::from(b) / u128::from(divisor.max(1));
        assert_eq!(lcm(a, b), multiple.try_into().ok(), "{a} {b}");

        let (found, x, y) = ext_gcd(a, b);
        let combination = i128::from(a) * i128::from(x) + i128::from(b) * i128::from(y);
        assert_eq!((found, combination), (divisor, divisor.into()), "{a} {b}");
        let bound = |other: u64| (other / divisor.max(1) / 2).max(1);
        assert!(
            x.unsigned_abs() <= bound(b) && y.unsigned_abs() <= bound(a),
            "{a} {b}"
        );
    }
}

#[test]
fn products_powers_and_inverses() {
    for ((value, modulus), (_, other)) in pairs().zip(pairs().skip(7)).filter(|((_, m), _)| *m != 0)
    {
        let case = (value, other, modulus);
        assert_eq!(
            mul_mod(value, other, modulus),
            naive::mul_mod(value, other, modulus),
            "{case:?}"
        );
        assert_eq!(
            pow_mod(value, other, modulus),
            naive::pow_mod(value, other, modulus),
            "{case:?}"
        );
        match inv_mod(value, modulus) {
            Some(inverse) => assert!(
                inverse < modulus && naive::mul_mod(value, inverse, modulus) == 1 % modulus,
                "{case:?}"
            ),
            None => assert_ne!(naive::gcd(value, modulus), 1, "{case:?}"),
        }
    }
}

#[test]
fn jacobi_is_the_product_of_eulers_criteria() {
    for (value, modulus) in pairs().filter(|(_, modulus)| modulus % 2 == 1).take(20_000) {
        let legendre = |prime: u64| match naive::pow_mod(value, prime / 2, prime) {
            small @ (0 | 1) => small as i8,
            _ => -1,
        };
        let expected: i8 = factorize(modulus)
            .iter()
            .map(|&(p, k)| legendre(p).pow(k))
            .product();
        assert_eq!(jacobi(value, modulus), expected, "{value} {modulus}");
    }
}

#[test]
fn crt_matches_a_search() {
    let all: Vec<Congruence> = (1..=10)
        .flat_map(|m| (0..m).map(move |r| Congruence::new(r, m)))
        .collect();
    for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
        for &c in &all {
            let mut solutions =
                (0..1300).filter(|x| [a, b, c].iter().all(|k| x % k.modulus() == k.residue()));
            let expected = solutions
                .next()
                .map(|least| Congruence::new(least, solutions.next().unwrap() - least));
            assert_eq!(
                crt([a, b, c]),
                expected.ok_or(CrtError::Inconsistent),
                "{a}, {b}, {c}"
            );
        }
    }
    assert_eq!(crt([]), Ok(Congruence::new(0, 1)));
}

#[test]
fn crt_reports_inconsistency_before_overflow_in_any_order() {
    let mut inputs = Inputs::new();
    for _ in 0..10_000 {
        let planted = inputs.word();
        let mut system: Vec<Congruence> = (0..2 + inputs.below(3))
            .map(|_| Congruence::new(planted ^ u64::from(inputs.below(8) == 0), inputs.positive()))
            .collect();
        let agree = |a: &Congruence, b: &Congruence| {
            a.residue().abs_diff(b.residue()) % naive::gcd(a.modulus(), b.modulus()) == 0
        };
        let consistent = system.iter().all(|a| system.iter().all(|b| agree(a, b)));
        let modulus = system
            .iter()
            .try_fold(1, |modulus, k| lcm(modulus, k.modulus()));
        for _ in 0..system.len() {
            system.rotate_left(1);
            match crt(system.iter().copied()) {
                Ok(solution) => {
                    assert_eq!(Some(solution.modulus()), modulus, "{system:?}");
                    assert!(system.iter().all(|k| agree(k, &solution)), "{system:?}");
                }
                Err(CrtError::Overflow) => assert!(consistent && modulus.is_none(), "{system:?}"),
                Err(CrtError::Inconsistent) => assert!(!consistent, "{system:?}"),
            }
        }
    }
}

#[test]
fn floor_sum_matches_its_terms() {
    let mut inputs = Inputs::new();
    for (slope, modulus) in pairs().filter(|&(_, modulus)| modulus != 0) {
        let (count, offset) = (inputs.below(30), inputs.any());
        let term =
            |i: u64| (u128::from(slope) * u128::from(i) + u128::from(offset)) / u128::from(modulus);
        assert_eq!(
            floor_sum(count, modulus, slope, offset),
            Some((0..count).map(term).sum())
        );
    }
}

#[test]
fn floor_sum_is_exact_up_to_its_limit() {
    // Over a whole period, a slope coprime to the modulus gives (slope − 1)(modulus − 1) / 2.
    for (slope, modulus) in pairs().filter(|&(a, m)| a != 0 && m != 0 && naive::gcd(a, m) == 1) {
        let expected = u128::from(slope - 1) * u128::from(modulus - 1) / 2;
        assert_eq!(floor_sum(modulus, modulus, slope, 0), Some(expected));
    }
    let count = u128::from(u64::MAX);
    assert_eq!(floor_sum(u64::MAX, 1, 2, 3), Some(u128::MAX));
    assert_eq!(floor_sum(u64::MAX, 1, 2, 1), Some(count * count));
    assert_eq!(floor_sum(u64::MAX, 1, 2, 4), None);
    assert_eq!(floor_sum(u64::MAX, 1, u64::MAX, 0), None);
}

#[test]
fn integer_roots_on_both_sides_of_a_power() {
    let mut inputs = Inputs::new();
    for degree in (1..=70).chain([u32::MAX]) {
        let fits = |root: u128, n: u64| root.checked_pow(degree).is_some_and(|p| p <= n.into());
        let bases = (0..2000).map(|small| [small, inputs.any() >> (64 - 64 / degree.min(64))]);
        let powers = bases.flatten().filter_map(|base| base.checked_pow(degree));
        for power in powers.chain([u64::MAX]) {
            for n in [power.saturating_sub(1), power, power.saturating_add(1)] {
                let root = u128::from(integer_root(n, degree));
                assert!(fits(root, n) && !fits(root + 1, n), "{n} {degree}");
            }
        }
    }
    crate::values::check_lines("integer_root", 80, |words| {
        integer_root(words[0].parse().unwrap(), words[1].parse().unwrap()).to_string()
    });
}

#[test]
fn congruences_with_negative_residues() {
    for modulus in [1, 7, 1 << 63, u64::MAX] {
        for residue in [
            0,
            -1,
            -7,
            i64::MIN.into(),
            u64::MAX.into(),
            i128::MIN,
            i128::MAX,
        ] {
            let least = residue.rem_euclid(modulus.into()) as u64;
            assert_eq!(
                Congruence::new_signed(residue, modulus),
                Congruence::new(least, modulus)
            );
        }
    }
}

#[test]
fn a_linear_congruence_has_every_solution() {
    for modulus in 1..40 {
        for (a, b) in (0..45).flat_map(|a| (0..45).map(move |b| (a, b))) {
            let found = solve_linear(a, b, modulus);
            for x in 0..modulus {
                let is_found = found.is_some_and(|class| x % class.modulus() == class.residue());
                assert_eq!(
                    is_found,
                    a * x % modulus == b % modulus,
                    "{a} {b} {modulus}"
                );
            }
        }
    }
    check_lines("solve_linear", 22, |words| {
        let at = |index: usize| words[index].parse().unwrap();
        let found = solve_linear(at(0), at(1), at(2));
        or_none(found.map(|class| spaced([class.residue(), class.modulus()])))
    });
}

#[test]
fn kronecker_is_the_product_over_the_factors() {
    let at_prime = |a: i64, prime: i64| {
        // At 2, an odd number counts as a square if it or its negation is one modulo 8.
        let is_square = |x: i64| match prime {
            2 => (x * x - a.abs()) % 8 == 0 || (x * x + a.abs()) % 8 == 0,
            _ => (x * x - a) % prime == 0,
        };
        i8::from(a % prime != 0) * if (0..prime).any(is_square) { 1 } else { -1 }
    };
    for (a, n) in (-70..70).flat_map(|a| (-70..70i64).map(move |n| (a, n))) {
        let (mut expected, mut rest) = (if a < 0 && n < 0 { -1 } else { 1 }, n.abs());
        while let Some(prime) = (2..=rest).find(|d| rest % d == 0) {
            expected *= at_prime(a, prime);
            rest /= prime;
        }
        expected *= i8::from(n != 0 || a * a == 1);
        assert_eq!(kronecker(a, n), expected, "{a} {n}");
    }
    check_lines("kronecker", 26, |words| {
        kronecker(words[0].parse().unwrap(), words[1].parse().unwrap()).to_string()
    });
}

#[test]
fn perfect_powers_and_their_neighbours() {
    // A smaller base comes first, and has the larger exponent.
    let mut powers = std::collections::HashMap::new();
    for base in 2..2000u64 {
        for (power, exponent) in (2..).map_while(|k| Some((base.checked_pow(k)?, k))) {
            powers.entry(power).or_insert((base, exponent));
        }
    }
    let beside = powers.keys().flat_map(|&n| [n - 1, n, n + 1]);
    for n in (0..20_000).chain(beside).chain([u64::MAX]) {
        assert_eq!(perfect_power(n), powers.get(&n).copied(), "{n}");
    }
    for (base, exponent) in [(u32::MAX.into(), 2), (2_642_245u64, 3), (7131, 5)] {
        assert_eq!(perfect_power(base.pow(exponent)), Some((base, exponent)));
    }
    check_lines("perfect_power", 16, |words| {
        let found = perfect_power(words[0].parse().unwrap());
        or_none(found.map(|(base, exponent)| format!("{base} {exponent}")))
    });
}
