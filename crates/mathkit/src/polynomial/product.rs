//! What a way of multiplying polynomials provides, and the schoolbook way.

use std::ops::Range;

use super::field::Field;
use super::sum::Sum;

/// Multiplies polynomials that are not empty.
pub(super) trait Multiplier {
    /// A factor, made ready for use in many products.
    type Prepared;

    fn prepare(&self, factor: &[u64]) -> Self::Prepared;

    /// The `wanted` coefficients of a product.
    fn product(&self, a: &[u64], b: &Self::Prepared, wanted: Range<usize>) -> Vec<u64>;

    fn square(&self, a: &[u64]) -> Vec<u64>;
}

/// One dot product and one reduction for each coefficient.
pub(super) struct Schoolbook<S>(pub(super) Field<S>);

impl<S: Sum> Multiplier for Schoolbook<S> {
    /// The factor reversed, so that dot products run forwards through both.
    type Prepared = Vec<u64>;

    fn prepare(&self, factor: &[u64]) -> Vec<u64> {
        factor.iter().rev().copied().collect()
    }

    fn product(&self, a: &[u64], reversed: &Vec<u64>, wanted: Range<usize>) -> Vec<u64> {
        let top = reversed.len() - 1;
        let coefficient = |index: usize| {
            let (a, b) = (
                &a[index.saturating_sub(top)..],
                &reversed[top.saturating_sub(index)..],
            );
            self.0.dot(a, b)
        };
        wanted.map(coefficient).collect()
    }

    /// Takes each pair of different terms once, against a doubled copy.
    fn square(&self, a: &[u64]) -> Vec<u64> {
        let (field, top) = (self.0, a.len() - 1);
        let doubled: Vec<u64> = a.iter().rev().map(|&c| field.add(c, c)).collect();
        let coefficient = |index: usize| {
            let middle = if index % 2 == 0 { a[index / 2] } else { 0 };
            let sum = S::default().plus(middle, middle);
            let lower = &a[index.saturating_sub(top)..(index + 1) / 2];
            field.reduce(sum.dot(lower, &doubled[top.saturating_sub(index)..]))
        };
        (0..2 * top + 1).map(coefficient).collect()
    }
}
