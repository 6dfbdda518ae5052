//! The types that cross the boundary. `<ontic/adapters/bridge/abi.hpp>` declares the same ones, and
//! says what each function does. Change both together, and raise [`VERSION`].
#![allow(missing_docs)]

use std::ffi::c_void;
use std::mem::MaybeUninit;

pub const VERSION: u32 = 3;

/// The token of a component that the engine doesn't know.
pub const NO_COMPONENT: u32 = u32::MAX;
/// The bits of no entity.
pub const NO_ENTITY: u64 = u64::MAX;

/// A borrowed array, whose `data` may be null if it is empty.
#[repr(C)]
pub struct Slice<T> {
    data: *const T,
    size: usize,
}

impl<T> Slice<T> {
    pub const fn new(items: &[T]) -> Self {
        Self { data: items.as_ptr(), size: items.len() }
    }

    /// # Safety
    /// The array must live, unchanged, for `'a`.
    pub unsafe fn get<'a>(&self) -> &'a [T] {
        if self.size == 0 {
            return &[];
        }
        // SAFETY: an array with items has their address, and the caller vouches for its life.
        unsafe { std::slice::from_raw_parts(self.data, self.size) }
    }
}

impl Slice<u8> {
    /// # Safety
    /// As for [`Slice::get`].
    pub unsafe fn text(&self) -> String {
        // SAFETY: passed on to the caller.
        String::from_utf8_lossy(unsafe { self.get() }).into_owned()
    }
}

#[repr(C)]
pub struct Failure {
    pub kind: u32,
    pub size: u32,
    pub text: [MaybeUninit<u8>; 504],
}

#[repr(C)]
pub struct Leaf {
    pub path: Slice<u8>,
    pub type_name: Slice<u8>,
    pub offset: usize,
}

#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    Boxed,
    Converted,
}

#[repr(C)]
pub struct Description {
    pub name: Slice<u8>,
    pub leaves: Slice<Leaf>,
    pub size: usize,
    pub alignment: usize,
    pub identity: u64,
    pub form: Form,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Stored {
    pub size: usize,
    pub alignment: usize,
    pub token: u32,
    pub boxed: bool,
}

#[repr(C)]
pub struct BoxType {
    pub name: Slice<u8>,
    pub destroy: unsafe extern "C" fn(*mut c_void),
    pub share: unsafe extern "C" fn(*mut c_void),
    pub copy: Option<unsafe extern "C" fn(*const c_void) -> *mut c_void>,
}

#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    Excluded,
}

#[repr(C)]
pub struct Term {
    pub token: u32,
    pub presence: Presence,
    pub writes: bool,
}

#[repr(C)]
pub struct TableView {
    pub entities: *const u64,
    pub count: usize,
    pub bare: bool,
}

#[repr(C)]
pub struct Part {
    pub cells: *mut u8,
    pub present: *const bool,
    pub token: u32,
}

#[repr(C)]
pub struct Spawn {
    pub parts: Slice<Part>,
    pub entities: *mut u64,
    pub count: usize,
    pub taken: usize,
    pub reserved: bool,
}

/// A world, as C++ is given it.
#[repr(C)]
pub struct Handle {
    pub(crate) api: *const Api,
    pub(crate) guest: *mut c_void,
    pub(crate) release_guest: Option<unsafe extern "C" fn(*mut c_void)>,
    pub(crate) given: bool,
}

type World = *mut Handle;

#[repr(C)]
pub struct Api {
    pub version: u32,
    pub report: unsafe extern "C" fn(World, Slice<u8>),
    pub engine: Slice<u8>,
    pub look_up:
        unsafe extern "C" fn(World, &Description, *mut usize, &mut Stored, &mut Failure) -> bool,
    pub declare: unsafe extern "C" fn(World, &Description, &mut Stored, &mut Failure) -> bool,
    pub alive: unsafe extern "C" fn(World, u64) -> bool,
    pub find: unsafe extern "C" fn(World, u64, u32, bool) -> *mut u8,
    pub next_table: unsafe extern "C" fn(
        World,
        Slice<Term>,
        bool,
        &mut u64,
        &mut TableView,
        *mut *mut u8,
    ) -> bool,
    pub spawn: unsafe extern "C" fn(World, &mut Spawn, &mut Failure) -> bool,
    pub insert: unsafe extern "C" fn(World, u64, u32, *mut u8, &mut bool, &mut Failure) -> bool,
    pub remove: unsafe extern "C" fn(World, u64, u32, &mut Failure) -> bool,
    pub despawn: unsafe extern "C" fn(World, u64, &mut Failure) -> bool,
    pub children: unsafe extern "C" fn(World, u64) -> Slice<u64>,
    pub set_parent: unsafe extern "C" fn(World, u64, u64, usize, &mut Failure) -> bool,
    pub other_components: unsafe extern "C" fn(World, Slice<u32>, *mut u8, usize) -> usize,
    pub component_count: unsafe extern "C" fn(World, u64) -> usize,
    pub close: unsafe extern "C" fn(World),
    pub free: unsafe extern "C" fn(World),
}
