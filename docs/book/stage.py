"""Lays the course out for MkDocs: stage.py DEMOS STAGE.

The Markdown is written for a git host. The book's copy also gets a timeline from a real run of each
demo, a page for each source file or folder that it links to, and the headers' signatures.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from reference import write_reference

ROOT = Path(__file__).resolve().parents[2]
# Code comes first, since a C++ lambda looks like a link.
CODE_OR_LINK = re.compile(r"```.*?```|`[^`]*`|\]\((?!https:|#)([^)#]+)", re.DOTALL)
TIMELINE = """
<iframe src="timeline.html" title="A timeline of this demo" loading="lazy"></iframe>

<p><a href="timeline.html">Open this timeline by itself.</a></p>"""


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def listing(source: Path) -> str:
    """A page that shows a file, or each file of a folder."""
    page = f"---\nsearch:\n  exclude: true\n---\n\n# {source.relative_to(ROOT)}\n"
    for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
        if file.is_file():
            heading = f"\n## {file.relative_to(source)}\n" if source.is_dir() else ""
            page += f"{heading}\n````{file.suffix[1:]}\n{file.read_text(encoding='utf-8')}````\n"
    return page


def stage_page(page: Path, pages: Path) -> None:
    def retarget(link: re.Match[str]) -> str:
        if link[1] is None:
            return link[0]
        source = (page.parent / link[1]).resolve()
        if source.suffix in (".md", ".png"):
            return link[0]
        copy = Path("source") / f"{source.relative_to(ROOT)}.md"
        write(pages / copy, listing(source))
        return "](" + os.path.relpath(ROOT / copy, page.parent)

    text = CODE_OR_LINK.sub(retarget, page.read_text(encoding="utf-8"))
    write(pages / page.relative_to(ROOT), text.replace("\n<!-- timeline -->", TIMELINE))


def record_timeline(demos: Path, chapter: str, pages: Path) -> None:
    print(f"Playing {chapter}", flush=True)
    timeline = pages / "chapters" / chapter / "timeline.html"
    command = [str(demos / f"ch{chapter}"), "--trace", str(timeline), "--trace-limit", "100000"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=300)


def stage_signatures(pages: Path) -> str:
    """Returns their section of the navigation."""
    section = "  - Signatures:\n      - Index: signatures/index.md\n"
    for part, names in write_reference(pages / "signatures").items():
        section += f"      - {part}:\n"
        section += "".join(f"          - signatures/{name}\n" for name in names)
    return section


def main(demos: Path, stage: Path) -> None:
    pages = stage / "pages"
    shutil.rmtree(stage, ignore_errors=True)
    lessons = sorted(ROOT.glob("chapters/*/README.md"))
    docs = [*sorted(ROOT.glob("docs/*.md")), ROOT / "common/README.md"]
    for page in [ROOT / "README.md", *lessons, *docs]:
        stage_page(page, pages)
    for picture in ROOT.glob("docs/*.png"):
        shutil.copy(picture, pages / "docs")
    for lesson in lessons:
        record_timeline(demos, lesson.parent.name, pages)

    settings = (ROOT / "docs/book/mkdocs.yml").read_text(encoding="utf-8")
    for title, section in (("Chapters", lessons), ("Docs", docs)):
        settings += f"  - {title}:\n" + "".join(f"      - {p.relative_to(ROOT)}\n" for p in section)
    write(stage / "mkdocs.yml", settings + stage_signatures(pages))
    shutil.copy(ROOT / "docs/book/book.css", pages)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
