//! Reading and writing the stone game's positions and moves.

use std::fmt;

use itertools::Itertools;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::notation::{check_no_flag, numbers, pair, side, tidy, total};
use stonepurse_engine::model::spelling::{Spelling, Spelt};
use stonepurse_engine::model::{
    BySide, Encoding, Game, PASS, Presentation, RuleOption, Side, Variant,
};
use stonepurse_engine::text::quoted;

use super::{MAX_PILES, Move, Position, Rules, Stones, board, rules};

impl Spelt for Position {
    #[inline(always)]
    fn spell(&self, text: &mut Spelling) {
        for &[red, green] in self.piles() {
            text.count(red, b':');
            text.count(green, b',');
        }
        text.replace_last(b'/');
        text.count(self.reserves.red, b':');
        text.count(self.reserves.green, b'/');
        text.text(&[self.turn.letter() as u8]);
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display(f)
    }
}

impl Spelt for Move {
    fn spell(&self, text: &mut Spelling) {
        if self.laid == [0; MAX_PILES] {
            return text.text(PASS.as_bytes());
        }
        self.laid().iter().for_each(|&stones| text.count(stones, b'+'));
        text.drop_last();
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display(f)
    }
}

/// A position as it is written, before it is checked against the rules.
struct Fields {
    piles: Vec<[u32; 2]>,
    reserves: BySide<u32>,
    turn: Side,
}

fn fields(text: &str) -> Option<Fields> {
    let (piles, reserves, turn) = text.split('/').collect_tuple()?;
    Some(Fields {
        piles: piles.split(',').map(|pile| pair(pile, ':')).collect::<Option<_>>()?,
        reserves: pair(reserves, ':')?.into(),
        turn: side(turn)?,
    })
}

impl Stones {
    /// The position with these stones in each pile and in reserve. Each pair has Red's first.
    ///
    /// # Errors
    /// [`Error::ImpossiblePosition`] if the position cannot exist under these rules.
    pub fn position(&self, piles: &[[u32; 2]], reserves: [u32; 2], turn: Side) -> Result<Position> {
        self.build(piles, reserves.into(), turn).map_err(Error::ImpossiblePosition)
    }

    /// The position, or why it cannot exist.
    #[inline]
    fn build(
        &self,
        piles: &[[u32; 2]],
        reserves: BySide<u32>,
        turn: Side,
    ) -> Result<Position, String> {
        let norms = &self.rules.piles;
        if piles.len() != norms.len() {
            return Err(format!("it has {} piles, but ‹piles› has {}", piles.len(), norms.len()));
        }
        let mut position = Position { turn, ..self.start() };
        for (at, (pile, &norm)) in piles.iter().zip(norms).enumerate() {
            let height = total(pile);
            if height >= norm.into() {
                let number = at + 1;
                return Err(format!(
                    "pile {number} holds {height} stones, but is taken at its norm of {norm}"
                ));
            }
            position.piles[at] = pile.map(|count| count as u8);
        }
        for side in Side::BOTH {
            let living = u64::from(position.living_in_piles(side)) + u64::from(reserves[side]);
            if living > self.stones.into() {
                let all = self.stones;
                return Err(format!("{side} has {living} stones, but only {all} exist (‹stones›)"));
            }
        }
        Ok(Position { reserves: reserves.map(|count| count as u16), ..position })
    }

    /// Says which rule the lay `laid` breaks. The caller has already found that the lay is illegal.
    fn broken_rule(&self, position: &Position, laid: &[u32], text: &str) -> String {
        let hand = self.hand(position.reserve(position.turn).into());
        let room = |pile| self.room(position, pile);
        let overfull = (0..laid.len()).find(|&pile| laid[pile] > self.rules.fit(room(pile)));
        if !self.can_lay(position, position.turn) {
            "you have no legal lay, so you must pass".into()
        } else if let Some(pile) = overfull {
            format!("no pile may pass its norm, and pile {} has room for {}", pile + 1, room(pile))
        } else if !(hand.least.into()..=hand.most.into()).contains(&total(laid)) {
            let wanted = [hand.least, hand.most].iter().dedup().join(" to ");
            format!("this turn must lay {wanted} of your stones, not {}", total(laid))
        } else if laid.iter().join("+") != text {
            "write no leading zeros".into()
        } else {
            "the stones must go into at least two piles".into()
        }
    }
}

impl Variant for Stones {
    const NAME: &'static str = "stones";
    const OPTIONS: &'static [RuleOption] = rules::OPTIONS;

    type Rules = Rules;

    fn new(rules: Rules) -> Result<Self> {
        let stones = rules.check()?;
        let by_norm = (0..rules.piles.len()).sorted_by_key(|&pile| rules.piles[pile]).collect();
        let rules = Rules { stones: Some(stones), ..rules };
        let game = Self { rules, stones: stones as u16, by_norm, candidates: Default::default() };
        Ok(Self { candidates: super::Candidates::of(&game), ..game })
    }

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let Some(Fields { piles, reserves, turn }) = fields(&tidy(text)) else {
            return Err(Error::Notation(format!(
                "{} is not a position; write PILES/RESERVES/TURN with red:green pairs, like {}",
                quoted(text),
                self.start()
            )));
        };
        self.build(&piles, reserves, turn).map_err(|why| Error::impossible(text, why))
    }

    fn objection(&self, position: &Position, text: &str) -> Error {
        if text == "pass" {
            return Error::IllegalMove("you may pass only when you have no legal lay".into());
        }
        let piles = self.rules.piles.len();
        if let Some(laid) = numbers(text, '+').filter(|laid| laid.len() == piles) {
            return Error::IllegalMove(self.broken_rule(position, &laid, text));
        }
        let example = self.moves(position).pop().map(|(step, _)| step.to_string());
        Error::Notation(format!(
            "{} is not a move; write the stones for each of the {piles} piles, like {}",
            quoted(text),
            example.unwrap_or_default()
        ))
    }

    fn board(&self, position: &Position) -> String {
        board::draw(self, position)
    }

    fn unit(&self) -> Option<&'static str> {
        (!self.has_no_margins()).then_some("stone")
    }

    fn part_names(&self) -> Vec<String> {
        let places = (1..=self.rules.piles.len()).map(|pile| format!("pile{pile}"));
        let places = places.chain(["reserve".into()]);
        places.flat_map(|place| [format!("{place}_red"), format!("{place}_green")]).collect()
    }

    #[inline]
    fn parts(&self, position: &Position, parts: &mut Vec<i32>) {
        parts.extend(position.piles().as_flattened().iter().map(|&count| i32::from(count)));
        parts.extend(Side::BOTH.map(|side| i32::from(position.reserve(side))));
    }

    #[inline]
    fn with_other_turn(&self, position: &Position) -> Option<Position> {
        Some(Position { turn: !position.turn, ..*position })
    }

    fn actions(&self) -> Option<Vec<Move>> {
        // Any lay that is legal somewhere also fits on the empty board.
        let hands = 1..=self.rules.full_hand().min(self.stones.into());
        let mut actions = Vec::new();
        for stones in hands {
            self.for_each_lay(&self.start(), stones, |step, _| actions.push(step));
        }
        actions.push(self.pass());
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

impl Encoding<Self> for Stones {
    #[inline]
    fn assemble(&self, parts: &[u32], turn: Side, flag: u32) -> Result<Position, String> {
        check_no_flag(flag)?;
        let (&reserves, piles) = parts.as_chunks().0.split_last().expect("there are reserves");
        self.build(piles, reserves.into(), turn)
    }

    fn with_other_colours(&self, position: &Position) -> Option<Position> {
        Some(position.with_other_colours())
    }

    #[inline]
    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        position.append_to(out);
    }

    /// The number of lays on the empty board, with a full hand or with the short hand that has the
    /// most lays.
    fn most_moves(&self) -> f64 {
        let hand = self.rules.full_hand().min(self.stones.into()) as usize;
        let by_stones = &self.rules.lays_by_size()[..=hand];
        let short = by_stones.iter().copied().max().unwrap_or(0);
        short.max(by_stones.iter().skip(self.rules.must as usize).sum()) as f64
    }

    #[inline]
    fn move_key(&self, step: &Move) -> Option<u64> {
        Some(u64::from_le_bytes(step.laid))
    }

    #[inline]
    fn move_order(&self, step: &Move) -> u64 {
        self.by_norm.iter().fold(0, |order, &pile| order << 8 | u64::from(step.laid[pile]))
    }
}
