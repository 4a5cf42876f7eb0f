//! Products of a field's polynomials by transforms.

use std::convert::identity;
use std::ops::Range;

use super::field::Field;
use super::product::Multiplier;
use super::sum::Sum;
use crate::convolution::{Convolver, Spectra};

pub(super) struct Ntt {
    convolver: Convolver,
    /// 1 / R, since a product of two encoded values carries one factor R too many.
    scale: u64,
}

/// Products modulo xⁿ − 1, for one power of 2.
pub(super) struct Cyclic<'a> {
    ntt: &'a Ntt,
    len: usize,
}

impl Ntt {
    /// For products of at most 2·`terms` coefficients, each a sum of at most 2·`terms` products.
    pub(super) fn new<S: Sum>(field: Field<S>, terms: usize) -> Self {
        Self {
            convolver: Convolver::new(field.prime(), 2 * terms, 2 * terms),
            scale: field.decode(1),
        }
    }

    /// The shortest transforms that hold `len` coefficients.
    pub(super) fn holding(&self, len: usize) -> Cyclic<'_> {
        Cyclic { ntt: self, len }
    }

    fn recover(&self, product: Spectra, wanted: Range<usize>) -> Vec<u64> {
        self.convolver
            .recover(product, wanted, self.scale, identity)
    }
}

impl Cyclic<'_> {
    /// The first `terms` coefficients of `a`[0]·`b`[0] + `a`[1]·`b`[1].
    pub(super) fn dot(&self, a: &[Spectra; 2], b: &[Spectra; 2], terms: usize) -> Vec<u64> {
        let convolver = &self.ntt.convolver;
        let product = |side: usize| convolver.product(a[side].clone(), &b[side]);
        self.ntt
            .recover(convolver.sum(product(0), product(1)), 0..terms)
    }
}

impl Multiplier for Cyclic<'_> {
    type Prepared = Spectra;

    fn prepare(&self, factor: &[u64]) -> Spectra {
        self.ntt.convolver.spectra(factor, self.len, identity)
    }

    fn product(&self, a: &[u64], b: &Spectra, wanted: Range<usize>) -> Vec<u64> {
        self.ntt
            .recover(self.ntt.convolver.product(self.prepare(a), b), wanted)
    }

    fn square(&self, a: &[u64]) -> Vec<u64> {
        let spectra = self.prepare(a);
        let square = self.ntt.convolver.product(spectra.clone(), &spectra);
        self.ntt.recover(square, 0..2 * a.len() - 1)
    }
}
