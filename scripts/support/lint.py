"""Check C++ and kernels with clang-format and clang-tidy, and Python with ruff and mypy."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = CHECKOUT / "build-lint"


def run(*command: str | Path) -> bool:
    """Run a tool, and show its output only if it fails."""
    result = subprocess.run(command, cwd=CHECKOUT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if result.returncode != 0:
        print(result.stdout.decode(errors="replace"), end="", flush=True)
    return result.returncode == 0


def project_files() -> list[Path]:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=CHECKOUT, text=True
    )
    return [path for name in listing.split("\0") if (path := CHECKOUT / name).is_file()]


def is_python(path: Path) -> bool:
    return path.suffix == ".py" or (not path.suffix and path.read_bytes().startswith(b"#!/usr/bin/env python"))


def precompile_itk(sysroot: str) -> list[str]:
    """Return the options that spare Clang the parsing of ITK's headers, which is half of its time."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    compiler, *options = shlex.split(entries[0]["command"])
    header, precompiled = BUILD / "itk.h", BUILD / "itk.pch"
    header.write_text("#include <filesystem>\n#include <itkProcessObject.h>\n#include <itkVectorImage.h>\n")
    toolchain = [f"--target={Path(compiler).name.removesuffix('-g++')}", f"--gcc-toolchain={Path(compiler).parents[1]}"]
    flags = [*options[: options.index("-o")], *toolchain, f"--sysroot={sysroot}", "-fpch-instantiate-templates"]
    subprocess.run(["clang++-22", *flags, "-xc++-header", header, "-o", precompiled], check=True)
    # The targets differ in options that do not matter to these headers.
    return ["-include-pch", str(precompiled), "-Xclang", "-fno-validate-pch"]


def clang_tidy(sources: list[Path]) -> bool:
    options = [
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON",
        "-DAccel_BUILD_EXAMPLES=ON",
    ]
    if any(source.is_relative_to(CHECKOUT / "benchmarks") for source in sources):
        options.append("-DAccel_BUILD_BENCHMARKS=ON")
    needs_vtk = any(source.is_relative_to(CHECKOUT / "examples/Viewer") for source in sources)
    options.append(f"-DAccel_BUILD_VIEWER={needs_vtk}")
    with_vtk = ["scripts/env", "--with", "vtk"] if needs_vtk else []
    if not run(*with_vtk, "cmake", "-S", CHECKOUT, "-B", BUILD, *options):
        return False
    # Clang does not know where the environment's GCC keeps the C library's headers.
    sysroot = subprocess.check_output([os.environ["CXX"], "-print-sysroot"], text=True).strip()
    python_headers = f"-isystem{sysconfig.get_path('include')}"
    extra = [f"--sysroot={sysroot}", python_headers, f"-I{CHECKOUT / 'src'}", *precompile_itk(sysroot)]
    command = ["clang-tidy", "--quiet", f"-p={BUILD}", *(f"--extra-arg={option}" for option in extra)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: run(*command, source), sources))
    return all(results)


def report(tool: str, passed: bool) -> bool:
    print(f"{tool}: {'ok' if passed else 'FAILED'}", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="format the files instead of checking them")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default: every file of the project")
    arguments = parser.parse_args()
    files = [path.resolve() for path in arguments.files] or project_files()
    for path in files:
        if not path.is_file():
            parser.error(f"{path} is not a file")

    cpp = [path for path in files if path.suffix in {".h", ".hxx", ".cxx", ".cl", ".cu"}]
    sources = [path for path in cpp if path.suffix == ".cxx"]
    python = [path for path in files if is_python(path)]
    annotated = [path for path in python if not path.is_relative_to(CHECKOUT / "wrapping/test")]

    results = []
    if cpp:
        mode = ["-i"] if arguments.fix else ["--dry-run", "--Werror"]
        results.append(report("clang-format", run("clang-format", *mode, *cpp)))
    if python and arguments.fix:
        results.append(report("ruff check", run("ruff", "check", "--fix-only", *python)))
        results.append(report("ruff format", run("ruff", "format", *python)))
    if python and not arguments.fix:
        results.append(report("ruff check", run("ruff", "check", *python)))
        results.append(report("ruff format", run("ruff", "format", "--diff", *python)))
    if annotated and not arguments.fix:
        results.append(report("mypy", run("mypy", *annotated)))
    if sources and not arguments.fix:
        results.append(report("clang-tidy", clang_tidy(sources)))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
