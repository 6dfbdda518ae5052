//! What Bevy's entity cloner does with C++ components.
//!
//! Plain data is copied, and a boxed value by its C++ copy constructor. When the cloner moves
//! components, a box changes hands. What can't be copied is an error and is never just left out,
//! since the clone would have a `Kind` tag without that kind's fields. For the same reason a tag
//! brings along the bound components whose Rust types have no way to be cloned.

use std::mem::ManuallyDrop;

use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::component::{ComponentCloneBehavior, ComponentId};
use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::prelude::{Component, Entity, Resource, World};
use bevy_ecs::ptr::Ptr;
use ontic_bridge::{Bindable, BoxCell, Error, Mirror, is_kind_tag};

/// The `clone_behavior` of a [`mirror!`](crate::mirror!) that can't derive `Clone`.
pub fn clone_plain<T: Component + Mirror>(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
    if source.read::<T>().is_some() {
        // SAFETY: a Mirror is plain data.
        unsafe { copy_plain(source, ctx) }
    }
}

/// The `clone_behavior` of a [`boxed_mirror!`](crate::boxed_mirror!).
pub fn clone_boxed<T: Component + Bindable>(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
    const { assert!(T::BOXED, "clone_boxed is for a boxed_mirror; use clone_plain") };
    if source.read::<T>().is_some() {
        // SAFETY: Bindable vouches that it is one cell.
        unsafe { copy_boxed(source, ctx) }
    }
}

/// The behaviour of a component that has no Rust type.
///
/// # Safety
/// It must be given only to one whose cells are [`BoxCell`]s if `boxed`, and plain data if not.
pub(crate) unsafe fn of_unbound(name: &str, boxed: bool) -> ComponentCloneBehavior {
    ComponentCloneBehavior::Custom(if boxed {
        // SAFETY: passed on to the caller.
        |source, ctx| unsafe { copy_boxed(source, ctx) }
    } else if is_kind_tag(name) {
        // SAFETY: as above.
        |source, ctx| unsafe { copy_kind(source, ctx) }
    } else {
        // SAFETY: as above.
        |source, ctx| unsafe { copy_plain(source, ctx) }
    })
}

#[derive(Resource, Default)]
struct PassedOver {
    /// The bound components that Bevy would pass over, and whether each is boxed.
    components: Vec<(ComponentId, bool)>,
    /// Each makes a bound tag require [`Escort`]. They wait until there is such a component.
    escorts: Vec<fn(&mut World)>,
}

/// It acts for a bound `Kind` tag, whose own clone behaviour is the game's to choose.
#[derive(Component, Default)]
#[component(clone_behavior = Custom(clone_escort))]
pub(crate) struct Escort;

fn clone_escort(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
    // SAFETY: an Escort is empty.
    unsafe { copy_kind(source, ctx) }
}

/// Call before `note_bound`, for a `Kind` tag.
pub(crate) fn note_kind<T: Component>(world: &mut World) {
    world.get_resource_or_init::<PassedOver>().escorts.push(|world| {
        // Bevy refuses if an entity has had the tag already. Its types then follow Bevy's rules.
        let _ = world.try_register_required_components::<T, Escort>();
    });
}

/// # Safety
/// The component's cells must be [`BoxCell`]s if `boxed`, and plain data if not.
pub(crate) unsafe fn note_bound(world: &mut World, component: ComponentId, boxed: bool) {
    let behavior = world.components().get_info(component).map(|info| info.clone_behavior());
    if matches!(behavior, Some(ComponentCloneBehavior::Default)) {
        world.get_resource_or_init::<PassedOver>().components.push((component, boxed));
    }
    let wanted = world.get_resource_mut::<PassedOver>().filter(|list| !list.components.is_empty());
    for require in wanted.map(|mut list| std::mem::take(&mut list.escorts)).unwrap_or_default() {
        require(world);
    }
}

/// # Safety
/// The component must be plain data.
unsafe fn copy_plain(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
    // SAFETY: passed on to the caller.
    unsafe { ctx.write_target_component_ptr(source.ptr()) }
}

/// # Safety
/// The component must be a [`BoxCell`].
unsafe fn copy_boxed(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
    // SAFETY: passed on to the caller.
    let cell = unsafe { source.ptr().deref::<BoxCell>() };
    // SAFETY: the cloner has the world to itself, and drops the source before it writes the target.
    let made = if ctx.moving() { Ok(unsafe { cell.successor() }) } else { cell.try_clone() };
    let target = ctx.target();
    match made.map(ManuallyDrop::new) {
        // SAFETY: the cloner takes the cell over, so it isn't dropped here.
        Ok(made) => unsafe { ctx.write_target_component_ptr(Ptr::from(&*made)) },
        Err(error) => ctx.queue_deferred(move |world, _| {
            finish_with(world, target, |_| Err(error));
        }),
    }
}

/// # Safety
/// The component must be plain data.
unsafe fn copy_kind(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
    // SAFETY: passed on to the caller.
    unsafe { copy_plain(source, ctx) };
    if ctx.moving() {
        return; // Bevy can move any component.
    }
    let (from, to) = (ctx.source(), ctx.target());
    ctx.queue_deferred(move |world, _| {
        let has =
            |entity: Entity, id| world.get_entity(entity).is_ok_and(|found| found.contains_id(id));
        let all = world.get_resource::<PassedOver>().into_iter().flat_map(|list| &list.components);
        let wanted: Vec<_> =
            all.copied().filter(|&(id, _)| has(from, id) && !has(to, id)).collect();
        if !wanted.is_empty() {
            // SAFETY: `note_bound` was told the truth.
            finish_with(world, to, move |world| unsafe { supply(world, from, to, &wanted) });
        }
    });
}

/// Runs `step` once the cloner has written the target, since a panic before that would leak the
/// copies. An error goes to the world's error handler, and a target that was empty is despawned.
fn finish_with(
    world: &mut World,
    target: Entity,
    step: impl FnOnce(&mut World) -> Result<(), Error> + Send + 'static,
) {
    let new = world.get_entity(target).is_ok_and(|found| found.archetype().component_count() == 0);
    world.commands().queue(move |world: &mut World| {
        let outcome = step(world);
        if outcome.is_err()
            && new
            && let Ok(clone) = world.get_entity_mut(target)
        {
            clone.despawn();
        }
        outcome
    });
}

/// Copies all of these components, or none.
///
/// # Safety
/// As for [`note_bound`].
unsafe fn supply(
    world: &mut World,
    from: Entity,
    to: Entity,
    components: &[(ComponentId, bool)],
) -> Result<(), Error> {
    let Ok([source, _]) = world.get_entity([from, to]) else { return Ok(()) };
    let mut copies = Vec::new();
    for &(id, boxed) in components {
        if let Some((value, info)) = source.get_by_id(id).ok().zip(world.components().get_info(id))
        {
            // SAFETY: passed on to the caller.
            let cell =
                boxed.then(|| unsafe { value.deref::<BoxCell>() }.try_clone()).transpose()?;
            copies.push((id, value, info.layout(), cell));
        }
    }
    let mut scratch = BundleScratch::default();
    let mut writer = scratch.writer();
    for (id, value, layout, cell) in copies {
        let cell = ManuallyDrop::new(cell);
        let bytes = cell.as_ref().map_or(value, Ptr::from);
        // SAFETY: the writer only reads the bytes, which are plain data or a cell that is given away.
        unsafe { writer.push_component_by_id(id, bytes.assert_unique().promote(), layout) };
    }
    // SAFETY: the components are this world's.
    unsafe { writer.write(&mut world.entity_mut(to)) };
    Ok(())
}
