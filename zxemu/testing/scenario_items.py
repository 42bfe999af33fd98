"""Scenario files as pytest collects them: one test for each model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from zxemu.errors import ZxError
from zxemu.testing.artefacts import file_name, shown_path
from zxemu.testing.booting import models_to_run
from zxemu.testing.scenario import Pictures, follow, start_machine
from zxemu.testing.scenario_file import Scenario, read_scenario
from zxemu.testing.session import CHOSEN_MODELS, LEFT_OUT, artefact_folder, compile_in_view, cover


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            scenario = read_scenario(self.path, shown_path(self.path))
        except ZxError as error:
            raise self.CollectError(str(error)) from None
        models = models_to_run(scenario.models, self.config.stash[CHOSEN_MODELS])
        for model in models or (None,):
            item = ScenarioItem.from_parent(
                self, name=scenario.title(model), scenario=scenario, model=model
            )
            if scenario.models and not models:
                item.add_marker(LEFT_OUT)
            yield item


class ScenarioItem(pytest.Item):
    def __init__(self, *, scenario: Scenario, model: str | None, **node: Any) -> None:
        super().__init__(**node)
        self._scenario, self._model = scenario, model

    def runtest(self) -> None:
        if self._model:  # otherwise it is not known yet which core is needed
            compile_in_view(self.config, self._model)
        zx = start_machine(self._scenario, self._model, self.config.getoption("--zx-addon"))
        cover(self, zx)
        update, folder = self.config.getoption("--zx-update"), artefact_folder(self.config)
        follow(self._scenario, zx, Pictures(update, folder, file_name(self.nodeid)))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, ZxError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
