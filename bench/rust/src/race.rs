//! The driver of race/rows.hpp, for Bevy: direct calls on the world, and loops over whole columns
//! that mark nothing as changed.

use std::slice;

use bevy_ecs::prelude::{Component, Entity, QueryState, World};

use crate::workload::{
    Burning, Digest, Health, Position, Velocity, advance, health_of, position_of, velocity_of,
};

#[derive(Component)]
#[component(storage = "SparseSet")]
struct SparseBurning(i32);
#[derive(Component)]
struct Tag<const N: usize>;

struct Race {
    world: World,
    sparse: bool,
    places: Option<QueryState<&'static Position>>,
    moving: Option<QueryState<(&'static mut Position, &'static Velocity)>>,
    burning: Option<QueryState<(&'static mut Health, &'static Burning)>>,
    sparsely_burning: Option<QueryState<(&'static mut Health, &'static SparseBurning)>>,
}

/// # Safety
/// `first` is the start of `count` ids that `race_spawn` wrote.
unsafe fn entities<'a>(first: *const Entity, count: usize) -> impl Iterator<Item = Entity> + 'a {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(first, count) }.iter().copied()
}

#[unsafe(no_mangle)]
extern "C" fn race_create(sparse: bool) -> Box<Race> {
    let world = World::new();
    Box::new(Race {
        world,
        sparse,
        places: None,
        moving: None,
        burning: None,
        sparsely_burning: None,
    })
}

#[unsafe(no_mangle)]
extern "C" fn race_free(_race: Box<Race>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_spawn(race: &mut Race, ids: *mut Entity, count: usize) {
    for i in 0..count {
        let id = race.world.spawn((position_of(i), velocity_of(i), health_of(i))).id();
        // SAFETY: the caller has room for `count` ids of 64 bits, which is an `Entity`'s layout.
        unsafe { ids.add(i).write(id) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn race_spawn_bulk(race: &mut Race, count: usize) {
    race.world.spawn_batch((0..count).map(|i| (position_of(i), velocity_of(i), health_of(i))));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_destroy(race: &mut Race, ids: *const Entity, count: usize) {
    // SAFETY: the driver passes its own ids.
    for id in unsafe { entities(ids, count) } {
        race.world.despawn(id);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_tag(race: &mut Race, ids: *const Entity, count: usize) {
    // SAFETY: the driver passes its own ids.
    for (i, id) in unsafe { entities(ids, count) }.enumerate() {
        let mut entity = race.world.entity_mut(id);
        macro_rules! tag {
            ($($bit:literal)*) => { $(if i & (1 << $bit) != 0 { entity.insert(Tag::<$bit>); })* };
        }
        tag!(0 1 2 3 4 5 6 7);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_has_tag(race: &Race, id: *const Entity, number: u32) -> bool {
    // SAFETY: the driver passes its own id.
    let entity = race.world.entity(unsafe { *id });
    macro_rules! has {
        ($($bit:literal)*) => { $(number == $bit && entity.contains::<Tag<$bit>>())||* };
    }
    has!(0 1 2 3 4 5 6 7)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_ignite(race: &mut Race, ids: *const Entity, count: usize, heat: i32) {
    // SAFETY: the driver passes its own ids.
    for id in unsafe { entities(ids, count) } {
        let mut entity = race.world.entity_mut(id);
        if race.sparse {
            entity.insert(SparseBurning(heat));
        } else {
            entity.insert(Burning(heat));
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_quench(race: &mut Race, ids: *const Entity, count: usize) {
    // SAFETY: the driver passes its own ids.
    for id in unsafe { entities(ids, count) } {
        let mut entity = race.world.entity_mut(id);
        if race.sparse {
            entity.remove::<SparseBurning>();
        } else {
            entity.remove::<Burning>();
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_sum(
    race: &mut Race,
    ids: *const Entity,
    count: usize,
    by_query: bool,
) -> u64 {
    // SAFETY: the driver passes its own ids.
    let ids = unsafe { entities(ids, count) };
    let bits = |at: &Position| u64::from(at.0[0].to_bits());
    if !by_query {
        return ids.map(|id| bits(race.world.get(id).unwrap())).sum();
    }
    let query = race.places.get_or_insert_with(|| race.world.query()).query(&race.world);
    ids.map(|id| bits(query.get(id).unwrap())).sum()
}

#[unsafe(no_mangle)]
extern "C" fn race_move(race: &mut Race) {
    let query = race.moving.get_or_insert_with(|| race.world.query());
    for (mut at, by) in query.contiguous_iter_mut(&mut race.world).unwrap() {
        at.bypass_change_detection().iter_mut().zip(by).for_each(|(at, by)| advance(at, by));
    }
}

#[unsafe(no_mangle)]
extern "C" fn race_burn(race: &mut Race) {
    use bevy_ecs::change_detection::DetectChangesMut;
    if race.sparse {
        let query = race.sparsely_burning.get_or_insert_with(|| race.world.query());
        return query
            .iter_mut(&mut race.world)
            .for_each(|(mut health, fire)| health.bypass_change_detection().0 -= fire.0);
    }
    let query = race.burning.get_or_insert_with(|| race.world.query());
    for (mut healths, fires) in query.contiguous_iter_mut(&mut race.world).unwrap() {
        let rows = healths.bypass_change_detection().iter_mut().zip(fires);
        rows.for_each(|(health, fire)| health.0 -= fire.0);
    }
}

#[unsafe(no_mangle)]
extern "C" fn race_digest(race: &mut Race) -> u64 {
    let world = &mut race.world;
    let mut all = Digest::default();
    for (at, by, health) in world.query::<(&Position, &Velocity, &Health)>().iter(world) {
        all.add(at, by, health);
    }
    let heat: i32 = world.query::<&Burning>().iter(world).map(|fire| fire.0).sum();
    let sparse_heat: i32 = world.query::<&SparseBurning>().iter(world).map(|fire| fire.0).sum();
    all.0.wrapping_add((heat + sparse_heat) as u64)
}
