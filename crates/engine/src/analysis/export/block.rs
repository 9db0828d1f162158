//! Some rows of an export, on their way to a writer.

use crate::analysis::arrays::push_row;
use crate::error::{Error, Result};
use crate::model::{Encoding, Outcome, Value, Variant};

/// In the order of [`Row::outcome`].
pub(super) const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Draw, Outcome::Win];
/// About so many cells are in a block, so that it stays in the processor's cache.
const CELLS: usize = 1 << 13;

/// What values say of a position.
#[derive(Clone, Copy)]
pub(super) struct RowValues {
    pub to_come: Value,
    /// Its action, unless the game is over.
    pub best: Option<u32>,
    pub plies: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub values: RowValues,
    standing: Value,
    /// Of its position's text.
    end: u32,
}

impl Row {
    #[inline]
    pub(super) fn value(&self) -> Value {
        self.standing + self.values.to_come
    }

    /// Its place among the [`OUTCOMES`].
    #[inline]
    pub(super) fn outcome(&self) -> usize {
        (self.value().halves().signum() + 1) as usize
    }
}

pub(super) struct Block {
    pub rows: Vec<Row>,
    texts: Vec<u8>,
    /// Row by row: those of the game, and then the turn and the flag.
    parts: Vec<i32>,
    part_names: usize,
    /// Row by row and by action, what is still to come with each legal move.
    moves: Vec<Option<Value>>,
    actions: usize,
}

impl Block {
    /// With the values of so many moves in each row.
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

    /// The rows that it should have.
    pub(super) fn capacity(&self) -> usize {
        CELLS.div_ceil(16 + self.actions)
    }

    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.texts.clear();
        self.parts.clear();
        self.moves.clear();
    }

    /// Adds a row, but for its moves.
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

    /// Adds the moves of a row, and gives them to be filled in with what is to come, by action.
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

    /// Those of each row.
    #[inline]
    pub(super) fn parts(&self) -> std::slice::ChunksExact<'_, i32> {
        self.parts.chunks_exact(self.part_names + 2)
    }

    #[inline]
    pub(super) fn move_value(&self, row: usize, action: usize) -> Option<Value> {
        self.moves[row * self.actions + action].map(|to_come| self.rows[row].standing + to_come)
    }
}
