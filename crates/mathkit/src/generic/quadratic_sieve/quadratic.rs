//! The polynomials ax² + bx + c of discriminant kn, and the sieve over their values.
//!
//! Each a is a product of s primes of the base, so kn has 2ˢ square roots b modulo a. Those make a
//! *family*, which shares the inverses of 2a that finding the roots modulo each prime takes.

use super::factor_base::FactorBase;
use super::relations::Relation;
use crate::arithmetic::inv_mod;
use crate::generic::montgomery::double_word_inverse;

/// The first primes of the base cost the most to sieve and tell the least, so they are skipped.
const UNSIEVED: usize = 7;

/// Yields families with different a, each near the size that keeps the values smallest.
pub(super) struct Families<'a> {
    base: &'a FactorBase,
    ideal: f64,
    used: Vec<u64>,
    seed: u64,
}

impl<'a> Families<'a> {
    /// For a sieve of `len` values of x, centred on 0.
    pub fn new(base: &'a FactorBase, len: usize) -> Self {
        Self {
            base,
            ideal: (2.0 * base.multiplier as f64 * base.n as f64).sqrt() / len as f64,
            used: Vec::new(),
            seed: 1,
        }
    }

    /// The indices of a's primes: scattered ones, and a last that brings the product near the ideal.
    fn draw(&mut self) -> Vec<usize> {
        let primes = &self.base.primes;
        let near = |size: f64| primes.partition_point(|p| (p.ring.modulus as f64) < size);
        // Primes of about 9 bits give large families, and take little from the sieve.
        let count = (self.ideal.log2() / 9.0).ceil();
        let middle = near(self.ideal.powf(count.recip()));
        let (mut indices, mut rest) = (Vec::new(), self.ideal);
        for left in (0..count as usize).rev() {
            self.seed = self.seed * 48_271 % 0x7fff_ffff;
            let scattered = middle / 2 + self.seed as usize % (middle + 1);
            let index = if left == 0 { near(rest) } else { scattered }.min(primes.len() - 1);
            rest /= primes[index].ring.modulus as f64;
            indices.push(index);
        }
        indices
    }
}

impl<'a> Iterator for Families<'a> {
    type Item = Family<'a>;

    fn next(&mut self) -> Option<Family<'a>> {
        let primes = &self.base.primes;
        while self.used.len() < 10_000 {
            let indices = self.draw();
            let a = indices.iter().map(|&i| primes[i].ring.modulus).product();
            let is_new = !self.used.contains(&a);
            self.used.push(a);
            if is_new {
                if let Some(family) = Family::new(self.base, a, indices) {
                    return Some(family);
                }
            }
        }
        None
    }
}

pub(super) struct Family<'a> {
    base: &'a FactorBase,
    /// Below 2⁵⁶.
    a: u64,
    indices: Vec<usize>,
    /// For each prime of a, a root of kn modulo it that the others divide.
    parts: Vec<u64>,
    /// Of 2a modulo each prime of the base, or 0 if there is none.
    inverses: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Quadratic {
    b: u64,
    c: i128,
}

impl<'a> Family<'a> {
    /// `None` if a prime of `a` is repeated, or divides kn.
    fn new(base: &'a FactorBase, a: u64, indices: Vec<usize>) -> Option<Self> {
        let mut parts = Vec::new();
        for &index in &indices {
            let (ring, root) = (base.primes[index].ring, base.primes[index].root);
            let others = a / ring.modulus;
            if root == 0 {
                return None;
            }
            parts.push(others * ring.mul(root, inv_mod(others, ring.modulus)?));
        }
        let inverses = base
            .primes
            .iter()
            .map(|p| inv_mod(2 * a, p.ring.modulus).unwrap_or(0));
        Some(Self {
            base,
            a,
            indices,
            parts,
            inverses: inverses.collect(),
        })
    }

    /// One of each pair ±b, since the other has the same values.
    pub fn quadratics(&self) -> impl Iterator<Item = Quadratic> + '_ {
        let (a, inverse) = (self.a, double_word_inverse(self.a.into()));
        let discriminant = self.base.n.wrapping_mul(self.base.multiplier.into());
        (0..1 << (self.parts.len() - 1)).map(move |signs: u32| {
            let signed = |(i, &part)| if signs >> i & 1 == 1 { a - part } else { part };
            let b = self.parts.iter().enumerate().map(signed).sum::<u64>() % a;
            let b = if b % 2 == 1 { b } else { a - b };
            // kn may overflow, but 4c fits, and an exact division is right modulo 2¹²⁸.
            let four_ac = u128::from(b).pow(2).wrapping_sub(discriminant);
            Quadratic {
                b,
                c: four_ac.wrapping_mul(inverse) as i128 / 4,
            }
        })
    }

    /// Calls `visit` on each x whose value is mostly made of the base's primes.
    pub fn sieve(
        &self,
        Quadratic { b, c }: Quadratic,
        logs: &mut [u8],
        mut visit: impl FnMut(i64),
    ) {
        // The values reach about c. A byte's top bit is set once it has enough of that.
        // The slack is for a large prime, the unsieved ones and powers.
        let slack = self.base.large_prime_bound().ilog2() + 6;
        logs.fill((128 + slack - (c.unsigned_abs() | 1).ilog2()) as u8);
        let half = logs.len() as u64 / 2;
        for (prime, &inverse) in self.base.primes.iter().zip(&self.inverses).skip(UNSIEVED) {
            if inverse == 0 {
                continue;
            }
            let (ring, p, log) = (prime.ring, prime.ring.modulus, prime.log);
            let minus_b = p - ring.reduce(b.into());
            let [first, second] = [prime.root, p - prime.root]
                .map(|root| ring.reduce(((root + minus_b) * inverse + half).into()) as usize);
            let (mut low, mut high) = (first.min(second), first.max(second));
            while high < logs.len() {
                logs[low] = logs[low].wrapping_add(log);
                logs[high] = logs[high].wrapping_add(log);
                (low, high) = (low + p as usize, high + p as usize);
            }
            if let Some(last) = logs.get_mut(low) {
                *last = last.wrapping_add(log);
            }
        }
        for (start, line) in (-(half as i64)..).step_by(64).zip(logs.chunks_exact(64)) {
            if line.iter().fold(0, |any, log| any | log) >= 128 {
                (start..)
                    .zip(line)
                    .filter(|(_, &log)| log >= 128)
                    .for_each(|(x, _)| visit(x));
            }
        }
    }

    /// The relation at `x`, unless the value there has too much outside the base.
    pub fn relation(&self, Quadratic { b, c }: Quadratic, x: i64) -> Option<Relation> {
        let (a, b, x) = (i128::from(self.a), i128::from(b), i128::from(x));
        let value = (a * x + b) * x + c;
        let twos = value.trailing_zeros();
        // A value of 0 would never stop dividing.
        let mut rest = value.unsigned_abs().checked_shr(twos)?;
        let mut indices = Vec::with_capacity(32);
        indices.extend(&self.indices);
        for (index, prime) in self.base.primes.iter().enumerate() {
            while let Some(quotient) = prime.divide(rest) {
                indices.push(index);
                rest = quotient;
            }
        }
        if rest > self.base.large_prime_bound().into() {
            return None;
        }
        Some(Relation {
            root: (2 * a * x + b).unsigned_abs(),
            is_negative: value < 0,
            twos: twos + 2,
            indices,
            large: rest as u64,
        })
    }
}
