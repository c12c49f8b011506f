void issue(int id);

void use_up_ids(int first) {
    for (int id = first; id + 1 > id; id++)
        issue(id);
}
