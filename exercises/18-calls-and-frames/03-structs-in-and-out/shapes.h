struct point { int x, y; };
struct span { long from, to; };
struct box { long wide, tall, deep; };
