"""The numbers of lib/check/check.h that both the instrumenter and the model need."""

MARKS, UNSET_BITS, UNSET_BYTE = 0x20000000, 0x88000000, 0xF7
