use std::ptr::{self, NonNull};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::Handle;
use crate::bindings::Bindings;
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, contain};
use crate::state::State;

/// Joins one world to C++. It keeps the bindings, and from one loan to the next it keeps what C++
/// has beside the entities, such as its resources.
pub struct Bridge<E: Engine>(NonNull<State<E>>);

// SAFETY: the state is tied to no thread, and Ontic asks the same of a resource.
unsafe impl<E: Engine + Send> Send for Bridge<E> {}
// SAFETY: a shared reference to a bridge can do nothing.
unsafe impl<E: Engine> Sync for Bridge<E> {}

impl<E: Engine> Bridge<E> {
    /// A bridge to a world that Rust owns. Fails if a name or a type is bound twice.
    pub fn new(world: &mut E::World, bindings: Bindings<E>) -> Result<Self, Error> {
        State::allocate(world, bindings, false).map(Self)
    }

    /// Lends the world to C++ while `call` runs; C++ passes the handle to its `borrow`. The error
    /// is the first that C++ returned or threw, or a binding that didn't match.
    pub fn lend<T>(
        &mut self,
        world: &mut E::World,
        call: impl FnOnce(*mut Handle) -> T,
    ) -> Result<T, Error> {
        struct Loan<'a, E: Engine>(&'a State<E>);
        impl<E: Engine> Drop for Loan<'_, E> {
            fn drop(&mut self) {
                self.0.world.store(ptr::null_mut(), Relaxed);
            }
        }

        // SAFETY: the bridge owns the state.
        let state = unsafe { self.0.as_ref() };
        if state.world_id != E::id(world) {
            return Err(Error::new(ErrorKind::Mismatch, "the bridge belongs to another world"));
        }
        let take_report = || state.report.lock().unwrap_or_else(PoisonError::into_inner).take();
        take_report();
        E::settle(world);
        state.world.store(world, Relaxed);
        let loan = Loan(state);
        let value = call(self.0.as_ptr().cast());
        drop(loan);
        take_report().map_or(Ok(value), Err)
    }

    /// Hands a world over for good. C++ passes the handle to the constructor of its `World`.
    pub fn give(mut world: E::World, bindings: Bindings<E>) -> Result<*mut Handle, Error> {
        let state = State::allocate(&mut world, bindings, true)?;
        E::settle(&mut world);
        // SAFETY: it has just been made.
        unsafe { state.as_ref() }.world.store(Box::into_raw(Box::new(world)), Relaxed);
        Ok(state.as_ptr().cast())
    }

    /// [`Bridge::give`] with an empty world and no bindings; null if that fails.
    pub fn give_empty() -> *mut Handle {
        contain(|| Self::give(E::World::default(), Bindings::new())).unwrap_or(ptr::null_mut())
    }

    /// Runs `work` on the world that C++ has, for a Rust function that C++ calls with its
    /// `World::handle()`. A panic becomes an error.
    ///
    /// # Safety
    /// `handle` must be live and of this engine, with no query running on it and no other thread
    /// using it. `work` must not put another world in this one's place.
    pub unsafe fn visit<T>(
        handle: *mut Handle,
        work: impl FnOnce(&mut E::World) -> T,
    ) -> Result<T, Error> {
        // SAFETY: passed on to the caller.
        unsafe {
            State::<E>::of(handle).change(|_, world| {
                let value = work(world);
                E::settle(world);
                Ok(value)
            })
        }
    }
}

impl<E: Engine> Drop for Bridge<E> {
    fn drop(&mut self) {
        // SAFETY: the bridge owns the state.
        unsafe { State::release(self.0.as_ptr()) }
    }
}
