//! Spawning entities whose components are known only at run time.
//!
//! Bevy spawns in bulk only a `Bundle` type, and asks each type for its components once a world. So
//! there are some types here that stand for any list: each is given one on its first use in a
//! world, and keeps it. When they have run out, entities are made one by one, as are those that a
//! hook or observer watches, since that may panic and the entity must then be known.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use bevy_ecs::bundle::DynamicBundle;
use bevy_ecs::component::{ComponentId, Components, ComponentsRegistrator, StorageType};
use bevy_ecs::prelude::{Bundle, Entity, EntityWorldMut, World};
use bevy_ecs::ptr::{MovingPtr, OwningPtr};
use ontic_bridge::Batch;

/// With fewer rows, setting up a bulk spawn costs more than it saves.
const FEWEST_IN_BULK: usize = 8;

struct Column {
    storage: StorageType,
    first: *mut u8,
    size: usize,
}

/// One row of some columns.
struct AnyBundle<const SLOT: usize> {
    columns: *const [Column],
    row: usize,
}

// SAFETY: a bundle is used only by the call that makes it.
unsafe impl<const SLOT: usize> Send for AnyBundle<SLOT> {}
// SAFETY: as above.
unsafe impl<const SLOT: usize> Sync for AnyBundle<SLOT> {}

thread_local! {
    /// The components of the bundle type that is being registered.
    static REGISTERING: RefCell<Vec<ComponentId>> = const { RefCell::new(Vec::new()) };
}

// SAFETY: `spawn_in_bulk` has checked that the world's list for this type is that of the columns,
// in their order.
unsafe impl<const SLOT: usize> Bundle for AnyBundle<SLOT> {
    fn component_ids(
        _: &mut ComponentsRegistrator,
    ) -> impl Iterator<Item = ComponentId> + use<SLOT> {
        REGISTERING.take().into_iter()
    }

    fn get_component_ids(_: &Components) -> impl Iterator<Item = Option<ComponentId>> {
        std::iter::once(None)
    }
}

impl<const SLOT: usize> DynamicBundle for AnyBundle<SLOT> {
    type Effect = ();

    #[inline]
    unsafe fn get_components(
        bundle: MovingPtr<'_, Self>,
        give: &mut impl FnMut(StorageType, OwningPtr<'_>),
    ) {
        // SAFETY: the columns outlive the spawn, and each cell is a value that is given once.
        unsafe {
            for column in &*bundle.columns {
                give(column.storage, cell(column.first, column.size, bundle.row));
            }
        }
    }

    unsafe fn apply_effect(_: MovingPtr<'_, MaybeUninit<Self>>, _: &mut EntityWorldMut) {}
}

/// # Safety
/// The column must have a value in that row, which the caller may give away.
unsafe fn cell<'a>(first: *mut u8, size: usize, row: usize) -> OwningPtr<'a> {
    // SAFETY: passed on to the caller. Even a column of empty cells has an address.
    unsafe { OwningPtr::new(NonNull::new_unchecked(first.add(row * size))) }
}

/// Spawns all rows but the first. False if this slot stands for other components.
///
/// # Safety
/// As for `Engine::spawn`; `ids` must be the batch's components.
unsafe fn spawn_in_bulk<const SLOT: usize>(
    world: &mut World,
    ids: &[ComponentId],
    columns: &[Column],
    batch: &mut Batch<'_, ComponentId>,
) -> bool {
    REGISTERING.set(ids.to_vec());
    if world.register_bundle::<AnyBundle<SLOT>>().explicit_components() != ids {
        return false;
    }
    let bundles = Bundles::<SLOT> { columns, rows: 1..batch.entities.len() };
    for (row, entity) in (1..).zip(world.spawn_batch(bundles)) {
        batch.entities[row] = entity.to_bits();
        batch.take(row + 1);
    }
    true
}

/// It ends at a panic, after which Bevy's iterator would spawn the rest as it is dropped.
struct Bundles<const SLOT: usize> {
    columns: *const [Column],
    rows: std::ops::Range<usize>,
}

impl<const SLOT: usize> Iterator for Bundles<SLOT> {
    type Item = AnyBundle<SLOT>;

    #[inline]
    fn next(&mut self) -> Option<AnyBundle<SLOT>> {
        let row = self.rows.next().filter(|_| !std::thread::panicking())?;
        Some(AnyBundle { columns: self.columns, row })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

/// # Safety
/// `cells` must be values of the components `ids`, which are of the entity's world.
unsafe fn insert_singly<'a>(
    entity: &mut EntityWorldMut,
    ids: &[ComponentId],
    cells: impl Iterator<Item = OwningPtr<'a>>,
) {
    /// A value that is dropped if a panic comes before its turn.
    struct Waiting<'a>(Option<OwningPtr<'a>>, Option<unsafe fn(OwningPtr<'_>)>);
    impl Drop for Waiting<'_> {
        fn drop(&mut self) {
            if let Some((value, drop)) = self.0.take().zip(self.1) {
                // SAFETY: the function is that of the value's component.
                unsafe { drop(value) };
            }
        }
    }

    let drop_of = |id| entity.world().components().get_info(id).and_then(|info| info.drop());
    let mut waiting: Vec<_> =
        ids.iter().zip(cells).map(|(id, value)| Waiting(Some(value), drop_of(*id))).collect();
    for (id, next) in ids.iter().zip(&mut waiting) {
        assert!(entity.is_spawned(), "an observer has despawned the entity");
        if let Some(value) = next.0.take() {
            // SAFETY: passed on to the caller.
            unsafe { entity.insert_by_id(*id, value) };
        }
    }
}

type InBulk = unsafe fn(&mut World, &[ComponentId], &[Column], &mut Batch<'_, ComponentId>) -> bool;

macro_rules! slots {
    ($($slot:literal)*) => { [$(spawn_in_bulk::<$slot>),*] };
}
const SLOTS: [InBulk; 32] =
    slots!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);

#[derive(Default)]
pub(crate) struct Spawner {
    ids: Vec<ComponentId>,
    /// The components that each slot has been given.
    slots: Vec<Vec<ComponentId>>,
    /// Lists whose `insert_by_ids` a panic has cut short. Bevy has then lost what it knew of them,
    /// and given one again it would leave the cells unwritten.
    interrupted: Vec<Vec<ComponentId>>,
    inserting: bool,
}

impl Spawner {
    /// # Safety
    /// As for `Engine::spawn`.
    pub unsafe fn spawn(&mut self, world: &mut World, batch: &mut Batch<'_, ComponentId>) {
        if std::mem::take(&mut self.inserting) {
            self.interrupted.push(self.ids.clone());
        }
        self.ids.clear();
        self.ids.extend(batch.columns().map(|(id, ..)| id));
        for row in 0..batch.entities.len() {
            // SAFETY: passed on to the caller.
            if row == 1 && unsafe { self.spawn_rest(world, batch) } {
                return;
            }
            let mut entity = match batch.reserved {
                true => world.entity_mut(Entity::from_bits(batch.entities[row])),
                false => world.spawn_empty(),
            };
            batch.entities[row] = entity.id().to_bits();
            batch.take(row + 1);
            // SAFETY: passed on to the caller. Each row is given once.
            let cells = batch.columns().map(|(_, first, size)| unsafe { cell(first, size, row) });
            if self.interrupted.contains(&self.ids) {
                // SAFETY: passed on to the caller.
                unsafe { insert_singly(&mut entity, &self.ids, cells) };
            } else if !self.ids.is_empty() {
                self.inserting = true;
                // SAFETY: passed on to the caller.
                unsafe { entity.insert_by_ids(&self.ids, cells) };
                self.inserting = false;
            }
        }
    }

    /// Spawns all rows but the first in bulk, if it can.
    ///
    /// # Safety
    /// As for `Engine::spawn`.
    unsafe fn spawn_rest(&mut self, world: &mut World, batch: &mut Batch<'_, ComponentId>) -> bool {
        let unwatched = world.get_entity(Entity::from_bits(batch.entities[0])).is_ok_and(|first| {
            let archetype = first.archetype();
            !(archetype.has_add_hook()
                || archetype.has_insert_hook()
                || archetype.has_add_observer()
                || archetype.has_insert_observer())
                && self.ids.iter().all(|id| archetype.contains(*id))
        });
        if batch.entities.len() < FEWEST_IN_BULK
            || batch.reserved
            || !unwatched
            || std::thread::panicking()
        {
            return false;
        }
        let slot = self.slots.iter().position(|ids| *ids == self.ids).unwrap_or(self.slots.len());
        let Some(spawn) = SLOTS.get(slot) else { return false };
        if slot == self.slots.len() {
            self.slots.push(self.ids.clone());
        }
        let storage = |id| {
            world.components().get_info(id).map_or(StorageType::Table, |info| info.storage_type())
        };
        let columns: Vec<_> = batch
            .columns()
            .map(|(id, first, size)| Column { storage: storage(id), first, size })
            .collect();
        // SAFETY: passed on to the caller.
        unsafe { spawn(world, &self.ids, &columns, batch) }
    }
}
