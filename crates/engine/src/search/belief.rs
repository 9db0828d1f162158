//! How far a search believes a game's `bounds` and its shortcuts. Wrong ones would cut off the very
//! lines that refute them, and so give a wrong value.

use std::slice;

use crate::error::Result;
use crate::model::{Game, Value, WHO_WINS};
use crate::runtime::Control;
use crate::solve::check::{Effort, PositionOfKey, UNFOUNDED_SHORTCUTS, check_sample_of_play};

#[derive(Clone, Copy)]
pub(super) struct Belief {
    /// The search widens all bounds until they hold this value and its negation.
    widened_to: Option<Value>,
    /// Whether the search uses `foreseen` and `for_each_candidate`.
    takes_shortcuts: bool,
}

impl Belief {
    /// Checks the game's code on a sample of play from the start and from `root`.
    ///
    /// Where only the winner is asked for, tight bounds save little, so the search does without
    /// them. In a game with a score, it believes bounds that follow from the bounds one move later.
    /// Other bounds may be right too, but no sample can show that. The same goes for shortcuts.
    pub(super) fn after_check<G: Game>(
        game: &G,
        root: &G::Position,
        of_key: PositionOfKey<G>,
        control: &Control,
    ) -> Result<Self> {
        if game.is_trusted() {
            return Ok(Self { widened_to: None, takes_shortcuts: true });
        }
        // The check is short, and a search that is cancelled still needs it for its bounds.
        let uncancelled = &Control::new();
        let roots = slice::from_ref(root);
        let sampled = check_sample_of_play(game, roots, of_key, Effort::Quick, uncancelled)?;
        let widened_to = if game.bounds(&game.start()) == WHO_WINS {
            Some(WHO_WINS.1)
        } else if sampled.do_bounds_follow {
            None
        } else {
            control.warn(
                "the game's `bounds` do not always follow from those one move later, so the search \
                 does without them, which is slower",
            );
            Some(Value::points(i16::MAX))
        };
        if !sampled.do_shortcuts_follow {
            control.warn(UNFOUNDED_SHORTCUTS);
        }
        // A shortcut may follow from bounds, and is then no better than they are.
        let has_bounds = widened_to.is_none_or(|most| most == WHO_WINS.1);
        Ok(Self { widened_to, takes_shortcuts: sampled.do_shortcuts_follow && has_bounds })
    }

    #[inline(always)]
    pub(super) fn foreseen<G: Game>(self, game: &G, position: &G::Position) -> Option<Value> {
        if game.is_trusted() || self.takes_shortcuts { game.foreseen(position) } else { None }
    }

    /// Adds the successors of `position` that need trying.
    #[inline(always)]
    pub(super) fn push_candidates<G: Game>(
        self,
        game: &G,
        position: &G::Position,
        positions: &mut Vec<G::Position>,
    ) {
        if game.is_trusted() || self.takes_shortcuts {
            game.for_each_candidate(
                position,
                #[inline(always)]
                |_, next| positions.push(next),
            );
        } else {
            push_successors(game, position, positions);
        }
    }

    #[inline(always)]
    pub(super) fn bounds<G: Game>(self, game: &G, position: &G::Position) -> (Value, Value) {
        let (lower, upper) = game.bounds(position);
        match self.widened_to {
            // For a trusted game, the compiler drops this branch.
            Some(most) if !game.is_trusted() => (lower.min(-most), upper.max(most)),
            _ => (lower, upper),
        }
    }
}

#[inline(never)]
pub(super) fn push_successors<G: Game>(
    game: &G,
    position: &G::Position,
    all: &mut Vec<G::Position>,
) {
    game.for_each_move(position, |_, next| all.push(next));
}
