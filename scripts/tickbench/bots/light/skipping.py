"""The one loop that Python is too slow for: passing over unwanted packets.

It is LLVM's own language, because Numba would take over a second to load in every trial.
"""

import ctypes
import functools
from collections.abc import Callable

_SOURCE = """
; A number of up to three bytes, as its value * 4 + its length. The length is 0 if it is longer.
define internal i64 @varint(i8* %data, i64 %at) {
  %p0 = getelementptr i8, i8* %data, i64 %at
  %p1 = getelementptr i8, i8* %p0, i64 1
  %p2 = getelementptr i8, i8* %p0, i64 2
  %b0 = load i8, i8* %p0
  %x0 = zext i8 %b0 to i64
  %ends0 = icmp ult i64 %x0, 128
  br i1 %ends0, label %one, label %more
one:
  %s0 = shl i64 %x0, 2
  %r0 = or i64 %s0, 1
  ret i64 %r0
more:
  %b1 = load i8, i8* %p1
  %x1 = zext i8 %b1 to i64
  %low0 = and i64 %x0, 127
  %high1 = shl i64 %x1, 7
  %v1 = or i64 %low0, %high1
  %ends1 = icmp ult i64 %x1, 128
  br i1 %ends1, label %two, label %three
two:
  %s1 = shl i64 %v1, 2
  %r1 = or i64 %s1, 2
  ret i64 %r1
three:
  %b2 = load i8, i8* %p2
  %x2 = zext i8 %b2 to i64
  %low1 = and i64 %v1, 16383
  %high2 = shl i64 %x2, 14
  %v2 = or i64 %low1, %high2
  %s2 = shl i64 %v2, 2
  %ends2 = icmp ult i64 %x2, 128
  %length = select i1 %ends2, i64 3, i64 0
  %r2 = or i64 %s2, %length
  ret i64 %r2
}

define i64 @skip(i8* %data, i64 %from, i64 %end, i8* %wanted, i64 %may_compress) {
entry:
  %is_marked = icmp ne i64 %may_compress, 0
  br label %frame
frame:
  %at = phi i64 [%from, %entry], [%next, %passed]
  %count = phi i64 [0, %entry], [%counted, %passed]
  ; Two sizes and an id have at most seven bytes, so nothing below reads past the end.
  %left = sub i64 %end, %at
  %has_head = icmp sge i64 %left, 7
  br i1 %has_head, label %sized, label %done
sized:
  %size = call i64 @varint(i8* %data, i64 %at)
  %size_length = and i64 %size, 3
  %bytes = lshr i64 %size, 2
  %start = add i64 %at, %size_length
  %next = add i64 %start, %bytes
  %is_sized = icmp ne i64 %size_length, 0
  %is_whole = icmp sle i64 %next, %end
  %is_there = and i1 %is_sized, %is_whole
  br i1 %is_there, label %whole, label %done
whole:
  br i1 %is_marked, label %marked, label %plain
marked:
  ; The inflated size is 0, in one to three bytes, unless the packet is compressed.
  %mark = call i64 @varint(i8* %data, i64 %start)
  %mark_less_one = sub i64 %mark, 1
  %is_plain = icmp ult i64 %mark_less_one, 3
  %after_mark = add i64 %start, %mark
  br i1 %is_plain, label %plain, label %done
plain:
  %id_at = phi i64 [%start, %whole], [%after_mark, %marked]
  %id_place = getelementptr i8, i8* %data, i64 %id_at
  %id = load i8, i8* %id_place
  %index = zext i8 %id to i64
  %flag_place = getelementptr i8, i8* %wanted, i64 %index
  %flag = load i8, i8* %flag_place
  %is_unwanted = icmp eq i8 %flag, 0
  %has_id = icmp slt i64 %id_at, %next
  %passes = and i1 %is_unwanted, %has_id
  br i1 %passes, label %passed, label %done
passed:
  %counted = add i64 %count, 1
  br label %frame
done:
  %high = shl i64 %count, 32
  %both = or i64 %high, %at
  ret i64 %both
}
"""


@functools.cache
def skipper() -> Callable[[bytes, int, int, bytes, bool], int]:
    """Takes the data, where to start and end, 256 flags for the first bytes of wanted ids, and
    whether compression is on. Gives the count of whole, plain and unwanted frames times 2**32,
    plus where they end."""
    import llvmlite.binding as llvm  # the harness imports this package, and never reads packets

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_SOURCE), machine)
    engine.finalize_object()
    number, data = ctypes.c_int64, ctypes.c_char_p
    signature = ctypes.PYFUNCTYPE(number, data, number, number, data, number)
    function = signature(engine.get_function_address("skip"))
    vars(function)["engine"] = engine  # which owns the machine code
    return function
