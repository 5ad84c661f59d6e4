/* Packets: $TEXT#CHECKSUM. The link loses nothing, so checksums are sent but not checked. */
#include "kernel/gdb/gdb.h"
#include "kernel/gdb/stub.h"
#include "kernel/host/link.h"
#include "lib/string.h"

#define CONTROL_C 3

static char incoming[PACKET_SIZE + 1];
static size_t incoming_size;
static enum {
    BETWEEN,
    IN_TEXT,
    IN_CHECKSUM,
    AT_LAST_DIGIT
} position;
static bool has_arrived, acknowledges;

static struct sink *link;
static uint8_t checksum;

static void receive(char byte)
{
    if (byte == '$') {
        position = IN_TEXT;
        incoming_size = 0;
    } else if (position == BETWEEN) {
        if (byte == CONTROL_C)
            interrupt_debuggee();
    } else if (position == IN_TEXT && byte != '#') {
        if (incoming_size < PACKET_SIZE)
            incoming[incoming_size++] = byte;
    } else if (position++ == AT_LAST_DIGIT) {
        position = BETWEEN;
        incoming[incoming_size] = '\0';
        has_arrived = true;
    }
}

void gdb_receive(enum message_type type, const char *bytes, size_t size)
{
    if (type == MESSAGE_EXAMINED)
        end_examination();
    while (size--)
        receive(*bytes++);
}

bool packet_take(const char **packet)
{
    if (!has_arrived)
        return false;
    has_arrived = false;
    *packet = incoming;
    acknowledges |= after_prefix(incoming, "qSupported") != NULL; /* a new GDB starts over */
    if (acknowledges)
        link_send(MESSAGE_GDB, "+", 1);
    return true;
}

void packet_put_back(void)
{
    has_arrived = true;
}

void packet_stop_acknowledging(void)
{
    acknowledges = false;
}

static void put_in_reply(struct sink *sink, char byte)
{
    (void)sink;
    checksum += byte;
    link->put(link, byte);
}

static struct sink reply_text = {put_in_reply};

static void put_in_hex(struct sink *sink, char byte)
{
    (void)sink;
    print_hex(&reply_text, &byte, 1);
}

struct sink reply_in_hex = {put_in_hex};

struct sink *reply_begin(void)
{
    link = link_begin(MESSAGE_GDB);
    link->put(link, '$');
    checksum = 0;
    return &reply_text;
}

void reply_end(void)
{
    print(link, "#%02x", checksum);
    link_end();
}

void reply(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint(reply_begin(), format, arguments);
    va_end(arguments);
    reply_end();
}

void reply_binary(const void *bytes, size_t size)
{
    for (const char *byte = bytes; size--; byte++) {
        bool is_special = *byte == '#' || *byte == '$' || *byte == '}' || *byte == '*';
        if (is_special)
            put_in_reply(NULL, '}');
        put_in_reply(NULL, is_special ? *byte ^ 0x20 : *byte);
    }
}

uint32_t take_number(const char **text)
{
    uint32_t number = parse_number(text, 16);
    *text += **text != '\0';
    return number;
}

size_t take_bytes(const char **text, void *bytes, size_t capacity)
{
    size_t count = 0;
    for (; count < capacity && digit_value(**text) < 16 && digit_value((*text)[1]) < 16; *text += 2)
        ((uint8_t *)bytes)[count++] = digit_value(**text) << 4 | digit_value((*text)[1]);
    return count;
}
