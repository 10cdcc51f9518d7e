"""The `kinora` command."""

import signal
import sys

from ._kinora import run_program


def main() -> int:
    """Run the command line in this process, and return its exit status."""
    # Python's own handler would only note a Ctrl-C for later.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The name counts, since a link called `povray` takes POV-Ray's switches.
    name = "kinora" if __name__ == "__main__" else sys.argv[0]
    return run_program([name, *sys.argv[1:]], [sys.executable, "-P", "-m", "kinora"])


if __name__ == "__main__":
    sys.exit(main())
