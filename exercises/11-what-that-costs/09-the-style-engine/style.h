struct input;
struct length { double pixels, percent; };
struct colour { float red, green, blue, alpha; };
struct word { char letters[32]; };

enum property {
    COLOR, BACKGROUND, BORDER, OUTLINE, MARGIN, PADDING, INSET, WIDTH, HEIGHT, GAP, RADIUS, FONT,
    DECORATION, TEXT_SHADOW, BOX_SHADOW, GRADIENT, FLEX, GRID_AREA, TRANSLATE, ORIGIN,
    TRANSITION, ANIMATION, LIST_STYLE, CURSOR, COLUMNS, STROKE,
};

void set_length(double pixels, double percent);
void set_colour(float red, float green, float blue, float alpha);
void set_number(double number);
void set_word(const char *letters);
void finish_declaration(int is_valid);

void apply_sheet(struct input *in);
