struct packet {
    unsigned source, destination, hops;
    unsigned checksum;
};

// Sets the checksum to the sum of the packet's eight 16-bit words, with the checksum taken as 0.
void seal(struct packet *p);
