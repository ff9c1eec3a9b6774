import os

import pytest
from hypothesis import settings as hypothesis_settings

from bot.dialogue import Dialogue
from bot.settings import Settings
from index.store import Store
from tests.miniature import build_bundle
from tests.talking import HOUSING
from training.statutes import shared_folder, statute

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in os.environ:
        if name.startswith("LAWBOT_") and name not in ("LAWBOT_SHARED", "LAWBOT_CACHE"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("bundle"))


@pytest.fixture
def settings(tmp_path, bundle, monkeypatch):
    monkeypatch.setenv("LAWBOT_CACHE", str(bundle.with_name("cache")))
    return Settings(home=tmp_path / "home", models=bundle)


@pytest.fixture
def dialogue(settings):
    return Dialogue(settings)


@pytest.fixture(scope="session")
def civil_code():
    if not (shared_folder() / "statutes").exists():
        pytest.skip("the statutes are absent: set LAWBOT_SHARED")
    return statute("jp-civil-2020")


@pytest.fixture
def housing(settings):
    """A dialogue on the Housing Code, whose admin is telegram:9."""
    Store(settings.home).add([HOUSING])
    return Dialogue(settings.model_copy(update={"admins": "telegram:9, slack:T1:U1"}))
