"""Zip files and jars, made in memory."""

import io
import zipfile


def jar(text=""):
    """A small zip file. Fabric's and Canvas's downloads have to be one."""
    return zipped({"content.txt": text})


def zipped(entries, compression=zipfile.ZIP_STORED):
    """The same bytes each time. A key is a name or a ZipInfo."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(entry, content, compression)
    return buffer.getvalue()
