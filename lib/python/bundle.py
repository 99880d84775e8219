"""Usage: bundle.py WHEEL FOLDER. Writes the wheel into the folder, with the libraries that it needs and their licences.

Debian's libvips, libcurl and libarchive link some eighty libraries that nomp never calls, a few of them under the GPL.
auditwheel would bundle them all, so it is shown copies in which one small stand-in takes their place.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from auditwheel.wheeltools import InWheel

# Every Linux has these.
SYSTEM = re.compile(r"ld-linux|lib(c|m|mvec|dl|pthread|resolv|gcc_s|stdc\+\+|z)\.so")
UNUSED = re.compile(
    # libvips: documents, text, transforms, colour profiles, writing, plug-ins, and formats that nomp does not list.
    r"lib(rsvg|cairo|pango|fontconfig|fftw|orc|lcms|imagequant|cgif|webpmux|gsf|gmodule|expat|cfitsio|matio|OpenEXR|jbig"
    # GIO: file systems.
    r"|mount|selinux"
    # libcurl: other protocols, logins, cookies, compressed pages, and host names outside ASCII.
    r"|rtmp|ssh2|ldap|lber|gssapi|psl|brotli|idn2"
    # libarchive: other formats, passwords and access rights.
    r"|xml2|lz4|nettle|acl"
    # Fortran: printing numbers of 128 bits.
    r"|quadmath)"
)
# Libraries call these as they start, or to ask whether something is there. The stand-in answers 0, and aborts on any
# other call.
HARMLESS = {"gsf_init", "orc_init", "cmsSetLogErrorHandler", "g_module_supported", "libssh2_init", "idn2_check_version"}
STAND_IN = "libnomp_left_out.so"
# The Debian packages whose code is compiled into nomp's own files.
COMPILED_IN = ["libcli11-dev", "libeigen3-dev", "liblinear-dev"]

NOTICE = """\
This wheel bundles the libraries below. Their licences are in this folder, and apply to them alone. Each is Debian's
build of the source that `apt-get source PACKAGE=VERSION` fetches. nomp's lib/python/bundle.py changed only the names of
its file, of its symbols and of the libraries that it links. nanobind and its robin-map are compiled in too.

"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@cache
def needs(binary: Path) -> dict[str, Path]:
    """The libraries that it names, other than the system's, and where they are."""
    found = dict(re.findall(r"(\S+) => (/.*) \(", run("ldd", binary)))
    names = run("patchelf", "--print-needed", binary).split()
    return {name: Path(found[name]).resolve() for name in names if not SYSTEM.match(name) and "nomp" not in name}


def used_by(binaries: list[Path]) -> dict[str, Path]:
    """All the libraries that they need, directly or through others."""
    used = {name: path for binary in binaries for name, path in needs(binary).items() if not UNUSED.match(name)}
    return used | used_by(list(used.values())) if used else {}


@cache
def symbols(binary: Path, which: str) -> dict[str, str]:
    """The version of each dynamic symbol that is "defined" or "undefined" in it, or ""."""
    lines = re.findall(r"(\w) (\w+)(?:@+(\S+))?$", run("nm", "--dynamic", f"--{which}-only", binary), re.MULTILINE)
    return {name: version for kind, name, version in lines if kind != "A"}


def build_stand_in(users: list[Path], folder: Path) -> Path:
    missing = {
        name: version
        for user in users
        for library, path in needs(user).items()
        if UNUSED.match(library)
        for name, version in symbols(user, "undefined").items()
        if name in symbols(path, "defined")
    }
    source = "#include <stdio.h>\n#include <stdlib.h>\n"
    for name in missing:
        stop = f'fputs("nomp: the wheel lacks {name}. Build nomp from source.\\n", stderr); abort();'
        source += f"long {name}(void) {{ {'return 0;' if name in HARMLESS else stop} }}\n"
    versions = ""
    for version in sorted(set(missing.values()) - {""}):
        versions += f"{version} {{ {''.join(f'{name};' for name in missing if missing[name] == version)} }};\n"
    (folder / "left_out.c").write_text(source)
    (folder / "left_out.map").write_text(versions)
    linking = f"-Wl,-soname,{STAND_IN},--version-script,{folder / 'left_out.map'}"
    run("cc", "-shared", "-fPIC", linking, "-o", folder / STAND_IN, folder / "left_out.c")
    return folder / STAND_IN


def stage(ours: list[Path], libraries: dict[str, Path], folder: Path) -> None:
    """Copies the libraries into the folder, and makes them and our own files fit together."""
    stand_in = build_stand_in(list(libraries.values()), folder)
    # pyvips puts the system's libvips where its symbols come before any other's, so ours get names of their own.
    (vips,) = (path for name, path in libraries.items() if name.startswith("libvips."))
    private = [stand_in, vips, *used_by([vips]).values()]
    names = {name for library in private for name in symbols(library, "defined") if not name.startswith("_Z")}
    (folder / "names").write_text("".join(f"{name} nomp_{name}\n" for name in sorted(names)))
    for name, path in libraries.items():
        shutil.copy(path, folder / name)
        for unused in filter(UNUSED.match, needs(path)):
            run("patchelf", "--replace-needed", unused, STAND_IN, folder / name)
    for binary in [*ours, stand_in, *(folder / name for name in libraries)]:
        run("patchelf", "--rename-dynamic-symbols", folder / "names", binary)


def write_licences(libraries: dict[str, Path], folder: Path) -> None:
    folder.mkdir(parents=True)
    # Debian lists some files under /lib and others under /usr/lib.
    owners = {
        name: run("dpkg-query", "--search", f"*{str(path).removeprefix('/usr')}").split(":")[0]
        for name, path in libraries.items()
    }
    lines = []
    for part, package in sorted(owners.items()) + [("compiled in", package) for package in COMPILED_IN]:
        source = run("dpkg-query", "--show", "--showformat=${source:Package}=${source:Version} ", package).split()[0]
        lines.append(f"{part}: {source}\n")
        text = Path("/usr/share/doc", package, "copyright").read_text()
        (folder / f"{source.split('=')[0]}.txt").write_text(text)
        # Debian's files only point to the licences that many packages share.
        for common in Path("/usr/share/common-licenses").iterdir():
            if f"common-licenses/{common.name}" in text:
                shutil.copy(common, folder)
    nanobind = distribution("nanobind")
    (folder / "nanobind.txt").write_text(nanobind.read_text("licenses/LICENSE") or sys.exit("nanobind has no licence"))
    header = nanobind.locate_file("nanobind/ext/robin_map/include/tsl/robin_map.h").read_text()
    (folder / "robin-map.txt").write_text(header[: header.index("*/") + 2])
    (folder / "README.txt").write_text(NOTICE + "".join(lines))


def main(wheel: Path, out: Path) -> None:
    if not shutil.which("dpkg-query"):
        sys.exit("The wheel takes its libraries' licences from Debian's packages. Elsewhere, use `pip install .`")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with InWheel(wheel, folder / wheel.name) as tree:
            ours = [*tree.glob("nomp/_core.*.so"), *tree.glob("nomp/bin/*")]
            libraries = used_by(ours)
            (metadata,) = tree.glob("*.dist-info")
            write_licences(libraries, metadata / "licenses" / "bundled")
            stage(ours, libraries, folder)
        os.environ["AUDITWHEEL_LD_LIBRARY_PATH"] = temporary
        run("auditwheel", "repair", "--wheel-dir", out, folder / wheel.name)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
