//! Reading and writing the purse game's positions and moves.

use std::fmt;

use itertools::Itertools;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::notation::{number, numbers, pair, side, tidy, total};
use stonepurse_engine::model::spelling::{Spelling, Spelt};
use stonepurse_engine::model::{BySide, Encoding, Presentation, RuleOption, Side, Variant};
use stonepurse_engine::text::{counted, quoted};

use super::promise::Distances;
use super::{
    DIRECTIONS, Direction, MAX_PURSES, Move, Passing, Phase, Position, Purses, Rules, board, rules,
};

const NO_BEST_CARRY: &str = "in this variant stage two opens with one of your best carries";

impl Spelt for Position {
    #[inline(always)]
    fn spell(&self, text: &mut Spelling) {
        text.count(self.banked(Side::Red), b'/');
        text.counts(self.commons(), b'/');
        text.count(self.banked(Side::Green), b'/');
        text.text(&[self.turn.letter() as u8]);
        match self.phase {
            Phase::Placing | Phase::Placed => text.replace_last(b'-'),
            Phase::Moving => {}
            Phase::Banned { from, to } => text.text(format!("/no{from}-{to}").as_bytes()),
            Phase::Passed => text.text(b"/passed"),
            Phase::Over => text.text(b"/over"),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display(f)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |direction| if direction == Direction::Left { 'l' } else { 'r' };
        match *self {
            Self::Place(purse) => write!(f, "p{purse}"),
            Self::Carry(purse, direction) => write!(f, "c{purse}{}", letter(direction)),
            Self::Sow(purse, direction) => write!(f, "s{purse}{}", letter(direction)),
            Self::Pass => f.write_str("pass"),
        }
    }
}

fn spelt_move(text: &str) -> Option<Move> {
    if text == "pass" {
        return Some(Move::Pass);
    }
    let purse = |digits: &str| u8::try_from(number(digits)?).ok();
    let (kind, rest) = text.split_at_checked(1)?;
    let lift = |letter, direction| Some((purse(rest.strip_suffix(letter)?)?, direction));
    let lift = lift('l', Direction::Left).or(lift('r', Direction::Right));
    let step = match kind {
        "p" => purse(rest).map(Move::Place),
        "c" => lift.map(|(purse, direction)| Move::Carry(purse, direction)),
        "s" => lift.map(|(purse, direction)| Move::Sow(purse, direction)),
        _ => None,
    };
    step.filter(|step| step.to_string() == text)
}

/// A position as it is spelt, before it is checked against the rules.
struct Fields {
    banked: BySide<u32>,
    commons: Vec<u32>,
    /// `None` for `-`.
    turn: Option<Side>,
    phase: Phase,
}

fn fields(text: &str) -> Option<Fields> {
    let mut parts = text.split('/');
    let (red, commons, green, turn) = parts.next_tuple()?;
    let phase = match parts.at_most_one().ok()? {
        None => Phase::Moving,
        Some("passed") => Phase::Passed,
        Some("over") => Phase::Over,
        Some(ban) => {
            let [from, to] = pair(ban.strip_prefix("no")?, '-')?;
            Phase::Banned { from: from.try_into().ok()?, to: to.try_into().ok()? }
        }
    };
    let turn = if turn == "-" { None } else { Some(side(turn)?) };
    Some(Fields {
        banked: BySide { red: number(red)?, green: number(green)? },
        commons: numbers(commons, ',')?,
        turn,
        phase,
    })
}

impl Purses {
    /// The position with these coins in Red's and Green's own purses, and in the common purses from
    /// Red's end. `turn` is `None` in stage one. The position has no flag, which
    /// [`Encoding::assemble`] can add.
    ///
    /// # Errors
    /// [`Error::ImpossiblePosition`] if the position cannot exist under these rules.
    pub fn position(
        &self,
        banked: [u32; 2],
        commons: &[u32],
        turn: Option<Side>,
    ) -> Result<Position> {
        self.build(banked.into(), commons, turn, Phase::Moving).map_err(Error::ImpossiblePosition)
    }

    /// The position, or why it cannot exist.
    #[inline]
    fn build(
        &self,
        banked: BySide<u32>,
        commons: &[u32],
        turn: Option<Side>,
        phase: Phase,
    ) -> Result<Position, String> {
        let Rules { purses, coins, passing, .. } = self.rules;
        if commons.len() != self.len() {
            return Err(format!(
                "it has {}, but the rules have ‹purses {purses}›",
                counted(commons.len() as u64, "common purse")
            ));
        }
        let shown = total(commons.iter().chain([&banked.red, &banked.green]));
        if shown > coins.into() || turn.is_some() && shown < coins.into() {
            return Err(format!("its coins add up to {shown}, but ‹coins› is {coins}"));
        }
        let mut narrow = [0; MAX_PURSES];
        narrow.iter_mut().set_from(commons.iter().map(|&coins| coins as u16));
        let commons = &narrow[..self.len()];
        let Some(turn) = turn else {
            if banked != BySide::both(0) || phase != Phase::Moving {
                let why = "with the turn -, the players' purses are empty and there is no flag";
                return Err(why.into());
            }
            return Ok(self.placing(commons));
        };
        let position = self.moving(commons, banked.map(|coins| coins as u16), turn);
        match phase {
            Phase::Banned { from, to }
                if !self.ban_can_arise(&position, from.into(), to.into()) =>
            {
                Err(format!(
                    "this ban cannot have arisen: it needs a carry from common purse {to}, now \
                     empty, into the empty common purse {from}, and a setting of ‹undo› that bans it"
                ))
            }
            Phase::Passed | Phase::Over if passing == Passing::Never => {
                Err("nobody can have passed under ‹passing never›".into())
            }
            _ => Ok(Position { phase, ..position }),
        }
    }
}

impl Variant for Purses {
    const NAME: &'static str = "purses";
    const OPTIONS: &'static [RuleOption] = rules::OPTIONS;
    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        rules.check()?;
        let distances = BySide::from_fn(|side| Distances::new(rules.purses as usize, side));
        Ok(Self { rules, distances })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let Some(Fields { banked, commons, turn, phase }) = fields(&tidy(text)) else {
            return Err(Error::Notation(format!(
                "{} is not a position; write RED/COMMONS/GREEN/TURN, like 1/4,0,5/2/g, with r, g \
                 or - as the turn, and then /passed, /over or a ban like /no3-1 if there is one",
                quoted(text)
            )));
        };
        self.build(banked, &commons, turn, phase).map_err(|why| Error::impossible(text, why))
    }

    fn objection(&self, position: &Position, text: &str) -> Error {
        let Some(step) = spelt_move(text) else {
            return Error::Notation(format!(
                "{} is not a move; write p2 to place a coin in purse 2, c2l or c2r to carry from \
                 it, s2l or s2r to sow from it, or pass",
                quoted(text)
            ));
        };
        let placing = position.phase == Phase::Placing;
        let coins = |purse: u8| position.row[usize::from(purse)];
        Error::IllegalMove(match step {
            Move::Place(purse) | Move::Carry(purse, _) | Move::Sow(purse, _)
                if !(1..=position.len).contains(&purse) =>
            {
                format!("the common purses are numbered 1 to {}", position.len)
            }
            _ if placing => "coins remain to be placed, so the move is a placement like p1".into(),
            Move::Place(_) => "all coins are placed, so carry or sow".into(),
            Move::Pass if self.rules.passing == Passing::Free => NO_BEST_CARRY.into(),
            Move::Pass => "passing is never allowed in this variant".into(),
            Move::Carry(purse, _) | Move::Sow(purse, _) if coins(purse) == 0 => {
                format!("purse {purse} is empty")
            }
            Move::Sow(purse, _) if coins(purse) == 1 => {
                "moving a single coin is a carry, not a sowing".into()
            }
            Move::Carry(purse, way)
                if self.landing(purse.into(), way, coins(purse)) == usize::from(purse) =>
            {
                "a carry may not end where it began".into()
            }
            _ if self.must_carry(position) => NO_BEST_CARRY.into(),
            _ => "a carry may not undo the opponent's last carry".into(),
        })
    }

    fn board(&self, position: &Position) -> String {
        board::draw(self, position)
    }

    fn unit(&self) -> Option<&'static str> {
        Some("coin")
    }

    fn part_names(&self) -> Vec<String> {
        let commons = (1..=self.len()).map(|purse| format!("purse{purse}"));
        ["red".into()].into_iter().chain(commons).chain(["green".into()]).collect()
    }

    #[inline]
    fn parts(&self, position: &Position, parts: &mut Vec<i32>) {
        parts.extend(position.row[..self.len() + 2].iter().map(|&coins| i32::from(coins)));
    }

    #[inline]
    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        (position.phase == Phase::Moving).then_some(Position { turn: !position.turn, ..*position })
    }

    fn actions(&self) -> Option<Vec<Move>> {
        let purses = || 1..=self.len() as u8;
        let lifts = || purses().cartesian_product(DIRECTIONS);
        let mut actions = purses().map(Move::Place).collect_vec();
        actions.extend(lifts().map(|(purse, direction)| Move::Carry(purse, direction)));
        actions.extend(lifts().map(|(purse, direction)| Move::Sow(purse, direction)));
        actions.extend((self.rules.passing == Passing::Free).then_some(Move::Pass));
        Some(actions)
    }

    fn presentation(&self) -> &impl Presentation<Self> {
        self
    }

    #[inline]
    fn encoding(&self) -> &impl Encoding<Self> {
        self
    }
}

impl Encoding<Self> for Purses {
    fn has_bank(&self) -> bool {
        true
    }

    fn flag(&self, position: &Position) -> i32 {
        match position.phase {
            Phase::Moving => 0,
            Phase::Passed => 1,
            Phase::Over => 2,
            Phase::Placing | Phase::Placed => 3,
            Phase::Banned { from, to } => 100 * i32::from(from) + i32::from(to),
        }
    }

    #[inline]
    fn assemble(&self, parts: &[u32], turn: Side, flag: u32) -> Result<Position, String> {
        let [red, ref commons @ .., green] = *parts else { unreachable!("each side has a purse") };
        let (shown_turn, phase) = match flag {
            0 => (Some(turn), Phase::Moving),
            1 => (Some(turn), Phase::Passed),
            2 => (Some(turn), Phase::Over),
            3 => (None, Phase::Moving),
            100..10_000 => {
                (Some(turn), Phase::Banned { from: (flag / 100) as u8, to: (flag % 100) as u8 })
            }
            _ => {
                return Err(format!(
                    "its flag is {flag}; it must be from 0 to 3, or 100 × from + to for a ban"
                ));
            }
        };
        let position = self.build(BySide { red, green }, commons, shown_turn, phase)?;
        if position.turn != turn {
            return Err(format!("with these coins placed, {} is to move", position.turn));
        }
        Ok(position)
    }

    /// A position of stage one has no counterpart in the other colours, since Red places first.
    fn with_other_colours(&self, position: &Position) -> Option<Position> {
        let is_stage_two = !matches!(position.phase, Phase::Placing | Phase::Placed);
        is_stage_two.then(|| position.mirrored())
    }

    #[inline]
    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        position.append_to(out);
    }

    #[inline]
    fn move_key(&self, step: &Move) -> Option<u64> {
        let (kind, purse) = match *step {
            Move::Pass => (0, 0),
            Move::Place(purse) => (1, purse),
            Move::Carry(purse, direction) => (2 + direction as u64, purse),
            Move::Sow(purse, direction) => (4 + direction as u64, purse),
        };
        Some(kind << u8::BITS | u64::from(purse))
    }
}
