//! Long division and Euclid's algorithm, in quadratic time.

use std::mem;

use super::field::Field;
use super::sum::Sum;
use super::trim;

/// Scales a trimmed, non-zero polynomial so that it leads with 1.
pub(crate) fn make_monic<S: Sum>(field: Field<S>, polynomial: &mut [u64]) {
    let scale = field.invert(polynomial[polynomial.len() - 1]);
    for coefficient in polynomial {
        *coefficient = field.mul(*coefficient, scale);
    }
}

/// `dividend / divisor`, for a monic divisor of no greater degree.
pub(crate) fn quotient<S: Sum>(field: Field<S>, dividend: &[u64], divisor: &[u64]) -> Vec<u64> {
    let degree = divisor.len() - 1;
    let reversed: Vec<u64> = divisor[..degree].iter().rev().copied().collect();
    let mut quotient = dividend[degree..].to_vec();
    for index in (0..quotient.len()).rev() {
        let taken = field.dot(&quotient[index + 1..], &reversed);
        quotient[index] = field.sub(quotient[index], taken);
    }
    quotient
}

/// A greatest common divisor of two trimmed polynomials: trimmed, but not monic.
pub(crate) fn gcd<S: Sum>(field: Field<S>, mut a: Vec<u64>, mut b: Vec<u64>) -> Vec<u64> {
    while !b.is_empty() {
        while a.len() >= b.len() {
            if a.len() == b.len() + 1 && b.len() > 1 {
                cancel_two_terms(field, &mut a, &b);
            } else {
                cancel_one_term(field, &mut a, &b);
            }
            trim(&mut a);
        }
        mem::swap(&mut a, &mut b);
    }
    a
}

/// Subtracts from `a` the multiple of `b` that cancels its leading term.
fn cancel_one_term<S: Sum>(field: Field<S>, a: &mut [u64], b: &[u64]) {
    let factor = field.mul(a[a.len() - 1], field.invert(b[b.len() - 1]));
    let shift = a.len() - b.len();
    for (a, &b) in a[shift..].iter_mut().zip(b) {
        *a = field.sub(*a, field.mul(factor, b));
    }
}

/// Euclid's usual step, where `a` is one degree above `b`: a ← scale·a + (linear·x + constant)·b.
/// Scaling `a` leaves the gcd alone and saves an inversion.
fn cancel_two_terms<S: Sum>(field: Field<S>, a: &mut Vec<u64>, b: &[u64]) {
    let degree = b.len() - 1;
    let (a_lead, b_lead) = (a[degree + 1], b[degree]);
    let scale = field.mul(b_lead, b_lead);
    let linear = field.neg(field.mul(a_lead, b_lead));
    let constant = field.sub(
        field.mul(a_lead, b[degree - 1]),
        field.mul(b_lead, a[degree]),
    );
    let combine = |a, b, b_below| field.dot(&[scale, constant, linear], &[a, b, b_below]);
    a.truncate(degree);
    a[0] = combine(a[0], b[0], 0);
    for (a, b) in a[1..].iter_mut().zip(b.windows(2)) {
        *a = combine(*a, b[1], b[0]);
    }
}
