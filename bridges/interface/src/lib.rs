//! The C interface between Ontic and an ECS that is written in Rust.
//!
//! A game uses `ontic-bevy` or `ontic-legion`, which re-export what it needs from here. Each
//! implements [`Engine`], and this crate turns that into the table of functions that
//! `<ontic/adapters/bridge/abi.hpp>` declares.

pub mod abi;
mod bindings;
mod boxed;
mod bridge;
mod engine;
mod entry_points;
mod error;
mod layout;
mod mirror;
mod state;

pub use abi::Handle;
pub use bindings::{Bindings, is_kind_tag};
pub use boxed::{BoxCell, Boxed, BoxedMirror, Text};
pub use bridge::Bridge;
pub use engine::{Batch, Engine, Other, Stores, Table};
pub use error::{Error, ErrorKind};
pub use layout::{Layout, Leaves};
pub use mirror::{Bindable, EntityRef, Mirror, Opaque, Padding};
