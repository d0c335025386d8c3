//! `cargo bench --bench speed [-- movegen|eval|search]`: speed on one thread.

mod eval;
mod movegen;
mod positions;
mod search;

use jadoube::internal::search::STACK_BYTES;

fn main() {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(divan::main).unwrap().join().unwrap();
}
