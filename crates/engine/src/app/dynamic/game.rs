//! A game whose type is not known.

use std::fmt;
use std::sync::Arc;

use super::forward::forward;
use super::position::{DynMove, DynPosition};
use super::search::DynSearch;
use super::space::DynSolvable;
use crate::error::{Error, Result};
use crate::model::{
    AnyRules, Blueprint, Encoding, Game, Presentation, Score, Side, Terms, Trail, Value, Variant,
};
use crate::solve::Solvable;

/// The user's game, in its own type.
pub(super) struct Typed<G>(pub G);

pub(super) trait Erased:
    DynRules + DynVariant + DynPresentation + DynEncoding + DynSolvable + DynSearch + Send + Sync
{
}

impl<G: Solvable> Erased for Typed<G> {}

#[derive(Clone)]
pub(super) struct DynGame {
    pub erased: Arc<dyn Erased>,
    rules: AnyRules,
}

impl DynGame {
    pub(super) fn of<G: Solvable>(game: G) -> Self {
        Self { rules: AnyRules::of(game.rules()), erased: Arc::new(Typed(game)) }
    }
}

impl fmt::Debug for DynGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.blueprint().name).field(&self.rules).finish()
    }
}

pub(super) fn blueprint<G: Solvable>() -> Blueprint<DynGame> {
    Blueprint::making::<G>(|rules| G::new(rules.typed()?).map(DynGame::of))
}

forward! {
    impl Game, for DynGame, through DynRules, as game: Typed<G>;
    own {
        type Position = DynPosition;
        type Move = DynMove;

        fn for_each_move(&self, at: &DynPosition, mut visit: impl FnMut(DynMove, DynPosition)) {
            self.erased.visit_moves(at, &mut visit);
        }

        fn for_each_candidate(
            &self,
            at: &DynPosition,
            mut visit: impl FnMut(DynMove, DynPosition),
        ) {
            self.erased.visit_candidates(at, &mut visit);
        }
    }
    also {
        fn visit_moves(at: &DynPosition, visit: &mut dyn FnMut(DynMove, DynPosition)) {
            let erased = |step, to| visit(DynMove::new(step), DynPosition::new(to));
            game.for_each_move(at.typed(), erased)
        }
        fn visit_candidates(at: &DynPosition, visit: &mut dyn FnMut(DynMove, DynPosition)) {
            let erased = |step, to| visit(DynMove::new(step), DynPosition::new(to));
            game.for_each_candidate(at.typed(), erased)
        }
    }
    fn start() -> DynPosition { DynPosition::new(game.start()) }
    fn to_move(at: &DynPosition) -> Side { game.to_move(at.typed()) }
    fn result(at: &DynPosition) -> Option<Value> { game.result(at.typed()) }
    fn standing(at: &DynPosition) -> Value { game.standing(at.typed()) }
    fn layer(at: &DynPosition) -> u32 { game.layer(at.typed()) }
    fn bounds(at: &DynPosition) -> (Value, Value) { game.bounds(at.typed()) }
    fn key(at: &DynPosition) -> Option<u128> { game.key(at.typed()) }
    fn key_bits(at: &DynPosition) -> u32 { game.key_bits(at.typed()) }
    fn can_cycle(at: &DynPosition) -> bool { game.can_cycle(at.typed()) }
    fn canonical(at: &DynPosition) -> DynPosition { DynPosition::new(game.canonical(at.typed())) }
    fn promise(from: &DynPosition, to: &DynPosition) -> i32 {
        game.promise(from.typed(), to.typed())
    }
    fn foreseen(at: &DynPosition) -> Option<Value> { game.foreseen(at.typed()) }
    fn canonical_key(at: &DynPosition) -> Option<u128> { game.canonical_key(at.typed()) }
    fn is_trusted() -> bool { game.is_trusted() }
}

forward! {
    impl Variant, for DynGame, through DynVariant, as game: Typed<G>;
    own {
        /// Code that is compiled for this type and uses the constant fails to compile.
        const NAME: &'static str = panic!("the name is in the game's blueprint");
        type Rules = AnyRules;

        fn new(_rules: AnyRules) -> Result<Self> {
            unreachable!("the game is made from its blueprint")
        }

        fn rules(&self) -> &AnyRules {
            &self.rules
        }

        fn presentation(&self) -> &impl Presentation<Self> {
            self
        }

        fn encoding(&self) -> &impl Encoding<Self> {
            self
        }
    }
    fn blueprint() -> Blueprint<DynGame> { blueprint_like(game) }
    fn lenient() -> DynGame { DynGame::of(game.lenient()) }
    fn parse_position(text: &str) -> Result<DynPosition> {
        game.parse_position(text).map(DynPosition::new)
    }
    fn play(at: &DynPosition, text: &str) -> Result<DynPosition> {
        game.play(at.typed(), text).map(DynPosition::new)
    }
    fn objection(at: &DynPosition, text: &str) -> Error { game.objection(at.typed(), text) }
    fn board(at: &DynPosition) -> String { game.board(at.typed()) }
    fn unit() -> Option<&'static str> { game.unit() }
    fn part_names() -> Vec<String> { game.part_names() }
    fn parts(at: &DynPosition, parts: &mut Vec<i32>) { game.parts(at.typed(), parts) }
    fn with_other_turn(at: &DynPosition) -> Option<DynPosition> {
        game.with_other_turn(at.typed()).map(DynPosition::new)
    }
    fn actions() -> Option<Vec<DynMove>> {
        Some(game.actions()?.into_iter().map(DynMove::new).collect())
    }
    fn options() -> Vec<(&'static str, String)> { game.options() }
    fn flags() -> String { game.flags() }
}

fn blueprint_like<G: Solvable>(game: &G) -> Blueprint<DynGame> {
    Blueprint { name: game.blueprint().name, ..blueprint::<G>() }
}

forward! {
    impl Presentation<DynGame>, for DynGame, through DynPresentation, as game: Typed<G>;
    own {}
    fn terms() -> Terms { game.presentation().terms() }
    fn score(at: &DynPosition) -> Option<Score> { game.presentation().score(at.typed()) }
    fn remark(at: &DynPosition) -> Option<String> { game.presentation().remark(at.typed()) }
    fn side_out(at: &DynPosition) -> Option<Side> { game.presentation().side_out(at.typed()) }
    fn barred(at: &DynPosition) -> Vec<DynMove> {
        game.presentation().barred(at.typed()).into_iter().map(DynMove::new).collect()
    }
    fn trail(at: &DynPosition, step: &DynMove) -> Trail {
        game.presentation().trail(at.typed(), step.typed())
    }
    fn picture(at: &DynPosition) -> Option<String> { game.presentation().picture(at.typed()) }
    fn guide() -> Vec<String> { game.presentation().guide() }
    fn margin(value: Value) -> Option<String> { game.presentation().margin(value) }
    fn footnote(value: Value) -> Option<&'static str> { game.presentation().footnote(value) }
}

forward! {
    impl Encoding<DynGame>, for DynGame, through DynEncoding, as game: Typed<G>;
    own {}
    fn has_bank() -> bool { game.encoding().has_bank() }
    fn flag(at: &DynPosition) -> i32 { game.encoding().flag(at.typed()) }
    fn assemble(parts: &[u32], turn: Side, flag: u32) -> Result<DynPosition, String> {
        game.encoding().assemble(parts, turn, flag).map(DynPosition::new)
    }
    fn with_other_colours(at: &DynPosition) -> Option<DynPosition> {
        game.encoding().with_other_colours(at.typed()).map(DynPosition::new)
    }
    fn write_position(at: &DynPosition, out: &mut Vec<u8>) {
        game.encoding().write_position(at.typed(), out)
    }
    fn most_moves() -> f64 { game.encoding().most_moves() }
    fn move_key(step: &DynMove) -> Option<u64> { game.encoding().move_key(step.typed()) }
    fn move_order(step: &DynMove) -> u64 { game.encoding().move_order(step.typed()) }
}
