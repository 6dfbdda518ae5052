"""Takes code blocks from the manual. CMakeLists.txt says how a block is covered.

Usage: snippets.py fill SCAFFOLD OUTPUT   write a scaffold with its page's lines in place
       snippets.py check                  fail for each block that nothing covers
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# The languages whose blocks must be covered, and the files that such a block may stand in.
SOURCES = {
    "cpp": (".cpp", ".hpp"),
    "cmake": (".cmake", "CMakeLists.txt"),
    "json": (".json",),
    "rust": (".rs",),
}
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
MARK = re.compile(r"^ *@ (.+)$", re.MULTILINE)
ELISION = re.compile(r"(?<=\{) ?\.\.\. ?(?=\})|^ *\.\.\.$", re.MULTILINE)


@dataclass
class Block:
    language: str
    lines: dict[int, str]  # by their numbers in the page

    def text(self, start: int = 0) -> str:
        return "\n".join(line for number, line in self.lines.items() if number >= start)


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text("utf-8")
    blocks = []
    for found in FENCE.finditer(text):
        first = text.count("\n", 0, found.start(2)) + 1
        blocks.append(Block(found[1], dict(enumerate(found[2].splitlines(), first))))
    return blocks


def page_of(scaffold: Path) -> Path:
    name = scaffold.name.split(".")[0]
    return ROOT / ("" if name == "README" else "docs") / f"{name}.md"


def marks_of(page: Path) -> dict[str, tuple[Block, int]]:
    """For each mark in the page's scaffolds, the block and the line that it names."""
    marks = {}
    blocks = blocks_of(page)
    for scaffold in HERE.glob(f"{page.stem}.*.in"):
        for mark in MARK.findall(scaffold.read_text("utf-8")):
            found = [
                (block, number)
                for block in blocks
                for number, line in block.lines.items()
                if line.strip() and " ".join(block.text(number).split()).startswith(mark)
            ]
            if len(found) != 1:
                sys.exit(f"{scaffold}: '@ {mark}' must start one line of {page}, not {len(found)}")
            marks[mark] = found[0]
    return marks


def fill(scaffold: Path) -> str:
    page = page_of(scaffold)
    marks = marks_of(page)
    cuts = {number for _, number in marks.values()}

    def piece(mark: re.Match[str]) -> str:
        block, start = marks[mark[1]]
        end = min(number for number in {*cuts, max(block.lines) + 1} if number > start)
        text = "\n".join(block.lines[number] for number in range(start, end))
        if block.language != "cpp":
            return text
        after = mark.string.count("\n", 0, mark.end()) + 2
        code = ELISION.sub("", text)
        return f'#line {start} "{page.as_posix()}"\n{code}\n#line {after} "{scaffold.as_posix()}"'

    return MARK.sub(piece, scaffold.read_text("utf-8"))


def unindented(text: str) -> str:
    """Also without blank lines, and without the marks of Rust's documentation tests."""
    lines = (line.strip().removeprefix("//!").strip() for line in text.splitlines())
    return "".join(f"\n{line}" for line in lines if line) + "\n"


def check() -> None:
    built = re.findall(r"[\w.-]+", (HERE / "CMakeLists.txt").read_text("utf-8"))
    for scaffold in HERE.glob("*.in"):
        if scaffold.stem not in built:
            sys.exit(f"{scaffold} is not listed in CMakeLists.txt")

    files = [*ROOT.glob("tests/**/*"), *ROOT.glob("examples/**/*"), *ROOT.glob("bridges/*/src/*")]
    sources = {
        language: [unindented(f.read_text("utf-8")) for f in files if f.name.endswith(endings)]
        for language, endings in SOURCES.items()
    }
    package_test = (ROOT / "tests/package/consume.cmake").read_text("utf-8")
    counts = {"placed": 0, "packaged": 0, "quoted": 0, "uncovered": 0}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        name = page.relative_to(ROOT).as_posix()
        placed = {number for _, number in marks_of(page).values()}
        blocks = [block for block in blocks_of(page) if block.language in SOURCES]
        first_cpp = next((block for block in blocks if block.language == "cpp"), None)
        for block in blocks:
            if min(block.lines) in placed:
                counts["placed"] += 1
            elif block is first_cpp and f"copy_example({name} " in package_test:
                counts["packaged"] += 1
            elif any(unindented(block.text()) in source for source in sources[block.language]):
                counts["quoted"] += 1
            else:
                counts["uncovered"] += 1
                print(f"{name}:{min(block.lines)}: no test has this {block.language} block")
    print(", ".join(f"{count} {how}" for how, count in counts.items()))
    if counts["uncovered"] or not counts["placed"]:
        sys.exit("tests/manual/CMakeLists.txt says how to cover a block")


if __name__ == "__main__":
    if sys.argv[1:] == ["check"]:
        check()
    elif len(sys.argv) == 4 and sys.argv[1] == "fill":
        Path(sys.argv[3]).write_text(fill(Path(sys.argv[2])), "utf-8")
    else:
        sys.exit(__doc__)
