//! The Rust half of the adapters' tests: what a game's own Rust code would do with the world.

mod on_bevy;
mod on_legion;

use std::ffi::{CString, c_char, c_void};

use ontic_bevy::{Error, Handle};

/// Components that C++ has no type for. Only the first is given a name.
#[derive(bevy_ecs::component::Component)]
struct Secret;
#[derive(bevy_ecs::component::Component)]
#[component(storage = "SparseSet")]
struct Nameless<const SIZE: usize>([u8; SIZE]);

/// A world with the mirrors bound.
#[unsafe(no_mangle)]
extern "C" fn host_create(bevy: bool) -> *mut Handle {
    match bevy {
        true => ontic_bevy::Bridge::give(Default::default(), on_bevy::bindings()).unwrap(),
        false => ontic_legion::Bridge::give(Default::default(), on_legion::bindings()).unwrap(),
    }
}

/// Makes a world, lends it to `call` some times, and drops it.
#[unsafe(no_mangle)]
extern "C" fn host_lend(
    bevy: bool,
    times: i32,
    call: extern "C" fn(*mut Handle, *mut c_void),
    context: *mut c_void,
    failed: extern "C" fn(*const c_char, *mut c_void),
) {
    let repeat = |lend: &mut dyn FnMut() -> Result<(), Error>| {
        for error in (0..times).filter_map(|_| lend().err()) {
            failed(CString::new(error.to_string()).unwrap().as_ptr(), context);
        }
    };
    if bevy {
        let mut world = Default::default();
        ontic_bevy::install(&mut world, on_bevy::bindings()).unwrap();
        repeat(&mut || ontic_bevy::lend(&mut world, |handle| call(handle, context)));
    } else {
        let mut world = Default::default();
        let mut bridge = ontic_legion::Bridge::new(&mut world, on_legion::bindings()).unwrap();
        repeat(&mut || bridge.lend(&mut world, |handle| call(handle, context)));
    }
}

macro_rules! sum_of_awkward {
    ($value:expr) => {{
        let value: &Awkward = $value;
        let small = value.r#type + value.mood + u8::from(value.last);
        i64::from(small) + value.self_ as i64 + value.ends[1].y as i64 + i64::from(value.grid[1][2])
    }};
}
use sum_of_awkward;
