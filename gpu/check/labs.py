"""Running a lab, in a folder where the checks keep their files."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
SHIPPED = ROOT / "src" / "eval" / "default.nnue"


@dataclass
class Program:
    """Takes lines on its standard input."""

    command: list[str]
    folder: Path

    def run(self, lines: list[str], *flags: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.command, *flags],
            input="".join(f"{line}\n" for line in lines),
            cwd=self.folder,
            text=True,
            capture_output=True,
            check=False,
        )

    def follow(self, lines: list[str], *flags: str) -> str:
        done = self.run(lines, *flags)
        assert done.returncode == 0, (self.command, done.stderr)
        return done.stdout

    def file(self, name: str) -> Path:
        return self.folder / name
