"""The digest at the end of results.nc, where other programs do not look.

HDF5 has checksums for arrays, but none for single values, or for its lists of where the arrays
lie. The seal covers the whole file. It is lost if the user saves the dataset again.
"""

import hashlib

_MARK = b"\nbingo-sweep sha256 "


def sealed(content: bytes) -> bytes:
    return content + _MARK + hashlib.sha256(content).hexdigest().encode()


def has_seal(whole: bytes) -> bool:
    return _MARK in whole[-100:]


def has_broken_seal(whole: bytes) -> bool:
    content, mark, digest = whole.rpartition(_MARK)
    return bool(mark) and hashlib.sha256(content).hexdigest().encode() != digest
