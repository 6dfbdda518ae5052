use std::alloc::Layout;
use std::collections::BTreeSet;
use std::ptr::{self, NonNull};

use legion::storage::{ArchetypeIndex, Component, ComponentTypeId};
use legion::world::WorldId;
use legion::{Entity, EntityStore, World};
use ontic_bridge::abi::Presence;
use ontic_bridge::{Batch, Engine, EntityRef, Error, ErrorKind, Other, Stores, Table};

use crate::component::{Operations, Type};
use crate::entity::{bits_of, entity_of, row_of};
use crate::spare_types::{owner_of, spare_type};
use crate::spawn::{MOST_COMPONENTS, spawn};

/// Legion, as an [`Engine`].
#[derive(Default)]
pub struct Legion;

/// The archetype's first cell of that component. With `writes`, the column counts as changed.
///
/// # Safety
/// With `writes`, no other thread may be using the column.
unsafe fn column(
    world: &World,
    archetype: ArchetypeIndex,
    component: Type,
    writes: bool,
) -> Option<NonNull<u8>> {
    let storage = world.components().get(component.id)?;
    NonNull::new(match writes {
        // SAFETY: passed on to the caller.
        true => unsafe { storage.get_mut_raw(archetype) }?.0,
        false => storage.get_raw(archetype)?.0.cast_mut(),
    })
}

fn name_of(world: &World, id: ComponentTypeId) -> String {
    // Without debug assertions, Legion prints the TypeId for the name.
    let kept = || Some(id.to_string()).filter(|name| *name != format!("{:?}", id.type_id()));
    owner_of(id).or_else(kept).unwrap_or_else(|| {
        let size = world.components().get(id).map_or(0, |storage| storage.element_vtable().size());
        Other::unnamed(size, id.type_id())
    })
}

// SAFETY: the pointers are into Legion's own columns, which move only on such a change.
unsafe impl Engine for Legion {
    const NAME: &'static str = "Legion";
    type World = World;
    type Component = Type;
    type WorldId = WorldId;

    fn id(world: &World) -> WorldId {
        world.id()
    }

    fn declare(
        &mut self,
        _: &mut World,
        name: &str,
        identity: u64,
        plain: Option<Layout>,
    ) -> Option<Type> {
        spare_type(name, identity, plain)
    }

    fn alive(world: &World, entity: u64) -> bool {
        entity_of(EntityRef(entity)).is_some_and(|entity| world.contains(entity))
    }

    unsafe fn find(
        world: &World,
        entity: u64,
        component: Type,
        writes: bool,
    ) -> Option<NonNull<u8>> {
        let location = world.entry_ref(entity_of(EntityRef(entity))?).ok()?.location();
        // SAFETY: the column has a cell in the entity's row. The rest is passed on to the caller.
        unsafe {
            Some(
                column(world, location.archetype(), component, writes)?
                    .add(row_of(location.component()) * component.size),
            )
        }
    }

    unsafe fn next_table<'w>(
        world: &'w World,
        terms: impl Iterator<Item = (Option<Type>, Presence, bool)> + Clone,
        _all: bool,
        position: &mut u64,
        columns: &mut [*mut u8],
    ) -> Option<Table<'w>> {
        let archetypes = world.get_component_storage::<Entity>().ok()?.archetypes();
        let archetype = archetypes.get(*position as usize..)?.iter().find(|archetype| {
            let has = |component: Type| archetype.layout().has_component_by_id(component.id);
            !archetype.entities().is_empty()
                && terms.clone().all(|(component, presence, _)| {
                    presence == Presence::Optional
                        || component.is_some_and(has) == (presence == Presence::Required)
                })
        })?;
        *position = u64::from(archetype.index().0) + 1;
        for ((component, _, writes), cells) in terms.zip(columns) {
            // SAFETY: passed on to the caller.
            let first = component.and_then(|component| unsafe {
                column(world, archetype.index(), component, writes)
            });
            *cells = first.map_or(ptr::null_mut(), NonNull::as_ptr);
        }
        Some(Table {
            entities: bits_of(archetype.entities()),
            bare: archetype.layout().component_types().is_empty(),
        })
    }

    unsafe fn spawn(
        &mut self,
        world: &mut World,
        batch: &mut Batch<'_, Type>,
    ) -> Result<(), Error> {
        if batch.columns().count() > MOST_COMPONENTS {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "Legion spawns at most 128 components at once",
            ));
        }
        // SAFETY: passed on to the caller.
        unsafe { spawn(world, batch) };
        Ok(())
    }

    unsafe fn insert(world: &mut World, entity: u64, component: Type, cell: NonNull<u8>) {
        if let Some(mut entry) = entity_of(EntityRef(entity)).and_then(|entity| world.entry(entity))
        {
            // SAFETY: passed on to the caller.
            unsafe { (component.operations.add)(&mut entry, cell) };
        }
    }

    fn remove(world: &mut World, entity: u64, component: Type) {
        if let Some(mut entry) = entity_of(EntityRef(entity)).and_then(|entity| world.entry(entity))
        {
            (component.operations.remove)(&mut entry);
        }
    }

    fn despawn(world: &mut World, entity: u64) {
        if let Some(entity) = entity_of(EntityRef(entity)) {
            world.remove(entity);
        }
    }

    fn other_components(world: &World, known: &[Type], registered: &[Type]) -> Vec<Other> {
        let archetypes =
            world.get_component_storage::<Entity>().map_or(&[][..], |all| all.archetypes());
        let found: BTreeSet<ComponentTypeId> = archetypes
            .iter()
            .filter(|archetype| !archetype.entities().is_empty())
            .flat_map(|archetype| archetype.layout().component_types().iter().copied())
            .filter(|id| known.iter().all(|component| component.id != *id))
            .collect();
        let describe = |id: ComponentTypeId| Other {
            token: registered.iter().position(|component| component.id == id),
            type_id: Some(id.type_id()),
            name: name_of(world, id),
        };
        found.into_iter().map(describe).collect()
    }

    fn component_count(world: &World, entity: u64, _: impl Fn(Type) -> bool) -> usize {
        let entry = entity_of(EntityRef(entity)).and_then(|entity| world.entry_ref(entity).ok());
        entry.map_or(0, |entry| entry.archetype().layout().component_types().len())
    }
}

// SAFETY: the operations are T's own.
unsafe impl<T: Component> Stores<T> for Legion {
    fn component(_world: &mut World) -> Type {
        Type::new(const { &Operations::of::<T>() }, size_of::<T>())
    }
}
