use crate::components::*;
use legion::{Entity, EntityStore, IntoQuery, Resources, World, world::Entry};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target(pub Option<Entity>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    let id = match kind {
        Kind::Soldier { .. } => world.push((IsSoldier,)),
        Kind::Archer { .. } => world.push((IsArcher,)),
        Kind::Knight { .. } => world.push((IsKnight,)),
        Kind::Healer { .. } => world.push((IsHealer,)),
    };
    update(world, id, kind);
    id
}

// Update

fn update_unit(entry: &mut Entry, unit: Unit) {
    entry.add_component(unit.identity);
    entry.add_component(unit.position);
    entry.add_component(unit.velocity);
    entry.add_component(unit.wounds);
    entry.add_component(unit.health);
    entry.add_component(unit.speed);
    entry.add_component(unit.target);
}

pub fn update(world: &mut World, id: Entity, kind: Kind) {
    let mut entry = world.entry(id).expect("a living entity");
    match kind {
        Kind::Soldier { unit, weapon } | Kind::Archer { unit, weapon } => {
            update_unit(&mut entry, unit);
            entry.add_component(weapon);
        }
        Kind::Knight { unit, weapon, shield } => {
            update_unit(&mut entry, unit);
            entry.add_component(weapon);
            match shield {
                Some(shield) => entry.add_component(shield),
                None => entry.remove_component::<Shield>(),
            }
        }
        Kind::Healer { unit, remedy } => {
            update_unit(&mut entry, unit);
            entry.add_component(remedy);
        }
    }
}

// Read

pub fn read(world: &World, id: Entity) -> Option<Kind> {
    let entry = world.entry_ref(id).ok()?;
    let unit = Unit {
        identity: *entry.get_component().ok()?,
        position: *entry.get_component().ok()?,
        velocity: *entry.get_component().ok()?,
        wounds: *entry.get_component().ok()?,
        health: *entry.get_component().ok()?,
        speed: *entry.get_component().ok()?,
        target: *entry.get_component().ok()?,
    };
    let weapon = entry.get_component().ok().copied();
    Some(if entry.get_component::<IsSoldier>().is_ok() {
        Kind::Soldier { unit, weapon: weapon? }
    } else if entry.get_component::<IsArcher>().is_ok() {
        Kind::Archer { unit, weapon: weapon? }
    } else if entry.get_component::<IsKnight>().is_ok() {
        Kind::Knight { unit, weapon: weapon?, shield: entry.get_component().ok().copied() }
    } else {
        Kind::Healer { unit, remedy: *entry.get_component().ok()? }
    })
}

// Save and load

/// The score, and each unit with its target's place in the list.
type Save = (Score, Vec<(Kind, Option<usize>)>);

pub fn save(world: &World, resources: &Resources) -> serde_json::Result<String> {
    let rows: Vec<_> = <(Entity, &Target)>::query().iter(world).collect();
    let places: HashMap<_, _> = rows.iter().enumerate().map(|(i, row)| (*row.0, i)).collect();
    let place = |target: &Target| places.get(&target.0?).copied();
    let units = rows.iter().filter_map(|&(id, target)| Some((read(world, *id)?, place(target))));
    serde_json::to_string::<Save>(&(*resources.get().expect("a score"), units.collect()))
}

pub fn load(world: &mut World, resources: &mut Resources, text: &str) -> serde_json::Result<()> {
    let (score, units): Save = serde_json::from_str(text)?;
    let ids: Vec<_> = units.iter().map(|&(kind, _)| spawn(world, kind)).collect();
    for (&id, (_, place)) in ids.iter().zip(units) {
        world.entry(id).expect("just spawned").add_component(Target(place.map(|i| ids[i])));
    }
    resources.insert(score);
    Ok(())
}
