//! Numbers the *open* layouts of a tier: those that their ways out do not settle.

use std::ops::Range;

const BITS: usize = u64::BITS as usize;

/// Which of some consecutive layouts are open. Its words are words of the whole tier.
pub(super) struct Marks {
    first_word: usize,
    pub words: Vec<u64>,
}

impl Marks {
    pub(super) fn none_of(layouts: Range<usize>) -> Self {
        let first_word = layouts.start / BITS;
        Self { first_word, words: vec![0; layouts.end.div_ceil(BITS) - first_word] }
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, layout: u32) {
        self.words[layout as usize / BITS - self.first_word] |= 1 << (layout as usize % BITS);
    }

    /// In order.
    #[inline(always)]
    pub(super) fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (&(mut word), first) in self.words.iter().zip((self.first_word * BITS..).step_by(BITS))
        {
            while word != 0 {
                visit(first + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

pub(super) struct Numbering(Vec<Word>);

#[derive(Clone, Copy, Default)]
struct Word {
    marks: u64,
    /// The open layouts of all earlier words.
    before: u32,
}

impl Numbering {
    /// It is ready once all marks are [added](Self::add), and it is [counted](Self::counted).
    pub(super) fn new(layouts: usize) -> Self {
        Self(vec![Word::default(); layouts / BITS + 1])
    }

    /// Takes in the words of some marks that begin at a layout.
    pub(super) fn add(&mut self, first_layout: usize, words: &[u64]) {
        for (word, marks) in self.0[first_layout / BITS..].iter_mut().zip(words) {
            word.marks |= marks;
        }
    }

    pub(super) fn counted(mut self) -> Self {
        let mut before = 0;
        for word in &mut self.0 {
            word.before = before;
            before += word.marks.count_ones();
        }
        self
    }

    #[inline(always)]
    pub(super) fn is_open(&self, layout: usize) -> bool {
        self.0[layout / BITS].marks >> (layout % BITS) & 1 == 1
    }

    /// The open layouts before this one, which may be the tier's end.
    #[inline(always)]
    pub(super) fn number(&self, layout: usize) -> u32 {
        let Word { marks, before } = self.0[layout / BITS];
        before + (marks & ((1 << (layout % BITS)) - 1)).count_ones()
    }

    pub(super) fn numbers(&self, layouts: Range<usize>) -> Range<usize> {
        self.number(layouts.start) as usize..self.number(layouts.end) as usize
    }
}
