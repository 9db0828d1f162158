//! The *open* positions of a prover: the positions whose strongly connected component is not
//! answered yet. They are added and removed in stack order, so each chain of their hash table is a
//! stack too.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::stack::Node;
use crate::model::Game;
use crate::search::transpositions::Key;

const FIRST_CHAINS: usize = 1 << 8;
const NO_MORE: u32 = u32::MAX;

/// What the positions that play alike have in common.
#[derive(PartialEq)]
enum Likeness<P> {
    Key(Key),
    /// The canonical form of a position that has no key.
    Form(P),
}

/// A position and its question, as far as they matter to the answer.
#[derive(PartialEq)]
pub(super) struct Asked<P> {
    likeness: Likeness<P>,
    /// What the side to move needs beyond its standing.
    pub to_come: i32,
}

impl<P: Hash> Asked<P> {
    #[inline(always)]
    pub(super) fn of<G: Game<Position = P>>(game: &G, position: &P, node: &Node) -> Self {
        let likeness = match node.key {
            Some(key) => Likeness::Key(key),
            None => Likeness::Form(game.canonical(position)),
        };
        Self { likeness, to_come: node.to_come() }
    }

    #[inline(always)]
    pub(super) fn key(&self) -> Option<Key> {
        match self.likeness {
            Likeness::Key(key) => Some(key),
            Likeness::Form(_) => None,
        }
    }

    #[inline(always)]
    fn chain(&self, chains: usize) -> usize {
        match &self.likeness {
            Likeness::Key(key) => key.among(chains),
            Likeness::Form(form) => FxBuildHasher.hash_one(form) as usize % chains,
        }
    }
}

pub(super) struct Open<P> {
    pub asked: Asked<P>,
    /// The bound on what is still to come, once that is proved.
    pub proved: Option<i32>,
    /// Whether some answer assumes that the content side succeeds here.
    pub is_assumed: bool,
    /// The stack index of the previous position in the same chain, or `NO_MORE`.
    earlier: u32,
}

impl<P> Open<P> {
    /// Whether some answer rests on an assumption that is proved false.
    pub(super) fn misleads(&self) -> bool {
        let to_come = self.asked.to_come;
        self.is_assumed && self.proved.is_some_and(|bound| (bound >= to_come) == (to_come > 0))
    }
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
    pub(super) fn len(&self) -> u32 {
        self.stack.len() as u32
    }

    /// The stack index of a position, if it is open.
    #[inline(always)]
    pub(super) fn find(&self, asked: &Asked<P>) -> Option<u32> {
        let mut place = self.chains[asked.chain(self.chains.len())];
        loop {
            let open = self.stack.get(place as usize)?;
            if open.asked == *asked {
                return Some(place);
            }
            place = open.earlier;
        }
    }

    #[inline(always)]
    pub(super) fn at(&mut self, place: u32) -> &mut Open<P> {
        &mut self.stack[place as usize]
    }

    #[inline(always)]
    pub(super) fn push(&mut self, asked: Asked<P>) {
        if 4 * self.stack.len() >= self.chains.len() {
            self.grow();
        }
        self.stack.push(Open { asked, proved: None, is_assumed: false, earlier: NO_MORE });
        self.link(self.stack.len() - 1);
    }

    #[inline(always)]
    fn link(&mut self, place: usize) {
        let chain = self.stack[place].asked.chain(self.chains.len());
        self.stack[place].earlier = std::mem::replace(&mut self.chains[chain], place as u32);
    }

    #[cold]
    fn grow(&mut self) {
        self.chains = vec![NO_MORE; 2 * self.chains.len()];
        (0..self.stack.len()).for_each(|place| self.link(place));
    }

    #[inline(always)]
    pub(super) fn since(&self, first: u32) -> &[Open<P>] {
        &self.stack[first as usize..]
    }

    #[inline(always)]
    fn unlink(&mut self, first: u32) {
        let chains = self.chains.len();
        for open in self.stack[first as usize..].iter().rev() {
            self.chains[open.asked.chain(chains)] = open.earlier;
        }
    }

    /// Forgets the open positions from the stack index `first` on.
    #[inline(always)]
    pub(super) fn close(&mut self, first: u32) {
        self.unlink(first);
        self.stack.truncate(first as usize);
    }

    /// As [`close`](Self::close), but the positions with a proof stay.
    #[cold]
    pub(super) fn keep_proved(&mut self, first: u32) {
        self.unlink(first);
        self.stack.extract_if(first as usize.., |open| open.proved.is_none()).for_each(drop);
        for place in first as usize..self.stack.len() {
            self.stack[place].is_assumed = false;
            self.link(place);
        }
    }
}
