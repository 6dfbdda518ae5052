use std::ffi::{CStr, CString, c_char, c_void};

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use ontic_bevy::{Bindings, Bridge, EntityRef, Handle, entity_of, reference_to};

use crate::{Nameless, Secret};

mod mirrors {
    include!("bevy_mirrors.rs");
}
use mirrors::*;

/// A type of the game's own, which isn't `repr(C)`.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct Seldom(i32);
ontic_bevy::mirror!(Seldom { 0 as "value" });

/// It requires a component that is bound, and one that isn't.
#[derive(Component)]
#[require(Transform, Glow)]
struct Lamp(i32);
ontic_bevy::mirror!(Lamp { 0 as "watts" });

#[derive(Component, Default)]
struct Glow;

#[derive(Resource)]
struct Weather;

pub fn bindings() -> Bindings {
    mirrors::bindings()
        .bind::<Seldom>("Rare")
        .bind::<Lamp>("Lamp")
        .name::<Secret>("Secret")
        .name::<Glow>("Glow")
}

fn act(world: &mut World, action: &str, entity: Entity) -> i64 {
    let bits = |entity| reference_to(entity).0 as i64;
    match action {
        "add health to y" => {
            let mut walkers = world.query_filtered::<(&mut Position, &Health), With<WalkerKind>>();
            walkers.iter_mut(world).map(|(mut at, health)| at.y += health.value as f32).count()
                as i64
        }
        "length of label" => {
            world.get::<Label>(entity).map_or(-1, |label| label.0.text.as_bytes().len() as i64)
        }
        "sum awkward" => crate::sum_of_awkward!(world.get(entity).unwrap()),
        "spawn follower" => {
            let target = Target { value: reference_to(entity) };
            bits(world.spawn((Position { x: 0.0, y: 0.0 }, Health { value: 1 }, target)).id())
        }
        "spawn bare" => bits(world.spawn_empty().id()),
        "despawn" => world.despawn(entity).into(),
        "count changed" => {
            let count = world.query_filtered::<(), Changed<Position>>().iter(world).count();
            world.clear_trackers();
            count as i64
        }
        "digits of transform" => {
            let Transform { translation, scale, .. } = world.get(entity).unwrap();
            (translation.x * 100.0 + translation.z * 10.0 + scale.x) as i64
        }
        "lift and stretch" => {
            let mut transform = world.get_mut::<Transform>(entity).unwrap();
            (transform.translation.z, transform.scale.x) = (5.0, 7.0);
            0
        }
        "first child" => bits(world.get::<Children>(entity).unwrap()[0]),
        "spawn child" => bits(world.spawn((ChildOf(entity), Transform::IDENTITY)).id()),
        "panic at health 13" => {
            let observer = |added: On<Add<Health>>, all: Query<&Health>| {
                assert!(all.get(added.entity).unwrap().value != 13, "unlucky");
            };
            bits(world.add_observer(observer).id())
        }
        "clone" => {
            let clone = world.entity_mut(entity).clone_and_spawn_with_opt_out(|cloner| {
                cloner.linked_cloning(true);
            });
            bits(clone)
        }
        "clone without claim" => {
            bits(world.entity_mut(entity).clone_and_spawn_with_opt_out(|cloner| {
                cloner.deny::<Claim>();
            }))
        }
        "move all" => {
            let target = world.spawn_empty().id();
            world.entity_mut(entity).clone_with_opt_out(target, |cloner| {
                cloner.move_components(true);
            });
            bits(target)
        }
        "spawn rare" => bits(world.spawn(Seldom(1)).id()),
        "adopt own parent" => {
            let parent = world.get::<ChildOf>(entity).unwrap().parent();
            bits(world.entity_mut(parent).insert(ChildOf(entity)).id())
        }
        "sum rare" => world.query::<&Seldom>().iter(world).map(|rare| i64::from(rare.0)).sum(),
        "disable" => bits(world.entity_mut(entity).insert(Disabled).id()),
        "add secret" => bits(world.entity_mut(entity).insert(Secret).id()),
        "add nameless" => {
            bits(world.entity_mut(entity).insert((Nameless([0; 3]), Nameless([0; 5]))).id())
        }
        "add name" => bits(world.entity_mut(entity).insert(Name::new("lamp")).id()),
        "count glows" => world.query::<&Glow>().iter(world).count() as i64,
        "keep books" => {
            world.insert_resource(Weather);
            world.register_system(|| {});
            bits(world.entity_mut(entity).observe(|_: On<Add<Health>>| {}).id())
        }
        _ => panic!("no action is called {action}"),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn host_bevy(handle: *mut Handle, action: *const c_char, entity: u64) -> i64 {
    let entity = entity_of(EntityRef(entity)).unwrap_or(Entity::PLACEHOLDER);
    // SAFETY: the tests pass their world's handle and a literal.
    unsafe {
        Bridge::visit(handle, |world| act(world, CStr::from_ptr(action).to_str().unwrap(), entity))
    }
    .unwrap()
}

/// Clones the entity, and passes on the error if that fails.
#[unsafe(no_mangle)]
unsafe extern "C" fn host_bevy_clone(
    handle: *mut Handle,
    entity: u64,
    failed: extern "C" fn(*const c_char, *mut c_void),
    context: *mut c_void,
) {
    let entity = entity_of(EntityRef(entity)).unwrap();
    // SAFETY: the tests pass their world's handle.
    if let Err(error) = unsafe { Bridge::visit(handle, |world| act(world, "clone", entity)) } {
        failed(CString::new(error.to_string()).unwrap().as_ptr(), context);
    }
}
