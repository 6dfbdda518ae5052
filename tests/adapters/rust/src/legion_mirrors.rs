// Mirrors of C++ components, written by Ontic. Change those, and not this.

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}
::ontic_legion::mirror!(Position { x, y });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Debug)]
#[repr(C, align(8))]
pub struct LabelFields {
    pub text: ::ontic_legion::Text<32>,
    pub weight: i32,
}
::ontic_legion::mirror!(LabelFields { text, weight });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Debug)]
#[repr(transparent)]
pub struct Label(pub ::ontic_legion::Boxed<Label>);
::ontic_legion::boxed_mirror!(Label(LabelFields));

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Debug)]
#[repr(C, align(8))]
pub struct ClaimFields {
    pub token: ::ontic_legion::Opaque<8>,
}
::ontic_legion::mirror!(ClaimFields { token });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Debug)]
#[repr(transparent)]
pub struct Claim(pub ::ontic_legion::Boxed<Claim>);
::ontic_legion::boxed_mirror!(Claim(ClaimFields));

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WalkerKind;
::ontic_legion::mirror!(WalkerKind {});

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Asleep;
::ontic_legion::mirror!(Asleep {});

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Mood {
    pub value: u8,
}
::ontic_legion::mirror!(Mood { value });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Debug)]
#[repr(C, align(32))]
pub struct Awkward {
    pub r#type: u8,
    pub _padding_1: ::ontic_legion::Padding<15>,
    pub self_: f64,
    pub ends: [Position; 2],
    pub grid: [[i16; 3]; 2],
    pub maybe: ::ontic_legion::Opaque<8>,
    pub _padding_60: ::ontic_legion::Padding<1>,
    pub mood: u8,
    pub last: bool,
}
::ontic_legion::mirror!(Awkward { r#type as "type", _padding_1, self_ as "self", ends, grid, maybe, _padding_60, mood, last });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Health {
    pub value: i32,
}
::ontic_legion::mirror!(Health { value });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Target {
    pub value: ::ontic_legion::EntityRef,
}
::ontic_legion::mirror!(Target { value });

/// Binds each mirror to its C++ component.
pub fn bindings() -> ::ontic_legion::Bindings {
    ::ontic_legion::Bindings::new()
        .bind::<Position>("Position")
        .bind::<Label>("Label")
        .bind::<Claim>("Claim")
        .bind::<WalkerKind>("Kind<Walker>")
        .bind::<Asleep>("Asleep")
        .bind::<Mood>("Mood")
        .bind::<Awkward>("Awkward")
        .bind::<Health>("health")
        .bind::<Target>("target")
}
