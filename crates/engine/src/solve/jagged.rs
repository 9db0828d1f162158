//! Many short lists in one array.

use std::ops::Range;

/// A sequence of lists whose items lie end to end in one array. The lists are numbered from 0, and
/// can hold at most `u32::MAX` items in all.
pub struct Jagged<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Default for Jagged<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }
}

impl<T> Jagged<T> {
    /// An empty sequence with room for `lists` lists and `items` items in all.
    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut jagged = Self::default();
        jagged.starts.reserve_exact(lists);
        jagged.items.reserve_exact(items);
        jagged
    }

    /// Appends the items of `list` as a new list, sorted and without repeats. Leaves `list` empty.
    pub fn push(&mut self, list: &mut Vec<T>)
    where
        T: Ord,
    {
        list.sort_unstable();
        list.dedup();
        self.push_as_it_is(list);
    }

    /// Appends the items of `list` as a new list, in their present order. Leaves `list` empty.
    pub fn push_as_it_is(&mut self, list: &mut Vec<T>) {
        self.items.append(list);
        self.starts.push(self.items.len().try_into().expect("a larger variant is refused"));
    }

    /// Frees the unused capacity.
    pub fn shrunk(mut self) -> Self {
        self.items.shrink_to_fit();
        self.starts.shrink_to_fit();
        self
    }

    /// The items of all lists, end to end.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The items of a range of lists, end to end.
    #[inline(always)]
    pub fn joined(&self, lists: Range<usize>) -> &[T] {
        &self.items[self.starts[lists.start] as usize..self.starts[lists.end] as usize]
    }

    /// Each list of a range of lists.
    #[inline(always)]
    pub fn each(&self, lists: Range<usize>) -> impl Iterator<Item = &[T]> {
        let items = &self.items[..];
        let starts = self.starts[lists.start..lists.end + 1].array_windows();
        starts.map(move |&[start, end]| &items[start as usize..end as usize])
    }
}
