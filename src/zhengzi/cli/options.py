"""Options that several commands share."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from zhengzi.scoring.cascade import DOUBT
from zhengzi.scoring.rescoring import WEIGHT

if TYPE_CHECKING:
    from zhengzi.checking.configuration import Configuration
    from zhengzi.corrector import Corrector

_MODEL = "'base', a model folder or the hub name of one."
_PROFILE = "Where the typos come from: 'typing', 'asr' or 'ocr'."

Model = Annotated[str, typer.Option("--model", help=_MODEL)]
Threshold = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        min=0,
        max=1,
        help="The confidence from which an edit is applied. [default: the model's own]",
    ),
]
Threads = Annotated[
    int | None, typer.Option("--threads", min=1, help="CPU threads. [default: every core]")
]
Device = Annotated[str, typer.Option("--device", help="'cpu' or 'cuda'.")]
Profile = Annotated[str, typer.Option("--profile", help=_PROFILE)]
Host = Annotated[str, typer.Option("--host", help="The address to listen on.")]
Port = Annotated[int, typer.Option("--port", min=0, max=65535, help="0 takes any free one.")]
AllowOrigin = Annotated[
    list[str] | None,
    typer.Option(
        "--allow-origin", metavar="ORIGIN", help="A web page that may use the server. Repeatable."
    ),
]


def _list_files(name: str, holds: str) -> Any:
    return typer.Option(name, metavar="FILE", help=f"A file of {holds}. Repeatable.")


Protect = Annotated[list[Path] | None, _list_files("--protect", "words that are never edited")]
Replace = Annotated[list[Path] | None, _list_files("--replace", "wrong words and right ones")]
Terms = Annotated[list[Path] | None, _list_files("--terms", "terms whose misspellings are fixed")]


def _model(name: str, job: str) -> Any:
    return typer.Option(name, metavar="MODEL", help=job)


def _share(name: str, meaning: str, default: float) -> Any:
    return typer.Option(name, min=0, max=1, help=f"{meaning} [default: {default}]")


@dataclasses.dataclass(frozen=True)
class ModelOptions:
    """The options of every command that corrects. One that was not given is None."""

    model: Annotated[str | None, _model("--model", f"{_MODEL} [default: base]")] = None
    threshold: Threshold = None
    profile: Annotated[
        str | None, typer.Option("--profile", help=f"{_PROFILE} [default: typing]")
    ] = None
    protect: Protect = None
    replace: Replace = None
    terms: Terms = None
    slips: Annotated[
        bool | None,
        typer.Option(
            "--slips/--no-slips", help="Also fix extra and missing characters. [default: slips]"
        ),
    ] = None
    screen: Annotated[
        str | None,
        _model("--screen", "A faster model. --model reads only the passages that it doubts."),
    ] = None
    screen_doubt: Annotated[
        float | None,
        _share("--screen-doubt", "The chance of a typo from which a passage is doubted.", DOUBT),
    ] = None
    rescorer: Annotated[
        str | None,
        _model("--rescorer", "A Hugging Face language model, to ask about unsure edits."),
    ] = None
    rescorer_weight: Annotated[
        float | None, _share("--rescorer-weight", "How far the rescorer is believed.", WEIGHT)
    ] = None
    threads: Threads = None
    device: Device = "cpu"

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def load(self) -> "Corrector":
        given = self.given()
        return load_corrector(given.pop("model", "base"), **given)

    def configuration(self, file: Path | None = None, **more: Any) -> "Configuration":
        """The project's configuration, which these options and `more` override."""
        from zhengzi.checking.configuration import Configuration

        keys = {
            f"{name}_files" if isinstance(value, list) else name: value
            for name, value in self.given().items()
            if name not in ("threads", "device")
        }
        return Configuration(file, **keys, **more)


def with_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Spread a command's first parameter, a `ModelOptions`, into options after its own.

    An option that the command declares itself is left to it.
    """
    _, *own = inspect.signature(command).parameters.values()
    shared = dict(inspect.signature(ModelOptions).parameters)
    for parameter in own:
        shared.pop(parameter.name, None)

    @functools.wraps(command)
    def spread(**values: Any) -> None:
        command(ModelOptions(**{name: values.pop(name) for name in shared}), **values)

    parameters = [*own, *shared.values()]
    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread


def load_corrector(
    model: str = "base",
    *,
    protect: Iterable[Path] | None = None,
    replace: Iterable[Path] | None = None,
    terms: Iterable[Path] | None = None,
    **options: Any,
) -> "Corrector":
    """The corrector that the shared options describe."""
    from zhengzi.corrector import Corrector

    return Corrector(model, **read_lists(protect, replace, terms), **options)


def read_lists(
    protect: Iterable[Path] | None, replace: Iterable[Path] | None, terms: Iterable[Path] | None
) -> dict[str, Any]:
    """What the list files hold, as `Corrector` takes it. A later file's rules win."""
    from zhengzi.lexicon import read_replacements, read_words

    return {
        "protect": [word for path in protect or () for word in read_words(path)],
        "replace": dict(rule for path in replace or () for rule in read_replacements(path).items()),
        "terms": [word for path in terms or () for word in read_words(path)],
    }
