// A style engine. Each function applies one CSS property, and says whether its value was valid.
#include <stdbool.h>
#include "style.h"

// If one of these returns true it has written the whole of `*out`. If not, it has written nothing.
bool next_property(struct input *in, int *out);
bool read_number(struct input *in, double *out);
bool read_length(struct input *in, struct length *out);
bool read_colour(struct input *in, struct colour *out);
// If this returns true it has written a string, and left the bytes after the terminator alone.
bool read_word(struct input *in, struct word *out);

#ifdef OPT_OUT
#define HOT __attribute__((uninitialized))
#else
#define HOT
#endif

#define SET_LENGTH(l) set_length(l.pixels, l.percent)
#define SET_COLOUR(c) set_colour(c.red, c.green, c.blue, c.alpha)

static bool color(struct input *in) {
    HOT struct colour ink;
    if (!read_colour(in, &ink))
        return false;
    SET_COLOUR(ink);
    return true;
}

static bool background(struct input *in) {
    struct colour paper;
    struct length offset;
    if (!read_colour(in, &paper) || !read_length(in, &offset))
        return false;
    SET_COLOUR(paper), SET_LENGTH(offset);
    return true;
}

static bool border(struct input *in) {
    struct length thickness;
    struct colour edge;
    if (!read_length(in, &thickness) || !read_colour(in, &edge))
        return false;
    SET_LENGTH(thickness), SET_COLOUR(edge);
    return true;
}

static bool outline(struct input *in) {
    struct length ring;
    struct word dashes;
    struct colour glow;
    if (!read_length(in, &ring) || !read_word(in, &dashes) || !read_colour(in, &glow))
        return false;
    SET_LENGTH(ring), set_word(dashes.letters), SET_COLOUR(glow);
    return true;
}

static bool margin(struct input *in) {
    HOT struct length above;
    struct length beside;
    if (!read_length(in, &above) || !read_length(in, &beside))
        return false;
    SET_LENGTH(above), SET_LENGTH(beside);
    return true;
}

static bool padding(struct input *in) {
    struct length rows;
    struct length sides;
    if (!read_length(in, &rows) || !read_length(in, &sides) || rows.pixels < 0 || sides.pixels < 0)
        return false;
    SET_LENGTH(rows), SET_LENGTH(sides);
    return true;
}

static bool inset(struct input *in) {
    struct length top;
    struct length right;
    struct length bottom;
    struct length left;
    if (!read_length(in, &top) || !read_length(in, &right))
        return false;
    if (!read_length(in, &bottom) || !read_length(in, &left))
        return false;
    SET_LENGTH(top), SET_LENGTH(right), SET_LENGTH(bottom), SET_LENGTH(left);
    return true;
}

static bool width(struct input *in) {
    HOT struct length wide;
    if (!read_length(in, &wide) || wide.pixels < 0)
        return false;
    SET_LENGTH(wide);
    return true;
}

static bool height(struct input *in) {
    HOT struct length tall;
    if (!read_length(in, &tall) || tall.pixels < 0)
        return false;
    SET_LENGTH(tall);
    return true;
}

static bool gap(struct input *in) {
    struct length row_gap;
    struct length column_gap;
    if (!read_length(in, &row_gap) || !read_length(in, &column_gap))
        return false;
    SET_LENGTH(row_gap), SET_LENGTH(column_gap);
    return true;
}

static bool radius(struct input *in) {
    struct length corner;
    if (!read_length(in, &corner) || corner.percent > 50)
        return false;
    SET_LENGTH(corner);
    return true;
}

static bool font(struct input *in) {
    double weight;
    struct length size;
    struct word family;
    if (!read_number(in, &weight) || !read_length(in, &size) || !read_word(in, &family))
        return false;
    set_number(weight), SET_LENGTH(size), set_word(family.letters);
    return true;
}

static bool decoration(struct input *in) {
    struct word position;
    struct colour pen;
    if (!read_word(in, &position) || !read_colour(in, &pen))
        return false;
    set_word(position.letters), SET_COLOUR(pen);
    return true;
}

static bool text_shadow(struct input *in) {
    struct length across;
    struct length down;
    struct colour shade;
    if (!read_length(in, &across) || !read_length(in, &down) || !read_colour(in, &shade))
        return false;
    SET_LENGTH(across), SET_LENGTH(down), SET_COLOUR(shade);
    return true;
}

static bool box_shadow(struct input *in) {
    struct length drop;
    struct length blur;
    struct length spread;
    struct colour tint;
    if (!read_length(in, &drop) || !read_length(in, &blur) || !read_length(in, &spread))
        return false;
    if (!read_colour(in, &tint))
        return false;
    SET_LENGTH(drop), SET_LENGTH(blur), SET_LENGTH(spread), SET_COLOUR(tint);
    return true;
}

static bool gradient(struct input *in) {
    double angle;
    struct colour from;
    struct colour to;
    if (!read_number(in, &angle) || !read_colour(in, &from) || !read_colour(in, &to))
        return false;
    set_number(angle), SET_COLOUR(from), SET_COLOUR(to);
    return true;
}

static bool flex(struct input *in) {
    double grow;
    double shrink;
    struct length basis;
    if (!read_number(in, &grow) || !read_number(in, &shrink) || !read_length(in, &basis))
        return false;
    set_number(grow), set_number(shrink), SET_LENGTH(basis);
    return true;
}

static bool grid_area(struct input *in) {
    struct word area;
    double span;
    if (!read_word(in, &area) || !read_number(in, &span) || span < 1)
        return false;
    set_word(area.letters), set_number(span);
    return true;
}

static bool translate(struct input *in) {
    struct length dx;
    struct length dy;
    if (!read_length(in, &dx) || !read_length(in, &dy))
        return false;
    SET_LENGTH(dx), SET_LENGTH(dy);
    return true;
}

static bool origin(struct input *in) {
    struct length x;
    struct length y;
    if (!read_length(in, &x) || !read_length(in, &y))
        return false;
    SET_LENGTH(x), SET_LENGTH(y);
    return true;
}

static bool transition(struct input *in) {
    struct word what;
    double duration;
    double delay;
    if (!read_word(in, &what) || !read_number(in, &duration) || !read_number(in, &delay))
        return false;
    set_word(what.letters), set_number(duration), set_number(delay);
    return true;
}

static bool animation(struct input *in) {
    struct word frames;
    double period;
    double repeats;
    if (!read_word(in, &frames) || !read_number(in, &period) || !read_number(in, &repeats))
        return false;
    set_word(frames.letters), set_number(period), set_number(repeats);
    return true;
}

static bool list_style(struct input *in) {
    struct word marker;
    if (!read_word(in, &marker))
        return false;
    set_word(marker.letters);
    return true;
}

static bool cursor(struct input *in) {
    struct word shape;
    if (!read_word(in, &shape))
        return false;
    set_word(shape.letters);
    return true;
}

static bool columns(struct input *in) {
    double count;
    struct length measure;
    if (!read_number(in, &count) || count < 1 || !read_length(in, &measure))
        return false;
    set_number(count), SET_LENGTH(measure);
    return true;
}

static bool stroke(struct input *in) {
    struct colour paint;
    struct length nib;
    if (!read_colour(in, &paint) || !read_length(in, &nib))
        return false;
    SET_COLOUR(paint), SET_LENGTH(nib);
    return true;
}

static bool apply(struct input *in, int property) {
    switch (property) {
    case COLOR: return color(in);
    case BACKGROUND: return background(in);
    case BORDER: return border(in);
    case OUTLINE: return outline(in);
    case MARGIN: return margin(in);
    case PADDING: return padding(in);
    case INSET: return inset(in);
    case WIDTH: return width(in);
    case HEIGHT: return height(in);
    case GAP: return gap(in);
    case RADIUS: return radius(in);
    case FONT: return font(in);
    case DECORATION: return decoration(in);
    case TEXT_SHADOW: return text_shadow(in);
    case BOX_SHADOW: return box_shadow(in);
    case GRADIENT: return gradient(in);
    case FLEX: return flex(in);
    case GRID_AREA: return grid_area(in);
    case TRANSLATE: return translate(in);
    case ORIGIN: return origin(in);
    case TRANSITION: return transition(in);
    case ANIMATION: return animation(in);
    case LIST_STYLE: return list_style(in);
    case CURSOR: return cursor(in);
    case COLUMNS: return columns(in);
    case STROKE: return stroke(in);
    }
    return false;
}

void apply_sheet(struct input *in) {
    while (true) {
        HOT int property;
        if (!next_property(in, &property))
            return;
        finish_declaration(apply(in, property));
    }
}
