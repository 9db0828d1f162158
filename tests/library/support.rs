//! Seeded rule sets, and listings of positions that owe nothing to the library's indexes.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use stonepurse::{Encoding, Kalah, Purses, Solvable, Stones, Variant};

pub use crate::common::{control, on_threads};

pub trait Tested: Solvable {
    /// Flags of a small variant, with every option drawn at random.
    fn random_flags(rng: &mut Rng) -> String;

    /// Every position that can be written, and some that cannot exist.
    fn spellings(&self) -> Vec<String>;

    fn random(rng: &mut Rng) -> Self {
        Self::from_flags(&Self::random_flags(rng)).unwrap()
    }

    fn all_positions(&self) -> Vec<Self::Position> {
        self.spellings().iter().filter_map(|text| self.parse_position(text).ok()).collect()
    }
}

/// So many small variants at random, and then those with the given flags.
pub fn variants<G: Tested>(count: usize, more: &[&str]) -> Vec<G> {
    let mut rng = Rng::with_seed(11);
    let more = more.iter().map(|flags| G::from_flags(flags).unwrap());
    (0..count).map(|_| G::random(&mut rng)).chain(more).collect()
}

fn pick<'a>(rng: &mut Rng, words: &[&'a str]) -> &'a str {
    words[rng.usize(..words.len())]
}

/// All lists of `len` counts that add up to at most `most`.
fn lists(len: u32, most: u32) -> Vec<Vec<u32>> {
    let longer = |list: Vec<u32>| {
        (0..=most - list.iter().sum::<u32>()).map(move |count| [&list[..], &[count]].concat())
    };
    (0..len).fold(vec![vec![]], |lists, _| lists.into_iter().flat_map(longer).collect())
}

impl Tested for Stones {
    fn random_flags(rng: &mut Rng) -> String {
        let (piles, highest) = [(2, 7), (2, 5), (3, 4), (3, 4), (4, 3), (5, 2)][rng.usize(..6)];
        format!(
            "--piles {} --stones {} --must {} --extra {} --short-hand {} --capture {} --endless {} \
             --last-lay {} --margin {}",
            (0..piles).map(|_| rng.u32(2..=highest)).join(","),
            rng.u32(1..=9),
            rng.u32(1..=5),
            rng.u32(0..=2),
            pick(rng, &["free", "spread"]),
            pick(rng, &["end", "immediate"]),
            pick(rng, &["score", "score", "draw"]),
            pick(rng, &["wins", "wins", "nothing"]),
            pick(rng, &["exact", "exact", "outcome"]),
        )
    }

    fn spellings(&self) -> Vec<String> {
        let stones = self.rules().stones.unwrap();
        let mut spellings = Vec::new();
        for piles in
            self.rules().piles.iter().map(|norm| lists(2, norm - 1)).multi_cartesian_product()
        {
            let text = piles.iter().map(|pile| pile.iter().join(":")).join(",");
            let reserves = |side: usize| {
                0..(stones + 1).saturating_sub(piles.iter().map(|pile| pile[side]).sum())
            };
            let rest = iproduct!(reserves(0), reserves(1), ['r', 'g']);
            spellings.extend(rest.map(|(red, green, turn)| format!("{text}/{red}:{green}/{turn}")));
        }
        spellings
    }
}

impl Tested for Purses {
    fn random_flags(rng: &mut Rng) -> String {
        let purses = rng.usize(1..=8);
        format!(
            "--purses {purses} --coins {} --starter {} --tie {} --undo {} --passing {} \
             --first-move {}",
            2 * rng.u32(1..=[12, 10, 7, 5, 4, 3, 3, 2][purses - 1]),
            pick(rng, &["weaker", "weaker", "stronger", "red", "green"]),
            pick(rng, &["red", "green"]),
            pick(rng, &["banned", "banned", "single", "allowed"]),
            pick(rng, &["free", "never"]),
            pick(rng, &["any", "any", "carry"]),
        )
    }

    fn spellings(&self) -> Vec<String> {
        let (purses, coins) = (self.rules().purses, self.rules().coins);
        let mut spellings = Vec::new();
        for commons in lists(purses, coins) {
            let (text, banked) = (commons.iter().join(","), coins - commons.iter().sum::<u32>());
            let carries = iproduct!(0..commons.len(), 0..commons.len())
                .filter(|&(from, to)| commons[from] > 0 && commons[to] == 0);
            let bans = carries.map(|(from, to)| format!("/no{}-{}", from + 1, to + 1));
            let flags = ["", "/passed", "/over"].map(String::from).into_iter().chain(bans);
            for (flag, turn) in iproduct!(flags, ['r', 'g']) {
                spellings.push(format!(
                    "{}/{text}/{}/{turn}{flag}",
                    banked / 3,
                    banked - banked / 3
                ));
            }
            spellings.push(format!("0/{text}/0/-"));
        }
        spellings
    }
}

impl Tested for Kalah {
    fn random_flags(rng: &mut Rng) -> String {
        let pits = rng.usize(1..=4);
        let (seeds, capture) = (rng.u32(1..=[12, 4, 2, 1][pits - 1]), pick(rng, &["yes", "no"]));
        format!("--pits {pits} --seeds {seeds} --empty-capture {capture}")
    }

    fn spellings(&self) -> Vec<String> {
        let (pits, seeds) = (self.rules().pits, 2 * self.rules().pits * self.rules().seeds);
        let spell = |(board, turn): (Vec<u32>, char)| {
            let ((red, green), banked) =
                (board.split_at(pits as usize), seeds - board.iter().sum::<u32>());
            format!(
                "{}/{}/{}/{}/{turn}",
                red.iter().join(","),
                banked / 3,
                green.iter().join(","),
                banked - banked / 3
            )
        };
        iproduct!(lists(2 * pits, seeds), ['r', 'g']).map(spell).collect()
    }
}

/// Stage one counts as a flag.
pub fn has_no_flag<G: Variant>(game: &G, position: &G::Position) -> bool {
    game.encoding().flag(position) == 0
}
