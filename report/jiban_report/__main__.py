"""Usage: python3 -I -B PATH/jiban_report RESULTS_FOLDER

Exit status: 0 done, 3 written without plots, 1 not written. The last line on stderr gives the reason.
"""

import sys
from pathlib import Path


def enter_in_list(path: Path) -> None:
    """Makes the report one of the run's own files, which --overwrite replaces."""
    if path.is_file() and b"report.html" not in path.read_bytes().splitlines():
        with path.open("ab") as stream:
            stream.write(b"report.html\n")


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0] in ("-h", "--help"):
        print("jiban_report: writes report.html into the results folder, its only argument.", file=sys.stderr)
        return 1
    try:
        from jiban_report import page, plots
        from jiban_report.results import Results

        folder = Path(arguments[0])
        content = page.compose(Results(folder)).encode("utf-8", errors="replace")
        (folder / "report.html").write_bytes(content)
        enter_in_list(folder / ".jiban_files")
    except Exception as error:
        reason = str(error) if isinstance(error, (OSError, ValueError)) else repr(error)
        print("jiban_report:", *reason.split(), file=sys.stderr)
        return 1
    if plots.UNAVAILABLE:
        print("jiban_report:", plots.UNAVAILABLE, file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    # Python has put the package's own folder first, where its parent is needed.
    package = Path(__file__).resolve().parent
    sys.path = [str(package.parent), *(entry for entry in sys.path if Path(entry).resolve() != package)]
    sys.exit(main(sys.argv[1:]))
