package spec

import "strconv"

// A daemon that is given no address takes the first free one of Ports ports from FirstPort.
const (
	FirstPort = 7225
	Ports     = 8
)

// UsualAddrs returns those ports as host:port, in the order that daemons and games try them.
func UsualAddrs() []string {
	addrs := make([]string, Ports)
	for i := range addrs {
		addrs[i] = "127.0.0.1:" + strconv.Itoa(FirstPort+i)
	}
	return addrs
}
