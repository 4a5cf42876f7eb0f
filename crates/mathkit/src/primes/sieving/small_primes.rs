//! Crosses out the multiples of primes that hit a segment often, a whole turn at a time.
//!
//! A turn that starts within the bytes being sieved is always finished, into an *overhang* of up
//! to p bytes after them. So there is no partial turn to stop in or resume.

use super::wheel::{mask_without, spoke_of, SPOKES};

#[derive(Clone, Default)]
pub(super) struct SmallPrimes {
    /// Primes on the same spoke use the same masks, so each spoke gets its own loop.
    by_spoke: [Vec<Cursor>; 8],
}

#[derive(Clone)]
struct Cursor {
    /// The prime, divided by 30.
    thirtieth: u16,
    /// Where its next turn starts.
    turn: u32,
}

impl SmallPrimes {
    /// Takes on a prime whose square is before the end of the segment that starts at byte
    /// `position`. `bytes` are that segment and its overhang.
    pub(super) fn add(&mut self, prime: u64, position: u64, bytes: &mut [u8]) {
        // The first turn may begin before the segment, so it is done here.
        let start = prime * (position / prime).max(prime / 30);
        for multiple in SPOKES.map(|spoke| prime as usize * spoke) {
            if let Some(index) = (start + multiple as u64 / 30).checked_sub(position) {
                bytes[index as usize] &= mask_without(multiple);
            }
        }
        self.by_spoke[spoke_of(prime as usize)].push(Cursor {
            thirtieth: (prime / 30) as u16,
            turn: (start + prime - position) as u32,
        });
    }

    /// Does every turn that starts before `end`.
    pub(super) fn cross_out(&mut self, bytes: &mut [u8], end: usize) {
        let [a, b, c, d, e, f, g, h] = &mut self.by_spoke;
        cross_out_spoke::<1>(a, bytes, end);
        cross_out_spoke::<7>(b, bytes, end);
        cross_out_spoke::<11>(c, bytes, end);
        cross_out_spoke::<13>(d, bytes, end);
        cross_out_spoke::<17>(e, bytes, end);
        cross_out_spoke::<19>(f, bytes, end);
        cross_out_spoke::<23>(g, bytes, end);
        cross_out_spoke::<29>(h, bytes, end);
    }

    /// Moves on from a finished segment of `len` bytes.
    pub(super) fn advance(&mut self, len: usize) {
        for cursor in self.by_spoke.iter_mut().flatten() {
            cursor.turn -= len as u32;
        }
    }
}

#[inline(never)]
fn cross_out_spoke<const RESIDUE: usize>(cursors: &mut [Cursor], bytes: &mut [u8], end: usize) {
    for cursor in cursors {
        let thirtieth = usize::from(cursor.thirtieth);
        let prime = 30 * thirtieth + RESIDUE;
        let places = SPOKES.map(|spoke| thirtieth * spoke + RESIDUE * spoke / 30);
        let mut start = cursor.turn as usize;
        while start < end {
            let turn = &mut bytes[start..start + prime];
            for (place, spoke) in places.into_iter().zip(SPOKES) {
                turn[place] &= mask_without(RESIDUE * spoke);
            }
            start += prime;
        }
        cursor.turn = start as u32;
    }
}
