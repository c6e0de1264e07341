package provision.cluster;

/** A name or address with its port. */
public record Endpoint(String address, int port) {
    public String url() {
        return "https://" + this;
    }

    @Override
    public String toString() {
        return address + ":" + port;
    }
}
