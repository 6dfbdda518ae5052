//! What a Rust type looks like inside, and whether a C++ type looks the same.

use std::collections::HashMap;

use crate::abi::{Description, Form};
use crate::mirror::Mirror;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Leaf {
    path: String,
    type_name: String,
    offset: usize,
}

/// Collects a type's innermost fields, each with its path, type and offset.
#[derive(Default)]
pub struct Leaves {
    found: Vec<Leaf>,
    path: String,
    offset: usize,
}

impl Leaves {
    /// Adds a field of the type that is being described.
    pub fn field<T: Mirror>(&mut self, name: &str, offset: usize) {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.descend::<T>(&format!("{dot}{}", name.trim_start_matches("r#")), offset);
    }

    /// [`Leaves::field`], where only a function that reaches the field tells its type.
    #[doc(hidden)]
    pub fn field_by<S, T: Mirror>(&mut self, name: &str, offset: usize, _: fn(&S) -> *const T) {
        self.field::<T>(name, offset);
    }

    pub(crate) fn descend<T: Mirror>(&mut self, step: &str, offset: usize) {
        let before = self.path.len();
        self.path.push_str(step);
        self.offset += offset;
        match T::leaf_name() {
            Some(type_name) => {
                self.found.push(Leaf { path: self.path.clone(), type_name, offset: self.offset });
            }
            None => T::fields(self),
        }
        self.offset -= offset;
        self.path.truncate(before);
    }
}

/// A Rust type, as it is compared with a C++ component.
#[derive(Debug, Clone)]
pub struct Layout {
    size: usize,
    alignment: usize,
    pub(crate) boxed: bool,
    leaves: Vec<Leaf>,
}

impl Layout {
    /// The layout of a `T` with the fields that `describe` adds.
    pub fn of<T>(describe: impl FnOnce(&mut Leaves)) -> Self {
        let mut leaves = Leaves::default();
        describe(&mut leaves);
        Self {
            size: size_of::<T>(),
            alignment: align_of::<T>(),
            boxed: false,
            leaves: leaves.found,
        }
    }

    /// The layout of a box that points at a `T`.
    pub fn boxed<T: Mirror>() -> Self {
        Self { boxed: true, ..Self::of::<T>(T::fields) }
    }

    /// Gives the offset in Rust of each of the C++ type's leaves, or says how the two differ.
    ///
    /// # Safety
    /// The arrays that `theirs` refers to must be live.
    pub(crate) unsafe fn compare(&self, theirs: &Description) -> Result<Vec<usize>, String> {
        match (theirs.form == Form::Boxed, self.boxed) {
            (true, false) => {
                return Err(
                    "it isn't trivially copyable in C++, so Rust must hold it as Boxed".into()
                );
            }
            (false, true) => return Err("it is plain data in C++, and Boxed in Rust".into()),
            _ => {}
        }
        let converted = theirs.form == Form::Converted;
        let mut left: HashMap<_, _> = self.leaves.iter().map(|leaf| (&leaf.path, leaf)).collect();
        let mut offsets = Vec::new();
        // SAFETY: passed on to the caller.
        for leaf in unsafe { theirs.leaves.get() } {
            // SAFETY: as above.
            let (path, type_name) = unsafe { (leaf.path.text(), leaf.type_name.text()) };
            let ours = left
                .remove(&path)
                .ok_or_else(|| format!("the field `{path}` is missing in Rust"))?;
            if ours.type_name != type_name {
                return Err(format!(
                    "the field `{path}` is {type_name} in C++ and {} in Rust",
                    ours.type_name
                ));
            }
            if !converted && ours.offset != leaf.offset {
                return Err(format!(
                    "the field `{path}` is at offset {} in C++ and {} in Rust; use #[repr(C)] and the same order",
                    leaf.offset, ours.offset
                ));
            }
            offsets.push(ours.offset);
        }
        if let Some(extra) = self.leaves.iter().find(|leaf| left.contains_key(&leaf.path)) {
            return Err(format!("the field `{}` is missing in C++", extra.path));
        }
        if !converted && self.size != theirs.size {
            return Err(format!("its size is {} in C++ and {} in Rust", theirs.size, self.size));
        }
        if !converted && self.size != 0 && self.alignment != theirs.alignment {
            return Err(format!(
                "its alignment is {} in C++ and {} in Rust",
                theirs.alignment, self.alignment
            ));
        }
        Ok(offsets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::{self, Slice};
    use crate::{Bindable, mirror};

    #[repr(C)]
    struct Point {
        x: f32,
        y: f32,
    }
    mirror!(Point { x, y });

    #[repr(C)]
    struct Trail {
        r#type: u32,
        ends: [Point; 2],
        fade: [[u8; 2]; 2],
    }
    mirror!(Trail { r#type, ends, fade });

    fn compare<T: Bindable>(
        form: Form,
        size: usize,
        alignment: usize,
        leaves: &[(&str, &str, usize)],
    ) -> Result<Vec<usize>, String> {
        let text = |text: &str| Slice::new(text.as_bytes());
        let leaves: Vec<_> = leaves
            .iter()
            .map(|&(path, name, offset)| abi::Leaf {
                path: text(path),
                type_name: text(name),
                offset,
            })
            .collect();
        let theirs = Description {
            name: text("T"),
            leaves: Slice::new(&leaves),
            size,
            alignment,
            identity: 0,
            form,
        };
        // SAFETY: the arrays are the locals above.
        unsafe { T::layout().compare(&theirs) }
    }

    const X: (&str, &str, usize) = ("x", "f32", 0);
    const Y: (&str, &str, usize) = ("y", "f32", 4);

    #[test]
    fn nested_fields_and_arrays_have_paths() {
        let leaves = [
            ("type", "u32", 0),
            ("ends[0].x", "f32", 4),
            ("ends[0].y", "f32", 8),
            ("ends[1].x", "f32", 12),
            ("ends[1].y", "f32", 16),
            ("fade", "[[u8; 2]; 2]", 20),
        ];
        assert_eq!(compare::<Trail>(Form::Plain, 24, 4, &leaves), Ok(vec![0, 4, 8, 12, 16, 20]));
    }

    #[test]
    fn each_difference_is_named() {
        let fault = |form, size, alignment, leaves| {
            compare::<Point>(form, size, alignment, leaves).unwrap_err()
        };
        assert_eq!(
            fault(Form::Plain, 8, 4, &[X, ("y", "i32", 4)]),
            "the field `y` is i32 in C++ and f32 in Rust"
        );
        assert!(
            fault(Form::Plain, 8, 4, &[("y", "f32", 0), ("x", "f32", 4)])
                .starts_with("the field `y` is at offset 0 in C++ and 4 in Rust")
        );
        assert_eq!(
            fault(Form::Plain, 8, 4, &[X, ("z", "f32", 4)]),
            "the field `z` is missing in Rust"
        );
        assert_eq!(fault(Form::Plain, 4, 4, &[X]), "the field `y` is missing in C++");
        assert_eq!(fault(Form::Plain, 16, 4, &[X, Y]), "its size is 16 in C++ and 8 in Rust");
        assert_eq!(fault(Form::Plain, 8, 8, &[X, Y]), "its alignment is 8 in C++ and 4 in Rust");
        assert!(fault(Form::Boxed, 8, 4, &[X, Y]).contains("Boxed"));
    }

    #[test]
    fn a_conversion_needs_only_names_and_types() {
        assert_eq!(
            compare::<Point>(Form::Converted, 32, 16, &[("y", "f32", 0), ("x", "f32", 16)]),
            Ok(vec![4, 0])
        );
    }
}
