use std::alloc;
use std::any::type_name;

use crate::engine::{Engine, Stores};
use crate::layout::Layout;
use crate::mirror::Bindable;

pub(crate) struct Binding<E: Engine> {
    pub name: String,
    pub rust_name: &'static str,
    pub layout: Layout,
    pub cell: alloc::Layout,
    pub component: fn(&mut E::World) -> E::Component,
}

/// Says which Rust type stands for which C++ component. One that isn't listed is stored all the
/// same, where Rust can't name it.
pub struct Bindings<E: Engine>(pub(crate) Vec<Binding<E>>);

impl<E: Engine> Default for Bindings<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: Engine> Bindings<E> {
    /// An empty list.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Binds `T` to the component with this name: its `name<>` or identifier, a field's name for an
    /// `ontic::Named`, or `Kind<Player>`. The two are compared when C++ first uses it.
    #[must_use]
    pub fn bind<T: Bindable>(self, name: &str) -> Self
    where
        E: Stores<T>,
    {
        // SAFETY: Bindable vouches for the layout, and Stores for the component.
        unsafe { self.bind_unchecked::<T>(name, T::layout(), E::component) }
    }

    /// For a type from another crate.
    ///
    /// # Safety
    /// `layout` must be true of `T` as [`Bindable`] asks, and `component` must give the one of `T`.
    #[must_use]
    pub unsafe fn bind_unchecked<T>(
        mut self,
        name: &str,
        layout: Layout,
        component: fn(&mut E::World) -> E::Component,
    ) -> Self {
        let cell = alloc::Layout::new::<T>();
        self.0.push(Binding {
            name: name.into(),
            rust_name: type_name::<T>(),
            layout,
            cell,
            component,
        });
        self
    }
}
