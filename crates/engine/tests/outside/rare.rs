//! Mistakes at one position, which no sample finds.

use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Side, Value};
use stonepurse_engine::search::Searcher;

use crate::common::control;

/// The sides count up in turn, and whoever reaches the end wins. Random games are given up long
/// before they come to the mistake.
struct Count {
    panics: bool,
}

const MISTAKEN: u32 = 3000;
const END: u32 = 3101;

impl Game for Count {
    type Position = u32;
    type Move = u8;

    fn start(&self) -> u32 {
        0
    }

    fn to_move(&self, count: &u32) -> Side {
        Side::BOTH[*count as usize % 2]
    }

    fn for_each_move(&self, &count: &u32, mut visit: impl FnMut(u8, u32)) {
        assert!(!self.panics || count != MISTAKEN, "a slip");
        if count < END {
            visit(1, count + 1);
        }
    }

    fn result(&self, &count: &u32) -> Option<Value> {
        (count == END).then_some(Value::points(-1))
    }

    fn bounds(&self, &count: &u32) -> (Value, Value) {
        (Value::points(-1), Value::points(if count == MISTAKEN && !self.panics { 0 } else { 1 }))
    }

    fn key(&self, &count: &u32) -> Option<u128> {
        Some(count.into())
    }
}

fn search(game: &Count) -> Result<Option<Value>> {
    Ok(Searcher::new(game).hash(1 << 20).search(&0, &control())?.bounds.value())
}

#[test]
fn bounds_that_are_too_tight_cannot_change_who_wins() {
    assert_eq!(search(&Count { panics: false }).unwrap(), Some(Value::points(1)));
}

#[test]
fn a_panic_in_a_search_is_an_error_that_names_a_position() {
    let error = search(&Count { panics: true }).unwrap_err().to_string();
    assert!(
        error.contains("at 2999: here or one move later") && error.contains("a slip"),
        "{error}"
    );
}
