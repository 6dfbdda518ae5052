//! What an ECS supplies to get a bridge. A game needs nothing from here.

use std::alloc;
use std::any::TypeId;
use std::fmt::Debug;
use std::ptr::NonNull;

use crate::abi::{Part, Presence};
use crate::bindings::Bindings;
use crate::error::{Error, ErrorKind};

/// Entities that lie side by side, as do their components.
pub struct Table<'w> {
    /// Their bits. There is at least one.
    pub entities: &'w [u64],
    /// Spawning an entity without components may move this list.
    pub bare: bool,
}

/// A component that a save would lose.
pub struct Other {
    /// Its place among those that are bound or declared, if it is one.
    pub token: Option<usize>,
    /// Its Rust type, if it has one.
    pub type_id: Option<TypeId>,
    /// The engine's name for it, or else [`Other::unnamed`].
    pub name: String,
}

impl Other {
    /// Stands in for a name that the engine hasn't kept. `id` keeps it apart from the others'.
    pub fn unnamed(size: usize, id: impl Debug) -> String {
        format!("the {size}-byte Rust type {id:?} (name it with Bindings::name)")
    }
}

/// Neighbouring rows of a bulk spawn, which have the same components.
pub struct Batch<'a, C> {
    pub(crate) parts: &'a [(C, &'a Part, usize)],
    pub(crate) first: usize,
    pub(crate) taken: &'a mut usize,
    /// The bits of each entity, as it is made.
    pub entities: &'a mut [u64],
    /// The entities are in that list already, alive and without components.
    pub reserved: bool,
}

impl<'a, C: Copy> Batch<'a, C> {
    /// Each component, with the first row's cell and the distance to the next.
    pub fn columns(&self) -> impl Iterator<Item = (C, *mut u8, usize)> + Clone + use<'a, C> {
        let first = self.first;
        self.parts.iter().map(move |&(component, part, size)| {
            (component, part.cells.wrapping_add(first * size), size)
        })
    }

    /// Says that the engine owns, or is about to own, the cells of this many rows from the first.
    pub fn take(&mut self, rows: usize) {
        *self.taken = self.first + rows;
    }
}

/// An ECS, with its components known only at run time. Entities are given as their bits, which may
/// be those of no entity.
///
/// # Safety
/// A pointer must be to the engine's own cell of that component, aligned, and stay valid until an
/// entity with components is next spawned, changed in shape or despawned.
pub unsafe trait Engine: Default + Sized + 'static {
    /// C++ checks this, so that one engine's world isn't taken for another's.
    const NAME: &'static str;
    /// Where the entities are.
    type World: Default;
    /// Identifies a component in one world.
    type Component: Copy + PartialEq;
    /// Tells worlds apart.
    type WorldId: PartialEq;

    /// The world's identity.
    fn id(world: &Self::World) -> Self::WorldId;

    /// Adds the bindings that every world has.
    fn built_in(bindings: Bindings<Self>) -> Bindings<Self> {
        bindings
    }

    /// Called once for each component that is bound.
    ///
    /// # Safety
    /// Its cells must be [`BoxCell`](crate::BoxCell)s if `boxed`, and plain data if not.
    unsafe fn bound(_world: &mut Self::World, _component: Self::Component, _boxed: bool) {}

    /// Called before C++ is given the world.
    fn settle(_world: &mut Self::World) {}

    /// Makes a component for the C++ type `identity`, which has no Rust type.
    /// Its cells have this layout; with none, they are
    /// [`BoxCell`](crate::BoxCell)s. Gives nothing if there is no room for another such.
    fn declare(
        &mut self,
        world: &mut Self::World,
        name: &str,
        identity: u64,
        plain: Option<alloc::Layout>,
    ) -> Option<Self::Component>;

    /// Whether the entity exists.
    fn alive(world: &Self::World, entity: u64) -> bool;

    /// The entity's cell. With `writes`, it counts as changed.
    ///
    /// # Safety
    /// With `writes`, no other thread may be using that component.
    unsafe fn find(
        world: &Self::World,
        entity: u64,
        component: Self::Component,
        writes: bool,
    ) -> Option<NonNull<u8>>;

    /// The first table at `position` or after that has the required components and none of the
    /// excluded ones; `position` starts as 0, and moves past it. Puts each term's column, or null,
    /// in `columns`. A term is a component, if the world knows it, its presence and whether it is
    /// written. With `all`, entities that queries leave out by default are included.
    ///
    /// # Safety
    /// No other thread may be using a component that is written.
    unsafe fn next_table<'w>(
        world: &'w Self::World,
        terms: impl Iterator<Item = (Option<Self::Component>, Presence, bool)> + Clone,
        all: bool,
        position: &mut u64,
        columns: &mut [*mut u8],
    ) -> Option<Table<'w>>;

    /// Makes the batch's entities. One without components must move no other entity's.
    ///
    /// # Safety
    /// The components must be distinct and of this world, and the cells valid values of them.
    unsafe fn spawn(
        &mut self,
        world: &mut Self::World,
        batch: &mut Batch<'_, Self::Component>,
    ) -> Result<(), Error>;

    /// Moves the value in `cell` to an entity.
    ///
    /// # Safety
    /// The entity must be alive and lack the component, and the cell be a valid value of it.
    unsafe fn insert(
        world: &mut Self::World,
        entity: u64,
        component: Self::Component,
        cell: NonNull<u8>,
    );

    /// Drops the entity's component, if there are both.
    fn remove(world: &mut Self::World, entity: u64, component: Self::Component);

    /// Drops the entity, if it exists.
    fn despawn(world: &mut Self::World, entity: u64);

    /// Each component, once, that some entity of the game's has and that isn't `known`, apart from
    /// what the engine would make again by itself. `registered` has all that are bound or declared.
    fn other_components(
        world: &Self::World,
        known: &[Self::Component],
        registered: &[Self::Component],
    ) -> Vec<Other>;

    /// How many components an entity of the game's has, or else 0. The engine's own hierarchy
    /// doesn't count. Nor does what the engine would make again by itself, unless it is `registered`.
    fn component_count(
        world: &Self::World,
        entity: u64,
        registered: impl Fn(Self::Component) -> bool,
    ) -> usize;

    /// For an engine with a hierarchy: the entity's children, in order.
    fn children(_world: &Self::World, _entity: u64) -> &[u64] {
        &[]
    }

    /// Likewise: puts `child` at `position` among the children of `parent`, or last.
    fn set_parent(
        _world: &mut Self::World,
        _child: u64,
        _parent: Option<u64>,
        _position: usize,
    ) -> Result<(), Error> {
        Err(Error::new(ErrorKind::Unsupported, "the engine has no hierarchy of its own"))
    }
}

/// An engine that can hold the Rust type `T`.
///
/// # Safety
/// The component's cells must be values of `T`, which may be changed in place.
pub unsafe trait Stores<T>: Engine {
    /// Registers `T` with the world, if need be.
    fn component(world: &mut Self::World) -> Self::Component;

    /// The same, for a `T` that is bound as a kind's tag.
    fn kind_tag(world: &mut Self::World) -> Self::Component {
        Self::component(world)
    }
}
