"""gdb's pretty-printers for ontic::Entity, Error, Result and Table. Load them with `source`.

They only read memory, so they work on a core file. gdb also prints variables whose constructors
have not run, so nothing that is read is trusted.
"""

from __future__ import annotations

from collections.abc import Iterator

import gdb  # type: ignore[import-untyped]
import gdb.printing  # type: ignore[import-untyped]

Children = Iterator[tuple[str, object]]

NULL_BITS = 2**64 - 1
ROWS_A_PAGE = 256  # as in table/memory.hpp
LONGEST_MESSAGE = 1 << 20


class ImpossibleError(Exception):
    """No object of this type can hold these bytes."""


def name_of(of_type: gdb.Type) -> str:
    return str(of_type.strip_typedefs().tag or "")


def has_field(value: gdb.Value, name: str) -> bool:
    return any(field.name == name for field in value.type.strip_typedefs().fields())


def read_bool(value: gdb.Value) -> bool:
    if int(value) not in (0, 1):
        raise ImpossibleError
    return bool(value)


def read_bytes(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def read_string(address: gdb.Value) -> bytes:
    """Reads a std::string without its type, which a program's debug information may lack."""
    words = address.cast(gdb.lookup_type("char").pointer().pointer())
    first, second, third = (int(words[i]) for i in range(3))
    # Where its text and size are in libstdc++, and then in libc++'s long or short form.
    short = (int(address) + 1, (first & 0xFF) >> 1)
    for text, size in (first, second), (third, second) if first & 1 else short:
        try:
            if size <= LONGEST_MESSAGE and read_bytes(text + size, 1) == b"\0":
                return read_bytes(text, size) if size else b""
        except (gdb.MemoryError, OverflowError):
            continue
    raise ImpossibleError


def quoted(text: bytes) -> str:
    """As gdb prints any string, within its limit of elements and its character set."""
    array = gdb.lookup_type("char").array(len(text))
    return str(gdb.Value(text + b"\0", array).format_string(repeat_threshold=0))


def entity_text(bits: int) -> str:
    return "the null entity" if bits == NULL_BITS else f"entity {bits:#x}"


def error_text(error: gdb.Value) -> str:
    code = error["code_"]
    names = {field.enumval: field.name for field in code.type.strip_typedefs().fields()}
    if int(code) not in names:
        raise ImpossibleError
    name = names[int(code)].rpartition("::")[2]
    if not error["text_"]:
        return f"{name}, without a message"
    return f"{name}: {quoted(read_string(error['text_']))}"  # Error::Text starts with the message


def content_of(optional: gdb.Value) -> gdb.Value | None:
    """The value in a std::optional, which libstdc++ and libc++ keep under bases and unions."""
    for field in optional.type.strip_typedefs().fields():
        if field.name in ("_M_value", "__val_"):
            return optional[field]
        if field.is_base_class or field.name in ("_M_payload", None, ""):
            found = content_of(optional[field])
            if found is not None:
                return found
    return None


def cell(cells: gdb.Value, row: int) -> gdb.Value:
    """A row's cell in HeapCells, PagedCells or InlineCells."""
    if has_field(cells, "cells_"):
        return cells["cells_"][row]
    if has_field(cells, "pages_"):
        return cell(cells["pages_"], row // ROWS_A_PAGE)[row % ROWS_A_PAGE]
    element = cells.type.strip_typedefs().template_argument(0)
    return cells["bytes_"].address.cast(element.pointer())[row]


def row_of(node: gdb.Value, row: int) -> gdb.Value:
    """A row's part of a LeafColumn or Group of columns.

    No struct in memory holds a Group's row, and a printer's children must be values. So the Group
    stands for it, as an array of one whose only index is the row's number; RowPrinter prints that.
    """
    if has_field(node, "children"):
        return node.address.cast(node.type.strip_typedefs().array(row, row).pointer()).dereference()
    value = cell(node["cells"], row)
    boxed = name_of(value.type).startswith("ontic::detail::Box<")
    return value["value_"].dereference() if boxed else value


class Printer:
    """Gives gdb the object's summary, or says why it can't be read."""

    def __init__(self, value: gdb.Value) -> None:
        self._value = value

    def _summary(self) -> str:
        raise NotImplementedError

    def to_string(self) -> str:
        try:
            return self._summary()
        except (ImpossibleError, gdb.MemoryError):
            return "<uninitialised or corrupt>"
        except gdb.error as error:  # such as a member that is optimised out
            return f"<{error}>"


class PartsPrinter(Printer):
    """Also gives the parts of an object that can be read."""

    def _parts(self) -> Children:
        raise NotImplementedError

    def children(self) -> Children:
        try:
            self._summary()
            yield from self._parts()
        except (ImpossibleError, gdb.error):
            return


class EntityPrinter(Printer):
    def _summary(self) -> str:
        bits = int(self._value["bits_"])
        if bits == NULL_BITS:
            return entity_text(bits)
        index, table, generation = bits & 0xFFFFFFFF, bits >> 32 & 0xFF, bits >> 40
        in_table = f", table {table}" if table else ""
        return f"{entity_text(bits)} (index {index}{in_table}, generation {generation})"


class ErrorPrinter(Printer):
    def _summary(self) -> str:
        return error_text(self._value)


class ResultPrinter(PartsPrinter):
    def _status(self) -> gdb.Value:
        return self._value["status_"] if has_field(self._value, "status_") else self._value

    def _summary(self) -> str:
        status = self._status()
        if read_bool(status["failed_"]):
            return f"failure, {error_text(status['error_'])}"
        if status["error_"]["text_"]:
            raise ImpossibleError
        return "success"

    def _parts(self) -> Children:
        if has_field(self._value, "value_") and not self._status()["failed_"]:
            content = content_of(self._value["value_"])
            yield "value", self._value["value_"] if content is None else content


class TablePrinter(PartsPrinter):
    def _summary(self) -> str:
        store = self._value["store_"]
        ids = store["id_cells_"]
        size, extent, capacity = (int(store[name]) for name in ("size_", "extent_", "capacity_"))
        read_bool(self._value["enrolled_"])
        if not size <= extent <= capacity:
            raise ImpossibleError
        if has_field(ids, "bytes_") and capacity * 8 != ids["bytes_"].type.sizeof:
            raise ImpossibleError
        for row in (0, extent - 1) if extent else ():
            cell(ids, row).fetch_lazy()
        return f"table of {size} row{'' if size == 1 else 's'}"

    def _parts(self) -> Children:
        store = self._value["store_"]
        for row in range(int(store["extent_"])):
            bits = int(cell(store["id_cells_"], row)["bits_"])
            if bits != NULL_BITS:  # else it is a hole in a stable family
                yield f"[{entity_text(bits)}]", row_of(store["root"], row)


class RowPrinter:
    """See row_of."""

    def __init__(self, value: gdb.Value) -> None:
        self._row = int(value.type.range()[0])
        self._group = value.address.cast(value.type.target().pointer()).dereference()

    def children(self) -> Children:
        kind = self._group.type.template_argument(0).strip_typedefs()
        names = [field.name for field in kind.fields() if hasattr(field, "bitpos")]  # not statics
        pack = self._group["children"]
        slots = [field for field in pack.type.strip_typedefs().fields() if field.is_base_class]
        for index, slot in enumerate(slots):
            name = names[index] if len(names) == len(slots) else f"[{index}]"
            try:
                yield name, row_of(pack[slot]["value"], self._row)
            except gdb.error as error:
                yield name, f"<{error}>"


class Printers:
    """What `info pretty-printer` lists as "ontic"."""

    name = "ontic"
    enabled = True
    subprinters = None

    def __call__(self, value: gdb.Value) -> object:
        of_type = value.type.strip_typedefs()
        if of_type.code == gdb.TYPE_CODE_ARRAY:
            is_row = name_of(of_type.target()).startswith("ontic::detail::Group<")
            return RowPrinter(value) if is_row else None
        name = name_of(of_type)
        if "<" in name and not name.endswith(">"):  # a class inside a template
            return None
        printer = {
            "ontic::Entity": EntityPrinter,
            "ontic::Error": ErrorPrinter,
            "ontic::Result": ResultPrinter,
            "ontic::Table": TablePrinter,
        }.get(name.partition("<")[0])
        return printer(value) if printer else None


gdb.printing.register_pretty_printer(gdb.current_objfile(), Printers(), replace=True)
