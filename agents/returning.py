"""A caller who has a memory from one call to the next."""

import mesa

from dialogsim.configs.analysis import PopulationSettings


class ReturningCaller(mesa.Agent):
    def __init__(
        self,
        model: mesa.Model,
        settings: PopulationSettings,
        user_type: int,
        error_scale: float,
        patience_scale: float,
    ) -> None:
        super().__init__(model)
        self.settings, self.user_type = settings, user_type
        self.error_scale, self.patience_scale = error_scale, patience_scale
        self.eagerness = 0.0
        self.bad_calls = 0  # in a row
        self.has_left = False

    def calls_today(self) -> bool:
        return bool(self.random.random() < self.settings.call_chance)

    def traits(self) -> tuple[int, float, float, float]:
        """The fields of `Traits`, in order."""
        return self.user_type, self.error_scale, self.patience_scale, self.eagerness

    def remember(self, bad_call: bool) -> None:
        self.eagerness += (1 - self.eagerness) * self.settings.learning
        self.bad_calls = self.bad_calls + 1 if bad_call else 0
        if self.bad_calls >= self.settings.leaves_after:
            self.has_left = True
            self.remove()
