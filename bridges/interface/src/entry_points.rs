//! The functions that C++ calls.
//!
//! Each is given a live handle of its own engine and pointers that are good for the call, on one
//! thread if it changes the world. That is what "the contract" means below.

use std::alloc;
use std::ptr::{self, NonNull};
use std::slice;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{
    self, Api, Description, Failure, Form, Handle, NO_ENTITY, Part, Slice, Spawn, Stored,
    TableView, Term,
};
use crate::engine::{Batch, Engine};
use crate::error::{Error, ErrorKind, contain};
use crate::state::{Registry, State, busy};

pub(crate) fn api_of<E: Engine>() -> *const Api {
    const {
        &Api {
            version: abi::VERSION,
            report: report::<E>,
            engine: Slice::new(E::NAME.as_bytes()),
            look_up: look_up::<E>,
            declare: declare::<E>,
            alive: alive::<E>,
            find: find::<E>,
            next_table: next_table::<E>,
            spawn: spawn::<E>,
            insert: insert::<E>,
            remove: remove::<E>,
            despawn: despawn::<E>,
            children: children::<E>,
            set_parent: set_parent::<E>,
            other_components: other_components::<E>,
            component_count: component_count::<E>,
            close: close::<E>,
            free: free::<E>,
        }
    }
}

fn answer(outcome: Result<(), Error>, failure: &mut Failure) -> bool {
    outcome.map_err(|error| error.write_to(failure)).is_ok()
}

fn unknown() -> Error {
    Error::new(ErrorKind::Unsupported, "the component is not of this world")
}

unsafe extern "C" fn look_up<E: Engine>(
    handle: *mut Handle,
    wanted: &Description,
    offsets: *mut usize,
    stored: &mut Stored,
    failure: &mut Failure,
) -> bool {
    // SAFETY: the contract.
    let found =
        unsafe { State::<E>::of(handle).read(|registry, _| Some(registry.look_up(wanted))) };
    let outcome = found.unwrap_or_else(|| Err(busy())).map(|(found, places)| {
        *stored = found;
        if !places.is_empty() {
            // SAFETY: C++ has room for one offset a leaf.
            unsafe { offsets.copy_from_nonoverlapping(places.as_ptr(), places.len()) };
        }
    });
    answer(outcome, failure)
}

unsafe extern "C" fn declare<E: Engine>(
    handle: *mut Handle,
    wanted: &Description,
    stored: &mut Stored,
    failure: &mut Failure,
) -> bool {
    let alignment = if wanted.size == 0 { 1 } else { wanted.alignment };
    let plain = alloc::Layout::from_size_align(wanted.size, alignment)
        .ok()
        .filter(|_| wanted.form == Form::Plain);
    // SAFETY: the contract.
    let made = unsafe {
        State::<E>::of(handle).change(|registry, world| {
            registry.declare(world, &wanted.name.text(), wanted.identity, plain)
        })
    };
    answer(made.map(|made| *stored = made), failure)
}

unsafe extern "C" fn alive<E: Engine>(handle: *mut Handle, entity: u64) -> bool {
    // SAFETY: the contract.
    unsafe { State::<E>::of(handle).read(|_, world| E::alive(world, entity).then_some(())) }
        .is_some()
}

unsafe extern "C" fn find<E: Engine>(
    handle: *mut Handle,
    entity: u64,
    token: u32,
    writes: bool,
) -> *mut u8 {
    // SAFETY: the contract, under which only one thread at a time writes a component.
    unsafe {
        State::<E>::of(handle)
            .read(|registry, world| E::find(world, entity, registry.component(token)?, writes))
    }
    .map_or(ptr::null_mut(), NonNull::as_ptr)
}

unsafe extern "C" fn next_table<E: Engine>(
    handle: *mut Handle,
    terms: Slice<Term>,
    all: bool,
    position: &mut u64,
    rows: &mut TableView,
    columns: *mut *mut u8,
) -> bool {
    // SAFETY: the contract, as for `find`. C++ has room for one column a term, and never for none.
    unsafe {
        let terms = terms.get();
        let columns = slice::from_raw_parts_mut(columns, terms.len());
        State::<E>::of(handle).read(|registry, world| {
            let terms = terms
                .iter()
                .map(|term| (registry.component(term.token), term.presence, term.writes));
            let table = E::next_table(world, terms, all, position, columns)?;
            *rows = TableView {
                entities: table.entities.as_ptr(),
                count: table.entities.len(),
                bare: table.bare,
            };
            Some(())
        })
    }
    .is_some()
}

/// Cuts the rows into batches that have the same optional parts.
///
/// # Safety
/// The contract. `entities` has one place a row.
unsafe fn spawn_batches<E: Engine>(
    registry: &mut Registry<E>,
    world: &mut E::World,
    parts: &[Part],
    entities: &mut [u64],
    reserved: bool,
    taken: &mut usize,
) -> Result<(), Error> {
    // SAFETY: an optional part has one flag a row.
    let has = |part: &Part, row: usize| part.present.is_null() || unsafe { *part.present.add(row) };
    let optional = || parts.iter().filter(|part| !part.present.is_null());
    let varies = optional().next().is_some();
    let mut present: Vec<(E::Component, &Part, usize)> = Vec::with_capacity(parts.len());
    let mut first = 0;
    while first != entities.len() {
        let differs = |row: &usize| optional().any(|part| has(part, *row) != has(part, first));
        let end = varies
            .then(|| (first + 1..entities.len()).find(differs))
            .flatten()
            .unwrap_or(entities.len());
        present.clear();
        for part in parts.iter().filter(|part| has(part, first)) {
            let (component, stored) =
                *registry.components.get(part.token as usize).ok_or_else(unknown)?;
            if present.iter().any(|(other, ..)| *other == component) {
                return Err(Error::new(
                    ErrorKind::Mismatch,
                    "two of its components convert to one Rust type",
                ));
            }
            present.push((component, part, stored.size));
        }
        let mut batch =
            Batch { parts: &present, first, taken, entities: &mut entities[first..end], reserved };
        // SAFETY: the components have just been checked, and C++ has built the cells.
        unsafe { registry.engine.spawn(world, &mut batch) }?;
        first = end;
    }
    Ok(())
}

unsafe extern "C" fn spawn<E: Engine>(
    handle: *mut Handle,
    job: &mut Spawn,
    failure: &mut Failure,
) -> bool {
    // SAFETY: the contract. C++ never asks for no rows, and has filled the list with NO_ENTITY.
    let (state, parts, entities) = unsafe {
        (
            State::<E>::of(handle),
            job.parts.get(),
            slice::from_raw_parts_mut(job.entities, job.count),
        )
    };
    // SAFETY: the contract.
    let outcome = unsafe {
        state.change(|registry, world| {
            spawn_batches(registry, world, parts, entities, job.reserved, &mut job.taken)
        })
    };
    if outcome.is_err() && !job.reserved {
        for &entity in entities.iter().rev().filter(|&&entity| entity != NO_ENTITY) {
            // SAFETY: the contract. A second panic would add nothing to the first error.
            let _ = unsafe { despawn_in(state, entity) };
        }
    }
    answer(outcome, failure)
}

unsafe extern "C" fn insert<E: Engine>(
    handle: *mut Handle,
    entity: u64,
    token: u32,
    cell: *mut u8,
    taken: &mut bool,
    failure: &mut Failure,
) -> bool {
    // SAFETY: the contract, under which the entity lacks the component and the cell is built.
    let outcome = unsafe {
        State::<E>::of(handle).change(|registry, world| {
            let component = registry.component(token).ok_or_else(unknown)?;
            if !E::alive(world, entity) {
                return Err(Error::new(ErrorKind::Failed, "an observer has despawned the entity"));
            }
            *taken = true;
            E::insert(world, entity, component, NonNull::new_unchecked(cell));
            Ok(())
        })
    };
    answer(outcome, failure)
}

unsafe extern "C" fn remove<E: Engine>(
    handle: *mut Handle,
    entity: u64,
    token: u32,
    failure: &mut Failure,
) -> bool {
    let work = |registry: &mut Registry<E>, world: &mut E::World| {
        registry
            .component(token)
            .map(|component| E::remove(world, entity, component))
            .ok_or_else(unknown)
    };
    // SAFETY: the contract.
    answer(unsafe { State::<E>::of(handle).change(work) }, failure)
}

/// # Safety
/// The contract.
unsafe fn despawn_in<E: Engine>(state: &State<E>, entity: u64) -> Result<(), Error> {
    // SAFETY: passed on to the caller.
    unsafe {
        state.change(|_, world| {
            E::despawn(world, entity);
            Ok(())
        })
    }
}

unsafe extern "C" fn despawn<E: Engine>(
    handle: *mut Handle,
    entity: u64,
    failure: &mut Failure,
) -> bool {
    // SAFETY: the contract.
    answer(unsafe { despawn_in(State::<E>::of(handle), entity) }, failure)
}

unsafe extern "C" fn children<E: Engine>(handle: *mut Handle, entity: u64) -> Slice<u64> {
    // SAFETY: the contract.
    unsafe { State::<E>::of(handle).read(|_, world| Some(Slice::new(E::children(world, entity)))) }
        .unwrap_or(Slice::new(&[]))
}

unsafe extern "C" fn set_parent<E: Engine>(
    handle: *mut Handle,
    child: u64,
    parent: u64,
    position: usize,
    failure: &mut Failure,
) -> bool {
    let parent = (parent != NO_ENTITY).then_some(parent);
    // SAFETY: the contract.
    answer(
        unsafe {
            State::<E>::of(handle).change(|_, world| E::set_parent(world, child, parent, position))
        },
        failure,
    )
}

unsafe extern "C" fn other_components<E: Engine>(
    handle: *mut Handle,
    known: Slice<u32>,
    names: *mut u8,
    room: usize,
) -> usize {
    // SAFETY: the contract.
    let found = unsafe {
        State::<E>::of(handle)
            .read(|registry, world| Some(registry.other_names(world, known.get())))
    };
    let text: String = found.iter().flatten().flat_map(|name| [name.as_str(), "\0"]).collect();
    if text.len() <= room {
        // SAFETY: the contract, under which `names` has that much room.
        unsafe { names.copy_from_nonoverlapping(text.as_ptr(), text.len()) };
    }
    text.len()
}

unsafe extern "C" fn component_count<E: Engine>(handle: *mut Handle, entity: u64) -> usize {
    let count = |registry: &Registry<E>, world: &E::World| {
        let registered = |wanted| registry.components.iter().any(|(known, _)| *known == wanted);
        Some(E::component_count(world, entity, registered))
    };
    // SAFETY: the contract.
    unsafe { State::<E>::of(handle).read(count) }.unwrap_or(0)
}

unsafe extern "C" fn report<E: Engine>(handle: *mut Handle, message: Slice<u8>) {
    // SAFETY: the contract.
    let (state, message) = unsafe { (State::<E>::of(handle), message.text()) };
    let mut first = state.report.lock().unwrap_or_else(PoisonError::into_inner);
    first.get_or_insert(Error::new(ErrorKind::Failed, message));
}

unsafe extern "C" fn close<E: Engine>(handle: *mut Handle) {
    // SAFETY: the contract.
    let world = unsafe { State::<E>::of(handle) }.world.swap(ptr::null_mut(), Relaxed);
    if !world.is_null() {
        // SAFETY: C++ closes only a world that it was given, and that one was a Box.
        let world = unsafe { Box::from_raw(world) };
        // A destructor can't fail, and the panic has been printed.
        let _ = contain(|| {
            drop(world);
            Ok(())
        });
    }
}

unsafe extern "C" fn free<E: Engine>(handle: *mut Handle) {
    // SAFETY: the contract, under which this is the handle's last use.
    drop(unsafe { Box::from_raw(handle.cast::<State<E>>()) });
}
