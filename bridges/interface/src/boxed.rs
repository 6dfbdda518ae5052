//! C++ values that can't be moved with `memcpy`. The engine's column holds a pointer to each.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Deref;

use crate::abi::{BoxType, Slice};
use crate::error::{Error, ErrorKind};
use crate::mirror::Mirror;

/// Owns one C++ value, and destroys it when it is dropped. Only C++ makes these.
#[repr(C)]
#[derive(Debug)]
pub struct BoxCell {
    value: *mut c_void,
    of: *const BoxType,
}

impl BoxCell {
    fn of(&self) -> &BoxType {
        // SAFETY: it is a constant of the code that made the value.
        unsafe { &*self.of }
    }

    /// A cell with a copy of the value. It fails if C++ can't make one.
    pub fn try_clone(&self) -> Result<Self, Error> {
        // SAFETY: the name is a constant too.
        let name = || unsafe { self.of().name.text() };
        let copy = self.of().copy.ok_or_else(|| {
            let message = format!(
                "Ontic doesn't know how to copy {}; if it has a copy constructor, specialise \
                 ontic::bevy::copyable for it, and if not, bind it and deny it in the cloner",
                name()
            );
            Error::new(ErrorKind::Unsupported, message)
        })?;
        // SAFETY: the value is alive and of that type, and the function is noexcept.
        let value = unsafe { copy(self.value) };
        if value.is_null() {
            let message = format!("the copy constructor of {} threw", name());
            return Err(Error::new(ErrorKind::Failed, message));
        }
        Ok(Self { value, of: self.of })
    }

    /// A cell that takes the value over once this one is dropped.
    ///
    /// # Safety
    /// No other thread may be using this cell, and neither may be written through until then.
    pub unsafe fn successor(&self) -> Self {
        // SAFETY: the value is alive and of that type, and the rest is passed on to the caller.
        unsafe { (self.of().share)(self.value) };
        Self { value: self.value, of: self.of }
    }
}

// SAFETY: Ontic asks of a component that any thread may destroy it, and that several may read it.
unsafe impl Send for BoxCell {}
// SAFETY: as above.
unsafe impl Sync for BoxCell {}

impl Drop for BoxCell {
    fn drop(&mut self) {
        // SAFETY: the cell owns the value, and the function is noexcept.
        unsafe { (self.of().destroy)(self.value) }
    }
}

/// A Rust component that is one [`Boxed`]. Implement it with [`boxed_mirror!`](crate::boxed_mirror!).
pub trait BoxedMirror {
    /// The mirror of the C++ value.
    type Fields: Mirror;
}

/// The C++ value of the component `C`. Its fields can be read through `*`.
#[repr(transparent)]
#[derive(Debug)]
pub struct Boxed<C>(BoxCell, PhantomData<fn(C) -> C>);

impl<C: BoxedMirror> Boxed<C> {
    /// The fields, for writing.
    ///
    /// # Safety
    /// No [`Opaque`](crate::Opaque) or [`Text`] among them may be moved, swapped or overwritten.
    pub unsafe fn get_mut(&mut self) -> &mut C::Fields {
        // SAFETY: as for `deref`, and the cell is the value's one owner.
        unsafe { &mut *self.0.value.cast() }
    }
}

impl<C: BoxedMirror> Deref for Boxed<C> {
    type Target = C::Fields;

    fn deref(&self) -> &C::Fields {
        // SAFETY: C++ makes a C only after its type has been found to match these fields.
        unsafe { &*self.0.value.cast() }
    }
}

/// Lets `struct Label(Boxed<Label>)` be bound to a C++ component that isn't trivially copyable.
/// The second type mirrors that component's fields.
///
/// ```
/// use ontic_bridge::{Boxed, Text};
///
/// #[repr(C, align(8))]
/// struct LabelFields { text: Text<32> }
/// ontic_bridge::mirror!(LabelFields { text });
///
/// struct Label(Boxed<Label>);
/// ontic_bridge::boxed_mirror!(Label(LabelFields));
/// ```
#[macro_export]
macro_rules! boxed_mirror {
    ($type:ident($fields:ty)) => {
        impl $crate::BoxedMirror for $type {
            type Fields = $fields;
        }
        // SAFETY: the pattern and the assertion prove that the type is one Boxed and no more.
        unsafe impl $crate::Bindable for $type {
            const BOXED: bool = true;

            fn layout() -> $crate::Layout {
                const { assert!(size_of::<$type>() == size_of::<$crate::BoxCell>()) };
                let _: fn($type) -> $crate::Boxed<$type> = |$type(cell)| cell;
                $crate::Layout::boxed::<$fields>()
            }
        }
    };
}

unsafe extern "C" {
    fn ontic_bridge_text(string: *const c_void) -> Slice<u8>;
}

/// A `std::string`, which is `N` bytes big. Reading it needs the C++ library `ontic::bridge`.
#[repr(transparent)]
#[derive(Debug)]
pub struct Text<const N: usize>([MaybeUninit<u8>; N]);

impl<const N: usize> Text<N> {
    /// Its characters, which need not be UTF-8.
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: a Text is only ever a live std::string in a box, which can't change while it is
        // borrowed.
        unsafe { ontic_bridge_text(std::ptr::from_ref(self).cast()).get() }
    }
}

// SAFETY: any bytes are valid, and C++ gives this name only to a std::string.
unsafe impl<const N: usize> Mirror for Text<N> {
    fn leaf_name() -> Option<String> {
        Some(format!("Text<{N}>"))
    }
}
