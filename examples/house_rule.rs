//! A house rule on a built-in game: the stone game, in which no pile may be taken in the first two
//! plies. Run it with `cargo run --release --example house_rule -- solve truce`.

use stonepurse::app::Registry;
use stonepurse::stones::{self, Margin, Move, Rules};
use stonepurse::{
    Error, Game, Keyed, Presentation, Result, RuleOption, Side, Stones, Value, Variant,
};

#[derive(Clone, Debug)]
struct Truce(Stones);

/// A position of the stone game, and the plies of truce that are left.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Position(stones::Position, u8);

/// Like `0:0,0:0,0:0/30:30/r!!`, with a mark for each ply of truce.
impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.0, "!".repeat(self.1.into()))
    }
}

#[rustfmt::skip]
impl Game for Truce {
    type Position = Position;
    type Move = Move;

    /// A player whose every lay takes a pile is exempt.
    fn for_each_move(&self, Position(at, truce): &Position, mut visit: impl FnMut(Move, Position)) {
        let takes = |step: &Move| (0..).zip(step.laid()).any(|(pile, &laid)| u32::from(laid) >= self.0.room(at, pile));
        let is_bound = *truce > 0 && !self.0.moves(at).iter().all(|(step, _)| takes(step));
        self.0.for_each_move(at, |step, next| {
            if !(is_bound && takes(&step)) {
                visit(step, Position(next, truce.saturating_sub(1)));
            }
        });
    }

    fn start(&self) -> Position { Position(self.0.start(), 2) }
    fn to_move(&self, at: &Position) -> Side { self.0.to_move(&at.0) }
    fn result(&self, at: &Position) -> Option<Value> { self.0.result(&at.0) }
    fn standing(&self, at: &Position) -> Value { self.0.standing(&at.0) }
    fn layer(&self, at: &Position) -> u32 { self.0.layer(&at.0) }
    fn bounds(&self, at: &Position) -> (Value, Value) { self.0.bounds(&at.0) }
    fn key(&self, at: &Position) -> Option<u128> { Some(self.0.key(&at.0)? << 2 | u128::from(at.1)) }
}

impl Keyed for Truce {
    fn position_of(&self, key: u128) -> Position {
        Position(self.0.position_of(key >> 2), key as u8 % 4)
    }
}

#[rustfmt::skip]
impl Variant for Truce {
    const NAME: &'static str = "truce";
    const OPTIONS: &'static [RuleOption] = Stones::OPTIONS;
    type Rules = Rules;

    /// A game that is solved from its rules alone must keep its margins if endless play can win.
    fn new(rules: Rules) -> Result<Self> {
        match rules.margin {
            Margin::Exact => Stones::new(rules).map(Self),
            _ => Err(Error::bad_option("margin", "must be exact in a house rule".into())),
        }
    }

    fn rules(&self) -> &Rules { self.0.rules() }
    fn unit(&self) -> Option<&'static str> { self.0.unit() }
    fn board(&self, at: &Position) -> String { self.0.board(&at.0) }
    fn presentation(&self) -> &impl Presentation<Self> { self }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let rest = text.trim_end_matches(['!', ' ']);
        Ok(Position(self.0.parse_position(rest)?, text[rest.len()..].matches('!').take(2).count() as u8))
    }
}

impl Presentation<Self> for Truce {
    fn guide(&self) -> Vec<String> {
        let truce = "In the first two moves you may not take a pile, unless every lay would.";
        [self.0.guide(), vec![truce.into()]].concat()
    }
}

fn main() -> std::process::ExitCode {
    stonepurse::command_line(&Registry::default().with::<Truce>())
}
