//! Rust types whose bytes C++ may read and write.

use std::mem::MaybeUninit;

use crate::abi::NO_ENTITY;
use crate::layout::{Layout, Leaves};

/// Plain data that can stand for a C++ type. Implement it with [`mirror!`](crate::mirror!).
///
/// # Safety
/// The type must need no drop, and be valid whenever each leaf that it lists holds a value of the
/// type that it names.
pub unsafe trait Mirror: Send + Sync + Sized + 'static {
    /// For a type that is compared as a whole, the name that C++ gives it too.
    fn leaf_name() -> Option<String> {
        None
    }

    /// Adds the fields of any other type.
    fn fields(_leaves: &mut Leaves) {}
}

/// A type that can be bound to a C++ component: a [`Mirror`], or one that
/// [`boxed_mirror!`](crate::boxed_mirror!) has been given.
///
/// # Safety
/// The layout must be true. A boxed type must be a [`Boxed`](crate::Boxed) and nothing else.
pub unsafe trait Bindable: Send + Sync + Sized + 'static {
    /// Whether it is a [`Boxed`](crate::Boxed).
    const BOXED: bool = false;

    /// What C++ is compared with.
    fn layout() -> Layout;
}

/// Lets a struct be bound to a C++ component, or be a field of one that is. List every field; one
/// that has another name in C++ is followed by `as` and that name.
///
/// ```
/// #[repr(C)]
/// struct Position { x: f32, y: f32 }
/// ontic_bridge::mirror!(Position { x, y });
///
/// struct Health(i32); // ontic::Named<"health", int>
/// ontic_bridge::mirror!(Health { 0 as "value" });
/// ```
///
/// A field that is left out is an error:
///
/// ```compile_fail
/// struct Position { x: f32, name: String }
/// ontic_bridge::mirror!(Position { x });
/// ```
#[macro_export]
macro_rules! mirror {
    ($type:ident { $($field:tt $(as $name:literal)?),* $(,)? }) => {
        // SAFETY: the pattern proves that these are all the fields, `field_by` that each is a
        // Mirror, and the assertion that there is nothing to drop.
        unsafe impl $crate::Mirror for $type {
            fn fields(_leaves: &mut $crate::Leaves) {
                const { assert!(!::core::mem::needs_drop::<$type>(), "a mirror can't have a Drop") };
                let _ = |$type { $($field: _),* }: &$type| ();
                $(_leaves.field_by(
                    [$($name,)? stringify!($field)][0],
                    ::core::mem::offset_of!($type, $field),
                    |whole: &$type| &raw const whole.$field,
                );)*
            }
        }
        // SAFETY: the layout is taken from the type itself.
        unsafe impl $crate::Bindable for $type {
            fn layout() -> $crate::Layout {
                $crate::Layout::of::<$type>(<$type as $crate::Mirror>::fields)
            }
        }
    };
}

macro_rules! leaves {
    ($($type:ident)*) => {$(
        // SAFETY: C++ gives this name only to a type with the same values.
        unsafe impl Mirror for $type {
            fn leaf_name() -> Option<String> {
                Some(stringify!($type).into())
            }
        }
    )*};
}
leaves!(bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 EntityRef);

// SAFETY: an array is its elements, one after the other.
unsafe impl<T: Mirror, const N: usize> Mirror for [T; N] {
    fn leaf_name() -> Option<String> {
        T::leaf_name().map(|element| format!("[{element}; {N}]"))
    }

    fn fields(leaves: &mut Leaves) {
        for i in 0..N {
            leaves.descend::<T>(&format!("[{i}]"), i * size_of::<T>());
        }
    }
}

/// An `ontic::Entity`: the bits of one of the engine's entities, or null.
#[repr(transparent)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct EntityRef(pub u64);

impl EntityRef {
    /// Refers to no entity.
    pub const NULL: Self = Self(NO_ENTITY);
}

impl Default for EntityRef {
    fn default() -> Self {
        Self::NULL
    }
}

/// `N` bytes of a C++ value that Rust can't read, make or copy.
#[repr(transparent)]
#[derive(Debug)]
pub struct Opaque<const N: usize>([MaybeUninit<u8>; N]);

// SAFETY: any bytes are valid.
unsafe impl<const N: usize> Mirror for Opaque<N> {
    fn leaf_name() -> Option<String> {
        Some(format!("Opaque<{N}>"))
    }
}

/// `N` bytes that C++ leaves between two fields, where Rust would leave fewer.
#[repr(transparent)]
#[derive(Debug, Clone, Copy)]
pub struct Padding<const N: usize>([MaybeUninit<u8>; N]);

impl<const N: usize> Default for Padding<N> {
    fn default() -> Self {
        Self([MaybeUninit::uninit(); N])
    }
}

// SAFETY: any bytes are valid.
unsafe impl<const N: usize> Mirror for Padding<N> {}

#[cfg(feature = "glam")]
macro_rules! vectors {
    ($element:ident: $($type:ident { $($field:ident)* })*) => {$(
        // SAFETY: glam lays a vector out as these numbers, in this order.
        unsafe impl Mirror for glam::$type {
            fn fields(leaves: &mut Leaves) {
                for (i, name) in [$(stringify!($field)),*].into_iter().enumerate() {
                    leaves.field::<$element>(name, i * size_of::<$element>());
                }
            }
        }
    )*};
}
#[cfg(feature = "glam")]
vectors!(f32: Vec2 { x y } Vec3 { x y z } Vec4 { x y z w } Quat { x y z w });
