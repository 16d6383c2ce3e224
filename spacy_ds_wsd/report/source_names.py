"""What the pages call each source of evidence. A title must read well after "because of"."""

from ..evaluation.grading import MOST_FREQUENT

_PLAIN = {
    MOST_FREQUENT: ("Most frequent sense", "Always answers the term's commonest sense."),
    "prior": ("Overall frequency", "Each sense's share of the labels, whatever the context."),
    "frequency": ("Overall frequency", "Each sense's share in SemCor and in present-day text."),
    "convolutions": ("The context", "A small network over nearby words, the sentence and topic."),
    "transformer": ("The sentence's meaning", "How well a transformer finds each sense to fit."),
    "shares": ("Share of your text", "Each sense's share of the unlabelled text."),
    "raw_prior": ("Frequency in your text", "As estimated from the unlabelled text."),
    "cues": ("Your definitions and cues", "Words that the inventory gives for the sense."),
    "glosses": ("Likeness to the definition", "As a multilingual transformer reads the two."),
    "coherence": ("The other words' senses", "How near the sense is to those in the document."),
    "overlap": ("Words of the definitions", "Words that the context shares with a definition."),
    "encoder_definitions": ("The definitions, by meaning", "As a transformer reads them."),
    "definitions": ("The definitions", "How well the context fits each definition and its cues."),
    "mentions": ("Other mentions", "How the same term is used elsewhere in the document."),
    "abbreviations": ("The spelled-out form", "Whether the text spells out the abbreviation."),
    "linear": ("The context as a whole", "One classifier over the words and tags in the context."),
    "topical_words": ("The topic", "Words anywhere in the passage."),
    "near_words": ("Nearby words", "Words within a few places, in any order."),
    "positional_words": ("Neighbouring words", "Which word stands at each place beside it."),
    "positional_tags": ("Neighbouring word classes", "The part of speech at each place beside it."),
    "word_collocations": ("Set phrases", "Runs of words around it."),
    "collocations": ("Set phrases", "Words seen beside this word in each of its senses."),
    "tag_collocations": ("Grammatical patterns", "Runs of parts of speech around it."),
    "dependencies": ("Grammatical relations", "The words that the parse links it to."),
    "propagation": ("Similar examples", "Labels spread to it through unlabelled text."),
    "encoder": ("The sentence's meaning", "A classifier over a transformer's reading of it."),
    "encoder_centroids": ("Likeness to examples", "How near a transformer puts it to each sense."),
}


def plain_source(name: str) -> dict[str, str]:
    """A source that is not listed, such as a plug-in's, is called by its name in the config."""
    spaced = name.replace("_", " ").strip()
    unlisted = spaced[:1].upper() + spaced[1:], "A source of evidence in this model's config."
    title, about = _PLAIN.get(name, unlisted)
    return {"name": name, "title": title, "about": about}
