//! Checks that the counted code does its work. These are the cases of ../work_test.cpp.

use ontic_by_hand::components::*;

/// The cases, for a module that has an engine's operations, and `count`, `only` and `reload`.
macro_rules! cases {
    () => {
        /// One of each kind. No two numbers are alike, and all differ with `round`.
        fn army(round: i32, target: Option<Entity>) -> [Kind; 4] {
            let unit = |place: i32| {
                let n = round * 100 + place * 20;
                Unit {
                    identity: Identity { number: n as u32, life: n as u32 + 1, team: n as u8 + 2 },
                    position: Position { x: n as f32 + 3.5, y: n as f32 + 4.5 },
                    velocity: Velocity { x: n as f32 + 5.5, y: n as f32 + 6.5 },
                    wounds: Wounds { taken: n + 7 },
                    health: Health(n + 8),
                    speed: Speed(n as f32 + 9.5),
                    target: Target(target),
                }
            };
            let weapon = |place: i32| {
                let n = round * 100 + place * 20;
                Weapon { reach: n as f32 + 10.5, damage: n + 11, period: n as u32 + 12 }
            };
            let shield = (round == 0).then_some(Shield { left: 53 });
            [
                Kind::Soldier { unit: unit(0), weapon: weapon(0) },
                Kind::Archer { unit: unit(1), weapon: weapon(1) },
                Kind::Knight { unit: unit(2), weapon: weapon(2), shield },
                Kind::Healer { unit: unit(3), remedy: Remedy { strength: round * 100 + 70 } },
            ]
        }

        #[test]
        fn a_spawn_makes_the_engines_components() {
            let mut world = World::default();
            let ids = army(0, None).map(|kind| spawn(&mut world, kind));
            assert_eq!(count::<Position>(&mut world), 4);
            assert_eq!(count::<Weapon>(&mut world), 3);
            assert_eq!(only::<Shield>(&mut world), ids[2]);
            assert_eq!(only::<Remedy>(&mut world), ids[3]);
            assert_eq!(ids.map(|id| read(&world, id)), army(0, None).map(Some));
        }

        #[test]
        fn an_update_writes_every_field_and_takes_or_gives_a_shield() {
            let mut world = World::default();
            let ids = army(0, None).map(|kind| spawn(&mut world, kind));
            for (kinds, shields) in [(army(1, Some(ids[1])), 0), (army(0, None), 1)] {
                for (id, kind) in ids.into_iter().zip(kinds) {
                    update(&mut world, id, kind);
                }
                assert_eq!(ids.map(|id| read(&world, id)), kinds.map(Some));
                assert_eq!(count::<Shield>(&mut world), shields);
            }
        }

        #[test]
        fn a_load_gives_back_the_units_their_targets_and_the_score() {
            for round in [0, 1] {
                let mut world = World::default();
                let [.., healer] = army(round, None);
                let target = spawn(&mut world, healer);
                for &kind in &army(round, Some(target))[..3] {
                    spawn(&mut world, kind);
                }

                let (mut loaded, score) = reload(&mut world, Score { deaths: [5, 1 << 40] });
                assert_eq!(score, Score { deaths: [5, 1 << 40] });
                assert_eq!(count::<Position>(&mut loaded), 4);
                let target = only::<IsHealer>(&mut loaded);
                assert_eq!(read(&loaded, target), Some(healer));
                let others = [only::<IsSoldier>, only::<IsArcher>, only::<IsKnight>];
                for (find, kind) in others.into_iter().zip(army(round, Some(target))) {
                    let id = find(&mut loaded);
                    assert_eq!(read(&loaded, id), Some(kind));
                }
            }
        }
    };
}

mod on_bevy {
    use super::*;
    use bevy_ecs::prelude::*;
    use ontic_by_hand::on_bevy::*;

    fn count<C: Component>(world: &mut World) -> usize {
        world.query::<&C>().iter(world).count()
    }

    fn only<C: Component>(world: &mut World) -> Entity {
        world.query_filtered::<Entity, With<C>>().single(world).unwrap()
    }

    fn reload(world: &mut World, score: Score) -> (World, Score) {
        world.insert_resource(score);
        let mut loaded = World::new();
        loaded.spawn_batch([(); 9]); // so that the old ids would be wrong
        load(&mut loaded, &save(world).unwrap()).unwrap();
        let score = *loaded.resource();
        (loaded, score)
    }

    cases!();
}

mod on_legion {
    use super::*;
    use legion::{Entity, IntoQuery, Resources, World, storage::Component};
    use ontic_by_hand::on_legion::*;

    fn count<C: Component>(world: &mut World) -> usize {
        <&C>::query().iter(world).count()
    }

    fn only<C: Component>(world: &mut World) -> Entity {
        assert_eq!(count::<C>(world), 1);
        *<(Entity, &C)>::query().iter(world).next().unwrap().0
    }

    fn reload(world: &mut World, score: Score) -> (World, Score) {
        let mut resources = Resources::default();
        resources.insert(score);
        let text = save(world, &resources).unwrap();
        let (mut loaded, mut resources) = (World::default(), Resources::default());
        load(&mut loaded, &mut resources, &text).unwrap();
        (loaded, resources.remove().unwrap())
    }

    cases!();
}
