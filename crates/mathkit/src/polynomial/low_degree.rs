//! Powers of x + c modulo a polynomial of low degree, on arrays whose loops unroll fully.

use std::array;

use super::field::Field;
use super::power_steps::{head_start, times_linear};
use super::sum::Sum;

/// The largest `D` that this module takes.
pub(super) const MAX_DEGREE: usize = 16;

/// A polynomial congruent to (x + `shift`)^`exponent` modulo a monic `modulus` of degree at most
/// `D`. A lower degree is padded with factors of x, since congruence modulo a multiple will do.
pub(super) fn power_in<S: Sum, const D: usize>(
    field: Field<S>,
    shift: u64,
    exponent: u64,
    modulus: &[u64],
) -> Vec<u64> {
    // Row i is congruent to x^(D+i).
    let mut high_powers = [[0; D]; D];
    let lower_terms = modulus.iter().rev().skip(1);
    for (entry, &coefficient) in high_powers[0].iter_mut().rev().zip(lower_terms) {
        *entry = field.neg(coefficient);
    }
    let overflow = high_powers[0];
    for row in 1..D - 1 {
        high_powers[row] = high_powers[row - 1];
        times_linear(field, &mut high_powers[row], 0, &overflow);
    }

    let (start, bits_left) = head_start(shift, exponent, D);
    let mut power = [0; D];
    power[start] = field.encode(1);
    for bit in (0..bits_left).rev() {
        power = square(field, &power, &high_powers);
        if (exponent >> bit) % 2 == 1 {
            times_linear(field, &mut power, shift, &overflow);
        }
    }
    power.to_vec()
}

/// No sum here has more than 3D/2 terms.
#[inline(always)]
fn square<S: Sum, const D: usize>(
    field: Field<S>,
    power: &[u64; D],
    high_powers: &[[u64; D]; D],
) -> [u64; D] {
    let doubled = power.map(|coefficient| field.add(coefficient, coefficient));
    let mut sums = [S::default(); 2 * MAX_DEGREE];
    for i in 0..D {
        sums[2 * i] = sums[2 * i].plus(power[i], power[i]);
        for j in i + 1..D {
            sums[i + j] = sums[i + j].plus(power[i], doubled[j]);
        }
    }
    let mut low: [S; D] = array::from_fn(|i| sums[i]);
    for (&sum, row) in sums[D..2 * D - 1].iter().zip(high_powers) {
        let coefficient = field.reduce(sum);
        for (sum, &entry) in low.iter_mut().zip(row) {
            *sum = sum.plus(coefficient, entry);
        }
    }
    low.map(|sum| field.reduce(sum))
}
