//! Seeded inputs, weighted towards the edges.

use rand_chacha::rand_core::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::naive;

pub struct Inputs(ChaCha8Rng);

impl Inputs {
    pub fn new() -> Self {
        Self(ChaCha8Rng::seed_from_u64(1))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.word() % bound
    }

    pub fn with_bits(&mut self, bits: u32) -> u64 {
        (self.word() | 1 << 63) >> (64 - bits)
    }

    /// A value of any width, often smooth or next to a power of 2.
    pub fn any(&mut self) -> u64 {
        let bits = 1 + self.below(64) as u32;
        match self.below(6) {
            0 => (1u64 << (bits - 1)).saturating_sub(3) + self.below(6),
            1 => u64::MAX - self.below(100),
            2 => (0..bits).fold(1, |n: u64, _| {
                n.checked_mul(1 + self.below(12)).unwrap_or(n)
            }),
            3 => self.word(),
            _ => self.with_bits(bits),
        }
    }

    pub fn positive(&mut self) -> u64 {
        self.any().max(1)
    }

    pub fn prime(&mut self, bits: u32) -> u64 {
        std::iter::repeat_with(|| self.with_bits(bits))
            .find(|&n| naive::is_prime(n))
            .unwrap()
    }
}
