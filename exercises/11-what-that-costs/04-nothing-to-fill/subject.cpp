#include "holder.h"

void handle(int event) {
    Holder holder;
    holder.log(event);
}

void handle_by_helper(int event) {
    Holder holder;
    holder.log_by_helper(event);
}
