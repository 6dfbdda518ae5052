//! A headless Bevy App. C++ spawns the balls and makes them fall, and Rust bounces them.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use ontic_bevy::Handle;

mod game {
    include!(concat!(env!("OUT_DIR"), "/mirrors.rs"));
}

unsafe extern "C" {
    fn game_start(world: *mut Handle);
    fn game_frame(world: *mut Handle, seconds: f32);
}

fn start(world: &mut World) -> Result {
    ontic_bevy::install(world, game::bindings())?;
    // SAFETY: the handle is good for this call, and C++ uses it for no longer.
    Ok(ontic_bevy::lend(world, |handle| unsafe { game_start(handle) })?)
}

fn run_cpp_systems(world: &mut World) -> Result {
    // SAFETY: as above.
    Ok(ontic_bevy::lend(world, |handle| unsafe { game_frame(handle, 0.125) })?)
}

fn bounce(
    mut balls: Query<(&mut Transform, &mut game::Velocity, &mut game::Bounces), Changed<Transform>>,
) {
    for (mut transform, mut velocity, mut bounces) in &mut balls {
        if transform.translation.y < 0.0 {
            transform.translation.y = 0.0;
            velocity.up = -velocity.up;
            bounces.value += 1;
        }
    }
}

fn main() {
    let mut app = App::new();
    app.add_systems(Startup, start).add_systems(Update, (run_cpp_systems, bounce).chain());
    for _ in 0..24 {
        app.update();
    }

    let world = app.world_mut();
    let mut balls =
        world.query_filtered::<(&game::Title, &Transform, &game::Bounces), With<game::BallKind>>();
    for (title, transform, bounces) in balls.iter(world) {
        let (name, at) = (String::from_utf8_lossy(title.0.text.as_bytes()), transform.translation);
        println!("{name}: x = {}, height = {}, bounces = {}", at.x, at.y, bounces.value);
    }
}
