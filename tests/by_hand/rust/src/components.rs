//! What the two engines share. Legion takes any type as a component, so it takes Bevy's.

use bevy_ecs::prelude::{Component, Resource};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Velocity {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub number: u32,
    pub life: u32,
    pub team: u8,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wounds {
    pub taken: i32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    pub reach: f32,
    pub damage: i32,
    pub period: u32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    pub strength: i32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shield {
    pub left: i32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub i32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speed(pub f32);

#[derive(Component)]
pub struct IsSoldier;

#[derive(Component)]
pub struct IsArcher;

#[derive(Component)]
pub struct IsKnight;

#[derive(Component)]
pub struct IsHealer;

#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub deaths: [u64; 2],
}
