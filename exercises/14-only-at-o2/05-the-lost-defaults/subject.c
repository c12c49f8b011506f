#include "window.h"

void open_window(const struct options *options) {
    if (!options) {
        struct options defaults = {{{width}}, 24};
        options = &defaults;
    }
    show(options);
}
