package provision.inventory;

import inet.ipaddr.AddressStringException;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.ipv4.IPv4Address;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code ipaddr} filter for IPv4. As in Ansible, what does not answer the query is false. */
final class AddressFilter {
    private static final Pattern FORM = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3})(?:/(3[0-2]|[12]?\\d))?");

    private AddressFilter() {}

    static Object query(@Nullable Object input, String query) {
        if (input instanceof List<?> list) {
            return list.stream()
                    .map(item -> query(item, query))
                    .filter(answer -> !answer.equals(false))
                    .toList();
        }
        Matcher form = FORM.matcher(PlainData.text(input));
        if (!form.matches()) {
            return false;
        }
        long address;
        try {
            address = new IPAddressString(form.group(1)).toAddress().toIPv4().longValue();
        } catch (AddressStringException e) {
            return false;
        }
        int prefix = form.group(2) == null ? 32 : Integer.parseInt(form.group(2));
        long size = 1L << (32 - prefix);
        long first = address & -size;
        if (query.matches("-?\\d{1,10}")) {
            long index = Long.parseLong(query) + (query.startsWith("-") ? size : 0);
            return index < 0 || index >= size ? false : text(first + index) + "/" + prefix;
        }
        return switch (query) {
            case "" -> form.group();
            case "address" -> size > 2 && address == first ? false : text(address);
            case "net" -> size > 1 && address == first ? form.group() : false;
            case "network" -> text(first);
            case "subnet" -> text(first) + "/" + prefix;
            case "netmask" -> text(-size);
            case "broadcast" -> size > 2 ? text(first + size - 1) : false;
            case "prefix" -> prefix;
            case "size" -> size;
            default ->
                throw new Template.Fault(
                        "ipaddr takes a number, address, net, network, subnet, netmask, broadcast, prefix or size");
        };
    }

    /** The {@code ipsubnet} filter: a range's parts of one size, or the ranges that hold an address. */
    static Object subnet(String input, String size, String index) {
        Object range = query(input, "subnet");
        if (range.equals(false) || size.isEmpty()) {
            return range;
        }
        if (!size.matches("3[0-2]|[12]?\\d") || !index.matches("(-?\\d{1,10})?")) {
            throw new Template.Fault("ipsubnet takes a prefix length, and then an index");
        }
        int wanted = Integer.parseInt(size);
        int prefix = (Integer) query(input, "prefix");
        String network = query(input, "network").toString();
        long count = prefix == 32 ? 32 - wanted : wanted < prefix ? 0 : 1L << (wanted - prefix);
        if (index.isEmpty()) {
            return prefix == 32 ? query(network + "/" + wanted, "subnet") : String.valueOf(count);
        }
        long position = Long.parseLong(index) + (index.startsWith("-") ? count : 0);
        if (position < 0 || position >= count) {
            return false;
        }
        return prefix == 32
                ? query(network + "/" + (wanted + position), "subnet")
                : query(range, String.valueOf(position << (32 - wanted)))
                        .toString()
                        .replaceFirst("/.*", "/" + wanted);
    }

    private static String text(long address) {
        return new IPv4Address((int) address).toString();
    }
}
