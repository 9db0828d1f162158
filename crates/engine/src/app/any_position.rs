//! A position of a game whose type is not known.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::model::AnyRules;

/// A position that [`AnyGame::parse`](super::AnyGame::parse) has read, so that later calls need not
/// read its text again. It prints in its game's notation, and can be used only with the variant
/// that parsed it.
#[derive(Clone)]
pub struct AnyPosition {
    position: Arc<dyn Position>,
    rules: AnyRules,
    needs: Option<u32>,
}

trait Position: Any + fmt::Display + Send + Sync {}

impl<P: Any + fmt::Display + Send + Sync> Position for P {}

impl AnyPosition {
    pub(super) fn new(
        position: impl Any + fmt::Display + Send + Sync,
        rules: &AnyRules,
        needs: Option<u32>,
    ) -> Self {
        Self { position: Arc::new(position), rules: rules.clone(), needs }
    }

    /// The position in its own type, or `None` if it belongs to another game or to other rules.
    pub(super) fn typed<P: Any>(&self, rules: &AnyRules) -> Option<&P> {
        (&*self.position as &dyn Any).downcast_ref().filter(|_| self.rules == *rules)
    }

    /// The least endgame limit that covers the position, or `None` if the position may need the
    /// whole variant.
    pub fn needs(&self) -> Option<u32> {
        self.needs
    }

    /// About the bytes that the position takes on the heap.
    pub fn bytes(&self) -> usize {
        const COUNTS_AND_HEADER: usize = 32;
        size_of_val(&*self.position) + COUNTS_AND_HEADER
    }
}

impl fmt::Display for AnyPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}

impl fmt::Debug for AnyPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}
