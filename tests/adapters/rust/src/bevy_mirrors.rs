// Mirrors of C++ components, written by Ontic. Change those, and not this.

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Clone, Copy, Debug)]
#[repr(C)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}
::ontic_bevy::mirror!(Position { x, y });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Debug)]
#[repr(C, align(8))]
pub struct LabelFields {
    pub text: ::ontic_bevy::Text<32>,
    pub weight: i32,
}
::ontic_bevy::mirror!(LabelFields { text, weight });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Debug)]
#[component(clone_behavior = Custom(::ontic_bevy::clone_boxed::<Self>))]
#[repr(transparent)]
pub struct Label(pub ::ontic_bevy::Boxed<Label>);
::ontic_bevy::boxed_mirror!(Label(LabelFields));

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(Debug)]
#[repr(C, align(8))]
pub struct ClaimFields {
    pub token: ::ontic_bevy::Opaque<8>,
}
::ontic_bevy::mirror!(ClaimFields { token });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Debug)]
#[component(clone_behavior = Custom(::ontic_bevy::clone_boxed::<Self>))]
#[repr(transparent)]
pub struct Claim(pub ::ontic_bevy::Boxed<Claim>);
::ontic_bevy::boxed_mirror!(Claim(ClaimFields));

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Clone, Copy, Debug)]
#[repr(C)]
pub struct WalkerKind;
::ontic_bevy::mirror!(WalkerKind {});

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Clone, Copy, Debug)]
#[repr(C)]
pub struct Asleep;
::ontic_bevy::mirror!(Asleep {});

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Clone, Copy, Debug)]
#[repr(C)]
pub struct Mood {
    pub value: u8,
}
::ontic_bevy::mirror!(Mood { value });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Debug)]
#[component(clone_behavior = Custom(::ontic_bevy::clone_plain::<Self>))]
#[repr(C, align(32))]
pub struct Awkward {
    pub r#type: u8,
    pub _padding_1: ::ontic_bevy::Padding<15>,
    pub self_: f64,
    pub ends: [Position; 2],
    pub grid: [[i16; 3]; 2],
    pub maybe: ::ontic_bevy::Opaque<8>,
    pub _padding_60: ::ontic_bevy::Padding<1>,
    pub mood: u8,
    pub last: bool,
}
::ontic_bevy::mirror!(Awkward { r#type as "type", _padding_1, self_ as "self", ends, grid, maybe, _padding_60, mood, last });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Clone, Copy, Debug)]
#[repr(C)]
pub struct Health {
    pub value: i32,
}
::ontic_bevy::mirror!(Health { value });

#[allow(dead_code, missing_docs, non_snake_case, clippy::upper_case_acronyms)]
#[derive(::ontic_bevy::Component, Clone, Copy, Debug)]
#[repr(C)]
pub struct Target {
    pub value: ::ontic_bevy::EntityRef,
}
::ontic_bevy::mirror!(Target { value });

/// Binds each mirror to its C++ component.
pub fn bindings() -> ::ontic_bevy::Bindings {
    ::ontic_bevy::Bindings::new()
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
