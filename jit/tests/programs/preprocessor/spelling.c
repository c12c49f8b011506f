%:include <stdio.h>
#define LO\
NG 4\
2

int main(void) <%
    int größe<:2:> = <%1, LONG%>, cost$ = 3;
    pri\
ntf("%d %d a\
b ??/ /* kept */ // too\n", gr\u00f6\u00dfe<:1:>, cost$); // continued \
    puts("never");
    int a = 5, b = 2, *p = &b;
    printf("%d %d\n", a/ *p, a/**//b);
    int c = a+++b;
    printf("%d %d\n", c, a- -b);
%>
