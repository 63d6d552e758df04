"""The Debian packages that a recording needs."""

import shutil
import sys
from pathlib import Path

from detectlab.errors import DetectlabError

PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
APACHE_MODULES = Path("/usr/lib/apache2/modules")
PHP_EXTENSIONS = Path("/usr/lib/php")
PACKAGES = {
    "apache2": "apache2",
    "php": "php-cli",
    "mariadbd": "mariadb-server",
    "mariadb-dump": "mariadb-client",
    "stress-ng": "stress-ng",
    "logrotate": "logrotate",
    "curl": "curl",
    "rsync": "rsync",
    "xz": "xz-utils",
}


def php_module() -> Path | None:
    return max(APACHE_MODULES.glob("libphp*.so"), default=None)


def missing_packages() -> list[str]:
    found = {
        package: shutil.which(name, path=PATH) is not None for name, package in PACKAGES.items()
    }
    found["libapache2-mod-php"] = php_module() is not None
    found["php-mysql"] = any(PHP_EXTENSIONS.glob("*/mysqli.so"))
    return [package for package, present in found.items() if not present]


def check_programs() -> None:
    if sys.platform != "linux":
        raise DetectlabError("recording needs Linux with Debian's packages")
    if missing := missing_packages():
        raise DetectlabError(
            "recording needs more programs; install them with `sudo apt-get install "
            f"--no-install-recommends {' '.join(missing)}`"
        )
