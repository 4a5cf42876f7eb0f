//! The modular integer types, and their table of factorials.

use mathkit::*;

use crate::bad_arguments::assert_panics;
use crate::inputs::Inputs;
use crate::naive;
use crate::values::check_lines;

fn check_arithmetic<M: Modulus, W: Word<M>>(inputs: &mut Inputs, rounds: usize) {
    let modulus = Residue::<M, W>::modulus();
    let least = |value: i128| value.rem_euclid(modulus.into()) as u64;
    for round in 0..rounds {
        let near_top = modulus.saturating_sub(inputs.below(4));
        let (a, b) = (
            inputs.any(),
            [inputs.any(), inputs.word(), near_top][round % 3],
        );
        let (x, y) = (Residue::<M, W>::new(a), Residue::<M, W>::new(b));
        assert_eq!((x + y).value(), least(i128::from(a) + i128::from(b)));
        assert_eq!((x - y).value(), least(i128::from(a) - i128::from(b)));
        assert_eq!([a + y, a - y, a * y], [x + y, x - y, x * y]);
        assert_eq!((-x).value(), least(-i128::from(a)));
        assert_eq!((x * y).value(), naive::mul_mod(a, b, modulus));
        assert_eq!(y.pow(a).value(), naive::pow_mod(b, a, modulus));
        assert_eq!(y.inverse().is_some(), naive::gcd(b, modulus) == 1);
        if y.inverse().is_some() {
            assert_eq!(x / y * y, x);
        }
        let wide = i128::from(b as i64) * i128::from(a);
        assert_eq!(Residue::<M, W>::new(wide).value(), least(wide));
        assert_eq!(wide.to_string().parse(), Ok(Residue::<M, W>::new(wide)));
    }
}

#[test]
fn arithmetic_at_every_width() {
    let inputs = &mut Inputs::new();
    macro_rules! check {
        ($word:ty: $($modulus:expr),*) => {$(
            check_arithmetic::<ConstModulus<{ $modulus }>, $word>(inputs, 300);
        )*};
    }
    check!(u64: 1, 998_244_353, (1 << 30) - 1, 1 << 32, u64::MAX);
    check!(u32: 1, (1 << 30) - 1, (1 << 31) - 1, 1 << 32);
    for _ in 0..1000 {
        DynModInt::set_modulus(inputs.positive());
        check_arithmetic::<DynModulus, u64>(inputs, 9);
    }
}

#[test]
fn a_modulus_of_the_users_own() {
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    struct Hours;
    impl Modulus for Hours {
        fn get() -> u64 {
            24
        }
    }
    check_arithmetic::<Hours, u64>(&mut Inputs::new(), 50);
}

#[test]
fn integers_and_references_mix_in() {
    type Mint = ModInt<7>;
    let mut x = Mint::new(3);
    x += 1u8;
    x *= -2;
    x -= true;
    x /= u128::MAX;
    assert_eq!(x, Mint::new(4));
    let terms = [x, Mint::new(6)];
    assert_eq!(terms.iter().sum::<Mint>().value(), 3);
    assert_eq!(
        terms
            .iter()
            .map(|term| -term * term)
            .product::<Mint>()
            .value(),
        2
    );
    assert_eq!([5usize, 6].iter().product::<Mint>().value(), 2);
    assert_eq!(format!("{x:>3} {terms:?}"), "  4 [4, 6]");
    assert_eq!("+8".parse(), Ok(Mint::new(1)));
    for text in ["", "-", "--1", "1.0", " 1", "٣"] {
        assert!(text.parse::<Mint>().is_err(), "{text}");
    }
    assert_panics("0 has no inverse modulo 7", || x / 14);
}

#[test]
fn integers_on_the_left_and_constants() {
    type Mint = ModInt<7>;
    const THREE: Mint = Mint::constant(-4);
    const LEAST: ModInt<10, u32> = ModInt::<10, u32>::constant(i128::MIN);
    let results = [
        1 - THREE,
        2 * THREE,
        -1 + THREE,
        1 / THREE,
        u128::MAX - THREE,
    ];
    assert_eq!(results.map(Mint::value), [5, 6, 2, 5, 0]);
    assert_eq!(
        [THREE].iter().map(|p| 1 - p).sum::<Mint>(),
        (1u8 - THREE).pow(7)
    );
    assert_eq!(LEAST.value(), 2);
}

#[test]
fn a_value_keeps_its_modulus() {
    let early_zero = DynModInt::default();
    DynModInt::set_modulus(1_000_000_007);
    let (old, table) = (DynModInt::new(1000), Factorials::<DynModInt>::new(100));
    let old_sum = early_zero + old;
    DynModInt::set_modulus(7);
    let new = DynModInt::new(1000);
    let own = [old + old, old * old, -old, old / old, old - old_sum];
    assert_eq!(
        own.map(Residue::value),
        [2000, 1_000_000, 999_999_007, 1, 0]
    );
    assert_eq!(
        old.inverse().map(Residue::value),
        inv_mod(1000, 1_000_000_007)
    );
    assert_eq!(table.binomial(100, 50).value(), 538_992_043);
    assert_eq!(
        table.binomial(3, 4) + table.multinomial(&[1, 99]) * table.inverse(100),
        old / old
    );
    assert_eq!(early_zero + new, new);

    let message = "a residue modulo 1000000007 meets one modulo 7";
    assert_panics(message, || old + 1u8);
    assert_panics(message, || old * new);
    assert_panics(message, || old == new);
    assert_panics(message, || convolve(&[old], &[old, new]));
    assert_panics(message, || old_sum - new);
    assert_panics(message, || table.factorial(3) / 2);
    let message = "a residue modulo 7 meets one modulo 1000000007";
    assert_panics(message, || old.pow(2));
    assert_panics(message, || [old].iter().sum::<DynModInt>());

    DynModInt::set_modulus(1_000_000_007);
    assert_eq!(old + 1u8, DynModInt::new(1001));
}

#[test]
fn a_value_on_another_thread_keeps_its_modulus() {
    DynModInt::set_modulus(101);
    let x = DynModInt::new(50);
    let worker = std::thread::spawn(move || {
        assert_eq!((x * x).value(), 76);
        DynModInt::set_modulus(103);
        assert_eq!((x * x).value(), 76);
        assert_panics("a residue modulo 101 meets one modulo 103", || x * 2);
    });
    worker.join().unwrap();
}

#[test]
fn each_thread_and_slot_has_its_own_modulus() {
    type Other = Residue<DynModulus<7>>;
    DynModInt::set_modulus(10);
    Other::set_modulus(11);
    let fresh = std::thread::spawn(|| {
        assert_panics("this thread has not called set_modulus", || {
            DynModInt::new(1)
        });
        DynModInt::set_modulus(12);
    });
    fresh.join().unwrap();
    assert_eq!([DynModInt::modulus(), Other::modulus()], [10, 11]);
}

#[cfg(feature = "generic")]
#[test]
fn the_traits_of_num_traits() {
    use num_traits::{CheckedDiv, FromPrimitive, Inv, One, Pow, Zero};
    type Mint = ModInt<10>;
    let three = Mint::from_i64(-7).unwrap();
    assert_eq!(num_traits::pow(three, 3), Pow::pow(three, 3));
    assert!((three.inv() * three).is_one() && (three * 10).is_zero());
    assert_eq!(Mint::one().checked_div(&three), Mint::from_u128(7));
    assert_eq!(three.checked_div(&Mint::zero()), None);
}

#[test]
fn the_table_of_factorials() {
    type Mint = ModInt<101>;
    let table = Factorials::<Mint>::new(100);
    let mut row = vec![Mint::new(1)];
    for n in 0..=100 {
        let factorial: Mint = (1..=n).product();
        assert_eq!(table.factorial(n), factorial);
        assert_eq!(table.inverse_factorial(n) * factorial, Mint::new(1));
        row.push(Mint::new(0));
        for (k, &binomial) in row.iter().enumerate() {
            assert_eq!(table.binomial(n, k), binomial);
            if k <= n {
                let split = table.binomial(k, k / 3);
                assert_eq!(
                    table.multinomial(&[k / 3, n - k, k - k / 3]),
                    binomial * split
                );
                assert_eq!(table.inverse(k.max(1)) * k.max(1), Mint::new(1));
            }
            assert_eq!(table.permutations(n, k), (0..k).map(|i| n - i).product());
        }
        for k in (1..row.len()).rev() {
            row[k] = row[k] + row[k - 1];
        }
    }
    assert_eq!(table.binomial(100, usize::MAX).value(), 0);
    assert_panics("101 is beyond the table of factorials", || {
        table.binomial(101, 200)
    });
    assert_eq!(table.multinomial(&[]).value(), 1);
    assert_panics("101 is beyond the table of factorials", || {
        table.multinomial(&[50, 51])
    });
    assert_panics("0 has no inverse", || table.inverse(0));
    assert_panics("101! has no inverse modulo 101", || {
        Factorials::<Mint>::new(101)
    });
    assert_panics("a table of factorials ends by 10^8", || {
        Factorials::<Mint>::new(usize::MAX)
    });
}

#[test]
fn published_convolutions() {
    check_lines("convolve", 14, |words| {
        let at = |index: usize| words[index].parse::<u64>().unwrap();
        DynModInt::set_modulus(at(2));
        let terms = |len: u64, constant: i32, power: u32| -> Vec<DynModInt> {
            (0..len)
                .map(|i| constant - DynModInt::new(i.pow(power)))
                .collect()
        };
        let product = convolve(&terms(at(0), -1, 2), &terms(at(1), -7, 3));
        let at_three = product
            .iter()
            .rfold(DynModInt::new(0), |value, c| value * 3 + c);
        format!("{} {at_three}", product.len())
    });
}

#[test]
fn convolutions_of_every_short_length() {
    type Mint = ModInt<998_244_353, u32>;
    let mut inputs = Inputs::new();
    let terms: Vec<Mint> = (0..140).map(|_| Mint::new(inputs.any())).collect();
    for (a_len, b_len) in (0..45).flat_map(|a| [0, 1, 8, 9, 30, 64, 95].map(|b| (a, b))) {
        let (a, b) = (&terms[..a_len], &terms[45..][..b_len]);
        let mut expected = vec![
            Mint::new(0);
            if a_len * b_len == 0 {
                0
            } else {
                a_len + b_len - 1
            }
        ];
        for (i, j) in (0..a_len).flat_map(|i| (0..b_len).map(move |j| (i, j))) {
            expected[i + j] += a[i] * b[j];
        }
        assert_eq!(convolve(a, b), expected);
    }
}
