"""A tiny fight straight on the engine. Every die must be given, and every given die rolled."""

from bot.dice import GivenDice
from bot.importers import read_sheet
from bot.rules import actions, engine
from bot.rules.events import Remarked
from bot.rules.fight import Answer, Fight
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import read_ability
from bot.rules.sheets.options import new_character


class Arena:
    def __init__(self, system, **rules):
        self.fight = Fight(
            system, rules=HouseRules().but({k.rstrip("_"): v for k, v in rules.items()})
        )
        self.events = []

    def __getitem__(self, name):
        return self.fight.named(name)

    def pc(self, name, **options):
        return self.npc(name, owner=1, **options)

    def npc(self, name, count=1, side=None, area=None, master=None, owner=None, **options):
        typed = {key.rstrip("_"): value for key, value in options.items()}
        character = new_character(name, read_sheet(typed).options, pc=owner is not None)
        return self.do(actions.Enlist(character, count, side, area, master, owner))

    def do(self, action, *faces):
        return self._step(engine.act, action, faces)

    def answer(self, choice, *faces):
        return self._step(engine.answer, Answer(choice), faces)

    def attack(self, by, target, *faces, **how):
        return self.do(actions.Attack(by.split("+"), target, **how), *faces)

    def hit(self, target, *faces, **how):
        return self.do(actions.Hit([target], **how), *faces)

    def next(self, *faces):
        return self.do(actions.Next(), *faces)

    def engage(self, one, *others):
        for other in others:
            self.do(actions.Engage(one, other))
        return self

    def move(self, fighter, area, *faces, **how):
        return self.do(actions.Move([fighter], area, **how), *faces)

    def give(self, fighter, name, **options):
        return self.do(actions.Give([fighter], read_ability({"name": name, **options})))

    def art(self, fighter, name):
        return self.do(actions.Give([fighter], Ability(name, "art")))

    def use(self, by, ability, targets, *faces):
        return self.do(actions.Use(by, ability, targets.split("+") if targets else []), *faces)

    def condition(self, fighter, name, **does):
        return self.do(actions.SetCondition(fighter, name, **does))

    def policy(self, fighter, **answers):
        return self.do(actions.SetPolicy([fighter], answers))

    @property
    def asked(self):
        question = self.fight.question
        return question and (question.kind, question.fighter)

    @property
    def choices(self):
        return self.fight.question.choices

    @property
    def remarks(self):
        return [event.remark for event in self.events if isinstance(event, Remarked)]

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def _step(self, step, what, faces):
        dice = _Strict(faces)
        self.fight, self.events = step(self.fight, what, dice)
        assert not dice.spare, f"not rolled: {list(dice.spare)}"
        return self


class _Strict(GivenDice):
    def roll(self, sides):
        assert self.spare, f"an unexpected d{sides} was rolled"
        return super().roll(sides)
