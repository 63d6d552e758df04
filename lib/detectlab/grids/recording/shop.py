"""The web shop's files: a home for each tier, with the pages and documents that it works on."""

import random
import shutil
from pathlib import Path

from detectlab.grids.recording.design import TIERS
from detectlab.grids.recording.jobs import FOLDERS

SITE = Path(__file__).with_name("site")
PAGES = ("health", "product", "catalogue", "search", "checkout")


def furnish(root: Path, seed: int) -> None:
    rng = random.Random(seed)
    for tier in TIERS:
        home = root / tier
        for folder in (*FOLDERS, "pages"):
            (home / folder).mkdir(parents=True)
        for name in ("apache.conf", "logrotate.conf", "shop.sql"):
            shutil.copyfile(SITE / name, home / name)
        (home / "logrotate.conf").chmod(0o644)  # logrotate skips a file that others may write
        for log in ("access.log", "error.log"):
            (home / "logs" / log).touch()
        _write_documents(home / "documents", rng)
        _write_documents(home / "uploads", rng)
    (root / "db" / "data").mkdir()
    for page in PAGES:
        (root / "app" / "pages" / page).mkdir()
        shutil.copyfile(SITE / "index.php", root / "app" / "pages" / page / "index.php")


def _write_documents(folder: Path, rng: random.Random) -> None:
    for shelf in range(10):
        (folder / str(shelf)).mkdir()
        for number in range(5):
            (folder / str(shelf) / f"{number}.txt").write_text(rng.randbytes(20_000).hex("\n", 30))
