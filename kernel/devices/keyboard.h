/* The PS/2 keyboard, with the US layout. */
#pragma once

/* Reads every waiting key, and gives RECEIVE the bytes that a terminal would send for it. */
void keyboard_poll(void (*receive)(char byte));
