//! Where a residue's modulus comes from: a constant, or a setting of the thread.

use std::cell::Cell;
use std::hash::Hash;

use crate::arithmetic::{check_modulus, mul_mod, Reducer};

/// A type that stands for the modulus of a [`Residue`](crate::Residue).
pub trait Modulus: Copy + Default + Eq + Hash {
    /// The modulus, which must be above 0.
    fn get() -> u64;

    /// `a · b` modulo the modulus, for `a` and `b` below it.
    #[inline]
    fn mul(a: u64, b: u64) -> u64 {
        mul_mod(a, b, Self::get())
    }

    /// Whether the compiler knows the modulus to be below 2³¹.
    #[doc(hidden)]
    const IS_SMALL: bool = false;

    /// The modulus of the residue that holds this, which is that of when `default` made it.
    #[doc(hidden)]
    #[inline]
    fn value(self) -> u64 {
        Self::get()
    }
}

/// The modulus of two residues that meet.
#[inline]
#[track_caller]
pub(super) fn shared<M: Modulus>(a: M, b: M) -> M {
    #[cold]
    #[track_caller]
    fn reconcile<M: Modulus>(a: M, b: M) -> M {
        // Only a zero from before the first `set_modulus` passes: it takes the current modulus.
        let (a, b) = (a.value(), b.value());
        assert!(a == b, "a residue modulo {a} meets one modulo {b}");
        M::default()
    }
    if a == b {
        a
    } else {
        reconcile(a, b)
    }
}

/// The modulus of a [`ModInt`](crate::ModInt), fixed at compile time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ConstModulus<const MODULUS: u64>;

impl<const MODULUS: u64> ConstModulus<MODULUS> {
    pub(super) const REDUCER: Reducer = {
        assert!(MODULUS != 0, "the modulus must not be 0");
        Reducer::new(MODULUS)
    };
}

impl<const MODULUS: u64> Modulus for ConstModulus<MODULUS> {
    const IS_SMALL: bool = MODULUS < 1 << 31;

    #[inline]
    fn get() -> u64 {
        Self::REDUCER.modulus
    }

    #[inline]
    fn mul(a: u64, b: u64) -> u64 {
        if MODULUS >> 32 == 0 {
            // The compiler's own reciprocal needs no correcting step.
            a * b % Self::get()
        } else {
            Self::REDUCER.mul(a, b)
        }
    }
}

/// The modulus of a [`DynModInt`](crate::DynModInt), which each thread sets for itself. Slots 0 to
/// 7 hold separate moduli, for use side by side.
///
/// # Panics
///
/// On arithmetic before the thread has set the modulus.
///
/// ```
/// use mathkit::{DynModInt, DynModulus, Residue};
///
/// type Exponent = Residue<DynModulus<1>>;
/// DynModInt::set_modulus(13);
/// Exponent::set_modulus(12);
/// let tower = DynModInt::new(2).pow(Exponent::new(5).pow(101).value());
/// assert_eq!(tower.value(), 6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DynModulus<const SLOT: usize = 0>(
    /// The thread's modulus when this was made, or 0 if it had none.
    u64,
);

const SLOTS: usize = 8;

thread_local! {
    static REDUCERS: Cell<[Reducer; SLOTS]> = const { Cell::new([Reducer::UNSET; SLOTS]) };
}

impl<const SLOT: usize> DynModulus<SLOT> {
    const INDEX: usize = {
        assert!(SLOT < SLOTS, "the slot must be below 8");
        SLOT
    };

    #[track_caller]
    pub(super) fn set(modulus: u64) {
        check_modulus(modulus);
        let mut reducers = REDUCERS.with(Cell::get);
        reducers[Self::INDEX] = Reducer::new(modulus);
        REDUCERS.with(|cell| cell.set(reducers));
    }

    #[inline]
    fn reducer() -> Reducer {
        REDUCERS.with(|cell| cell.get()[Self::INDEX])
    }
}

impl<const SLOT: usize> Default for DynModulus<SLOT> {
    #[inline]
    fn default() -> Self {
        Self(Self::reducer().modulus)
    }
}

impl<const SLOT: usize> Modulus for DynModulus<SLOT> {
    #[inline]
    fn get() -> u64 {
        let modulus = Self::reducer().modulus;
        assert!(modulus != 0, "this thread has not called set_modulus");
        modulus
    }

    #[inline]
    fn mul(a: u64, b: u64) -> u64 {
        Self::get();
        Self::reducer().mul(a, b)
    }

    #[inline]
    fn value(self) -> u64 {
        #[cold]
        fn current<M: Modulus>() -> u64 {
            M::get()
        }
        match self.0 {
            0 => current::<Self>(),
            modulus => modulus,
        }
    }
}
