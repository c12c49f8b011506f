struct box { int width, height, depth; };

int area(const struct box *box) {
    int volume = box->width * box->height * box->depth;
    int edges = 4 * (box->width + box->height + box->depth);
    return box->width * box->height;
}
