#!/usr/bin/env python3
"""A result's keys and fixed words are named in one place, which agrees with the schema."""
import json
import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
# The folders of src/ that name every key through result/keys.h.
FOLDERS = ["analysis", "api", "report", "result"]
# The second argument of these is a key or a path.
TAKES_A_KEY = re.compile(
    r"pdist_(put_\w+|get\w*|text_is|text_or_empty|members|lookup|items_differ)\(")
TOKEN = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w*\(|[){},]""", re.S)


def macros(text):
    return re.findall(r'^#define (\w+) "(\w+)"$', text, re.M)


def header(name):
    return (SOURCE / "src" / "result" / name).read_text()


def in_schema(keyword):
    """The members of every list or object that stands under `keyword`."""
    found = set()

    def collect(part):
        found.update(part.get(keyword, ()))
        return part

    json.loads((SOURCE / "docs" / "result.schema.json").read_text(), object_hook=collect)
    return found


def literal_keys(code):
    """Each string in a key's place or in a PATH, but for "" and the index of an item."""
    calls = []  # for each bracket that is open, what opened it and how many commas it has had
    for token in TOKEN.findall(code):
        if token[0] == '"':
            opener, commas = next((call for call in reversed(calls) if call[0] != "("), ("", 0))
            is_key = opener == "PATH(" or (TAKES_A_KEY.fullmatch(opener) and commas == 1)
            if is_key and not re.fullmatch(r'"\d*"', token):
                yield token
        elif token == "," and calls:
            calls[-1][1] += 1
        elif token in (")", "}"):
            calls.pop()
        elif token[-1] in "({":
            calls.append([token, 0])


class Keys(unittest.TestCase):
    def test_a_macro_is_named_after_its_text(self):
        for file, prefix in ("keys.h", "KEY_"), ("words.h", "WORD_"):
            names, texts = zip(*macros(header(file)))
            self.assertEqual(list(names), [prefix + text.upper() for text in texts])
            self.assertEqual(len(names), len(set(names)))

    def test_the_header_and_the_schema_have_the_same_keys(self):
        section, = (part for part in header("keys.h").split("/* ---- ")
                    if part.startswith("In the schema"))
        self.assertEqual({key for _, key in macros(section)}, in_schema("properties"))

    def test_every_word_of_the_schema_is_named(self):
        self.assertEqual(in_schema("enum") - {word for _, word in macros(header("words.h"))}, set())

    def test_no_call_takes_a_literal_key(self):
        for folder in FOLDERS:
            files = sorted((SOURCE / "src" / folder).rglob("*.[ch]"))
            self.assertTrue(files, folder)
            self.assertEqual([f"{file.relative_to(SOURCE)}: {key}" for file in files
                              for key in literal_keys(file.read_text(encoding="utf-8"))], [])

    def test_a_literal_key_would_be_found(self):
        code = """pdist_put_text(pdist_put_object(node, "a"), (late ? "b" : KEY_TO), "text");
                  pdist_get_item(list, "", f(',', "text")); /* pdist_get(root, "comment") */
                  const char *path = PATH(KEY_SERIES, "0", "c");"""
        self.assertEqual(list(literal_keys(code)), ['"a"', '"b"', '"c"'])


if __name__ == "__main__":
    unittest.main()
