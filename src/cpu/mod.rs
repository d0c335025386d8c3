//! What this processor can do.
//!
//! Move generation, evaluation and search are generic over a zero-sized [`Cpu`] token. Holding one
//! proves that its instructions exist. [`dispatch!`] picks the token once for a whole job.

mod level;
pub mod memory;
mod token;

pub use level::Level;
pub(crate) use level::dispatch;
pub(crate) use token::enter;
pub use token::{Cpu, SCALAR};
