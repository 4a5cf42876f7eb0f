//! A function's prefix sums at each distinct ⌊n / k⌋.

use crate::arithmetic::{isqrt, quick_quotient};

/// The limit of every sum that holds values for all the quotients of n.
const MAX_UP_TO: u64 = 100_000_000_000_000;

#[track_caller]
pub(super) fn check_limit(function: &str, up_to: u64) {
    assert!(up_to <= MAX_UP_TO, "{function} takes at most 10^14");
}

/// The sums f(1) + ⋯ + f(v) of a function f, at each *quotient* v = ⌊n / k⌋ of one number n.
///
/// A quotient of a quotient is a quotient, so these are all that a sublinear sum needs. There are
/// about 2√n of them, and they determine those of a Dirichlet product or inverse.
///
/// `T` is `i128`, a modular integer or the like, and its arithmetic overflows as its own does.
///
/// ```
/// use mathkit::QuotientSums;
///
/// let n = 1_000_000;
/// let ones = QuotientSums::new(n, i128::from);
/// let identity = QuotientSums::new(n, |v| i128::from(v) * i128::from(v + 1) / 2);
/// let totient = identity.divide(&ones);
/// assert_eq!(totient, QuotientSums::totient(n));
/// assert_eq!(totient.at(n / 10_000), 3044);
///
/// // The sum of gcd(i, j) over 1 ≤ i ≤ j ≤ 10
/// assert_eq!(totient.product(&identity).at(10), 122);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuotientSums<T> {
    pub(super) n: u64,
    /// The sums up to `0..=√n`. The first serves as the zero of `T`.
    pub(super) small: Vec<T>,
    /// The sums up to n / 1, n / 2 and so on, while that is above √n.
    pub(super) large: Vec<T>,
}

impl<T: Copy> QuotientSums<T> {
    /// Takes the sum up to v from `sum_up_to(v)`, which is called for each quotient v of `up_to`,
    /// in ascending order. `T`'s default must be its zero.
    ///
    /// Time and memory: O(√n) for n = `up_to`.
    ///
    /// # Panics
    ///
    /// If `up_to` exceeds 10¹⁴.
    #[track_caller]
    pub fn new(up_to: u64, sum_up_to: impl FnMut(u64) -> T) -> Self
    where
        T: Default,
    {
        Self::with_zero(up_to, T::default(), sum_up_to)
    }

    #[track_caller]
    pub(super) fn with_zero(n: u64, zero: T, mut sum_up_to: impl FnMut(u64) -> T) -> Self {
        check_limit("QuotientSums", n);
        let root = isqrt(n);
        let mut sums = Self {
            n,
            small: vec![zero; root as usize + 1],
            large: vec![zero; (n / (root + 1)) as usize],
        };
        sums.iter_mut().for_each(|(v, sum)| *sum = sum_up_to(v));
        sums
    }

    /// The number whose quotients these are.
    pub fn up_to(&self) -> u64 {
        self.n
    }

    /// The sum over `1..=v`.
    ///
    /// Time: O(1).
    ///
    /// # Panics
    ///
    /// Unless `v` is 0 or a quotient.
    #[inline]
    #[track_caller]
    pub fn at(&self, v: u64) -> T {
        let n = self.n;
        let is_known = v <= self.root() || (v <= n && n / (n / v) == v);
        assert!(is_known, "{v} is not a quotient of {n}");
        self.lookup(v)
    }

    /// Each quotient, ascending, with the sum up to it.
    ///
    /// ```
    /// let squares = mathkit::QuotientSums::new(10, |v| v * v);
    /// assert!(squares.iter().eq([(1, 1), (2, 4), (3, 9), (5, 25), (10, 100)]));
    /// ```
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u64, T)> + Clone + '_ {
        let small = self.small.iter().enumerate().skip(1);
        let large = self.large.iter().enumerate().rev();
        let small = small.map(|(v, &sum)| (v as u64, sum));
        small.chain(large.map(|(index, &sum)| (self.n / (index as u64 + 1), sum)))
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (u64, &mut T)> {
        let (n, large) = (self.n, self.large.iter_mut().enumerate().rev());
        let large = large.map(move |(index, sum)| (n / (index as u64 + 1), sum));
        (1..).zip(&mut self.small[1..]).chain(large)
    }

    #[inline(always)]
    pub(super) fn root(&self) -> u64 {
        self.small.len() as u64 - 1
    }

    /// [`QuotientSums::at`], for what is known to be a quotient.
    #[inline(always)]
    pub(super) fn lookup(&self, v: u64) -> T {
        if v <= self.root() {
            self.small[v as usize]
        } else {
            self.large[quick_quotient(self.n, v) as usize - 1]
        }
    }
}
