//! Who begins the main stage of a game, where a rule decides that and no player does.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use crate::model::{Side, Value};

/// Who begins play once the board is set up, why, and what depends on it. The purse game's
/// "weaker first move" is such a rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StartRule {
    /// The figures that the rule goes by, such as `red_carry` and `green_carry`.
    #[serde(flatten)]
    pub figures: IndexMap<&'static str, u32>,
    /// The side that the rule picks.
    pub begins: Side,
    /// Red's value if Red begins.
    pub red_begins: Value,
    /// Red's value if Green begins.
    pub green_begins: Value,
    /// Who begins and why, in a sentence that reveals no value.
    #[serde(skip)]
    pub reason: String,
}

impl StartRule {
    /// A sentence that gives Red's value if Red begins, and if Green does.
    pub fn stakes(&self) -> String {
        let Self { red_begins, green_begins, .. } = self;
        format!("Red's value is {red_begins} if Red begins, and {green_begins} if Green does.")
    }
}

impl fmt::Display for StartRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.reason, self.stakes())
    }
}
