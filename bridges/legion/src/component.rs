use std::ptr::NonNull;

use legion::storage::{Component, ComponentTypeId, UnknownComponentStorage};
use legion::world::Entry;

/// The operations that Legion has only for a Rust type.
#[derive(Clone, Copy)]
pub struct Operations {
    pub(crate) id: fn() -> ComponentTypeId,
    pub(crate) new_storage: fn() -> Box<dyn UnknownComponentStorage>,
    /// The cell must be a value of the type, and is moved from.
    pub(crate) add: unsafe fn(&mut Entry<'_>, NonNull<u8>),
    pub(crate) remove: fn(&mut Entry<'_>),
}

impl Operations {
    pub(crate) const fn of<T: Component>() -> Self {
        Self {
            id: ComponentTypeId::of::<T>,
            new_storage: || Box::<T::Storage>::default(),
            // SAFETY: passed on to the caller. C++ may know of a smaller alignment than T has.
            add: |entry, cell| entry.add_component(unsafe { cell.cast::<T>().read_unaligned() }),
            remove: |entry| entry.remove_component::<T>(),
        }
    }
}

/// A component of a Legion world.
#[derive(Clone, Copy)]
pub struct Type {
    pub(crate) id: ComponentTypeId,
    pub(crate) size: usize,
    pub(crate) operations: &'static Operations,
}

impl Type {
    pub(crate) fn new(operations: &'static Operations, size: usize) -> Self {
        Self { id: (operations.id)(), size, operations }
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
