"""The files in a folder or an archive, each met once, in whatever order they are stored."""

import contextlib
import functools
import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

from dialogsim.domains.mistakes import InputError
from dialogsim.domains.reading import MOST_BYTES

MOST_FILES = 2_000_000
MOST_UNPACKED = 8_000_000_000  # bytes in an archive

_TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DAMAGE = (EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class Source:
    """A file. One in an archive can be opened only until the next is met."""

    path: PurePosixPath
    opener: Callable[[], IO[bytes]]

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _reporting(self.path), self.opener() as file:
            yield (
                cast(IO[bytes], gzip.GzipFile(fileobj=file))
                if self.path.suffix.lower() == ".gz"
                else file
            )

    def read(self, most: int = MOST_BYTES) -> bytes:
        with self.open() as file:
            content = file.read(most + 1)
        if len(content) > most:
            raise InputError(f"{self.path}: is larger than the limit of {most:,} bytes")
        return content


def on_disk(path: Path) -> Source:
    return Source(PurePosixPath(path.as_posix()), lambda: path.open("rb"))


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith((*_TARS, ".zip"))


def sources_in(path: Path) -> Iterator[Source]:
    """Hidden files, such as those that macOS adds to archives, are left out."""
    walk = _folder if path.is_dir() else _zip if path.suffix.lower() == ".zip" else _tar
    unpacked = 0
    with _reporting(path):
        for count, (source, size) in enumerate(walk(path), 1):
            if count > MOST_FILES:
                raise InputError(f"{path}: has more than the limit of {MOST_FILES:,} files")
            if (unpacked := unpacked + size) > MOST_UNPACKED:
                raise InputError(f"{path}: unpacks to over the limit of {MOST_UNPACKED:,} bytes")
            if not source.path.name.startswith("."):
                yield source


def _folder(path: Path) -> Iterator[tuple[Source, int]]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}")

    seen = set()
    for folder, folders, names in os.walk(path, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:  # a link can lead in a circle
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            yield on_disk(Path(folder, name)), 0


def _tar(path: Path) -> Iterator[tuple[Source, int]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() or member.islnk() or member.issym():
                opener = functools.partial(_extract, archive, member)
                yield Source(_inside(path, member.name), opener), member.size
        # A cut or a damaged header ends the loop as the true end does, which is a block of zeros.
        archive.fileobj.seek(archive.offset)
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError("it ends too soon")
        archive.fileobj.read(MOST_BYTES)  # at its end, gzip checks its sum


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    with contextlib.suppress(KeyError, RecursionError):
        if file := archive.extractfile(member):
            return file
    raise tarfile.ReadError("it is a link to nothing")


def _zip(path: Path) -> Iterator[tuple[Source, int]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.flag_bits & 1:
                raise InputError(f"{path}: has a password; unpack it first")
            if not member.is_dir():
                opener = functools.partial(archive.open, member)
                yield Source(_inside(path, member.filename), opener), member.file_size


def _inside(archive: Path, name: str) -> PurePosixPath:
    return PurePosixPath(archive.as_posix(), name.replace("\\", "/").lstrip("/"))


@contextlib.contextmanager
def _reporting(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None
    except (*_DAMAGE, NotImplementedError) as error:
        cause = str(error).splitlines()[0].rstrip(":")
        raise InputError(f"{path}: is damaged, or is not an archive: {cause}") from None
