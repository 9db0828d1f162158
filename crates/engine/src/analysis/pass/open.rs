//! Positions whose distances are still to be found, with the moves that decide them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::solve::graph::Edge;

#[derive(Clone, Copy)]
pub(super) struct Open {
    pub rank: u64,
    /// Whether the side to move is the gainer.
    pub hurries: bool,
    /// How many of the list's edges belong to this position. They follow the edges of the position
    /// before it.
    edges: u32,
}

/// The spare bytes that all lists share.
pub(super) struct Room(pub AtomicU64);

/// Open positions with their edges. A list that outgrows the shared [`Room`] is given up.
pub(super) struct OpenList<'a> {
    open: Vec<Open>,
    edges: Vec<Edge>,
    room: &'a Room,
    /// The bytes that this list has taken from `room`.
    taken: u64,
    is_whole: bool,
}

impl<'a> OpenList<'a> {
    pub(super) fn new(room: &'a Room) -> Self {
        Self { open: Vec::new(), edges: Vec::new(), room, taken: 0, is_whole: true }
    }

    #[inline]
    pub(super) fn push(&mut self, rank: u64, hurries: bool, edges: &[Edge]) {
        let is_full = self.open.len() == self.open.capacity()
            || self.edges.len() + edges.len() > self.edges.capacity();
        if self.is_whole && (!is_full || self.grow(edges.len())) {
            self.open.push(Open { rank, hurries, edges: edges.len() as u32 });
            self.edges.extend_from_slice(edges);
        }
    }

    /// Grows the list to hold another position with `edges` edges. If the room is used up, gives up
    /// the list and returns false.
    #[cold]
    fn grow(&mut self, edges: usize) -> bool {
        let more_open = self.open.len().max(64);
        let more_edges = self.edges.len().max(128) + edges;
        self.open.reserve_exact(more_open);
        self.edges.reserve_exact(more_edges);
        if !self.take_room() {
            *self = Self::new(self.room);
            self.is_whole = false;
        }
        self.is_whole
    }

    /// Takes bytes from the room, or gives bytes back, so that `taken` matches the list's capacity.
    /// Returns false if the room has too few bytes left.
    fn take_room(&mut self) -> bool {
        let bytes =
            self.open.capacity() * size_of::<Open>() + self.edges.capacity() * size_of::<Edge>();
        let left = |room: u64| (room + self.taken).checked_sub(bytes as u64);
        let fits = self.room.0.fetch_update(Relaxed, Relaxed, left).is_ok();
        if fits {
            self.taken = bytes as u64;
        }
        fits
    }

    /// Shrinks the list to fit. Returns `None` if there was no room for all its positions.
    pub(super) fn finish(mut self) -> Option<Self> {
        self.open.shrink_to_fit();
        self.edges.shrink_to_fit();
        (self.take_room() && self.is_whole).then_some(self)
    }

    /// Drops each position for which `settles` returns true, with its edges.
    #[inline]
    pub(super) fn drop_settled(&mut self, mut settles: impl FnMut(Open, &[Edge]) -> bool) {
        let mut read = 0;
        let mut kept = 0;
        self.open.retain(|&open| {
            let own = read..read + open.edges as usize;
            read = own.end;
            let stays = !settles(open, &self.edges[own.clone()]);
            if stays {
                self.edges.copy_within(own, kept);
                kept += open.edges as usize;
            }
            stays
        });
        self.edges.truncate(kept);
    }
}

impl Drop for OpenList<'_> {
    fn drop(&mut self) {
        self.room.0.fetch_add(self.taken, Relaxed);
    }
}
