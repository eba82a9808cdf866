"""The book's pages of source code, and the way from a listing to its lines in one."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GAP = "// ..."
LANGUAGES = {".hpp": "cpp", ".txt": "text"}


def source_page(source: Path) -> str:
    """A page that shows a file, or each file of a folder."""
    page = f"# {source.name}\n\n`{source.relative_to(ROOT)}`\n"
    for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
        if file.is_file():
            heading = f"\n## {file.relative_to(source)}\n" if source.is_dir() else ""
            language = LANGUAGES.get(file.suffix, file.suffix[1:] or "text")
            code = file.read_text(encoding="utf-8")
            page += f"{heading}\n````{{.{language} .whole-file}}\n{code}````\n"
    return page


def bare(code: str) -> list[tuple[int, str]]:
    """The lines that a listing has to match, each with its number."""
    lines = enumerate((line.strip() for line in code.splitlines()), start=1)
    return [(number, line) for number, line in lines if line and not line.startswith("// lab:")]


def lines_quoted(listing: str, source: Path) -> list[tuple[int, int]]:
    """The first and last line of each run that `listing` quotes from `source`."""
    runs: list[list[str]] = [[]]
    for _, line in bare(listing):
        if line == GAP:
            runs.append([])
        else:
            runs[-1].append(line)

    numbers, lines = zip(*bare(source.read_text(encoding="utf-8")))
    quoted = []
    start = 0
    for run in filter(None, runs):
        while list(lines[start:start + len(run)]) != run:
            start += 1
            if start >= len(lines):
                raise SystemExit(f"A listing has lines that {source} lacks, from: {run[0]}")
        quoted.append((numbers[start], numbers[start + len(run) - 1]))
        start += len(run)
    return quoted
