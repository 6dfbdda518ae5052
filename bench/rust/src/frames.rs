//! The two frames of race/frames.hpp, for Bevy: cached queries, run without a schedule, over whole
//! columns and marking nothing as changed.

use bevy_ecs::prelude::{Component, World};

use crate::workload::{
    Burning, Digest, Health, Position, Velocity, advance, health_of, position_of, velocity_of,
};

const DELTA: f32 = 1.0 / 64.0;
const WIDTH: u32 = 320;
const HEIGHT: u32 = 240;

#[derive(Component)]
struct Acceleration([f32; 3]);
#[derive(Component)]
struct Lifetime(f32);

#[derive(Component)]
struct Place(f32, f32);
#[derive(Component)]
struct Heading(f32, f32);
#[derive(Component)]
struct Mind {
    clock: f64,
    dice: u32,
    ticks: i32,
    restless: bool,
}
#[derive(Component)]
struct Role(u8);
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Rising,
    Living,
    Fallen,
}
#[derive(Component)]
struct Life {
    points: i32,
    most: i32,
    stage: Stage,
}
#[derive(Component)]
struct Harm {
    attack: i32,
    armour: i32,
}
#[derive(Component)]
struct Glyph(u8);

impl Mind {
    fn roll(&mut self) -> u32 {
        self.dice ^= self.dice << 13;
        self.dice ^= self.dice >> 17;
        self.dice ^= self.dice << 5;
        self.dice
    }
}

type System = Box<dyn FnMut(&mut World, &mut [u16])>;

struct Frame {
    world: World,
    screen: Vec<u16>,
    systems: Vec<System>,
    mixed: bool,
}

/// A system from its written components, its read ones, and what it does to one entity.
macro_rules! system {
    ($world:ident, $screen:pat, [$($w:ident: $W:ty),*], [$($r:ident: $R:ty),*], $body:expr) => {{
        let mut query = $world.query::<($(&mut $W,)* $(&$R,)*)>();
        Box::new(move |world: &mut World, $screen: &mut [u16]| {
            for ($(mut $w,)* $($r,)*) in query.contiguous_iter_mut(world).unwrap() {
                $(let $w = $w.bypass_change_detection();)*
                // Columns that are known to be equally long need no bounds checks.
                let count = [$($w.len(),)* $($r.len(),)*][0];
                $(let $w = &mut $w[..count];)*
                $(let $r = &$r[..count];)*
                for row in 0..count {
                    $(let $w = &mut $w[row];)*
                    $(let $r = &$r[row];)*
                    $body
                }
            }
        }) as System
    }};
}

fn plain_frame(world: &mut World, count: usize) -> Vec<System> {
    world.spawn_batch((0..count).map(|i| {
        let change = Acceleration([0.0, -0.25, 0.125]);
        let fire = Burning((i % 32) as i32);
        (position_of(i), velocity_of(i), change, health_of(i), fire, Lifetime(0.0))
    }));
    vec![
        system!(world, _, [by: Velocity], [change: Acceleration], {
            by.0 = [by.0[0] + change.0[0], by.0[1] + change.0[1], by.0[2] + change.0[2]];
        }),
        system!(world, _, [by: Velocity], [], by.0 = by.0.map(|part| part * 0.96875)),
        system!(world, _, [at: Position], [by: Velocity], advance(at, by)),
        system!(world, _, [life: Lifetime], [], life.0 += DELTA),
        system!(world, _, [health: Health], [fire: Burning], health.0 -= fire.0),
        system!(world, _, [fire: Burning], [], fire.0 = (fire.0 - 1).max(0)),
        system!(world, _, [health: Health], [], health.0 = (health.0 + 2).min(50_000)),
    ]
}

fn spawn_character(world: &mut World, i: u64) {
    let bits = ((i + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    let number = |shift: u32, below: u32| ((bits >> shift) % below) as i32;
    let mut entity = world.spawn((
        Place(number(0, 400) as f32, number(9, 300) as f32),
        Heading(1.0, 1.0),
        Mind { clock: 0.0, dice: bits | 1, ticks: number(3, 10), restless: false },
        Role(number(5, 3) as u8),
        Life { points: number(7, 12), most: 4 + number(11, 12), stage: Stage::Rising },
        Harm { attack: number(13, 10), armour: number(17, 6) },
        Glyph(b' '),
    ));
    let lacks = (i + 1).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40;
    if lacks.is_multiple_of(4) {
        entity.remove::<Place>();
    }
    if (lacks / 4).is_multiple_of(4) {
        entity.remove::<Heading>();
    }
    if (lacks / 16).is_multiple_of(4) {
        entity.remove::<Mind>();
    }
}

fn mixed_frame(world: &mut World, count: usize) -> Vec<System> {
    (0..count as u64).for_each(|i| spawn_character(world, i));
    vec![
        system!(world, _, [at: Place], [heading: Heading], {
            *at = Place(at.0 + heading.0 * DELTA, at.1 + heading.1 * DELTA);
        }),
        system!(world, _, [mind: Mind], [], {
            mind.ticks = (mind.ticks + 1) % 1_000_000;
            mind.clock += f64::from(DELTA);
            mind.restless = !mind.restless;
            mind.roll();
        }),
        system!(world, _, [heading: Heading, mind: Mind], [at: Place], {
            if mind.ticks % 10 == 0 {
                let far = (mind.roll() % 17) as f32 - 7.0;
                let near = (mind.roll() % 6) as f32;
                *heading = if at.0 > at.1 { Heading(far, near) } else { Heading(near, far) };
            }
        }),
        system!(world, _, [life: Life], [], {
            if life.stage == Stage::Fallen {
                (life.points, life.stage) = (life.most, Stage::Rising);
            } else {
                life.stage = if life.points <= 0 { Stage::Fallen } else { Stage::Living };
            }
        }),
        system!(world, _, [life: Life], [harm: Harm], {
            if life.points > 0 && harm.attack > harm.armour {
                life.points = (life.points - harm.attack + harm.armour).max(0);
            }
        }),
        system!(world, _, [glyph: Glyph], [role: Role, life: Life], {
            glyph.0 = match (life.stage, role.0) {
                (Stage::Rising, _) => b'^',
                (Stage::Fallen, _) => b'+',
                (Stage::Living, 0) => b'v',
                (Stage::Living, 1) => b'm',
                (Stage::Living, _) => b'H',
            };
        }),
        system!(world, screen, [], [at: Place, glyph: Glyph], {
            // SAFETY: no place is NaN or anywhere near the limits of an `i32`.
            let [x, y] = [at.0, at.1].map(|part| unsafe { part.to_int_unchecked::<i32>() } as u32);
            if x < WIDTH && y < HEIGHT {
                let cell = &mut screen[(y * WIDTH + x) as usize];
                *cell = cell.wrapping_add(glyph.0.into());
            }
        }),
    ]
}

#[unsafe(no_mangle)]
extern "C" fn frame_create(count: usize, mixed: bool) -> Box<Frame> {
    let mut world = World::new();
    let systems =
        if mixed { mixed_frame(&mut world, count) } else { plain_frame(&mut world, count) };
    Box::new(Frame { world, screen: vec![0; (WIDTH * HEIGHT) as usize], systems, mixed })
}

#[unsafe(no_mangle)]
extern "C" fn frame_run(frame: &mut Frame) {
    for system in &mut frame.systems {
        system(&mut frame.world, &mut frame.screen);
    }
}

/// Gives the digest, and drops the world.
#[unsafe(no_mangle)]
extern "C" fn frame_finish(mut frame: Box<Frame>) -> u64 {
    let world = &mut frame.world;
    let mut all = Digest((1..).zip(&frame.screen).map(|(i, &cell)| i * u64::from(cell)).sum());
    if !frame.mixed {
        let mut query = world.query::<(&Position, &Velocity, &Health, &Burning, &Lifetime)>();
        for (at, by, health, fire, life) in query.iter(world) {
            let ([x, y, z], [u, v, w]) = (at.0.map(f64::from), by.0.map(f64::from));
            all.add_numbers(&[x, y, z, u, v, w, health.0.into(), fire.0.into(), life.0.into()]);
        }
        return all.0;
    }
    for at in world.query::<&Place>().iter(world) {
        all.add_numbers(&[at.0.into(), at.1.into()]);
    }
    for heading in world.query::<&Heading>().iter(world) {
        all.add_numbers(&[heading.0.into(), heading.1.into(), 0.0]);
    }
    for mind in world.query::<&Mind>().iter(world) {
        all.add_numbers(&[mind.clock, mind.dice.into(), mind.ticks.into(), mind.restless.into()]);
    }
    for (life, glyph) in world.query::<(&Life, &Glyph)>().iter(world) {
        let stage = life.stage as u8;
        all.add_numbers(&[life.points.into(), life.most.into(), stage.into(), glyph.0.into()]);
    }
    all.0
}
