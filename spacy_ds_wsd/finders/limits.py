"""Senses that an inventory allows only in some letter case or part of speech."""

from collections.abc import Collection, Mapping, Sequence

from spacy.tokens import Span

from .atoms import key_of


def word_class(pos: str) -> str:
    """Taggers confuse these pairs too often to keep them apart."""
    return {"PROPN": "NOUN", "AUX": "VERB"}.get(pos, pos)


class Limits:
    """by_sense: for the sense ids that are limited, their `case` and `pos`. Empty allows any.

    verb_forms: words that can only be verbs, such as "shelled". They serve where there are no tags.
    """

    def __init__(
        self, by_sense: Mapping[str, Mapping[str, Sequence[str]]], verb_forms: Collection[str]
    ) -> None:
        self.by_sense = {int(sense): limits for sense, limits in by_sense.items()}
        self.verb_forms = frozenset(verb_forms)

    def rule_out(self, senses: range, span: Span) -> list[bool]:
        """For each of a lemma's senses, whether this mention cannot have it."""
        facts = {"case": _cases(span), "pos": self._classes(span)}
        return [
            any(
                allowed and facts[kind] and facts[kind].isdisjoint(allowed)
                for kind, allowed in self.by_sense.get(sense, {}).items()
            )
            for sense in senses
        ]

    def _classes(self, span: Span) -> set[str]:
        if span[0].pos:
            return {word_class(token.pos_) for token in span}
        is_verb = not self.verb_forms.isdisjoint(key_of(token.text for token in span))
        return {"VERB"} if is_verb else set()


def _cases(span: Span) -> set[str]:
    """A capital after a word in lower case is the word's own. Any other may be the sentence's."""
    letters = "".join(filter(str.isalpha, span.text))
    if not letters[:1].isupper():
        return {"lower"}
    own = span.start > 0 and span.doc[span.start - 1].is_lower
    cases = {"title"} if own else {"title", "lower"}
    return cases | {"upper"} if letters.removesuffix("s").isupper() else cases
