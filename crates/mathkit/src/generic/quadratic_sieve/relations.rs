//! Combines relations into a congruence of squares, by elimination on their exponents modulo 2.

use std::collections::BTreeMap;

use super::factor_base::FactorBase;
use crate::generic::wide::{gcd, mul_mod, pow_mod};

/// After this many more relations than primes, as many congruences have all been trivial.
const SPARE: usize = 64;

/// `root`² ≡ ±2^`twos` · `large` · the primes of the base at `indices`, modulo n.
#[derive(Clone)]
pub(super) struct Relation {
    pub root: u128,
    pub is_negative: bool,
    pub twos: u32,
    pub indices: Vec<usize>,
    /// 1, or a prime beyond the base.
    pub large: u64,
}

pub(super) struct Relations<'a> {
    base: &'a FactorBase,
    /// The first relation with each large prime. Each later one is multiplied by it.
    waiting: BTreeMap<u64, Relation>,
    /// In these, `large` stands for its square.
    complete: Vec<Relation>,
    /// By its highest bit, a product of complete relations. The low `capacity` bits say of which,
    /// and the others are the parities of the exponents of −1, 2 and the primes of the base.
    rows: Vec<Vec<u64>>,
    capacity: usize,
    pub divisor: Option<u128>,
}

impl<'a> Relations<'a> {
    pub fn new(base: &'a FactorBase) -> Self {
        let columns = base.primes.len() + 2;
        Self {
            base,
            waiting: BTreeMap::new(),
            complete: Vec::new(),
            rows: vec![Vec::new(); 2 * columns + SPARE],
            capacity: columns + SPARE,
            divisor: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.divisor.is_some() || self.complete.len() == self.capacity
    }

    pub fn add(&mut self, mut relation: Relation) {
        if self.is_finished() {
            return;
        }
        if relation.large != 1 {
            let Some(partner) = self.waiting.get(&relation.large) else {
                self.waiting.insert(relation.large, relation);
                return;
            };
            relation.root = mul_mod(
                relation.root % self.base.n,
                partner.root % self.base.n,
                self.base.n,
            );
            relation.is_negative ^= partner.is_negative;
            relation.twos += partner.twos;
            relation.indices.extend(&partner.indices);
        }
        let mut row = vec![0; self.rows.len() / 64 + 1];
        let mut flip = |bit: usize, times: u32| row[bit / 64] ^= u64::from(times % 2) << (bit % 64);
        flip(self.complete.len(), 1);
        flip(self.capacity, relation.is_negative.into());
        flip(self.capacity + 1, relation.twos);
        for index in &relation.indices {
            flip(self.capacity + 2 + index, 1);
        }
        self.complete.push(relation);
        self.eliminate(row);
    }

    fn eliminate(&mut self, mut row: Vec<u64>) {
        while let Some(&top) = row.last() {
            if top == 0 {
                row.pop();
                continue;
            }
            let bit = 64 * (row.len() - 1) + top.ilog2() as usize;
            if bit < self.capacity {
                self.divisor = self.divisor_from(&row);
                return;
            }
            if self.rows[bit].is_empty() {
                self.rows[bit] = row;
                return;
            }
            for (word, other) in row.iter_mut().zip(&self.rows[bit]) {
                *word ^= other;
            }
        }
    }

    /// From the relations that are set in `row`, whose exponents add up to even numbers.
    fn divisor_from(&self, row: &[u64]) -> Option<u128> {
        let (n, primes) = (self.base.n, &self.base.primes);
        let (mut left, mut right, mut twos, mut exponents) = (1, 1, 0, vec![0; primes.len()]);
        for (bit, relation) in self.complete.iter().enumerate() {
            if row[bit / 64] >> (bit % 64) & 1 == 1 {
                left = mul_mod(left, relation.root % n, n);
                right = mul_mod(right, relation.large.into(), n);
                twos += u128::from(relation.twos);
                relation
                    .indices
                    .iter()
                    .for_each(|&index| exponents[index] += 1);
            }
        }
        let powers = primes.iter().map(|prime| prime.ring.modulus).zip(exponents);
        for (prime, exponent) in powers.chain([(2, twos)]).filter(|power| power.1 != 0) {
            right = mul_mod(right, pow_mod(prime.into(), exponent / 2, n), n);
        }
        let divisor = gcd(left.abs_diff(right), n);
        if divisor == 1 || divisor == n {
            None
        } else {
            Some(divisor)
        }
    }
}
