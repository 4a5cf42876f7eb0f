//! Products of a field's polynomials by transforms.

use std::ops::Range;

use super::product::Multiplier;
use crate::arithmetic::Montgomery;
use crate::convolution::{Convolver, Spectra};

/// Products modulo xⁿ − 1, for the least power of 2 that is at least `len` and 16.
pub(super) struct Cyclic<'a> {
    /// Its scale is encoded for `ring`.
    pub convolver: &'a Convolver,
    pub ring: Montgomery,
    pub len: usize,
}

impl Cyclic<'_> {
    /// The `wanted` coefficients of a product.
    pub fn multiply(&self, a: Spectra, b: &Spectra, wanted: Range<usize>) -> Vec<u64> {
        let product = self.convolver.product(a, b, wanted.clone());
        let coefficient = |index| self.convolver.coefficient(&product, index);
        wanted.map(|i| self.ring.reduce(coefficient(i))).collect()
    }
}

impl Multiplier for Cyclic<'_> {
    type Prepared = Spectra;

    fn prepare(&self, factor: &[u64]) -> Spectra {
        self.convolver.spectra(factor.iter().copied(), self.len)
    }

    fn product(&self, a: &[u64], b: &Spectra, wanted: Range<usize>) -> Vec<u64> {
        self.multiply(self.prepare(a), b, wanted)
    }

    fn square(&self, a: &[u64]) -> Vec<u64> {
        let spectra = self.prepare(a);
        self.multiply(spectra.clone(), &spectra, 0..2 * a.len() - 1)
    }
}
