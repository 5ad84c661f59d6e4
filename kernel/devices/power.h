/* Turning the machine off. */
#pragma once

_Noreturn void power_off(void);

/* Stops the CPU for ever, but leaves the machine on. */
_Noreturn void halt(void);
