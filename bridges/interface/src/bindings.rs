use std::alloc;
use std::any::{TypeId, type_name};
use std::collections::HashMap;

use crate::engine::{Engine, Stores};
use crate::layout::Layout;
use crate::mirror::Bindable;

/// Whether this is the name of a kind's tag.
pub fn is_kind_tag(name: &str) -> bool {
    name.starts_with("Kind<")
}

pub(crate) struct Binding<E: Engine> {
    pub name: String,
    pub rust_name: &'static str,
    pub layout: Layout,
    pub cell: alloc::Layout,
    pub component: fn(&mut E::World) -> E::Component,
}

/// Says which Rust type stands for which C++ component. One that isn't listed is stored all the
/// same, where Rust can't name it.
pub struct Bindings<E: Engine> {
    pub(crate) bound: Vec<Binding<E>>,
    pub(crate) names: HashMap<TypeId, String>,
}

impl<E: Engine> Default for Bindings<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: Engine> Bindings<E> {
    /// An empty list.
    pub fn new() -> Self {
        Self { bound: Vec::new(), names: HashMap::new() }
    }

    /// Binds `T` to the component with this name: its `name<>` or identifier, a field's name for an
    /// `ontic::Named`, or `Kind<Player>`. The two are compared when C++ first uses it.
    #[must_use]
    pub fn bind<T: Bindable>(self, name: &str) -> Self
    where
        E: Stores<T>,
    {
        let component = if is_kind_tag(name) { E::kind_tag } else { E::component };
        // SAFETY: Bindable vouches for the layout, and Stores for the component.
        unsafe { self.bind_unchecked::<T>(name, T::layout(), component) }
    }

    /// Says what a component that only Rust uses is called in the error of a save, and so in
    /// `SaveOptions::leave_out`. Types may share a name. A type keeps its first, or its binding's.
    #[must_use]
    pub fn name<T: 'static>(mut self, name: &str) -> Self {
        self.names.entry(TypeId::of::<T>()).or_insert_with(|| name.into());
        self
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
        self.bound.push(Binding {
            name: name.into(),
            rust_name: type_name::<T>(),
            layout,
            cell,
            component,
        });
        self
    }
}
