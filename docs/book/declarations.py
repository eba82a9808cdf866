"""What the headers declare, as Doxygen reads them."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

WIDTH = 96


@dataclass
class Declaration:
    """A function, variable, alias, enumeration or concept, or the head of a class."""

    name: str
    signature: str
    comment: str  # in Markdown
    header: Path
    line: int
    access: str = "public"
    is_virtual: bool = False


@dataclass
class Class:
    head: Declaration  # its name is qualified, but without `eddy::`; its signature has no bases
    bases: list[str]  # the public ones, named in the same way, with their template arguments
    members: list[Declaration]


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def tidy(code: str) -> str:
    """Undoes the spacing that Doxygen gives to types."""
    code = re.sub(r"(?<=\w)< ", "<", code)
    code = re.sub(r"(?<=[\w>&*).]) +>(?![>=] [\w(])", ">", code)
    code = re.sub(r"(?<=[\w>]) (&&|&|\*)(\.\.\.)? ?(?=[\w,)>]|$)", r"\1\2 ", code)
    code = re.sub(r" +([,)>])(?![>=] )", r"\1", code)
    code = re.sub(r"(?<=[\w)]) ?=(?=[\w{\"-])", " = ", code)
    return re.sub(r" +", " ", code).strip()


def prose(element: Element) -> str:
    """A comment, or a part of one, in Markdown."""
    if element.tag == "computeroutput":
        return f"`{text_of(element)}`"
    if element.tag in ("verbatim", "programlisting"):
        for space in element.iter("sp"):
            space.text = " "
        return "\n\n```text\n" + "".join(element.itertext()).strip("\n").rstrip() + "\n```\n\n"

    def escape(text: str | None) -> str:
        return re.sub(r"([\\*\[])", r"\\\1", (text or "").replace("\n", "")).replace("<", "&lt;")

    inner = escape(element.text) + "".join(prose(child) + escape(child.tail) for child in element)
    forms = {"para": "{}\n\n", "listitem": "- {}\n", "itemizedlist": "\n\n{}", "ndash": "--"}
    form = forms.get(element.tag)
    return form.format(inner.strip()) if form else inner


def comment_of(element: Element) -> str:
    paragraphs = element.findall("briefdescription/para") + element.findall(
        "detaileddescription/para"
    )
    return re.sub(r" *\n\n *", "\n\n", "".join(map(prose, paragraphs))).strip()


def template_line(element: Element) -> str:
    parameters = []
    for parameter in element.findall("templateparamlist/param"):
        text = f"{text_of(parameter.find('type'))} {text_of(parameter.find('declname'))}".strip()
        default = text_of(parameter.find("defval"))
        parameters.append(tidy(f"{text} = {default}" if default else text))
    return f"template <{', '.join(parameters)}>\n" if parameters else ""


def wrap(signature: str) -> str:
    """Breaks a long signature between its parameters."""
    lines = [""]
    for piece in signature.split(", "):
        if lines[-1] and len(lines[-1] + piece) > WIDTH:
            lines[-1:] = [lines[-1].rstrip(), "    "]
        lines[-1] += piece + ", "
    return "\n".join(lines).removesuffix(", ")


def signature_of(member: Element) -> str:
    name, kind = text_of(member.find("name")), text_of(member.find("type"))
    if member.get("kind") == "enum":
        values = ", ".join(text_of(value) for value in member.findall("enumvalue/name"))
        return wrap(f"enum {'class ' if member.get('strong') == 'yes' else ''}{name} {{{values}}};")
    rest = text_of(member.find("argsstring"))
    if member.get("kind") == "typedef":
        return f"{template_line(member)}using {name} = {tidy(kind + rest)};"

    words = [word for word in ("static", "explicit") if member.get(word) == "yes"]
    if member.get("virt", "non-virtual") != "non-virtual" and not re.search("override|final", rest):
        words.append("virtual")
    if member.get("constexpr") == "yes" and "constexpr" not in kind:
        words.append("constexpr")
    value = text_of(member.find("initializer"))
    if f'"{name}"' in value:
        value = ""  # an option is initialised with its name, which says nothing of its default
    rest, equals, how = re.sub(r"=(default|delete|0)$", r"\n\1", rest).partition("\n")
    condition = text_of(member.find("requiresclause"))
    words += [tidy(kind), name + tidy(rest) + (value if value.startswith("{") else "")]
    words += [f"requires {tidy(condition)}"] if condition else []
    words += [f"= {how}" if equals else "", value if value.startswith("=") else ""]
    return template_line(member) + wrap(" ".join(filter(None, words)) + ";")


def declare(element: Element, name: str, signature: str) -> Declaration:
    place = element.findall("location")[0]
    return Declaration(
        name,
        signature,
        comment_of(element),
        Path(place.get("declfile") or place.attrib["file"]),
        int(place.get("declline") or place.attrib["line"]),
        element.get("prot", "public"),
        element.get("virt", "non-virtual") != "non-virtual",
    )


def members_of(compound: Element, prefix: str = "") -> list[Declaration]:
    members = [
        declare(member, prefix + text_of(member.find("name")), signature_of(member))
        for member in compound.findall("sectiondef/memberdef")
        if member.get("kind") != "friend"
    ]
    return sorted(members, key=lambda member: member.line)


def class_of(compound: Element, name: str) -> Class:
    bases = [
        tidy(text_of(base)).removeprefix("eddy::")
        for base in compound.findall("basecompoundref")
        if base.get("prot") == "public"
    ]
    head = f"{template_line(compound)}{compound.get('kind')} {name}"
    head += " final" if compound.get("final") == "yes" else ""
    return Class(declare(compound, name, head), bases, members_of(compound))


def run_doxygen(folders: list[Path]) -> list[Element]:
    settings = Path(__file__).with_name("Doxyfile").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as output:
        inputs = " ".join(f'"{folder}"' for folder in folders)
        settings += f'INPUT = {inputs}\nRECURSIVE = YES\nOUTPUT_DIRECTORY = "{output}"\n'
        subprocess.run(["doxygen", "-"], input=settings, text=True, check=True, cwd=output)
        files = sorted(Path(output).glob("xml/*.xml"))
        return [part for file in files for part in ElementTree.parse(file).iter("compounddef")]


def read_headers(folders: list[Path]) -> tuple[dict[str, Class], list[Declaration]]:
    """The classes in `eddy` by name, and whatever is declared there outside a class."""
    classes: dict[str, Class] = {}
    others: list[Declaration] = []
    for compound in run_doxygen(folders):
        scope, _, name = text_of(compound.find("compoundname")).partition("::")
        if scope != "eddy":
            continue
        if compound.get("kind") == "namespace":
            others += members_of(compound, f"{name}::" if name else "")
        elif compound.get("kind") == "concept":
            others.append(declare(compound, name, text_of(compound.find("initializer")) + ";"))
        else:
            classes[name] = class_of(compound, name)
    return classes, others
