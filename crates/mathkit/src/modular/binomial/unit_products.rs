//! Products of the numbers in a range that a prime p does not divide, modulo pᵉ.
//!
//! A block (x + 1)⋯(x + p − 1) is a polynomial in x. Where p divides x, its terms from xᵉ on
//! vanish, and so do those of a product of blocks. So e coefficients stand for any number of them.

use super::run_product::run_product;
use crate::arithmetic::{add_mod, Reducer};

pub(super) struct UnitProducts {
    ring: Reducer,
    prime: u64,
    /// Entry i is the product of 2ⁱ blocks in a row. There are none if runs are too short to gain.
    spans: Vec<Vec<u64>>,
}

impl UnitProducts {
    /// For ranges of up to about `longest` numbers, modulo `prime` to the power `exponent`.
    pub(super) fn new(ring: Reducer, prime: u64, exponent: u32, longest: u64) -> Self {
        let mut products = Self {
            ring,
            prime,
            spans: Vec::new(),
        };
        let terms = u64::from(exponent);
        if longest / terms > prime + 4 * terms {
            let mut block = vec![0; exponent as usize];
            if exponent == 2 && prime > 2 {
                // The inverses of the units sum to 0 modulo p, so the term in x vanishes too.
                block[0] = run_product(ring, 0, prime - 1);
            } else {
                block[0] = 1;
                (1..prime).for_each(|offset| products.times_linear(&mut block, offset, 0));
            }
            for doublings in 0..(longest / prime).ilog2() {
                let doubled = products.doubled(&block, (prime << doublings) % ring.modulus);
                products.spans.push(std::mem::replace(&mut block, doubled));
            }
            products.spans.push(block);
        }
        products
    }

    /// The product of the units above `start`, up to and including `end`.
    pub(super) fn between(&self, start: u64, end: u64) -> u64 {
        let (ring, prime) = (self.ring, self.prime);
        let mut reached = end.min(start.saturating_add(prime - start % prime));
        let mut product = self.within_block(start, reached);
        for (doublings, span) in self.spans.iter().enumerate().rev() {
            while end - reached >= prime << doublings {
                let x = reached % ring.modulus;
                let horner = |value, &c| add_mod(ring.mul(value, x), c, ring.modulus);
                product = ring.mul(product, span.iter().rfold(0, horner));
                reached += prime << doublings;
            }
        }
        while reached < end {
            let next = end.min(reached.saturating_add(prime));
            product = ring.mul(product, self.within_block(reached, next));
            reached = next;
        }
        product
    }

    /// For a range with no multiple of the prime, except perhaps its end.
    fn within_block(&self, start: u64, end: u64) -> u64 {
        let count = (end - start).saturating_sub((end % self.prime == 0).into());
        run_product(self.ring, start % self.ring.modulus, count)
    }

    /// Multiplies by x + `offset` and adds `constant`, keeping the length.
    fn times_linear(&self, polynomial: &mut [u64], offset: u64, constant: u64) {
        let (ring, mut below) = (self.ring, constant);
        for coefficient in polynomial {
            let sum = add_mod(ring.mul(*coefficient, offset), below, ring.modulus);
            below = std::mem::replace(coefficient, sum);
        }
    }

    /// f(x)·f(x + `offset`), cut to the length of f.
    fn doubled(&self, f: &[u64], offset: u64) -> Vec<u64> {
        let ring = self.ring;
        let mut shifted = vec![0; f.len()];
        for &coefficient in f.iter().rev() {
            self.times_linear(&mut shifted, offset, coefficient);
        }
        let coefficient = |degree: usize| {
            let pairs = f.iter().zip(shifted[..=degree].iter().rev());
            pairs.fold(0, |sum, (&a, &b)| {
                add_mod(sum, ring.mul(a, b), ring.modulus)
            })
        };
        (0..f.len()).map(coefficient).collect()
    }
}
