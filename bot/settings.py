"""Everything that an operator sets in the environment."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from inference.errors import LawbotError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LAWBOT_", env_ignore_empty=True, frozen=True)

    home: Path = user_data_path("lawbot")
    models: Path | None = None
    admins: str = ""
    retention_days: int = Field(30, ge=1)

    def is_admin(self, key: str) -> bool:
        return key in {admin.strip() for admin in self.admins.split(",")}


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own message would repeat the value, which may be a token.
        faults = (f"LAWBOT_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise LawbotError("; ".join(faults)) from None
