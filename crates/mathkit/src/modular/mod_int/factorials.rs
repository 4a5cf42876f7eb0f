//! A table of factorials and their inverses, for binomials in constant time.

use super::{Modulus, Residue, Word};

/// The factorials up to a limit, in a [`Residue`] type.
///
/// Each query takes O(1), and panics if its `n` is beyond the limit. A table of
/// [`DynModInt`](crate::DynModInt) answers under the modulus that it was made with.
///
/// ```
/// use mathkit::{Factorials, ModInt};
///
/// let table = Factorials::<ModInt<1_000_000_007>>::new(100);
/// assert_eq!(table.factorial(5).value(), 120);
/// assert_eq!(table.permutations(5, 2).value(), 20);
/// assert_eq!(table.binomial(100, 50).value(), 538_992_043);
/// assert_eq!(table.multinomial(&[1, 4, 4, 2]).value(), 34_650); // MISSISSIPPI
/// assert_eq!(table.inverse(2).value(), 500_000_004);
/// ```
#[derive(Clone, Debug)]
pub struct Factorials<T> {
    factorials: Vec<u64>,
    inverses: Vec<u64>,
    /// Holds the modulus once for all the entries.
    one: T,
}

impl<M: Modulus, W: Word<M>> Factorials<Residue<M, W>> {
    /// The table from 0! to `limit`!.
    ///
    /// Time: O(limit). Memory: 16 bytes an entry.
    ///
    /// # Panics
    ///
    /// If `limit` exceeds 10⁸, or is not below every prime of the modulus.
    /// [`BinomialTable`](crate::BinomialTable) and [`binomial_mod`](crate::binomial_mod()) take any
    /// `n`.
    #[track_caller]
    pub fn new(limit: usize) -> Self {
        assert!(limit <= 100_000_000, "a table of factorials ends by 10^8");
        let one = Residue::new(1);
        let (mut factorials, mut product) = (vec![one.value(); limit + 1], one);
        for (n, entry) in factorials.iter_mut().enumerate().skip(1) {
            product *= n;
            *entry = product.value();
        }
        let Some(mut inverse) = product.inverse() else {
            panic!("{limit}! has no inverse modulo {}", M::get());
        };
        let mut inverses = vec![0; limit + 1];
        for (n, entry) in inverses.iter_mut().enumerate().rev() {
            *entry = inverse.value();
            inverse *= n;
        }
        Self {
            factorials,
            inverses,
            one,
        }
    }

    /// n!.
    #[inline]
    #[track_caller]
    pub fn factorial(&self, n: usize) -> Residue<M, W> {
        self.entry(&self.factorials, n)
    }

    /// 1 / n!.
    #[inline]
    #[track_caller]
    pub fn inverse_factorial(&self, n: usize) -> Residue<M, W> {
        self.entry(&self.inverses, n)
    }

    /// 1 / n.
    ///
    /// # Panics
    ///
    /// If `n` is 0.
    #[inline]
    #[track_caller]
    pub fn inverse(&self, n: usize) -> Residue<M, W> {
        assert!(n != 0, "0 has no inverse");
        self.inverse_factorial(n) * self.factorial(n - 1)
    }

    /// The number of ways to line up `k` of `n` things, which is 0 for `k` above `n`.
    #[inline]
    #[track_caller]
    pub fn permutations(&self, n: usize, k: usize) -> Residue<M, W> {
        let all = self.factorial(n);
        match n.checked_sub(k) {
            Some(rest) => all * self.inverse_factorial(rest),
            None => Residue::reduced(0, all.modulus),
        }
    }

    /// The number of ways to choose `k` of `n` things, which is 0 for `k` above `n`.
    #[inline]
    #[track_caller]
    pub fn binomial(&self, n: usize, k: usize) -> Residue<M, W> {
        self.permutations(n, k) * self.inverse_factorial(k.min(n))
    }

    /// The number of ways to deal n things into groups of these `sizes`, where n is their sum.
    ///
    /// Time: O(1) a group.
    #[track_caller]
    pub fn multinomial(&self, sizes: &[usize]) -> Residue<M, W> {
        let (mut n, mut product) = (0, self.one);
        for &size in sizes {
            product *= self.inverse_factorial(size);
            n = size.saturating_add(n);
        }
        product * self.factorial(n)
    }

    #[inline]
    #[track_caller]
    fn entry(&self, table: &[u64], n: usize) -> Residue<M, W> {
        assert!(n < table.len(), "{n} is beyond the table of factorials");
        Residue::reduced(table[n], self.one.modulus)
    }
}
