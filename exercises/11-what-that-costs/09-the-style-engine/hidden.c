#include "style.h"

static const struct { int times, property; const char *value; } sheet[] = {
    {1, BACKGROUND, "#123456"},      {1, OUTLINE, "1px solid"},    {2, MARGIN, "-3px 7%"},
    {1, PADDING, "4px -1px"},        {1, INSET, "1px 2px 3px"},    {1, INSET, "1px 2px 3px 4px"},
    {1, HEIGHT, "-1px"},             {1, RADIUS, "51%"},           {1, FONT, "700 9px monospace"},
    {1, BOX_SHADOW, "1px 2px 3px"},  {1, GRID_AREA, "footer 0"},   {1, COLUMNS, "0 10px"},
    {1, GRADIENT, "45 #010203"},     {3, COLOR, "#0a0b0c"},        {1, CURSOR, ""},
    {1, FLEX, "2 3 40px"},           {1, STROKE, "#ffffff 1%"},    {1, TRANSITION, "width 5"},
};

#include "readers.h"

int main(void) {
    apply_sheet(&(struct input){0});
    printf("%x\n", digest);
    return 0;
}
