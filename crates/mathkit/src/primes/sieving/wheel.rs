//! The wheel of 30: byte i of a sieve has a bit for each of the eight numbers 30i + spoke that
//! are coprime to 30. A set bit is a number that has not been crossed out.
//!
//! A prime p is met in *turns*. Turn k is its eight multiples p·(30k + spoke), which lie within
//! the p bytes from byte p·k on, in the same places on every turn.

pub(crate) const SPOKES: [usize; 8] = [1, 7, 11, 13, 17, 19, 23, 29];

/// The index of the spoke that `n`, which is coprime to 30, lies on.
#[inline]
pub(super) const fn spoke_of(n: usize) -> usize {
    n % 30 * 8 / 30
}

/// The mask that clears the bit of `n`, which is coprime to 30.
#[inline]
pub(crate) const fn mask_without(n: usize) -> u8 {
    !(1 << spoke_of(n))
}

/// Crosses out every multiple of `prime`, itself included, in `bytes`, which start at byte
/// `position` of the whole number line.
#[inline]
pub(crate) fn cross_out(bytes: &mut [u8], position: u64, prime: usize) {
    let phase = (position % prime as u64) as usize;
    for multiple in SPOKES.map(|spoke| spoke * prime) {
        let mut place = multiple / 30 + if multiple / 30 < phase { prime } else { 0 } - phase;
        while let Some(byte) = bytes.get_mut(place) {
            *byte &= mask_without(multiple);
            place += prime;
        }
    }
}

/// The mask that keeps the spokes for which `keep` holds.
pub(super) fn mask_where(keep: impl Fn(u64) -> bool) -> u8 {
    SPOKES
        .iter()
        .filter(|&&spoke| keep(spoke as u64))
        .fold(0, |mask, &spoke| mask | !mask_without(spoke))
}

/// For each n below 240, the bits of a little-endian word of eight bytes that are at most n.
pub(crate) static WORD_UP_TO: [u64; 240] = {
    let mut masks = [0; 240];
    let (mut n, mut bits) = (1, 0);
    while n < 240 {
        bits += (n % 30 == SPOKES[bits % 8]) as usize;
        masks[n] = u64::MAX >> (64 - bits);
        n += 1;
    }
    masks
};

/// The length of a full segment, which fits a level-2 cache.
pub(super) const SEGMENT_BYTES: usize = 256 << 10;

/// The numbers within this many bytes fit a `u16`.
pub(crate) const BATCH_BYTES: usize = 2 << 10;

/// For each byte, the spokes of its set bits, and how many they are.
static SET_SPOKES: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut spokes, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if (byte >> bit) % 2 == 1 {
            spokes[byte][counts[byte] as usize] = SPOKES[bit] as u16;
            counts[byte] += 1;
        }
        index += 1;
    }
    (spokes, counts)
};

/// Writes the numbers whose bits are set, counted from the first byte's 0, to the start of
/// `numbers`, and returns how many they are. There are at most [`BATCH_BYTES`] bytes.
///
/// Every byte writes eight entries, and the next overwrites those that were not wanted. That is
/// one vector store and no branch to mispredict.
pub(crate) fn survivors(bytes: &[u8], numbers: &mut Vec<u16>) -> usize {
    numbers.resize(8 * bytes.len(), 0);
    let numbers = &mut numbers[..];
    let (mut found, mut base) = (0u16, 0u16);
    for &byte in bytes {
        let eight = SET_SPOKES.0[usize::from(byte)].map(|spoke| base + spoke);
        numbers[usize::from(found)..usize::from(found) + 8].copy_from_slice(&eight);
        found += u16::from(SET_SPOKES.1[usize::from(byte)]);
        base += 30;
    }
    found.into()
}
