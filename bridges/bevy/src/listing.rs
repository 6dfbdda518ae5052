//! Finding the components that a save would lose.

use std::any::TypeId;
use std::collections::BTreeSet;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::{ComponentDescriptor, ComponentId, ComponentInfo};
use bevy_ecs::observer::ObservedBy;
use bevy_ecs::prelude::{ChildOf, Children, Entity, World};
use bevy_transform::components::{GlobalTransform, TransformTreeChanged};
use ontic_bridge::Other;

use crate::cloning::Escort;
use crate::tables::internal;

/// The components in which Bevy and the bridge keep their books on the game's entities.
fn bookkeeping(world: &World) -> [Option<ComponentId>; 6] {
    [
        TypeId::of::<ChildOf>(),
        TypeId::of::<Children>(),
        TypeId::of::<GlobalTransform>(),
        TypeId::of::<TransformTreeChanged>(),
        TypeId::of::<ObservedBy>(),
        TypeId::of::<Escort>(),
    ]
    .map(|component| world.components().get_valid_id(component))
}

fn name_of(id: ComponentId, info: &ComponentInfo) -> String {
    // Without its `debug` feature, Bevy gives one placeholder for every name.
    let keeps_names = ComponentDescriptor::new::<Children>().name().ends_with("Children");
    match info.type_id() {
        _ if keeps_names => info.name().to_string(),
        Some(type_id) => Other::unnamed(info.layout().size(), type_id),
        None => format!("the dynamic component {}", id.index()),
    }
}

/// Whether it is required by one of the archetype's components that is `listed`.
fn is_required(
    world: &World,
    archetype: &Archetype,
    id: ComponentId,
    listed: impl Fn(ComponentId) -> bool,
) -> bool {
    archetype
        .iter_components()
        .filter(|&other| listed(other))
        .filter_map(|other| world.components().get_info(other))
        .any(|info| info.required_components().iter_ids().any(|required| required == id))
}

/// See `Engine::component_count`. The entity must be alive.
pub(crate) fn component_count(
    world: &World,
    entity: Entity,
    registered: impl Fn(ComponentId) -> bool,
) -> usize {
    let entity = world.entity(entity);
    let archetype = entity.archetype();
    if internal(world).iter().flatten().any(|id| archetype.contains(*id)) {
        return 0;
    }
    let links = [world.component_id::<ChildOf>(), world.component_id::<Children>()];
    let bookkeeping = bookkeeping(world);
    let comes_back =
        |id| bookkeeping.contains(&Some(id)) || is_required(world, archetype, id, &registered);
    let counts = |&id: &_| !links.contains(&Some(id)) && (registered(id) || !comes_back(id));
    archetype.iter_components().filter(counts).count()
}

/// See `Engine::other_components`.
pub(crate) fn other_components(
    world: &World,
    known: &[ComponentId],
    registered: &[ComponentId],
) -> Vec<Other> {
    let (internal, bookkeeping) = (internal(world), bookkeeping(world));
    let info_of = |id| world.components().get_info(id);
    let mut found = BTreeSet::new();
    for archetype in world.archetypes().iter() {
        if archetype.is_empty() || internal.iter().flatten().any(|id| archetype.contains(*id)) {
            continue;
        }
        // A load gets these back from Bevy, with their defaults. That isn't enough for a bound one,
        // whose value the schema could have kept.
        let listed = |id| known.contains(&id);
        let implied = |id| !registered.contains(&id) && is_required(world, archetype, id, listed);
        found.extend(archetype.iter_components().filter(|&id| {
            !known.contains(&id) && !bookkeeping.contains(&Some(id)) && !implied(id)
        }));
    }
    let describe = |id| {
        let info = info_of(id)?;
        let token = registered.iter().position(|other| *other == id);
        Some(Other { token, type_id: info.type_id(), name: name_of(id, info) })
    };
    found.into_iter().filter_map(describe).collect()
}
