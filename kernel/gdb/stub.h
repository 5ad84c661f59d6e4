/* What the stub's files share. The protocol is appendix E of GDB's manual. */
#pragma once

#include "kernel/cpu/trap.h"
#include "lib/format.h"
#include "mm/layout.h"

#define PACKET_SIZE (16 * KB)

/* packet.c */

/* True, once, for each packet that has arrived. *PACKET is good until the reply is sent. */
bool packet_take(const char **packet);
void packet_stop_acknowledging(void);

struct sink *reply_begin(void);
void reply_end(void);
void reply(const char *format, ...) PRINTF_LIKE(1);

/* Reads a hexadecimal number, and the separator after it. */
uint32_t take_number(const char **text);

/* Reads up to CAPACITY bytes given as pairs of digits, and returns how many. */
size_t take_bytes(const char **text, void *bytes, size_t capacity);

/* A sink that passes each byte to the reply as two digits. */
extern struct sink reply_in_hex;

/* run_control.c: called when GDB sends Ctrl-C. */
void interrupt_debuggee(void);

/* signals.c: GDB has signal numbers of its own. */
int signal_to_gdb(int signal);
int signal_from_gdb(int number);

/* breakpoints.c. Breakpoints are in memory only while the program runs, so GDB never sees them. */

bool breakpoint_set(vaddr_t address, bool wanted);
bool breakpoint_is_at(vaddr_t address);
void breakpoints_plant(void);
void breakpoints_lift(void);

bool watchpoint_set(vaddr_t address, uint32_t size, bool on_read_too, bool wanted);
void watchpoints_enable(bool enabled);

/* The address whose watchpoint has just been hit, or 0. */
vaddr_t watchpoint_take_hit(void);
void breakpoints_forget_all(void);

/* Each of these answers PACKET and gives true, or gives false if it is not for them. */
bool answer_about_state(const char *packet); /* state.c: registers and memory */
bool answer_query(const char *packet);       /* queries.c */
bool answer_about_files(const char *packet); /* files.c */

/* Sends SIZE BYTES as the protocol's binary data. */
void reply_binary(const void *bytes, size_t size);
