//! The self-initialising quadratic sieve, whose time goes by the size of n and not of its factors.
//!
//! If b² − 4ac is a multiple of n, then (2ax + b)² ≡ 4a·(ax² + bx + c) modulo n. A sieve finds the
//! x at which the right side has only small primes. Some of those *relations* multiply to a square
//! on both sides, u² ≡ v², and then u − v has an even chance to share a proper factor with n.

mod factor_base;
mod quadratic;
mod relations;

use self::factor_base::FactorBase;
use self::quadratic::Families;
use self::relations::Relations;

/// A proper divisor of `n`, which is above 2⁶⁴, is no perfect power and has no prime below 1024.
/// `None` if the polynomials or the room for relations run out, which is very rare.
pub(super) fn find_divisor(n: u128) -> Option<u128> {
    // The sizes are measured. The longest sieve fits a level-1 cache.
    let bits = f64::from(n.ilog2());
    let base = FactorBase::new(n, (bits / 20.0 + 2.7).exp2() as usize);
    let mut sieve = vec![0; if bits < 105.0 { 1 << 14 } else { 1 << 15 }];
    let mut relations = Relations::new(&base);
    for family in Families::new(&base, sieve.len()) {
        for quadratic in family.quadratics() {
            family.sieve(quadratic, &mut sieve, |x| {
                if let Some(relation) = family.relation(quadratic, x) {
                    relations.add(relation);
                }
            });
            if relations.is_finished() {
                return relations.divisor;
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::find_divisor;
    use crate::primes::primes;

    /// Curves take over when the sieve fails, which would hide that from tests of `factorize`.
    #[test]
    fn splits_every_width() {
        for bits in 33..=64 {
            let mut near_top = primes(..=u64::MAX >> (64 - bits)).rev().step_by(bits);
            let [p, q] = [(); 2].map(|()| u128::from(near_top.next().unwrap()));
            let divisor = find_divisor(p * q);
            assert!(divisor == Some(p) || divisor == Some(q), "{p} {q}");
        }
    }
}
