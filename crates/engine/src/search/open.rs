//! The *open* positions of a prover: the positions whose strongly connected component is not
//! answered yet. They are added and removed in stack order, so each chain of their hash table is a
//! stack too.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::stack::SearchNode;

const FIRST_CHAINS: usize = 1 << 10;
const NO_MORE: u32 = u32::MAX;

struct Open<P> {
    node: SearchNode<P>,
    /// The stack index of the previous position in the same chain, or `NO_MORE`.
    earlier: u32,
}

pub(super) struct OpenPositions<P> {
    stack: Vec<Open<P>>,
    /// The stack index of each chain's newest position. The number of chains is a power of two, and
    /// at least four times the length of the stack.
    chains: Vec<u32>,
}

impl<P: Eq + Hash> OpenPositions<P> {
    pub(super) fn new() -> Self {
        Self { stack: Vec::new(), chains: vec![NO_MORE; FIRST_CHAINS] }
    }

    pub(super) fn bytes(&self) -> usize {
        self.stack.capacity() * size_of::<Open<P>>() + size_of_val(&self.chains[..])
    }

    #[inline(always)]
    fn chain(&self, node: &SearchNode<P>) -> usize {
        match node.key {
            Some(key) => key.among(self.chains.len()),
            None => FxBuildHasher.hash_one(&node.position) as usize % self.chains.len(),
        }
    }

    /// The stack index of a node's position, if that position is open.
    #[inline(always)]
    pub(super) fn find(&self, node: &SearchNode<P>) -> Option<u32> {
        let mut place = self.chains[self.chain(node)];
        loop {
            let open = self.stack.get(place as usize)?;
            if open.node.key == node.key && open.node.position == node.position {
                return Some(place);
            }
            place = open.earlier;
        }
    }

    /// Opens a node's position, and returns its stack index.
    #[inline(always)]
    pub(super) fn push(&mut self, node: SearchNode<P>) -> u32 {
        if 4 * self.stack.len() >= self.chains.len() {
            self.grow();
        }
        self.stack.push(Open { node, earlier: NO_MORE });
        self.link(self.stack.len() - 1);
        self.stack.len() as u32 - 1
    }

    #[inline(always)]
    fn link(&mut self, place: usize) {
        let chain = self.chain(&self.stack[place].node);
        self.stack[place].earlier = std::mem::replace(&mut self.chains[chain], place as u32);
    }

    #[cold]
    fn grow(&mut self) {
        self.chains = vec![NO_MORE; 2 * self.chains.len()];
        (0..self.stack.len()).for_each(|place| self.link(place));
    }

    #[inline(always)]
    pub(super) fn since(&self, first: u32) -> impl Iterator<Item = &SearchNode<P>> {
        self.stack[first as usize..].iter().map(|open| &open.node)
    }

    /// Forgets the open positions from the stack index `first` on.
    #[inline(always)]
    pub(super) fn close(&mut self, first: u32) {
        for open in self.stack[first as usize..].iter().rev() {
            let chain = self.chain(&open.node);
            self.chains[chain] = open.earlier;
        }
        self.stack.truncate(first as usize);
    }
}
