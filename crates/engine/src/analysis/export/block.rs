//! Some rows of an export, on their way to a writer.

use super::columns::Until;
use crate::analysis::arrays::push_row;
use crate::error::{Error, Result};
use crate::model::{Encoding, Outcome, Value, Variant};

/// The outcomes, as [`Row::outcome`] indexes them.
pub(super) const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Draw, Outcome::Win];
/// A block has about this many cells, so that it stays in the processor's cache.
const CELLS: usize = 1 << 13;

/// What the solved values say about a row's position.
#[derive(Clone, Copy)]
pub(super) struct RowValues {
    pub to_come: Value,
    /// The action of the first best move, or `None` if the game is over.
    pub best: Option<u32>,
    pub plies: Option<u32>,
    pub plies_to_end: Option<u32>,
}

impl RowValues {
    /// The cell of a column of plies.
    #[inline]
    pub(super) fn plies(self, until: Until) -> Option<i32> {
        let plies = if until == Until::Progress { self.plies } else { self.plies_to_end };
        plies.map(u32::cast_signed)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub values: RowValues,
    standing: Value,
    /// Where the text of the row's position ends in [`Block::texts`].
    end: u32,
}

impl Row {
    #[inline]
    pub(super) fn value(&self) -> Value {
        self.standing + self.values.to_come
    }

    /// The index of the row's outcome in [`OUTCOMES`].
    #[inline]
    pub(super) fn outcome(&self) -> usize {
        (self.value().halves().signum() + 1) as usize
    }
}

pub(super) struct Block {
    pub rows: Vec<Row>,
    texts: Vec<u8>,
    /// The parts of each row in turn: the game's parts, and then the turn and the flag.
    parts: Vec<i32>,
    part_names: usize,
    /// For each row and each action, the value still to come with that move, or `None` if the move
    /// is illegal.
    moves: Vec<Option<Value>>,
    actions: usize,
}

impl Block {
    /// An empty block whose rows each have the values of `actions` moves. `actions` is 0 if the
    /// moves have no columns.
    pub(super) fn new(game: &impl Variant, actions: usize) -> Self {
        let part_names = game.part_names().len();
        Self {
            rows: Vec::new(),
            texts: Vec::new(),
            parts: Vec::new(),
            part_names,
            moves: Vec::new(),
            actions,
        }
    }

    /// How many rows the block should hold before it is written.
    pub(super) fn capacity(&self) -> usize {
        CELLS.div_ceil(16 + self.actions)
    }

    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.texts.clear();
        self.parts.clear();
        self.moves.clear();
    }

    /// Adds a row without the values of its moves, which [`push_moves`](Self::push_moves) adds.
    #[inline]
    pub(super) fn push<G: Variant>(
        &mut self,
        game: &G,
        position: &G::Position,
        values: RowValues,
    ) -> Result<()> {
        game.encoding().write_position(position, &mut self.texts);
        let before = self.parts.len();
        push_row(game, position, &mut self.parts);
        let parts = self.parts.len().wrapping_sub(before + 2);
        if parts != self.part_names {
            let names = self.part_names;
            return Err(Error::Rules(format!(
                "{position} has {parts} parts, but there are {names} part_names"
            )));
        }
        self.rows.push(Row {
            values,
            standing: game.standing(position),
            end: self.texts.len() as u32,
        });
        Ok(())
    }

    /// Adds an empty cell for each action of the next row, and returns those cells. The caller
    /// fills in the value still to come with each legal move.
    #[inline]
    pub(super) fn push_moves(&mut self) -> &mut [Option<Value>] {
        let start = self.moves.len();
        self.moves.resize(start + self.actions, None);
        &mut self.moves[start..]
    }

    /// The texts of all positions, with nothing between them.
    pub(super) fn texts(&self) -> &[u8] {
        &self.texts
    }

    #[inline]
    pub(super) fn position(&self, row: usize) -> &[u8] {
        let start = row.checked_sub(1).map_or(0, |before| self.rows[before].end);
        &self.texts[start as usize..self.rows[row].end as usize]
    }

    /// The parts of each row, with its turn and its flag.
    #[inline]
    pub(super) fn parts(&self) -> std::slice::ChunksExact<'_, i32> {
        self.parts.chunks_exact(self.part_names + 2)
    }

    #[inline]
    pub(super) fn move_value(&self, row: usize, action: usize) -> Option<Value> {
        self.moves[row * self.actions + action].map(|to_come| self.rows[row].standing + to_come)
    }
}
