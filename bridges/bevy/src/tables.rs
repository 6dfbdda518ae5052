//! Finding a query's rows, and their cells.
//!
//! Where all that a query asks about is stored in tables, it gets each matching table whole. A
//! component in a sparse set may differ between the rows of a table, so then it goes archetype by
//! archetype, one row at a time unless the archetype fills its table.

use std::any::TypeId;
use std::ops::Range;
use std::ptr::NonNull;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::component::{ComponentId, StorageType};
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::{Observer, World};
use bevy_ecs::resource::IsResource;
use bevy_ecs::storage::{Table, TableId, TableRow};
use bevy_ecs::system::SystemIdMarker;
use ontic_bridge::abi::Presence;

/// The first of these rows' cells, which are neighbours. With `writes`, they count as changed.
///
/// # Safety
/// `rows` must be rows of `table`, at least one, and only one for a component in a sparse set. With
/// `writes`, no other thread may be using their cells.
pub(crate) unsafe fn cells(
    world: &World,
    table: &Table,
    rows: Range<usize>,
    component: ComponentId,
    writes: bool,
) -> Option<NonNull<u8>> {
    let Some(column) = table.get_column(component) else {
        let entity = table.entities()[rows.start];
        let (cell, ticks) = world.storages().sparse_sets.get(component)?.get_with_ticks(entity)?;
        if writes {
            // SAFETY: a tick goes with its cell, which is the caller's alone.
            unsafe { *ticks.changed.get() = world.read_change_tick() };
        }
        return NonNull::new(cell.as_ptr().cast_mut());
    };
    if writes {
        let now = world.read_change_tick();
        for tick in &table.get_changed_ticks_slice_for(component)?[rows.clone()] {
            // SAFETY: as above.
            unsafe { *tick.get() = now };
        }
        if let Some(summary) = column.get_summary_tick() {
            summary.set(now);
        }
    }
    let row = TableRow::new((rows.start as u32).try_into().ok()?);
    // SAFETY: the row is in the table.
    NonNull::new(unsafe { column.get_data_unchecked(row) }.as_ptr().cast_mut())
}

/// The components that mark an entity as Bevy's own bookkeeping.
pub(crate) fn internal(world: &World) -> [Option<ComponentId>; 3] {
    [TypeId::of::<IsResource>(), TypeId::of::<Observer>(), TypeId::of::<SystemIdMarker>()]
        .map(|marker| world.components().get_valid_id(marker))
}

/// See `Engine::next_table`. A position is a table, or an archetype and above it a row of that.
pub(crate) fn next_rows<'w>(
    world: &'w World,
    terms: impl Iterator<Item = (Option<ComponentId>, Presence, bool)> + Clone,
    all: bool,
    position: &mut u64,
) -> Option<(&'w Table, Range<usize>)> {
    let named = || terms.clone().filter_map(|(component, ..)| component);
    let filters = world.get_resource::<DefaultQueryFilters>().filter(|_| !all);
    let narrowed = terms.clone().any(|(_, presence, _)| presence == Presence::Required);
    let internal = if narrowed { [None; 3] } else { internal(world) };
    let hidden = || {
        let disabling = filters.into_iter().flat_map(DefaultQueryFilters::disabling_ids);
        disabling
            .filter(|id| named().all(|other| other != *id))
            .chain(internal.into_iter().flatten())
    };
    let matches = |has: &dyn Fn(ComponentId) -> bool| {
        terms.clone().all(|(component, presence, _)| {
            presence == Presence::Optional
                || component.is_some_and(has) == (presence == Presence::Required)
        }) && !hidden().any(has)
    };
    let is_sparse = |id| {
        world
            .components()
            .get_info(id)
            .is_some_and(|info| info.storage_type() == StorageType::SparseSet)
    };
    let tables = &world.storages().tables;

    let asks_sparse = named().any(is_sparse);
    if !asks_sparse && !hidden().any(is_sparse) {
        loop {
            let table = tables.get(TableId::from_usize(*position as usize))?;
            *position += 1;
            if !table.is_empty() && matches(&|id| table.has_column(id)) {
                return Some((table, 0..table.entities().len()));
            }
        }
    }
    loop {
        let (index, row) = (*position as u32, (*position >> 32) as usize);
        let archetype = world.archetypes().get(ArchetypeId::new(index as usize))?;
        let table = tables.get(archetype.table_id())?;
        if row < archetype.entities().len() && matches(&|id| archetype.contains(id)) {
            if row == 0 && archetype.len() == table.entity_count() && !asks_sparse {
                *position += 1;
                return Some((table, 0..table.entities().len()));
            }
            *position += 1 << 32;
            let first = archetype.entities()[row].table_row().index();
            return Some((table, first..first + 1));
        }
        *position = u64::from(index) + 1;
    }
}
