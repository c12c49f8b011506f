// flags: -w -Wall
f() { int unused, *p = 5; return g(); }
