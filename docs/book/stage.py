"""Lays the course out for MkDocs: stage.py DEMOS STAGE.

The Markdown is written for a git host. The book's copy also gets a timeline from a real run of each
demo, the widgets, a page for each source file that it quotes or links to, and the signatures.
"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from reference import write_reference
from sources import ROOT, lines_quoted, source_page

BOOK = ROOT / "docs/book"
# Code comes first, since a C++ lambda looks like a link.
CODE_OR_LINK = re.compile(r"```.*?```|`[^`]*`|\]\((?!https:|#)([^)#]+)", re.DOTALL)
LISTING = re.compile(r"^```cpp\n// (\S+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
WIDGET = re.compile(r"^<!-- widget: (\S+) -->$", re.MULTILINE)
FIGURE = re.compile(r"^!\[.*\]\((.*\.svg)\)$", re.MULTILINE)
TIMELINE = """
<iframe src="timeline.html" title="A timeline of this demo" loading="lazy"></iframe>

<p><a href="timeline.html">Open this timeline by itself.</a></p>"""
ENDING = ("on-to-netty.md", "glossary.md")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def stage_page(page: Path, pages: Path) -> None:
    def from_here(path: Path) -> str:
        return os.path.relpath(ROOT / path, page.parent)

    def stage_source(source: Path) -> str:
        """Returns the way to its page, without the suffix."""
        copy = Path("source") / source.relative_to(ROOT)
        write(pages / f"{copy}.md", source_page(source))
        return from_here(copy)

    def retarget(link: re.Match[str]) -> str:
        if link[1] is None or link[1].endswith((".md", ".png", ".svg")):
            return link[0]
        return f"]({stage_source((page.parent / link[1]).resolve())}.md"

    def caption(listing: re.Match[str]) -> str:
        name, code = listing.groups()
        runs = ",".join(f"{first}-{last}" for first, last in lines_quoted(code, ROOT / name))
        link = f'<a href="{stage_source(ROOT / name)}.html?lines={runs}">{name}</a>'
        return f'<figcaption class="listing">{link}</figcaption>\n\n```cpp\n{code}```'

    def widget(marker: re.Match[str]) -> str:
        scripts = [from_here(Path(f"assets/widgets/{name}.js")) for name in ("widget", marker[1])]
        tags = "".join(f'<script src="{script}"></script>' for script in scripts)
        return f'<div class="widget" id="{marker[1]}">{tags}</div>'

    text = CODE_OR_LINK.sub(retarget, page.read_text(encoding="utf-8"))
    text = WIDGET.sub(widget, LISTING.sub(caption, text))
    text = FIGURE.sub(r'<div class="figure" tabindex="0" markdown="span">\g<0></div>', text)
    write(pages / page.relative_to(ROOT), text.replace("\n<!-- timeline -->", TIMELINE))


def record_timeline(demos: Path, chapter: str, pages: Path) -> None:
    print(f"Playing {chapter}", flush=True)
    timeline = pages / "chapters" / chapter / "timeline.html"
    command = [str(demos / f"ch{chapter}"), "--trace", str(timeline), "--trace-limit", "100000"]
    said = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300)
    if not timeline.exists():  # the build has skipped this chapter, and the demo says why
        write(timeline, f"<!doctype html><title>No timeline</title><p>{html.escape(said.stdout)}")


def section(title: str, entries: list[str]) -> str:
    """A section of the navigation. An entry may be a section itself."""
    lines = "".join(entries).splitlines()
    return f"  - {json.dumps(title)}:\n" + "".join(f"    {line}\n" for line in lines)


def entry(page: Path) -> str:
    return f"  - {page.relative_to(ROOT)}\n"


def stage_chapter(folder: Path, demos: Path, pages: Path) -> str:
    """Returns its section of the navigation."""
    first, parts = folder / "README.md", sorted(folder.glob("[0-9]-*.md"))
    for page in [first, *parts]:
        stage_page(page, pages)
    shutil.copytree(folder / "figures", pages / folder.relative_to(ROOT) / "figures")
    if "<!-- timeline -->" in first.read_text(encoding="utf-8"):
        record_timeline(demos, folder.name, pages)
    title = first.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
    return section(title, [entry(page) for page in [first, *parts]])


def stage_signatures(pages: Path) -> str:
    """Returns their section of the navigation."""
    parts = [
        section(part, [f"  - signatures/{name}\n" for name in names])
        for part, names in write_reference(pages / "signatures").items()
    ]
    return section("Signatures", ["  - Index: signatures/index.md\n", *parts])


def main(demos: Path, stage: Path) -> None:
    pages = stage / "pages"
    shutil.rmtree(stage, ignore_errors=True)
    ending = [ROOT / "docs" / name for name in ENDING]
    docs = [page for page in sorted(ROOT.glob("docs/*.md")) if page not in ending]
    docs.append(ROOT / "common/README.md")
    for page in [ROOT / "README.md", *ending, *docs]:
        stage_page(page, pages)
    for picture in ROOT.glob("docs/*.png"):
        shutil.copy(picture, pages / "docs")
    shutil.copy(BOOK / "search.md", pages)
    shutil.copytree(BOOK / "assets", pages / "assets")
    shutil.copytree(BOOK / "overrides", stage / "overrides")

    navigation = [stage_chapter(folder, demos, pages) for folder in sorted(ROOT.glob("chapters/*"))]
    navigation += [entry(page) for page in ending]
    navigation += [section("Docs", [entry(page) for page in docs]), stage_signatures(pages)]
    settings = (BOOK / "mkdocs.yml").read_text(encoding="utf-8")
    write(stage / "mkdocs.yml", settings + "".join(navigation))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
