//! Roots modulo a prime p.
//!
//! x^p − x is the product of x − r over every residue r, so gcd(f, x^p − x) has one linear factor
//! for each distinct root of f. Its degree counts them, and Cantor–Zassenhaus splitting finds them.

use crate::modular::add_mod;
use crate::polynomial::euclid::{gcd, make_monic, quotient};
use crate::polynomial::field::{Field, MediumField, NarrowField, WideField};
use crate::polynomial::power::linear_power;
use crate::polynomial::trim;

/// Below this, trying every residue is quicker. It also keeps 2 away from the fields.
const SEARCH_BELOW: u64 = 16;

/// How many roots the polynomial with these reduced coefficients has.
pub(super) fn count(mut polynomial: Vec<u64>, prime: u64) -> u64 {
    lower_degree(&mut polynomial, prime);
    match polynomial.len() {
        0 => prime,
        1 => 0,
        2 => 1,
        _ if prime < SEARCH_BELOW => search(&polynomial, prime).count() as u64,
        terms => {
            let linear_part = if let Some(field) = NarrowField::new(prime, 2 * terms) {
                linear_part(field, polynomial)
            } else if let Some(field) = MediumField::new(prime, 2 * terms) {
                linear_part(field, polynomial)
            } else {
                linear_part(WideField::new(prime), polynomial)
            };
            linear_part.len() as u64 - 1
        }
    }
}

/// The distinct roots of the non-zero polynomial with these reduced coefficients.
pub(super) fn find(mut polynomial: Vec<u64>, prime: u64) -> Vec<u64> {
    lower_degree(&mut polynomial, prime);
    match polynomial.len() {
        // Only a polynomial of degree p or more vanishes everywhere, so this is short.
        0 => (0..prime).collect(),
        1 => Vec::new(),
        _ if prime < SEARCH_BELOW => search(&polynomial, prime).collect(),
        terms => {
            if let Some(field) = NarrowField::new(prime, 2 * terms) {
                split(field, polynomial)
            } else if let Some(field) = MediumField::new(prime, 2 * terms) {
                split(field, polynomial)
            } else {
                split(WideField::new(prime), polynomial)
            }
        }
    }
}

/// Trims the polynomial and brings its degree below p, using x^p = x at every residue.
fn lower_degree(polynomial: &mut Vec<u64>, prime: u64) {
    while polynomial.len() as u64 > prime {
        let degree = polynomial.len() - 1;
        let lower = degree - (prime as usize - 1);
        polynomial[lower] = add_mod(polynomial[lower], polynomial[degree], prime);
        polynomial.pop();
    }
    trim(polynomial);
}

/// Tries every residue. Degree and prime are below 16, so a value is below 16¹⁶ unreduced.
fn search(polynomial: &[u64], prime: u64) -> impl Iterator<Item = u64> + '_ {
    (0..prime).filter(move |x| polynomial.iter().rfold(0, |value, c| value * x + c) % prime == 0)
}

/// gcd(f, x^p − x), for a trimmed f that is not constant. Its coefficients need no encoding:
/// reading residues as encoded values only scales f by a unit.
fn linear_part<F: Field>(field: F, mut polynomial: Vec<u64>) -> Vec<u64> {
    if polynomial.len() == 2 {
        return polynomial;
    }
    make_monic(field, &mut polynomial);
    let mut frobenius = linear_power(field, 0, field.prime(), &polynomial);
    frobenius[1] = field.sub(frobenius[1], field.encode(1));
    trim(&mut frobenius);
    gcd(field, polynomial, frobenius)
}

/// Finds the roots. (x + c)^((p−1)/2) − 1 vanishes at the r for which r + c is a non-zero square,
/// about half of them, so its gcd with a product of linear factors tends to halve that.
fn split<F: Field>(field: F, polynomial: Vec<u64>) -> Vec<u64> {
    let one = field.encode(1);
    let mut roots = Vec::new();
    let mut pending = vec![linear_part(field, polynomial)];
    // The shift runs through every residue, and any two roots are told apart by some shift.
    let mut shift = 0;
    while let Some(mut product) = pending.pop() {
        make_monic(field, &mut product);
        match product[..] {
            [_] => {}
            [constant, _] => roots.push(field.decode(field.neg(constant))),
            _ => {
                shift = field.add(shift, one);
                let mut character = linear_power(field, shift, field.prime() / 2, &product);
                character[0] = field.sub(character[0], one);
                trim(&mut character);
                let mut part = gcd(field, product.clone(), character);
                make_monic(field, &mut part);
                pending.push(quotient(field, &product, &part));
                pending.push(part);
            }
        }
    }
    roots
}
