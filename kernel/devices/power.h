/* Turning the machine off. */
#pragma once

_Noreturn void power_off(void);
