//! The arena's kinds on Bevy and Legion, without Ontic. See docs/by-hand.md.

pub mod components;
pub mod on_bevy;
pub mod on_legion;
