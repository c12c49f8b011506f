int send(int byte, int channel);

int send_default(int byte) {
    return send(byte, {{channel}});
}

int send_and_add(int byte, int extra) {
    return send(byte, {{channel}}) + extra;
}
