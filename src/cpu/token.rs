//! A zero-sized token for each instruction set.

use fearless_simd::Simd;

/// The portable token: plain Rust, and the reference that the others must match exactly.
pub type Scalar = fearless_simd::Fallback;

/// The value of the portable token, for code that is not worth dispatching.
pub const SCALAR: Scalar = Scalar::new();

/// Proof that an instruction set is available.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// The vector operations of this instruction set.
    type Simd: Simd;

    /// Whether one instruction packs the bytes that a mask selects.
    const COMPRESSES: bool = false;

    /// The token that the vector operations take.
    fn simd(self) -> Self::Simd;

    /// Gathers the `bits` under `mask`, if the processor does that quickly.
    #[inline(always)]
    fn pext(self, _bits: u64, _mask: u64) -> Option<u64> {
        None
    }

    /// Runs `job` compiled for this instruction set.
    ///
    /// Only what is inlined into `job` gains. So hot code is `#[inline(always)]`, and a function
    /// that cannot be inlined, such as a recursive one, must enter again.
    #[inline(always)]
    fn enter<R>(self, job: impl FnOnce() -> R) -> R {
        self.simd().vectorize(job)
    }

    /// Runs one part of a long computation on vectors. It is inlined, unless they are emulated.
    #[inline(always)]
    fn part<R>(self, job: impl FnOnce() -> R) -> R {
        job()
    }
}

/// `enter!(cpu, { ... })` is [`Cpu::enter`] for a block. Large steps that have several callers use
/// it too: they then exist once, which keeps the search inside the instruction cache.
macro_rules! enter {
    ($cpu:expr, $job:block) => {
        $cpu.enter(
            #[inline(always)]
            move || $job,
        )
    };
}
pub(crate) use enter;

impl Cpu for Scalar {
    type Simd = Self;

    #[inline(always)]
    fn simd(self) -> Self {
        self
    }

    /// Emulated vectors make vast functions, which every codegen unit would compile again.
    #[inline(never)]
    fn enter<R>(self, job: impl FnOnce() -> R) -> R {
        job()
    }

    /// The time to optimise a function grows much faster than its length.
    #[inline(always)]
    fn part<R>(self, job: impl FnOnce() -> R) -> R {
        self.enter(job)
    }
}

#[cfg(any(target_arch = "aarch64", target_arch = "x86_64"))]
macro_rules! vectors_only {
    ($token:ty) => {
        impl Cpu for $token {
            type Simd = Self;

            #[inline(always)]
            fn simd(self) -> Self {
                self
            }
        }
    };
}

#[cfg(target_arch = "aarch64")]
vectors_only!(fearless_simd::Neon);
#[cfg(target_arch = "x86_64")]
vectors_only!(fearless_simd::Sse2);
#[cfg(target_arch = "x86_64")]
vectors_only!(fearless_simd::Avx2);

/// An instruction set on a processor whose `pext` is fast.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct WithPext<S>(pub(super) S);

#[cfg(target_arch = "x86_64")]
macro_rules! vectors_and_pext {
    ($token:ident, compresses: $compresses:expr) => {
        impl Cpu for WithPext<fearless_simd::$token> {
            type Simd = fearless_simd::$token;
            const COMPRESSES: bool = $compresses;

            #[inline(always)]
            fn simd(self) -> Self::Simd {
                self.0
            }

            #[inline(always)]
            fn pext(self, bits: u64, mask: u64) -> Option<u64> {
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn gather(token: $token, bits: u64, mask: u64) -> u64 {
                        std::arch::x86_64::_pext_u64(bits, mask)
                    }
                );
                Some(gather(self.0, bits, mask))
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
vectors_and_pext!(Avx2, compresses: false);
#[cfg(target_arch = "x86_64")]
vectors_and_pext!(Avx512, compresses: true);
