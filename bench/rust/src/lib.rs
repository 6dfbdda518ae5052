//! The benchmarks' work, written natively for Bevy and Legion by their fastest routes.

mod duels;
mod frames;
mod race;
mod workload;

// So that this library has the bridges too.
use {ontic_bevy as _, ontic_legion as _};
