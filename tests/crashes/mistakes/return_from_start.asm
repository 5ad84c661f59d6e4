global _start
_start: ret
