#include "kernel/devices/keyboard.h"

#include "kernel/devices/ports.h"

#define DATA 0x60
#define STATUS 0x64
#define BYTE_WAITING 0x01
#define FROM_MOUSE 0x20
#define NO_SUCH_PORT 0xFF
#define RELEASED 0x80

/* Scan code set 1. */
enum {
    CONTROL = 0x1D,
    LEFT_SHIFT = 0x2A,
    RIGHT_SHIFT = 0x36,
    CAPS_LOCK = 0x3A,
    ARROW_UP = 0x48,
    ARROW_LEFT = 0x4B,
    ARROW_RIGHT = 0x4D,
    ARROW_DOWN = 0x50,
};

static const char PLAIN[] =
    "\0\0331234567890-=\177\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0*\0 ";
static const char SHIFTED[] =
    "\0\033!@#$%^&*()_+\177\tQWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0*\0 ";

static bool held[RELEASED], caps_lock;

static void key_pressed(uint8_t key, void (*receive)(char byte))
{
    static const char arrows[RELEASED] = {
        [ARROW_UP] = 'A', [ARROW_DOWN] = 'B', [ARROW_RIGHT] = 'C', [ARROW_LEFT] = 'D'};

    if (key == CAPS_LOCK) {
        caps_lock = !caps_lock;
    } else if (arrows[key]) {
        receive('\033');
        receive('[');
        receive(arrows[key]);
    } else if (key < sizeof PLAIN && PLAIN[key]) {
        bool is_letter = PLAIN[key] >= 'a' && PLAIN[key] <= 'z';
        bool shifted = (held[LEFT_SHIFT] || held[RIGHT_SHIFT]) != (caps_lock && is_letter);
        char byte = shifted ? SHIFTED[key] : PLAIN[key];
        receive(held[CONTROL] ? byte & 0x1F : byte);
    }
}

void keyboard_poll(void (*receive)(char byte))
{
    for (uint8_t status; (status = port_read8(STATUS)) != NO_SUCH_PORT && status & BYTE_WAITING;) {
        uint8_t code = port_read8(DATA), key = code & ~RELEASED;
        if (status & FROM_MOUSE)
            continue;
        held[key] = !(code & RELEASED);
        if (held[key])
            key_pressed(key, receive);
    }
}
