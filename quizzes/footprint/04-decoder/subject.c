#include <stdint.h>
#include <string.h>

unsigned port(const unsigned char *p) {
    return p[{{at}}] << 8 | p[{{next}}];
}

uint64_t stamp(const unsigned char *p) {
    uint64_t value;
    memcpy(&value, p + {{at}}, sizeof value);
    return value;
}

int is_ok(const unsigned char *p) {
    return p[0] == 'O' && p[1] == 'K';
}

int body_bytes(int kind) {
    switch (kind) {
    case 20: return 6;
    case 21: return 48;
    case 22: return 2;
    case {{last}}: return 17;
    default: return 0;
    }
}
