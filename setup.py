"""Packages the Python module. The C code is built and distributed by configure and make, as ever."""
import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Command, Distribution, setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent
BUILD_BASE = "build-python"  # build/ is ./dev's
NATIVE = ROOT / BUILD_BASE / "native"
LIBRARY = "libgfxas.so.0"


def make(*arguments: str) -> None:
    if not (ROOT / "configure").exists():
        subprocess.run(["autoreconf", "--install"], cwd=ROOT, check=True)
    if not (NATIVE / "Makefile").exists():
        NATIVE.mkdir(parents=True, exist_ok=True)
        flags = os.environ.get("CFLAGS", "-O2")
        subprocess.run(["sh", "../../configure", "--quiet", f"CFLAGS={flags}"], cwd=NATIVE, check=True)
    subprocess.run(["make", "-s", f"-j{os.cpu_count() or 1}", *arguments], cwd=NATIVE, check=True)


class BuildModule(build_py):
    def run(self) -> None:
        super().run()
        make()
        shutil.copy(NATIVE / LIBRARY, Path(self.build_lib, "gfxas"))


class BuildProgram(Command):
    """Installs the program itself, since a Python wrapper would take longer to start than gfxas to finish."""

    def initialize_options(self) -> None:
        self.build_dir = ""

    def finalize_options(self) -> None:
        self.build_dir = self.get_finalized_command("build").build_scripts

    def get_source_files(self) -> list[str]:
        return []

    def run(self) -> None:
        make()
        os.makedirs(self.build_dir, exist_ok=True)
        shutil.copy(NATIVE / "gfxas", self.build_dir)


class ReleaseTarball(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        make("distdir", "distdir=release")
        shutil.rmtree(base_dir, ignore_errors=True)
        shutil.move(NATIVE / "release", base_dir)
        self.distribution.metadata.write_pkg_info(base_dir)


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    """The module calls the library through ctypes, so only the platform matters."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    version=re.findall(r"AC_INIT\(\[gfxas\], \[(.*)\]\)", (ROOT / "configure.ac").read_text())[0],
    packages=["gfxas"],
    package_dir={"": "python"},
    package_data={"gfxas": ["py.typed"]},
    scripts=["gfxas"],
    distclass=NativeDistribution,
    cmdclass={"build_py": BuildModule, "build_scripts": BuildProgram, "sdist": ReleaseTarball,
              "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": BUILD_BASE}},
)
