//! A set of keys, to which threads add side by side.
//!
//! The set is cut into *shards* by the keys' hashes. A shard is a hash table behind a lock of its
//! own. A thread sorts its batch of keys by shard, and so takes each lock only once, and can
//! prefetch the slots that it is about to probe. Slots are probed a *bucket* of eight at a time, in
//! one step without branches. Most games' keys fit 64 bits, so such keys have shards of their own,
//! of half the size.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;
use fearless_simd::Level;

use super::ledger::{Charge, Ledger};
use super::sorted::SortedKeys;
use crate::error::Result;
use crate::runtime::buffer::{Buffer, prefetch};
use crate::runtime::sync::Mutex;
use crate::runtime::threads;
use crate::solve::vectors::{cut, tuned};

const SHARDS_PER_THREAD: usize = 4;
/// How many keys ahead of the one that is added a slot is prefetched.
const AHEAD: usize = 16;

const BUCKET: usize = 8;
/// A shard that holds this share of the words that are expected of it grows to hold them all.
const JUMP: usize = 16;

/// A key as a slot holds it: scrambled, so that its top bits serve as its hash. An empty slot
/// holds 0.
trait Word: Pod + Ord + Default + Send + Sync {
    /// The word for a key, or `None` if the key belongs in the other kind of word.
    fn of(key: u128) -> Option<Self>;
    /// The key, in the same width.
    fn plain(self) -> Self;
    fn widened(self) -> u128;
    fn hash(self) -> u64;
}

const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
const INVERSE: u64 = 0xF1DE_83E1_9937_733D;
const _: () = assert!(ODD.wrapping_mul(INVERSE) == 1);

/// Mixes the bits of a number. With `INVERSE` as the factor, it undoes what it does with `ODD`.
#[inline(always)]
fn scramble(number: u64, factor: u64) -> u64 {
    let mixed = number.wrapping_mul(factor);
    (mixed ^ mixed >> 32).wrapping_mul(factor)
}

impl Word for u64 {
    #[inline(always)]
    fn of(key: u128) -> Option<Self> {
        Some(scramble(Self::try_from(key).ok()?.checked_add(1)?, ODD))
    }

    #[inline(always)]
    fn plain(self) -> Self {
        scramble(self, INVERSE).wrapping_sub(1)
    }

    #[inline(always)]
    fn widened(self) -> u128 {
        self.into()
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        self
    }
}

impl Word for u128 {
    #[inline(always)]
    fn of(key: u128) -> Option<Self> {
        let high = scramble((key >> 64) as u64 ^ scramble(key as u64, ODD), ODD);
        (key >= u64::MAX.into()).then_some(Self::from(high) << 64 | Self::from(key as u64))
    }

    #[inline(always)]
    fn plain(self) -> Self {
        let high = scramble(self.hash(), INVERSE) ^ scramble(self as u64, ODD);
        Self::from(high) << 64 | Self::from(self as u64)
    }

    #[inline(always)]
    fn widened(self) -> u128 {
        self
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        (self >> 64) as u64
    }
}

type Buckets<W> = Buffer<[W; BUCKET]>;

struct Shard<'a, W> {
    /// The buckets, and their memory.
    table: Option<(Buckets<W>, Charge<'a>)>,
    len: usize,
}

/// The bucket in which the search for a word begins. The shard is chosen by lower bits of the hash.
#[inline(always)]
fn home<W: Word>(buckets: &[[W; BUCKET]], word: W) -> usize {
    ((u128::from(word.hash()) * buckets.len() as u128) >> 64) as usize
}

/// Puts a word into its slot. Returns whether it is new. A bucket fills from its first slot, so the
/// word belongs in the first slot that has it or is empty.
#[inline(always)]
fn put<W: Word>(buckets: &mut [[W; BUCKET]], word: W) -> bool {
    let mut at = home(buckets, word);
    loop {
        let bucket = &mut buckets[at];
        let fits = |slot: usize| {
            u32::from((bucket[slot] == word) | (bucket[slot] == W::default())) << slot
        };
        let first = (0..BUCKET).map(fits).fold(0, |all, fits| all | fits).trailing_zeros();
        if let Some(slot) = bucket.get_mut(first as usize) {
            return std::mem::replace(slot, word) != word;
        }
        at = if at + 1 == buckets.len() { 0 } else { at + 1 };
    }
}

/// Copies the words of some buckets to the front of `words`, and returns how many they are.
#[inline(always)]
fn gather<W: Word>(buckets: &[[W; BUCKET]], words: &mut [W]) -> usize {
    let mut len = 0;
    for bucket in buckets {
        let taken = bucket.iter().filter(|&&word| word != W::default()).count();
        match words[len..].first_chunk_mut() {
            Some(room) => *room = *bucket,
            None => words[len..][..taken].copy_from_slice(&bucket[..taken]),
        }
        len += taken;
    }
    len
}

impl<'a, W: Word> Shard<'a, W> {
    fn buckets(&self) -> &[[W; BUCKET]] {
        self.table.as_ref().map_or(&[], |(buckets, _)| buckets)
    }

    /// Makes room for `more` words, so that at most three quarters of the slots are taken.
    #[inline(always)]
    fn reserve(
        &mut self,
        more: usize,
        expected: usize,
        ledger: &'a Ledger,
    ) -> Result<&mut [[W; BUCKET]]> {
        const GATHERED: usize = 64;
        let buckets_for = |words: usize| words.div_ceil(BUCKET / 4 * 3);
        if self.buckets().len() < buckets_for(self.len + more) {
            let expected = if self.len * JUMP >= expected { expected } else { 0 };
            let len = buckets_for((2 * self.len + more).max(expected));
            let charge = ledger.charge(len * size_of::<[W; BUCKET]>())?;
            let mut buckets = Buffer::zeroed(len)?;
            let mut words = [W::default(); GATHERED * BUCKET];
            for old in self.buckets().chunks(GATHERED) {
                let len = gather(old, &mut words);
                for &word in &words[..len] {
                    put(&mut buckets, word);
                }
            }
            self.table = Some((buckets, charge));
        }
        Ok(&mut self.table.as_mut().expect("it has just been made").0)
    }

    /// Adds `words`. Moves the new ones to the front, and returns how many they are.
    #[inline(always)]
    fn add<const TUNED: bool>(
        &mut self,
        words: &mut [W],
        expected: usize,
        ledger: &'a Ledger,
    ) -> Result<usize> {
        let buckets = self.reserve(words.len(), expected, ledger)?;
        words.iter().take(AHEAD).for_each(|&word| prefetch(&buckets[home(buckets, word)]));
        let mut new = 0;
        for at in 0..words.len() {
            if let Some(&later) = words.get(at + AHEAD) {
                prefetch(&buckets[home(buckets, later)]);
            }
            let word = words[at];
            words[new] = word;
            new += usize::from(put(buckets, word));
        }
        self.len += new;
        Ok(new)
    }
}

struct Shards<'a, W>(Vec<Mutex<Shard<'a, W>>>);

impl<'a, W: Word> Shards<'a, W> {
    fn new() -> Self {
        let count = (SHARDS_PER_THREAD * rayon::current_num_threads()).next_power_of_two();
        Self((0..count).map(|_| Mutex::new(Shard { table: None, len: 0 })).collect())
    }

    /// Adds the keys that belong in this kind of word, and calls `on_new` with runs of new ones.
    /// Returns how many keys belong here.
    fn add(&self, keys: &[u128], set: &KeySet<'a>, mut on_new: impl FnMut(&[W])) -> Result<usize> {
        let room = 2 * keys.len() / self.0.len();
        let mut runs: Vec<Vec<W>> = self.0.iter().map(|_| Vec::with_capacity(room)).collect();
        for word in keys.iter().filter_map(|&key| W::of(key)) {
            runs[(word.hash() >> 16) as usize & (self.0.len() - 1)].push(word);
        }
        let total = runs.iter().map(Vec::len).sum();
        let expected = set.expected.load(Relaxed) / self.0.len();

        let runs = self.0.iter().zip(&mut runs);
        let mut runs: VecDeque<_> = runs.filter(|(_, words)| !words.is_empty()).collect();
        let mut put_off = 0;
        while let Some((shard, words)) = runs.pop_front() {
            // Another thread's shard is put off, unless all the remaining shards have been too.
            let locked = if put_off > runs.len() { Some(shard.lock()) } else { shard.try_lock() };
            let Some(mut locked) = locked else {
                runs.push_back((shard, words));
                put_off += 1;
                continue;
            };
            put_off = 0;
            let new = tuned!(set.level, TUNED => locked.add::<TUNED>(words, expected, set.ledger))?;
            drop(locked);
            on_new(&words[..new]);
        }
        Ok(total)
    }

    fn len(&self) -> usize {
        self.0.iter().map(|shard| shard.lock().len).sum()
    }

    /// All the keys in order. Each shard is freed as soon as it is copied.
    fn into_sorted(self, ledger: &'a Ledger) -> Result<(Buffer<W>, Vec<Charge<'a>>)> {
        let mut words = Buffer::zeroed(self.len())?;
        let shards: Vec<_> =
            self.0.into_iter().map(Mutex::into_inner).filter(|shard| shard.len > 0).collect();
        let runs = cut(&mut words, shards.iter().map(|shard| shard.len));
        let charges = threads::try_map(runs.into_iter().zip(shards), |(run, shard)| {
            let charge = ledger.charge(size_of_val(run))?;
            gather(shard.buckets(), run);
            run.iter_mut().for_each(|word| *word = word.plain());
            Ok(charge)
        })?;
        sort(&mut words, rayon::current_num_threads());
        Ok((words, charges))
    }
}

/// Sorts on up to `threads` threads, by splitting at the median.
fn sort<W: Word>(words: &mut [W], threads: usize) {
    const LEAST_SHARED: usize = 1 << 12;
    if threads <= 1 || words.len() < LEAST_SHARED {
        return words.sort_unstable();
    }
    let (lower, _, upper) = words.select_nth_unstable(words.len() / 2);
    rayon::join(|| sort(lower, threads.div_ceil(2)), || sort(upper, threads.div_ceil(2)));
}

pub(super) struct KeySet<'a> {
    narrow: Shards<'a, u64>,
    wide: Shards<'a, u128>,
    /// About how many keys the set may come to hold, or 0 if there is no guess.
    pub expected: AtomicUsize,
    level: Level,
    ledger: &'a Ledger<'a>,
    _charge: Charge<'a>,
}

impl<'a> KeySet<'a> {
    pub(super) fn new(level: Level, ledger: &'a Ledger<'a>) -> Result<Self> {
        let (narrow, wide) = (Shards::new(), Shards::new());
        let _charge = ledger.charge(size_of_val(&narrow.0[..]) + size_of_val(&wide.0[..]))?;
        Ok(Self { narrow, wide, expected: 0.into(), level, ledger, _charge })
    }

    /// Adds `keys`, and returns how many were new. With `new`, those keys are also appended there.
    pub(super) fn add(&self, keys: &[u128], mut new: Option<&mut Vec<u128>>) -> Result<u64> {
        fn note<W: Word>(words: &[W], count: &mut u64, new: &mut Option<&mut Vec<u128>>) {
            *count += words.len() as u64;
            new.iter_mut()
                .for_each(|new| new.extend(words.iter().map(|word| word.plain().widened())));
        }
        let mut count = 0;
        if self.narrow.add(keys, self, |words| note(words, &mut count, &mut new))? < keys.len() {
            self.wide.add(keys, self, |words| note(words, &mut count, &mut new))?;
        }
        Ok(count)
    }

    pub(super) fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    /// The keys in order, and their memory.
    pub(super) fn into_sorted(self) -> Result<(SortedKeys, Charge<'a>)> {
        let (narrow, _narrow_memory) = self.narrow.into_sorted(self.ledger)?;
        let (wide, _wide_memory) = self.wide.into_sorted(self.ledger)?;
        let key = |at: usize| {
            narrow.get(at).map_or_else(|| wide[at - narrow.len()], |word| word.widened())
        };
        let len = narrow.len() + wide.len();
        let bytes = SortedKeys::bytes_of(len, key);
        let charge = self.ledger.charge(bytes)?;
        Ok((SortedKeys::from_pages(len, bytes, &|ranks| Ok(ranks.map(key).collect()))?, charge))
    }
}
