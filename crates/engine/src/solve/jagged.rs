//! Many short lists in one array.

use std::ops::Range;

pub struct Jagged<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Jagged<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }

    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut jagged = Self::new();
        jagged.starts.reserve_exact(lists);
        jagged.items.reserve_exact(items);
        jagged
    }

    /// Adds a list, in order and without repeats, and empties it.
    pub fn push(&mut self, list: &mut Vec<T>)
    where
        T: Ord,
    {
        list.sort_unstable();
        list.dedup();
        self.push_as_it_is(list);
    }

    /// Adds a list, and empties it.
    pub fn push_as_it_is(&mut self, list: &mut Vec<T>) {
        self.items.append(list);
        self.starts.push(self.items.len().try_into().expect("a larger variant is refused"));
    }

    pub fn shrunk(mut self) -> Self {
        self.items.shrink_to_fit();
        self.starts.shrink_to_fit();
        self
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Some lists as one.
    #[inline(always)]
    pub fn joined(&self, lists: Range<usize>) -> &[T] {
        &self.items[self.starts[lists.start] as usize..self.starts[lists.end] as usize]
    }

    #[inline(always)]
    pub fn each(&self, lists: Range<usize>) -> impl Iterator<Item = &[T]> {
        let items = &self.items[..];
        let starts = self.starts[lists.start..lists.end + 1].array_windows();
        starts.map(move |&[start, end]| &items[start as usize..end as usize])
    }
}
