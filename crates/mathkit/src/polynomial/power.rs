//! Powers of x + c modulo a polynomial, by the quickest method for its degree and its zeros.

use super::division::{divide_sparse, quotient, sparse_terms};
use super::low_degree::{power_in, MAX_DEGREE};
use super::power_steps::{head_start, times_linear};
use super::product::{Multiplier, Schoolbook};
use super::ring::{schoolbook_is_quicker, Ring};
use super::sum::Sum;
use crate::arithmetic::gcd;

/// [`linear_power`] with no shift, for an exponent no less than the degree. Modulo g(xˢ), a power
/// of xˢ is one of y modulo g(y), so a binomial needs no polynomial arithmetic at all.
pub(super) fn power_of_x<S: Sum>(ring: &Ring<S>, exponent: u64, modulus: &[u64]) -> Vec<u64> {
    let mut stride = 0;
    for (degree, _) in modulus.iter().enumerate().filter(|term| *term.1 != 0) {
        stride = gcd(stride, degree as u64);
        if stride == 1 {
            return linear_power(ring, 0, exponent, modulus);
        }
    }
    let (offset, step) = ((exponent % stride) as usize, stride as usize);
    let packed: Vec<u64> = modulus.iter().copied().step_by(step).collect();
    let packed = linear_power(ring, 0, exponent / stride, &packed);
    let mut power = vec![0; packed.len() * step];
    for (entry, coefficient) in power[offset..].iter_mut().step_by(step).zip(packed) {
        *entry = coefficient;
    }
    power
}

/// A polynomial congruent to (x + `shift`)^`exponent` modulo a monic `modulus` of degree d ≥ 1. It
/// has d coefficients or slightly more, at least 2, and is not trimmed. The exponent must not be 0.
pub(super) fn linear_power<S: Sum>(
    ring: &Ring<S>,
    shift: u64,
    exponent: u64,
    modulus: &[u64],
) -> Vec<u64> {
    let (field, degree) = (ring.field, modulus.len() - 1);
    let unrolled = match degree {
        1..=2 => power_in::<S, 2>,
        3 => power_in::<S, 3>,
        4 => power_in::<S, 4>,
        5..=6 => power_in::<S, 6>,
        7..=8 => power_in::<S, 8>,
        9..=10 => power_in::<S, 10>,
        11..=12 => power_in::<S, 12>,
        13..=MAX_DEGREE => power_in::<S, MAX_DEGREE>,
        _ if schoolbook_is_quicker(degree, degree) => {
            return by_squaring(ring, &Schoolbook(field), shift, exponent, modulus)
        }
        _ => return by_squaring(ring, &ring.cyclic(2 * degree), shift, exponent, modulus),
    };
    unrolled(field, shift, exponent, modulus)
}

/// What takes a square of 2d − 1 coefficients to its remainder.
enum Reduction<Prepared> {
    /// The modulus's lower terms.
    Sparse(Vec<(usize, u64)>),
    /// Barrett's method: with x^(2d−2) / modulus at hand, a remainder costs two more products.
    Barrett {
        reciprocal: Prepared,
        overflow: Prepared,
    },
}

fn by_squaring<S: Sum>(
    ring: &Ring<S>,
    multiplier: &impl Multiplier,
    shift: u64,
    exponent: u64,
    modulus: &[u64],
) -> Vec<u64> {
    let (field, degree) = (ring.field, modulus.len() - 1);
    let monomial = |degree: usize, len: usize| {
        let mut coefficients = vec![0; len];
        coefficients[degree] = field.encode(1);
        coefficients
    };
    let overflow: Vec<u64> = modulus[..degree].iter().map(|&c| field.neg(c)).collect();
    let reduction = match sparse_terms(modulus) {
        Some(terms) => Reduction::Sparse(terms),
        None => {
            let reciprocal = quotient(ring, &monomial(2 * degree - 2, 2 * degree - 1), modulus);
            Reduction::Barrett {
                reciprocal: multiplier.prepare(&reciprocal),
                overflow: multiplier.prepare(&overflow),
            }
        }
    };

    let (start, bits_left) = head_start(shift, exponent, degree);
    let mut power = monomial(start, degree);
    for bit in (0..bits_left).rev() {
        power = multiplier.square(&power);
        match &reduction {
            Reduction::Sparse(terms) => {
                divide_sparse(field, &mut power, degree, field.encode(1), terms);
            }
            Reduction::Barrett {
                reciprocal,
                overflow,
            } => {
                let wanted = degree - 2..2 * degree - 3;
                let excess = multiplier.product(&power[degree..], reciprocal, wanted);
                let wrapped = multiplier.product(&excess, overflow, 0..degree);
                for (coefficient, wrapped) in power.iter_mut().zip(wrapped) {
                    *coefficient = field.add(*coefficient, wrapped);
                }
            }
        }
        power.truncate(degree);
        if (exponent >> bit) % 2 == 1 {
            times_linear(field, &mut power, shift, &overflow);
        }
    }
    power
}
