//! What the Bevy and Legion adapters are measured against: the same work, natively.

use std::ffi::c_void;

use bevy_ecs::prelude::{Component, QueryState};
use legion::{IntoQuery, IntoSoa};

use crate::workload::{Health, Position, Velocity, advance, health_of, position_of, velocity_of};

/// Stands for the `Kind` tag.
#[derive(Component)]
struct Body;

type Moving = (&'static mut Position, &'static Velocity);

enum Peer {
    Bevy(Box<bevy_ecs::world::World>, Box<QueryState<Moving>>),
    Legion(Box<legion::World>),
}

#[unsafe(no_mangle)]
extern "C" fn peer_create(bevy: bool) -> Box<Peer> {
    if !bevy {
        return Box::new(Peer::Legion(Box::default()));
    }
    let mut world = Box::<bevy_ecs::world::World>::default();
    let query = Box::new(world.query());
    Box::new(Peer::Bevy(world, query))
}

#[unsafe(no_mangle)]
extern "C" fn peer_spawn(peer: &mut Peer, count: usize) {
    fn column<T>(count: usize, make: impl Fn(usize) -> T) -> Vec<T> {
        (0..count).map(make).collect()
    }
    match peer {
        Peer::Bevy(world, _) => {
            world.spawn_batch(
                (0..count).map(|i| (position_of(i), velocity_of(i), health_of(i), Body)),
            );
        }
        Peer::Legion(world) => {
            let columns = (
                column(count, position_of),
                column(count, velocity_of),
                column(count, health_of),
                column(count, |_| Body),
            );
            world.extend(columns.into_soa());
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn peer_iterate(peer: &mut Peer) {
    match peer {
        Peer::Bevy(world, query) => {
            for (mut at, by) in query.contiguous_iter_mut(world).unwrap() {
                at.iter_mut().zip(by).for_each(|(at, by)| advance(at, by));
            }
        }
        Peer::Legion(world) => {
            Moving::query().for_each_mut(&mut **world, |(at, by)| advance(at, by))
        }
    }
}

/// Calls `visit` for each entity, and drops the world.
#[unsafe(no_mangle)]
extern "C" fn peer_finish(
    peer: Box<Peer>,
    visit: extern "C" fn(*mut c_void, &Position, &Velocity, i32),
    context: *mut c_void,
) {
    type All = (&'static Position, &'static Velocity, &'static Health);
    let each = |(at, by, health): (&Position, &Velocity, &Health)| visit(context, at, by, health.0);
    match *peer {
        Peer::Bevy(mut world, _) => world.query::<All>().iter(&world).for_each(each),
        Peer::Legion(world) => All::query().iter(&*world).for_each(each),
    }
}
