//! Legion has no way from a number to an entity. But in the one version that this crate accepts, an
//! `Entity` is a transparent `NonZeroU64`, so its lists can go to C++ as they are, with no map.

use std::mem::transmute;
use std::num::NonZeroU64;

use legion::Entity;
use legion::storage::ComponentIndex;
use ontic_bridge::EntityRef;

/// The entity that an `ontic::Entity` stands for, alive or not; nothing for null.
pub fn entity_of(reference: EntityRef) -> Option<Entity> {
    let bits = NonZeroU64::new(reference.0).filter(|_| reference != EntityRef::NULL)?;
    // SAFETY: see above. Legion only looks a number up, so any is harmless.
    Some(unsafe { transmute::<NonZeroU64, Entity>(bits) })
}

/// The `ontic::Entity` that stands for `entity`.
pub fn reference_to(entity: Entity) -> EntityRef {
    // SAFETY: see above.
    EntityRef(unsafe { transmute::<Entity, u64>(entity) })
}

pub(crate) fn bits_of(entities: &[Entity]) -> &[u64] {
    // SAFETY: see above.
    unsafe { std::slice::from_raw_parts(entities.as_ptr().cast(), entities.len()) }
}

pub(crate) fn row_of(index: ComponentIndex) -> usize {
    // SAFETY: in that version its one field is this number, and `transmute` checks that it is no bigger.
    unsafe { transmute::<ComponentIndex, usize>(index) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bits_are_the_number_that_legion_prints() {
        let entity = legion::World::default().push(());
        assert_eq!(format!("{entity:?}"), format!("Entity({})", reference_to(entity).0));
        assert_eq!(entity_of(EntityRef(bits_of(&[entity])[0])), Some(entity));
        assert_eq!((entity_of(EntityRef(0)), entity_of(EntityRef::NULL)), (None, None));
    }
}
