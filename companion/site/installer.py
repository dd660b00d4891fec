"""The cells with which a downloaded notebook installs this package, and the archive they use."""

import re
import zipfile
from importlib.metadata import requires
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from companion.site import PACKAGE, package_files

DISTRIBUTION = "odds-to-decisions"
ARCHIVE = f"{DISTRIBUTION}.zip"
# Where a notebook looks when the build knows no address. book.js writes in the site's own.
BESIDE_THE_NOTEBOOK = f"./{ARCHIVE}"

# What a lesson needs, by the name that it imports. The package's other dependencies include the
# kernel's own parts, and to upgrade those under a running notebook can break it.
LIBRARIES = {
    name: name for name in ("numpy", "scipy", "pandas", "matplotlib", "jinja2", "threadpoolctl")
}
PEERS = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}

NOTE = "Run the next cell first. It installs the book's package, if you do not have it."
NOTE_ON_THE_ARCHIVE = (
    f" If it cannot find `{ARCHIVE}`, download that file from the *Package* link at the top of"
    " this chapter's web page, and give its path as `package`."
)
CELL = """\
from importlib.util import find_spec

package = "{package}"
if not all(map(find_spec, [{modules}])):
    %pip install --quiet {libraries}
    %pip install --quiet --no-deps "{{package}}"\
"""


def requirement(name: str) -> str:
    """The library with the oldest version that pyproject.toml allows, such as numpy>=2.1."""
    declared = (line.partition(";")[0].strip() for line in requires(DISTRIBUTION) or [])
    return next(line for line in declared if re.match(rf"{name}(?![\w-])", line))


def set_up_cells(code: str, package: str) -> list[NotebookNode]:
    """A note and a cell that installs from `package`, with the peers that `code` imports."""
    peers = {module: name for module, name in PEERS.items() if module in code}
    source = CELL.format(
        package=package,
        modules=", ".join(f'"{module}"' for module in ["companion", *peers]),
        libraries=" ".join(f'"{requirement(name)}"' for name in (LIBRARIES | peers).values()),
    )
    note = NOTE + (NOTE_ON_THE_ARCHIVE if package.endswith(ARCHIVE) else "")
    return [new_markdown_cell(note), new_code_cell(source)]


def write_archive(folder: Path) -> None:
    """The package as pip can install it, for a site that has no public repository."""
    project = PACKAGE.parent
    files = [project / name for name in ("pyproject.toml", "README.md", "LICENSE")]
    with zipfile.ZipFile(folder / ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in files + package_files():
            archive.write(path, DISTRIBUTION / path.relative_to(project))
