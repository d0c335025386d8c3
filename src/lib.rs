//! Jadoube, a UCI chess engine.
