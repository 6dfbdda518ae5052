use std::cell::RefCell;
use std::ffi::{CStr, c_char};

use legion::{Entity, EntityStore, IntoQuery, World, any, component, maybe_changed};
use ontic_legion::{Bindings, Bridge, EntityRef, Handle, entity_of, reference_to};

use crate::{Nameless, Secret};

mod mirrors {
    include!("legion_mirrors.rs");
}
use mirrors::*;

type Counter = Box<dyn FnMut(&World) -> usize>;

thread_local! {
    static STOWED: RefCell<World> = RefCell::default();
    /// A query remembers what it has seen.
    static COUNT_CHANGED: RefCell<Counter> = RefCell::new({
        let mut query = <&Position>::query().filter(maybe_changed::<Position>());
        Box::new(move |world| query.iter(world).count())
    });
}

pub fn bindings() -> Bindings {
    mirrors::bindings().name::<Secret>("Secret")
}

fn act(world: &mut World, action: &str, entity: Option<Entity>) -> i64 {
    let bits = |entity| reference_to(entity).0 as i64;
    match action {
        "add health to y" => {
            let mut walkers = <(&mut Position, &Health)>::query().filter(component::<WalkerKind>());
            walkers.iter_mut(world).map(|(at, health)| at.y += health.value as f32).count() as i64
        }
        "length of label" => {
            let label = world.entry_ref(entity.unwrap()).unwrap().into_component::<Label>();
            label.map_or(-1, |label| label.0.text.as_bytes().len() as i64)
        }
        "sum awkward" => crate::sum_of_awkward!(
            world.entry_ref(entity.unwrap()).unwrap().into_component().unwrap()
        ),
        "spawn follower" => {
            let target = Target { value: reference_to(entity.unwrap()) };
            bits(world.push((Position { x: 0.0, y: 0.0 }, Health { value: 1 }, target)))
        }
        "stow" => {
            STOWED.with_borrow_mut(|stowed| stowed.move_from(world, &any()));
            0
        }
        "unstow" => {
            world.move_from(&mut STOWED.take(), &any());
            0
        }
        "spawn bare" => bits(world.push(())),
        "despawn" => world.remove(entity.unwrap()).into(),
        "count changed" => COUNT_CHANGED.with_borrow_mut(|count| count(world)) as i64,
        "add secret" => {
            world.entry(entity.unwrap()).unwrap().add_component(Secret);
            0
        }
        "add nameless" => {
            let mut entry = world.entry(entity.unwrap()).unwrap();
            entry.add_component(Nameless([0; 3]));
            entry.add_component(Nameless([0; 5]));
            0
        }
        _ => panic!("no action is called {action}"),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn host_legion(handle: *mut Handle, action: *const c_char, entity: u64) -> i64 {
    let entity = entity_of(EntityRef(entity));
    // SAFETY: the tests pass their world's handle and a literal.
    unsafe {
        Bridge::visit(handle, |world| act(world, CStr::from_ptr(action).to_str().unwrap(), entity))
    }
    .unwrap()
}
