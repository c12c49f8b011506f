#include "window.h"

void open_window(const struct options *options) {
    static const struct options defaults = {{{width}}, 24};
    show(options ? options : &defaults);
}
