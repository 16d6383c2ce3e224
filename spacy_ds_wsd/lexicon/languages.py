"""The languages that have a spaCy tokenizer and a word list for WordNet 3.0's synsets."""

from typing import NamedTuple


class Language(NamedTuple):
    """codes: ISO 639-3, as the files of the Open Multilingual Wordnet are named."""

    name: str
    codes: tuple[str, ...]


# By spaCy's code. A language that only Wiktionary covers is here if it has 1,000 senses or more.
LANGUAGES = {
    "af": Language("Afrikaans", ("afr",)),
    "ar": Language("Arabic", ("arb",)),
    "az": Language("Azerbaijani", ("aze",)),
    "bg": Language("Bulgarian", ("bul",)),
    "bn": Language("Bengali", ("ben",)),
    "ca": Language("Catalan", ("cat",)),
    "cs": Language("Czech", ("ces",)),
    "da": Language("Danish", ("dan",)),
    "de": Language("German", ("deu",)),
    "el": Language("Greek", ("ell",)),
    "es": Language("Spanish", ("spa",)),
    "et": Language("Estonian", ("est",)),
    "eu": Language("Basque", ("eus",)),
    "fa": Language("Persian", ("fas",)),
    "fi": Language("Finnish", ("fin",)),
    "fo": Language("Faroese", ("fao",)),
    "fr": Language("French", ("fra",)),
    "ga": Language("Irish", ("gle",)),
    "gd": Language("Scottish Gaelic", ("gla",)),
    "he": Language("Hebrew", ("heb",)),
    "hi": Language("Hindi", ("hin",)),
    "hr": Language("Croatian", ("hrv", "hbs")),
    "hu": Language("Hungarian", ("hun",)),
    "hy": Language("Armenian", ("hye",)),
    "id": Language("Indonesian", ("ind",)),
    "is": Language("Icelandic", ("isl",)),
    "it": Language("Italian", ("ita",)),
    "ja": Language("Japanese", ("jpn",)),
    "kmr": Language("Kurdish", ("kur", "kmr")),
    "ko": Language("Korean", ("kor",)),
    "ky": Language("Kyrgyz", ("kir",)),
    "la": Language("Latin", ("lat",)),
    "lb": Language("Luxembourgish", ("ltz",)),
    "lt": Language("Lithuanian", ("lit",)),
    "lv": Language("Latvian", ("lav",)),
    "mk": Language("Macedonian", ("mkd",)),
    "mr": Language("Marathi", ("mar",)),
    "ms": Language("Malay", ("zsm",)),
    "nb": Language("Norwegian Bokmål", ("nob",)),
    "nl": Language("Dutch", ("nld",)),
    "nn": Language("Norwegian Nynorsk", ("nno",)),
    "pl": Language("Polish", ("pol",)),
    "pt": Language("Portuguese", ("por",)),
    "ro": Language("Romanian", ("ron",)),
    "ru": Language("Russian", ("rus",)),
    "sk": Language("Slovak", ("slk",)),
    "sl": Language("Slovenian", ("slv",)),
    "sq": Language("Albanian", ("als",)),
    "sr": Language("Serbian", ("hbs",)),
    "sv": Language("Swedish", ("swe",)),
    "ta": Language("Tamil", ("tam",)),
    "te": Language("Telugu", ("tel",)),
    "th": Language("Thai", ("tha",)),
    "tl": Language("Tagalog", ("tgl",)),
    "tr": Language("Turkish", ("tur",)),
    "uk": Language("Ukrainian", ("ukr",)),
    "ur": Language("Urdu", ("urd",)),
    "vi": Language("Vietnamese", ("vie",)),
    "zh": Language("Chinese", ("cmn",)),
}
