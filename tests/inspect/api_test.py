"""What the page can ask and do, on each backend, checked against the game's own view."""

import unittest

from game import AWKWARD, GameTest, eventually


class OnWorld(GameTest):
    backend = "World"

    def setUp(self):
        super().setUp()
        if self.backend not in self.tell("backends").split():
            self.skipTest(f"built without {self.backend}")
        self.tell(f"on {self.backend}")
        self.aurora, self.brisk = self.ship("Aurora"), self.ship("Brisk")

    def set(self, component, *path, **value):
        self.ask("set", entity=self.aurora, component=component, path=path, **value)

    def refuse(self, cause, verb, **body):
        before = self.tell("hash")
        status, reply = self.post(verb, **body)
        self.assertIn(status, (400, 409, 410))
        self.assertIn(cause, reply["error"])
        self.assertEqual(self.tell("hash"), before)

    def add_rocks(self, count):
        self.tell(f"rocks {count}")
        eventually(lambda: self.listing(kind="Rock")["total"] == count)

    def memory(self):
        while (reply := self.ask("memory"))["busy"]:
            pass
        return reply

    def test_shows_every_field_exactly(self):
        pieces = self.ask("entity", entity=self.aurora)["pieces"]
        values = {piece["name"]: piece.get("value") for piece in pieces}
        self.assertEqual(values["serial"], {"input": "number", "text": str(2**64 - 2)})
        self.assertEqual([part["text"] for part in values["position"]["parts"]], ["12.5", "-3.0"])
        self.assertEqual(values["mood"]["options"], ["patrolling", "hunting", "fleeing"])
        self.assertEqual(values["cargo"], {"input": "json", "text": "[3, 5]"})
        self.assertIsNone(values["booster"])

    def test_edits_each_sort_of_value(self):
        self.set("name", text='"12"')
        self.set("position", "y", text="0.1")
        self.set("mood", text="fleeing")
        self.set("target", text=self.brisk)
        self.set("cargo", json="[7]")
        self.set("serial", text=str(2**64 - 3))
        self.set("shield", "charge", text="255")
        expected = {
            "name": r'"\"12\""',
            "position": "{x: 12.5, y: 0.1}",
            "mood": "fleeing",
            "target": self.brisk,
            "cargo": "[7]",
            "serial": str(2**64 - 3),
            "shield": "{charge: 255}",
        }
        printed = self.printed(self.aurora)
        self.assertEqual({name: printed[name] for name in expected}, expected)

    def test_text_with_a_line_end_is_edited_as_json(self):
        self.set("name", json=r'"two\nlines"')
        name = self.ask("entity", entity=self.aurora)["pieces"][0]
        self.assertEqual(name["value"], {"input": "json", "text": r'"two\nlines"'})

    def test_an_edit_recomputes_fields(self):
        self.set("health", text="5")
        self.assertEqual(self.printed(self.aurora)["crippled"], "true")

    def test_a_bad_edit_changes_nothing(self):
        for cause, component, value in [
            ('Ship.health: expected an integer, found "full"', "health", {"text": "full"}),
            ("expected an integer", "health", {"text": "1.5"}),
            ("expected an integer", "health", {"text": ""}),
            ("from 0 to 255", "shield", {"path": ["charge"], "text": "256"}),
            ("out of range for a float", "position", {"path": ["x"], "text": "1e39"}),
            ('did you mean "hunting"', "mood", {"text": "huntin"}),
            ('did you mean "health"', "helth", {"text": "1"}),
            ('no member "z"', "position", {"path": ["z"], "text": "1"}),
            ("no such field", "position", {"json": '{"x": 1, "z": 2}'}),
            ("expected an integer", "cargo", {"json": '[1, 2, "three"]'}),
            ("Ship.cargo", "cargo", {"json": "[1, "}),
            ("there is no entity 0xfff", "target", {"text": "0xfff"}),
            ("no entity has the id", "target", {"json": '"hero"'}),
            ("it is computed", "crippled", {"text": "true"}),
            ("it is absent", "booster", {"path": ["thrust"], "text": "1"}),
            ("give either", "health", {}),
            ("expected a string", "health", {"text": 5}),
            ("no such key", "health", {"txet": "5"}),
        ]:
            with self.subTest(cause):
                self.refuse(cause, "set", entity=self.aurora, component=component, **value)
        self.refuse("expected an entity", "set", entity="hero", component="health", text="1")
        self.refuse("there is no request", "explode")

    def test_adds_and_erases_within_needs(self):
        self.refuse("it needs shield", "add", entity=self.brisk, component="booster")
        self.ask("add", entity=self.aurora, component="booster")
        self.assertEqual(self.printed(self.aurora)["booster"], "{thrust: 2.0}")
        self.refuse("booster needs it", "erase", entity=self.aurora, component="shield")
        self.refuse("the kind requires it", "erase", entity=self.aurora, component="health")
        self.ask("erase", entity=self.aurora, component="booster")
        self.assertEqual(self.printed(self.aurora)["booster"], "none")
        if self.backend == "Tables":
            self.refuse("only its kind's fields", "add", entity=self.aurora, component="Paint")
        else:
            self.ask("add", entity=self.aurora, component="Docked")
            self.assertEqual(self.listing(search="docked")["total"], 1)

    def test_spawns_and_destroys(self):
        made = self.ask("spawn", kind="Ship", fields={"health": 9}, parent=self.brisk)["entity"]
        printed = self.printed(made)
        self.assertEqual((printed["crippled"], printed["(parent)"]), ("true", self.brisk))
        self.assertEqual(self.listing(kind="Ship")["total"], 4)
        self.refuse('did you mean "Ship"', "spawn", kind="Shp")
        self.refuse('did you mean "health"', "spawn", kind="Ship", fields={"helth": 1})
        self.refuse("needs", "spawn", kind="Ship", fields={"booster": {}})
        self.ask("destroy", entity=self.aurora)
        self.assertEqual(self.listing(kind="Ship")["total"], 1)
        self.refuse("there is no entity", "destroy", entity=made)

    def test_edits_the_hierarchy(self):
        family = self.ask("entity", entity=self.aurora)["family"]
        self.assertEqual(family["children"], [{"entity": self.brisk, "kind": "Ship"}])
        self.refuse("set_parent", "parent", entity=self.aurora, parent=self.brisk)
        self.ask("parent", entity=self.brisk, parent="null")
        self.ask("parent", entity=self.aurora, parent=self.brisk)
        self.assertEqual(self.printed(self.brisk)["(children)"], self.aurora)

    def test_a_large_family_is_listed_by_a_search(self):
        self.assertFalse(self.ask("entity", entity=self.aurora)["family"]["more"])
        self.add_rocks(150)
        self.tell(f"adopt {self.brisk}")
        family = self.ask("entity", entity=self.brisk)["family"]
        self.assertEqual((len(family["children"]), family["more"]), (100, True))
        for search, total in {f"= {self.brisk}": 150, "= null": 2, "!= null": 151}.items():
            self.assertEqual(self.listing(search=f"(parent) {search}")["total"], total)
        self.ask("pause")
        self.refuse("an entity or null", "entities", search="(parent) < 0x1")

    def test_says_why_a_large_value_is_fixed(self):
        self.set("name", text="x" * 5000)
        name = self.ask("entity", entity=self.aurora)["pieces"][0]["value"]
        self.assertEqual((name["input"], name["reason"]), ("fixed", "too large to edit"))

    def test_goes_on_serving_when_detached(self):
        self.tell("off")
        self.assertEqual(self.ask("status")["backend"], "")
        for verb in ("entities", "memory", "graph", "globals", "spawn"):
            self.assertEqual(self.post(verb), (409, {"error": "no backend is attached"}))
        self.tell(f"on {self.backend}")
        self.assertEqual(self.listing()["total"], 3)

    def test_edits_resources_and_shares(self):
        self.ask("set", resource="Score", path=["points"], text="-7")
        self.assertEqual(self.tell("score"), "-7")
        self.refuse("may hold a pointer", "erase", resource="Score")
        self.ask("set", share="Gravity", path=["pull"], text="2")
        (gravity,) = [share for share in self.ask("globals")["shares"] if share["present"]]
        self.assertEqual(gravity["value"]["parts"][0]["text"], "2.0")

        pool = {"share": "Gravity", "scope": "pool", "entity": self.aurora}
        if self.backend != "World":
            self.refuse("keeps nothing for its pool", "add", **pool)
            return
        self.ask("add", **pool)
        self.ask("set", path=["pull"], text="3", **pool)
        self.assertEqual(self.printed(self.aurora)["Gravity (pool)"], "{pull: 3.0}")
        self.ask("erase", **pool)
        self.assertNotIn("Gravity (pool)", self.printed(self.aurora))

    def test_an_entity_share_changes_for_that_entity_alone(self):
        first, second = (self.ask("spawn", kind="Rock")["entity"] for _ in range(2))
        self.ask("set", entity=first, component="paint", path=["color"], text="4")
        paints = [self.printed(rock)["paint"] for rock in (first, second)]
        self.assertEqual(paints, ["{color: 4}", "{color: 0}"])

    def test_searches(self):
        self.add_rocks(30)
        for search, total in {
            "AURO": 1,
            "ship": 3,
            "hunt": 1,
            "shield": 1,
            '"<img src"': 1,
            self.brisk: 1,
            f"{self.brisk} health > 20": 0,
            "0xfffff": 0,
            "health < 20": 1,
            "ore>=10 ore<15 paint.color!=0": 4,
            "position.x = 12.5": 1,
            "mood=hunting crippled=true": 1,
            f"target={self.aurora}": 1,
            f"serial={2**64 - 1}": 0,
            "name != brisk": 2,
            "nothing": 0,
            "ore > 10 and ore < 20": 9,
            "ore>10&&ore<20": 9,
            "ore > 10, ore < 20": 9,
            "ore\u00a0≥\t28": 2,
            "ore < 2 OR ore > 27 or brisk": 5,
            "ore<2||ore>27": 4,
            "ship or ore < 5 and ore > 2": 5,
            "(ship or ore < 5) and ore > 2": 2,
            "ship and not shield": 2,
            "ship !(shield or brisk)": 1,
            f"{self.aurora} or {self.brisk}": 2,
            f"ship not {self.brisk.upper()}": 2,
            "ship ((Parent) = NULL)": 2,
            "Ship.health < 20": 1,
            "ship.Position.X = 0": 2,
            "Rock.position.x = 0": 1,
            "Rock.Paint.color = 1": 10,
            "Paint.color = 1": 10,
            "Ship.shield": 1,
            "shield.charge": 1,
            "crippled = True": 1,
            "name = 'Brisk'": 1,
            "name = “brisk”": 1,
            'name != ""': 3,
            '"and"': 0,
            "Gravity.pull > 9": 33,
            "  ": 33,
        }.items():
            self.assertEqual(self.listing(search=search)["total"], total, search)
        self.assertEqual(self.listing(kind="Rock", search=self.brisk)["total"], 0)
        self.ask("pause")
        for cause, search in {
            'did you mean "health"': "helth<3",
            "one of its members": "position>3",
            "expected a value": "health<",
            "expected a word": "<3",
            "can't be compared": "health<low",
            "with = or !=": "name<b",
            'Ship.helth: there is no member "helth"; did you mean "health"': "Ship.helth < 20",
            "Ship.ore: there is no member": "Ship.ore > 1",
            "Ship: name one of its members": "Ship = 1",
            "it is a resource": "Score.points > 1",
            "at the end": "ore > 1 and",
            'ahead of "or ship"': "ore > 1 or or ship",
            'ahead of "< 20"': "ore > 10 < 20",
            "expected a value after =": "health => 20",
            '"1,000"': "ore < 1,000",
            "isn't closed": "(ship or rock",
            "without a (": "ship)",
            '"is" is no comparison': "mood is hunting",
            '"~" is no comparison': "name ~ aur",
            '"health:15" is no comparison': "health:15",
            "over 16 terms": "ship or " * 16 + "rock",
            "over 16 deep": "(" * 20_000,
        }.items():
            self.refuse(cause, "entities", search=search)

    def test_a_search_takes_the_nearest_share(self):
        self.add_rocks(3)
        self.ask("add", share="Paint")
        self.ask("set", share="Paint", path=["color"], text="1")
        self.assertEqual(self.listing(kind="Rock", search="Paint.color = 1")["total"], 1)
        self.assertEqual(self.listing(kind="Ship", search="Paint.color = 1")["total"], 3)

    def test_finds_a_value_as_people_see_it(self):
        self.set("name", text="Éclair Ωμέγας")
        self.set("position", "x", text="0.333333343")
        for search in ("éCLAIR", "ΩΜΈΓΑΣ", "name = 'éclair ωμέγας'", "position.x = 0.33333"):
            self.assertEqual(self.ship(search), self.aurora)
        self.assertEqual(self.listing(search="position.x = 0.33334")["total"], 0)

    def test_takes_numbers_as_people_type_them(self):
        for typed, value in {
            ".5": "0.5",
            "-.25": "-0.25",
            "+7.": "7.0",
            "inf": "Infinity",
            "-INF": "-Infinity",
            "nan": "NaN",
        }.items():
            self.set("position", "y", text=typed)
            self.assertEqual(self.printed(self.aurora)["position"], f"{{x: 12.5, y: {value}}}")
            self.assertEqual(self.ship(f"position.y = {typed}"), self.aurora)
            self.assertEqual(self.listing(search=f"position.y != {value}")["total"], 2)
        self.set("health", text=" +8 ")
        self.assertEqual(self.printed(self.aurora)["health"], "8")
        self.ask("pause")
        y = {"entity": self.aurora, "component": "position", "path": ["y"]}
        for typed in (".", "+", "+-1", "--1", "1.2.", "1,5", "010"):
            self.refuse(f'found "{typed}"', "set", text=typed, **y)
            self.refuse("can't be compared", "entities", search=f"position.y = {typed}")
        self.refuse("can't be compared", "entities", search="health = nan")

    def test_compares_flags_as_the_list_shows_them(self):
        if self.backend != "World":
            self.skipTest("only World is given a Log")
        self.ask("add", entity=self.aurora, component="Log")
        self.set("Log", "faults", text="leak|jam|64")
        for flags, total in {"leak|jam|64": 1, "64|JAM|leak": 1, "69": 1, "leak|jam": 0}.items():
            self.assertEqual(self.listing(search=f"Log.faults = {flags}")["total"], total, flags)
        self.ask("pause")
        for flags in ("leak|", "leak|jim"):
            self.refuse("can't be compared", "entities", search=f"Log.faults = {flags}")

    def test_a_text_that_is_cut_inside_a_character_keeps_its_escapes(self):
        for start in ("", "x"):
            self.set("name", json=f'"\\n{start}{"é" * 3000}"')
            name = self.ask("entity", entity=self.aurora)["pieces"][0]["value"]
            self.assertRegex(name["text"], r'^"\\nx?é+"\.\.\.$')

    def test_searches_all_of_a_long_list_and_says_when_it_gives_up(self):
        if self.backend != "World":
            self.skipTest("only World is given a Log")
        self.tell(f"log {self.aurora}")
        for search, expected in {
            "storm": (1, False),
            "beacon": (1, False),
            "gale": (0, True),
        }.items():
            reply = self.listing(search=search)
            self.assertEqual((reply["total"], reply["inPart"]), expected, search)
        self.ask("erase", entity=self.aurora, component="Log")
        eventually(lambda: not self.listing(search="gale")["inPart"])

    def test_an_edit_is_refused_if_what_it_was_made_from_has_changed(self):
        self.tell(f"load {self.aurora}")
        cargo = {"entity": self.aurora, "component": "cargo", "json": "[1]"}
        self.refuse("the game changed it", "set", was="[3, 5]", **cargo)
        self.ask("set", was="[3, 5, 9]", **cargo)
        self.assertEqual(self.printed(self.aurora)["cargo"], "[1]")

    def test_an_entity_is_destroyed_alone_only_if_it_has_no_descendants(self):
        self.ask("spawn", kind="Rock", parent=self.brisk)
        before = self.tell("hash")
        self.assertEqual(self.ask("destroy", entity=self.aurora, alone=True), {"descendants": 2})
        self.assertEqual(self.tell("hash"), before)
        self.assertEqual(self.ask("destroy", entity=self.ship("img"), alone=True), {})
        self.assertEqual(self.listing()["total"], 3)

    def test_pages_cover_each_entity_once(self):
        self.add_rocks(120)
        pages = [self.listing(offset=offset)["rows"] for offset in (0, 50, 100, 2**64 - 1)]
        self.assertEqual([len(page) for page in pages], [50, 50, 23, 0])
        self.assertEqual(len({row["entity"] for page in pages for row in page}), 123)

    def test_pauses_and_steps(self):
        self.ask("pause")
        before = int(self.tell("frames"))
        for _ in range(3):
            self.assertTrue(self.ask("step")["paused"])
        eventually(lambda: self.ask("status")["frame"] == before + 3)
        self.assertEqual(int(self.tell("frames")), before + 3)
        self.ask("pause", paused=False)
        eventually(lambda: int(self.tell("frames")) > before + 3)

    def test_shows_memory(self):
        self.add_rocks(3000)
        memory = self.memory()
        rocks = memory["archetypes"][0]
        self.assertEqual(memory["measured"], self.backend != "EnTT")
        self.assertEqual(
            (memory["entities"], rocks["kind"], rocks["entities"]), (3003, "Rock", 3000)
        )
        self.assertGreaterEqual(rocks["bytes"], 3000 * 20)
        if self.backend == "World":
            pools = {pool["key"]: pool["entities"] for pool in rocks["pools"]}
            self.assertEqual(pools, {f"paint {{color: {color}}}": 1000 for color in range(3)})
        self.ask("destroy", entity=self.brisk)
        self.assertEqual(self.memory()["entities"], 3002)

    def test_times_systems_and_draws_graphs(self):
        self.add_rocks(100)
        self.ask("step")
        systems = self.ask("profile")["systems"]
        self.assertEqual({system["name"] for system in systems}, {"drag", "move", "scuttle"})
        self.assertTrue(all(system["times"][-1] > 0 for system in systems))
        self.assertIn("scuttle", {event["name"] for event in self.ask("trace")["traceEvents"]})
        nodes = self.ask("graph", schedule=0)["nodes"]
        self.assertEqual([node["title"] for node in nodes], ["drag", "move", "scuttle", AWKWARD])
        self.assertIn("crippled", self.ask("graph", kind="Ship")["dot"])

    def test_refuses_an_edit_that_was_meant_for_another_backend(self):
        old = self.ask("status")["attachment"]
        self.tell("on World")
        self.refuse("another backend", "destroy", entity=self.aurora, attachment=old)

    def test_only_reads_inside_a_query(self):
        self.tell("in_query")
        self.assertEqual(self.ask("entity", entity=self.aurora)["kind"], "Ship")
        self.refuse("inside a query", "destroy", entity=self.aurora)


class OnTables(OnWorld):
    backend = "Tables"


class OnEntt(OnWorld):
    backend = "EnTT"


class WithNoBudget(GameTest):
    budget = 0

    def test_a_search_goes_on_a_slice_at_a_time(self):
        self.tell("rocks 20000")
        totals = []
        while (reply := self.ask("entities", search="ore >= 0"))["partial"]:
            totals.append(reply["total"])
        self.assertEqual(reply["total"], 20000)
        self.assertGreater(len(set(totals)), 15)

    def test_a_handle_is_found_without_a_pass(self):
        aurora = self.ship("Aurora")
        self.tell("rocks 20000")
        eventually(lambda: self.listing()["total"] == 20003)
        reply = self.ask("entities", search=aurora)
        self.assertEqual((reply["partial"], reply["total"]), (False, 1))


class WithASmallBudget(GameTest):
    budget = 0.001

    def test_a_search_goes_on_between_requests(self):
        self.ask("pause")
        self.tell("rocks 200000")
        self.listing()
        bounds = iter(range(1, 10_000))

        def second_reply_is_far_ahead():
            search = f"ore > -{next(bounds)}"
            first = self.ask("entities", search=search)["total"]
            for _ in range(100):
                self.tell("frames")
            return self.ask("entities", search=search)["total"] >= min(20 * first, 200_000)

        eventually(second_reply_is_far_ahead)


class AtAMillion(GameTest):
    backend = "World"

    def test_pages_and_searches(self):
        if self.backend not in self.tell("backends").split():
            self.skipTest(f"built without {self.backend}")
        self.tell(f"on {self.backend}")
        self.ask("pause")
        self.tell("rocks 1000000")
        last = self.listing(kind="Rock", offset=999_990)
        self.assertEqual((last["total"], len(last["rows"])), (1_000_000, 10))
        self.assertEqual(self.listing(search="ore > 999996")["total"], 3)


class AtAMillionOnTables(AtAMillion):
    backend = "Tables"


class AtAMillionOnEntt(AtAMillion):
    backend = "EnTT"


if __name__ == "__main__":
    unittest.main()
