package outbound

import (
	"net/netip"
	"slices"
)

// notPublic lists the ranges that lead to this machine, to its own networks or to nowhere,
// after IANA's registries of special-purpose addresses.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("10.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // carriers and clouds
	netip.MustParsePrefix("127.0.0.0/8"),
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent, though it looks public
	netip.MustParsePrefix("169.254.0.0/16"),
	netip.MustParsePrefix("172.16.0.0/12"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("192.0.2.0/24"),
	netip.MustParsePrefix("192.88.99.0/24"),
	netip.MustParsePrefix("192.168.0.0/16"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("198.51.100.0/24"),
	netip.MustParsePrefix("203.0.113.0/24"),
	netip.MustParsePrefix("224.0.0.0/3"), // multicast, reserved and broadcast
	netip.MustParsePrefix("2001::/23"),   // includes Teredo, which tunnels to any IPv4 address
	netip.MustParsePrefix("2001:db8::/32"),
	netip.MustParsePrefix("2002::/16"), // 6to4, which does the same
	netip.MustParsePrefix("3fff::/20"),
}

var (
	// All public IPv6 addresses lie here, which leaves out loopback, link-local, unique-local and multicast.
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// A gateway turns an address of this range into the IPv4 address at its end.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

// destination returns the address that a packet would really go to. A prefix contains no address that has a zone.
func destination(address netip.Addr) netip.Addr {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		return netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address
}

func isPublic(address netip.Addr) bool {
	return (address.Is4() || globalIPv6.Contains(address)) && !within(notPublic, address)
}

func within(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(address) })
}
