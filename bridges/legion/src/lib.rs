//! Runs Ontic's C++ kinds and systems in a Legion world.
//!
//! ```no_run
//! use ontic_legion::{Bindings, Bridge, Handle};
//!
//! #[repr(C)]
//! struct Position { x: f32, y: f32 }
//! ontic_legion::mirror!(Position { x, y });
//!
//! # extern "C" fn game_tick(_: *mut Handle) {}
//! # fn main() -> Result<(), ontic_legion::Error> {
//! let mut world = legion::World::default();
//! let mut bridge = Bridge::new(&mut world, Bindings::new().bind::<Position>("Position"))?;
//! bridge.lend(&mut world, |handle| game_tick(handle))?; // a C++ function
//! # Ok(())
//! # }
//! ```

mod component;
mod engine;
mod entity;
mod spare_types;
mod spawn;

pub use engine::Legion;
pub use entity::{entity_of, reference_to};
pub use ontic_bridge::{
    Boxed, EntityRef, Error, ErrorKind, Handle, Opaque, Padding, Text, boxed_mirror, mirror,
};

/// Says which Rust type stands for which C++ component.
pub type Bindings = ontic_bridge::Bindings<Legion>;
/// Joins one world to C++.
pub type Bridge = ontic_bridge::Bridge<Legion>;

/// What `ontic::legion::World` calls to make a world of its own.
#[unsafe(no_mangle)]
pub extern "C" fn ontic_legion_create() -> *mut Handle {
    Bridge::give_empty()
}
