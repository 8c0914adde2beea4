"""Five sieges, in which the box can break."""

from tdg_games.kit.arcade import FULL_HEALTH, Run
from tdg_games.lemarchand.rules import LEVEL, Arm, BoxRules

PUSH_BACK = 0.45  # share of its approach that an arm loses when hit, if it has symbols left


class SiegeRules(BoxRules):
    campaign = LEVEL.arcade
    run: Run

    @property
    def integrity(self) -> float:
        return self.run.health / FULL_HEALTH

    @property
    def symbols(self) -> list[str]:
        return self.run.gestures

    def populate(self, dt: float) -> None:
        if len(self.free_lanes) >= 2 and (name := self.run.next_arrival(dt, idle=not self.arms)):
            kind = LEVEL.kinds[name]
            wishes = self.pick(kind.wishes)
            for _ in range(kind.group):
                self.summon(kind, wishes, kind.seconds / self.run.speed)
        elif self.run.exhausted and not self.arms:
            self.run.advance()
            for symbol in self.symbols:
                self.etch(symbol)

    def strike(self, arm: Arm) -> None:
        super().strike(arm)
        self.run.hurt(arm.kind.blow)

    def answer(self, arm: Arm, success: bool) -> None:
        symbol = arm.request.gesture
        struck = [each for each in self.arms if success and each.request.gesture == symbol]
        for count, each in enumerate(struck, 1):
            self.earn(round(each.kind.points * (2 - each.advance)) * count, each.hand)
            if each.wishes:
                self.settle(each.request, success=True)
                self.etch(each.wishes[0])
                each.request, each.recoil = self.ask(each.wishes.pop(0)), PUSH_BACK
                self.completed += 1
            else:
                self.banish(each, success=True)
        if any(each.is_boss and each not in self.arms for each in struck):
            for each in self.arms.copy():
                self.banish(each, success=False)
            self.run.advance()
        elif success:
            self.replace_symbol(symbol)
