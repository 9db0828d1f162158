//! Holds a game's shortcuts for search, `foreseen` and `for_each_candidate`, against its rules.

use super::alike::Effect;
use super::{Interval, broken};
use crate::error::Result;
use crate::model::{Game, WHO_WINS, is_progress};

/// A shortcut *follows* from the rules if this many plies show that it is right.
const PLIES: u32 = 2;

pub(crate) const UNFOUNDED_SHORTCUTS: &str = "what `foreseen` or `for_each_candidate` says does \
    not always follow from the next two plies, so search does without both, which is slower";

/// A position's moves, with whether each is a candidate.
pub(crate) struct Shortcuts<'a, G: Game> {
    game: &'a G,
    position: &'a G::Position,
    moves: &'a [(G::Move, G::Position)],
    pub is_candidate: Vec<bool>,
}

impl<'a, G: Game> Shortcuts<'a, G> {
    /// Returns `None` if the game takes no shortcut at this position. Fails if a candidate is not
    /// among the `moves`, or if there is no candidate.
    pub(crate) fn of(
        game: &'a G,
        position: &'a G::Position,
        moves: &'a [(G::Move, G::Position)],
    ) -> Result<Option<Self>> {
        if moves.is_empty() {
            return Ok(None);
        } else if game.foreseen(position).is_some() {
            return Ok(Some(Self { game, position, moves, is_candidate: vec![true; moves.len()] }));
        }
        let mut is_candidate = vec![false; moves.len()];
        let mut illegal = None;
        // Candidates usually come in the order of the moves.
        let mut expected = 0;
        game.for_each_candidate(position, |step, to| {
            match (expected..moves.len()).chain(0..expected).find(|&at| moves[at].1 == to) {
                Some(at) => (is_candidate[at], expected) = (true, at + 1),
                None => {
                    illegal = Some(format!("no move leads to {to}, as the candidate {step} does"))
                }
            }
        });
        if let Some(why) = illegal {
            return Err(broken(position, why));
        } else if !is_candidate.contains(&true) {
            return Err(broken(position, NO_CANDIDATE));
        }
        Ok(is_candidate.contains(&false).then_some(Self { game, position, moves, is_candidate }))
    }

    fn best_candidate(&self, worths: &[Interval]) -> Interval {
        let kept = worths.iter().zip(&self.is_candidate).filter(|&(_, &is_kept)| is_kept);
        Interval::best_of(kept.map(|(&worth, _)| worth))
    }

    /// Fails if a shortcut contradicts `worths`, which is what is known of each move.
    pub(crate) fn check(&self, worths: &[Interval]) -> Result<()> {
        let kept = self.best_candidate(worths);
        let foreseen = self.game.foreseen(self.position);
        let better = worths.iter().position(|worth| worth.is_above(kept));
        let why = match (foreseen, better) {
            (Some(value), _) if kept.excludes(Interval::exactly(value)) => {
                format!("`foreseen` gives {value}, but it is worth {kept}")
            }
            (_, Some(at)) => format!(
                "`for_each_candidate` leaves out {}, which is worth {}, where the best candidate \
                 is worth {kept}",
                self.moves[at].0, worths[at]
            ),
            _ => return Ok(()),
        };
        Err(broken(self.position, why))
    }

    /// Whether the shortcuts follow from the next plies. If that is so at every position, then all
    /// shortcuts are right. Adds the moves that it makes to `spent`, and fails if those moves
    /// refute a shortcut.
    pub(super) fn follow(&self, spent: &mut usize) -> Result<bool> {
        let Self { game, position, moves, .. } = *self;
        let mut worths = |is_inductive| -> Vec<_> {
            let mut near = Near { game, is_inductive, spent };
            moves.iter().map(|(_, next)| near.of_move(position, next, PLIES - 1)).collect()
        };
        self.check(&worths(false))?;
        let worths = worths(true);
        let kept = self.best_candidate(&worths);
        if let Some(value) = game.foreseen(position) {
            return Ok(kept.value() == Some(value));
        }
        let effect = |at: usize| Effect::of(game, position, &moves[at].1);
        let has_twin =
            |at| (0..moves.len()).any(|twin| self.is_candidate[twin] && effect(twin) == effect(at));
        let is_needless = |at: usize| worths[at].most.is_some() && worths[at].most <= kept.least;
        Ok((0..moves.len()).all(|at| self.is_candidate[at] || is_needless(at) || has_twin(at)))
    }
}

pub(super) const NO_CANDIDATE: &str =
    "`for_each_candidate` gives no move, which it may do only where the value is `foreseen`";

/// What the positions nearby say of a move.
struct Near<'a, G> {
    game: &'a G,
    /// Whether to believe the bounds of a later position, and its foreseen value if play cannot
    /// come back from there. Otherwise only results count.
    is_inductive: bool,
    spent: &'a mut usize,
}

impl<G: Game> Near<'_, G> {
    /// Looks `plies` beyond the move from `from` to `to`.
    fn of_move(&mut self, from: &G::Position, to: &G::Position, plies: u32) -> Interval {
        let game = self.game;
        *self.spent += 1;
        let is_believed = self.is_inductive && (!game.can_cycle(to) || is_progress(game, from, to));
        let worth = match game.result(to).or_else(|| is_believed.then(|| game.foreseen(to))?) {
            Some(value) => Interval::exactly(value),
            None if plies == 0 && self.is_inductive => {
                // A search believes no bounds that are tighter than these in a game without a
                // score.
                let (lower, upper) = game.bounds(to);
                Interval::between(lower.min(WHO_WINS.0), upper.max(WHO_WINS.1))
            }
            None if plies == 0 => Interval::default(),
            None => {
                let replies = game.moves(to).into_iter();
                Interval::best_of(replies.map(|(_, next)| self.of_move(to, &next, plies - 1)))
            }
        };
        worth.of_move(game, from, to)
    }
}
