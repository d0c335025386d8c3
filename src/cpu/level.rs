//! Choosing the instruction set at run time.

use once_cell::sync::Lazy;

#[cfg(target_arch = "x86_64")]
use super::token::WithPext;
use super::token::{Cpu, SCALAR, Scalar};

/// The names that `JADOUBE_SIMD` takes, narrowest first.
const NAMES: [&str; 5] = ["scalar", "sse2", "neon", "avx2", "avx512"];

/// An instruction set that this processor has, with its token.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// No vector instructions.
    Scalar(Scalar),
    /// What every x86-64 processor has.
    #[cfg(every_x86_level)]
    Sse2(fearless_simd::Sse2),
    /// AVX2, without relying on `pext`.
    #[cfg(every_x86_level)]
    Avx2(fearless_simd::Avx2),
    /// AVX2 and `pext`.
    #[cfg(target_arch = "x86_64")]
    Avx2Pext(WithPext<fearless_simd::Avx2>),
    /// AVX-512 as it has been since Ice Lake and Zen 4, all of which have a fast `pext`.
    #[cfg(every_x86_level)]
    Avx512(WithPext<fearless_simd::Avx512>),
    /// What every 64-bit ARM processor has.
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Level {
    /// The best instruction set here that `JADOUBE_SIMD` allows.
    pub fn current() -> Self {
        static CHOSEN: Lazy<Level> =
            Lazy::new(|| Level::best_within(&std::env::var("JADOUBE_SIMD").unwrap_or_default()));
        *CHOSEN
    }

    /// Why `JADOUBE_SIMD` is being ignored, if it is.
    pub fn cap_error() -> Option<String> {
        let cap = std::env::var("JADOUBE_SIMD").ok().filter(|cap| !cap.is_empty())?;
        let known = NAMES.join(", ");
        rank(&cap).is_none().then(|| format!("JADOUBE_SIMD is {cap:?}, not one of {known}"))
    }

    fn best_within(cap: &str) -> Self {
        let cap = rank(cap).unwrap_or(NAMES.len());
        let allowed = |level: &Self| rank(level.name()) <= Some(cap);
        Self::available().into_iter().rfind(allowed).unwrap_or(Self::Scalar(SCALAR))
    }

    /// Every instruction set that runs here, slowest first.
    pub fn available() -> Vec<Self> {
        let found = fearless_simd::Level::new();
        let vector_levels: &[Option<Self>] = &[
            #[cfg(every_x86_level)]
            found.as_sse2().map(Self::Sse2),
            #[cfg(every_x86_level)]
            found.as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            found.as_avx2().filter(|_| pext_is_fast()).map(WithPext).map(Self::Avx2Pext),
            #[cfg(every_x86_level)]
            found.as_avx512().map(WithPext).map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            found.as_neon().map(Self::Neon),
        ];
        std::iter::once(Self::Scalar(SCALAR))
            .chain(vector_levels.iter().flatten().copied())
            .collect()
    }

    /// The name that `JADOUBE_SIMD` and `--version` use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar(_) => "scalar",
            #[cfg(every_x86_level)]
            Self::Sse2(_) => "sse2",
            #[cfg(every_x86_level)]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2Pext(_) => "avx2",
            #[cfg(every_x86_level)]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pext = dispatch!(*self, cpu => cpu.pext(0, 0)).map_or("", |_| "+pext");
        write!(formatter, "{}{pext}", self.name())
    }
}

fn rank(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| known.eq_ignore_ascii_case(name.trim()))
}

/// AMD's designs before Zen 3 (family 0x19) run `pext` in microcode, many times slower.
#[cfg(target_arch = "x86_64")]
fn pext_is_fast() -> bool {
    use std::arch::x86_64::__cpuid;

    let amd_design = matches!(&__cpuid(0).ebx.to_le_bytes(), b"Auth" | b"Hygo");
    let signature = __cpuid(1).eax;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    !amd_design || family >= 0x19
}

/// `dispatch!(level, cpu => job(cpu))` compiles `job` for every instruction set, and runs the one
/// for `level`.
macro_rules! dispatch {
    ($level:expr, $cpu:ident => $job:expr) => {
        match $level {
            $crate::cpu::Level::Scalar($cpu) => $job,
            #[cfg(every_x86_level)]
            $crate::cpu::Level::Sse2($cpu) => $job,
            #[cfg(every_x86_level)]
            $crate::cpu::Level::Avx2($cpu) => $job,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Level::Avx2Pext($cpu) => $job,
            #[cfg(every_x86_level)]
            $crate::cpu::Level::Avx512($cpu) => $job,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Level::Neon($cpu) => $job,
        }
    };
}
pub(crate) use dispatch;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_picks_that_level_and_no_cap_picks_the_best() {
        let levels = Level::available();
        for level in &levels {
            assert_eq!(Level::best_within(&level.name().to_uppercase()).name(), level.name());
        }
        assert_eq!(Level::best_within("").name(), levels[levels.len() - 1].name());
    }
}
