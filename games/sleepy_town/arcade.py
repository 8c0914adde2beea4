"""Five nights in the town, which can be lost."""

from pygame import Vector2

from tdg_games.kit.arcade import Run
from tdg_games.kit.rules import Cue
from tdg_games.sleepy_town.people import Citizen
from tdg_games.sleepy_town.rules import TownRules
from tdg_games.sleepy_town.town import LEVEL

MOST_AWAKE = 10  # citizens; further arrivals wait, so that every bubble has room


class NightsRules(TownRules):
    campaign = LEVEL.arcade
    run: Run

    @property
    def health(self) -> float:
        return self.run.health

    @property
    def pace(self) -> float:
        return self.run.speed

    def populate(self, dt: float) -> None:
        if len(self.awake) < MOST_AWAKE and (
            name := self.run.next_arrival(dt, idle=not self.awake)
        ):
            self.wake(kind := LEVEL.kinds[name], self.pick(kind.wishes))
        elif self.run.exhausted and not self.awake:
            self.run.advance()

    def hurt(self, amount: float) -> None:
        self.run.hurt(amount)
        self.cues.append(Cue("hurt", Vector2(self.leopold.place)))

    def heal(self, amount: float) -> None:
        self.run.heal(amount)

    def catch(self, citizen: Citizen) -> None:
        self.settle(citizen.request, success=True)
        self.completed += 1
        if citizen.wishes:
            citizen.request, citizen.lured_until = self.ask(citizen.wishes.pop(0)), 0.0
            citizen.reel()
            # Aim afresh, so that the wait of `NOTICE` applies to the new gesture too.
            self.aimed = None if citizen is self.aimed else self.aimed
            return
        self.put_to_sleep(citizen)
        if citizen.kind.look == "mayor":
            for each in self.awake.copy():
                self.settle(each.request, success=False)
                self.put_to_sleep(each)
            self.run.advance()
