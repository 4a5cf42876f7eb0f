//! Slow, plain definitions that share no code with the crate.

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        gcd(b, a % b)
    }
}

pub fn mul_mod(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

pub fn pow_mod(base: u64, exponent: u64, modulus: u64) -> u64 {
    if exponent == 0 {
        return 1 % modulus;
    }
    let even_part = pow_mod(mul_mod(base, base, modulus), exponent / 2, modulus);
    mul_mod(even_part, if exponent % 2 == 1 { base } else { 1 }, modulus)
}

/// Whether the odd number `n` > 1 is a strong probable prime to `base`.
pub fn passes_miller_rabin(n: u64, base: u64) -> bool {
    let twos = (n - 1).trailing_zeros();
    pow_mod(base, (n - 1) >> twos, n) == 1
        || (1..=twos).any(|shift| pow_mod(base, (n - 1) >> shift, n) == n - 1)
}

/// The first twelve primes are enough Miller–Rabin bases for any `u64`.
pub fn is_prime(n: u64) -> bool {
    let bases = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if n < 2 || bases.iter().any(|base| n % base == 0) {
        return bases.contains(&n);
    }
    bases.iter().all(|&base| passes_miller_rabin(n, base))
}

/// The primes in `first..=last`, by the plain sieve of Eratosthenes.
pub fn primes(first: u64, last: u64) -> Vec<u64> {
    let mut crossed = vec![false; (last + 1 - first) as usize];
    let root = (last as f64).sqrt() as u64;
    for prime in if root < 2 {
        Vec::new()
    } else {
        primes(2, root)
    } {
        let start = prime.max((first + prime - 1) / prime) * prime;
        for multiple in (start..=last).step_by(prime as usize) {
            crossed[(multiple - first) as usize] = true;
        }
    }
    (first.max(2)..=last)
        .filter(|n| !crossed[(n - first) as usize])
        .collect()
}

pub fn evaluate(coefficients: &[i128], x: u64, modulus: u64) -> u64 {
    let wide = i128::from(modulus);
    coefficients.iter().rfold(0, |value, &coefficient| {
        (i128::from(mul_mod(value, x, modulus)) + coefficient % wide).rem_euclid(wide) as u64
    })
}
