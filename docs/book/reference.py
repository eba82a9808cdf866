"""Writes the public headers' signatures as Markdown: reference.py FOLDER.

There is an index, and a page for each header in an include/eddy folder.
"""

import re
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from declarations import Class, Declaration, read_headers

ROOT = Path(__file__).resolve().parents[2]
INTRODUCTION = """# Signatures

This is what the public headers declare, made from them and their comments. Every name is in the
namespace `eddy`. A header that is not part of `eddy::eddy` says what to link.

A type from `eddy::detail` may appear in a signature, but you never need name it. The comment says
what to pass.
"""


def header_folders() -> list[Path]:
    """In the order of the course."""
    patterns = ("common/include/eddy", "chapters/*/include/eddy", "common/tools/*/include/eddy")
    return [folder for pattern in patterns for folder in sorted(ROOT.glob(pattern))]


def part_of(header: Path) -> str:
    """The chapter or the folder that a header comes from."""
    return header.parents[2].relative_to(ROOT).as_posix().removeprefix("chapters/")


def anchor(name: str) -> str:
    """The one that MkDocs gives to a heading."""
    return re.sub(r"\W", "", name).lower()


def is_for_users(declaration: Declaration) -> bool:
    """A few members are public only for another layer's sake, and their comment says so."""
    is_internal = "detail::" in declaration.name or "for the library" in declaration.comment.lower()
    return declaration.access == "public" and not is_internal


def paragraphs(declarations: list[Declaration]) -> Iterator[list[Declaration]]:
    """Groups them as their header does: a comment covers what follows, up to an empty line."""
    group: list[Declaration] = []
    for each in declarations:
        if group:
            lines = each.header.read_text(encoding="utf-8").splitlines()
            between = lines[group[-1].line:each.line]
            if each.comment or each.header != group[-1].header or "" in between:
                yield group
                group = []
        group.append(each)
    if group:
        yield group


def entry(group: list[Declaration]) -> str:
    code = "\n".join(each.signature for each in group)
    comment = "".join(f"> {line}".rstrip() + "\n" for line in group[0].comment.splitlines())
    return f"\n```cpp\n{code}\n```\n" + (f"\n{comment}" if comment else "")


def entries(declarations: list[Declaration]) -> str:
    return "".join(map(entry, paragraphs(declarations)))


class Reference:
    def __init__(self) -> None:
        self.classes, others = read_headers(header_folders())
        self.others = sorted(filter(is_for_users, others), key=lambda each: each.line)

    def is_shown(self, name: str) -> bool:
        outer = name.rpartition("::")[0]
        if outer in self.classes and not self.is_shown(outer):
            return False
        return is_for_users(self.classes[name].head)

    def link(self, name: str) -> str:
        return f"[`{name}`]({self.classes[name].head.header.stem}.md#{anchor(name)})"

    def ancestors(self, child: Class) -> Iterator[Class]:
        for base in child.bases:
            if parent := self.classes.get(base.split("<")[0]):
                yield parent
                yield from self.ancestors(parent)

    def shown_bases(self, child: Class) -> Iterator[str]:
        """An internal base gives way to its own bases."""
        for base in child.bases:
            if "detail::" not in base.split("<")[0]:
                yield f"public {base}"
            elif parent := self.classes.get(base.split("<")[0]):
                yield from self.shown_bases(parent)

    def inherited(self, child: Class) -> str:
        """What each base adds. Virtual functions are only named, since a handler has so many."""
        page = ""
        hidden = {member.name for member in child.members}
        for base in self.ancestors(child):
            own = base.head.name.rpartition("::")[2]
            members = [
                member
                for member in filter(is_for_users, base.members)
                if member.name not in hidden | {own, f"~{own}", "operator="}
            ]
            hidden |= {member.name for member in base.members}
            if not self.is_shown(base.head.name):
                members = [each for each in members if not each.signature.startswith("using ")]
                page += "\n### Inherited\n" + entries(members) if members else ""
            elif members:
                page += f"\n### From {self.link(base.head.name)}\n"
                virtuals = dict.fromkeys(f"`{each.name}`" for each in members if each.is_virtual)
                page += f"\nVirtual: {', '.join(virtuals)}.\n" if virtuals else ""
                page += entries([member for member in members if not member.is_virtual])
        return page

    def for_subclasses(self, shown: Class) -> str:
        """Only a handler's protected members are for users. The others are for the layers."""
        if "ChannelHandler" not in [each.head.name for each in (shown, *self.ancestors(shown))]:
            return ""
        members = [
            member
            for member in shown.members
            if member.access == "protected" and " override" not in member.signature
        ]
        return "\n### Protected\n" + entries(members) if members else ""

    def section(self, shown: Class) -> str:
        head = shown.head
        bases = ", ".join(self.shown_bases(shown))
        code = f"{head.signature} : {bases};" if bases else f"{head.signature};"
        page = f"\n## {head.name}\n\n```cpp\n{code}\n```\n\n{head.comment}\n"
        members = list(filter(is_for_users, shown.members))
        page += "\n### Members\n" + entries(members) if members else ""
        return page + self.for_subclasses(shown) + self.inherited(shown)

    def sections(self, header: Path) -> list[tuple[list[Declaration], str]]:
        """A header's classes and its groups of other declarations, in order, each with its text."""
        found = [
            ([each.head], self.section(each))
            for name, each in self.classes.items()
            if each.head.header == header and self.is_shown(name)
        ]
        others = [each for each in self.others if each.header == header]
        for name, overloads in groupby(others, key=lambda each: each.name):
            group = list(overloads)
            found.append((group, f"\n## {name}\n{entries(group)}"))
        return sorted(found, key=lambda section: section[0][0].line)


def gathered(header: Path) -> str:
    """A header that declares nothing itself gathers others."""
    names = re.findall(r"^#include <eddy/(\w+)\.hpp>", header.read_text(encoding="utf-8"), re.M)
    pages = {name: f"{name}.md" for name in names} | {"eddy": "index.md"}  # the build writes that
    return "\nIt includes:\n\n" + "".join(f"- [{name}.hpp]({pages[name]})\n" for name in names)


def write_reference(folder: Path) -> dict[str, list[str]]:
    """Returns the names of each part's pages."""
    reference = Reference()
    folder.mkdir(parents=True, exist_ok=True)
    index = INTRODUCTION
    parts: dict[str, list[str]] = {}
    for header in (file for each in header_folders() for file in sorted(each.glob("*.hpp"))):
        sections = reference.sections(header)
        part, page = part_of(header), f"{header.stem}.md"
        if part not in parts:
            index += f"\n## {part}\n\n| Header | Declares |\n|---|---|\n"
        parts.setdefault(part, []).append(page)
        names = dict.fromkeys(group[0].name for group, _ in sections)
        links = ", ".join(f"[`{name}`]({page}#{anchor(name)})" for name in names)
        index += f"| [{header.name}]({page}) | {links or 'Only includes others'} |\n"
        text = f"# {header.name}\n\n`<eddy/{header.name}>`, from `{part}`.\n"
        body = "".join(text for _, text in sections) or gathered(header)
        (folder / page).write_text(text + body, encoding="utf-8")
    (folder / "index.md").write_text(index, encoding="utf-8")
    return parts


if __name__ == "__main__":
    write_reference(Path(sys.argv[1]))
