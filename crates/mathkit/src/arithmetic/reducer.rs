//! Multiplication modulo any fixed number by a stored reciprocal: Barrett's method up to 32 bits,
//! and Möller and Granlund's beyond. Unlike Montgomery's form, it works on plain residues.

/// A modulus above 0, prepared for many products.
#[derive(Clone, Copy)]
pub(crate) struct Reducer {
    pub modulus: u64,
    reciprocal: u64,
}

impl Reducer {
    /// Stands where there is no modulus yet.
    pub const UNSET: Self = Self {
        modulus: 0,
        reciprocal: 0,
    };

    #[inline]
    pub const fn new(modulus: u64) -> Self {
        let reciprocal = if modulus >> 32 == 0 {
            u64::MAX / modulus
        } else {
            // The quotient's bit 64 is always set, and is left implicit.
            (u128::MAX / (modulus << modulus.leading_zeros()) as u128) as u64
        };
        Self {
            modulus,
            reciprocal,
        }
    }

    /// `a·b`, for `a` and `b` below the modulus.
    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        if self.modulus >> 32 == 0 {
            self.reduce((a * b).into())
        } else {
            self.reduce_shifted(u128::from(a << self.modulus.leading_zeros()) * u128::from(b))
        }
    }

    /// The residue of `wide`, whose high word must be below the modulus, and 0 if that is below 2³².
    #[inline]
    pub fn reduce(self, wide: u128) -> u64 {
        if self.modulus >> 32 != 0 {
            return self.reduce_shifted(wide << self.modulus.leading_zeros());
        }
        let word = wide as u64;
        let quotient = ((u128::from(word) * u128::from(self.reciprocal)) >> 64) as u64;
        below(word - quotient * self.modulus, self.modulus)
    }

    /// For a `product` that is shifted as far left as the modulus can be.
    #[inline]
    fn reduce_shifted(self, product: u128) -> u64 {
        let (reciprocal, shift) = (u128::from(self.reciprocal), self.modulus.leading_zeros());
        let divisor = self.modulus << shift;
        let estimate = (product >> 64) * reciprocal + product;
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let mut rest = (product as u64).wrapping_sub(quotient.wrapping_mul(divisor));
        if rest > estimate as u64 {
            rest = rest.wrapping_add(divisor);
        }
        below(rest, divisor) >> shift
    }
}

/// Reduces a `value` that is less than twice the modulus.
#[inline]
fn below(value: u64, modulus: u64) -> u64 {
    value.min(value.wrapping_sub(modulus))
}
