#include "style.h"

// The training run.
static const struct { int times, property; const char *value; } sheet[] = {
    {30, COLOR, "#203040"},              {16, BACKGROUND, "#ffffff 0px"},
    {15, BORDER, "1px #cccccc"},         {7, OUTLINE, "2px dotted #0000ff"},
    {18, MARGIN, "8px 0px"},             {17, PADDING, "4px 12px"},
    {8, INSET, "0px 0px 10% 10%"},       {24, WIDTH, "100%"},
    {19, HEIGHT, "48px"},                {10, GAP, "6px 6px"},
    {14, RADIUS, "3px"},                 {12, FONT, "400 16px serif"},
    {9, DECORATION, "under #000080"},    {7, TEXT_SHADOW, "1px 1px #808080"},
    {9, BOX_SHADOW, "2px 6px 0px #101010"}, {8, GRADIENT, "90 #ff0000 #ffff00"},
    {13, FLEX, "1 1 0%"},                {6, GRID_AREA, "header 2"},
    {11, TRANSLATE, "-50% -50%"},        {8, ORIGIN, "50% 50%"},
    {9, TRANSITION, "opacity 200 0"},    {6, ANIMATION, "spin 900 3"},
    {7, LIST_STYLE, "square"},           {10, CURSOR, "pointer"},
    {6, COLUMNS, "3 200px"},             {7, STROKE, "#008000 2px"},
    {1, WIDTH, "-5px"},                  {1, COLOR, "12px"},
    {1, BORDER, "1px"},                  {1, FONT, "bold"},
};

#include "readers.h"

int main(void) {
    apply_sheet(&(struct input){0});
    printf("%x\n", digest);
    return 0;
}
