package outbound_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/runtime/outbound"
)

// These addresses are only judged as values. None is dialled.
func TestPermits(t *testing.T) {
	office := outbound.Public.With(netip.MustParsePrefix("10.2.0.0/16")).With(netip.MustParsePrefix("fd00::/64"))
	tests := []struct {
		name      string
		network   *outbound.Network
		addresses string
		want      bool
	}{
		{"public", outbound.Public, "1.1.1.1 100.128.0.1 172.32.0.1 223.255.255.255 2606:4700::1", true},
		{"public inside IPv6", outbound.Public, "::ffff:1.1.1.1 64:ff9b::1.1.1.1", true},
		{"loopback and unspecified", outbound.Public, "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 ::1 ::", false},
		{"private", outbound.Public, "10.0.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd00::1 fec0::1", false},
		{"link-local", outbound.Public, "169.254.0.1 fe80::1 fe80::1%eth0", false},
		{"multicast and broadcast", outbound.Public, "224.0.0.1 255.255.255.255 ff02::1", false},
		{"private inside IPv6", outbound.Public, "::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::", false},
		{"tunnels and zones", outbound.Public, "2001::1 64:ff9b:1::1 2001:db8::1%eth0", false},
		{"allowed", office, "10.2.3.4 ::ffff:10.2.3.4 fd00::1 1.1.1.1", true},
		{"beside the allowed", office, "10.3.0.1 fd00:0:0:1::1 127.0.0.1", false},
		{"no egress", nil, "1.1.1.1", false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for address := range strings.FieldsSeq(test.addresses) {
				if got := test.network.Permits(netip.MustParseAddr(address)); got != test.want {
					t.Errorf("%s: got %t", address, got)
				}
			}
		})
	}
}
