"""The little English grammar that look-up needs."""

import re

PARTS_OF_SPEECH = {
    "noun": ("n",),
    "verb": ("v", "vt", "vi"),
    "adjective": ("a", "s", "adj"),
    "adverb": ("r", "adv"),
}
WORD = re.compile(r"\w+(?:['-]\w+)*")
# An ending, and what the bare word may have had in its place.
ENDINGS = [("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", ""), ("ed", "e")]
ENDINGS += [("ing", ""), ("ing", "e")]
DOUBLED = re.compile(r"(.+)(.)\2(?:ed|ing)")


def part_of_speech(name: str) -> str:
    """The full name for one of the usual short forms. Any other name is only tidied."""
    name = name.strip(" .").lower()
    return next((full for full, short in PARTS_OF_SPEECH.items() if name in short), name)


def words_in(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("’", "'"))


def announced_part(description: str) -> str | None:
    """`a ...` describes a noun, and `to ...` a verb."""
    first = description.split(None, 1)[0].casefold()
    return {"a": "noun", "an": "noun", "the": "noun", "to": "verb"}.get(first)


def forms(word: str) -> set[str]:
    """The word, and what it could be an inflection of."""
    found = {word.removesuffix(old) + new for old, new in ENDINGS if word.endswith(old)}
    if doubled := DOUBLED.fullmatch(word):
        found.add(doubled[1] + doubled[2])
    return {word, word.removesuffix("'s")} | {form for form in found if len(form) > 2}
