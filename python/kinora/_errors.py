"""The errors and warnings of a scene."""


class _Diagnostic(Exception):
    def __init__(
        self,
        report: str,
        message: str = "",
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(report)
        self.message = message or report
        self.file = file
        self.line = line
        self.column = column


class SceneError(_Diagnostic):
    """A fault in a scene, or in an array that it uses. As a string it shows the line, with any advice.

    Attributes:
        message: What is wrong, in one line.
        file: The file at fault, or "<scene>" for a scene's own text. It is None if the fault has no place.
        line: The line, counted from 1.
        column: The column in characters, counted from 1.
    """

    __module__ = "kinora"


class SceneWarning(_Diagnostic, UserWarning):
    """A warning about a scene or its render. It has the attributes of `SceneError`."""

    __module__ = "kinora"
