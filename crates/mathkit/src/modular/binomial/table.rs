//! Binomials modulo one number, from a table of products of units for each of its prime powers.

use super::{levels, modulo_prime_power};
use crate::arithmetic::{add_mod, check_modulus, inv_mod, mul_mod, Reducer};
use crate::factor::factorize;

/// A prime power up to this has a whole table.
const MAX_WHOLE: u64 = 1 << 24;

/// The length of the table of a larger one.
const PARTIAL: u64 = 1 << 21;

/// Many binomial coefficients modulo one number, which need not be prime.
///
/// A query takes O(log n) for each prime power in the modulus, whatever n is, if that power is at
/// most 2²⁴. A larger one is as quick for n below 2²¹, and beyond that takes as long as
/// [`binomial_mod`](crate::binomial_mod()).
///
/// ```
/// let table = mathkit::BinomialTable::new(1_000_000);
/// assert_eq!(table.binomial(10, 3), 120);
/// assert_eq!(table.binomial(100, 50), 497_256);
/// assert_eq!(table.binomial(u64::MAX, 1), 551_615);
/// ```
#[derive(Clone)]
pub struct BinomialTable {
    modulus: u64,
    parts: Vec<Part>,
}

/// The work modulo one prime power.
#[derive(Clone)]
struct Part {
    prime: u64,
    exponent: u32,
    ring: Reducer,
    /// Entry n is the product of the units up to n.
    units: Vec<u64>,
    /// 1 modulo this prime power, and 0 modulo the others.
    weight: u64,
}

impl BinomialTable {
    /// Time: O(q) for each prime power q in the modulus, up to the bounds above. Memory: 8 bytes for
    /// each of those entries, so under 300 MB, and 8 MB for a modulus of 10⁶.
    ///
    /// # Panics
    ///
    /// If `modulus` is 0.
    #[track_caller]
    pub fn new(modulus: u64) -> Self {
        check_modulus(modulus);
        let part = |(prime, exponent): (u64, u32)| {
            let power = prime.pow(exponent);
            let (ring, others) = (Reducer::new(power), modulus / power);
            let mut units = vec![1; if power <= MAX_WHOLE { power } else { PARTIAL } as usize];
            for n in 1..units.len() {
                let unit = if n as u64 % prime == 0 { 1 } else { n as u64 };
                units[n] = ring.mul(units[n - 1], unit);
            }
            let weight = others * inv_mod(others, power).expect("prime powers are coprime");
            Part {
                prime,
                exponent,
                ring,
                units,
                weight,
            }
        };
        let parts = factorize(modulus).into_iter().map(part).collect();
        Self { modulus, parts }
    }

    /// The number of ways to choose `k` of `n` things, modulo the modulus. It is 0 for `k` above `n`.
    ///
    /// # Panics
    ///
    /// Where [`binomial_mod`](crate::binomial_mod()) does, which takes a prime above 2⁴⁰.
    #[track_caller]
    pub fn binomial(&self, n: u64, k: u64) -> u64 {
        if k > n {
            return 0;
        }
        self.parts.iter().fold(0, |sum, part| {
            add_mod(
                sum,
                mul_mod(part.binomial(n, k), part.weight, self.modulus),
                self.modulus,
            )
        })
    }
}

impl Part {
    fn binomial(&self, n: u64, k: u64) -> u64 {
        let (ring, len) = (self.ring, self.units.len() as u64);
        if n >= len && len < ring.modulus {
            return modulo_prime_power(n, k, self.prime, self.exponent, ring);
        }
        let (mut above, mut below, mut carries) = (1, 1, 0);
        for level @ [n, k, rest] in levels(n, k, self.prime) {
            carries += n - k - rest;
            if carries >= self.exponent.into() {
                return 0;
            }
            let [of_n, of_k, of_rest] = level.map(|x| self.units[(x % len) as usize]);
            above = ring.mul(above, of_n);
            below = ring.mul(below, ring.mul(of_k, of_rest));
            // Each whole period of the units has the product ±1, which is its own inverse.
            if ((n / len) ^ (k / len) ^ (rest / len)) % 2 == 1 {
                above = ring.mul(above, self.units[len as usize - 1]);
            }
        }
        let inverse = inv_mod(below, ring.modulus).expect("a product of units is a unit");
        ring.mul(ring.mul(above, inverse), self.prime.pow(carries as u32))
    }
}

impl std::fmt::Debug for BinomialTable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "BinomialTable (mod {})", self.modulus)
    }
}
