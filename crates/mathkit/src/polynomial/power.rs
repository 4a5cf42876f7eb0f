//! Powers of x + c modulo a polynomial, by schoolbook squaring.

use super::field::Field;

/// (x + `shift`)^`exponent` modulo a monic `modulus` of degree d ≥ 1, as d coefficients.
pub(crate) fn linear_power<F: Field>(
    field: F,
    shift: u64,
    exponent: u64,
    modulus: &[u64],
) -> Vec<u64> {
    let degree = modulus.len() - 1;
    let zero = F::Sum::default();
    let tail: Vec<u64> = modulus[..degree]
        .iter()
        .rev()
        .map(|&c| field.neg(c))
        .collect();
    let mut power = vec![0; degree];
    power[0] = field.encode(1);
    for bit in (0..=exponent.ilog2()).rev() {
        let reversed: Vec<u64> = power.iter().rev().copied().collect();
        let mut product = vec![0; 2 * degree];
        for index in 0..degree {
            product[index] = field.reduce(F::dot(zero, &power, &reversed[degree - 1 - index..]));
            product[degree + index] = field.reduce(F::dot(zero, &power[index + 1..], &reversed));
        }
        if (exponent >> bit) % 2 == 1 {
            let mut below = 0;
            for coefficient in &mut product {
                (*coefficient, below) = (
                    field.add(below, field.mul(*coefficient, shift)),
                    *coefficient,
                );
            }
        }
        let (low, quotient) = product.split_at_mut(degree);
        for index in (0..degree).rev() {
            let carried = field.reduce(F::dot(zero, &quotient[index + 1..], &tail));
            quotient[index] = field.add(quotient[index], carried);
        }
        for index in 0..degree {
            let carried = field.reduce(F::dot(zero, quotient, &tail[degree - 1 - index..]));
            power[index] = field.add(low[index], carried);
        }
    }
    power
}
