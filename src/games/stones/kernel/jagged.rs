//! Many short lists in one array.

use std::ops::Range;

pub(super) struct Jagged<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T: Copy + Ord> Jagged<T> {
    pub(super) fn new() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }

    /// Adds a list, in order and without repeats, and empties it.
    pub(super) fn push(&mut self, list: &mut Vec<T>) {
        list.sort_unstable();
        list.dedup();
        self.items.append(list);
        self.starts.push(self.items.len().try_into().expect("a larger part is refused"));
    }

    pub(super) fn shrunk(mut self) -> Self {
        self.items.shrink_to_fit();
        self.starts.shrink_to_fit();
        self
    }

    pub(super) fn items(&self) -> &[T] {
        &self.items
    }

    /// Some lists as one.
    #[inline(always)]
    pub(super) fn joined(&self, lists: Range<usize>) -> &[T] {
        &self.items[self.starts[lists.start] as usize..self.starts[lists.end] as usize]
    }

    #[inline(always)]
    pub(super) fn each(&self, lists: Range<usize>) -> impl Iterator<Item = &[T]> {
        let items = &self.items[..];
        let starts = self.starts[lists.start..lists.end + 1].array_windows();
        starts.map(move |&[start, end]| &items[start as usize..end as usize])
    }
}
