//! A game of one's own: two runners on a ring of squares, some of which hold a coin.
//!
//! A turn is one or two squares forwards, but not onto the other runner. Landing on a coin takes
//! it and earns another turn. The game ends when no coin is left. Runners can circle for ever, to
//! keep from setting each other up, and then the coins count as they stand.
//!
//! Run it with `cargo run --release --example ring`.

use std::fmt;

use stonepurse::{Control, Game, Reference, Searcher, Side, Value, Values, best_line};

struct Ring {
    squares: u8,
    /// A bit for each square that starts with a coin.
    coins: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    mover: u8,
    other: u8,
    coins: u16,
    /// The mover's coins less the other's.
    lead: i16,
    turn: Side,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mover, other, coins, lead, turn } = self;
        write!(f, "{turn} on {mover} against {other}, lead {lead}, coins {coins:b}")
    }
}

impl Game for Ring {
    type Position = Position;
    type Move = u8;

    fn start(&self) -> Position {
        Position { mover: 0, other: self.squares / 2, coins: self.coins, lead: 0, turn: Side::Red }
    }

    fn to_move(&self, position: &Position) -> Side {
        position.turn
    }

    fn for_each_move(&self, &position: &Position, mut visit: impl FnMut(u8, Position)) {
        let Position { mover, other, coins, lead, turn } = position;
        for steps in [1, 2] {
            let to = (mover + steps) % self.squares;
            if coins == 0 || to == other {
                continue;
            } else if coins & 1 << to != 0 {
                visit(
                    steps,
                    Position { mover: to, coins: coins ^ 1 << to, lead: lead + 1, ..position },
                );
            } else {
                visit(steps, Position { mover: other, other: to, coins, lead: -lead, turn: !turn });
            }
        }
    }

    fn result(&self, position: &Position) -> Option<Value> {
        (position.coins == 0).then(|| self.standing(position))
    }

    fn standing(&self, position: &Position) -> Value {
        Value::points(position.lead)
    }

    fn layer(&self, position: &Position) -> u32 {
        position.coins.count_ones()
    }

    fn bounds(&self, position: &Position) -> (Value, Value) {
        let open = Value::points(position.coins.count_ones() as i16);
        (self.standing(position) - open, self.standing(position) + open)
    }

    /// The lead and the colour make no difference to what is still to come.
    fn key(&self, position: &Position) -> Option<u128> {
        let Position { mover, other, coins, .. } = *position;
        Some(u128::from(coins) << 16 | u128::from(mover) << 8 | u128::from(other))
    }
}

fn main() -> stonepurse::Result<()> {
    let (game, control) = (Ring { squares: 14, coins: 0b01_0010_0101_1000 }, Control::new());

    let solved = Reference::solve(&game, [game.start()], &control)?;
    let value = solved.value(&game.start())?;
    println!("{} positions; the start is worth {value} to Red.", solved.positions());
    for choice in best_line(&solved, &game.start())? {
        println!("  {} -> {}", choice.step, choice.to);
    }

    let found = Searcher::new(&game).hash(1 << 20).search(&game.start(), &control)?;
    assert_eq!(found.bounds.value(), Some(value));
    println!("Search agrees, after {} nodes.", found.nodes);
    Ok(())
}

#[test]
fn search_and_the_reference_engine_agree_in_every_position() {
    main().unwrap();
    let (game, control) = (&Ring { squares: 9, coins: 0b1_0010_1100 }, &Control::new());
    let solved = Reference::solve(game, [game.start()], control).unwrap();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut searcher = Searcher::new(game);
        let mut seen = std::collections::HashSet::from([game.start()]);
        let mut open = vec![game.start()];
        while let Some(position) = open.pop() {
            let found = pool.install(|| searcher.search(&position, control)).unwrap();
            assert_eq!(found.bounds.value(), solved.get(&position).unwrap(), "{position}");
            game.for_each_move(&position, |_, next| open.extend(seen.insert(next).then_some(next)));
        }
    }
}
