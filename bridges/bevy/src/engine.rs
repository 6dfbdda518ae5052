use std::alloc;
use std::mem::offset_of;
use std::ptr::NonNull;

use bevy_ecs::component::{ComponentDescriptor, ComponentId, Mutable, StorageType};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::{ChildOf, Children, Component, Entity, Name, World};
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::world::WorldId;
use bevy_transform::components::Transform;
use ontic_bridge::abi::Presence;
use ontic_bridge::{
    Batch, Bindings, BoxCell, Engine, EntityRef, Error, ErrorKind, Layout, Other, Stores, Table,
};

use crate::spawn::Spawner;
use crate::{cloning, listing, tables};

/// Bevy, as an [`Engine`].
#[derive(Default)]
pub struct Bevy {
    spawner: Spawner,
}

/// # Safety
/// `cell` must be a [`BoxCell`].
unsafe fn drop_box(cell: OwningPtr<'_>) {
    // SAFETY: passed on to the caller.
    unsafe { cell.drop_as::<BoxCell>() }
}

pub(crate) fn bits_of(entities: &[Entity]) -> &[u64] {
    const { assert!(size_of::<Entity>() == 8 && align_of::<Entity>() == 8) };
    // SAFETY: Entity is repr(C), and laid out so as to be the u64 that `to_bits` gives.
    unsafe { std::slice::from_raw_parts(entities.as_ptr().cast(), entities.len()) }
}

fn living(world: &World, bits: u64) -> Option<Entity> {
    Entity::try_from_bits(bits).filter(|entity| world.entities().contains_spawned(*entity))
}

// SAFETY: the pointers are into Bevy's own columns and sparse sets, which move only on such a change.
unsafe impl Engine for Bevy {
    const NAME: &'static str = "Bevy";
    type World = World;
    type Component = ComponentId;
    type WorldId = WorldId;

    fn id(world: &World) -> WorldId {
        world.id()
    }

    fn built_in(bindings: Bindings<Self>) -> Bindings<Self> {
        let transform = Layout::of::<Transform>(|leaves| {
            leaves.field_by(
                "translation",
                offset_of!(Transform, translation),
                |whole: &Transform| &whole.translation,
            );
            leaves.field_by("rotation", offset_of!(Transform, rotation), |whole: &Transform| {
                &whole.rotation
            });
            leaves
                .field_by("scale", offset_of!(Transform, scale), |whole: &Transform| &whole.scale);
        });
        let child_of = Layout::of::<ChildOf>(|leaves| {
            leaves.field::<EntityRef>("parent", offset_of!(ChildOf, 0))
        });
        let bindings = bindings.name::<Disabled>("bevy::Disabled").name::<Name>("bevy::Name");
        // SAFETY: those are all the fields of both. C++ only ever reads a ChildOf.
        unsafe {
            bindings
                .bind_unchecked::<Transform>(
                    "bevy::Transform",
                    transform,
                    World::register_component::<Transform>,
                )
                .bind_unchecked::<ChildOf>(
                    "bevy::ChildOf",
                    child_of,
                    World::register_component::<ChildOf>,
                )
        }
    }

    unsafe fn bound(world: &mut World, component: ComponentId, boxed: bool) {
        // SAFETY: passed on to the caller.
        unsafe { cloning::note_bound(world, component, boxed) }
    }

    /// Or else queued commands would run at the next despawn, which may be inside a C++ query.
    fn settle(world: &mut World) {
        world.flush();
    }

    fn declare(
        &mut self,
        world: &mut World,
        name: &str,
        _identity: u64,
        plain: Option<alloc::Layout>,
    ) -> Option<ComponentId> {
        let drop = plain.is_none().then_some(drop_box as unsafe fn(OwningPtr<'_>));
        let layout = plain.unwrap_or(alloc::Layout::new::<BoxCell>());
        // SAFETY: the functions fit the layout, and both sorts of cell are Send and Sync.
        let descriptor = unsafe {
            ComponentDescriptor::new_with_layout(
                name.to_owned(),
                StorageType::Table,
                layout,
                drop,
                true,
                false,
                cloning::of_unbound(name, plain.is_none()),
                None,
            )
        };
        Some(world.register_component_with_descriptor(descriptor))
    }

    fn alive(world: &World, entity: u64) -> bool {
        living(world, entity).is_some()
    }

    unsafe fn find(
        world: &World,
        entity: u64,
        component: ComponentId,
        writes: bool,
    ) -> Option<NonNull<u8>> {
        let entity = Entity::try_from_bits(entity)?;
        let location = world.entities().get_spawned(entity).ok()?;
        let table = world.storages().tables.get(location.table_id)?;
        let row = location.table_row.index();
        // SAFETY: the location is the entity's own, and the rest is passed on to the caller.
        unsafe { tables::cells(world, table, row..row + 1, component, writes) }
    }

    unsafe fn next_table<'w>(
        world: &'w World,
        terms: impl Iterator<Item = (Option<ComponentId>, Presence, bool)> + Clone,
        all: bool,
        position: &mut u64,
        columns: &mut [*mut u8],
    ) -> Option<Table<'w>> {
        let (table, rows) = tables::next_rows(world, terms.clone(), all, position)?;
        for ((component, _, writes), column) in terms.zip(columns) {
            // SAFETY: the rows are the table's, and the rest is passed on to the caller.
            let first = component
                .and_then(|id| unsafe { tables::cells(world, table, rows.clone(), id, writes) });
            *column = first.map_or(std::ptr::null_mut(), NonNull::as_ptr);
        }
        Some(Table {
            entities: bits_of(&table.entities()[rows]),
            bare: table.component_count() == 0,
        })
    }

    unsafe fn spawn(
        &mut self,
        world: &mut World,
        batch: &mut Batch<'_, ComponentId>,
    ) -> Result<(), Error> {
        // SAFETY: passed on to the caller.
        unsafe { self.spawner.spawn(world, batch) };
        Ok(())
    }

    unsafe fn insert(world: &mut World, entity: u64, component: ComponentId, cell: NonNull<u8>) {
        // SAFETY: passed on to the caller.
        unsafe {
            world
                .entity_mut(Entity::from_bits(entity))
                .insert_by_id(component, OwningPtr::new(cell))
        };
    }

    fn remove(world: &mut World, entity: u64, component: ComponentId) {
        if let Some(entity) = living(world, entity) {
            world.entity_mut(entity).remove_by_id(component);
        }
    }

    fn despawn(world: &mut World, entity: u64) {
        if let Some(entity) = living(world, entity) {
            world.despawn(entity);
        }
    }

    fn other_components(
        world: &World,
        known: &[ComponentId],
        registered: &[ComponentId],
    ) -> Vec<Other> {
        listing::other_components(world, known, registered)
    }

    fn component_count(
        world: &World,
        entity: u64,
        registered: impl Fn(ComponentId) -> bool,
    ) -> usize {
        living(world, entity).map_or(0, |own| listing::component_count(world, own, registered))
    }

    fn children(world: &World, entity: u64) -> &[u64] {
        living(world, entity)
            .and_then(|parent| world.get::<Children>(parent))
            .map_or(&[], |list| bits_of(list))
    }

    fn set_parent(
        world: &mut World,
        child: u64,
        parent: Option<u64>,
        position: usize,
    ) -> Result<(), Error> {
        let find = |bits| {
            living(world, bits)
                .ok_or_else(|| Error::new(ErrorKind::Failed, "the entity has been despawned"))
        };
        match (find(child)?, parent.map(find).transpose()?) {
            (child, Some(parent)) => world.entity_mut(parent).insert_child(position, child),
            (child, None) => world.entity_mut(child).remove::<ChildOf>(),
        };
        Ok(())
    }
}

// SAFETY: this is T's own component, and T is not an immutable one.
unsafe impl<T: Component<Mutability = Mutable>> Stores<T> for Bevy {
    fn component(world: &mut World) -> ComponentId {
        world.register_component::<T>()
    }

    fn kind_tag(world: &mut World) -> ComponentId {
        cloning::note_kind::<T>(world);
        world.register_component::<T>()
    }
}
