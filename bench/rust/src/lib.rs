//! The benchmarks' work, written natively for Bevy and Legion by their fastest routes.

use std::ffi::c_void;

use bevy_ecs::prelude::{Component, QueryState};
use legion::{IntoQuery, IntoSoa};
// So that this library has the bridges too.
use {ontic_bevy as _, ontic_legion as _};

#[derive(Component)]
#[repr(C)]
struct Position([f32; 3]);
#[derive(Component)]
#[repr(C)]
struct Velocity([f32; 3]);
#[derive(Component)]
struct Health(i32);
/// Stands for the `Kind` tag.
#[derive(Component)]
struct Body;

fn position_of(i: usize) -> Position {
    Position([i as f32, 1.0, 2.0])
}
fn velocity_of(i: usize) -> Velocity {
    Velocity([1.0, (i % 16) as f32, 0.5])
}
fn health_of(i: usize) -> Health {
    Health(i as i32)
}
fn advance(at: &mut Position, by: &Velocity) {
    at.0 = [at.0[0] + by.0[0], at.0[1] + by.0[1], at.0[2] + by.0[2]];
}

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
