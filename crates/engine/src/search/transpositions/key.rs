//! A position's key, mixed so that it can serve as its own hash. The mixing loses nothing.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) struct Key {
    /// The mixed key. A key of fewer than 64 bits fills only the highest bits of the hash.
    pub hash: u64,
    /// The key's bits above the lowest 64.
    pub(super) rest: u64,
}

const ODD: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

#[inline(always)]
fn spread(rest: u64) -> u64 {
    rest.wrapping_mul(ODD[0]).rotate_left(32)
}

/// The inverse of an odd number modulo 2⁶⁴, by Newton's method. Each step doubles the number of
/// correct bits.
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
    /// How many low bits of a hash stay 0.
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

    /// Mixes a key. Returns `None` if the key has more bits than its game declared.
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

    /// Folds the high half of a hash into the low half. Folding twice gives the hash back.
    #[inline(always)]
    fn folded(self, hash: u64) -> u64 {
        hash ^ (hash >> 32 & u64::MAX << self.unused)
    }
}

impl Key {
    /// Another key for each `salt`, whose hash has all 64 bits.
    #[inline]
    pub(in crate::search) fn salted(self, salt: u64) -> Self {
        let hash = (self.hash ^ self.hash >> 32 ^ spread(salt)).wrapping_mul(ODD[1]);
        Self { hash: hash ^ hash >> 32, ..self }
    }

    /// The key's index among `places` places. A higher hash never gets a lower index.
    #[inline(always)]
    pub(in crate::search) fn among(self, places: usize) -> usize {
        ((u128::from(self.hash) * places as u128) >> u64::BITS) as usize
    }
}
