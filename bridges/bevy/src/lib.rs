//! Runs Ontic's C++ kinds and systems in a Bevy world.
//!
//! ```no_run
//! use bevy_ecs::prelude::*;
//! use ontic_bevy::{Bindings, Handle};
//!
//! #[derive(Component)]
//! #[repr(C)]
//! struct Position { x: f32, y: f32 }
//! ontic_bevy::mirror!(Position { x, y });
//!
//! # extern "C" fn game_tick(_: *mut Handle) {}
//! # fn main() -> Result<(), ontic_bevy::Error> {
//! let mut world = World::new();
//! ontic_bevy::install(&mut world, Bindings::new().bind::<Position>("Position"))?;
//! ontic_bevy::lend(&mut world, |handle| game_tick(handle))?; // a C++ function
//! # Ok(())
//! # }
//! ```

mod cloning;
mod engine;
mod listing;
mod spawn;
mod tables;

use bevy_ecs::prelude::{Entity, Resource, World};

#[doc(hidden)]
pub use bevy_ecs::prelude::Component; // for generated mirrors
pub use cloning::{clone_boxed, clone_plain};
pub use engine::Bevy;
pub use ontic_bridge::{
    Boxed, EntityRef, Error, ErrorKind, Handle, Opaque, Padding, Text, boxed_mirror, mirror,
};

/// Says which Rust type stands for which C++ component.
pub type Bindings = ontic_bridge::Bindings<Bevy>;
/// Joins one world to C++.
pub type Bridge = ontic_bridge::Bridge<Bevy>;

/// Empty while the world is lent.
#[derive(Resource)]
struct Link(Option<Bridge>);

/// Gives the world a bridge, which it keeps as a resource. Fails if it has one, or if a name or a
/// type is bound twice.
pub fn install(world: &mut World, bindings: Bindings) -> Result<(), Error> {
    if world.contains_resource::<Link>() {
        return Err(Error::new(
            ErrorKind::Mismatch,
            "the world has a bridge already; pass all the bindings to one install",
        ));
    }
    let bridge = Bridge::new(world, bindings)?;
    world.insert_resource(Link(Some(bridge)));
    Ok(())
}

/// [`Bridge::lend`], with the bridge from [`install`]. Call it from an exclusive system.
pub fn lend<T>(world: &mut World, call: impl FnOnce(*mut Handle) -> T) -> Result<T, Error> {
    /// Puts the bridge back, also after a panic.
    struct Loan<'w>(&'w mut World, Option<Bridge>);
    impl Drop for Loan<'_> {
        fn drop(&mut self) {
            if let Some(mut link) = self.0.get_resource_mut::<Link>() {
                link.0 = self.1.take();
            }
        }
    }

    let missing =
        || Error::new(ErrorKind::Unsupported, "the world has no bridge; call install first");
    let bridge = world.get_resource_mut::<Link>().ok_or_else(missing)?.0.take();
    let bridge = bridge.ok_or_else(|| Error::new(ErrorKind::Busy, "the world is lent already"))?;
    let mut loan = Loan(world, None);
    loan.1.insert(bridge).lend(loan.0, call)
}

/// The entity that an `ontic::Entity` stands for, alive or not; nothing for null.
pub fn entity_of(reference: EntityRef) -> Option<Entity> {
    Entity::try_from_bits(reference.0).filter(|_| reference != EntityRef::NULL)
}

/// The `ontic::Entity` that stands for `entity`.
pub fn reference_to(entity: Entity) -> EntityRef {
    EntityRef(entity.to_bits())
}

/// What `ontic::bevy::World` calls to make a world of its own.
#[unsafe(no_mangle)]
pub extern "C" fn ontic_bevy_create() -> *mut Handle {
    Bridge::give_empty()
}
