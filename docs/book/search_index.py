"""Writes the text of a built book into its search-index.js: search_index.py BOOK.

It is a script and not JSON, since a page that is opened from disk may load nothing else.
"""

import json
import sys
from dataclasses import asdict, dataclass
from html.parser import HTMLParser
from pathlib import Path

UNSEARCHED = ("source/", "search.html", "404.html")


@dataclass
class Section:
    url: str
    page: str
    heading: str = ""
    prose: str = ""
    code: str = ""


class Sections(HTMLParser):
    """Cuts a page's article at its headings."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url
        self.found: list[Section] = []
        self.inside: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.inside.add(tag)
        if tag in ("h1", "h2", "h3") and "article" in self.inside:
            anchor = "" if tag == "h1" else f"#{dict(attrs)['id']}"
            title = self.found[0].heading if self.found else ""
            self.found.append(Section(self.url + anchor, title))

    def handle_endtag(self, tag: str) -> None:
        self.inside.discard(tag)

    def handle_data(self, data: str) -> None:
        if not self.found or "article" not in self.inside or self.inside & {"script", "figcaption"}:
            return
        section = self.found[-1]
        if self.inside & {"h1", "h2", "h3"}:
            section.heading += data.replace("¶", "")
        elif "pre" in self.inside:
            section.code += data
        else:
            section.prose += data


def main(book: Path) -> None:
    index = []
    for file in sorted(book.rglob("*.html")):
        url = file.relative_to(book).as_posix()
        if not url.startswith(UNSEARCHED) and file.name != "timeline.html":
            sections = Sections(url)
            sections.feed(file.read_text(encoding="utf-8"))
            for section in sections.found:
                index.append({key: " ".join(text.split()) for key, text in asdict(section).items()})
    script = f"window.bookSections = {json.dumps(index)};\n"
    (book / "search-index.js").write_text(script, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
