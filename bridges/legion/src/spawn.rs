//! A batch as a source of components for Legion.

use legion::query::{FilterResult, LayoutFilter};
use legion::storage::{
    ArchetypeSource, ArchetypeWriter, ComponentSource, ComponentTypeId, EntityLayout,
    IntoComponentSource,
};
use legion::{Entity, World};
use ontic_bridge::{Batch, EntityRef};

use crate::component::Type;
use crate::entity::{bits_of, entity_of};

/// Legion keeps one bit of a `u128` for each of an archetype's components.
pub(crate) const MOST_COMPONENTS: usize = 128;

/// The columns, each with its first cell, and the ids if they are given.
#[derive(Clone)]
struct Source<'a, I> {
    columns: I,
    count: usize,
    reserved: &'a [u64],
}

impl<I: Iterator<Item = (Type, *mut u8, usize)> + Clone> LayoutFilter for Source<'_, I> {
    fn matches_layout(&self, components: &[ComponentTypeId]) -> FilterResult {
        FilterResult::Match(
            components.len() == self.columns.clone().count()
                && self.columns.clone().all(|(column, ..)| components.contains(&column.id)),
        )
    }
}

impl<I: Iterator<Item = (Type, *mut u8, usize)> + Clone> ArchetypeSource for Source<'_, I> {
    type Filter = Self;

    fn filter(&self) -> Self {
        self.clone()
    }

    fn layout(&mut self) -> EntityLayout {
        let mut layout = EntityLayout::new();
        for (column, ..) in self.columns.clone() {
            // SAFETY: the id and the storage come from one Rust type.
            unsafe { layout.register_component_raw(column.id, column.operations.new_storage) };
        }
        layout
    }
}

impl<I: Iterator<Item = (Type, *mut u8, usize)> + Clone> ComponentSource for Source<'_, I> {
    fn push_components<'a>(
        &mut self,
        writer: &mut ArchetypeWriter<'a>,
        fresh: impl Iterator<Item = Entity>,
    ) {
        writer.reserve(self.count);
        let reserved = self.reserved.iter().filter_map(|bits| entity_of(EntityRef(*bits)));
        reserved.chain(fresh).take(self.count).for_each(|entity| writer.push(entity));
        for (column, first, _) in self.columns.clone() {
            // SAFETY: `spawn` is given `count` values of the type, and C++ aligns them as the type asks.
            unsafe {
                writer.claim_components_unknown(column.id).extend_memcopy_raw(first, self.count)
            };
        }
    }
}

impl<I: Iterator<Item = (Type, *mut u8, usize)> + Clone> IntoComponentSource for Source<'_, I> {
    type Source = Self;

    fn into(self) -> Self {
        self
    }
}

/// # Safety
/// As for `Engine::spawn`.
pub(crate) unsafe fn spawn(world: &mut World, batch: &mut Batch<'_, Type>) {
    let (columns, count) = (batch.columns(), batch.entities.len());
    batch.take(count);
    if batch.reserved {
        // An entity that is pushed again leaves the place that it had.
        world.extend(Source { columns, count, reserved: batch.entities });
    } else {
        batch.entities.copy_from_slice(bits_of(world.extend(Source {
            columns,
            count,
            reserved: &[],
        })));
    }
}
