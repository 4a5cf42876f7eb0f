//! The list of problems. `cargo xtask new` adds a line to each half.

mod contrived_intelligence;
mod digit_products;
mod guess_the_modulo;

/// Every problem that has a judge, in order of name.
pub static PROBLEMS: &[crate::Problem] = &[
    contrived_intelligence::PROBLEM,
    digit_products::PROBLEM,
    guess_the_modulo::PROBLEM,
];
