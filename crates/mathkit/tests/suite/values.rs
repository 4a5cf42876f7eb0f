//! Values computed with PARI/GP: every line of `mathkit-values.txt`, and the reader with which each
//! area checks its lines of `more-values.txt`.

use std::fmt::Display;

use mathkit::*;

pub fn spaced<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let words: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    words.join(" ")
}

pub fn or_none(value: Option<impl Display>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}

/// Our result, written as the file writes it.
fn evaluate(function: &str, arguments: &[&str]) -> String {
    let at = |index: usize| arguments[index].parse::<u64>().unwrap();
    let coefficients =
        || -> Vec<i128> { arguments[1..].iter().map(|c| c.parse().unwrap()).collect() };
    match function {
        "gcd" => gcd(at(0), at(1)).to_string(),
        "lcm" => or_none(lcm(at(0), at(1))),
        "pow_mod" => pow_mod(at(0), at(1), at(2)).to_string(),
        "inv_mod" => or_none(inv_mod(at(0), at(1))),
        "is_prime" => is_prime(at(0)).to_string(),
        "primes" => spaced(primes(at(0)..=at(1))),
        "factorize" => spaced(factorize(at(0)).iter().map(|(p, k)| format!("{p}^{k}"))),
        "divisors" => spaced(divisors(at(0))),
        "totient" => totient(at(0)).to_string(),
        "mobius" => mobius(at(0)).to_string(),
        "count_roots" => count_roots(&coefficients(), at(0)).to_string(),
        "roots" => {
            let mut found: Vec<u64> = roots(&coefficients(), at(0)).collect();
            found.sort_unstable();
            spaced(found)
        }
        "count_primes" => count_primes(at(0)).to_string(),
        "discrete_log" => or_none(discrete_log(at(0), at(1), at(2))),
        "primitive_root" => or_none(primitive_root(at(0))),
        "sqrt_mod" => match sqrt_mod(at(0), at(1)) {
            Some(root) if root < at(1) && mul_mod(root, root, at(1)) == at(0) % at(1) => {
                "some".into()
            }
            wrong_or_none => or_none(wrong_or_none),
        },
        "crt" => {
            let starts = (0..arguments.len()).step_by(2);
            match crt(starts.map(|index| Congruence::new(at(index), at(index + 1)))) {
                Ok(solution) => spaced([solution.residue(), solution.modulus()]),
                Err(CrtError::Inconsistent) => "inconsistent".into(),
                Err(CrtError::Overflow) => "overflow".into(),
            }
        }
        _ => panic!("unknown function {function}"),
    }
}

/// Each line's function, arguments and result.
fn cases(file: &str) -> impl Iterator<Item = (&str, Vec<&str>, &str)> {
    let lines = file
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| {
        let (call, expected) = line.split_once('=').unwrap();
        let mut words = call.split_whitespace();
        (words.next().unwrap(), words.collect(), expected.trim())
    })
}

/// Checks the `count` lines of `more-values.txt` for `function`, given our result on arguments.
pub fn check_lines(function: &str, count: usize, ours: impl Fn(&[&str]) -> String) {
    let mut checked = 0;
    for (name, arguments, expected) in cases(include_str!("../more-values.txt")) {
        if name == function {
            assert_eq!(ours(&arguments), expected, "{name} {arguments:?}");
            checked += 1;
        }
    }
    assert_eq!(checked, count, "lines for {function}");
}

#[test]
fn every_line_holds() {
    let mut checked = 0;
    for (name, arguments, expected) in cases(include_str!("../mathkit-values.txt")) {
        assert_eq!(evaluate(name, &arguments), expected, "{name} {arguments:?}");
        checked += 1;
    }
    assert_eq!(checked, 1490);
}
