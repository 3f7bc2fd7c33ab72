"""snippets.py OUTPUT.cxx: turn the C++ in README.md and Documentation/ into one GoogleTest case a page."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]


class Snippet(NamedTuple):
    line: int
    code: str


def find_snippets(language: str) -> dict[Path, list[Snippet]]:
    """Return the fenced blocks of each page that has any in this language."""
    pages: dict[Path, list[Snippet]] = {}
    for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("Documentation/*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(rf"^( *)```{language}\n(.*?)^\1```$", text, re.MULTILINE | re.DOTALL):
            code = re.sub(f"(?m)^{block[1]}", "", block[2])
            pages.setdefault(page, []).append(Snippet(text.count("\n", 0, block.start(2)) + 1, code))
    return pages


def translation_unit() -> str:
    include = re.compile("^#include.*", re.MULTILINE)
    includes, cases = {'#include "Given.h"'}, []
    for page, snippets in find_snippets("cpp").items():
        body = ""
        for line, code in snippets:
            # A snippet may leave out the headers of the classes that it names.
            headers = [f"itk{name}.h" for name in re.findall(r"itk::(Accel\w+)", code)]
            includes.update(f'#include "{name}"' for name in headers if (CHECKOUT / "include" / name).exists())
            includes.update(include.findall(code))
            # The scopes nest, so that a snippet may use the names of those above it, or declare them again.
            body += f'{{\n#line {line} "{page.relative_to(CHECKOUT).as_posix()}"\n{include.sub("", code)}'
        body += "}" * len(snippets)
        name = page.stem
        cases.append(f"namespace {name} {{ using {name}Page = Given; TEST_F({name}Page, Runs) {{ {body} }} }}")
    return "\n".join([*sorted(includes), *cases, ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(translation_unit(), encoding="utf-8")
