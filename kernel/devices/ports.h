/* Devices are reached through I/O ports, with the instructions in and out. */
#pragma once

#include "lib/base.h"

#define DEFINE_PORT_ACCESS(bits)                                              \
    static inline uint##bits##_t port_read##bits(uint16_t port)               \
    {                                                                         \
        uint##bits##_t value;                                                 \
        __asm__ volatile("in %1, %0" : "=a"(value) : "Nd"(port) : "memory");  \
        return value;                                                         \
    }                                                                         \
    static inline void port_write##bits(uint16_t port, uint##bits##_t value)  \
    {                                                                         \
        __asm__ volatile("out %0, %1" : : "a"(value), "Nd"(port) : "memory"); \
    }

DEFINE_PORT_ACCESS(8)
DEFINE_PORT_ACCESS(16)
DEFINE_PORT_ACCESS(32)
