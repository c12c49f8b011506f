#include <stdint.h>
#include <string.h>

// Meant to match a message: one byte for its kind, then four for its length.
struct header {
    uint8_t kind;
    uint32_t length;
};

uint32_t length_of(const unsigned char *message) {
    struct header header;
    memcpy(&header, message, sizeof header);
    return header.length;
}
