//! How far a search believes a game's `bounds`. Bounds that are too tight would cut off the very
//! lines that refute them, and so give a wrong value.

use std::slice;

use crate::error::Result;
use crate::model::{Game, Value, WHO_WINS};
use crate::runtime::Control;
use crate::solve::check::{Effort, PositionOfKey, check_sample_of_play};

#[derive(Clone, Copy)]
pub(super) struct Belief {
    /// The search widens all bounds until they hold this value and its negation.
    widened_to: Option<Value>,
}

impl Belief {
    /// Checks the game's code on a sample of play from the start and from `root`.
    ///
    /// Where only the winner is asked for, tight bounds save little, so the search does without
    /// them. In a game with a score, it believes bounds that follow from the bounds one move later.
    /// Other bounds may be right too, but no sample can show that.
    pub(super) fn after_check<G: Game>(
        game: &G,
        root: &G::Position,
        of_key: PositionOfKey<G>,
        control: &Control,
    ) -> Result<Self> {
        if game.is_trusted() {
            return Ok(Self { widened_to: None });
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
        Ok(Self { widened_to })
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
