//! Fitting the levels and the estimate of a rating to people's games (`fit`), and checking them:
//! against people (`likeness`), against one another (`ladder`), and against ratings (`estimates`).

mod entrant;
mod estimates;
mod external;
mod fit;
mod ladder;
mod likeness;

pub use entrant::Entrant;
pub use estimates::check_estimates;
pub use fit::calibrate;
pub use ladder::climb_ladder;
pub use likeness::measure_likeness;
