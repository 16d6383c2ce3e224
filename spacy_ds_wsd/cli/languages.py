"""`ds-wsd download` for a language."""

from pathlib import Path

from ..errors import ConfigError
from ..loading import component_of, new_pipeline, save_pipeline
from ..outputs import OutputFolder
from ..pipeline.languages import build_language, install_language, language_folder
from .inputs import files_under
from .options import say


def set_up_language(
    language: str, lexicon: str | None, output: Path | None, overwrite: bool
) -> None:
    if language == "en" and not (lexicon and output):
        raise ConfigError(
            "The English model comes with the package. For its definitions, run: ds-wsd download "
            "wordnet\nFor another English lexicon, give both --lexicon and --output."
        )
    if output is None:
        install_language(language, model := build_language(language, lexicon))
        place, use = language_folder(language), f"--base blank:{language}"
    else:
        target = OutputFolder(output, files_under(lexicon) if lexicon else (), overwrite)
        nlp = new_pipeline(f"blank:{language}")
        component_of(nlp).trained = model = build_language(language, lexicon)
        save_pipeline(nlp, target)
        place, use = output, f"--model {output}"
    licences = ", ".join(f"{name} ({terms})" for name, terms in model.meta["licences"].items())
    say(f"{len(model.ensemble.inventory.lemmas):,} entries from {licences} are in {place}")
    say(f"Try: ds-wsd tag {use}")
