//! Roots of a polynomial modulo any number: one prime power at a time, joined by the Chinese
//! remainder theorem.

mod formula;
mod listing;
pub(super) mod prime;
mod prime_power;

use self::formula::Quadratic;
use self::listing::{LocalRoots, Roots};
use self::prime_power::root_classes;
use crate::arithmetic::{check_modulus, signed_mod};
use crate::factor::factorize;
use crate::primes::is_prime;

/// How many `x` in `0..modulus` make the polynomial 0 modulo `modulus`. The constant term comes
/// first, and an empty slice is the zero polynomial. Every `i64` and every `u64` converts to a
/// coefficient without loss.
///
/// The roots are never listed, so their number has no bearing on the time.
///
/// Time, for degree d: that of [`factorize`], plus O(d log d · log dp) for each prime p in the
/// modulus. A repeated prime pᵏ adds the cost of [`roots`] for the singular roots alone: those
/// modulo p at which the derivative is 0 too.
///
/// # Panics
///
/// If `modulus` is 0.
///
/// ```
/// use mathkit::count_roots;
///
/// assert_eq!(count_roots(&[-1, 0, 1], 24), 8); // x² − 1
/// assert_eq!(count_roots(&[0, 0, 1], 1 << 60), 1 << 30); // x²
/// ```
#[track_caller]
pub fn count_roots(coefficients: &[i128], modulus: u64) -> u64 {
    check_modulus(modulus);
    let mut count = 1;
    for &(prime, exponent) in &factorize(modulus) {
        let power = prime.pow(exponent);
        count *= prime_power::count(residues(coefficients, power), prime, power);
        if count == 0 {
            break;
        }
    }
    count
}

/// Each `x` in `0..modulus` that makes the polynomial 0 modulo `modulus`, once, in no particular
/// order. The constant term comes first, and an empty slice is the zero polynomial. For a linear
/// one, [`solve_linear`](crate::solve_linear()) gives all the roots at once.
///
/// The call finds at most d residue classes for each prime power in the modulus, where d is the
/// degree. The iterator makes roots from those on demand, and its `count`, `nth` and `last` pass
/// over the others at no cost.
///
/// Time: that of [`factorize`], plus O(d log² d · log dp) expected for each prime p, and O(dk + k³)
/// for each class modulo a higher power pᵏ. Then O(log d) a prime for each root taken.
///
/// # Panics
///
/// If `modulus` is 0.
///
/// ```
/// let mut roots: Vec<u64> = mathkit::roots(&[-1, 0, 1], 15).collect();
/// roots.sort();
/// assert_eq!(roots, [1, 4, 11, 14]);
///
/// // Ten of the 2³⁰ roots of x².
/// assert_eq!(mathkit::roots(&[0, 0, 1], 1 << 60).take(10).count(), 10);
/// ```
#[track_caller]
pub fn roots(coefficients: &[i128], modulus: u64) -> impl Iterator<Item = u64> {
    check_modulus(modulus);
    if let Some(roots) = quadratic_roots(coefficients, modulus) {
        return Roots::listed(roots);
    }
    let local_roots = |&(prime, exponent): &(u64, u32)| {
        let power = prime.pow(exponent);
        let classes = root_classes(residues(coefficients, power), prime, power);
        LocalRoots::new(classes, power, modulus)
    };
    Roots::combined(
        factorize(modulus).iter().map(local_roots).collect(),
        modulus,
    )
}

/// The roots of a quadratic, where they can be had without factorising the modulus.
fn quadratic_roots(coefficients: &[i128], modulus: u64) -> Option<Vec<u64>> {
    let terms: [i128; 3] = coefficients.try_into().ok().filter(|_| modulus % 2 == 1)?;
    let terms = terms.map(|term| signed_mod(term, modulus));
    let quadratic = Quadratic::new(terms, modulus);
    (quadratic.count == 0 || terms[2] != 0 && is_prime(modulus)).then(|| quadratic.roots())
}

fn residues(coefficients: &[i128], modulus: u64) -> Vec<u64> {
    let residue = |&coefficient: &i128| signed_mod(coefficient, modulus);
    coefficients.iter().map(residue).collect()
}
