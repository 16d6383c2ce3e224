"""Advice for text that is written without spaces, where the wrong base finds no words."""

import re

# Each language that needs a tokenizer of its own. Japanese also has Chinese characters.
_LETTERS = {
    "ja": "[\u3041-\u30fa]",
    "zh": "[\u3400-\u9fff\U00020000-\U0003ffff]",
    "th": "[\u0e01-\u0e4e]",
    "ko": "[\uac00-\ud7af]",
}
_NAMES = {"ja": "Japanese", "zh": "Chinese", "th": "Thai", "ko": "Korean"}
# A text is in a script if this share of its letters are.
MIN_SHARE = 0.15


def base_advice(language: str, text: str, terms: str) -> str:
    """A sentence on the `--base` that a sample of text or its terms need, or "" if it has one."""
    if language in _LETTERS:
        return ""
    for sample in (text, terms):
        letters = max(sum(map(str.isalpha, sample)), 1)
        for code, pattern in _LETTERS.items():
            if len(re.findall(pattern, sample)) >= MIN_SHARE * letters:
                plain = "" if code == "zh" else ", or blank:zh, which needs no segmenter"
                return (
                    f"This looks like {_NAMES[code]}, whose words the base's {language!r} "
                    f"tokenizer cannot separate. Use --base blank:{code}{plain}."
                )
    return ""
