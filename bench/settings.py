"""The base of everything that has settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Each annotated class attribute is a typed setting, which `--set name=value` changes."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)
