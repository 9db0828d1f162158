//! Positions and moves whose types are not known. Small ones need no allocation.

use std::any::Any;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use smallbox::space::{S2, S4};
use smallbox::{SmallBox, smallbox};

trait ErasedPosition: Any + Display + Send + Sync {
    fn cloned(&self) -> DynPosition;
    fn equals(&self, other: &DynPosition) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<P: Any + Clone + Eq + Hash + Display + Send + Sync> ErasedPosition for P {
    fn cloned(&self) -> DynPosition {
        DynPosition::new(self.clone())
    }

    fn equals(&self, other: &DynPosition) -> bool {
        self == other.typed()
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

pub(super) struct DynPosition(SmallBox<dyn ErasedPosition, S4>);

impl DynPosition {
    #[inline]
    pub(super) fn new(position: impl Any + Clone + Eq + Hash + Display + Send + Sync) -> Self {
        Self(smallbox!(position))
    }

    #[inline]
    pub(super) fn typed<P: Any>(&self) -> &P {
        (&*self.0 as &dyn Any).downcast_ref().expect("a position stays with its game")
    }
}

impl Clone for DynPosition {
    fn clone(&self) -> Self {
        ErasedPosition::cloned(&*self.0)
    }
}

impl PartialEq for DynPosition {
    fn eq(&self, other: &Self) -> bool {
        ErasedPosition::equals(&*self.0, other)
    }
}

impl Eq for DynPosition {}

impl Hash for DynPosition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        ErasedPosition::feed(&*self.0, hasher);
    }
}

impl Display for DynPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

trait ErasedMove: Any + Display + Send + Sync {
    fn cloned(&self) -> DynMove;
}

impl<M: Any + Clone + Display + Send + Sync> ErasedMove for M {
    fn cloned(&self) -> DynMove {
        DynMove::new(self.clone())
    }
}

pub(super) struct DynMove(SmallBox<dyn ErasedMove, S2>);

impl DynMove {
    #[inline]
    pub(super) fn new(step: impl Any + Clone + Display + Send + Sync) -> Self {
        Self(smallbox!(step))
    }

    pub(super) fn typed<M: Any>(&self) -> &M {
        (&*self.0 as &dyn Any).downcast_ref().expect("a move stays with its game")
    }
}

impl Clone for DynMove {
    fn clone(&self) -> Self {
        ErasedMove::cloned(&*self.0)
    }
}

impl Display for DynMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
