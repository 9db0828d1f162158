//! Numbers the *open* layouts of a tier: those in which a pass or another move inside the tier may
//! beat the way out.

use std::ops::Range;

const BITS: usize = u64::BITS as usize;

/// A bit for each of some consecutive layouts, set if the layout is open. The words are aligned
/// with those of the whole tier: layout 70 is always bit 6 of its word.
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

    /// Calls `visit` with each open layout, in rising order.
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

/// Gives consecutive numbers to the layouts that are marked.
pub(super) struct Numbering(Vec<Word>);

#[derive(Clone, Copy, Default)]
struct Word {
    marks: u64,
    /// The number of marked layouts in all earlier words.
    before: u32,
}

impl Numbering {
    /// An empty numbering. [Add](Self::add) all the marks and call [`counted`](Self::counted)
    /// before asking for a number.
    pub(super) fn new(layouts: usize) -> Self {
        Self(vec![Word::default(); layouts / BITS + 1])
    }

    /// Adds the `words` of the [`Marks`] whose layouts begin at `first_layout`.
    pub(super) fn add(&mut self, first_layout: usize, words: &[u64]) {
        for (word, marks) in self.0[first_layout / BITS..].iter_mut().zip(words) {
            word.marks |= marks;
        }
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, layout: usize) {
        self.0[layout / BITS].marks |= 1 << (layout % BITS);
    }

    #[inline(always)]
    pub(super) fn counted(mut self) -> Self {
        let mut before = 0;
        for word in &mut self.0 {
            word.before = before;
            before += word.marks.count_ones();
        }
        self
    }

    #[inline(always)]
    pub(super) fn is_marked(&self, layout: usize) -> bool {
        self.0[layout / BITS].marks >> (layout % BITS) & 1 == 1
    }

    /// The number of marked layouts before `layout`, which may be one past the tier's last layout.
    #[inline(always)]
    pub(super) fn number(&self, layout: usize) -> u32 {
        let Word { marks, before } = self.0[layout / BITS];
        before + (marks & ((1 << (layout % BITS)) - 1)).count_ones()
    }

    pub(super) fn numbers(&self, layouts: Range<usize>) -> Range<usize> {
        self.number(layouts.start) as usize..self.number(layouts.end) as usize
    }
}
