use crate::components::*;
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Target(pub Option<Entity>);

#[derive(Bundle, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub identity: Identity,
    pub position: Position,
    pub velocity: Velocity,
    pub wounds: Wounds,
    pub health: Health,
    pub speed: Speed,
    #[serde(skip)]
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Soldier { unit: Unit, weapon: Weapon },
    Archer { unit: Unit, weapon: Weapon },
    Knight { unit: Unit, weapon: Weapon, shield: Option<Shield> },
    Healer { unit: Unit, remedy: Remedy },
}

// Spawn

pub fn spawn(world: &mut World, kind: Kind) -> Entity {
    let id = world.spawn_empty().id();
    update(world, id, kind);
    id
}

// Update

pub fn update(world: &mut World, id: Entity, kind: Kind) {
    let mut entity = world.entity_mut(id);
    match kind {
        Kind::Soldier { unit, weapon } => entity.insert((IsSoldier, unit, weapon)),
        Kind::Archer { unit, weapon } => entity.insert((IsArcher, unit, weapon)),
        Kind::Knight { unit, weapon, shield } => match shield {
            Some(shield) => entity.insert((IsKnight, unit, weapon, shield)),
            None => entity.insert((IsKnight, unit, weapon)).remove::<Shield>(),
        },
        Kind::Healer { unit, remedy } => entity.insert((IsHealer, unit, remedy)),
    };
}

// Read

pub fn read(world: &World, id: Entity) -> Option<Kind> {
    let entity = world.get_entity(id).ok()?;
    let unit = Unit {
        identity: *entity.get()?,
        position: *entity.get()?,
        velocity: *entity.get()?,
        wounds: *entity.get()?,
        health: *entity.get()?,
        speed: *entity.get()?,
        target: *entity.get()?,
    };
    Some(if entity.contains::<IsSoldier>() {
        Kind::Soldier { unit, weapon: *entity.get()? }
    } else if entity.contains::<IsArcher>() {
        Kind::Archer { unit, weapon: *entity.get()? }
    } else if entity.contains::<IsKnight>() {
        Kind::Knight { unit, weapon: *entity.get()?, shield: entity.get().copied() }
    } else {
        Kind::Healer { unit, remedy: *entity.get()? }
    })
}

// Save and load

/// The score, and each unit with its target's place in the list.
type Save = (Score, Vec<(Kind, Option<usize>)>);

pub fn save(world: &mut World) -> serde_json::Result<String> {
    let rows: Vec<_> = world.query::<(Entity, &Target)>().iter(world).collect();
    let places: EntityHashMap<_> = rows.iter().enumerate().map(|(i, row)| (row.0, i)).collect();
    let place = |target: &Target| places.get(&target.0?).copied();
    let units = rows.iter().filter_map(|&(id, target)| Some((read(world, id)?, place(target))));
    serde_json::to_string::<Save>(&(*world.resource(), units.collect()))
}

pub fn load(world: &mut World, text: &str) -> serde_json::Result<()> {
    let (score, units): Save = serde_json::from_str(text)?;
    let ids: Vec<_> = units.iter().map(|&(kind, _)| spawn(world, kind)).collect();
    for (&id, (_, place)) in ids.iter().zip(units) {
        world.entity_mut(id).insert(Target(place.map(|i| ids[i])));
    }
    world.insert_resource(score);
    Ok(())
}
