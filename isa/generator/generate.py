"""Turns the instruction tables into C: generate.py OUT_DIR TABLE..."""
import sys
from pathlib import Path

from emit import Emitter
from forms import Forms
from model import TableError
from read import read_tables


def main(out: Path, paths: list[Path]) -> None:
    emitter = Emitter(Forms(read_tables(paths)))
    header, text = out / "tables.h", "\n".join(emitter.header())
    source = "\n".join(emitter.source())
    # Nearly every file includes the header, so an unchanged one keeps its date.
    if not header.exists() or header.read_text() != text:
        header.write_text(text)
    (out / "tables.c").write_text(source)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
    except TableError as error:
        sys.exit(str(error))
