//! The polynomials over one field, with the transforms that their long products share.

use std::cell::OnceCell;

use super::field::Field;
use super::ntt::Cyclic;
use super::product::{Multiplier, Schoolbook};
use super::sum::Sum;
use super::trim;
use crate::convolution::Convolver;

/// Up to this many coefficients, a factor is best applied a term at a time.
const SHORT: usize = 3;

pub(super) struct Ring<S> {
    pub(super) field: Field<S>,
    degree: usize,
    /// Made when first needed.
    convolver: OnceCell<Convolver>,
}

/// A transform's cost goes by its length, a power of 2. The factor between the two is measured.
pub(super) fn schoolbook_is_quicker(a_len: usize, b_len: usize) -> bool {
    a_len as u64 * (b_len as u64) < 160 * ((a_len + b_len) as u64).next_power_of_two()
}

impl<S: Sum> Ring<S> {
    /// For work modulo a polynomial of this degree: no product has over twice as many coefficients.
    #[inline]
    pub(super) fn new(prime: u64, degree: usize) -> Self {
        Self {
            field: Field::new(prime),
            degree,
            convolver: OnceCell::new(),
        }
    }

    /// The shortest transforms that hold `len` coefficients.
    pub(super) fn cyclic(&self, len: usize) -> Cyclic<'_> {
        let (ring, terms) = (self.field.ring, 2 * self.degree);
        let convolver = self.convolver.get_or_init(|| {
            // A product of two encoded values carries one factor R too many.
            let scale = ring.encode(self.field.decode(1));
            Convolver::new(ring.modulus, true, terms, terms, scale)
        });
        Cyclic {
            convolver,
            ring,
            len,
        }
    }

    /// The product of two polynomials that are not empty.
    pub(super) fn multiply(&self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let len = a.len() + b.len() - 1;
        if schoolbook_is_quicker(a.len(), b.len()) {
            let schoolbook = Schoolbook(self.field);
            schoolbook.product(a, &schoolbook.prepare(b), 0..len)
        } else {
            let cyclic = self.cyclic(len);
            cyclic.product(a, &cyclic.prepare(b), 0..len)
        }
    }

    /// Subtracts `a`·`b` from `target`, and trims it. `a` must not be empty.
    pub(super) fn subtract_product(&self, target: &mut Vec<u64>, a: &[u64], b: &[u64]) {
        let field = self.field;
        target.resize(target.len().max(a.len() + b.len() - 1), 0);
        if a.len() <= SHORT || b.is_empty() {
            for (shift, &factor) in a.iter().enumerate() {
                for (entry, &b) in target[shift..].iter_mut().zip(b) {
                    *entry = field.sub(*entry, field.mul(factor, b));
                }
            }
        } else {
            for (entry, term) in target.iter_mut().zip(self.multiply(a, b)) {
                *entry = field.sub(*entry, term);
            }
        }
        trim(target);
    }
}
