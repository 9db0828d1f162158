//! A game as users name it: rule options, notation and the board.

use std::fmt::Debug;

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blueprint::{Blueprint, rules_with};
use super::notation::tidy;
use super::options::{AnyRules, RuleOption, split_flags};
use super::{Encoding, Game, Presentation, Value, WHO_WINS};
use crate::error::{Error, Result};
use crate::text::quoted;

/// A game under one set of rules, with its options and its notation.
///
/// A game of one's own needs a name, its rules and [`parse_position`](Self::parse_position).
pub trait Variant: Game + Clone + Debug + 'static {
    /// The game's name on the command line and in its tables.
    const NAME: &'static str;

    /// A flag for each field of the [`Rules`](Self::Rules). The first should be the game's size.
    const OPTIONS: &'static [RuleOption] = &[];

    /// The game's rule options: a struct, or `()` for a game that has no options.
    type Rules: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync;

    /// Checks the rules, and makes the game.
    ///
    /// # Errors
    /// [`Error::RuleOption`] or [`Error::Rules`] if the rules are impossible or pass a limit.
    fn new(rules: Self::Rules) -> Result<Self>;

    /// A copy of the game that also accepts positions which are playable but could not have come
    /// from the start, such as a Kalah position with any total of seeds. The command line reads
    /// positions with this copy.
    fn lenient(&self) -> Self {
        self.clone()
    }

    /// The options that the text of a position implies, such as the number of pits. A user who
    /// gives such a position can leave those flags out.
    fn implied_options(_position: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The rules, with every default filled in.
    fn rules(&self) -> &Self::Rules;

    /// Reads a position as `Display` writes it. The built-in games take any case and any spaces.
    ///
    /// # Errors
    /// [`Error::Notation`] if the text is misspelt, or [`Error::ImpossiblePosition`] if the
    /// position cannot exist.
    fn parse_position(&self, text: &str) -> Result<Self::Position>;

    /// Reads a move and plays it.
    ///
    /// # Errors
    /// [`Error::Notation`] if the move is misspelt, or [`Error::IllegalMove`] with the rule that
    /// the move breaks.
    fn play(&self, position: &Self::Position, text: &str) -> Result<Self::Position> {
        if self.result(position).is_some() {
            return Err(Error::IllegalMove("the game is over".into()));
        }
        let text = tidy(text);
        let found =
            self.moves(position).into_iter().find(|(step, _)| tidy(&step.to_string()) == text);
        found.map(|(_, next)| next).ok_or_else(|| self.objection(position, &text))
    }

    /// The error that says why `text` is not a legal move in `position`. `text` is in lower case
    /// and has no spaces. The default error lists the legal moves.
    fn objection(&self, position: &Self::Position, text: &str) -> Error {
        let legal = self.moves(position).into_iter().map(|(step, _)| step).join(", ");
        Error::IllegalMove(format!("{} is not a legal move; choose one of {legal}", quoted(text)))
    }

    /// The board, in lines of text that each end with a line break. The default is empty.
    fn board(&self, _position: &Self::Position) -> String {
        String::new()
    }

    /// What a point is called, as in "Red wins by 3 points", or `None` if a value says only who
    /// wins. The default is `None` if the [`bounds`](Game::bounds) of the start are −1 and +1.
    fn unit(&self) -> Option<&'static str> {
        (self.bounds(&self.start()) != WHO_WINS).then_some("point")
    }

    /// The names of the [`parts`](Self::parts), which are columns of an export.
    fn part_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Adds a position to `parts` as numbers, one for each of the [`part_names`](Self::part_names).
    fn parts(&self, _position: &Self::Position, _parts: &mut Vec<i32>) {}

    /// The same board with the other side to move, if the game has such a position. A report needs
    /// this method to count mutual zugzwangs.
    fn with_other_turn(&self, _position: &Self::Position) -> Option<Self::Position> {
        None
    }

    /// Every move that the variant has, each listed once. Without this list, an export first goes
    /// through all positions to find the moves.
    fn actions(&self) -> Option<Vec<Self::Move>> {
        None
    }

    /// What the game tells the people who play it. The default tells them nothing.
    fn presentation(&self) -> &impl Presentation<Self> {
        &Plain
    }

    /// Positions and moves as numbers, for arrays and fast exports. The default encoding works from
    /// the text of positions and moves.
    fn encoding(&self) -> &impl Encoding<Self> {
        &Plain
    }

    /// The game's name, options and constructors as values. There is no need to override this
    /// method.
    fn blueprint(&self) -> Blueprint<Self> {
        Blueprint::default()
    }

    /// Makes the game from flags as the command line takes them.
    ///
    /// # Errors
    /// [`Error::Rules`] for an unknown flag, [`Error::RuleOption`] for a bad value, and any error
    /// of [`new`](Self::new).
    fn from_flags(flags: &str) -> Result<Self> {
        Self::from_options(split_flags(flags))
    }

    /// Makes the game from pairs of a flag's name and its text, such as `("must", "4")`.
    ///
    /// # Errors
    /// As [`from_flags`](Self::from_flags).
    fn from_options<'a>(options: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let given = options.into_iter().collect_vec();
        Self::new(rules_with::<Self>(&AnyRules::of(&Self::Rules::default()), &given)?)
    }

    /// Every option's name and text, as [`from_options`](Self::from_options) takes them.
    fn options(&self) -> Vec<(&'static str, String)> {
        AnyRules::of(self.rules()).texts(Self::OPTIONS)
    }

    /// The flags that name this variant: its size, and whatever else is not the default.
    fn flags(&self) -> String {
        let mut options = self.options();
        options.retain(|(_, text)| !text.is_empty());
        let is_default = |name: &str| {
            let others = options.iter().filter(|(other, _)| *other != name);
            Self::from_options(others.map(|(name, text)| (*name, text.as_str())))
                .is_ok_and(|game| game.rules() == self.rules())
        };
        options
            .iter()
            .enumerate()
            .filter(|(at, (name, _))| *at == 0 || !is_default(name))
            .map(|(_, (name, text))| format!("--{name} {text}"))
            .join(" ")
    }
}

/// The [`Presentation`] and the [`Encoding`] of a game that overrides none of their methods.
struct Plain;

impl<G: Game> Presentation<G> for Plain {}
impl<G: Game> Encoding<G> for Plain {}

/// Whether the game's values are +1, 0 and −1, and say only who wins.
pub(crate) fn says_only_who_wins(game: &impl Variant) -> bool {
    let start = game.start();
    let (least, most) = game.bounds(&start);
    game.unit().is_none()
        && game.standing(&start) == Value::ZERO
        && (WHO_WINS.0 <= least && most <= WHO_WINS.1)
}

/// Roughly the most bytes that an answer about one position takes, while its moves are turned into
/// a record and then into text.
pub(crate) fn answer_bytes(game: &impl Variant) -> u64 {
    const PER_MOVE: f64 = 600.0;
    (game.encoding().most_moves() * PER_MOVE) as u64
}

/// Reads either a position, or a list of moves from the start with spaces between the moves.
pub(crate) fn position_or_moves<G: Variant>(game: &G, text: &str) -> Result<G::Position> {
    let misspelt = match game.parse_position(text) {
        Err(error @ Error::Notation(_)) => error,
        other => return other,
    };
    let mut reached = None;
    for (number, step) in (1..).zip(text.split_whitespace()) {
        let is_first = reached.is_none();
        reached = Some(match game.play(&reached.unwrap_or_else(|| game.start()), step) {
            Ok(next) => next,
            Err(Error::Notation(_)) if is_first => {
                let other_way = "or give moves from the start, with spaces between them";
                return Err(Error::Notation(format!("{misspelt}; {other_way}")));
            }
            // A game of one's own may report an illegal move even for text that is no move at all,
            // so the message gives both readings.
            Err(error) if is_first => {
                return Err(Error::Notation(format!("{misspelt}; as a first move, {error}")));
            }
            Err(error) => {
                return Err(Error::IllegalMove(format!(
                    "move {number} of {}: {error}",
                    quoted(text)
                )));
            }
        });
    }
    reached.ok_or(misspelt)
}

/// Checks that the values of the variant `solved` can serve as an endgame table for `game`: the two
/// may differ only in options that share endgames.
pub(crate) fn check_shares_endgames<G: Variant>(solved: &G, game: &G) -> Result<()> {
    let options = game.blueprint().options;
    let all = itertools::izip!(options, solved.options(), game.options());
    for (option, (name, theirs), (_, ours)) in all {
        if !option.shares_endgames && theirs != ours {
            return Err(Error::Request(format!(
                "the table has ‹{name} {theirs}›, but the game has ‹{name} {ours}›; \
                 solve a table with the game's rules"
            )));
        }
    }
    // A game of one's own may have rules that no option names.
    let may_differ = options.iter().any(|option| option.shares_endgames);
    if !may_differ && solved.rules() != game.rules() {
        let cure = "solve a table with the game's rules";
        return Err(Error::Request(format!("the table has other rules than the game; {cure}")));
    }
    Ok(())
}
