//! The choice of vector instructions.

use std::str::FromStr;

use fearless_simd::Level;
use itertools::Itertools;
use strum::{Display, IntoStaticStr, VariantArray};

use crate::error::{Error, Result};

/// The vector instructions that the games' kernels use. The solved values do not depend on this
/// choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kernel {
    /// AVX2 where the processor has it, and otherwise [`Portable`](Self::Portable).
    #[default]
    Auto,
    /// What every processor of the target has: SSE2 on x86-64, and NEON on ARM.
    Portable,
    /// AVX2.
    Avx2,
    /// AVX-512, from Ice Lake and Zen 4 on. It is used only when asked for.
    Avx512,
}

impl Kernel {
    /// The kernels that this processor can run, without [`Auto`](Self::Auto).
    pub fn available() -> Vec<Self> {
        let runs = |kernel: &Self| *kernel != Self::Auto && kernel.level().is_ok();
        Self::VARIANTS.iter().copied().filter(runs).collect()
    }

    /// The kernel that really runs: [`Auto`](Self::Auto) becomes the kernel that it stands for on
    /// this processor, and any other kernel stays as it is.
    pub fn resolved(self) -> Self {
        match self {
            Self::Auto if Self::Avx2.level().is_ok() => Self::Avx2,
            Self::Auto => Self::Portable,
            named => named,
        }
    }

    /// The kernel's name as users write it, such as `avx2`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The `fearless_simd` level to dispatch on. Fails with [`Error::Request`] if this processor
    /// cannot run the kernel.
    pub fn level(self) -> Result<Level> {
        let level = match self {
            Self::Auto => return self.resolved().level(),
            Self::Portable => Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => None,
        };
        level.ok_or_else(|| {
            Error::Request(format!(
                "this processor cannot run the {self} kernel; use ‹kernel auto›"
            ))
        })
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::VARIANTS.iter().copied().find(|kernel| kernel.name() == text);
        found.ok_or_else(|| {
            let names = Self::VARIANTS.iter().join(", ");
            Error::Request(format!("{text:?} is not a kernel; choose one of {names}"))
        })
    }
}
