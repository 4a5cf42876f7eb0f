//! The rows, in a file for each of mathkit's topics.

mod arithmetic;
mod factor;
mod mod_int;
mod modular;
mod polynomial;
mod primality;
mod primes;

use crate::c_peers::CPeers;
use crate::table::Table;

pub fn all(table: &mut Table, peers: &CPeers) {
    arithmetic::rows(table, peers);
    primality::rows(table, peers);
    primes::rows(table, peers);
    factor::rows(table, peers);
    mod_int::rows(table, peers);
    modular::rows(table, peers);
    polynomial::rows(table, peers);
}
