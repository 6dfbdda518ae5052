//! What a [`Handle`] points at.
//!
//! C++ may read the world from several threads at once, or change it from one. A change takes the
//! world's address out of the state while it lasts, so whatever calls back meanwhile (an observer,
//! a destructor) finds no world and gets an error, and never a second reference.

use std::alloc;
use std::any::TypeId;
use std::cell::UnsafeCell;
use std::collections::HashMap;
use std::ptr::{self, NonNull};
use std::sync::Mutex;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::abi::{Description, Form, Handle, NO_COMPONENT, Stored};
use crate::bindings::{Binding, Bindings};
use crate::boxed::BoxCell;
use crate::engine::{Engine, Other};
use crate::entry_points::api_of;
use crate::error::{Error, ErrorKind, contain};

/// The components that C++ knows, by token.
pub(crate) struct Registry<E: Engine> {
    pub engine: E,
    pub components: Vec<(E::Component, Stored)>,
    /// The name of each of `components`.
    names: Vec<String>,
    bound: HashMap<String, (usize, Binding<E>)>,
    /// See [`Bindings::name`].
    rust_names: HashMap<TypeId, String>,
}

impl<E: Engine> Registry<E> {
    #[inline]
    pub fn component(&self, token: u32) -> Option<E::Component> {
        self.components.get(token as usize).map(|(component, _)| *component)
    }

    fn add(
        &mut self,
        name: &str,
        component: E::Component,
        cell: alloc::Layout,
        boxed: bool,
    ) -> Stored {
        let token = self.components.len() as u32;
        let stored = Stored { size: cell.size(), alignment: cell.align(), token, boxed };
        self.components.push((component, stored));
        self.names.push(name.into());
        stored
    }

    fn bind(&mut self, world: &mut E::World, binding: Binding<E>) -> Result<(), Error> {
        let component = (binding.component)(world);
        let twice =
            |what: &str| Err(Error::new(ErrorKind::Mismatch, format!("{what} is bound twice")));
        if self.bound.contains_key(&binding.name) {
            return twice(&format!("the name {}", binding.name));
        }
        if self.components.iter().any(|(other, _)| *other == component) {
            return twice(binding.rust_name);
        }
        // SAFETY: a binding's layout is true.
        unsafe { E::bound(world, component, binding.layout.boxed) };
        let token = self.add(&binding.name, component, binding.cell, binding.layout.boxed).token;
        self.bound.insert(binding.name.clone(), (token as usize, binding));
        Ok(())
    }

    /// The bound component of that name, with the offset of each leaf.
    ///
    /// # Safety
    /// The arrays that `wanted` refers to must be live.
    pub unsafe fn look_up(&self, wanted: &Description) -> Result<(Stored, Vec<usize>), Error> {
        // SAFETY: passed on to the caller.
        let name = unsafe { wanted.name.text() };
        let mismatch = |message| Error::new(ErrorKind::Mismatch, message);
        let Some((token, binding)) = self.bound.get(&name) else {
            if wanted.form == Form::Converted {
                return Err(mismatch(format!("no Rust type is bound to the name {name}")));
            }
            return Ok((
                Stored { size: 0, alignment: 1, token: NO_COMPONENT, boxed: false },
                Vec::new(),
            ));
        };
        // SAFETY: as above.
        let offsets = unsafe { binding.layout.compare(wanted) }.map_err(|fault| {
            mismatch(format!("{name} doesn't match {}: {fault}", binding.rust_name))
        })?;
        Ok((self.components[*token].1, offsets))
    }

    /// The best name of each component that an entity has, and that has none of these tokens.
    pub fn other_names(&self, world: &E::World, known: &[u32]) -> Vec<String> {
        let known: Vec<_> = known.iter().filter_map(|token| self.component(*token)).collect();
        let registered: Vec<_> = self.components.iter().map(|(component, _)| *component).collect();
        let best_name = |other: Other| {
            let given = other.token.map(|token| &self.names[token]);
            given.or_else(|| self.rust_names.get(&other.type_id?)).cloned().unwrap_or(other.name)
        };
        E::other_components(world, &known, &registered).into_iter().map(best_name).collect()
    }

    /// Makes a component without a Rust type: a plain one where the engine can, or else a boxed one.
    pub fn declare(
        &mut self,
        world: &mut E::World,
        name: &str,
        identity: u64,
        plain: Option<alloc::Layout>,
    ) -> Result<Stored, Error> {
        if let Some(cell) = plain
            && let Some(component) = self.engine.declare(world, name, identity, plain)
        {
            return Ok(self.add(name, component, cell, false));
        }
        let component = self.engine.declare(world, name, identity, None).ok_or_else(|| {
            Error::new(
                ErrorKind::Unsupported,
                format!(
                    "{} has no room for another component without a Rust type; bind one to {name}",
                    E::NAME
                ),
            )
        })?;
        Ok(self.add(name, component, alloc::Layout::new::<BoxCell>(), true))
    }
}

#[repr(C)]
pub(crate) struct State<E: Engine> {
    handle: UnsafeCell<Handle>,
    /// Null unless C++ may use the world now.
    pub world: AtomicPtr<E::World>,
    pub world_id: E::WorldId,
    registry: UnsafeCell<Registry<E>>,
    /// The first error that C++ has reported during this loan.
    pub report: Mutex<Option<Error>>,
}

impl<E: Engine> State<E> {
    pub fn allocate(
        world: &mut E::World,
        bindings: Bindings<E>,
        given: bool,
    ) -> Result<NonNull<Self>, Error> {
        let bindings = E::built_in(bindings);
        let mut registry = Registry {
            engine: E::default(),
            components: Vec::new(),
            names: Vec::new(),
            bound: HashMap::new(),
            rust_names: bindings.names,
        };
        for binding in bindings.bound {
            registry.bind(world, binding)?;
        }
        let handle =
            Handle { api: api_of::<E>(), guest: ptr::null_mut(), release_guest: None, given };
        Ok(NonNull::from(Box::leak(Box::new(Self {
            handle: UnsafeCell::new(handle),
            world: AtomicPtr::default(),
            world_id: E::id(world),
            registry: UnsafeCell::new(registry),
            report: Mutex::default(),
        }))))
    }

    /// Frees a lent world's state, or leaves that to its C++ backend if it has one.
    ///
    /// # Safety
    /// `state` must come from [`State::allocate`], and Rust must not use it again.
    pub unsafe fn release(state: *mut Self) {
        // SAFETY: the state is live, and only this thread uses it.
        let Handle { guest, release_guest, .. } = unsafe { (*state).handle.get().read() };
        match release_guest {
            // SAFETY: C++ put the two there together.
            Some(release) => unsafe { release(guest) },
            // SAFETY: it was a Box.
            None => drop(unsafe { Box::from_raw(state) }),
        }
    }

    /// # Safety
    /// `handle` must be that of a live state of this engine.
    #[inline]
    pub unsafe fn of<'a>(handle: *mut Handle) -> &'a Self {
        // SAFETY: the handle is the first field of a repr(C) struct.
        unsafe { &*handle.cast() }
    }

    /// Gives nothing where there is no world to read, or `work` panics.
    ///
    /// # Safety
    /// No other thread may be changing the world, and `work` must not call into C++.
    #[inline]
    pub unsafe fn read<T>(
        &self,
        work: impl FnOnce(&Registry<E>, &E::World) -> Option<T>,
    ) -> Option<T> {
        // SAFETY: the address is there only while the world is lent and no change is under way.
        let world = unsafe { self.world.load(Relaxed).as_ref() }?;
        // SAFETY: only a change writes to the registry.
        contain(|| Ok(work(unsafe { &*self.registry.get() }, world))).ok().flatten()
    }

    /// # Safety
    /// No other thread may be using the world.
    #[inline]
    pub unsafe fn change<T>(
        &self,
        work: impl FnOnce(&mut Registry<E>, &mut E::World) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let address = self.world.load(Relaxed);
        // SAFETY: the address is there only while the world is lent, and is taken away next.
        let world = unsafe { address.as_mut() }.ok_or_else(busy)?;
        self.world.store(ptr::null_mut(), Relaxed);
        // SAFETY: whoever has the world has the registry.
        let outcome = contain(|| work(unsafe { &mut *self.registry.get() }, world));
        self.world.store(address, Relaxed);
        outcome
    }
}

pub(crate) fn busy() -> Error {
    Error::new(ErrorKind::Busy, "Rust is using the world, and hasn't lent it for this call")
}
