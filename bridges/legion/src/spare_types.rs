//! Legion needs a Rust type for every component, so these stand in for the C++ ones that have none.
//! Each costs compile time, and so there are most of the sizes that are most common.

use std::alloc::Layout;
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

use legion::storage::ComponentTypeId;
use ontic_bridge::BoxCell;

use crate::component::{Operations, Type};

/// `SIZE` bytes, aligned as `A` is.
#[repr(C)]
struct Plain<A, const SIZE: usize, const NUMBER: usize>([A; 0], [MaybeUninit<u8>; SIZE]);

#[repr(transparent)]
struct Boxed<const NUMBER: usize>(BoxCell);

#[repr(align(16))]
struct Wide;

/// Calls `make!(number)` for each number below a power of two.
macro_rules! numbered {
    ($make:ident, [$($number:expr),*]) => { &[$($make!($number)),*] };
    ($make:ident, [$($number:expr),*] $bit:literal $($rest:literal)*) => {
        numbered!($make, [$($number, $number + $bit),*] $($rest)*)
    };
}

macro_rules! plain {
    ($size:literal, $aligned:ty, $($bit:literal)*) => {{
        macro_rules! one {
            ($number:expr) => { Operations::of::<Plain<$aligned, $size, { $number }>>() };
        }
        (Layout::new::<Plain<$aligned, $size, 0>>(), numbered!(one, [0] $($bit)*))
    }};
}

macro_rules! boxed {
    ($number:expr) => {
        Operations::of::<Boxed<{ $number }>>()
    };
}

static PLAIN: [(Layout, &[Operations]); 14] = [
    plain!(0, u8, 1 2 4 8 16 32),
    plain!(1, u8, 1 2 4),
    plain!(2, u16, 1 2),
    plain!(4, u32, 1 2 4 8 16),
    plain!(8, u64, 1 2 4 8 16),
    plain!(12, u32, 1 2 4 8),
    plain!(16, Wide, 1 2 4 8),
    plain!(20, u32, 1 2),
    plain!(24, u64, 1 2 4),
    plain!(28, u32, 1 2),
    plain!(32, Wide, 1 2),
    plain!(40, u64, 1 2),
    plain!(48, Wide, 1 2),
    plain!(64, Wide, 1 2),
];
static BOXED: &[Operations] = numbered!(boxed, [0] 1 2 4 8 16 32);

/// A C++ type.
struct Owner {
    identity: u64,
    name: String,
}

/// For each sort, boxes last, the C++ types that have been given its spares. It is the process's
/// and not a world's, because Legion moves entities between worlds by their Rust types.
static OWNERS: Mutex<[Vec<Owner>; PLAIN.len() + 1]> =
    Mutex::new([const { Vec::new() }; PLAIN.len() + 1]);

/// See `Engine::declare`.
pub(crate) fn spare_type(name: &str, identity: u64, plain: Option<Layout>) -> Option<Type> {
    let (sort, size, types) = match plain {
        Some(wanted) => {
            let fits = |(cell, _): &(Layout, _)| {
                cell.size() == wanted.size() && cell.align() >= wanted.align()
            };
            let sort = PLAIN.iter().position(fits)?;
            (sort, wanted.size(), PLAIN[sort].1)
        }
        None => (PLAIN.len(), size_of::<BoxCell>(), BOXED),
    };
    let owners = &mut OWNERS.lock().unwrap_or_else(PoisonError::into_inner)[sort];
    let number = owners.iter().position(|owner| owner.identity == identity).unwrap_or(owners.len());
    let operations = types.get(number)?;
    if number == owners.len() {
        owners.push(Owner { identity, name: name.into() });
    }
    Some(Type::new(operations, size))
}

/// The name of the C++ type that has this spare, in whichever world it was declared.
pub(crate) fn owner_of(id: ComponentTypeId) -> Option<String> {
    let owners = OWNERS.lock().unwrap_or_else(PoisonError::into_inner);
    let sorts = PLAIN.iter().map(|(_, types)| *types).chain([BOXED]);
    let mut given = sorts.zip(owners.iter()).flat_map(|(types, owners)| types.iter().zip(owners));
    given.find(|(operations, _)| (operations.id)() == id).map(|(_, owner)| owner.name.clone())
}
