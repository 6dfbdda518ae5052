//! The twin of workload.hpp.

use bevy_ecs::prelude::Component;

#[derive(Component)]
#[repr(C)]
pub struct Position(pub [f32; 3]);
#[derive(Component)]
#[repr(C)]
pub struct Velocity(pub [f32; 3]);
#[derive(Component)]
pub struct Health(pub i32);
#[derive(Component)]
pub struct Burning(pub i32);

pub fn position_of(i: usize) -> Position {
    Position([i as f32, 1.0, 2.0])
}
pub fn velocity_of(i: usize) -> Velocity {
    Velocity([1.0, (i % 16) as f32, 0.5])
}
pub fn health_of(i: usize) -> Health {
    Health(i as i32)
}

#[inline]
pub fn advance(at: &mut Position, by: &Velocity) {
    at.0 = [at.0[0] + by.0[0], at.0[1] + by.0[1], at.0[2] + by.0[2]];
}

/// A hash of a set of entities, in any order.
#[derive(Default)]
pub struct Digest(pub u64);

impl Digest {
    pub fn add(&mut self, at: &Position, by: &Velocity, health: &Health) {
        let parts = at.0.iter().chain(&by.0).map(|part| part.to_bits().into());
        self.add_bits((health.0 as u32).into(), parts);
    }

    pub fn add_numbers(&mut self, numbers: &[f64]) {
        self.add_bits(1, numbers.iter().map(|number| number.to_bits()));
    }

    fn add_bits(&mut self, first: u64, parts: impl Iterator<Item = u64>) {
        self.0 = self.0.wrapping_add(parts.fold(first, |hash, part| {
            let hash = (hash ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            hash ^ (hash >> 29)
        }));
    }
}
