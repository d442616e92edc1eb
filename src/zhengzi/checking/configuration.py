"""Settings, from the nearest `zhengzi.toml` or `[tool.zhengzi]` and from the command line."""

import dataclasses
import difflib
import functools
import os
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pathspec import GitIgnoreSpec

from zhengzi.errors import InputError
from zhengzi.scoring.cascade import DOUBT
from zhengzi.scoring.locating import (
    bundled_models,
    digest,
    language_model_fingerprint,
    model_fingerprint,
)
from zhengzi.scoring.rescoring import WEIGHT
from zhengzi.textfiles import read_text

if TYPE_CHECKING:
    from zhengzi.corrector import Corrector
    from zhengzi.scoring.scorer import Scorer


def _is_words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)


def _is_table_of(is_valid: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, dict) and all(map(is_valid, value.values()))


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _is_share(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "model": (_is_text, "a name or a folder"),
    "screen": (_is_text, "a name or a folder"),
    "screen-doubt": (_is_share, "a number from 0 to 1"),
    "rescorer": (_is_text, "a name or a folder"),
    "rescorer-weight": (_is_share, "a number from 0 to 1"),
    "threshold": (_is_share, "a number from 0 to 1"),
    "profile": (_is_text, 'a name, such as "asr"'),
    "slips": (_is_flag, "true or false"),
    "suggestions": (_is_flag, "true or false"),
    "protect": (_is_words, "a list of words; files go in protect-files"),
    "replace": (_is_table_of(_is_text), "a table of words; files go in replace-files"),
    "terms": (_is_words, "a list of words; files go in terms-files"),
    "protect-files": (_is_words, "a list of files"),
    "replace-files": (_is_words, "a list of files"),
    "terms-files": (_is_words, "a list of files"),
    "exclude": (_is_words, "a list of patterns"),
    "columns": (_is_table_of(_is_words), 'a table such as { "*.csv" = ["text"] }'),
}


@dataclasses.dataclass(frozen=True, eq=False)
class Settings:
    """The fields are the keys of the configuration `file`. Its patterns are relative to `root`."""

    root: Path | None = None
    file: Path | None = None
    model: str = "base"
    screen: str = ""
    screen_doubt: float = DOUBT
    rescorer: str = ""
    rescorer_weight: float = WEIGHT
    threshold: float | None = None
    profile: str = "typing"
    slips: bool = True
    suggestions: bool = False
    protect: Sequence[str] = ()
    replace: Mapping[str, str] = dataclasses.field(default_factory=dict)
    terms: Sequence[str] = ()
    protect_files: Sequence[Path] = ()
    replace_files: Sequence[Path] = ()
    terms_files: Sequence[Path] = ()
    exclude: Sequence[str] = ()
    columns: Mapping[str, Sequence[str]] = dataclasses.field(default_factory=dict)

    def overridden(self, **options: Any) -> "Settings":
        """With the options that are not None. Lists grow, and other values are replaced."""
        given: dict[str, Any] = {
            name: [*getattr(self, name), *value] if isinstance(value, list) else value
            for name, value in options.items()
            if value is not None
        }
        return dataclasses.replace(self, **given)

    def excludes(self, path: Path) -> bool:
        """Word lists are always excluded: a fix would rewrite the typos that they name."""
        return path.resolve() in self.list_files or self._matches(tuple(self.exclude), path)

    def columns_of(self, path: Path) -> Sequence[str]:
        """The columns under the last pattern that matches."""
        chosen = (
            names for p, names in reversed([*self.columns.items()]) if self._matches((p,), path)
        )
        return next(chosen, ())

    @property
    def models(self) -> dict[str, Any]:
        """The arguments of `Corrector` that decide its scorer."""
        names = "model", "screen", "screen_doubt", "rescorer", "rescorer_weight"
        return {name: getattr(self, name) for name in names}

    def corrector(
        self, scorer: "Scorer | None" = None, threads: int | None = None, device: str = "cpu"
    ) -> "Corrector":
        """`scorer` is that of a corrector with the same `models`, if one is loaded already."""
        from zhengzi.corrector import Corrector
        from zhengzi.lexicon import read_replacements, read_words

        listed = (rule for path in self.replace_files for rule in read_replacements(path).items())
        models: dict[str, Any] = {"model": scorer} if scorer else self.models
        return Corrector(
            **models,
            threshold=self.threshold,
            threads=threads,
            device=device,
            profile=self.profile,
            slips=self.slips,
            protect=[*self.protect, *(w for path in self.protect_files for w in read_words(path))],
            replace={**self.replace, **dict(listed)},
            terms=[*self.terms, *(word for path in self.terms_files for word in read_words(path))],
        )

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes whenever the corrector's results may. It loads neither model nor lists."""
        files = "protect", *self.protect_files, "replace", *self.replace_files, "terms"
        options = self.threshold, self.profile, self.slips, self.protect, self.replace, self.terms
        models = (
            model_fingerprint(self.model),
            self.screen and (model_fingerprint(self.screen), self.screen_doubt),
            self.rescorer and (language_model_fingerprint(self.rescorer), self.rescorer_weight),
        )
        return digest(models, options, *files, *self.terms_files)

    @functools.cached_property
    def list_files(self) -> set[Path]:
        return {p.resolve() for p in (*self.protect_files, *self.replace_files, *self.terms_files)}

    def _matches(self, patterns: tuple[str, ...], path: Path) -> bool:
        if not patterns or self.root is None:
            return False
        inside = (real := _absolute(path)).is_relative_to(self.root)
        name = real.relative_to(self.root).as_posix() if inside else real.name
        return _compile(patterns).match_file(name + ("/" if path.is_dir() else ""))


class Configuration:
    """Gives each file the settings of the nearest configuration above it, or those of `file`.

    `options` override them, as in `Settings.overridden`. Each configuration is read once.
    """

    def __init__(self, file: Path | None = None, **options: Any) -> None:
        self._options = options
        self._default = Settings().overridden(**options)
        self._folders: dict[Path, Settings] = {}
        self._chosen = None
        if file is not None:
            if (settings := read_settings(file)) is None:
                raise InputError(f"{file}: has no [tool.zhengzi] table")
            self._chosen = settings.overridden(**options)

    def settings_for(self, path: Path) -> Settings:
        if self._chosen:
            return self._chosen
        passed, settings = [], None
        for folder in _absolute(path).parents:
            passed.append(folder)
            if settings := self._folders.get(folder) or self._read(folder):
                break
        self._folders |= dict.fromkeys(passed, settings or self._default)
        return settings or self._default

    def _read(self, folder: Path) -> Settings | None:
        for file in folder / "zhengzi.toml", folder / "pyproject.toml":
            if os.path.isfile(file) and (settings := read_settings(file)):  # noqa: PTH113
                return settings.overridden(**self._options)
        return None


def read_settings(file: Path) -> Settings | None:
    """None for a pyproject.toml that says nothing of Zhengzi."""
    text, is_shared = read_text(file), file.name == "pyproject.toml"
    if is_shared and "zhengzi" not in text:
        return None
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: not valid TOML ({error})") from None
    if is_shared:
        tools = table.get("tool")
        if not isinstance(tools, dict) or "zhengzi" not in tools:
            return None
        if not isinstance(table := tools["zhengzi"], dict):
            raise InputError(f"{file}: tool.zhengzi must be a table")
    root = _absolute(file).parent
    values = {key.replace("-", "_"): _value(key, value, file, root) for key, value in table.items()}
    return Settings(root, root / file.name, **values)


def _value(key: str, value: Any, file: Path, root: Path) -> Any:
    if key not in _KEYS:
        close = difflib.get_close_matches(key.lower(), _KEYS, 1)
        advice = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(_KEYS)}"
        raise InputError(f"{file}: unknown key {key!r}; {advice}")
    is_valid, expected = _KEYS[key]
    if not is_valid(value):
        raise InputError(f"{file}: {key} must be {expected}")
    if key in ("exclude", "columns"):
        try:
            _compile(tuple(value))
        except (ValueError, re.error) as error:
            raise InputError(f"{file}: {key}: {error}") from None
    if key.endswith("-files"):
        # Path's own methods raise for an unknown user, or for a name that is too long.
        paths = [root / os.path.expanduser(name) for name in value]  # noqa: PTH111
        if absent := [path for path in paths if not os.path.isfile(path)]:  # noqa: PTH113
            raise InputError(f"{file}: {key} names {absent[0]}, which is not a file")
        return paths
    is_model = key in ("model", "screen", "rescorer") and value not in ("", *bundled_models())
    if is_model and os.path.isdir(root / value):  # noqa: PTH112
        return str(root / value)
    return value


def _absolute(path: Path) -> Path:
    """A link to a file belongs to the project that holds the link."""
    return path.parent.resolve() / path.name


@functools.cache
def _compile(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)
