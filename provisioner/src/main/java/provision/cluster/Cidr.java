package provision.cluster;

import inet.ipaddr.IPAddressString;
import inet.ipaddr.ipv4.IPv4Address;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An IPv4 address with a prefix length: a range, or an interface's address within its range. */
public record Cidr(String address, int prefix) {
    private static final Pattern FORM =
            Pattern.compile("((?:(?:0|[1-9]\\d{0,2})\\.){3}(?:0|[1-9]\\d{0,2}))(?:/(\\d\\d?))?");

    /** Reads {@code a.b.c.d/n}, or {@code a.b.c.d} as a range of one. */
    public static Optional<Cidr> parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches() || !new IPAddressString(text).isIPv4()) {
            return Optional.empty();
        }
        return Optional.of(new Cidr(form.group(1), form.group(2) == null ? 32 : Integer.parseInt(form.group(2))));
    }

    public boolean contains(String other) {
        return parse(other).map(range -> block().contains(range.block())).orElse(false);
    }

    public boolean overlaps(Cidr other) {
        return block().contains(other.block()) || other.block().contains(block());
    }

    /** The address at this offset from the start of the range. */
    public String nth(int offset) {
        return block().getLower().withoutPrefixLength().increment(offset).toString();
    }

    private IPv4Address block() {
        return new IPAddressString(toString()).getAddress().toIPv4().toPrefixBlock();
    }

    @Override
    public String toString() {
        return address + "/" + prefix;
    }
}
