//! A position's key, mixed so that it can serve as its own hash. The mixing loses nothing.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) struct Key {
    /// A short key fills only its highest bits.
    pub hash: u64,
    /// What a key has beyond 64 bits.
    pub(super) rest: u64,
}

const ODD: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

#[inline(always)]
fn spread(rest: u64) -> u64 {
    rest.wrapping_mul(ODD[0]).rotate_left(32)
}

/// By Newton's method, which doubles the right bits with each step.
const fn inverse(odd: u64) -> u64 {
    let mut inverse = odd;
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}

/// Mixes the keys of one game.
#[derive(Clone, Copy)]
pub(in crate::search) struct Mixer {
    bits: u32,
    /// The low bits of a hash that stay 0.
    pub(super) unused: u32,
}

impl Mixer {
    pub(in crate::search) fn new(bits: u32) -> Self {
        let bits = bits.clamp(1, u128::BITS);
        Self { bits, unused: u64::BITS.saturating_sub(bits) }
    }

    pub(super) fn bits(self) -> u32 {
        self.bits
    }

    /// `None` if the key is longer than its game has said.
    #[inline(always)]
    pub(in crate::search) fn mix(self, key: u128) -> Option<Key> {
        let rest = (key >> u64::BITS) as u64;
        let low = key as u64;
        let fits = self.bits > u64::BITS || rest == 0 && low << self.unused >> self.unused == low;
        let hash = ((low ^ spread(rest)) << self.unused).wrapping_mul(ODD[1]);
        let hash = self.folded(hash).wrapping_mul(ODD[2]);
        fits.then_some(Key { hash, rest })
    }

    pub(super) fn unmix(self, Key { hash, rest }: Key) -> u128 {
        let hash = self.folded(hash.wrapping_mul(const { inverse(ODD[2]) }));
        let low = hash.wrapping_mul(const { inverse(ODD[1]) }) >> self.unused ^ spread(rest);
        u128::from(rest) << u64::BITS | u128::from(low)
    }

    /// It is its own inverse.
    #[inline(always)]
    fn folded(self, hash: u64) -> u64 {
        hash ^ (hash >> 32 & u64::MAX << self.unused)
    }
}

impl Key {
    /// Its place among so many, in the order of the hashes.
    #[inline(always)]
    pub(in crate::search) fn among(self, places: usize) -> usize {
        ((u128::from(self.hash) * places as u128) >> u64::BITS) as usize
    }
}
